"""What each turn was given, and what came of it."""

from pydantic import Field

from storyken import limits
from storyken.errors import NotFoundError
from storyken.library.story import Story
from storyken.library.traces.results import Interface, Trace, TracePage
from storyken.library.traces.traces import Cursor, PageSize
from storyken.server.routing import STORY, Fields, Topic
from storyken.story.fields import Name

topic = Topic("Traces")


class WhichTraces(Fields):
    limit: PageSize = limits.DEFAULT_TRACES
    before: Cursor | None = Field(default=None, description="The `next` of the page before.")
    character: Name | None = Field(default=None, description="A character's name or id.")
    interface: Interface | None = None
    search: Name | None = Field(default=None, description="Words of the turn's message, reply or error.")


@topic.route("GET", f"{STORY}/traces")
def list_traces(story: Story, query: WhichTraces) -> TracePage:
    """List the latest turns, newest first"""
    return story.traces.list(**query.sent())


@topic.route("GET", f"{STORY}/traces/{{trace}}")
def get_trace(story: Story, trace: str) -> Trace:
    """See what a turn was given, and what came of it

    A game turn's id is its `request_id`. A trace is for the author alone.
    """
    return story.traces.get(trace)


@topic.route("GET", f"{STORY}/events/{{event}}/trace")
def get_event_trace(story: Story, event: str) -> Trace:
    """See the trace of the turn that wrote an event"""
    if trace := story.traces.of_event(event):
        return trace
    raise NotFoundError(f"The event {event!r} has no trace. No turn wrote it, or its trace is no longer kept.")
