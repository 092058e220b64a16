"""Who was where, and who holds what, in forms that are small enough to draw."""

from pydantic import Field

from storyken import limits
from storyken.library import arguments
from storyken.library.ledgering.grid import Grid
from storyken.library.ledgering.lanes import Lanes
from storyken.library.story import Story
from storyken.server.routes.ledger import LEDGER
from storyken.server.routes.stories import AsOf
from storyken.server.routing import Fields, Topic
from storyken.story.fields import Id, Text
from storyken.story.ledger import Review

topic = Topic("Knowledge at a glance")


class Whom(Fields):
    people: arguments.Shown | None = Field(default=None, description="If left out, the ten who are there most.")


class WhichLanes(Whom):
    first: Id | None = Field(default=None, description="The first event to show. If left out, the story's first.")
    last: Id | None = Field(default=None, description="The last event to show. If left out, the story's last.")
    locate: arguments.EventsToFind = Field(default_factory=list, description="Events whose positions are wanted too.")


class WhichRows(Whom, AsOf):
    review: Review = "approved"
    search: Text = Field(default="", description="Words that a claim's text must all hold.")
    offset: arguments.Turns = 0
    limit: arguments.HitLimit = limits.DEFAULT_ROWS


@topic.route("POST", f"{LEDGER}/lanes")
def knowledge_lanes(story: Story, body: WhichLanes) -> Lanes:
    """Show where each character was, and when they learned things

    A lane has at most 240 runs and 40 marks, however long the story is. Narrow the range to see more.
    """
    return story.ledger.lanes(**body.sent())


@topic.route("POST", f"{LEDGER}/grid")
def claims_grid(story: Story, body: WhichRows) -> Grid:
    """Show claims against the reader and the characters"""
    return story.ledger.grid(**body.sent())
