"""Markdown, as CommonMark reads it."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from markdown_it import MarkdownIt
from markdown_it.token import Token

from storyken.formats.manuscript.blocks import ITALIC, Block, Document, heading, marker, paragraph
from storyken.formats.manuscript.comments import without_comments, without_front_matter

FORMAT = "markdown"

_NOTE = re.compile(r"\[\^[^\[\]]{1,40}+\](?!:)| ?\{[#.-][^{}]{0,80}+\}$|^\\(?:newpage|pagebreak)$")
_WIKI_LINK = re.compile(r"(!?)\[\[(?:[^\[\]|]*+\|)?([^\[\]|]*+)\]\]")


def read(text: str, name: str) -> Document:
    text, title = without_front_matter(text)
    text, comments = without_comments(text)
    # A novelist's indent opens a paragraph, and is not code.
    tokens = MarkdownIt("commonmark").enable(["strikethrough", "table"]).disable(["code", "html_block"]).parse(text)
    blocks = [*_blocks(tokens), *(block for line, comment in comments for block in marker(comment, line))]
    blocks.sort(key=lambda block: (block.line, block.kind != "flashback"))
    return Document(name, FORMAT, "line", blocks, title)


def _blocks(tokens: list[Token]) -> Iterator[Block]:
    for at, token in enumerate(tokens):
        line, opener = token.map[0] + 1 if token.map else 1, tokens[at - 1]
        if token.type == "hr":
            yield Block("break", "", line)
        elif token.type == "fence":
            yield from paragraph(token.content, line + 1)
        elif token.type != "inline" or token.content.startswith("[^"):
            continue
        elif opener.type == "heading_open":
            words = _words(token)
            # A rule straight under a sentence is a scene break, though CommonMark makes a heading of it.
            if opener.markup == "-" and words.rstrip("\"'”’" + ITALIC).endswith((".", "!", "?")):
                yield from (*paragraph(words, line), Block("break", "", opener.map[1] if opener.map else line))
            else:
                yield from heading(words, line, int(opener.tag[1]))
        elif _is_link(token):
            yield Block("contents", _words(token), line)
        elif opener.type == "paragraph_open":
            listed = tokens[at - 2]
            numeral = f"{listed.info}. " if listed.type == "list_item_open" and listed.info else ""
            yield from _paragraphs(numeral + _words(token), line)


def _paragraphs(text: str, line: int) -> Iterator[Block]:
    """Some writers give each paragraph one long line, and leave no blank line between."""
    rows = text.split("\n")
    unwrapped = max(map(len, rows)) > 160 and not any(row.lstrip(ITALIC)[:1].islower() for row in rows)
    for at, (row, following) in enumerate(zip_longest(rows, rows[1:], fillvalue="")):
        blocks = paragraph(row, line + at)
        # A typed heading or a marker stands alone, even with text straight below it.
        if not unwrapped and (following[:1].islower() or all(block.kind == "paragraph" for block in blocks)):
            yield from paragraph(" ".join(rows[at:]), line + at)
            return
        yield from blocks


def _is_link(token: Token) -> bool:
    children = token.children or []
    return len(children) > 2 and children[0].type == "link_open" and children[-1].type == "link_close"


def _words(token: Token) -> str:
    pieces, struck = [], 0
    for child in token.children or ():
        struck += {"s_open": 1, "s_close": -1}.get(child.type, 0)
        if struck:
            continue
        if child.type in ("text", "code_inline"):
            pieces.append(child.content)
        elif child.type in ("softbreak", "hardbreak") or child.content.startswith("<br"):
            pieces.append("\n")
        elif child.type in ("em_open", "em_close"):
            pieces.append(ITALIC)
    return _WIKI_LINK.sub(lambda link: "" if link[1] else link[2], _NOTE.sub("", "".join(pieces)))
