"""A zip, and the XML inside a DOCX or an EPUB, read within limits. Nothing is unpacked to disk, or fetched."""

import re
import zlib
from collections.abc import Iterator
from html.entities import html5
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from lxml import etree

from storyken import limits
from storyken.errors import InvalidInputError, TooLargeError

Element = etree._Element

_DAMAGE = (BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError)
_DAMAGED = "The file is damaged or cut short: it cannot be opened as a DOCX, an EPUB or another zip."
_ENTITY = re.compile(rb"&([A-Za-z][A-Za-z0-9]{1,30};)")


def tag(element: Element) -> str:
    """Without its namespace, which differs between versions of both formats."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def attribute(element: Element | None, name: str) -> str | None:
    found = (
        (value for key, value in element.items() if str(key).rpartition("}")[2] == name) if element is not None else ()
    )
    return next(map(str, found), None)


class Package:
    def __init__(self, data: bytes, most: int | None = None) -> None:
        # Opening a zip reads its whole directory, so its entries are counted by their signature first.
        if data.count(b"PK\1\2") > limits.PACKAGE_FILES:
            raise TooLargeError(f"A DOCX, an EPUB or another zip may hold {limits.PACKAGE_FILES:,} files.")
        try:
            self._zip = ZipFile(BytesIO(data))
        except _DAMAGE:
            raise InvalidInputError(_DAMAGED) from None
        self._items = {item.filename: item for item in self._zip.infolist()}
        self._most = most or limits.MANUSCRIPT_BYTES
        self._bytes, self._tags = self._most, limits.PACKAGE_TAGS

    def __contains__(self, name: str) -> bool:
        return name in self._items

    def __iter__(self) -> Iterator[str]:
        return iter(self._items)

    def xml(self, name: str) -> Element:
        data = self.read(name)
        self._tags -= data.count(b"<")
        if self._tags < 0:
            raise TooLargeError(f"A DOCX or an EPUB may hold {limits.PACKAGE_TAGS:,} tags. Split it into parts.")
        parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False, remove_pis=True)
        try:
            root = etree.fromstring(_ENTITY.sub(_numbered, data).lstrip(), parser)
        except etree.XMLSyntaxError as error:
            raise InvalidInputError(f"Its part {name} is damaged, or nested too deeply: {error.msg}.") from None
        declared = getattr(root.getroottree().docinfo, "internalDTD", None)
        if declared is not None and declared.entities():
            raise InvalidInputError(f"Its part {name} declares XML entities, which are not read.")
        return root

    def read(self, name: str) -> bytes:
        item = self._items.get(name)
        if item is None:
            raise InvalidInputError(f"The file is damaged: its part {name[:200]} is missing.")
        self._bytes -= item.file_size
        if self._bytes < 0:
            raise TooLargeError(f"Its text unpacks to more than {self._most // 2**20} MB. Split it up.")
        # The other methods cannot be stopped at the size that the entry claims.
        if item.flag_bits & 1 or item.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise InvalidInputError("The file has a password or an unusual compression. Save it again without.")
        try:
            with self._zip.open(item) as file:
                return file.read(item.file_size + 1)
        except _DAMAGE:
            raise InvalidInputError(_DAMAGED) from None


def _numbered(entity: re.Match[bytes]) -> bytes:
    """XHTML may use HTML's entities, which are declared in a DTD that is never loaded."""
    letters = html5.get(entity[1].decode())
    return "".join(f"&#{ord(letter)};" for letter in letters).encode() if letters else entity[0]
