"""Strict matching of written names to characters."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from storyken.errors import InvalidInputError, NotFoundError

GROUP = "#"
VIEWERS = ("reader", "narrator", "author")

# Alone, these words name nobody: "Lady" must not place Lady Catherine.
TITLES = frozenset(
    """a an the of and de del della der di du la le van von al el bin ibn mr mrs ms miss mx dr sir dame lord lady
    madam madame master mister saint st jr sr my dear old young little big first second third""".split()  # noqa: SIM905
)
_LONGEST_SHORT_FORM = 4


def fold(name: str) -> str:
    """The form in which names are compared: no letter case, full stops or odd spacing."""
    plain = unicodedata.normalize("NFKC", name).casefold().replace("’", "'")
    return " ".join(plain.replace(".", " ").split()) or plain


def group_id(name: str) -> str:
    """A group needs no declaring: it is its name, after a mark that tells it from a character."""
    return GROUP + fold(name.removeprefix(GROUP))


def refuse_reserved(name: str) -> None:
    """Asking as "@author" gives the author's view, so whoever bore that name would be told everything."""
    if name.startswith("@") and fold(name)[1:] in VIEWERS:
        raise InvalidInputError(f"The name {name!r} is reserved. Leave out the '@'.")


def short_forms(name: str) -> Iterator[str]:
    """Runs of a name's words. What follows "of" is a place or another person, and never stands for the bearer."""
    words = fold(name).replace(",", " ").split()
    for start in range(len(words)):
        if start and words[start - 1] == "of":
            return
        for stop in range(start + 1, min(start + _LONGEST_SHORT_FORM, len(words)) + 1):
            if not TITLES.issuperset(words[start:stop]):
                yield " ".join(words[start:stop])


class Roster:
    """Looks characters up by id, then name, then alias, then short form."""

    def __init__(self, people: Iterable[tuple[str, str, Iterable[str]]]) -> None:
        self.names: dict[str, str] = {}
        self._by_name: defaultdict[str, list[str]] = defaultdict(list)
        self._by_alias: defaultdict[str, list[str]] = defaultdict(list)
        for person, name, aliases in people:
            self.names[person] = name
            self._by_name[fold(name)].append(person)
            for alias in {fold(alias) for alias in aliases}:
                self._by_alias[alias].append(person)

    @cached_property
    def _by_short_form(self) -> dict[str, list[str]]:
        found: defaultdict[str, dict[str, None]] = defaultdict(dict)
        for name, people in [*self._by_name.items(), *self._by_alias.items()]:
            for form in short_forms(name):
                found[form].update(dict.fromkeys(people))
        return {form: list(people) for form, people in found.items()}

    def exactly(self, written: str) -> list[str]:
        """Everyone whose id, name or alias this is."""
        if written in self.names:
            return [written]
        folded = fold(written)
        return self._by_name.get(folded) or self._by_alias.get(folded, [])

    def matching(self, written: str) -> list[str]:
        """Everyone whom this could mean."""
        return self.exactly(written) or self._by_short_form.get(fold(written), [])

    def one(self, written: str) -> str:
        """The id of the only character that this can mean."""
        people = self.matching(written)
        if len(people) > 1:
            raise InvalidInputError(f"{self.doubt(written, people)}. Use the full name or the id.")
        if not people:
            known = self._listed(list(self.names)) or "nobody yet"
            raise NotFoundError(f"There is no character called {written!r}. The cast is: {known}.")
        return people[0]

    def doubt(self, written: str, people: list[str]) -> str:
        namesakes = len({self.names[person] for person in people}) < len(people)
        return f"{written!r} fits more than one character ({self._listed(people, ids=namesakes)})"

    def _listed(self, people: list[str], ids: bool = False) -> str:
        names = (f"{self.names[person]}, id {person}" if ids else self.names[person] for person in people[:12])
        return ("; " if ids else ", ").join(names) + (", …" if len(people) > 12 else "")
