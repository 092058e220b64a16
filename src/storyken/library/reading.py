"""Recall and context: the gate, the index and the embedder put together."""

import numpy as np

from storyken.errors import StorageError
from storyken.library.engine import Engine
from storyken.library.live import collector_paused
from storyken.recall import entries, moments
from storyken.recall.compose import Request, compose
from storyken.recall.context import Context
from storyken.recall.encoder import Encoder
from storyken.recall.index import Progress
from storyken.recall.moments import EntryHit, Recall
from storyken.recall.query import Query, ask
from storyken.recall.ranking import method, rank
from storyken.recall.writing import write

_UNREAD = (
    "The embedding model cannot read this script, so recall went by keywords alone. "
    "Set STORYKEN_EMBEDDER to a multilingual model to search by meaning too."
)


def recall(engine: Engine, story: str, character: str, text: str, limit: int, as_of: str | None) -> Recall:
    def work(encoder: Encoder, warnings: list[str]) -> Recall:
        query = ask(text, encoder)  # before taking the story's lock, so that other readers need not wait
        with engine.reading(story) as live, collector_paused():
            lenses = live.lenses
            lens = lenses.lens(live.cast_as_of(as_of).viewer(character), as_of)
            corpus = lenses.corpus(lens, encoder)
            called = []
            if lens.lore.entries:
                catalogue = lenses.catalogue(lens, encoder)
                called = [*catalogue.keyed([text]), *catalogue.meant(query)]
            known = [EntryHit(entry.id, entry.title, entry.text, why) for entry, why in called[:limit]]
            hits = moments.hits(corpus, rank(corpus, query, limit))
            return Recall(hits, known, method(query), _with_notice(warnings, query))

    return engine.encoders.run(work)


def context(engine: Engine, story: str, character: str, as_of: str | None, request: Request) -> Context:
    def work(encoder: Encoder, warnings: list[str]) -> Context:
        query = ask(request.message, encoder)
        with engine.reading(story) as live, collector_paused():
            lenses, cast = live.lenses, live.cast_as_of(as_of)
            lens = lenses.lens(cast.viewer(character), as_of)
            speaker = cast.roster.one(request.speaker) if request.speaker else live.options.player
            resolved = request._replace(speaker=speaker)
            chosen = compose(lenses.corpus(lens, encoder), lenses.catalogue(lens, encoder), query, resolved)
            return write(lens.viewpoint, chosen, resolved, lens.withheld, _with_notice(warnings, query))

    return engine.encoders.run(work)


def _with_notice(warnings: list[str], query: Query) -> list[str]:
    return [*warnings, _UNREAD] if query.unread else warnings


def index(
    engine: Engine, story: str, texts: list[str] | None, lore: bool = False, progress: Progress | None = None
) -> list[str]:
    """Encode these texts of a story, or all of them, and perhaps its entries, so that no read has to.

    Returns any warning. The write that this follows is already safe, and a read would finish the work.
    """

    def work(encoder: Encoder, warnings: list[str]) -> list[str]:
        with engine.reading(story) as live:
            lenses, timeline = live.lenses, live.timeline
            if lore:
                known = lenses.entries(encoder)
                known.include(entries.numbered(live.cast.setting.entries.values(), known), progress)
            numbers = timeline.text.values if texts is None else np.array(timeline.texts.known(texts), np.intp)
            lenses.passages(encoder).include(numbers, progress)
        return warnings

    try:
        return engine.encoders.run(work)
    except StorageError as error:
        return [f"The change is saved, but not yet indexed. {error}"]
