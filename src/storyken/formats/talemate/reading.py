"""A Talemate scene, as a story's cast, entries and events."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from storyken.errors import InvalidInputError
from storyken.formats.talemate.document import Document
from storyken.formats.talemate.history import History
from storyken.formats.talemate.setting import Cast, entries_of
from storyken.formats.tavern.fields import Ignored, short
from storyken.story.chat import digest
from storyken.story.fields import checked
from storyken.story.sent import NewEvent
from storyken.story.world import Character, Entry

_NEWEST = 1


@dataclass(frozen=True)
class Scene:
    format: ClassVar[str] = "talemate"
    story: str
    title: str
    characters: list[Character]
    player: str | None
    entries: list[Entry]
    events: list[NewEvent]
    ignored: list[str]
    warnings: list[str]


def is_scene(value: Mapping[str, Any]) -> bool:
    return "character_data" in value or ("history" in value and not {"archived_history", "intro"}.isdisjoint(value))


def read_scene(value: Mapping[str, Any]) -> Scene:
    scene: Document = checked(Document, value, "scene")
    if scene.format_version > _NEWEST:
        raise InvalidInputError(
            f"The scene has format_version {scene.format_version}, and only {_NEWEST} and earlier can be read safely."
        )
    ignored = Ignored()
    ignored.settings(scene.model_extra, {"ts": "PT0S"})
    ignored.settings(scene.world_state.model_extra, {}, "world_state.")
    ignored.settings(scene.knowledge.model_extra, {}, "knowledge.")
    cast = Cast(scene, ignored)
    entries = {entry.id: entry for entry in entries_of(scene, cast, ignored)}
    events = History(scene, cast, entries, ignored).events
    # Every game of one scene opens alike, until the player speaks.
    first = next((event.text for event in events if event.kind == "line" and event.speaker == cast.player), "")
    story = f"tm-{digest(scene.name or scene.title, scene.intro, first)}"
    title = short(scene.title or scene.name)
    return Scene(story, title, cast.characters, cast.player, [*entries.values()], events, ignored.lines(), [])
