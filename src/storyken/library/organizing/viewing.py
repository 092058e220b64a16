"""The passages of which someone still lacks a view."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from storyken.knowledge.gate import Gate
from storyken.knowledge.sight import NONE, namer
from storyken.knowledge.viewpoint import View
from storyken.knowledge.views import perceived
from storyken.knowledge.vocabulary import words_of
from storyken.knowledge.written import MISSING, OUT_OF_DATE, subject
from storyken.library.live import LiveStory
from storyken.library.organizing.task import Job, Task, result
from storyken.mind.asking import Asker
from storyken.mind.pages import Line
from storyken.mind.perspectives import Viewing
from storyken.mind.prompts.views import Witness
from storyken.story.events import Event
from storyken.story.learned import Result, WrittenView, fingerprint


def witnesses(live: LiveStory, positions: Sequence[int], as_of: str | None = None) -> list[Gate]:
    """A gate for each character who was there for any of these events."""
    cast, companies = live.cast_as_of(as_of), live.presence.companies.values
    codes = np.unique(live.presence.codes(live.timeline.end(as_of))[positions]).tolist()
    there = {person for code in codes for person in companies[code].here | companies[code].hearing}
    people = cast.characters.keys() if live.options.shared_history else there & cast.characters.keys()
    return [
        live.lenses.lens(cast.viewer(p), as_of).gate for p in sorted(people, key=lambda p: (cast.characters[p].name, p))
    ]


def lacking(live: LiveStory, *states: int) -> list[int]:
    flagged = np.flatnonzero(live.timeline.written.values).tolist()
    gates = witnesses(live, flagged) if flagged else []
    return sorted({at for gate in gates if gate.written for at in gate.written.lacking(*states).tolist()})


def task_key(event: Event) -> str:
    return fingerprint("perceive", event.number)


def view_tasks(live: LiveStory, positions: Sequence[int] | None = None, as_of: str | None = None) -> Iterator[Task]:
    for position in lacking(live, MISSING, OUT_OF_DATE) if positions is None else positions:
        event = live.timeline.events[position]
        yield Task(task_key(event), "perceive", None, event.id, event.id, partial(_viewing, live, position, as_of))


def _viewing(live: LiveStory, position: int, as_of: str | None) -> Job:
    timeline, cast = live.timeline, live.cast_as_of(as_of)
    event, name = timeline.events[position], namer(timeline.events[position], cast)
    asked: list[Witness] = []
    finishes: dict[str, Callable[[str], Result]] = {}
    for gate in witnesses(live, [position], as_of):
        if not gate.written or not gate.viewer.character or position not in gate.written.lacking(MISSING, OUT_OF_DATE):
            continue
        key, background, index = gate.written.asked(position)
        earlier = [_line(gate, at) for at in background if gate.sight.text[at] != NONE]
        lendable = {word for word in words_of(*earlier) if gate.written.source.vocabulary.has(word, index)}
        records = timeline.number.values[[*background, position]].tolist()
        called = gate.viewer.name if gate.viewer.name not in finishes else f"{gate.viewer.name} ({len(finishes) + 1})"
        sees = bool(gate.by_rule.sees[position])
        asked.append(Witness(called, sees, perceived(event, frozenset(), sees, name) or "", earlier))
        lendable -= words_of(timeline.texts.values[gate.by_rule.text[position]])
        finishes[called] = partial(_finished, event, gate.viewer.ids, gate.viewer.character.id, key, lendable, records)
    speaker = name(event.details.speaker) if event.details.speaker and event.kind == "line" else None
    viewing = Viewing(speaker, perceived(event, frozenset(), True, name) or "", [w for w in asked if w.passage])

    def job(asker: Asker) -> Iterator[Result]:
        viewing.written |= {witness.name: "" for witness in asked if not witness.passage}
        try:
            if viewing.witnesses:
                viewing.write(asker)
        finally:
            yield from (finishes[called](view) for called, view in viewing.written.items())

    return job


def _line(gate: Gate, position: int) -> str:
    event = gate.timeline.events[position]
    speaker = namer(event, gate.cast)(event.details.speaker) if event.details.speaker else None
    return str(
        Line(
            0, View(event.id, event.kind, speaker, gate.timeline.texts.values[gate.sight.text[position]], False), False
        )
    )


def _finished(
    event: Event, ids: frozenset[str], person: str, key: str, lendable: set[str], records: list[int], view: str
) -> Result:
    """The model never saw their own thoughts or what was whispered to them. Those are added word for word."""
    theirs = [s for s in event.details.private if s.kind != "ooc" and (s.by in ids or not ids.isdisjoint(s.to))]
    text = " ".join(filter(None, [view, *(event.text[span.start : span.stop].strip() for span in theirs)]))
    lent = tuple(sorted(words_of(view) & lendable))
    return result(key, WrittenView(text=text, lent=lent), records, subject(person, event))
