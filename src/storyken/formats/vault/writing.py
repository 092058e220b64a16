"""Writes memories as notes, under names that every system accepts."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from io import BytesIO
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from storyken.formats.vault import front_matter, markup
from storyken.formats.vault.merging import Holdings, Kept, seal
from storyken.story.learned import LEARNED

_NAME_BYTES, _NAME_WORDS = 80, 8
_UNSAFE = re.compile(r'[<>:"/\\|?*#^\[\]%\x00-\x1f\x7f-\x9f]')  # on Windows, or in an Obsidian link
_DEVICE = re.compile(r"(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[0-9¹²³]|__macosx)(?= *(?:\.|\Z))", re.IGNORECASE)


class Page(NamedTuple):
    memory: str
    character: str
    folder: str
    name: str
    data: bytes


class Namer:
    """Gives out names that differ in more than letter case."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken, self._tried = set(map(_folded, taken)), Counter[str]()

    def free(self, stem: str, suffix: str = "") -> str:
        while True:
            self._tried[key := _folded(stem)] += 1
            name = f"{stem}{suffix}" if self._tried[key] == 1 else f"{stem} {self._tried[key]}{suffix}"
            if _folded(name) not in self._taken:
                self._taken.add(_folded(name))
                return name


def pages(holdings: Holdings, people: Collection[str]) -> Iterator[Page]:
    roster, namer, order = holdings.setting.roster, Namer(), Counter[str]()
    folders = {person: namer.free(_safe(name)) for person, name in roster.names.items()}
    for kept in holdings.memories.values():
        memory, person = kept.memory, kept.memory.character
        if person in people and memory.status not in ("removed", "rejected") and memory.kind != "summary":
            order[person] += 1
            called = roster.names[person] if roster.exactly(roster.names[person]) == [person] else person
            name = _safe(memory.title or " ".join(memory.body.split()[:_NAME_WORDS]))
            yield Page(memory.id, person, folders[person], name, _note(kept, called, order[person], holdings.story))


def zipped(written: Iterable[Page]) -> bytes:
    buffer, namer = BytesIO(), Namer()
    with ZipFile(buffer, "w") as archive:
        for page in written:
            archive.writestr(ZipInfo(namer.free(f"{page.folder}/{page.name}", ".md")), page.data, ZIP_DEFLATED)
    return buffer.getvalue()


def _note(kept: Kept, character: str, order: int, story: str | None) -> bytes:
    memory, body = kept.memory, markup.tidy(kept.memory.body)
    fields = memory.model_dump(mode="json", exclude_defaults=True, exclude={"id", "character", "body", "basis"})
    for name, value in fields.items():
        if name != "evidence" and not isinstance(value, int):
            fields[name] = markup.escaped(value) if isinstance(value, str) else list(map(markup.escaped, value))
    ours = {
        "standing": kept.standing,
        "id": memory.id,
        "order": order,
        "story": story if memory.evidence or memory.id.startswith(LEARNED) else None,
        "learned": seal(memory) if kept.learned else None,
        "exact": memory.body if body != memory.body else None,
    }
    properties = {"character": character, "kind": memory.kind, "importance": memory.importance} | fields
    properties |= {name: value for name, value in ours.items() if value}
    return front_matter.joined(properties, markup.escaped(body)).encode()


def _safe(name: str) -> str:
    name = " ".join(_UNSAFE.sub(" ", unicodedata.normalize("NFC", name)).split())
    name = "".join(filter(str.isprintable, name)).encode()[:_NAME_BYTES].decode(errors="ignore").strip(". ")
    return f"_{name}" if _DEVICE.match(name) else name or "Untitled"


def _folded(name: str) -> str:
    return unicodedata.normalize("NFD", name).upper().casefold()
