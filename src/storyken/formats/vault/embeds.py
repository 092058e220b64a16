"""Puts the words of embedded notes in place, where all who know the note may know them."""

import posixpath
import re
from collections.abc import Mapping

from storyken import limits
from storyken.errors import TooLargeError
from storyken.formats.vault import markup
from storyken.formats.vault.notes import Note, Warnings

Audience = frozenset[str] | None  # None is everyone, and an empty one is the author alone
_ATTACHMENT = re.compile(r"\.[A-Za-z][A-Za-z0-9]{1,5}\Z")
_FOLDERS_IN_A_LINK = 20


class Embeds:
    def __init__(self, audiences: Mapping[Note, Audience], warnings: Warnings) -> None:
        self._audiences, self._warnings = audiences, warnings
        self._paths = {note: "/".join(note.steps).casefold() for note in audiences}
        self._by_path = {path: note for note, path in self._paths.items()}
        self._by_ending: dict[str, Note] = {}
        for path in sorted(self._by_path, key=lambda path: path.count("/")):
            steps = path.split("/")[-_FOLDERS_IN_A_LINK:]
            for start in range(len(steps)):
                self._by_ending.setdefault("/".join(steps[start:]), self._by_path[path])
        self._sections: dict[Note, dict[str, slice]] = {}
        self._count = self._size = 0

    def text(self, note: Note) -> str:
        return self._filled(note.text, ((note, ""),))

    def _filled(self, text: str, trail: tuple[tuple[Note, str], ...]) -> str:
        return markup.EMBED.sub(lambda found: self._embedded(found[1], trail), text)

    def _embedded(self, link: str, trail: tuple[tuple[Note, str], ...]) -> str:
        self._count += 1
        if self._count > limits.VAULT_EMBEDS:
            raise TooLargeError(f"a vault may have {limits.VAULT_EMBEDS:,} embeds, counting those inside others")
        name, section, _ = markup.target(link)
        host, section, note = trail[0][0], section.casefold(), self._find(name, trail[-1][0])
        if note is None and _ATTACHMENT.search(name):
            return ""
        if note is None or (text := self._section(note, section)) is None:
            return self._left_out("its note or heading is missing", host)
        if (note, section) in trail:
            return self._left_out("it leads back to itself", host)
        knowers, allowed = self._audiences[host], self._audiences[note]
        if allowed is not None and (knowers is None or not knowers <= allowed):
            return self._left_out("not all who know the note may know what it embeds", host)
        if len(trail) > limits.EMBED_DEPTH:
            raise TooLargeError(f"embeds may be {limits.EMBED_DEPTH} deep")
        self._size += len(text)
        if self._size > limits.VAULT_BYTES:
            raise TooLargeError(f"a vault's embeds may come to {limits.VAULT_BYTES // 2**20} MB")
        return self._filled(text, (*trail, (note, section))).strip()

    def _find(self, name: str, beside: Note) -> Note | None:
        name = name.casefold()
        near = posixpath.normpath(posixpath.join(posixpath.dirname(self._paths[beside]), name))
        return self._by_path.get(near) or self._by_ending.get(name.lstrip("/")) if name else beside

    def _section(self, note: Note, section: str) -> str | None:
        if not section:
            return note.text
        if note not in self._sections:
            self._sections[note] = markup.sections(note.text)
        return note.text[where] if (where := self._sections[note].get(section)) else None

    def _left_out(self, why: str, host: Note) -> str:
        self._warnings.add(f"An embed was left out, because {why}", host.path)
        return ""
