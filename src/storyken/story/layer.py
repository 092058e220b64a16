"""A story's own layer over its world."""

from collections.abc import Sequence
from typing import NamedTuple

from storyken.story.world import PART_TYPES, Options, Part, Setting, kind_of

OPTIONS = "options"
COPIED = "world "  # before the kind of a record that was copied from the world


class Piece(NamedTuple):
    """One record of a story's setting: its options, a part copied from the world, or a part of its own."""

    number: int
    kind: str
    value: Part | Options

    @property
    def copied(self) -> bool:
        return self.kind.startswith(COPIED)


def record_kind(value: Part | Options, copied: bool = False) -> str:
    return OPTIONS if isinstance(value, Options) else COPIED * copied + kind_of(value)


def parse(kind: str, body: str) -> Part | Options:
    return (Options if kind == OPTIONS else PART_TYPES[kind.removeprefix(COPIED)]).model_validate_json(body)


def options_in(pieces: Sequence[Piece]) -> Options:
    return next(piece.value for piece in pieces if isinstance(piece.value, Options))


def layered(pieces: Sequence[Piece], followed: Setting | None) -> Setting:
    """The world, as copied or as it is now, with the story's own parts on top."""
    parts = [(piece.copied, piece.value) for piece in pieces if not isinstance(piece.value, Options)]
    own, without = [part for copied, part in parts if not copied], set(options_in(pieces).without)
    if followed is not None and not own and not without:
        return followed
    world = [part for copied, part in parts if copied] if followed is None else followed.parts
    return Setting.of([*(part for part in world if (kind_of(part), part.id) not in without), *own])
