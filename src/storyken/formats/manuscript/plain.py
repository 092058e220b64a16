"""Plain text: paragraphs parted by blank lines, by indents, or one to a line."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from storyken.formats.manuscript import gutenberg
from storyken.formats.manuscript.blocks import ITALIC, Block, Document, is_heading, marker, paragraph, wording
from storyken.formats.manuscript.comments import without_comments, without_front_matter
from storyken.formats.transcript.lines import Line
from storyken.formats.transcript.wrapping import Wrapping

FORMAT = "text"

_ITALICS = re.compile(r"(?<![\w*])([_*])(?=[^\s_*])([^_*]{1,2000}+)(?<=\S)\1(?![\w*])")
_INSERT = re.compile(r"(?i)\[(?:illustration|footnote|sidenote|transcriber)[^\[\]]*+\]")
_PAGE = re.compile(r"(?:\.{3}|\. \. \.|\t| {3})\s*+\d{1,4}$")
_HASHES = re.compile(r"#{1,6} ")


class _Row(NamedTuple):
    line: Line
    number: int
    blanks: int  # above it


def read(text: str, name: str) -> Document:
    text, title = without_front_matter(text)
    text, comments = without_comments(text)
    blocks = [block for rows in _paragraphs(_single_spaced(list(_rows(text)))) for block in _blocks(rows)]
    blocks += [block for line, comment in comments for block in marker(comment, line)]
    blocks.sort(key=lambda block: (block.line, block.kind != "flashback"))
    return Document(name, FORMAT, "line", blocks, title or gutenberg.title_in(text))


def has_marked_headings(text: str) -> bool:
    return any(_HASHES.match(line) for line in text.split("\n"))


def _rows(text: str) -> Iterator[_Row]:
    blanks = 2
    for number, raw in enumerate(text.split("\n"), 1):
        if words := raw.strip():
            yield _Row(
                Line(words, len(raw.expandtabs(4)) - len(raw.expandtabs(4).lstrip()), blanks > 0), number, blanks
            )
        blanks = 0 if words else blanks + 1


def _single_spaced(rows: list[_Row]) -> list[_Row]:
    """A typescript has a blank line under every line, even in the middle of a sentence."""
    broken = sum(not above.line.finished and row.line.text[0].islower() for above, row in pairwise(rows))
    if not all(row.blanks for row in rows) or 10 * broken < len(rows):
        return rows
    return [_Row(replace(line, after_blank=blanks > 1), number, blanks // 2) for line, number, blanks in rows]


def _paragraphs(rows: list[_Row]) -> Iterator[list[_Row]]:
    wrapping = Wrapping([row.line for row in rows])
    # Where few sentences end at a blank line, blank lines part only scenes and chapters.
    ends = [row.blanks > 0 for above, row in pairwise(rows) if above.line.finished]
    spaced = 2 * sum(ends) > len(ends)
    held: list[_Row] = []
    for row in rows:
        if held and _opens(held, row, wrapping, spaced):
            yield held
            held = []
        held.append(row)
    if held:
        yield held


def _opens(held: list[_Row], row: _Row, wrapping: Wrapping, spaced: bool) -> bool:
    above, line = held[-1].line, row.line
    if row.blanks or gutenberg.is_mark(line.text) or above.text.endswith("***") or _kind(line) == "break":
        return True
    if len(held) == 1 and _kind(above) != "paragraph" and not line.text[0].islower():
        return True
    if _PAGE.search(above.text[-40:]):
        return True
    if not above.finished and line.text[0].islower():
        return False
    full = wrapping.at_margin(above, line)
    if _kind(line) != "paragraph" and (above.finished or not full):
        return True
    if spaced:
        return False
    if line.indent > above.indent or (above.text[-1] in '"”’' and line.text[0] in '"“‘'):
        return True
    return not (full or held[0].line.indent > line.indent)


def _kind(line: Line) -> str:
    if len(line.text) > 160 or (line.text[0].isalpha() and not is_heading(line.text)):
        return "paragraph"
    return next((block.kind for block in paragraph(line.text, 0)), "paragraph")


def _blocks(rows: list[_Row]) -> list[Block]:
    first, pieces = rows[0], [rows[0].line.text]
    if len(rows) == 1 and _PAGE.search(first.line.text[-40:]):
        return [Block("contents", wording(first.line.text), first.number)]
    for above, row in pairwise(rows):
        # A line that was broken at a hyphen or a closed dash had no space there.
        closed = re.search(r"\w(?:-|--|—)$", above.line.text[-3:])
        pieces += ["" if closed else " ", row.line.text]
    text = _ITALICS.sub(rf"{ITALIC}\2{ITALIC}", _INSERT.sub("", "".join(pieces)))
    return paragraph(text, first.number, apart=first.blanks > 1)
