"""What every kind of manuscript is read into, before its chapters are told from its title page."""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import Literal

from storyken.formats.transcript.lines import heading_in
from storyken.story.layout import Unit, stated_number

ITALIC = "\x02"  # on each side of a run of italics, until `wording` has seen it
LONGEST_HEADING = 120

_UNSEEN = re.compile(r"[\x00\x01\x03-\x08\x0e-\x1b\x7f\u00ad\u200b\ufeff]")
_ORNAMENT = re.compile(r"(?:[*#~•·⁂❦❧◆◇♦✦§+=_-] ?)++|(?:[—–] ?){2,}+|o0o|oOo")
_MARKER = re.compile(r"(?i)(end(?: of)? |/)?flashback\b[ :,]*+(.{0,80})")


@dataclass(slots=True)
class Block:
    """`contents` is an entry in a table of contents. A `flashback` has the rest of its marker as its text."""

    kind: Literal["paragraph", "heading", "break", "title", "contents", "flashback"]
    text: str
    line: int
    level: int = 0  # of a heading that the format itself marks as one
    apart: bool = False  # it has more room above it than paragraphs do


@dataclass(slots=True)
class Document:
    name: str
    format: str
    unit: Unit
    blocks: list[Block]
    title: str | None = None
    warnings: list[str] = field(default_factory=list)


def wording(text: str) -> str:
    """On one line, and without the marks of italics."""
    return unicodedata.normalize("NFC", " ".join(_UNSEEN.sub("", text).replace(ITALIC, "").split()))


def marker(comment: str, line: int) -> list[Block]:
    """What a comment says about flashbacks, if anything."""
    found = _MARKER.fullmatch(" ".join(comment.split()))
    if not found:
        return []
    return [Block("break", "", line) if found[1] else Block("flashback", found[2], line)]


def heading(text: str, line: int, level: int) -> list[Block]:
    words = wording(text)
    if not words or _ORNAMENT.fullmatch(words):
        return [Block("break", "", line)]
    return [Block("heading", words, line, level)]


def paragraph(text: str, line: int, apart: bool = False) -> list[Block]:
    """Writers type headings, breaks and markers as plain paragraphs too."""
    words = wording(text)
    if not words:
        return []
    if _ORNAMENT.fullmatch(words):
        return [Block("break", "", line)]
    for opens, closes in (("[", "]"), ("<!--", "-->"), ("<!—", "—>"), ("<!–", "–>")):
        inner = words.removeprefix(opens).removesuffix(closes)
        if len(inner) + len(opens + closes) == len(words) and (marked := marker(inner, line)):
            return marked
    if is_heading(words):
        return [Block("heading", words, line)]
    return [Block("paragraph", wording(_with_thoughts(text)), line, apart=apart)]


def _with_thoughts(text: str) -> str:
    """A whole sentence in italics, outside speech, keeps asterisks: they are all that marks it as a thought."""
    runs, speaking = text.split(ITALIC), False
    for at in range(1, len(runs) - 1, 2):
        before, run = runs[at - 1], runs[at].strip()
        for mark in re.findall('[“”"]', before):
            speaking = mark == "“" or (mark == '"' and not speaking)
        opens = before.rstrip()[-1:] in ("", *'.!?…"”’') and run[:1].isupper()
        closes = run.endswith(tuple(".!?…—")) or (run + runs[at + 1][:1]).endswith(".")
        if not speaking and opens and closes and not (run.istitle() and " " in run):
            runs[at] = runs[at].replace(run, f"*{run}*", 1)
    return "".join(runs)


def is_heading(words: str) -> bool:
    if len(words) > LONGEST_HEADING or not words[:1].isalpha():
        return False
    short = len(words.split()) <= 3 and stated_number(words, bare=False) is not None
    return short or bool(heading_in(words))


def is_prose(block: Block) -> bool:
    """A sentence, as against a line of a title page or of a list."""
    text = block.text
    ended = text.rstrip("\"'”’»)*").endswith((*".!?…:,;—。！？」", "--")) and not (text.isupper() or text.istitle())
    return block.kind == "paragraph" and (ended or len(text) > LONGEST_HEADING or text[0] in "\"'“‘«—「")
