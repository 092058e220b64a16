"""Going back: rewinds, forks, revisions and checkpoints."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import Field

from storyken import Checkpoint
from storyken.library.arguments import Count
from storyken.library.results import Change, Moved, StoryInfo
from storyken.library.story import Story
from storyken.server.routing import STORY, UNSENT, Fields, Topic
from storyken.story.fields import Id, Label, Name

CHECKPOINTS = f"{STORY}/checkpoints"
CHECKPOINT = f"{CHECKPOINTS}/{{checkpoint}}"

topic = Topic("History")


class Rewind(Fields):
    to: Id | None = Field(description="The last event to keep, or null to keep none.")


class Fork(Fields):
    at: Id | None = Field(default=None, description="The last event that the fork shares.")
    checkpoint: Label | None = Field(default=None, description="Fork the story as it was at this checkpoint.")
    title: Name | None = None
    id: Id | None = Field(default=None, description="Your own id for the fork. Made for you if left out.")


class Latest(Fields):
    limit: Count = Field(default=UNSENT, description="How many of the latest revisions to list.")


class Restore(Fields):
    revision: int


class NewCheckpoint(Fields):
    name: Label
    replace: bool = Field(default=False, description="Move the name here if it is in use.")


@dataclass(frozen=True, slots=True)
class ChangeList:
    """Oldest first. Revisions count from 1, so a list that starts higher has more before it."""

    changes: list[Change]


@dataclass(frozen=True, slots=True)
class CheckpointList:
    checkpoints: Sequence[Checkpoint]


@topic.route("POST", f"{STORY}/rewind")
def rewind_story(story: Story, body: Rewind) -> Moved:
    """Take back every event after one

    Edits to the rest are kept.
    """
    return story.rewind(body.to)


@topic.route("POST", f"{STORY}/fork")
def fork_story(story: Story, body: Fork) -> StoryInfo:
    """Start a story that shares this one's past

    With neither `at` nor `checkpoint`, it shares all of it.
    """
    return story.fork(**body.sent()).info()


@topic.route("GET", f"{STORY}/history")
def list_revisions(story: Story, query: Latest) -> ChangeList:
    """List the latest revisions"""
    return ChangeList(story.history(**query.sent()))


@topic.route("POST", f"{STORY}/restore")
def restore_revision(story: Story, body: Restore) -> Moved:
    """Return to a revision

    That is a change like any other, so it can be undone.
    """
    return story.restore(body.revision)


@topic.route("POST", f"{STORY}/undo")
def undo_change(story: Story) -> Moved:
    """Take back the latest change

    Each call goes one further back.
    """
    return story.undo()


@topic.route("POST", CHECKPOINTS)
def save_checkpoint(story: Story, body: NewCheckpoint) -> Checkpoint:
    """Name the story as it stands"""
    return story.checkpoints.save(**body.sent())


@topic.route("GET", CHECKPOINTS)
def list_checkpoints(story: Story) -> CheckpointList:
    """List the checkpoints"""
    return CheckpointList(story.checkpoints.list())


@topic.route("GET", CHECKPOINT)
def get_checkpoint(story: Story, checkpoint: str) -> Checkpoint:
    """Get one checkpoint"""
    return story.checkpoints.get(checkpoint)


@topic.route("POST", f"{CHECKPOINT}/restore")
def restore_checkpoint(story: Story, checkpoint: str) -> Moved:
    """Return to a checkpoint

    Later events, edits and changes to the setting are taken back. An undo reverses it.
    """
    return story.checkpoints.restore(checkpoint)


@topic.route("DELETE", CHECKPOINT)
def delete_checkpoint(story: Story, checkpoint: str) -> None:
    """Forget a checkpoint's name

    The story and its history are untouched.
    """
    story.checkpoints.delete(checkpoint)
