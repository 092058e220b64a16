"""What is on a viewer's mind, and having characters learn or sleep now."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import Field

from storyken.library.library import Library
from storyken.library.listing import PAGE, Listing, Offset, PageSize
from storyken.library.memories import HeldMemory, Standing
from storyken.library.minds import Estimate, MindInfo, MindSummary, Order
from storyken.library.results import StoryEvent
from storyken.library.story import Story
from storyken.library.traits import Trait
from storyken.library.work import WorkStatus
from storyken.server.routes.stories import AsOf
from storyken.server.routing import STORY, Fields, Topic
from storyken.story.fields import Name, Names, Text
from storyken.story.memory import MemoryKind, Origin, Strength

topic = Topic("Minds")


class Learner(Fields):
    character: Name | None = Field(default=None, description="If left out, everyone who learns.")


class Sleepers(Fields):
    who: Names | None = Field(default=None, description="If left out, everyone.")


class Learning(Learner):
    rebuild: bool = Field(default=False, description="For a rebuild, which is of everyone.")


class MemorySearch(Fields):
    query: Text | None = Field(default=None, description="Words that each must hold.")
    kind: MemoryKind | None = None
    origin: Origin | None = None
    status: Standing | None = None
    strength: Strength | None = None
    order: Order = "newest"
    limit: PageSize = PAGE
    offset: Offset = 0


@dataclass(frozen=True, slots=True)
class TraitList:
    traits: list[Trait]


@dataclass(frozen=True, slots=True)
class MindList:
    minds: Sequence[MindSummary]


@topic.route("GET", "/v1/traits")
def list_traits(library: Library) -> TraitList:
    """List the dimensions of personality"""
    return TraitList(library.traits())


@topic.route("GET", f"{STORY}/minds")
def list_minds(story: Story) -> MindList:
    """List everyone, and first those with most in mind"""
    return MindList(story.minds.list())


@topic.route("GET", f"{STORY}/minds/{{character}}")
def get_mind(story: Story, character: str, query: AsOf) -> MindInfo:
    """Get a viewer's personality, mood, plans, facts, feelings and summaries

    It makes no model request.
    """
    return story.minds.get(character, as_of=query.as_of)


@topic.route("GET", f"{STORY}/minds/{{character}}/memories")
def search_memories(story: Story, character: str, query: MemorySearch) -> Listing[HeldMemory]:
    """Search, filter and page a character's memories"""
    return story.minds.memories(character, **query.sent())


@topic.route("GET", f"{STORY}/learn/estimate")
def estimate_learning(story: Story, query: Learning) -> Estimate:
    """Count the requests that learning has left, or that a rebuild would take

    It makes no model request. Ask again while they run to show their progress.
    """
    return story.minds.estimate(query.character, rebuild=query.rebuild)


@topic.route("POST", f"{STORY}/learn", lane="work")
def learn(story: Story, body: Learner) -> WorkStatus:
    """Learn up to the latest event now

    It answers once that is done, and gets 503 if any of it fails.
    """
    return story.minds.learn(body.character)


@topic.route("POST", f"{STORY}/sleep")
def sleep(story: Story, body: Sleepers) -> StoryEvent:
    """Add a `sleep` event

    It ends the sleepers' chapter, and presses and merges their memories.
    """
    return story.minds.sleep(body.who)


@topic.route("POST", f"{STORY}/rebuild", lane="work")
def rebuild(story: Story) -> WorkStatus:
    """Learn the whole story again

    What people wrote or edited is kept, and an undo brings back the rest. It answers once that is done.
    """
    return story.minds.rebuild()
