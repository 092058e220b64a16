"""Tells which format a file is in, and reads it."""

import re
from dataclasses import replace
from itertools import chain
from pathlib import Path, PurePath

from storyken import limits
from storyken.errors import InvalidInputError, TooLargeError
from storyken.formats import event_lines
from storyken.formats.export import reading as export
from storyken.formats.export.archive import Archive
from storyken.formats.files import check_size, decode, is_zip, with_plain_newlines
from storyken.formats.json_values import json_values
from storyken.formats.manuscript import reading as manuscript
from storyken.formats.manuscript.book import Book
from storyken.formats.tavern import reading as role_play
from storyken.formats.telling import Telling
from storyken.formats.transcript import reading as transcript

Data = bytes | Path | manuscript.Chapters
Content = Archive | Telling | Book | role_play.RolePlay

_TOLD = ("transcript", "jsonl", "storyken", *role_play.FORMATS)
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
# A transcript may open with a bracket too: "[12:03] Mira: ...", "{{user}}: ...".
_JSON_START = re.compile(r"""\s*+(?:\{\s*+(?:["'}]|\w++:)|\[\s*+(?:\{|\]\s*+\Z))""")
_FENCE = re.compile(r"(\s*+)```\w*+ *+(?=\n)")
_MOST_LINES = 4 * limits.EVENTS_PER_STORY


def read(data: Data, name: str | None, format: str | None = None, prose: bool = True) -> Content:
    """The content of a file or a folder, checked in full. Unless `prose`, text is not taken for a manuscript."""
    content = _read(data, name, format, prose)
    found = content.format if isinstance(content, role_play.RolePlay) else None
    if format and format != found and (found or format in role_play.FORMATS):
        raise InvalidInputError(f"The file's format is {found or 'another'}, not {format}.")
    return content


def _read(data: Data, name: str | None, format: str | None, prose: bool) -> Content:
    if isinstance(data, Path | manuscript.Chapters):
        if format in _TOLD:
            raise InvalidInputError(f"A folder is read as a manuscript, not as {format}. Name the files in it.")
        if isinstance(data, manuscript.Chapters):
            return manuscript.from_chapters(data, name, format)
        return manuscript.from_folder(data, format)
    check_size(len(data), "The file")
    if packed := role_play.from_binary(data):
        return packed
    if is_zip(data):
        return manuscript.from_package(data, name, format)
    text, warnings = decode(data)
    text = _unfenced(with_plain_newlines(text))
    if text.count("\n") > _MOST_LINES:
        raise TooLargeError(f"The file has more than {_MOST_LINES:,} lines. Split it into parts.")
    content = _from_text(text, name, format, prose)
    if isinstance(content, Telling) and not content.events:
        raise InvalidInputError("The file holds no events.")
    return replace(content, warnings=[*warnings, *content.warnings])


def _from_text(text: str, name: str | None, format: str | None, prose: bool) -> Content:
    if format and format not in _TOLD:
        return manuscript.from_text(text, name, format)
    is_json = _JSON_START.match(text) or PurePath(name or "").suffix.lower() in _JSON_SUFFIXES
    if format != transcript.FORMAT and (format or is_json):
        content = _from_json(text)
        if format and isinstance(content, Archive) != (format == "storyken"):
            raise InvalidInputError(f"The file is {'not ' * (format == 'storyken')}an export.")
        return content
    telling = transcript.read(text)
    if not format and prose and manuscript.is_prose(telling, text, name):
        return manuscript.from_text(text, name, None)
    return telling


def _unfenced(text: str) -> str:
    """Text copied from a chat comes in a Markdown code fence. Its lines keep their numbers."""
    fence = _FENCE.match(text)
    if not fence or text.count("```") != 2 or not text.rstrip().endswith("```"):
        return text
    return fence[1] + text[fence.end() :].replace("```", "")


def _from_json(text: str) -> Content:
    values = json_values(text)
    line, first = next(values, (1, None))
    if not export.recognises(first):
        return role_play.from_json(line, first, values) or event_lines.read(chain([(line, first)], values))
    for line, _ in values:
        raise InvalidInputError(f"Line {line}: something follows the export. A file holds one export.")
    return export.read(first)
