"""The gate for what was learned: which lessons, summaries and written memories one viewer may have now."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple, TypeVar
from zlib import crc32

import numpy as np

from storyken.knowledge.gate import Gate
from storyken.knowledge.stretches import CHAPTER, LESSON, LOOKAHEAD, Mark, Size, Stretch, cut
from storyken.knowledge.viewpoint import Lore, Viewpoint
from storyken.knowledge.vocabulary import Vocabulary, words_of
from storyken.knowledge.written import hand_view
from storyken.story.changes import shared
from storyken.story.columns import Ints
from storyken.story.events import DISCLOSE, NARRATION, SCENE, TIME
from storyken.story.learned import Learned, Reading, Result, ResultKind, Source, fingerprint
from storyken.story.memory import Basis, Memory
from storyken.story.timeline import Timeline

T = TypeVar("T")

Topic = Literal["diary", "propose"]  # lessons that are kept apart from the usual ones

_MOSTLY = 0.7


class Studied(NamedTuple):
    """A stretch, and the result that counts for it or for its start."""

    stretch: Stretch
    result: Result | None

    @property
    def done(self) -> bool:
        return self.result is not None and len(self.result.body.covers) == len(self.stretch.marks)


@dataclass(frozen=True, eq=False)
class Grounds:
    """Each list is the very same object from one turn to the next, unless it has changed."""

    lessons: Sequence[Studied]  # the finished stretches
    latest: Studied  # the unfinished one, which may be empty
    chapters: Sequence[Studied]
    recaps: Sequence[Result]  # the story so far at the end of each chapter, as far as that is known
    written: Sequence[tuple[Memory, tuple[int, ...]]]  # with the views that are their evidence
    sleeps: Ints  # how many views they had at each
    knows_word: Callable[[str, int], bool]  # from their sheet, a written memory, or a view before that one
    diary: Sequence[Studied] = ()  # the finished stretches that have an entry
    latest_diary: Studied | None = None


def lesson_key(person: str, generation: str, stretch: Stretch, topic: Topic | None = None) -> str:
    """It holds only the first view, so that a lesson about an unfinished stretch is found when that has grown."""
    return fingerprint(topic or "lesson", person, generation, stretch.marks[0].fingerprint)


def studied(
    gate: Gate, stretch: Stretch, topic: Topic | None, sound: Callable[[Reading], bool] = lambda body: True
) -> Studied:
    """The stretch with the result that covers most of it, of those that were drawn from these very views."""
    character, found = gate.viewer.character, None
    if not character or not stretch.marks:
        return Studied(stretch, None)
    for result in gate.learned.under(lesson_key(character.id, gate.cast.options.generation, stretch, topic), "lesson"):
        body: Reading = result.body
        longer = found is None or len(body.covers) > len(found.body.covers)
        fits = longer and len(body.covers) <= len(stretch.marks)
        if fits and body.seal == stretch.first(len(body.covers)).seal and sound(body):
            found = result
    return Studied(stretch, found)


def seal_of(viewpoint: Viewpoint, count: int) -> str:
    """A fingerprint of the first so many views."""
    heard = {code: person.id for code, person in viewpoint.voices.items()}
    views = zip(viewpoint.voice[:count].tolist(), map(viewpoint.view, range(len(viewpoint))), strict=False)
    return fingerprint(*((view.kind, heard.get(voice), view.text) for voice, view in views))


def chapter_key(generation: str, stretch: Stretch) -> str:
    return fingerprint("chapter", generation, stretch.seal)


def recap_key(generation: str, before: Result, chapter: Result) -> str:
    return fingerprint("recap", generation, *((r.body.summary, r.body.threads) for r in (before, chapter)))


class Grounding:
    """One viewer's grounds, kept in step with the story at the cost of what changed."""

    def __init__(self, timeline: Timeline, learned: Learned) -> None:
        self._timeline, self._learned = timeline, learned
        self._vocabulary = Vocabulary(timeline.texts)
        self._state: Sequence[np.ndarray] = [np.zeros(0, np.intp)] * 4
        self._marks: list[Mark] = []
        self._stretches: dict[Size, list[Stretch]] = {LESSON: [], CHAPTER: []}
        self._kept: dict[str, tuple[object, object]] = {}

    @property
    def views(self) -> int:
        return len(self._marks)

    def of(self, gate: Gate, viewpoint: Viewpoint, with_stretches: bool) -> Grounds:
        lore, counts, generation = viewpoint.lore, self._learned.counts, gate.cast.options.generation
        sleeps = gate.positions.searchsorted(gate.controls.sleeps)
        numbers = self._timeline.number.values[gate.positions]
        written = self._written(gate, viewpoint, numbers)
        own = self._keep("words", (lore, written), lambda: _own_words(gate, lore, written))
        if not with_stretches:
            return Grounds((), Studied(Stretch(0, ()), None), (), (), written, sleeps, lambda word, _: word in own)
        self._follow(viewpoint, numbers, sleeps)

        def knows_word(word: str, before: int) -> bool:
            self._vocabulary.follow(viewpoint.text)
            return word in own or self._vocabulary.has(word, before)

        self._vocabulary.follow(viewpoint.text)
        finished, chapters = self._stretches[LESSON], self._stretches[CHAPTER]
        state: object = (generation, counts["lesson"], own, finished)
        judge = self._keep("judge", state, lambda: _Judge(self._learned, self._vocabulary, own))
        judge.look_at(gate, self._marks)
        lessons = self._keep("lessons", judge, lambda: [judge.study(stretch) for stretch in finished])
        start = finished[-1].stop if finished else 0
        latest = judge.study(Stretch(start, self._marks[start:]), lasting=False)

        state = (generation, counts["chapter"], counts["recap"], chapters)
        told = self._keep("chapters", state, lambda: self._told(generation, chapters))
        diary = self._keep("diary", judge, lambda: [e for s in finished if (e := studied(gate, s, "diary")).result])
        return Grounds(
            lessons, latest, *told, written, sleeps, knows_word, diary, studied(gate, latest.stretch, "diary")
        )

    def _keep(self, name: str, state: object, make: Callable[[], T]) -> T:
        if name not in self._kept or self._kept[name][0] != state:
            self._kept[name] = state, make()
        return self._kept[name][1]  # type: ignore[return-value]

    def _follow(self, viewpoint: Viewpoint, numbers: Ints, sleeps: Ints) -> None:
        slept = np.zeros(len(viewpoint) + 1, bool)
        slept[sleeps] = True
        state = numbers, viewpoint.text, viewpoint.after_gap, slept
        same, self._state = min(map(shared, self._state, state)), state
        texts, heard = self._timeline.texts.values, {code: person.id for code, person in viewpoint.voices.items()}
        columns = viewpoint.kind, viewpoint.voice, viewpoint.text, viewpoint.after_gap
        self._marks[same:] = [
            Mark(
                fingerprint(kind, heard.get(voice), texts[text]),
                len(texts[text].encode()),
                kind <= NARRATION or kind == DISCLOSE,
                gap or kind in (SCENE, TIME),
                gap,
                crc32(texts[text].encode()),
            )
            for kind, voice, text, gap in zip(*(column[same:].tolist() for column in columns), strict=True)
        ]
        for size, old in self._stretches.items():
            kept = len(old)
            while kept and old[kept - 1].stop + LOOKAHEAD >= same:
                kept -= 1
            new = cut(self._marks, old[kept - 1].stop if kept else 0, size, set(sleeps.tolist()), viewpoint.away)
            # A stretch that ends just before the change is usually as it was.
            unchanged = {(stretch.start, stretch.stop): stretch for stretch in old[kept:] if stretch.stop <= same}
            new = [unchanged.get((stretch.start, stretch.stop), stretch) for stretch in new]
            if new != old[kept:]:
                self._stretches[size] = old[:kept] + new

    def _told(self, generation: str, stretches: Sequence[Stretch]) -> tuple[list[Studied], list[Result]]:
        def first(key: str, kind: ResultKind) -> Result | None:
            return next(iter(self._learned.under(key, kind)), None)

        chapters = [Studied(stretch, first(chapter_key(generation, stretch), "chapter")) for stretch in stretches]
        recaps: list[Result] = []
        for _, chapter in chapters:
            recap = first(recap_key(generation, recaps[-1], chapter), "recap") if chapter and recaps else chapter
            if recap is None:
                break
            recaps.append(recap)
        return chapters, recaps

    def _written(self, gate: Gate, viewpoint: Viewpoint, numbers: Ints) -> list[tuple[Memory, tuple[int, ...]]]:
        lore, timeline = viewpoint.lore, self._timeline
        cited = self._keep("cited", lore, lambda: [memory for memory in lore.memories if memory.evidence])
        wanted = [timeline.by_id[e.event].number for m in cited for e in m.evidence if e.event in timeline.by_id]
        held = np.flatnonzero(np.isin(numbers, wanted)).tolist() if wanted else []
        index = {timeline.events[gate.positions.item(at)].id: at for at in held}

        def standing() -> Iterator[tuple[Memory, tuple[int, ...]]]:
            for memory in (memory for memory in lore.memories if memory.id not in unfounded):
                views = tuple(index.get(item.event, -1) for item in memory.evidence)
                if all(
                    at >= 0 and _bears_out(viewpoint.view(at).text, item.quote, _is_whole(gate, at))
                    for at, item in zip(views, memory.evidence, strict=True)
                ):
                    yield memory, views

        based = self._keep("based", lore, lambda: [(m.id, m.basis) for m in lore.memories if m.basis])
        unfounded = {memory for memory, basis in based if not self._has_basis(gate, viewpoint, memory, basis)}
        state = lore, index, viewpoint.text[held].tolist(), numbers[held].tolist(), unfounded
        return self._keep("written", state, lambda: list(standing()))

    def _has_basis(self, gate: Gate, viewpoint: Viewpoint, memory: str, basis: Basis) -> bool:
        """Nothing counts before it was written, and what was drawn from views falls with any of them."""
        if basis.after in self._timeline.by_id and not gate.has_reached(basis.after):
            return False
        if basis.by == "person":
            return True
        state = [column[: basis.views].tobytes() for column in (viewpoint.text, viewpoint.voice, viewpoint.kind)]
        return self._keep(f"seal {memory}", state, lambda: seal_of(viewpoint, basis.views)) == basis.seal


