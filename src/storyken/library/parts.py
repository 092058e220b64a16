"""The characters and the entries of a world or a story, edited in the same way in both."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, Generic, Protocol, TypeVar, cast

from storyken.errors import NotFoundError
from storyken.library.listing import PAGE, Listing, page
from storyken.library.searching import Search
from storyken.story.fields import Id, Name, Text, checked
from storyken.story.world import Character, Entry, Part, PartKind, Setting

P = TypeVar("P", Character, Entry)


class Holder(Protocol):
    """A world, or a story's layer."""

    def setting(self, as_of: str | None = None) -> Setting: ...
    def add(self, parts: Sequence[Part]) -> list[Part]: ...
    def update(self, kind: PartKind, key: str, changes: Mapping[str, object]) -> Part: ...
    def remove(self, kind: PartKind, key: str) -> None: ...


def find(setting: Setting, kind: PartKind, key: str) -> Part:
    """A character by id or name, or an entry by id or title."""
    key = checked(Text, key, kind)
    if kind == "character":
        return setting.characters[setting.roster.one(key)]
    if kind == "entry":
        return setting.entry(key)
    if key not in setting.holding(kind):
        raise NotFoundError(f"There is no {kind} {key!r}.")
    return setting.holding(kind)[key]


class Parts(Generic[P]):
    """`story.characters`, `story.entries`, and the same on a world."""

    def __init__(
        self, holder: Holder, shape: type[P], searching: Callable[[str | None], AbstractContextManager[Search]]
    ) -> None:
        self._holder, self._searching = holder, searching
        self._shape: type[P] = shape
        self._kind: PartKind = "character" if shape is Character else "entry"

    def __iter__(self) -> Iterator[P]:
        return iter(self.list())

    def __len__(self) -> int:
        return len(self._holder.setting().holding(self._kind))

    def extend(self, parts: Sequence[P | Mapping[str, Any] | str]) -> Sequence[P]:
        """Add several, all or none. They may name each other in `known_by`."""
        given = [self._fields(part) for part in checked(list[Any], parts, self._kind)]
        new: Sequence[Part] = checked(list[self._shape], given, self._kind)  # type: ignore[name-defined]
        return [self._own(part) for part in self._holder.add(new)]

    def add(self, part: P | Mapping[str, Any] | str | None = None, /, **fields: Any) -> P:
        """Add one, given whole or as keywords. A lone string is a character's name or an entry's text."""
        given = {} if part is None else self._fields(part)
        new: Part = checked(self._shape, {**given, **fields} if isinstance(given, Mapping) else given, self._kind)
        return self._own(self._holder.add([new])[0])

    def get(self, key: str) -> P:
        """A character by id or name, or an entry by id or title."""
        return self._own(find(self._holder.setting(), self._kind, key))

    def update(self, key: str, /, **changes: Any) -> P:
        """Change only the fields given. A `sheet` changes part by part, and `None` removes a part."""
        return self._own(self._holder.update(self._kind, key, changes))

    def remove(self, key: str) -> None:
        self._holder.remove(self._kind, key)

    def list(self, *, as_of: str | None = None) -> Sequence[P]:
        """With `as_of`, without the newcomers who appear after that event of a story."""
        return [
            self._own(part)
            for part in self._holder.setting(checked(Id | None, as_of, "as_of")).holding(self._kind).values()
        ]

    def search(
        self, query: str | None = None, *, known_to: str | None = None, limit: int = PAGE, offset: int = 0
    ) -> Listing[P]:
        """A page of those that fit by meaning or by words, best first, or with no `query` of them all.

        With `known_to`, only what that character knows is searched and shown.
        """
        with self._searching(checked(Name | None, known_to, "known_to")) as search:
            parts: Sequence[Any] = search.characters() if self._shape is Character else search.entries()
            return page(search.ranked(parts, query), self._own, limit, offset, search.warnings)

    def _fields(self, part: object) -> object:
        if isinstance(part, str):
            return {"name" if self._shape is Character else "text": part}
        return part.model_dump(exclude_unset=True) if isinstance(part, Character | Entry) else part

    def _own(self, part: Part) -> P:
        # A sheet is a dict, so a caller who changed it would change what is held in memory.
        return cast(
            P,
            part.model_copy(update={"sheet": dict(part.sheet), "traits": dict(part.traits)})
            if isinstance(part, Character)
            else part,
        )
