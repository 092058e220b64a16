"""The lessons that one character has yet to learn, and the forgettings that those point to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np

from storyken.knowledge.forgetting import forgetting_key
from storyken.knowledge.grounds import Grounds, Studied, lesson_key, share
from storyken.knowledge.stretches import Stretch
from storyken.knowledge.vocabulary import borrowed, words_of
from storyken.knowledge.written import MISSING, OUT_OF_DATE
from storyken.library.lenses import Lens
from storyken.library.live import LiveStory
from storyken.library.organizing.task import Job, Task, result
from storyken.mind import asking, pages
from storyken.mind.asking import Asker
from storyken.mind.learning import Study
from storyken.mind.prompts import forgetting
from storyken.mind.prompts.lesson import Learner
from storyken.recall import tokens
from storyken.recall.encoder import Encoder, Encoders
from storyken.recall.held import Held, name_words
from storyken.recall.query import ask
from storyken.recall.ranking import rank
from storyken.story.events import LINE, NARRATION
from storyken.story.learned import Forgetting, Lesson, Result, Source, Suspicion, Words, fingerprint
from storyken.story.memory import Memory
from storyken.story.traits import describe
from storyken.story.world import Character

_MOST_MEMORIES = 6
_PART_TO_MATTER, _NEWCOMER_PART_TO_MATTER, _PART_PER_MEMORY = 3, 6, 8
_MOST_SHOWN, _MOST_OTHERS, _SHEET_TOKENS, _ITEM_TOKENS = 8, 12, 350, 50
_CANDIDATES, _JUST_BEFORE = 14, 6


@dataclass(frozen=True)
class Reader:
    """One viewer's stretches, as far as they can be read: a view that is yet to be written holds up those after it."""

    live: LiveStory
    lens: Lens
    afresh: bool = field(default=False, kw_only=True)  # as if nothing had been learned

    @cached_property
    def grounds(self) -> Grounds:
        grounds = self.lens.grounding.of(self.lens.gate, self.lens.viewpoint, with_stretches=True)
        if not self.afresh:
            return grounds
        lessons, chapters = ([Studied(s, None) for s, _ in items] for items in (grounds.lessons, grounds.chapters))
        latest = Studied(grounds.latest.stretch, None)
        return replace(grounds, lessons=lessons, latest=latest, chapters=chapters, recaps=())

    @cached_property
    def readable(self) -> int:
        gate = self.lens.gate
        lacking = gate.written.lacking(MISSING, OUT_OF_DATE).tolist() if gate.written else []
        return int(gate.positions.searchsorted(lacking[0])) - 1 if lacking else len(gate.positions)

    def span(self, stretch: Stretch) -> tuple[str, str]:
        view = self.lens.viewpoint.view
        return view(stretch.start).event, view(stretch.stop - 1).event

    def covers(self, stretch: Stretch) -> tuple[tuple[Source, ...], list[int]]:
        """What a result about this stretch rests on: the views, and their records."""
        gate, events = self.lens.gate, self.live.timeline.events
        marks = dict(zip(gate.positions[stretch.start : stretch.stop].tolist(), stretch.marks, strict=True))
        sources = tuple(Source(events[at].id, mark.fingerprint, share(gate, at)) for at, mark in marks.items())
        return sources, [events[at].number for at in marks]


