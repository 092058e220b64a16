"""Words of a draft that are better explained by what their speaker lacks than by what they have."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from storyken.audit.case import Case
from storyken.audit.findings import Finding
from storyken.audit.leaking.echoes import Echo, echoes
from storyken.audit.leaking.judging import scores
from storyken.audit.leaking.sentences import Sentence, sentences, split
from storyken.audit.leaking.sources import Sources
from storyken.knowledge.cast import Viewer
from storyken.recall import words

_QUOTED_WHOLE = 200  # characters of a secret


def leaks(case: Case) -> Iterator[Finding]:
    for viewer in speakers(voiced.viewer for voiced in case.voiced):
        sources = Sources(case, viewer)
        if len(sources.hidden):
            theirs = [sentence for sentence in sentences(case) if sentence.viewer.ids == viewer.ids]
            yield from filter(None, (leak(case, sources, echo) for echo in echoes(sources, theirs)))


def speakers(viewers: Iterable[Viewer]) -> Iterable[Viewer]:
    return {viewer.ids: viewer for viewer in viewers}.values()


def leak(case: Case, sources: Sources, echo: Echo) -> Finding | None:
    scored = scores(echo)
    if scored.max(initial=0) <= 0:
        return None
    which = int(scored.max(axis=0).argmax())
    _, _, start, stop = _smallest(echo, which)
    secret, viewer = sources.secret(echo.secrets.item(which)), sources.viewer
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
