"""What the organizer has yet to do, what failed, and what it all cost."""

from dataclasses import dataclass

from pydantic import Field

from storyken import Call, limits
from storyken.library.arguments import Count
from storyken.library.library import Library
from storyken.library.outcomes import Diagnosis
from storyken.library.story import Story
from storyken.library.work import Cost, WorkStatus
from storyken.server.routing import STORY, Fields, Topic

topic = Topic("Model work")


class LatestCalls(Fields):
    limit: Count = Field(default=limits.DEFAULT_CALLS, description="How many of the latest requests to list.")


@dataclass(frozen=True, slots=True)
class CallList:
    """Oldest first."""

    calls: list[Call]


@topic.route("GET", f"{STORY}/work")
def get_work(story: Story) -> WorkStatus:
    """See what is pending and what has failed

    It makes no model request.
    """
    return story.work.status()


@topic.route("POST", f"{STORY}/work/wait", lane="work")
def wait_for_work(story: Story) -> WorkStatus:
    """Wait until all that is due has been done or has failed"""
    return story.work.wait()


@topic.route("POST", f"{STORY}/work/retry", lane="work")
def retry_work(story: Story) -> WorkStatus:
    """Try again whatever has failed, and wait for it"""
    return story.work.retry()


@topic.route("GET", f"{STORY}/cost")
def get_story_cost(story: Story) -> Cost:
    """Add up a story's model requests"""
    return story.work.cost()


@topic.route("GET", f"{STORY}/calls")
def list_calls(story: Story, query: LatestCalls) -> CallList:
    """List the latest model requests

    They hold the prompts and the answers, so they are for the author alone.
    """
    return CallList(story.work.calls(query.limit))


@topic.route("GET", "/v1/cost")
def get_cost(library: Library) -> Cost:
    """Add up the model requests that belong to no story

    They are the doctor's, and those that create characters outside a story.
    """
    return library.cost()


@topic.route("POST", "/v1/doctor", lane="work")
def check_setup(library: Library) -> Diagnosis:
    """Try the data folder, the database, the embedder and each chat model

    It makes model requests. A check that fails is reported in the reply, whose status is still 200.
    """
    return library.doctor()
