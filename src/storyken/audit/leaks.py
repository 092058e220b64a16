"""Words of a draft that are better explained by what their speaker lacks than by what they have."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from storyken.audit.case import Case
from storyken.audit.findings import Finding
from storyken.audit.leaking.echoes import Echo, echo_of
from storyken.audit.leaking.judging import scores
from storyken.audit.leaking.sentences import Sentence, sentences, split
from storyken.audit.leaking.sources import Sources
from storyken.knowledge.cast import Viewer
from storyken.knowledge.inferring import moment_of
from storyken.knowledge.perceiving.private import private_spans
from storyken.knowledge.placing import quotes
from storyken.recall import words

_QUOTED_WHOLE = 200  # characters of a secret
_OVERHEARD = 30  # sentences


def leaks(case: Case) -> Iterator[Finding]:
    for viewer in speakers(voiced.viewer for voiced in case.voiced):
        sources = Sources(case, viewer)
        every = sentences(case) if len(sources.hidden) else []
        for echo in (echo_of(sources, sentence) for sentence in every if sentence.viewer.ids == viewer.ids):
            if given := leaked(sources, echo):
                # They may repeat what someone has just told them in this very draft.
                heard = (echo_of(sources, sentence) for sentence in overheard(case, every, echo.sentence))
                if not any(given[0] in leaked(sources, other) for other in heard):
                    yield finding(case, sources, echo, given[0])


def speakers(viewers: Iterable[Viewer]) -> Iterable[Viewer]:
    return {viewer.ids: viewer for viewer in viewers}.values()


def leaked(sources: Sources, echo: Echo) -> list[int]:
    """The numbers of the texts that a sentence gives away, the surest first."""
    scored = scores(sources, echo).max(axis=0)
    return [echo.secrets.item(at) for at in np.argsort(-scored).tolist() if scored[at] > 0]


def overheard(case: Case, every: Sequence[Sentence], sentence: Sentence) -> list[Sentence]:
    """What others say aloud in the draft, shortly before a character's sentence."""
    viewer = sentence.viewer
    said = [s for s in every if s.start < sentence.start and s.spoken and s.viewer.ids != viewer.ids]
    if not said or not viewer.character:
        return []
    gate = case.gate(case.author)
    moment = moment_of(gate.timeline, gate.presence, gate.cast, gate.now + 1, "narration", None, case.draft)
    private = [span for span in private_spans(moment, quotes.attribute(moment)) if viewer.ids.isdisjoint(span.to)]
    return [s for s in said[-_OVERHEARD:] if not any(span.start <= s.start < span.stop for span in private)]


def finding(case: Case, sources: Sources, echo: Echo, text: int) -> Finding:
    _, _, start, stop = _smallest(echo, echo.secrets.tolist().index(text))
    secret, viewer = sources.secret(text), sources.viewer
    proof = replace(secret.proof, text=_telling_part(secret.proof.text, echo.sentence))
    name = viewer.name if viewer.character else None
    why = f"{f'{name} cannot know this' if name else 'The narration gives this away'}. It comes from {secret.source}."
    return Finding("leak", name, case.draft[start:stop], why, start, [proof], secret.severity)


def _smallest(echo: Echo, which: int) -> tuple[int, int, int, int]:
    """The shortest run of clauses with nearly all that the sentence takes from the secret."""
    taken = echo.weight * echo.in_secrets[which] ** 2
    sums = np.append(0, taken.cumsum())
    enough = (span for span in echo.sentence.spans if sums[span[1]] - sums[span[0]] >= 0.8 * sums[-1])
    return min(enough, key=lambda span: span[3] - span[2])


def _telling_part(secret: str, sentence: Sentence) -> str:
    if len(secret) <= _QUOTED_WHOLE:
        return secret
    terms, parts = set(sentence.terms.tolist()), [secret[start:stop] for start, stop in split(secret)]
    shared = [len(terms.intersection(words.read(part)[0])) for part in parts]
    return parts[shared.index(max(shared))] if any(shared) else secret
