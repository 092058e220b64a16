"""Reads a manuscript from one file or from a folder, and tells prose from a transcript."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path, PurePath
from typing import NamedTuple

from storyken import limits
from storyken.errors import InvalidInputError, StorykenError, TooLargeError
from storyken.formats import files
from storyken.formats.manuscript import gutenberg, plain
from storyken.formats.manuscript.blocks import Document
from storyken.formats.manuscript.book import Book, assembled
from storyken.formats.manuscript.comments import without_front_matter
from storyken.formats.telling import Telling
from storyken.formats.transcript import reading as transcript
from storyken.formats.transcript.lines import UNSEEN
from storyken.formats.vault.sources import plain_path
from storyken.knowledge.quoting import quoted
from storyken.story.layout import stated_number

_MARKDOWN = (".md", ".markdown", ".mdown")
_SUFFIXES = (".txt", ".text", *_MARKDOWN, ".docx", ".epub")
_NOT_CHAPTERS = re.compile(r"(?i)(?:readme|licen[cs]e|changelog|notes|outline|todo)$|_|~\$")
_LONG = 20  # paragraphs


class Chapters(NamedTuple):
    """A folder that is in memory: each file's name and content."""

    files: Iterable[tuple[str, bytes]]


def is_prose(telling: Telling, text: str, name: str | None) -> bool:
    """Whether what was read as a transcript is a book. A book has a stray `Name:` at most."""
    if (body := without_front_matter(text)[0]) != text:  # its `title:` is nobody's line
        telling = transcript.read(body)
    paragraphs = [event.text for event in telling.events if event.kind == "narration"]
    lines = Counter(event.speaker for event in telling.events if event.kind == "line")
    recurring = max(lines.values(), default=0) > 2
    if gutenberg.title_in(text):
        return lines.total() * 5 <= len(paragraphs)
    if lines.total() * (100 if recurring else _LONG) > len(paragraphs):
        return False
    chapters = (stated_number(event.text, bare=False) for event in telling.events if event.kind == "scene")
    spoken = (paragraph for paragraph in paragraphs if quoted(paragraph))
    return len(paragraphs) >= _LONG or _suffix(name) in _MARKDOWN or any(chapters) or any(spoken)


def from_text(text: str, name: str | None, format: str | None) -> Book:
    own = _own_name(name)
    return assembled(own, [_text(text, own, format)])


def from_package(data: bytes, name: str | None, format: str | None) -> Book:
    own = _own_name(name)
    return assembled(own, [_package(data, own, format)])


def from_folder(folder: Path, format: str | None) -> Book:
    root, found, passed = folder.resolve(), {}, []
    for count, (path, size) in enumerate(files.walk(folder), 1):
        if count > limits.PACKAGE_FILES:
            raise TooLargeError(f"A manuscript's folder may hold {limits.PACKAGE_FILES:,} files.")
        inside = path.relative_to(root)
        if size is None or path.is_file():
            if size and _is_chapter(inside):
                found[plain_path(inside.as_posix())] = partial(_content, path), size
            else:
                passed.append(plain_path(inside.as_posix()))
    return _joined(plain_path(root.name), found, passed, format)


def from_chapters(chapters: Chapters, name: str | None, format: str | None) -> Book:
    found, passed = {}, []
    for given, data in chapters.files:
        own = plain_path(given)
        if own in found:
            raise InvalidInputError(f"Two chapters are called {own}. Rename one.")
        if data and _is_chapter(PurePath(own)):
            found[own] = partial(bytes, data), len(data)
        else:
            passed.append(own)
    return _joined(plain_path(name or ""), found, passed, format)


def _is_chapter(inside: PurePath) -> bool:
    return _suffix(inside.name) in _SUFFIXES and not any(map(_NOT_CHAPTERS.match, (*inside.parent.parts, inside.stem)))


def _content(path: Path) -> bytes:
    return files.read_file(path)[1]


