"""Has a model write views, and checks them. It reads for several characters at once, so it is not trusted."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from storyken import limits
from storyken.knowledge.vocabulary import words_of
from storyken.mind import asking, pages
from storyken.mind.asking import Asker, Tally, UnusableError
from storyken.mind.prompts import views
from storyken.mind.prompts.views import Witness
from storyken.recall import tokens, words
from storyken.story.events import MARKS
from storyken.story.names import fold

_EARLIER_TOKENS = 120
_FROM_THE_PASSAGE = 0.5  # of each sentence
_PERCEIVING = frozenset(
    words.read("see saw seen hear heard say said ask tell told notice watch look feel felt not someone")[0]
)


@dataclass
class Viewing:
    """One passage, and those who lack a view of it. `written` keeps the good views even if others fail."""

    speaker: str | None
    passage: str  # without anyone's thoughts or whispers, which the rules hand out
    witnesses: Sequence[Witness]
    written: dict[str, str] = field(default_factory=dict)

    def write(self, asker: Asker) -> None:
        """One request, unless there are so many witnesses or words that the model's context is too short."""
        witnesses = [
            w._replace(earlier=[tokens.clip(line, _EARLIER_TOKENS, True) for line in w.earlier]) for w in self.witnesses
        ]
        pieces = list(pages.pieces(self.passage, asker.context // 5))
        groups: list[list[Witness]] = [[]]
        for witness in witnesses:
            trial = views.build(self.speaker, max(pieces, key=len), [*groups[-1], witness])
            if groups[-1] and asking.size(*(m["content"] for m in trial.messages)) + trial.max_tokens > asker.context:
                groups.append([])
            groups[-1].append(witness)
        for group in groups:
            parts: list[dict[str, str]] = [{} for _ in pieces]
            try:
                for piece, good in zip(pieces, parts, strict=True):
                    asker.ask(views.build(self.speaker, piece, group), partial(self._read, piece, group, good))
            finally:
                done = [witness.name for witness in group if all(witness.name in good for good in parts)]
                self.written |= {name: " ".join(filter(None, (good[name] for good in parts))) for name in done}

    def _read(
        self, piece: str, group: Sequence[Witness], good: dict[str, str], answer: Mapping[str, Any], tally: Tally
    ) -> None:
        given, problems = {fold(name): view for name, view in answer.items()}, list[UnusableError]()
        for witness in group:
            if witness.name not in good:
                try:
                    good[witness.name] = self._checked(piece, witness, group, given.get(fold(witness.name)))
                    tally.kept += 1
                except UnusableError as problem:
                    problems.append(problem)
                    tally.drops.append(f"{problem}. {problem.hint}".strip())
        if problems:
            raise UnusableError("; ".join(map(str, problems)), " ".join(problem.hint for problem in problems))

    def _checked(self, piece: str, witness: Witness, group: Sequence[Witness], view: object) -> str:
        name = witness.name
        if not isinstance(view, str) or "\0" in view or len(view) > limits.TEXT_CHARACTERS:
            raise UnusableError(f"it has no view for {name}")
        view = view.strip().removeprefix(f"{self.speaker}:").strip()
        if not view.strip(MARKS):
            return ""
        names = _terms(self.speaker or "", name)
        own = _terms(witness.passage, *witness.earlier) | names | _PERCEIVING
        # Only what the model was shown can leak, so it is enough to look for words of that.
        foreign = _terms(piece, *(text for other in group for text in (other.name, *other.earlier))) - own
        foreign -= _terms(*(other.name for other in group)) if witness.sees else set()
        if leaked := sorted(word for word in words_of(view) | set(view.split()) if _terms(word) & foreign):
            raise UnusableError(
                f"the view for {name} holds words that they did not perceive", f"Leave out: {', '.join(leaked[:12])}."
            )
        told, said = _terms(piece), [_terms(part) - names - _PERCEIVING for part in tokens.SENTENCE.findall(view)]
        if any(len(terms & told) < _FROM_THE_PASSAGE * len(terms) for terms in said) or not _shares_a_word(view, piece):
            raise UnusableError(f"the view for {name} is not of this passage", "Keep to the passage's own words.")
        if any(_takes_the_place_of_another(other.name, view, piece) for other in group):
            raise UnusableError(f"the view for {name} changes who does something", "Keep every name as it is.")
        if self.speaker and any(
            _lost_its_question(s, view) for s in tokens.SENTENCE.findall(witness.passage) if s in piece
        ):
            raise UnusableError(f"the view for {name} turns a question into a statement", "Keep spoken words exactly.")
        return view


def _terms(*texts: str) -> set[int]:
    return {term for text in texts for term in words.read(text)[0]}


def _shares_a_word(view: str, passage: str) -> bool:
    told = set(words.stems(passage))
    return not told or not told.isdisjoint(words.stems(view))


def _takes_the_place_of_another(name: str, view: str, passage: str) -> bool:
    """The view has this person do what the passage has someone else do, by name."""
    for deed in re.findall(rf"{re.escape(name)}( \w+ \w+)", view):
        doers = set(re.findall(rf"(\w+){re.escape(deed)}\b", passage))
        if doers and doers.isdisjoint(name.split()) and all(doer.istitle() and _terms(doer) for doer in doers):
            return True
    return False


def _lost_its_question(sentence: str, view: str) -> bool:
    _, _, traits = words.read(sentence)
    asked = _terms(sentence)
    still_asks = "?" in view or "？" in view or _terms("ask") <= _terms(view)
    return bool(traits & words.ASKS and asked and asked <= _terms(view)) and not still_asks