def share(gate: Gate, position: int) -> str:
    """How an event reaches the viewer, whatever its words. It tells a reworded passage from one that they have lost."""
    event, ids = gate.timeline.events[position], gate.viewer.ids
    hidden = [span.kind for span in event.details.private if span.by not in ids and ids.isdisjoint(span.to)]
    by_hand = hand_view(event, gate.viewer)
    return fingerprint(gate.sight.sees[position], hidden, event.details.take, by_hand and by_hand.text)[:8]


def _own_words(gate: Gate, lore: Lore, written: Sequence[tuple[Memory, object]]) -> frozenset[str]:
    me = lore.people.get(gate.viewer.character.id) if gate.viewer.character else None
    return frozenset(words_of(*(me.sheet.values() if me else ()), *(memory.wording for memory, _ in written)))


def _is_whole(gate: Gate, index: int) -> bool:
    position = gate.positions.item(index)
    return bool(gate.sight.text[position] == gate.timeline.text.values[position])


@lru_cache(maxsize=4096)
def _bears_out(view: str, quote: str, whole: bool) -> bool:
    """A typo may be fixed under a quote. Where a passage reaches them only in part, every word must still be there."""
    quoted = words_of(quote)
    return len(quoted & words_of(view)) >= len(quoted) * (_MOSTLY if whole else 1)


