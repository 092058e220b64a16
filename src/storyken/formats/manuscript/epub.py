"""EPUB 2 and 3: the pages of the spine, in order."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from lxml import etree

from storyken.errors import InvalidInputError
from storyken.formats.manuscript.blocks import ITALIC, Block, Document, heading, marker, paragraph, wording
from storyken.formats.manuscript.package import Element, Package, attribute, tag

FORMAT = "epub"
CONTAINER = "META-INF/container.xml"

_ENCRYPTION = "META-INF/encryption.xml"
_UNREAD = frozenset({"head", "script", "style", "nav", "svg", "math", "rt", "del", "figcaption"})
_INLINE = re.compile("a|abbr|b|bdi|big|br|cite|code|em|font|i|img|ins|mark|q|ruby|s|small|span|strong|su[bp]|time|u")
_APPARATUS = re.compile(
    r"\b(?:cover|(?:half)?title-?page|toc|copyright-page|imprint|colophon|dedication|acknowledge?ments|loi"
    r"|(?:foot|end|rear)notes?|noteref|pagebreak|pagenum|pg-boilerplate)\b"
)


def read(package: Package, name: str) -> Document:
    path = attribute(package.xml(CONTAINER).find(".//{*}rootfile"), "full-path") or "content.opf"
    root = package.xml(path)
    items = {item.get("id"): item for item in root.iterfind(".//{*}item")}
    guide = (item for item in root.iterfind(".//{*}reference") if _APPARATUS.search(item.get("type", "")))
    skipped = {_resolved(path, href) for item in guide if "#" not in (href := item.get("href", ""))}
    locks = package.xml(_ENCRYPTION).iterfind(".//{*}CipherReference") if _ENCRYPTION in package else ()
    locked = {unquote(lock.get("URI", "")) for lock in locks}
    pages = _Pages()
    for reference in root.iterfind(".//{*}itemref"):
        item = items.get(reference.get("idref"))
        if item is None or reference.get("linear") == "no" or "nav" in item.get("properties", "").split():
            continue
        page = _resolved(path, item.get("href", ""))
        if page in locked:
            raise InvalidInputError("The EPUB is locked by DRM, so its text cannot be read.")
        if page not in skipped and "html" in item.get("media-type", "html"):
            pages.read(package.xml(page))
    return Document(name, FORMAT, "paragraph", pages.blocks, wording(root.findtext(".//{*}title") or "") or None)


def _resolved(base: str, href: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), unquote(href)))


def _is_unread(element: Element) -> bool:
    marks = " ".join(attribute(element, name) or "" for name in ("type", "role", "class"))
    return tag(element) in _UNREAD or element.get("hidden") is not None or bool(_APPARATUS.search(marks))


class _Pages:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._number, self._apart = 0, False

    def read(self, page: Element) -> None:
        self._apart = True
        self._block(page)

    def _block(self, element: Element) -> None:
        pieces, kind = [element.text or ""], tag(element)
        if re.fullmatch("h[1-6]", kind):
            self._add(element, "".join(_inline(element)), int(kind[1]))
            return
        if kind == "hr":
            self.blocks.append(Block("break", "", self._number + 1))
        for child in element:
            if isinstance(child, etree._Comment):
                self.blocks += marker(child.text or "", self._number + 1)
            elif _is_unread(child):
                pass
            elif _INLINE.fullmatch(tag(child)):
                pieces += _inline(child)
            else:
                self._add(element, "".join(pieces))
                pieces = []
                self._block(child)
            pieces.append(child.tail or "")
        self._add(element, "".join(pieces))

    def _add(self, element: Element, text: str, level: int = 0) -> None:
        if not (words := wording(text)):
            return
        self._number += 1
        link = element.find("{*}a[@href]")
        if level:
            self.blocks += heading(text, self._number, level)
        elif link is not None and wording("".join(_inline(link))) == words:
            self.blocks.append(Block("contents", words, self._number))
        else:
            self.blocks += paragraph(text, self._number, self._apart)
        self._apart = False


def _inline(element: Element) -> Iterator[str]:
    mark = ITALIC if tag(element) in ("i", "em") else " " if tag(element) == "br" else ""
    yield mark + (element.text or "")
    for child in element:
        if tag(child) and not _is_unread(child):
            yield from _inline(child)
        yield child.tail or ""
    yield mark
