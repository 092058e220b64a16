"""Voices and rewriting."""

from dataclasses import dataclass

from pydantic import Field

from storyken.library import arguments
from storyken.library.results import Revised
from storyken.library.rewrites.outcome import Rewrite
from storyken.library.story import Story
from storyken.server.routes.stories import AsOf
from storyken.server.routing import STORY, Fields, Topic
from storyken.story.fields import Id, Name, Prose
from storyken.story.rewrite import RewriteMode, RewriteReceipt
from storyken.story.voice import Voice

topic = Topic("Voices and rewriting")


class RewriteRequest(Fields):
    event: Id = Field(description="A line, or narration.")
    instruction: Prose
    mode: RewriteMode = "rewrite"
    viewpoint: Name | None = Field(default=None, description="For narration: a character, or `narrator`.")
    max_tokens: arguments.ReplyTokens | None = Field(default=None, description="If left out, by the passage's length.")


class Judged(Fields):
    judge: bool = Field(default=False, description="Have the auditor's model read the result too.")


class Acceptance(Fields):
    rewrite: Rewrite = Field(description="As `generate` gave it.")
    text: Prose | None = Field(default=None, description="To store in place of its `text`, such as its `fixed`.")


@dataclass(frozen=True, slots=True)
class VoiceList:
    voices: list[Voice]


@topic.route("GET", f"{STORY}/voices")
def list_voices(story: Story, query: AsOf) -> VoiceList:
    """Measure how everyone speaks, and where that drifts

    Whoever says most comes first.
    """
    return VoiceList(story.voices.list(as_of=query.as_of))


@topic.route("GET", f"{STORY}/voices/{{character}}")
def get_voice(story: Story, character: str, query: AsOf) -> Voice:
    """Measure how one character speaks, and where that drifts"""
    return story.voices.get(character, as_of=query.as_of)


@topic.route("POST", f"{STORY}/rewrites/prepare")
def prepare_rewrite(story: Story, body: RewriteRequest) -> RewriteReceipt:
    """Get the receipt for rewriting or expanding a passage

    It makes no model request, and stores nothing.
    """
    return story.rewrites.prepare(**body.sent())


@topic.route("POST", f"{STORY}/rewrites/edit")
def edit_rewrite(story: Story, body: RewriteReceipt) -> RewriteReceipt:
    """Bring an edited receipt's prompt into line, without approving it

    An edit that would put a secret into the prompt is refused.
    """
    return story.rewrites.edit(body)


@topic.route("POST", f"{STORY}/rewrites/approve")
def approve_rewrite(story: Story, body: RewriteReceipt) -> RewriteReceipt:
    """Approve a receipt, with any edits

    The prompt in the answer is the one that will be sent.
    """
    return story.rewrites.approve(body)


@topic.route("POST", f"{STORY}/rewrites/generate", lane="work")
def generate_rewrite(story: Story, body: RewriteReceipt, query: Judged) -> Rewrite:
    """Send an approved receipt's prompt, and audit the result

    A stale receipt gets 409. The story is not changed.
    """
    return story.rewrites.generate(body, judge=query.judge)


@topic.route("POST", f"{STORY}/rewrites/accept")
def accept_rewrite(story: Story, body: Acceptance) -> Revised:
    """Put a rewrite in its passage's place

    It can be undone. It gets 409 if the passage has changed.
    """
    return story.rewrites.accept(body.rewrite, body.text)
