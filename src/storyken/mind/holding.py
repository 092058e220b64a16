"""Folds what the gate lets through into a mind."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

import numpy as np

from storyken.knowledge.forgetting import Forgotten
from storyken.knowledge.gate import Gate
from storyken.knowledge.grounds import Grounds, Studied
from storyken.knowledge.viewpoint import Viewpoint
from storyken.mind import fading
from storyken.mind.feelings import Feelings
from storyken.recall.held import Held, Mind, Recollection
from storyken.story import clock
from storyken.story.columns import Ints
from storyken.story.events import NARRATION, TIME
from storyken.story.learned import LEARNED, Closing, Lesson, fingerprint
from storyken.story.memory import Evidence, Memory
from storyken.story.names import fold

_MOOD_LASTS = 60  # passages
_A_NIGHT = 8 * clock.HOUR
_UNRECAPPED = 3
_MOST_THREADS = 8
_A_GAP = "There is a gap in my memory. I cannot recall what was in it."


class Holder:
    """One viewer's mind. The fold is done again only when they have learned something, or slept."""

    def __init__(self) -> None:
        self._from: object = None
        self._memories: Recollection
        self._made: dict[object, Memory] = {}

    def mind(self, gate: Gate, viewpoint: Viewpoint, grounds: Grounds) -> Mind:
        lived = np.append(0, np.cumsum(viewpoint.kind <= NARRATION))  # before each view, and in all
        slept = _latest_sleep(gate, viewpoint, grounds)
        latest = grounds.latest
        unfinished = [item.result for item in (latest, grounds.latest_diary) if item and item.result]
        in_latest = gate.positions[latest.stretch.start :][: max((len(r.body.covers) for r in unfinished), default=0)]
        gaps = [(item, int(gate.positions.searchsorted(item.cause))) for item in gate.forgotten]
        cited = [lived[max(views, default=0)] for _, views in grounds.written] if grounds.written else []
        lessons = grounds.lessons, grounds.diary, unfinished, gate.timeline.number.values[in_latest].tolist()
        causes = [gate.timeline.events[item.cause].id for item in gate.forgotten]
        state = lessons, grounds.written, cited, gaps, causes, slept, slept and lived[slept]
        if state != self._from:
            folding = _Fold(gate, viewpoint, grounds, lived, self._made)
            self._from, self._memories, self._made = state, folding.recollection(gaps, slept), folding.made

        moods = self._memories.by_kind.get("mood", ())
        mood = moods[-1] if moods and lived[-1] - lived[max(moods[-1].views, default=0)] <= _MOOD_LASTS else None
        later = [chapter for _, chapter in grounds.chapters[len(grounds.recaps) :] if chapter][-_UNRECAPPED:]
        told = [result.body for result in (*grounds.recaps[-1:], *later)]
        threads = list(dict.fromkeys(thread for body in told for thread in body.threads))[-_MOST_THREADS:]
        so_far = [body.summary for body in told]
        for held in self._memories.by_kind.get("summary", ())[-1:]:
            # It stands for all that came before it. What the organizer writes later is only ever added.
            views = held.memory.basis.views if held.memory.basis else 0
            since = [chapter.body.summary for stretch, chapter in grounds.chapters if chapter and stretch.stop > views]
            so_far = [held.memory.body, *(since if len(since) <= _UNRECAPPED else so_far)]
            threads = threads if since else []
        return Mind(self._memories, int(lived[-1]), mood, so_far, threads)


def _latest_sleep(gate: Gate, viewpoint: Viewpoint, grounds: Grounds) -> int | None:
    """How many views they had when they last slept: because the author said so, or because a night went by."""
    times = np.flatnonzero(viewpoint.kind == TIME)
    nights = times[gate.timeline.seconds.values[gate.positions[times]] >= _A_NIGHT]
    return max([*grounds.sleeps[-1:].tolist(), *nights[-1:].tolist()], default=None)


