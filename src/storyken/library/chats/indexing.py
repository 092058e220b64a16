"""Embeds a long chat in the background, so that play need not wait for it."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from storyken.knowledge.sight import foreseen
from storyken.library.engine import Engine
from storyken.library.live import LiveStory
from storyken.recall import entries
from storyken.recall.encoder import KEYWORDS, Encoder
from storyken.recall.index import Index
from storyken.store.database import batches
from storyken.story.events import NARRATION

_WORTH_WAITING_FOR = 30_000  # characters: about half a second
_AT_ONCE = 16


def ready_encoder(engine: Engine, story: str, encoder: Encoder) -> tuple[Encoder, int]:
    """The encoder to search with now, and how many texts the background has yet to embed."""
    if story not in engine.unindexed:
        with engine.reading(story) as live:
            timeline = live.timeline
            missing = _missing(live, encoder, timeline.text.values[timeline.kind.values <= NARRATION])
            size = sum(len(index.texts.values[number]) for index, numbers in missing for number in numbers)
            if size <= _WORTH_WAITING_FOR or engine.indexer is None or encoder is KEYWORDS or not encoder.width:
                for index, numbers in missing:
                    index.include(np.array(numbers, np.intp))
                return encoder, 0
            engine.unindexed[story] = sum(len(numbers) for _, numbers in missing)
            engine.indexer.wake(story)
    left = engine.unindexed.get(story, 0)
    return (KEYWORDS if left else encoder), left


def in_background(engine: Engine, story: str) -> Iterator[None]:
    def pending(encoder: Encoder, _: list[str]) -> list[tuple[Index, list[str]]]:
        with engine.reading(story) as live:
            events, cast, numbering = list(live.timeline.events), live.cast, live.timeline.texts
        texts = [text for event in events for text in foreseen(event, cast)]
        with engine.reading(story) as live:
            # After a purge the story is read afresh, and these texts may be ones that must not be kept.
            numbers = np.array(numbering.numbers(texts) if live.timeline.texts is numbering else [], np.intp)
            missing = _missing(live, encoder, numbers)
            return [(index, [index.texts.values[number] for number in numbers]) for index, numbers in missing]

    def store(index: Index, texts: list[str], encoder: Encoder, _: list[str]) -> bool:
        if usable := encoder.name == index.encoder.name:
            index.store(texts)
        return usable

    try:
        work = engine.encoders.run(pending)
        left = sum(len(texts) for _, texts in work)
        for index, texts in work:
            for batch in batches(texts, _AT_ONCE):
                engine.unindexed[story] = left
                if not engine.encoders.run(partial(store, index, list(batch))):
                    return
                left -= len(batch)
                yield None
        engine.encoders.run(pending)  # loads them, so that the next turn need not
    finally:
        engine.unindexed.pop(story, None)


def _missing(live: LiveStory, encoder: Encoder, texts: np.ndarray) -> list[tuple[Index, list[int]]]:
    passages, lore = live.lenses.passages(encoder), live.lenses.entries(encoder)
    meant = entries.numbered(live.cast.setting.entries.values(), lore)
    return [(passages, passages.load(texts)), (lore, lore.load(meant))]
