"""Who is being spoken to, going by names and cues alone."""

import re
from typing import Annotated, Any, NamedTuple, Self

from pydantic import BeforeValidator, Field, StringConstraints, model_validator

from storyken.story.game import GameId, GameName, Sent
from storyken.story.names import fold, short_forms

# Some scripts put no space between words, so their letters do not make a match part of a longer word.
_LETTER = "[^\\W\u0e00-\u0eff\u3040-\U0003ffff]"
_MARK = "[,!?:;]"


def _listed(cues: Any) -> Any:
    return cues.split(",") if isinstance(cues, str) else cues or ()


class Candidate(Sent):
    id: GameId
    name: GameName | None = None
    cues: Annotated[tuple[str, ...], BeforeValidator(_listed), Field(max_length=1000)] = ()


class Choice(Sent):
    transcript: Annotated[str, StringConstraints(strict=True, min_length=1, max_length=2000, pattern=r"\S")]
    baseline_id: GameId
    candidates: Annotated[tuple[Candidate, ...], Field(min_length=1, max_length=8)]

    @model_validator(mode="after")
    def _holds_the_baseline(self) -> Self:
        ids = {candidate.id for candidate in self.candidates}
        if len(ids) < len(self.candidates):
            raise ValueError("two `candidates` have the same id")
        if self.baseline_id not in ids:
            raise ValueError("`baseline_id` must be one of the `candidates`")
        return self


class _Fit(NamedTuple):
    called: bool  # the name is set off, as in "Have you seen Mira, Bram?"
    in_full: bool
    named: bool
    cues: int
    early: int
    is_baseline: bool


def matched(choice: Choice) -> str | None:
    """The id of the candidate who fits best, if any does."""
    text = fold(choice.transcript.replace(". ", "! "))

    def fit(candidate: Candidate) -> _Fit:
        name = fold(candidate.name or "")
        names = [found for form in {name, *short_forms(name)} if form for found in _found(form, text)]
        cues = [found[0] for cue in set(map(fold, candidate.cues)) if cue.strip() and (found := _found(cue, text))]
        first = min((found.start() for found in names or cues), default=0)
        called, in_full = any(_set_off(found, text) for found in names), any(found[0] == name for found in names)
        return _Fit(called, in_full, bool(names), len(cues), -first, candidate.id == choice.baseline_id)

    fits = {candidate.id: found for candidate in choice.candidates if (found := fit(candidate)).named or found.cues}
    return max(fits, key=fits.__getitem__, default=None)


def _found(words: str, text: str) -> list[re.Match[str]]:
    return list(re.finditer(f"(?<!{_LETTER}){re.escape(words)}(?!{_LETTER})", text)) if words in text else []


def _set_off(found: re.Match[str], text: str) -> bool:
    before, after = text[: found.start()].rstrip()[-1:], text[found.end() :].lstrip()[:1]
    return all(not edge or re.match(_MARK, edge) for edge in (before, after))
