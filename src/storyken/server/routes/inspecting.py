"""Trying a turn out, and reading a receipt in words."""

from dataclasses import dataclass

from pydantic import Field

from storyken import limits
from storyken.library import arguments
from storyken.library.story import Story
from storyken.library.traces.inspecting import Citations, Source, Trial
from storyken.server.routes.recall import Viewing
from storyken.server.routing import STORY, Fields, Topic
from storyken.story.fields import Id, Name, Text

topic = Topic("Trials")


class TrialRequest(Viewing):
    message: Text | None = Field(default=None, description="The new message. It is not added to the story.")
    speaker: Name | None = Field(default=None, description="Who says the message. If left out, the player.")
    budget: arguments.Budget = Field(default=limits.DEFAULT_BUDGET, description="The most tokens to use.")
    replacing: Id | None = Field(default=None, description="The id of a reply that would be written again.")


class WhichSources(Fields):
    lines: Citations
    character: Name | None = Field(default=None, description="Whose memories the lines may name.")


@dataclass(frozen=True, slots=True)
class SourceList:
    """One for each line, or null where it is gone."""

    sources: list[Source | None]


@topic.route("POST", f"{STORY}/trial", lane="recall")
def try_turn(story: Story, body: TrialRequest) -> Trial:
    """Build a context, with each line's reason and tokens

    It adds nothing to the story and keeps no trace. The reply is for the author alone.
    """
    return story.inspector.trial(**body.sent())


@topic.route("POST", f"{STORY}/sources")
def find_sources(story: Story, body: WhichSources) -> SourceList:
    """Find the words behind the lines of a receipt or a trace

    They are as the author has them now, so the reply is for the author alone.
    """
    return SourceList(story.inspector.sources(body.lines, body.character))
