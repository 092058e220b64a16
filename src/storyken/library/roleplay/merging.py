"""Imported characters and entries, put into a story or a world that may hold earlier copies of them."""

from collections.abc import Sequence
from typing import NamedTuple

from storyken.formats.tavern.cards import fields_of
from storyken.formats.tavern.gathering import Belongings
from storyken.formats.tavern.parts import book_id, gist, parts_among
from storyken.library import layering, world
from storyken.library.chats.casting import sheet_key
from storyken.library.draft import Draft
from storyken.library.outside_parts import among, over, stored, with_parts
from storyken.store import worlds
from storyken.store.database import Connection
from storyken.story.chat import card_id, digest
from storyken.story.world import Character, Entry, Part, Setting, kind_of


class Merge(NamedTuple):
    """What the files hold, and the entries from earlier copies of them that they no longer do."""

    parts: Sequence[Character | Entry]
    gone: Sequence[Entry]
    ignored: list[str]


def of_belongings(setting: Setting, things: Belongings, player: str | None, others: Sequence[Character] = ()) -> Merge:
    """`others` are people whose cards are not here."""
    cards, books = [*things.cards.values()], [*things.books.values()]
    known = {card_id(c.name): c for c in setting.characters.values() if not c.id.startswith(("card.", "name."))}
    known |= {c.id: c for c in (*setting.characters.values(), *others) if c.id.startswith("card.")}
    characters, entries, ignored = parts_among(known, cards, books, player)
    # Someone who was written here by hand is the character of a card with their name.
    ids = {person: character.id for person, character in known.items()}
    characters = [c.model_copy(update={"id": ids.get(c.id, c.id)}) for c in characters]
    entries = [among(entry, ids) for entry in entries]

    origins = (*(f"{card_id(card.file)}." for card in cards), *(f"{book_id(book.name)}." for book in books))
    kept = [entry for entry in setting.entries.values() if not entry.id.startswith(origins)]
    # A book decides over a card's copy of it, whichever came first.
    shelved = {entry.id.rpartition(".")[0] for entry in kept}
    copies = tuple(f"{card_id(c.file)}.book." for c in cards if shelved & set(map(book_id, fields_of(c).book_names)))
    texts = {gist(entry.text) for entry in kept if entry.id.startswith("lore.")}
    entries = [e for e in entries if not (_embedded(e) and (e.id.startswith(copies) or gist(e.text) in texts))]
    said = {gist(entry.text): entry.known_by for entry in entries if entry.id.startswith("lore.")}
    staying = {entry.id for entry in entries} | {
        entry.id
        for entry in kept
        if gist(entry.text) not in said
        or not (_embedded(entry) or (entry.id.startswith("lore.") and said[gist(entry.text)] == entry.known_by))
    }
    absent = [c for c in others if c.id not in setting.characters and all(c.id != own.id for own in characters)]
    gone = [entry for entry in setting.entries.values() if entry.id not in staying]
    return Merge([*characters, *absent, *entries], gone, ignored)


def _embedded(entry: Entry) -> bool:
    return entry.id.startswith("card.") and ".book." in entry.id


def into_story(draft: Draft, merge: Merge) -> list[str]:
    """Returns warnings. In a chat's story, a part that the client has sent in this very form is left as it is here."""
    live, options = draft.live, draft.live.options
    setting, sent = live.cast.setting, options.chat.parts if options.chat else {}
    marks = {part.id: digest(part.model_dump_json()) for part in merge.parts}
    changed = _changed(setting, [part for part in merge.parts if sent.get(part.id) != marks[part.id]])
    gone = {("entry", entry.id) for entry in merge.gone}
    pieces = with_parts(live.pieces, changed, {entry.id for entry in merge.gone})
    changes: dict[str, object] = {}
    people = [part for part in merge.parts if isinstance(part, Character)]
    if options.leads is not None:
        joined = (person.id for person in people if person.id not in setting.characters)
        changes["leads"] = (*options.leads, *joined)
    if options.world:
        changes["without"] = tuple(dict.fromkeys([*options.without, *sorted(gone)]))
    if options.chat:
        marks |= {sheet_key(person.id, title): "" for person in people for title in person.sheet}
        parts = {key: mark for key, mark in (sent | marks).items() if ("entry", key) not in gone}
        changes["chat"] = options.chat.model_copy(update={"parts": parts})
    draft.put_pieces(layering.with_options(pieces, **changes))
    draft.save()
    return _warnings(setting, changed, merge)


def into_world(connection: Connection, world_id: str, setting: Setting, merge: Merge) -> list[str]:
    changed = _changed(setting, merge.parts)
    replaced = [part for part in changed if part.id in setting.holding(kind_of(part))]
    for part in replaced:
        worlds.replace_part(connection, world_id, part)
    for part in merge.gone:
        worlds.remove_part(connection, world_id, part)
    if new := [part for part in changed if part.id not in setting.holding(kind_of(part))]:
        worlds.add_parts(connection, world_id, new)
    world.forget(connection, [*merge.gone, *(setting.holding(kind_of(part))[part.id] for part in replaced)])
    return _warnings(setting, changed, merge)


def _changed(setting: Setting, parts: Sequence[Character | Entry]) -> list[Part]:
    """The stored form of the parts that are new or differ."""
    held = setting.characters
    new = [over(held[p.id], p) if isinstance(p, Character) and p.id in held else p for p in parts]
    return stored(setting, [part for part in new if setting.holding(kind_of(part)).get(part.id) != part])


def _warnings(setting: Setting, changed: Sequence[Part], merge: Merge) -> list[str]:
    replaced = sum(part.id in setting.holding(kind_of(part)) for part in changed)
    if not replaced and not merge.gone:
        return []
    return [f"Of the characters and entries imported earlier, {replaced:,} changed and {len(merge.gone):,} went."]
