"""Reads notes as memories and lore: whose each one is, and what it says."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import get_args

from storyken.formats.vault import markup
from storyken.formats.vault.embeds import Audience, Embeds
from storyken.formats.vault.notes import Note, Warnings, blaming
from storyken.story import authoring
from storyken.story.fields import checked
from storyken.story.learned import fingerprint
from storyken.story.memory import Memory, MemoryKind
from storyken.story.names import fold
from storyken.story.world import Entry, KnownBy, Setting

_MADE_ID = "note-"
_AS_WRITTEN = ("gist", "importance", "emotion", "intensity", "trust")
_ENDINGS = {"intention": ("done", "dropped"), "fact": ("superseded",)}
_KNOWN = {*Memory.model_fields, "known_by", "aliases", "alias", "tags", "tag"} - {"body", "basis"}
_KNOWN |= {"order", "story", "standing", "learned", "exact"}


@dataclass(frozen=True)
class Item:
    note: Note
    part: Memory | Entry
    former_ids: Sequence[str]  # that a note with no id may have had, when the vault was packed in another way


class Reader:
    def __init__(self, setting: Setting, character: str | None, wrapper: str, warnings: Warnings) -> None:
        self._cast, self._roster, self._warnings = Setting(setting.characters), setting.roster, warnings
        self._character = None if character is None else self._roster.one(character)
        self._wrapped = int(bool(wrapper) and not self._roster.exactly(wrapper))
        self._audiences: dict[tuple[str, ...], KnownBy] = {}

    def items(self, notes: Sequence[Note]) -> Iterator[Item]:
        """In the order that they were exported in, since a later fact supersedes an earlier one."""
        holders: dict[Note, tuple[str | None, KnownBy | None]] = {}
        for note in sorted(notes, key=_place):
            with blaming(note.path):
                holders[note] = self._holders(note)
        embeds = Embeds({note: _audience(*held) for note, held in holders.items()}, self._warnings)
        for note, (owner, known_by) in holders.items():
            if not owner and not known_by:
                self._warnings.add("Skipped, with no `character` or `known_by` to say who knows it", note.path)
                continue
            with blaming(note.path):
                item = self._item(note, embeds.text(note), owner, known_by)
            if item:
                yield item

    def _holders(self, note: Note) -> tuple[str | None, KnownBy | None]:
        known_by = tuple(note.people("known_by"))
        if named := note.raw("character"):
            if known_by:
                self._warnings.add("`known_by` was ignored, since a note with a `character` is theirs alone", note.path)
            name = named if self._roster.exactly(named) else ", ".join(note.people("character"))
            return self._roster.one(name), None
        if known_by:
            return None, self._known_by(known_by)
        if self._character:
            return self._character, None
        top = note.steps[self._wrapped : -1][:1]
        return (self._roster.one(top[0]) if top and self._roster.exactly(top[0]) else None), None

    def _known_by(self, names: tuple[str, ...]) -> KnownBy:
        if names not in self._audiences:
            word = fold(names[0]) if len(names) == 1 else ""
            draft = checked(Entry, {"text": "-", "known_by": word if word in ("everyone", "author") else names}, "")
            [entry] = authoring.added(self._cast, [draft])
            assert isinstance(entry, Entry)
            self._audiences[names] = entry.known_by
        return self._audiences[names]

    def _item(self, note: Note, text: str, owner: str | None, known_by: KnownBy | None) -> Item | None:
        body, exact, given_id = markup.tidy(markup.shown(text)), note.raw("exact"), note.raw("id")
        body = exact if exact and markup.tidy(exact) == body else body
        if not body.strip():
            self._warnings.add("Skipped, with no text", note.path)
            return None
        for name in note.properties:
            if name not in _KNOWN:
                self._warnings.add("These properties were ignored", name[:40])
        exported = bool(given_id and "order" in note.properties)
        title = note.one("title") or (None if exported else markup.uncommented(note.steps[-1]).strip() or None)
        tags = [*note.many("tags", r"[,\s]"), *note.many("tag", r"[,\s]"), *(() if exported else markup.tags(text))]
        keys = _extended(note.many("keys"), [*note.many("aliases"), *note.many("alias"), *(t.strip("#") for t in tags)])
        made_id, *former = self._made_ids(note, owner)
        fields: dict[str, object] = {"id": given_id or made_id, "title": title, "keys": keys}
        if owner:
            part = checked(Memory, fields | {"character": owner, "body": body} | self._mental(note, text, owner), "")
        else:
            # An entry with keys is found by those alone.
            fields["keys"] = _extended(keys, [title]) if keys and title else keys
            part = checked(Entry, fields | {"text": body, "known_by": known_by}, "")
        return Item(note, part, () if given_id else former)

    def _made_ids(self, note: Note, owner: str | None) -> list[str]:
        steps = note.steps[self._wrapped :]
        inner = steps[1:] if steps[1:] and self._roster.exactly(steps[0]) == [owner] else steps
        paths = [path for path in (inner, note.steps, steps[1:]) if path]
        return [_MADE_ID + fingerprint(owner, "/".join(path).casefold())[:16] for path in paths]

    def _mental(self, note: Note, text: str, owner: str) -> dict[str, object]:
        """The fields that only a memory has."""
        people = (found[0] for name in markup.linked(text) if len(found := self._roster.exactly(name)) == 1)
        about = _extended(note.people("about"), [self._roster.names[person] for person in people if person != owner])
        kind = self._choice(note, "kind", get_args(MemoryKind))
        fields = {name: note.one(name) for name in _AS_WRITTEN} | {
            "kind": kind,
            "status": self._choice(note, "status", ("active", *_ENDINGS.get(kind or "", ()))),
            "strength": (note.one("strength") or "").lower(),
            "told_by": note.one("told_by"),
            "about": about,
            "evidence": note.properties.get("evidence"),
        }
        return {name: value for name, value in fields.items() if value}

    def _choice(self, note: Note, name: str, choices: Sequence[str]) -> str | None:
        """Ordinary vaults use `kind` and `status` for their own ends."""
        value = ", ".join(note.many(name)).lower()
        if value and value not in choices:
            self._warnings.add(f"`{name}` was ignored, since it is not one of {', '.join(choices)}", note.path)
        return value if value in choices else None


def _place(note: Note) -> tuple[float, str, str]:
    order = note.properties.get("order")
    try:
        number = int(order) if isinstance(order, str) else float("inf")
    except ValueError:
        number = float("inf")
    return number, note.path.casefold(), note.path


def _audience(owner: str | None, known_by: KnownBy | None) -> Audience:
    if owner:
        return frozenset([owner])
    return None if known_by == "everyone" else frozenset(known_by if isinstance(known_by, tuple) else ())


def _extended(given: Sequence[str], more: Sequence[str]) -> list[str]:
    new = {fold(word): word for word in reversed(more) if word}
    had = set(map(fold, given))
    return [*given, *(new[key] for key in dict.fromkeys(map(fold, more)) if key in new and key not in had)]