def _joined(
    folder: str, found: Mapping[str, tuple[Callable[[], bytes], int]], passed: list[str], format: str | None
) -> Book:
    if not found:
        raise InvalidInputError("The folder holds no chapters: no .txt, .md, .docx or .epub file.")
    _check_size(sum(size for _, size in found.values()))
    documents, room = [], limits.MANUSCRIPT_BYTES
    for name in sorted(found, key=_natural):
        documents.append(_in_folder(found[name][0](), name, format))
        room -= sum(len(block.text) for block in documents[-1].blocks)
        _check_size(limits.MANUSCRIPT_BYTES - room)
    if passed:
        listed = ", ".join(sorted(passed)[:8]) + (", …" if len(passed) > 8 else "")
        documents[0].warnings.append(f"These files were not read as chapters: {listed}.")
    return assembled(folder, documents, folder=True)


def _in_folder(data: bytes, name: str, format: str | None) -> Document:
    try:
        if files.is_zip(data):
            return _package(data, name, format)
        text, warnings = files.decode(data) if data.strip() else ("", [])
        document = _text(files.with_plain_newlines(text), name, format)
    except StorykenError as error:
        raise type(error)(f"{name}: {error}") from None
    document.warnings += [f"{name}: {warning}" for warning in warnings]
    return document


def _text(text: str, name: str, format: str | None) -> Document:
    _check_size(len(text))
    if text.count("\n") > 10 * limits.MANUSCRIPT_PARAGRAPHS:
        raise TooLargeError(f"A manuscript's file may have {10 * limits.MANUSCRIPT_PARAGRAPHS:,} lines.")
    if format in ("docx", "epub"):
        raise InvalidInputError(f"This is text, not a {format.upper()} file.")
    text = UNSEEN.sub("", text).replace("\u00a0", " ")
    marked = _suffix(name) in _MARKDOWN or plain.has_marked_headings(text)
    if format == "markdown" or (marked and format != plain.FORMAT):
        from storyken.formats.manuscript import markdown

        return markdown.read(text, name)
    return plain.read(text, name)


def _package(data: bytes, name: str, format: str | None) -> Document:
    from storyken.formats.manuscript import docx, epub
    from storyken.formats.manuscript.package import Package

    package = Package(data)
    if epub.CONTAINER in package:
        document = epub.read(package, name)
    elif part := docx.main_part(package):
        document = docx.read(package, part, name)
    else:
        raise InvalidInputError("This is not a text file, a DOCX or an EPUB. If it is a zip of chapters, unpack it.")
    if format not in (None, "manuscript", document.format):
        raise InvalidInputError(f"This file is {document.format.upper()}, so it cannot be read as {format}.")
    return document


def _check_size(size: int) -> None:
    if size > limits.MANUSCRIPT_BYTES:
        raise TooLargeError(f"A manuscript may be {limits.MANUSCRIPT_BYTES // 2**20} MB. Split it into parts.")


def _own_name(name: str | None) -> str:
    return plain_path(PurePath(name or "").name).replace("\0", "")


def _suffix(name: str | None) -> str:
    return PurePath(name or "").suffix.lower()


def _natural(name: str) -> list[tuple[int, list[tuple[int, str]]]]:
    """Chapter 2 comes before Chapter 10 and Two before Ten, between a prologue and an epilogue."""
    steps = []
    for step in PurePath(name.casefold()).with_suffix("").parts:
        words = re.findall(r"\d{1,18}|[^\W\d_]+", step)
        number = stated_number(" ".join(["chapter", *words[1:]])) if words[:1] in (["chapter"], ["part"]) else None
        keys = [(int(word), "") if word.isdecimal() else (10**18, word) for word in words]
        rank = {"prologue": -1, "epilogue": 1}.get("".join(words[:1]), 0)
        steps.append((rank, [*(keys if number is None else [keys[0], (number, ""), *keys[2:]]), (-1, step)]))
    return steps
