"""Having the model write the next line."""

from dataclasses import dataclass

from pydantic import Field

from storyken import limits
from storyken.library import arguments
from storyken.library.story import Story
from storyken.server.relay import Writing
from storyken.server.routing import STORY, Fields, Topic
from storyken.story.fields import Id, Name, Text

topic = Topic("Replies")


class ReplyRequest(Fields):
    character: Name = Field(description="A character's name or id, or `narrator`.")
    message: Text | None = Field(default=None, description="Added to the story first. It stays if the reply fails.")
    speaker: Name | None = Field(default=None, description="Who says the message. If left out, the player.")
    message_id: Id | None = Field(default=None, description="With the same id, asking again adds the message once.")
    replacing: Id | None = Field(default=None, description="The id of a reply to write again.")
    budget: arguments.Budget | None = Field(
        default=None, description="The most tokens of context. If left out, all that the model has room for."
    )
    max_tokens: arguments.ReplyTokens = limits.DEFAULT_REPLY_TOKENS
    check: bool = Field(default=False, description="Check and mend it first. It then comes as one piece.")
    stream: bool = Field(default=False, description="Answer with server-sent events.")


@dataclass(frozen=True, slots=True)
class Cancelled:
    """`cancelled` counts the replies that were stopped."""

    cancelled: int


@topic.route("POST", f"{STORY}/reply", lane="reply")
def reply(story: Story, body: ReplyRequest) -> Writing:
    """Write a character's or the narrator's next line, and store it

    With `stream`, the answer is server-sent events: a `piece` with `text` for each piece, and then either `reply` or
    `error`. Closing the connection cancels the reply.
    """
    options = body.sent()
    options.pop("stream", None)
    return Writing(story.stream_reply(**options), body.stream)


@topic.route("POST", f"{STORY}/reply/cancel")
def cancel_replies(story: Story) -> Cancelled:
    """Stop the replies that this server is writing for the story

    Nothing of them is stored, and their requests end with a `conflict`.
    """
    return Cancelled(story.cancel_replies())
