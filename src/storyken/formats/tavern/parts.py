"""The characters and entries that a set of cards and lorebooks make."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from storyken.formats.tavern.cards import character_of, fields_of
from storyken.formats.tavern.fields import Ignored
from storyken.formats.tavern.lorebooks import entries_of, lore_in, unusable_patterns
from storyken.recall.keys import pattern_keys
from storyken.story.chat import Card, Lorebook, card_id, digest
from storyken.story.names import fold
from storyken.story.world import Character, Entry


class Parts(NamedTuple):
    """Every part has an id that depends only on where it came from. `known_by` and `owner` hold ids."""

    characters: list[Character]
    entries: list[Entry]
    ignored: list[str]


def book_id(name: str) -> str:
    """What the ids of a lorebook's entries start with, as those of a card's start with its own."""
    return f"lore.{digest(fold(name))}"


def parts_of(cards: Sequence[Card], lorebooks: Sequence[Lorebook], player: str | None) -> Parts:
    return parts_among({}, cards, lorebooks, player)


def parts_among(
    others: Mapping[str, Character], cards: Sequence[Card], lorebooks: Sequence[Lorebook], player: str | None
) -> Parts:
    """`others` are characters from earlier cards, whom a filter may name too."""
    notes: list[Ignored] = []
    characters: dict[str, Character] = {}
    entries: list[Entry] = []
    embedded = []
    for person, card in {card_id(card.file): card for card in cards}.items():
        fields, ignored = fields_of(card), Ignored(card.file)
        characters[person], scenario = character_of(card.file, fields, player, ignored)
        entries += scenario
        embedded.append((person, card.file, fields, ignored))
        notes.append(ignored)

    cast, standalone = {**others, **characters}, set[str]()
    books = _merged(lorebooks)
    for origin, (book, owners) in books.items():
        notes.append(ignored := Ignored(book.name))
        lore = lore_in(book.book, book.name, ignored)
        standalone.update(gist(entry.content) for entry in lore.values())
        entries += entries_of(lore, origin, owners, cast, player, ignored)
    # Embedding drops an entry's filter, so wherever the book itself is here, it decides.
    for person, file, fields, ignored in embedded:
        if books.keys().isdisjoint(map(book_id, fields.book_names)):
            lore = lore_in(fields.character_book, file, ignored)
            own = {uid: entry for uid, entry in lore.items() if gist(entry.content) not in standalone}
            entries += entries_of(own, f"{person}.book", [person], cast, player, ignored)
    refused = unusable_patterns([key for entry in entries for key in pattern_keys(entry)])
    return Parts([*characters.values()], entries, [*(line for note in notes for line in note.lines()), *refused])


def gist(text: str) -> str:
    """The form in which two copies of an entry are compared."""
    return " ".join(text.split())


def _merged(lorebooks: Sequence[Lorebook]) -> dict[str, tuple[Lorebook, list[str] | None]]:
    """A book that is given twice belongs to the owners of both."""
    books: dict[str, tuple[Lorebook, list[str] | None]] = {}
    for book in lorebooks:
        _, before = books.get(origin := book_id(book.name), (book, []))
        shared = before is None or book.owners is None
        books[origin] = book, None if shared else [*dict.fromkeys([*(before or ()), *map(card_id, book.owners or ())])]
    return books
