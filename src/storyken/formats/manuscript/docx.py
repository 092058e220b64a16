"""Word documents, as they read with every tracked change accepted."""

import re
from collections.abc import Iterator

from storyken.formats.manuscript.blocks import ITALIC, Block, Document, heading, paragraph, wording
from storyken.formats.manuscript.package import Element, Package, attribute, tag

FORMAT = "docx"

_UNREAD = frozenset({"del", "moveFrom", "drawing", "pict", "object", "AlternateContent", "pPr", "rPr", "rt"})
_LETTERS = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_OFF = ("0", "false", "off")
_MOST_BASES = 10


def main_part(package: Package) -> str | None:
    for link in package.xml("_rels/.rels") if "_rels/.rels" in package else ():
        target = link.get("Target", "").lstrip("/")
        if link.get("Type", "").endswith("/officeDocument") and target.startswith("word/"):
            return target
    return "word/document.xml" if "word/document.xml" in package else None


def read(package: Package, part: str, name: str) -> Document:
    listed = package.xml("word/styles.xml").iterfind("{*}style") if "word/styles.xml" in package else ()
    styles = {attribute(style, "styleId"): style for style in listed}
    blocks: list[Block] = []
    number, apart = 0, False
    for element in _paragraphs(package.xml(part)):
        text = "".join(_text(element)).replace(ITALIC * 2, "")
        if not wording(text):
            apart = apart or any(attribute(mark, "type") == "page" for mark in element.iterfind(".//{*}br"))
            continue
        number += 1
        style, level = _style(element, styles)
        if style.startswith("toc"):
            blocks.append(Block("contents", wording(text), number))
        elif style == "title":
            blocks.append(Block("title", wording(text), number))
        elif level:
            blocks += heading(text, number, level)
        else:
            blocks += paragraph(text, number, apart or element.find("{*}pPr/{*}pageBreakBefore") is not None)
        apart = False
    return Document(name, FORMAT, "paragraph", blocks)


def _paragraphs(element: Element) -> Iterator[Element]:
    for child in element:
        if tag(child) == "p":
            yield child
        elif tag(child) not in _UNREAD:
            yield from _paragraphs(child)


def _text(element: Element) -> Iterator[str]:
    for child in element:
        kind = tag(child)
        if kind == "t":
            yield child.text or ""
        elif kind in _LETTERS:
            yield _LETTERS[kind]
        elif kind == "r":
            if not _has(child, "vanish"):
                mark = ITALIC * _has(child, "i")
                yield from (mark, *_text(child), mark)
        elif kind not in _UNREAD:
            yield from _text(child)


def _has(run: Element, quality: str) -> bool:
    found = run.find(f"{{*}}rPr/{{*}}{quality}")
    return found is not None and attribute(found, "val") not in _OFF


def _style(element: Element, styles: dict[str | None, Element]) -> tuple[str, int]:
    """The name of a paragraph's style, and its level as a heading. Built-in names are English in every language."""
    key = attribute(element.find("{*}pPr/{*}pStyle"), "val")
    chain = [element]
    while key in styles and len(chain) < _MOST_BASES:
        chain.append(styles[key])
        key = attribute(styles[key].find("{*}basedOn"), "val")
    names = [(attribute(style.find("{*}name"), "val") or "").lower() for style in chain[1:]] or [(key or "").lower()]
    for style in chain:
        if (level := attribute(style.find("{*}pPr/{*}outlineLvl"), "val")) and re.fullmatch("[0-9]", level):
            return names[0], (int(level) + 1) % 10
    found = next(filter(None, (re.fullmatch(r"heading ?([1-9])", name) for name in names)), None)
    return names[0], int(found[1]) if found else 0
