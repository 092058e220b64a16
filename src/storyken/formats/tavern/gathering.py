"""Which of the cards, lorebooks and group files that come together belong to which chat."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from storyken.formats.tavern.cards import fields_of
from storyken.formats.tavern.chats import EVERYONE, ChatFile, Group
from storyken.formats.tavern.fields import Ignored, short
from storyken.formats.tavern.lorebooks import lore_in
from storyken.formats.tavern.parts import gist
from storyken.formats.tavern.reading import CardFile, LoreFile
from storyken.story.chat import Card, Lorebook, card_id, digest
from storyken.story.names import fold


@dataclass
class Belongings:
    """Cards, lorebooks and groups, each under the number of the file that it came from."""

    cards: dict[int, Card] = field(default_factory=dict)
    books: dict[int, Lorebook] = field(default_factory=dict)
    groups: dict[int, Group] = field(default_factory=dict)
    linked: dict[int, set[int]] = field(default_factory=dict)  # for each book, the cards that name or embed it

    @property
    def numbers(self) -> list[int]:
        return [*self.groups, *self.books, *self.cards]

    def add_card(self, number: int, stem: str, content: CardFile, chats: Sequence[ChatFile]) -> None:
        """A card's identity is its file name in SillyTavern, which a downloaded or exported file may not have kept."""
        spoken = {card for chat in chats for name, card in chat.speakers if card and fold(name) == fold(content.name)}
        listed = {*spoken, *(member for group in self.groups.values() for member in group.members)}
        if stem and (card_id(stem) in map(card_id, listed) or fold(stem.rstrip("0123456789")) == fold(content.name)):
            file = stem
        else:
            file = spoken.pop() if len(spoken) == 1 else content.name
        twin = next((card for card in self.cards.values() if card_id(card.file) == card_id(file)), None)
        if twin and _person(twin) != _person(Card(file=file, card=content.card)):
            file = stem if stem and card_id(stem) != card_id(file) else short(f"{number} {file}")
        self.cards[number] = Card(file=file, card=content.card)

    def add_book(self, number: int, stem: str, content: LoreFile) -> None:
        """A book that a card embeds takes the name that the card knows it by. Add the cards first."""
        texts = _texts(content.book, stem or "The lorebook")
        name, self.linked[number] = stem or f"Lorebook {digest(*sorted(texts))}", set()
        for at, card in self.cards.items():
            fields = fields_of(card)
            embedded = _texts(fields.character_book, card.file)
            taken = {book.name for book in self.books.values()}
            if fold(name) in map(fold, fields.book_names):
                self.linked[number].add(at)
            elif 2 * len(texts & embedded) > max(len(texts), len(embedded)):
                name = next((known for known in fields.book_names if known not in taken), name)
                self.linked[number].add(at)
        self.books[number] = Lorebook(name=name, book=content.book)

    def of(self, chat: ChatFile, title: str) -> "Belongings":
        """A book goes with every chat, unless it is linked only to cards that are not in it."""
        files = {card_id(file) for file in cards_named(chat)}
        named = [at for at, group in self.groups.items() if title in group.chats]
        shared = {at: len(files.intersection(map(card_id, group.members))) for at, group in self.groups.items()}
        likely = sorted(filter(shared.get, shared), key=lambda at: -shared[at])
        groups = {at: self.groups[at] for at in (named or likely)[:1]}
        files.update(card_id(member) for group in groups.values() for member in group.members)
        names = {fold(name) for name, card in chat.speakers if not card}
        cards = {
            at: card
            for at, card in self.cards.items()
            if card_id(card.file) in files or fold(fields_of(card).name) in names
        }
        books = {at: book for at, book in self.books.items() if not self.linked[at] or self.linked[at] & cards.keys()}
        return Belongings(cards, books, groups)

    def without(self, numbers: set[int]) -> "Belongings":
        return Belongings(
            {at: card for at, card in self.cards.items() if at not in numbers},
            {at: book for at, book in self.books.items() if at not in numbers},
            {at: group for at, group in self.groups.items() if at not in numbers},
        )


def cards_named(chat: ChatFile) -> list[str]:
    """The card files of those who speak or are listed as present."""
    present = (file for message in chat.messages for file in message.get("present") or () if file != EVERYONE)
    return list(dict.fromkeys([*(card for _, card in chat.speakers if card), *present]))


def _person(card: Card) -> tuple[str, str]:
    fields = fields_of(card)
    return fields.name, gist(fields.description)


def _texts(book: dict[str, object], source: str) -> set[str]:
    return {gist(lore.content) for lore in lore_in(book, source, Ignored()).values()}
