"""Recall and context: the gate, the index and the embedder put together."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from storyken.errors import StorageError
from storyken.knowledge.message import as_perceived
from storyken.knowledge.sight import foreseen
from storyken.knowledge.viewpoint import Person
from storyken.library.awaiting import looking
from storyken.library.engine import Engine
from storyken.library.live import LiveStory, collector_paused
from storyken.mind.offers import from_mind
from storyken.recall import entries, moments
from storyken.recall.compose import Request, compose
from storyken.recall.context import Context
from storyken.recall.encoder import Encoder
from storyken.recall.held import indexed_texts
from storyken.recall.index import ENCODED_AT_ONCE, Progress
from storyken.recall.moments import EntryHit, Recall
from storyken.recall.query import Query, ask
from storyken.recall.ranking import method, rank
from storyken.recall.writing import write
from storyken.store.database import batches
from storyken.story.events import Event

_TOLD_AT_ONCE = 16
_UNREAD = (
    "The embedding model cannot read this script, so recall went by keywords alone. "
    "Set STORYKEN_EMBEDDER to a multilingual model to search by meaning too."
)


def recall(engine: Engine, story: str, character: str, text: str, limit: int, as_of: str | None) -> Recall:
    def work(encoder: Encoder, warnings: list[str]) -> Recall:
        query = ask(text, encoder)  # before taking the story's lock, so that other readers need not wait
        with looking(engine, story, character, as_of) as (live, lens, notes), collector_paused():
            lenses = live.lenses
            corpus = lenses.corpus(lens, encoder)
            called = []
            if lens.lore.entries:
                catalogue = lenses.catalogue(lens, encoder)
                called = [*catalogue.keyed([text]), *catalogue.meant(query)]
            known = [EntryHit(entry.id, entry.title, entry.text, why) for entry, why in called[:limit]]
            hits = moments.hits(corpus, rank(corpus, query, limit))
            return Recall(hits, known, method(query), with_notice([*warnings, *notes], query))

    return engine.encoders.run(work)


def context(
    engine: Engine,
    story: str,
    character: str,
    request: Request,
    speaker: str | None,
    as_of: str | None,
    replacing: str | None,
    spoken: bool = True,
) -> Context:
    """A message that is not `spoken` is only a topic: nobody says it, and no rule reads it."""

    def work(request: Request, encoder: Encoder, warnings: list[str]) -> tuple[Context, bool]:
        query = ask(request.message, encoder)
        with looking(engine, story, character, as_of, replacing) as (live, lens, notes), collector_paused():
            lenses, cast = live.lenses, live.cast_as_of(as_of)
            person = cast.roster.one(speaker) if speaker else live.options.player if spoken else None
            # A newcomer goes by the name that the caller used, as they do on a line.
            stranger = Person(person, speaker, (), None, {}) if person and speaker else None
            asked = request._replace(speaker=lens.lore.people.get(person or "", stranger))
            if spoken and (message := as_perceived(lens.gate, asked.message, asked.speaker)) != asked.message:
                asked, query = asked._replace(message=message), ask(message, encoder)
            minding = partial(from_mind, lens.viewpoint, lens.mind, partial(engine.psyche, encoder))
            chosen = compose(lenses.corpus(lens, encoder), lenses.catalogue(lens, encoder), minding, query, asked)
            if not live.organized:
                live.organized = True  # work may be left from an earlier run
                engine.wake(story)
            written = write(lens.viewpoint, chosen, asked, lens.withheld, with_notice([*warnings, *notes], query))
            return written, engine.effort(live) == "thorough" and engine.roles.has("organizer")

    first, thorough = engine.encoders.run(partial(work, request))
    if not thorough:
        return first
    from storyken.library.refining import beside_the_point

    without, problems = beside_the_point(engine, story, first)
    refined = engine.encoders.run(partial(work, request._replace(without=without)))[0] if without else first
    refined.warnings += problems
    return refined


def with_notice(warnings: list[str], query: Query) -> list[str]:
    return [*warnings, _UNREAD] if query.unread else warnings


def index_texts(engine: Engine, story: str, epoch: str, texts: list[str]) -> None:
    """Encode texts that were drawn from the story, unless a purge has come since."""

    def work(encoder: Encoder, _: list[str]) -> None:
        with engine.reading(story) as live:
            if live.current.epoch == epoch:
                live.lenses.passages(encoder).include(np.array(live.timeline.texts.numbers(texts), np.intp))

    engine.encoders.run(work)


def index_later(engine: Engine, story: str, events: list[str]) -> list[str]:
    """As `index`, but in the background if there is one, for a caller who must not be kept waiting."""
    if engine.just_told is None:
        return index(engine, story, events)
    with engine.reading(story):
        engine.told.setdefault(story, []).extend(events)
    engine.just_told.wake(story)
    return []


def index_told(engine: Engine, story: str) -> Iterator[None]:
    """It embeds outside the story's lock, so that play goes on meanwhile."""

    def work(events: Sequence[str], encoder: Encoder, _: list[str]) -> None:
        with engine.reading(story) as live:
            texts, passages = _unindexed(live, encoder, _standing(live, events)), live.lenses.passages(encoder)
        if texts:
            passages.store(texts)

    with engine.reading(story):
        events = engine.told.pop(story, [])
    for batch in batches(events, _TOLD_AT_ONCE):
        engine.encoders.run(partial(work, batch))
        yield None


def _standing(live: LiveStory, events: Sequence[str]) -> list[Event]:
    return [live.timeline.by_id[event] for event in events if event in live.timeline.by_id]


def _unindexed(live: LiveStory, encoder: Encoder, told: Sequence[Event], more: Sequence[str] = ()) -> list[str]:
    """Those of these events' texts, and of some more, that have yet to be encoded."""
    texts, index = [text for event in told for text in foreseen(event, live.cast)], live.lenses.passages(encoder)
    numbers = np.array(index.texts.numbers([*texts, *more]), np.intp)
    return [index.texts.values[number] for number in index.load(numbers)]


def index(
    engine: Engine, story: str, events: list[str] | None, lore: bool = False, progress: Progress | None = None
) -> list[str]:
    """Encode these events of a story, or all of them, and perhaps its entries, so that no read has to.

    Returns any warning. The write that this follows is already safe, and a read would finish the work.
    """

    def work(encoder: Encoder, warnings: list[str]) -> list[str]:
        with engine.reading(story) as live:
            lenses, timeline = live.lenses, live.timeline
            if lore:
                known = lenses.entries(encoder)
                known.include(entries.numbered(live.cast.setting.entries.values(), known), progress)
            told = timeline.events if events is None else _standing(live, events)
            texts = _unindexed(live, encoder, told, indexed_texts(live.cast.setting.memories.values() if lore else ()))
        # The story is let go between batches, so that a long import does not hold up its other users.
        for start in range(0, len(texts), ENCODED_AT_ONCE):
            batch = texts[start : start + ENCODED_AT_ONCE]
            with engine.reading(story) as live:
                live.lenses.passages(encoder).include(np.array(live.timeline.texts.known(batch), np.intp))
            if progress:
                progress(start + len(batch), len(texts))
        return warnings

    try:
        return engine.encoders.run(work)
    except StorageError as error:
        return [f"The change is saved, but not yet indexed. {error}"]
