"""What is on a viewer's mind, and having characters learn or sleep now."""

from pydantic import Field

from storyken.library.minds import MindInfo
from storyken.library.results import StoryEvent
from storyken.library.story import Story
from storyken.library.work import WorkStatus
from storyken.server.routes.stories import AsOf
from storyken.server.routing import STORY, Fields, Topic
from storyken.story.fields import Name, Names

topic = Topic("Minds")


class Learner(Fields):
    character: Name | None = Field(default=None, description="If left out, everyone who learns.")


class Sleepers(Fields):
    who: Names | None = Field(default=None, description="If left out, everyone.")


@topic.route("GET", f"{STORY}/minds/{{character}}")
def get_mind(story: Story, character: str, query: AsOf) -> MindInfo:
    """Get a viewer's personality, mood, plans, facts, feelings and summaries

    It makes no model request.
    """
    return story.minds.get(character, as_of=query.as_of)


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