@dataclass(frozen=True)
class Student(Reader):
    encoders: Encoders

    @property
    def character(self) -> Character:
        assert self.lens.viewpoint.viewer.character
        return self.lens.viewpoint.viewer.character

    @property
    def declared(self) -> bool:
        return self.character.id in self.live.cast.setting.characters

    def matters(self, asked: bool) -> bool:
        """Minor characters cost nothing. `asked` is for when a person wants everyone to learn now."""
        character = self.character
        if character.learns is not None or character.id == self.live.options.player:
            return bool(character.learns)
        if self.declared and (asked or character.sheet or character.traits):
            return True
        return self._part(len(self.lens.viewpoint)) >= (_PART_TO_MATTER if self.declared else _NEWCOMER_PART_TO_MATTER)

    def tasks(self, to_the_end: bool) -> Iterator[Task]:
        grounds, name = self.grounds, self.character.name
        studied = [*grounds.lessons, grounds.latest]
        yield from self._forgettings([(stretch, lesson.body) for stretch, lesson in studied if lesson])
        for item in studied if to_the_end else grounds.lessons:
            stretch = item.stretch
            if stretch.passages and not item.done and stretch.stop <= self.readable:
                key = fingerprint("lesson", self.character.id, self.live.options.generation, stretch.seal)
                yield Task(key, "learn", name, *self.span(stretch), partial(self._lesson, stretch))

    def _part(self, before: int) -> int:
        """How often they have spoken, or been named in narration, up to a number that is enough for anything."""
        viewpoint, enough = self.lens.viewpoint, _MOST_MEMORIES * _PART_PER_MEMORY
        own = [code for code, person in viewpoint.voices.items() if person.id in viewpoint.viewer.ids]
        part = int(np.count_nonzero(np.isin(viewpoint.voice[:before], own) & (viewpoint.kind[:before] == LINE)))
        for text in viewpoint.text[:before][viewpoint.kind[:before] == NARRATION].tolist():
            if part >= enough:
                break
            part += any(word in self.live.timeline.texts.values[text] for word in self.character.name.split()[-2:])
        return part

    def _lesson(self, stretch: Stretch) -> Job:
        character, viewpoint = self.character, self.lens.viewpoint
        lines = pages.lines_of(viewpoint, stretch.start, stretch.stop)
        texts = [line.view.text for line in lines]
        met = name_words(" ".join(texts))
        others = [line.view.speaker for line in lines if line.view.speaker and line.view.speaker != character.name]
        others += [p.name for p in viewpoint.lore.people.values() if p.id != character.id and name_words(p.name) & met]
        facts, plans = self._background(stretch.start, met)
        me = viewpoint.lore.people.get(character.id)
        sheet = (
            [tokens.clip(f"{title}: {text}", _SHEET_TOKENS // len(me.sheet)) for title, text in me.sheet.items()]
            if me
            else []
        )
        most = (
            _MOST_MEMORIES if self.declared else min(_MOST_MEMORIES, 2 + self._part(stretch.stop) // _PART_PER_MEMORY)
        )
        learner = Learner(
            character.name,
            describe(character.traits),
            list(filter(None, sheet)),
            [tokens.clip(held.memory.wording, _ITEM_TOKENS) for held in facts],
            [tokens.clip(held.memory.body, _ITEM_TOKENS) for held in plans],
            min(most, 1 + stretch.passages),
        )
        study = Study(
            character.id, learner, [held.memory for held in plans], list(dict.fromkeys(others))[:_MOST_OTHERS], lines
        )
        shown = words_of(*learner.sheet, *learner.facts, *learner.plans)
        lendable = [word for word in shown if self.grounds.knows_word(word, stretch.start)]
        read = tuple(sorted({number for held in (*facts, *plans) for number in held.lessons[:1]}))
        key, (covers, records) = lesson_key(character.id, self.live.options.generation, stretch), self.covers(stretch)
        written = self._written_records([*facts, *plans], bool(learner.sheet))

        def job(asker: Asker) -> Iterator[Result]:
            taken = study.learn(asker)
            said = [f"{m.wording} {m.gist} {m.emotion} {m.keys} {m.about}" for m in (w.memory for w in taken.writes)]
            lent = tuple(sorted(borrowed(said, lendable, texts)))
            lesson = Lesson(covers=covers, seal=stretch.seal, read=read, lent=lent, written=written, **vars(taken))
            yield result(key, lesson, records)

        return job

    def _written_records(self, shown: Sequence[Held], with_sheet: bool) -> tuple[int, ...]:
        """The records behind the part of the background that people wrote, so that erasing one erases the lesson."""
        written = [held for held in shown if held.origin != "learned"]
        ids = {held.memory.id for held in written} | ({self.character.id} if with_sheet else set())
        pieces = [p.number for p in self.live.pieces if isinstance(p.value, Character | Memory) and p.value.id in ids]
        cited = self.lens.gate.positions[[view for held in written for view in held.views]]
        return (*pieces, *self.live.timeline.number.values[cited].tolist())

    def _background(self, start: int, met: set[int]) -> tuple[list[Held], list[Held]]:
        """The facts that these views touch on, and the plans, as both stood when the stretch began."""
        held = [item for item in self.lens.mind.memories.held if item.held_at(start)]
        facts = [item for item in held if item.memory.kind == "fact" and item.memory.title]
        touched = sorted(facts, key=lambda item: len(name_words(item.memory.title or "") & met))[-_MOST_SHOWN:]
        plans = [item for item in held if item.memory.kind == "intention"][-_MOST_SHOWN:]
        return [item for item in touched if name_words(item.memory.wording) & met], plans

    def _forgettings(self, lessons: Sequence[tuple[Stretch, Lesson]]) -> Iterator[Task]:
        person = self.character.id
        judged = {verdict.body.cause.text for verdict in self.live.learned.under(forgetting_key(person), "forgetting")}
        for stretch, lesson in lessons:
            for suspicion in lesson.suspicions:
                view = min(stretch.start + suspicion.view, stretch.stop - 1)
                event, text = self._words(view)
                if text not in judged:
                    judged.add(text)
                    prepare = partial(self._forgetting, view, suspicion)
                    yield Task(
                        fingerprint("forget", person, text), "forget", self.character.name, event, event, prepare
                    )

    def _words(self, view: int) -> Words:
        position, timeline = self.lens.gate.positions.item(view), self.live.timeline
        return Words(timeline.events[position].id, timeline.texts.values[self.lens.gate.by_rule.text[position]])

    def _forgetting(self, cause: int, suspicion: Suspicion) -> Job:
        """The candidates are what came just before, and whatever they recall of the thing from before that."""
        viewpoint, name = self.lens.viewpoint, self.character.name

        def recalled(encoder: Encoder, _: object) -> list[int]:
            corpus = self.live.lenses.corpus(self.lens, encoder)
            query, before = ask(f"{suspicion.what} {suspicion.quote}", encoder), int(corpus.views.searchsorted(cause))
            held = corpus.mind.memories.searched
            found = [p for p, _ in rank(corpus, query, _CANDIDATES, before).found]
            return [view for p in found for view in (held[p].views if p < corpus.first else [corpus.views.item(p)])]

        views = sorted({*self.encoders.run(recalled), *range(max(0, cause - _JUST_BEFORE), cause + 1)})
        lines = [line._replace(at=at) for at in views if at <= cause for line in pages.lines_of(viewpoint, at, at + 1)]
        lines = [line for line in lines if line.view.kind in ("line", "narration", "disclose")]
        words, key = {at: self._words(at) for at in views}, forgetting_key(self.character.id)
        records = {at: self.live.timeline.number.values.item(self.lens.gate.positions.item(at)) for at in views}
        moment = tokens.clip(viewpoint.view(cause).text, 600)

        def job(asker: Asker) -> Iterator[Result]:
            each = asking.room(asker, forgetting.build(name, moment, ())) // max(1, len(lines))
            shown = [
                line.worded(tokens.excerpt(line.view.text, each, name_words(suspicion.what)))
                if asking.size(str(line)) > each
                else line
                for line in lines
            ]
            lost = [
                line.at for line in asker.ask(forgetting.build(name, moment, shown), partial(forgetting.read, shown))
            ]
            verdict = Forgetting(cause=words[cause], quote=suspicion.quote, lost=tuple(words[at] for at in lost))
            yield result(key, verdict, [records[at] for at in (cause, *lost)])

        return job
