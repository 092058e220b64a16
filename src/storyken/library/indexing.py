"""Encodes what has been written, now or in the background, so that no read has to."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from storyken.errors import StorageError
from storyken.knowledge.sight import foreseen
from storyken.library.engine import Engine
from storyken.library.live import LiveStory
from storyken.recall import entries
from storyken.recall.encoder import Encoder
from storyken.recall.held import indexed_texts
from storyken.recall.index import ENCODED_AT_ONCE, Progress
from storyken.store.database import batches
from storyken.story.events import Event

_TOLD_AT_ONCE = 16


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
