"""Tells which format a file is in, and reads it."""

import re
from dataclasses import replace
from itertools import chain
from pathlib import PurePath

from storyken import limits
from storyken.errors import InvalidInputError, TooLargeError
from storyken.formats import event_lines
from storyken.formats.export import reading as export
from storyken.formats.export.archive import Archive
from storyken.formats.files import decode
from storyken.formats.json_values import json_values
from storyken.formats.telling import Telling
from storyken.formats.transcript import reading as transcript

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
# A transcript may open with a bracket too: "[12:03] Mira: ...", "{{user}}: ...".
_JSON_START = re.compile(r"""\s*+(?:\{\s*+(?:["'}]|\w++:)|\[\s*+(?:\{|\]\s*+\Z))""")
_FENCE = re.compile(r"(\s*+)```\w*+ *+(?=\n)")
_MOST_LINES = 4 * limits.EVENTS_PER_STORY


def read(data: bytes, name: str | None) -> Archive | Telling:
    """The file's content, checked in full."""
    text, warnings = decode(data)
    text = _unfenced(text.replace("\r\n", "\n").replace("\r", "\n"))
    if text.count("\n") > _MOST_LINES:
        raise TooLargeError(f"The file has more than {_MOST_LINES:,} lines. Split it into parts.")
    is_json = _JSON_START.match(text) or PurePath(name or "").suffix.lower() in _JSON_SUFFIXES
    content = _from_json(text) if is_json else transcript.read(text)
    if isinstance(content, Telling) and not content.events:
        raise InvalidInputError("The file holds no events.")
    return replace(content, warnings=[*warnings, *content.warnings])


def _unfenced(text: str) -> str:
    """Text copied from a chat comes in a Markdown code fence. Its lines keep their numbers."""
    fence = _FENCE.match(text)
    if not fence or text.count("```") != 2 or not text.rstrip().endswith("```"):
        return text
    return fence[1] + text[fence.end() :].replace("```", "")


def _from_json(text: str) -> Archive | Telling:
    values = json_values(text)
    line, first = next(values, (1, None))
    if not export.recognises(first):
        return event_lines.read(chain([(line, first)], values))
    for line, _ in values:
        raise InvalidInputError(f"Line {line}: something follows the export. A file holds one export.")
    return export.read(first)
