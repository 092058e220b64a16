"""Proposes a book's cast. Taking two people for one would share their secrets, so in doubt they stay apart."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from storyken import limits
from storyken.formats.manuscript.names import HE, SHE, TITLES, Form, Usage, census
from storyken.knowledge.placing.prose_cues import prose_cues
from storyken.story.world import Character

_BEFORE_GIVEN_NAMES = frozenset({"sir", "dame", "king", "queen", "prince", "princess", "aunt", "uncle", "don", "doña"})
_EXCLUSIVE = ({"mrs", "miss"}, {"mr", "sir"}, {"mr", "lord"}, {"mr", "master"})
_CLEAR = 3  # how many times commoner one bearer of a name must be, to have it to themselves


@dataclass(frozen=True)
class Proposal:
    cast: list[Character]  # the most mentioned first
    first_person: bool
    narrator: str | None


@dataclass(eq=False)
class _Person:
    forms: dict[Form, Usage] = field(default_factory=dict)

    def total(self, sign: str) -> int:
        return sum(getattr(usage, sign) for usage in self.forms.values())

    @property
    def titles(self) -> set[str]:
        return {form.title for form in self.forms if form.title}

    @property
    def pronouns(self) -> str | None:
        # What follows a name that is mostly called out is about someone else.
        talked_of = 2 * self.total("called") < self.total("count")
        return self._gender("pronouns", 1) or (self._gender("spoken_of", 2) if talked_of else None)

    def _gender(self, sign: str, least: int) -> str | None:
        if stated := next(filter(None, map(TITLES.get, sorted(self.titles))), None):
            return stated
        votes = sum((getattr(usage, sign) for usage in self.forms.values()), Counter[str]())
        return next((a for a, b in ((HE, SHE), (SHE, HE)) if votes[a] >= 2 * votes[b] + least), None)

    def fits(self, other: "_Person") -> bool:
        if any(pair <= self.titles | other.titles for pair in _EXCLUSIVE):
            return False
        return {self._gender("pronouns", 2), other._gender("pronouns", 2)} != {HE, SHE}


def propose(paragraphs: list[str]) -> Proposal:
    found = census(paragraphs)
    forms = {form: usage for form, usage in found.forms.items() if not _is_thing(form, usage)}
    people = [person for person in _gathered(forms) if _takes_part(person, len(paragraphs))]
    people = sorted(people, key=lambda person: -person.total("count"))[: limits.PROPOSED_CAST]
    first_person = _is_first_person(found.first_person)
    narrator = _narrator(people) if first_person else None
    return Proposal([*map(_character, people)], first_person, _character(narrator).name if narrator else None)


def _is_thing(form: Form, usage: Usage) -> bool:
    if usage.speaks > 1 or (usage.speaks and usage.speaks >= usage.thing):
        return False
    if len(form.words) > 1 and form.words[-1].lower() in prose_cues().places and not form.title:
        return not (usage.acts > usage.thing and usage.pronouns)
    return usage.thing > (usage.acts + usage.called if not form.title else usage.count / 2) or (
        3 * usage.thing > usage.count and not form.title
    )


def _gathered(forms: dict[Form, Usage]) -> list[_Person]:
    """Full names first, then titles with one name, then bare names: each joins the one person whom it fits."""
    people: list[_Person] = []
    given, family = defaultdict[str, list[_Person]](list), defaultdict[str, list[_Person]](list)
    for form in sorted(forms, key=lambda f: (-len(f.words), not f.title, not TITLES.get(f.title), -forms[f].count)):
        new, first, last = _Person({form: forms[form]}), form.words[0], form.words[-1]
        if len(form.words) > 1:
            candidates = [person for person in given[first] if person in family[last]]
        elif form.title in _BEFORE_GIVEN_NAMES:
            candidates = given[first]
        elif form.title:
            candidates = family[last] or given[first]
        else:
            candidates = given[first] or family[last]
        person = _chosen(new, form, candidates[: limits.PROPOSED_CAST], surname=not given[first])
        if person is None:
            continue
        if person is new:
            people.append(new)
        person.forms[form] = forms[form]
        if len(form.words) > 1 or form.title in _BEFORE_GIVEN_NAMES:
            given[first] += [person] * (person not in given[first])
        if len(form.words) > 1 or (form.title and form.title not in _BEFORE_GIVEN_NAMES):
            family[last] += [person] * (person not in family[last])
    return people


def _chosen(new: _Person, form: Form, candidates: list[_Person], surname: bool) -> _Person | None:
    """Whom a form stands for: one of these, someone new, or nobody if it is shared."""
    fitting = [person for person in candidates if person.fits(new)]
    if len(form.words) == 1 and surname:
        if form.title in ("mrs", "lady", "madame"):  # a wife has the surname of a man who is named in full
            fitting = [person for person in fitting if person.pronouns == SHE]
        elif not form.title and new.pronouns != SHE:  # a woman with a title does not go by her surname alone
            fitting = [person for person in fitting if SHE not in map(TITLES.get, person.titles)]
        fitting = [person for person in fitting if form.title and form.title in person.titles] or fitting
    fitting.sort(key=lambda person: -person.total("count"))
    if len(fitting) > 1 and fitting[0].total("count") < _CLEAR * fitting[1].total("count"):
        active = [person for person in fitting if person.total("speaks")]
        if len(active) == 1:
            return active[0]
        return new if form.title or new.total("speaks") > 2 else None
    return fitting[0] if fitting else new


def _takes_part(person: _Person, paragraphs: int) -> bool:
    count, speaks, acts, called = map(person.total, ("count", "speaks", "acts", "called"))
    least = 1 + (paragraphs > 60) + (paragraphs > 400)
    if speaks:
        return count >= min(least, 2)
    if person.titles:
        return count >= least + (paragraphs > 400) * 2
    if count > 2 * least and not person.total("thing") and person.pronouns:
        return True
    signs = acts + called
    return (
        count >= max(least, 2 - called)
        and signs >= max(least, count / 12)
        and bool(called or person.pronouns or acts > 1)
    )


def _is_first_person(paragraphs: list[bool]) -> bool:
    """Throughout, so that a letter or one chapter told by an "I" does not make a narrator of the whole."""
    size = max(100, len(paragraphs) // 12)
    stretches = [paragraphs[at : at + size] for at in range(0, max(1, len(paragraphs) - size // 2), size)]
    return 12 * sum(paragraphs) >= len(paragraphs) > 0 and all(map(any, stretches))


def _narrator(people: list[_Person]) -> _Person | None:
    """Whom others call by name, and the narration hardly ever names."""
    unnamed = [p for p in people if p.total("called") > 2 * p.total("narrated") and not p.total("speaks")]
    unnamed.sort(key=lambda person: -person.total("called"))
    rivalled = len(unnamed) > 1 and unnamed[0].total("called") < 2 * unnamed[1].total("called")
    return unnamed[0] if unnamed and not rivalled else None


def _character(person: _Person) -> Character:
    """The main name is the fullest that the book uses more than in passing."""
    count = person.total("count")

    def fullness(form: Form) -> tuple[bool, int, int]:
        uses = person.forms[form].count
        return 40 * uses >= count or (len(form.words) > 1 and uses > 2), min(len(form.words), 2), uses

    forms = sorted(person.forms, key=fullness, reverse=True)
    name, *aliases = (written for form in forms for written, _ in person.forms[form].written.most_common())
    return Character(name=name, aliases=tuple(aliases[:40]), pronouns=person.pronouns)
