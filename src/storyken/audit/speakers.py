"""Each character's voice through the story, and where it drifts."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from storyken.audit import drift
from storyken.audit.drift import LEAST_PASSAGES
from storyken.audit.fingerprints import Chorus, Sample, fingerprint, sample, usage
from storyken.audit.speech import Said, by_state, speech
from storyken.knowledge.gate import Gate
from storyken.story.ledger import State
from storyken.story.names import TITLES
from storyken.story.voice import Drift, Fingerprint, Measure, Voice, VoicePeriod

_RISK = 0.01  # of any false alarm in a whole story, were voices steady
_QUOTED = 200


class _Run(NamedTuple):
    """One character's speech under one state."""

    state: State | None
    said: list[Said]
    samples: list[Sample]
    cut: list[range]


def voices(gate: Gate) -> dict[str, Voice]:
    """By the character's id, whoever says most first. The gate is the author's."""
    everyone = {person: runs for person, said in speech(gate).items() if (runs := _runs(gate, person, said))}
    samples = {person: [each for run in runs for each in run.samples] for person, runs in everyone.items()}
    used = usage(each for theirs in samples.values() for each in theirs)
    people = gate.cast.characters
    names = {word for c in people.values() for name in (c.name, *c.aliases) for word in name.lower().split()} - TITLES
    comparisons = sum(len(list(_changes(runs))) + sum(map(_tested, runs)) for runs in everyone.values())
    bar, total, found = drift.bar(comparisons, _RISK), used.total(), {}
    for person, runs in everyone.items():
        name, chorus = people[person].name, Chorus(used, total, usage(samples[person]), names)
        whole = fingerprint(samples[person], chorus.pet_words(samples[person]))
        drifts = [each for run in runs for each in _in_state(name, run, chorus, bar)]
        drifts += _across_states(name, runs, chorus, bar)
        found[person] = Voice(name, whole, list(_periods(runs, chorus)), drifts)
    return dict(sorted(found.items(), key=lambda pair: -pair[1].fingerprint.words))


def _runs(gate: Gate, person: str, said: Sequence[Said]) -> list[_Run]:
    runs = []
    for state, items in by_state(gate, person, said):
        if worded := [(item, counts) for item in items if (counts := sample(item.text))]:
            cut = list(drift.stretches([item.scene for item, _ in worded]))
            runs.append(_Run(state, [item for item, _ in worded], [counts for _, counts in worded], cut))
    return runs


def _tested(run: _Run) -> int:
    return len(run.cut) if len(run.cut) > 1 else 0


def _changes(runs: Sequence[_Run]) -> Iterator[tuple[_Run, _Run]]:
    return pairwise(run for run in runs if len(run.said) >= LEAST_PASSAGES)


def _periods(runs: Sequence[_Run], chorus: Chorus) -> Iterator[VoicePeriod]:
    for state, said, samples, cut in runs:
        stateless = state is None and len(runs) == 1
        # What is too short to stand alone goes with the stretch before it.
        for start, stop in pairwise([0, *(stretch.start for stretch in cut[1:] if stateless), len(said)]):
            counted = fingerprint(samples[start:stop], chorus.pet_words(samples[start:stop]))
            key, title = (state.id, state.title) if state else (None, None)
            yield VoicePeriod(key, title, said[start].event, said[stop - 1].event, counted)


def _in_state(name: str, run: _Run, chorus: Chorus, bar: float) -> Iterator[Drift]:
    if not _tested(run):
        return
    pets = chorus.pet_words(run.samples)
    odd = drift.within(run.samples, run.cut, pets, bar)
    if not any(odd):
        return
    apart = {at for stretch, measures in zip(run.cut, odd, strict=True) if measures for at in stretch}
    usual = _with_pets([each for at, each in enumerate(run.samples) if at not in apart] or run.samples, pets)
    for is_odd, group in groupby(zip(run.cut, odd, strict=True), lambda pair: bool(pair[1])):
        if is_odd:
            cut, found = zip(*group, strict=True)
            span = slice(cut[0].start, cut[-1].stop)
            measures = [measure for measure in drift.MEASURES if any(measure in each for each in found)]
            part = _Run(run.state, run.said[span], run.samples[span], [])
            opening = f"{name} does not sound as they do elsewhere"
            yield _drift("stretch", name, part, True, measures, opening, pets, usual)


def _across_states(name: str, runs: Sequence[_Run], chorus: Chorus, bar: float) -> Iterator[Drift]:
    for before, after in _changes(runs):
        pets = chorus.pet_words(before.samples)
        if measures := drift.between(after.samples, before.samples, pets).beyond(bar):
            state = after.state
            ruled = bool(state and state.voice_rules)
            where = f"with the state {state.title or state.id!r}" if state else "outside their states"
            opening = f"{name}'s voice changes {where}" + (
                f", which has {'' if ruled else 'no '}voice rules" * bool(state)
            )
            usual = _with_pets(before.samples, pets)
            yield _drift("state_change", name, after, not ruled, measures, opening, pets, usual)


def _with_pets(samples: Sequence[Sample], pets: Sequence[str]) -> Fingerprint:
    return fingerprint(samples, [word for word in pets if any(word in each.words for each in samples)])


def _drift(
    kind: Literal["stretch", "state_change"],
    name: str,
    run: _Run,
    alarm: bool,
    measures: list[Measure],
    opening: str,
    pets: Sequence[str],
    usual: Fingerprint,
) -> Drift:
    found = _with_pets(run.samples, pets)
    lengths = [sum(each.lengths) / len(each.lengths) for each in run.samples]
    typical = run.said[min(range(len(lengths)), key=lambda at: abs(lengths[at] - found.sentence_length))]
    why, events = f"{opening}: {differences(measures, found, usual)}.", [item.event for item in run.said]
    state = run.state.id if run.state else None
    return Drift(kind, name, state, alarm, measures, why, typical.event, typical.text[:_QUOTED], events, found, usual)


def differences(measures: Sequence[Measure], found: Fingerprint, usual: Fingerprint) -> str:
    said = {
        "sentence_length": f"{found.sentence_length:g} words a sentence against {usual.sentence_length:g}",
        "spread": f"a spread of {found.spread:g} words against {usual.spread:g}",
        "fragments": f"{found.fragments:.0%} fragments against {usual.fragments:.0%}",
        "questions": f"{found.questions:.0%} questions against {usual.questions:.0%}",
        "contractions": f"{found.contractions or 0:.0%} contractions against {usual.contractions or 0:.0%}",
        "pet_words": f"another rate of their pet words ({', '.join(usual.pet_words or found.pet_words)})",
    }
    return "; ".join(said[measure] for measure in measures)
