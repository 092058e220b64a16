"""Memories, which have the same routes in a story and in a world."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import Field

from storyken import limits
from storyken.library.memories import HeldMemory, ImportedVault
from storyken.library.story import Story
from storyken.library.world import World
from storyken.server.routes.stories import AsOf
from storyken.server.routing import STORY, UNSENT, WORLD, Fields, Topic, Zip
from storyken.story.fields import Name, Names, Prose, Text
from storyken.story.memory import Evidence, Importance, Intensity, Memory, MemoryKind, Status, Strength


class Whose(Fields):
    character: Name | None = Field(default=None, description="If left out, everyone's.")


class WhoseAsOf(Whose, AsOf):
    pass


class VaultOptions(Fields):
    character: Name | None = Field(default=None, description="Who gets the notes that name nobody.")


class NewMemories(Fields):
    memories: list[Memory] = Field(max_length=limits.LIST_ITEMS)


class MemoryChanges(Fields):
    kind: MemoryKind = UNSENT
    title: Name | None = None
    body: Prose = UNSENT
    gist: Text = UNSENT
    keys: Names = UNSENT
    about: Names = UNSENT
    importance: Importance = UNSENT
    emotion: Name | None = None
    intensity: Intensity = UNSENT
    strength: Strength | None = Field(default=None, description="Holds it at this strength. Null lets it fade again.")
    told_by: Name | None = None
    trust: int = UNSENT
    status: Status = UNSENT
    evidence: list[Evidence] = Field(default=UNSENT, max_length=limits.LIST_ITEMS)


@dataclass(frozen=True, slots=True)
class MemoryList:
    memories: Sequence[HeldMemory]


def _topic(owner: str, base: str, options: Any) -> Topic:
    topic, path = Topic(f"A {owner}'s memories"), f"{base}/memories"
    item = f"{path}/{{memory}}"

    @topic.route("GET", path, f"list_{owner}_memories")
    def list_(holder: Story | World, query: options) -> MemoryList:
        """List the memories

        Each character's come oldest first, with those that are superseded, done or dormant.
        """
        return MemoryList(holder.memories.list(**query.sent()))

    @topic.route("POST", path, f"add_{owner}_memory")
    def add(holder: Story | World, body: Memory) -> HeldMemory:
        """Write one memory"""
        return holder.memories.add(body)

    @topic.route("POST", f"{path}/batch", f"add_{owner}_memories")
    def extend(holder: Story | World, body: NewMemories) -> MemoryList:
        """Write several memories

        All are added or none.
        """
        return MemoryList(holder.memories.extend(body.memories))

    @topic.route("GET", item, f"get_{owner}_memory")
    def get(holder: Story | World, memory: str) -> HeldMemory:
        """Get one memory"""
        return holder.memories.get(memory)

    @topic.route("PATCH", item, f"update_{owner}_memory")
    def update(holder: Story | World, memory: str, body: MemoryChanges) -> HeldMemory:
        """Change one memory

        Only the fields that are sent change.
        """
        return holder.memories.update(memory, **body.sent())

    @topic.route("DELETE", item, f"remove_{owner}_memory")
    def remove(holder: Story | World, memory: str) -> None:
        """Remove one memory"""
        holder.memories.remove(memory)

    @topic.route("GET", f"{base}/vault", f"export_{owner}_vault")
    def export_vault(holder: Story | World, query: Whose) -> Zip:
        """Export the memories as a Markdown vault"""
        return Zip(holder.memories.export_vault(character=query.character))

    @topic.route("POST", f"{base}/vault", f"import_{owner}_vault")
    def import_vault(holder: Story | World, query: VaultOptions, body: bytes) -> ImportedVault:
        """Import a Markdown vault

        The body is the vault as a zip, not a form. All of its notes are taken in or none.
        """
        return holder.memories.import_vault(body, query.character)

    return topic


in_stories = _topic("story", STORY, WhoseAsOf)
in_worlds = _topic("world", WORLD, Whose)
