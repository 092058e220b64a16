"""Turns a model's answer about a stretch into checked writes."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from pydantic import ValidationError

from storyken import limits
from storyken.knowledge.perceiving.manner import speech_and_action
from storyken.mind import asking, pages
from storyken.mind.asking import Asker, Tally, UnusableError
from storyken.mind.pages import Line
from storyken.mind.prompts import lesson
from storyken.mind.prompts.lesson import Finished, Forgot, Learner, NewFact, NewFeeling, NewMemory, NewMood, NewPlan
from storyken.mind.quotes import Quotable, Quoted
from storyken.recall.held import name_words
from storyken.story.fields import explain
from storyken.story.learned import Closing, Suspicion, Write
from storyken.story.memory import Memory
from storyken.story.names import fold

# A wrong forgetting takes away what they know, so the model is asked only where the words could mean one.
_FORGETTING = re.compile(
    r"(?<!n't )(?<!n’t )(?<!not )(?<!never )forg[eo]t(?! it[.,!])|memor(?:y|ies)|amnesi|obliv|erase|wipe[sd]? \w+ mind"
    r"|(?:n['’]t|not|no longer|never) (?:remember|recall)|remembers? no|oubli|olvid|verg[ei]ss|dimentic|esque[cç]"
    r"|заб[уы]|памят|忘|記憶|记忆|기억",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"^\[\d+\] ")
_KINDS = ("episode", "belief", "skill")
_MOST_ITEMS = 20


@dataclass
class Taken:
    writes: list[Write] = field(default_factory=list)
    closings: list[Closing] = field(default_factory=list)
    suspicions: list[Suspicion] = field(default_factory=list)


@dataclass(frozen=True)
class Study:
    """One character, and the views that they are to learn from."""

    person: str
    learner: Learner
    plans: Sequence[Memory]  # those that the learner lists
    others: Sequence[str]  # the names of those whom they met in these views
    lines: Sequence[Line]

    def learn(self, asker: Asker) -> Taken:
        """One request, unless the model's context is too short for the stretch."""
        taken = Taken()
        for lines in pages.sittings(self.lines, asking.room(asker, lesson.build(self.learner, (), self.others, True))):
            may_forget = any(_FORGETTING.search(line.view.text) for line in lines)
            part = asker.ask(lesson.build(self.learner, lines, self.others, may_forget), partial(self._read, lines))
            taken.writes += part.writes
            taken.closings += part.closings
            taken.suspicions += part.suspicions
        return taken

    def _read(self, lines: Sequence[Line], answer: Mapping[str, Any], tally: Tally) -> Taken:
        if not any(isinstance(answer.get(key), list) for key, shape in lesson.LISTS.items() if shape is NewMemory):
            raise UnusableError('it has no list called "memories"')
        taken, quotable, told = Taken(), Quotable(lines), f"{self.learner} {' '.join(map(str, lines))}"
        for key, shape in lesson.LISTS.items():
            items = answer.get(key) or []
            listed = items[:_MOST_ITEMS] if isinstance(items, list) else [items]
            for item in {str(item): item for item in listed}.values():
                try:
                    proposed = shape.model_validate(item)
                    if not (quoted := quotable.find(_NUMBERED.sub("", proposed.quote))):
                        raise UnusableError(f"they never perceived the words {proposed.quote[:200]!r}")
                    if any(name in str(item) and name not in told for name in lesson.EXAMPLE_NAMES):
                        raise UnusableError("it is copied from the example")
                    self._take(taken, proposed, quoted)
                    tally.kept += 1
                except ValidationError as error:
                    tally.drops.append(f"{key}: {explain(error.errors(include_input=False))}")
                except UnusableError as error:
                    tally.drops.append(f"{key}: {error}")
        if tally.drops and not tally.kept:
            raise UnusableError("none of its writes had a real quote and the right fields", "Copy quotes exactly.")
        return taken

    def _take(self, taken: Taken, item: lesson.Quoting, quoted: Quoted) -> None:
        at, quote = quoted.line.at, quoted.words
        if isinstance(item, Finished):
            if not 1 <= item.plan <= len(self.plans):
                raise UnusableError(f"there is no plan {item.plan}")
            plan = self.plans[item.plan - 1]
            taken.closings.append(Closing(view=at, quote=quote, plan=plan.id, wording=plan.body, status=item.outcome))
        elif isinstance(item, Forgot):
            if not _FORGETTING.search(quoted.line.view.text):
                raise UnusableError("the words say nothing of forgetting")
            taken.suspicions.append(Suspicion(view=at, quote=quote, what=item.what))
        else:
            memory = Memory(character=self.person, told_by=_teller(quoted), **self._fields(item))
            new = Write(view=at, quote=quote, memory=memory)
            if not any(_repeats(new, write) for write in taken.writes):
                taken.writes.append(new)

    def _fields(self, item: lesson.Quoting) -> dict[str, Any]:
        match item:
            case NewMemory():
                emotion = None if fold(item.emotion or "none") in ("none", "neutral") else _short(item.emotion or "")
                return {
                    "kind": item.kind if item.kind in _KINDS else "episode",
                    "title": _short(item.title),
                    "body": item.memory,
                    "gist": item.gist,
                    "keys": tuple(filter(None, map(_short, item.keys[:8]))),
                    "about": self._people(*item.about[:8]) or self._named_in(item.memory),
                    "importance": item.importance,
                    "emotion": emotion,
                    "intensity": item.intensity,
                }
            case NewFact():
                about = self._named_in(f"{item.subject} {item.fact}")
                return {"kind": "fact", "title": _short(item.subject), "body": item.fact, "about": about}
            case NewPlan():
                return {"kind": "intention", "body": item.plan, "about": self._named_in(item.plan)}
            case NewFeeling():
                if not (about := self._people(item.person)):
                    raise UnusableError(f"{item.person[:50]!r} is nobody else in these views")
                importance = 2 + abs(item.trust)
                return {
                    "kind": "relationship",
                    "body": item.feeling,
                    "about": about,
                    "trust": item.trust,
                    "importance": importance,
                }
        assert isinstance(item, NewMood)
        return {"kind": "mood", "body": item.mood}

    def _people(self, *names: str) -> tuple[str, ...]:
        """By their main names. Someone who is only spoken of goes by the name in the views."""
        told = fold(" ".join(line.view.text for line in self.lines))
        found = []
        for name in filter(None, map(_short, names)):
            words = name_words(name)
            known = [other for other in self.others if fold(other) == fold(name)]
            known = known or [other for other in self.others if words and words <= name_words(other)]
            if len(known) == 1:
                found += known
            elif words and not words <= name_words(self.learner.name) and fold(name) in told:
                found.append(name)
        return tuple(dict.fromkeys(found))

    def _named_in(self, text: str) -> tuple[str, ...]:
        words = name_words(text)
        return tuple(other for other in self.others if not words.isdisjoint(name_words(other)))


def _repeats(new: Write, old: Write) -> bool:
    """The same words must not move trust twice."""
    a, b = new.memory, old.memory
    same_feeling = a.kind == "relationship" and (a.about, new.quote) == (b.about, old.quote)
    return a.kind == b.kind and (a.body == b.body or same_feeling)


def _short(text: str) -> str | None:
    return " ".join(text.split())[: limits.NAME_CHARACTERS] or None


def _teller(quoted: Quoted) -> str | None:
    """Whoever said the words, if they were said and not done."""
    view = quoted.line.view
    if view.own or view.kind == "disclose":
        return None if view.own else view.speaker
    spans = speech_and_action(view.text, True) if view.kind == "line" else []
    said = any(span.kind == "speech" and span.start < quoted.stop and quoted.start < span.stop for span in spans)
    return view.speaker if said else None