class _Fold:
    def __init__(
        self, gate: Gate, viewpoint: Viewpoint, grounds: Grounds, lived: Ints, before: dict[object, Memory]
    ) -> None:
        """`before` is what the last fold `made`. Making a memory is most of the work, and few are new."""
        self._before, self.made = before, dict[object, Memory]()
        self._gate, self._viewpoint, self._grounds, self._lived = gate, viewpoint, grounds, lived
        self._held: dict[str, Held] = {}
        self._closings: list[tuple[int, Closing, int]] = []

    def recollection(self, gaps: Sequence[tuple[Forgotten, int]], slept: int | None) -> Recollection:
        gate, character = self._gate, self._gate.viewer.character
        if character is None:
            return Recollection(gate.timeline.texts)
        self._held = {held.memory.id: held for held in self._learned(character.id)}
        for gap, view in gaps:
            evidence = (Evidence(event=gate.timeline.events[gap.cause].id, quote=gap.quote),)
            memory = Memory(id=gap.memory, character=character.id, kind="forgot", body=_A_GAP, evidence=evidence)
            self._held[gap.memory] = Held(memory, "learned", (view,))
        for memory, views in self._grounds.written:
            self._put_written(memory, views)
        held = sorted(self._held.values(), key=lambda item: max(item.views, default=-1))
        self._close_plans(held)

        feelings, facts = Feelings(character.traits), dict[str, Held]()
        for item in held:
            if item.current:
                self._weigh(item, feelings)
                fading.age(item, int(self._lived[max(item.views, default=0)]), gate.cast.options.fading)
                if item.memory.kind == "fact" and item.memory.title:
                    if older := facts.get(fold(item.memory.title)):
                        older.replaced_by = item
                    facts[fold(item.memory.title)] = item
        gists = {} if slept is None else fading.sleep(held, slept, int(self._lived[slept]))
        return Recollection(gate.timeline.texts, held, list(feelings.toward.values()), gists)

    def _learned(self, person: str) -> Iterator[Held]:
        """An id comes from the quote, so a memory that is learned again keeps whatever a person made of it."""
        events, positions, taken = self._gate.timeline.events, self._gate.positions, Counter[object]()
        grounds = self._grounds
        studied: list[Studied] = [*grounds.lessons, grounds.latest, *grounds.diary]
        studied += [grounds.latest_diary] if grounds.latest_diary else []
        for stretch, result in studied:
            if result is None:
                continue
            lesson: Lesson = result.body
            count = len(lesson.covers)
            self._closings += [(stretch.start + c.view, c, result.number) for c in lesson.closings if c.view < count]
            for number, write in enumerate(lesson.writes):
                view, what = stretch.start + min(write.view, count - 1), (write.memory.kind, write.quote)
                taken[what] += 1
                event = events[positions.item(view)].id
                key = result.number, number, event, taken[what]
                self.made[key] = self._before.get(key) or write.memory.model_copy(
                    update={
                        "id": LEARNED + fingerprint(person, *what, taken[what])[:12],
                        "evidence": (Evidence(event=event, quote=write.quote),),
                    }
                )
                yield Held(self.made[key], "learned", (view,), (result.number,))

    def _put_written(self, memory: Memory, views: tuple[int, ...]) -> None:
        learned = self._held.get(memory.id)
        if not memory.id.startswith(LEARNED):
            self._held[memory.id] = Held(memory, "written", views)
        elif memory.kind != "forgot":
            self._held[memory.id] = Held(memory, "edited", views, learned.lessons if learned else ())
        elif learned:  # its cause may be among what was forgotten, so it counts for as long as the forgetting does
            learned.memory, learned.origin = memory.model_copy(update={"evidence": learned.memory.evidence}), "edited"

    def _close_plans(self, held: Sequence[Held]) -> None:
        plans = [item for item in held if item.memory.kind == "intention"]
        for view, closing, lesson in self._closings:
            plan = self._held.get(closing.plan)
            if plan is None:
                open_ = {p.memory.body: p for p in plans if p.current and max(p.views, default=-1) <= view}
                plan = next(map(open_.get, get_close_matches(closing.wording, open_, 1)), None)
            if plan and plan.current and plan.memory.kind == "intention" and plan.origin != "edited":
                shown = Evidence(event=self._viewpoint.view(view).event, quote=closing.quote)
                changes = {"status": closing.status, "evidence": (*plan.memory.evidence, shown)}
                plan.memory, plan.lessons = plan.memory.model_copy(update=changes), (*plan.lessons, lesson)
                plan.closed = view

    @staticmethod
    def _weigh(held: Held, feelings: Feelings) -> None:
        """What happens with those who are close counts for more."""
        memory = held.memory
        if held.origin == "learned" and memory.importance < 4 and any(map(feelings.is_close, memory.about)):
            held.memory = memory.model_copy(update={"importance": memory.importance + 1})
        if memory.kind == "relationship":
            feelings.take(held)
