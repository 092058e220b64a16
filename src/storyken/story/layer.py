"""A story's own layer over its world."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from storyken.story.authoring import is_made_up
from storyken.story.layout import Layout
from storyken.story.names import fold
from storyken.story.world import PART_TYPES, Character, Options, Part, Setting, kind_of

OPTIONS, LAYOUT = "options", "layout"
COPIED = "world "  # before the kind of a record that was copied from the world
_SHEET = "sheet."


class Piece(NamedTuple):
    """One record of a story's setting: its options, its layout, a part copied from the world, or a part of its own."""

    number: int
    kind: str
    value: Part | Options | Layout

    @property
    def copied(self) -> bool:
        return self.kind.startswith(COPIED)


def record_kind(value: Part | Options | Layout, copied: bool = False) -> str:
    if isinstance(value, Layout):
        return LAYOUT
    return OPTIONS if isinstance(value, Options) else COPIED * copied + kind_of(value)


def parse(kind: str, body: str) -> Part | Options | Layout:
    if kind == LAYOUT:
        return Layout.model_validate_json(body)
    return (Options if kind == OPTIONS else PART_TYPES[kind.removeprefix(COPIED)]).model_validate_json(body)


def options_in(pieces: Sequence[Piece]) -> Options:
    return next(piece.value for piece in pieces if isinstance(piece.value, Options))


def layered(pieces: Sequence[Piece], followed: Setting | None) -> Setting:
    """The world, as copied or as it is now, with the story's own parts on top."""
    parts = [(piece.copied, piece.value) for piece in pieces if not isinstance(piece.value, Options | Layout)]
    options, own = options_in(pieces), [part for copied, part in parts if not copied]
    if followed is not None and not own and not options.without:
        return followed
    world = Setting.of([part for copied, part in parts if copied]) if followed is None else followed

    amended: dict[tuple[str, str], list[str]] = {}
    for kind, part_id, field in options.amended:
        amended.setdefault((kind, part_id), []).append(field)
    for at, part in enumerate(own):
        if (fields := amended.get((kind_of(part), part.id))) and (base := world.holding(kind_of(part)).get(part.id)):
            own[at] = _amended(base, part, fields)

    # The story's own Ash stays the only Ash when the world gains one. A namesake on purpose has an id of their own.
    new = [part for part in own if isinstance(part, Character) and part.id not in world.characters]
    names = {fold(character.name) for character in new if is_made_up(character.id)}
    namesakes = [c.id for c in world.characters.values() if fold(c.name) in names] if names else []
    return world.changed([*options.without, *(("character", person) for person in namesakes)], own)


def differences(old: Part, new: Part) -> list[str]:
    """The fields in which two versions of a part differ. Each part of a sheet is a field."""
    fields = [name for name in type(old).model_fields if name != "sheet" and getattr(old, name) != getattr(new, name)]
    if isinstance(old, Character) and isinstance(new, Character):
        fields += [_SHEET + title for title in old.sheet | new.sheet if old.sheet.get(title) != new.sheet.get(title)]
    return fields


def _amended(base: Part, own: Part, fields: Collection[str]) -> Part:
    """The world's version, with just these fields as the story has them."""
    changes = {name: getattr(own, name) for name in type(base).model_fields if name in fields}
    if isinstance(base, Character) and isinstance(own, Character):
        sheet = {
            title: (own if _SHEET + title in fields else base).sheet.get(title) for title in base.sheet | own.sheet
        }
        changes["sheet"] = {title: part for title, part in sheet.items() if part}
    return base.model_copy(update=changes)