class _Judge:
    """A lesson falls with the views that it covers, and with its background if the viewer has lost any of that."""

    def __init__(self, learned: Learned, vocabulary: Vocabulary, own_words: frozenset[str]) -> None:
        self._learned, self._vocabulary, self._own_words = learned, vocabulary, own_words
        self._had_by: dict[int, int] = {}  # by result: how many views it takes to have all that it drew on
        self._places: dict[str, int] = {}
        self._placed = 0

    def look_at(self, gate: Gate, marks: Sequence[Mark]) -> None:
        self._gate, self._marks = gate, marks

    def study(self, stretch: Stretch, lasting: bool = True) -> Studied:
        found = studied(self._gate, stretch, None, lambda body: self._sound(body, stretch.start)).result
        if found and lasting:
            self._had_by[found.number] = stretch.start + len(found.body.covers)
        return Studied(stretch, found)

    def _sound(self, body: Reading, before: int) -> bool:
        lent = (word in self._own_words or self._vocabulary.has(word, before) for word in body.lent)
        return all(lent) and all(self._still_has(number, before) for number in body.read)

    def _still_has(self, number: int, before: int) -> bool:
        """Whether the views before this one give access to all that a result drew on, at any remove."""
        waiting, met = [number], {number}
        while waiting:
            at = waiting.pop()
            if self._had_by.get(at, before + 1) <= before:
                continue
            result = self._learned.by_number.get(at)
            if not result or result.kind != "lesson" or not all(self._reaches(s, before) for s in result.body.covers):
                return False
            waiting += [earlier for earlier in result.body.read if earlier not in met]
            met.update(result.body.read)
        self._had_by.update({at: min(before, self._had_by.get(at, before)) for at in met})
        return True

    def _reaches(self, source: Source, before: int) -> bool:
        """They have those very words, or that event as it now stands: all of it, or the same share as before."""
        (event, mark, had), events, positions = source, self._gate.timeline.events, self._gate.positions
        for index in range(self._placed, before):
            self._places.setdefault(self._marks[index].fingerprint, index)
            self._places[f"/{events[positions.item(index)].id}"] = index
        self._placed = max(self._placed, before)
        index = self._places.get(f"/{event}", before)
        if self._places.get(mark, before) < before:
            return True
        return index < before and (_is_whole(self._gate, index) or share(self._gate, positions.item(index)) == had)
