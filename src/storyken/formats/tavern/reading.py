"""Tells the files of role-play programs apart, and reads them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, ClassVar

from storyken import limits
from storyken.errors import InvalidInputError, TooLargeError
from storyken.formats.files import decode, is_zip
from storyken.formats.json_values import json_values
from storyken.formats.manuscript.package import Package
from storyken.formats.talemate.reading import Scene, is_scene, read_scene
from storyken.formats.tavern import images
from storyken.formats.tavern.cards import fields_of, is_card
from storyken.formats.tavern.chats import ChatFile, Group, GroupFile, is_chat, is_group, read_chat
from storyken.formats.tavern.lorebooks import is_lorebook
from storyken.story.chat import Card
from storyken.story.fields import checked

FORMATS = ("card", "lorebook", "chat", "group", "talemate")
_BOOK_PARTS = ("[Content_Types].xml", "word/document.xml", "META-INF/container.xml")


@dataclass(frozen=True)
class CardFile:
    format: ClassVar[str] = "card"
    card: dict[str, Any]
    name: str
    warnings: list[str]


@dataclass(frozen=True)
class LoreFile:
    format: ClassVar[str] = "lorebook"
    book: dict[str, Any]
    warnings: list[str]


RolePlay = CardFile | LoreFile | ChatFile | GroupFile | Scene


def from_binary(data: bytes) -> RolePlay | None:
    """What an image or a zip holds, or None if this is neither, or is a manuscript."""
    if images.is_png(data):
        return _packed(images.card_in(data), "The image's card")
    # A CHARX may follow a JPEG, so that it shows as a picture.
    if not (is_zip(data) or data.startswith(b"\xff\xd8\xff")) or b".json" not in data:
        return None
    package = Package(data, limits.CARD_BYTES)
    if any(part in package for part in _BOOK_PARTS):
        return None
    paths = [path for path in package if path.endswith(".json") and not path.startswith((".", "__MACOSX"))]
    depth = min((path.count("/") for path in paths), default=0)
    top = [path for path in paths if path.count("/") == depth]
    named = [path for path in top if path.rpartition("/")[2] in ("card.json", "scene.json")] or top
    if len(named) > 1:
        raise InvalidInputError("The zip holds several JSON files. Unpack it, and import those that you want.")
    return _packed(package.read(named[0]), f"Its part {named[0][:200]}") if named else None


def _packed(data: bytes, what: str) -> RolePlay:
    # A few kilobytes can unpack to millions of empty values.
    if data.count(b",") > limits.PACKED_VALUES:
        raise TooLargeError(f"{what} holds more than {limits.PACKED_VALUES:,} values.")
    try:
        text, warnings = decode(data)
        values = json_values(text)
        line, first = next(values, (1, None))
        content = from_json(line, first, values)
    except InvalidInputError as error:
        raise type(error)(f"{what}: {error}") from None
    if content is None:
        raise InvalidInputError(f"{what} is neither a character card nor a Talemate scene.")
    return replace(content, warnings=[*warnings, *content.warnings])


def from_json(line: int, first: Any, rest: Iterator[tuple[int, Any]]) -> RolePlay | None:
    """None, with `rest` unread, if the first value is none of these."""
    if isinstance(first, list) and first and is_chat(first[0]):
        content: RolePlay = read_chat((f"Item {number}", value) for number, value in enumerate(first, 1))
    elif not isinstance(first, dict):
        return None
    elif is_group(first):
        content = GroupFile(checked(Group, first, "group"), [])
    elif is_scene(first):
        content = read_scene(first)
    elif is_chat(first):
        return read_chat((f"Line {number}", value) for number, value in chain([(line, first)], rest))
    elif is_lorebook(first):
        content = LoreFile(first, [])
    elif is_card(first):
        content = CardFile(first, fields_of(Card(file="The card", card=first)).name, [])
    else:
        return None
    for line, _ in rest:
        raise InvalidInputError(f"Line {line}: something follows the {content.format}. A file holds only one.")
    return content
