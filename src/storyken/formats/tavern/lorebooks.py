"""Lorebooks, as World Info files and as the books inside cards."""

import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from pydantic import AliasChoices, Field, model_validator

from storyken import limits
from storyken.errors import InvalidInputError, TooLargeError
from storyken.formats.tavern.fields import Flag, Foreign, Ignored, Words, expanded, short
from storyken.recall import patterns
from storyken.story.chat import card_id, digest
from storyken.story.fields import checked
from storyken.story.names import fold
from storyken.story.world import Character, Entry

_LOGICS = ("any", "not_all", "none", "all")
_DECORATORS = re.compile(r"(?:@@[^\n]*+\n?)*+")
_USUAL: dict[str, Any] = {
    **{"probability": 100, "depth": 4, "groupWeight": 100, "group_weight": 100, "position": "before_char"},
    **dict.fromkeys(("useProbability", "use_regex", "addMemo", "displayIndex", "display_index", "extensions"), ...),
    # The second spelling of a field that was read.
    **dict.fromkeys(("id", "name", "keys", "secondary_keys", "insertion_order", "case_sensitive"), ...),
}


def _either(*names: str, default: Any) -> Any:
    return Field(default=default, validation_alias=AliasChoices(*names))


class _Filter(Foreign):
    exclude: Flag = _either("isExclude", default=False)
    names: Words = Field(default_factory=list)
    tags: Words = Field(default_factory=list)


class Lore(Foreign):
    """One entry, in either shape."""

    uid: str | None = _either("uid", "id", default=None)
    content: str
    comment: str = _either("comment", "name", default="")
    key: Words = _either("key", "keys", default=[])
    secondary: Words = _either("keysecondary", "secondary_keys", default=[])
    selective: Flag = True
    logic: Annotated[int, Field(ge=0, le=3)] = _either("selectiveLogic", default=0)
    constant: Flag = False
    vectorized: Flag = False
    disable: Flag = False
    enabled: Flag = True
    order: Annotated[float, Field(allow_inf_nan=False)] = _either("order", "insertion_order", default=100)
    case: Flag = _either("caseSensitive", "case_sensitive", default=False)
    whole: Flag = _either("matchWholeWords", "match_whole_words", default=True)
    filter: _Filter | None = _either("characterFilter", "character_filter", default=None)

    @model_validator(mode="before")
    @classmethod
    def _with_extensions(cls, value: Any) -> Any:
        if isinstance(value, Mapping) and isinstance(more := value.get("extensions"), Mapping):
            return {**more, **{name: held for name, held in value.items() if held is not None}}
        return value


def is_lorebook(value: Mapping[str, Any]) -> bool:
    return isinstance(value.get("entries"), dict | list) or value.get("spec") == "lorebook_v3"


def lore_in(book: Mapping[str, Any], source: str, ignored: Ignored) -> dict[str, Lore]:
    """A book's entries, by uid."""
    book = book["data"] if "entries" not in book and isinstance(book.get("data"), dict) else book
    entries = book.get("entries") or {}
    if not isinstance(entries, dict | list):
        raise InvalidInputError(f"{source}: `entries` must be a list or an object.")
    if len(entries) > limits.LORE_ENTRIES:
        raise TooLargeError(f"{source}: a lorebook may hold {limits.LORE_ENTRIES:,} entries.")
    ignored.settings(book, dict.fromkeys(("entries", "name", "originalData"), ...))
    found: dict[str, Lore] = {}
    for place, given in entries.items() if isinstance(entries, dict) else enumerate(entries):
        lore: Lore = checked(Lore, given, f"{source}: entries[{str(place)[:40]}]")
        uid = lore.uid or str(place)
        while uid in found:
            uid += f"@{place}"
        found[uid] = lore
    return found


def entries_of(
    book: Mapping[str, Lore],
    origin: str,
    owners: Sequence[str] | None,
    cast: Mapping[str, Character],
    player: str | None,
    ignored: Ignored,
) -> list[Entry]:
    """`origin` starts every id. `owners` are the ids of those whose book it is, or None if it is everyone's."""
    entries = []
    for uid, lore in book.items():
        decorators = found[0] if (found := _DECORATORS.match(lore.content)) else ""
        if lore.disable or not lore.enabled or "@@dont_activate" in decorators:
            ignored.note("disabled entries")
            continue
        knowers = _knowers(lore.filter, owners, cast, ignored)
        about = list(cast) if knowers is None else knowers
        names = cast[about[0]].name if len(about) == 1 else None, player
        text = expanded(lore.content[len(decorators) :], *names, ignored)
        pinned = lore.constant or "@@activate" in decorators
        if not text or not (pinned or lore.vectorized or any(map(str.strip, lore.key))):
            ignored.note("entries that nothing calls up" if text else "empty entries")
            continue
        ignored.settings({**(lore.model_extra or {}), "decorators": decorators}, _USUAL)
        keys = _keys(lore.key, names, ignored)
        if keys and lore.vectorized:
            ignored.note("vectorized")
        fields = {
            "id": f"{origin}.{digest(uid)}",
            "title": short(expanded(lore.comment, *names, ignored)) or None,
            "text": text,
            "known_by": "everyone" if knowers is None else knowers or "author",
            "pinned": pinned,
            "keys": keys,
            "secondary_keys": _keys(lore.secondary, names, ignored) if lore.selective else (),
            "logic": _LOGICS[lore.logic],
            "matching": "words" if lore.whole else "anywhere",
            "case_sensitive": lore.case,
            "order": round(max(-1e9, min(lore.order, 1e9))),
        }
        entries.append(checked(Entry, fields, f"lorebook entry {uid[:40]}"))
    return entries


def _knowers(
    only: _Filter | None, owners: Sequence[str] | None, cast: Mapping[str, Character], ignored: Ignored
) -> list[str] | None:
    """None for everyone. Where it cannot be told who may know, nobody does."""
    allowed = [person for person in (cast if owners is None else owners) if person in cast]
    if only and only.tags:
        ignored.note("filters by tag (no character knows those entries)")
        return []
    if not only or not only.names:
        return None if owners is None else allowed
    cards, names = set(map(card_id, only.names)), set(map(fold, only.names))
    if only.exclude:  # their card may be here under another file name
        allowed = [person for person in allowed if person not in cards and fold(cast[person].name) not in names]
    else:
        allowed = [person for person in allowed if person in cards]
    if not allowed:
        ignored.note("filters that fit none of these cards (no character knows those entries)")
    return allowed


def _keys(written: list[str], names: tuple[str | None, str | None], ignored: Ignored) -> list[str]:
    keys = []
    for key in filter(None, (expanded(key, *names, ignored) for key in written)):
        if len(key) > limits.NAME_CHARACTERS:
            ignored.note(f"keys of more than {limits.NAME_CHARACTERS} characters")
        else:
            keys.append(key)
    return keys


def unusable_patterns(written: Sequence[str]) -> list[str]:
    """A note of the patterns that will never match."""
    ignored = Ignored("Lorebook keys")
    for number, key in enumerate(dict.fromkeys(written)):
        if number >= limits.KEY_PATTERNS:
            ignored.note(f"patterns after the first {limits.KEY_PATTERNS:,}")
        elif patterns.compiled(key) is None:
            ignored.note(f"the invalid or costly pattern {key[:60]}")
    return ignored.lines()
