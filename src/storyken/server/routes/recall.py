"""What one viewer knows, and who knows a thing."""

from pydantic import Field

from storyken import Context, Recall, limits
from storyken.library import arguments
from storyken.library.checking import Audit
from storyken.library.results import Knowledge
from storyken.library.story import Story
from storyken.server.routes.stories import AsOf
from storyken.server.routing import STORY, Topic
from storyken.story.fields import Id, Name, Prose, Text

topic = Topic("Recall and context")


class Viewing(AsOf):
    character: Name = Field(description="A character's name or id, or `reader`, `narrator` or `author`.")


class RecallRequest(Viewing):
    query: Prose = Field(description="A question or a whole passage.")
    limit: arguments.HitLimit = limits.DEFAULT_HITS


class ContextRequest(Viewing):
    message: Text | None = Field(default=None, description="The new message. It is not added to the story.")
    speaker: Name | None = Field(default=None, description="Who says the message. If left out, the player.")
    budget: arguments.Budget = Field(default=limits.DEFAULT_BUDGET, description="The most tokens to use.")
    turns: arguments.Turns = Field(default=limits.DEFAULT_TURNS, description="Recent turns to give in full.")
    moments: arguments.Moments = Field(default=limits.DEFAULT_MOMENTS, description="The most older moments to recall.")
    replacing: Id | None = Field(default=None, description="The id of a reply that is being written again.")
    trace: bool = Field(default=True, description="Keep it among the story's traces, as a turn.")


class Question(AsOf):
    query: Prose = Field(description="A question or a statement.")


@topic.route("POST", f"{STORY}/recall", lane="recall")
def recall(story: Story, body: RecallRequest) -> Recall:
    """Search what one viewer perceived"""
    return story.recall(**body.sent())


@topic.route("POST", f"{STORY}/context", lane="recall")
def context(story: Story, body: ContextRequest) -> Context:
    """Build one viewer's context for the next reply

    Give `text` or `messages` to the character's model. The receipt is for the author alone.
    """
    asked = body.sent()
    asked["trace"] = body.trace  # its default here is not Python's
    return story.context(**asked)


@topic.route("POST", f"{STORY}/who-knows")
def who_knows(story: Story, body: Question) -> Knowledge:
    """Find who knows a thing, since when, and how

    The answer quotes what each of them perceived, so it is for the author alone.
    """
    return story.who_knows(**body.sent())


class Checked(AsOf):
    draft: Prose
    character: Name | None = Field(default=None, description="Whose reply it is. If left out, it is narration.")
    replacing: Id | None = Field(default=None, description="The event whose place it would take.")
    judge: bool | None = Field(default=None, description="Whether to ask a model too. If left out, if there is one.")


@topic.route("POST", f"{STORY}/check")
def check(story: Story, body: Checked) -> Audit:
    """Check a draft

    Finds what it gives away or gets wrong, and mends it. The reply is for the author alone.
    """
    return story.check(**body.sent())
