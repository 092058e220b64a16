"""The evidence that a passage answers a query: cheap signals for all passages, and dear ones for the best few."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from storyken.models.embedder import Vectors
from storyken.recall import bits, words
from storyken.recall.corpus import Corpus
from storyken.recall.query import Query
from storyken.story.columns import Ints

BROAD = (
    "words",
    "meaning",
    "words_before",
    "meaning_before",
    "words_after",
    "meaning_after",
    "phrases",
    "speaker_named",
    "heading",
    "length",
)
CLOSE = (
    "match",
    "match_with_one_before",
    "match_with_three_before",
    "match_around",
    "match_close_together",
    "long_query_with_three_before",
    "answers",
    "words_in_prose",
    "phrases_in_prose",
    "prose_with_one_before",
    "best_in_scene",
    "dated",
    "asks",
    "opens",
)

_MATCHED_TERMS = 16
_NAME_EMPHASIS = 0.2  # a speaker's name in a query mostly says whose lines to look in
_SAME_TERM = np.float32(0.28)  # what the query's own word counts for in a text without vectors; with them, up to 0.6
_WINDOW = np.array([0, -1, -2, -3, 1, 2])[:, None]
_REACHES = np.array([0, 1, 3, 5])  # how much of the window each of the first four close signals takes in
_BLOCK = 6  # words
_IN_BLOCK = np.arange(_BLOCK)[:, None]


@dataclass(frozen=True, slots=True)
class Survey:
    signals: Vectors  # one row for each of BROAD, one column for each passage
    weight: NDArray[np.float64]  # each term's share of the query
    holding: NDArray[np.float64]  # how many passages hold each term


def term_weights(query: Query, rarity: NDArray[np.float64], most: float) -> NDArray[np.float64]:
    """Rare words count most. Earlier turns get a fixed share, so they decide only when the message says little."""
    weight = rarity * query.emphasis
    if query.own < len(weight):
        earlier = weight[query.own :]
        earlier *= rarity[query.own :]
        earlier *= (0.7 * most + 0.1 * weight[: query.own].sum()) / earlier.sum()
    return weight


def survey(corpus: Corpus, query: Query) -> Survey:
    count = len(query.terms)
    signals = np.zeros((len(BROAD), corpus.count), np.float32)
    asked = np.concatenate([query.terms, query.pairs])
    which, texts, times = corpus.index.postings.lookup(asked)
    holding = corpus.holding(which, texts, len(asked))[:count]
    weight = term_weights(query, corpus.rarity(holding), math.log(2 * corpus.count + 2))

    named, share = np.zeros(len(corpus.spoken), np.float32), 1.0
    for position, term in enumerate(query.mentions):
        if term in corpus.named_by:
            for voice in corpus.named_by[term]:
                named[voice] = max(named[voice], share)
            share = 0.5
            if position < query.own:
                weight[position] *= _NAME_EMPHASIS
    weight /= weight.sum() or 1

    per_term = np.zeros(len(asked))
    per_term[:count] = weight
    signals[0] = corpus.totals(texts, per_term[which] * corpus.saturated(texts, times))
    if query.meaning is not None:
        signals[1] = corpus.index.likeness(bits.signs(query.meaning), corpus.text)
        if query.vectors is None:  # an unknown model's scale
            signals[1] = (signals[1] - signals[1].mean()) * (0.1 / max(signals[1].std(), 0.02))
    np.multiply(signals[:2, :-1], corpus.follows, out=signals[2:4, 1:])
    np.multiply(signals[:2, 1:], corpus.follows, out=signals[4:6, :-1])
    if len(query.pairs):
        signals[6] = corpus.totals(texts, (which >= count) / len(query.pairs))
    if share < 1:
        signals[7] = named[corpus.voice]
    if corpus.headings.count and (in_headings := corpus.headings.holding(which, texts, len(asked))).any():
        telling = corpus.headings.rarity(in_headings) / np.log(corpus.headings.count + 1)
        telling[query.own :] = 0
        # In a long passage, a word shared with a heading is mostly chance.
        scenes = corpus.headings.totals(texts, telling[which]) * min(1, 8 / max(1, query.own))
        signals[8] = np.append(0, scenes)[corpus.scene]
    signals[9] = corpus.length
    return Survey(signals, weight, holding)


def examine(corpus: Corpus, query: Query, survey: Survey, chosen: Ints) -> Vectors:
    """One row for each of BROAD and CLOSE, one column for each chosen passage."""
    signals = np.zeros((len(BROAD) + len(CLOSE), len(chosen)), np.float32)
    broad, close = signals[: len(BROAD)], signals[len(BROAD) :]
    broad[:] = survey.signals.take(chosen, axis=1)
    start, traits = corpus.run_start[chosen], corpus.traits[chosen]
    if len(query.terms):
        terms: Ints | slice = slice(None)
        if len(query.terms) > _MATCHED_TERMS:
            # A word that no passage holds can still match by meaning, but must not crowd out those that do.
            terms = np.argsort(-survey.weight * np.where(survey.holding, 1, 0.6), kind="stable")[:_MATCHED_TERMS]
        weight = survey.weight[terms].astype(np.float32)
        weight /= weight.sum()

        window = np.minimum(np.maximum(chosen + _WINDOW, start), corpus.run_end[chosen])
        passages = np.sort(window, axis=None)
        passages = passages[np.concatenate(([True], passages[1:] != passages[:-1]))]
        places = passages.searchsorted(window)
        blocks, firsts = _block_matches(corpus, query, terms, passages)
        match = np.maximum.reduceat(blocks, firsts).take(places, axis=0)

        close[:4] = np.maximum.accumulate(match)[_REACHES] @ weight
        # The query's words within three blocks of each other, which may reach back into the passage before.
        together = blocks.copy()
        np.maximum(together[1:], blocks[:-1], out=together[1:])
        np.maximum(together[2:], blocks[:-2], out=together[2:])
        close[4] = np.maximum.reduceat(together @ weight, firsts)[places[0]]
        close[5] = close[2] * math.log(min(max(len(weight), 3), 8) / 3)
        close[6] = (match[1] @ weight) * (corpus.traits[window[1]] & words.ASKS & (chosen > start))
    prose = ~corpus.spoken[corpus.voice[chosen]]
    close[7], close[8], close[9] = broad[0] * prose, broad[6] * prose, close[1] * prose
    close[10] = np.maximum.reduceat(survey.signals[0], corpus.scene_starts)[corpus.scene_order[chosen]]
    if query.asks_when:
        close[11] = (traits & words.DATED) != 0
    close[12] = traits & words.ASKS
    close[13] = 1 / (chosen - start + 2)
    return signals


def _block_matches(corpus: Corpus, query: Query, terms: Ints | slice, passages: Ints) -> tuple[Vectors, Ints]:
    """For each block of a few words and each term, how close the nearest word is; and each passage's first block."""
    texts, sizes = corpus.text[passages].tolist(), corpus.size[passages]
    counts = (sizes + (_BLOCK - 1)) // _BLOCK
    firsts, ends = counts.cumsum() - counts, sizes.cumsum()
    # Each block's words, as one row of a table. A passage's last block repeats its last word to fill the row.
    starts = (ends - sizes - firsts * _BLOCK).repeat(counts) + np.arange(0, counts.sum() * _BLOCK, _BLOCK)
    table = np.minimum(starts + _IN_BLOCK, (ends - 1).repeat(counts))

    closeness = None
    if query.vectors is not None:
        closeness = bits.closest(bits.finer(query.vectors[terms]), corpus.index.words(texts), table)
        if corpus.all_legible:
            return closeness, firsts
    same = (corpus.index.terms(texts)[table] == query.terms[terms, None, None]).any(axis=1).T * _SAME_TERM
    return same if closeness is None else np.maximum(closeness, same), firsts
