"""Adding, reading, revising and removing events."""

from dataclasses import dataclass

from pydantic import Field

from storyken import limits
from storyken.library.arguments import Count, Position, WindowSize
from storyken.library.results import Added, Moved, Purged, Revised, StoryEvent
from storyken.library.story import Story
from storyken.library.window.results import Window
from storyken.server.routes.stories import AsOf
from storyken.server.routing import STORY, Fields, Topic
from storyken.story.fields import Id, Name, Names, Text
from storyken.story.sent import Duration, NewEvent, Parts

EVENTS = f"{STORY}/events"
EVENT = f"{EVENTS}/{{event}}"

topic = Topic("Events")


class NewEvents(Fields):
    events: list[NewEvent] = Field(max_length=limits.EVENTS_PER_REQUEST)
    before: Id | None = Field(default=None, description="Insert them before this event.")
    after: Id | None = Field(default=None, description="Insert them after this event.")


class EventChanges(Fields):
    text: Text | None = None
    present: Names | None = Field(default=None, description="Who was there.")
    hearing: Names | None = Field(default=None, description="Who hears but does not see.")
    asleep: Names | None = Field(default=None, description="Who is there and perceives nothing.")
    parts: Parts | None = Field(default=None, description="The passage, split exactly.")
    duration: Duration | None = Field(default=None, description="How much time passes.")


class Correction(Fields):
    first: Id = Field(description="The first event to correct.")
    last: Id | None = Field(default=None, description="The last one. If left out, only the first is corrected.")
    present: Names | None = Field(default=None, description="Exactly who was there. If left out, those now there.")
    add: Names = Field(default=(), description="Who was there as well.")
    remove: Names = Field(default=(), description="Who was not there.")


class Stretch(Fields):
    first: Id | None = Field(default=None, description="If left out, it starts 40 passages before `last`.")
    last: Id | None = Field(default=None, description="If left out, the latest event.")


class Paging(AsOf):
    after: Id | None = Field(default=None, description="Start just after this event.")
    limit: Count | None = Field(default=None, description="If left out, every event comes back.")


class WhichWindow(Fields):
    viewer: Name | None = Field(default=None, description="A character, `@reader` or `@narrator`.")
    limit: WindowSize = Field(default=limits.DEFAULT_WINDOW, description="With 0, it is a cheap check for changes.")
    before: Id | None = Field(default=None, description="End just before this event.")
    after: Id | None = Field(default=None, description="Start just after this event.")
    around: Id | None = Field(default=None, description="Have this event in the middle.")
    start: Position | None = Field(default=None, description="Start at this position, counted from 0.")


@dataclass(frozen=True, slots=True)
class EventPage:
    """`next` is the `after` of the next page, or null when there are no more events."""

    events: list[StoryEvent]
    next: str | None


@topic.route("POST", EVENTS)
def add_events(story: Story, body: NewEvents) -> Added:
    """Append or insert events

    All are added or none, and they are on disk before the reply. Sending the same event again changes nothing,
    and a live id with other content gets 409.
    """
    return story.add(body.events, before=body.before, after=body.after)


@topic.route("GET", EVENTS)
def list_events(story: Story, query: Paging) -> EventPage:
    """Read the timeline as the author sees it"""
    one_more = query.limit and min(query.limit + 1, limits.EVENTS_PER_STORY)
    events = story.events(query.after, one_more, as_of=query.as_of)
    page = events[: query.limit]
    return EventPage(page, page[-1].id if len(events) > len(page) else None)


@topic.route("GET", f"{STORY}/window")
def read_window(story: Story, query: WhichWindow) -> Window:
    """Read a stretch of the story, with who comes and goes and what a viewer missed

    By default it is the latest events. It holds the words that were missed too, so it is for the author alone.
    """
    return story.window(**query.sent())


@topic.route("GET", EVENT)
def get_event(story: Story, event: str) -> StoryEvent:
    """Get one event"""
    return story.event(event)


@topic.route("PATCH", EVENT)
def revise_event(story: Story, event: str, body: EventChanges) -> Revised:
    """Change an event's text, or state something about it

    A field that is left out stays as it is. Null hands any field but `text` back to inference.
    """
    return story.revise(event, **body.sent())


@topic.route("POST", f"{STORY}/correct")
def correct_presence(story: Story, body: Correction) -> Added:
    """State who was at an event or a range of them

    It is one change, so one undo takes it back. What is inferred after the range follows from it.
    """
    return story.correct(**body.sent())


@topic.route("POST", f"{STORY}/place", lane="work")
def place_people(story: Story, body: Stretch) -> Added:
    """Have the model place people where the rules were unsure

    It is one change, and the reply has the events whose presence changed. What was given is never touched.
    """
    return story.place(body.first, body.last)


@topic.route("DELETE", EVENT)
def retract_event(story: Story, event: str) -> Moved:
    """Take an event off the timeline

    It stays in the history, so this can be undone.
    """
    return story.retract(event)


@topic.route("POST", f"{EVENT}/purge")
def purge_event(story: Story, event: str) -> Purged:
    """Erase every version of an event

    It goes from every fork and checkpoint, and from the file. This cannot be undone.
    """
    return story.purge(event)
