"""The one route that needs no token."""

from dataclasses import dataclass
from typing import Literal

from storyken.server.routing import Topic

topic = Topic("Health")


@dataclass(frozen=True, slots=True)
class Status:
    status: Literal["ok"]


@topic.route("GET", "/health")
def health() -> Status:
    """See that the server is up

    It needs no token.
    """
    return Status("ok")
