"""Characters and entries from outside, laid over earlier copies of them. Imports and chat clients both send them."""

from collections.abc import Container, Mapping, Sequence

from storyken.library.draft import new_piece
from storyken.story import authoring
from storyken.story.layer import Piece
from storyken.story.names import fold
from storyken.story.world import Character, Entry, Part, Setting, kind_of


def among(entry: Entry, ids: Mapping[str, str]) -> Entry:
    """The entry, with its people under the ids that they have here."""
    known_by = entry.known_by if isinstance(entry.known_by, str) else tuple(ids.get(p, p) for p in entry.known_by)
    return entry.model_copy(update={"known_by": known_by, "owner": entry.owner and ids.get(entry.owner, entry.owner)})


def over(held: Character, new: Character) -> Character:
    """The new words, with the author's additions and their choice of who knows each part."""
    sheet = dict(held.sheet)
    for title, part in new.sheet.items():
        chosen = title in sheet and "known_by" not in part.model_fields_set
        sheet[title] = sheet[title].model_copy(update={"text": part.text}) if chosen else part
    aliases = tuple({fold(alias): alias for alias in (*held.aliases, *new.aliases)}.values())
    given = {name: getattr(new, name) for name in new.model_fields_set - {"id"} if getattr(new, name)}
    return held.model_copy(
        update=given | {"sheet": sheet, "aliases": aliases, "pronouns": held.pronouns or new.pronouns}
    )


def stored(setting: Setting, parts: Sequence[Part]) -> list[Part]:
    """The stored form of parts that are new, or that take the place of those with their ids."""
    keys = {(kind_of(part), part.id) for part in parts}
    return authoring.added(Setting.of([p for p in setting.parts if (kind_of(p), p.id) not in keys]), parts)


def with_parts(pieces: Sequence[Piece], parts: Sequence[Part], gone: Container[str]) -> list[Piece]:
    """A story's pieces with these parts put in, and without the entries whose ids are in `gone`."""
    fresh = {(str(kind_of(part)), part.id): new_piece(part) for part in parts}
    keyed = [((piece.kind, getattr(piece.value, "id", "")), piece) for piece in pieces]
    kept = [fresh.pop(key, piece) for key, piece in keyed if key[0] != "entry" or key[1] not in gone]
    return [*kept, *fresh.values()]
