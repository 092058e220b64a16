"""The evidence that a passage answers a query: cheap signals for all passages, and dear ones for the best few."""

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
    "telling_match",
    "words_in_prose",
    "phrases_in_prose",
    "best_in_scene",
    "dated",
    "asks",
    "opens",
)

_MATCHED_TERMS = 20
_NAME_EMPHASIS = 0.2  # a speaker's name in a query mostly says whose lines to look in
_SAME_TERM = 0.55  # the least that a word counts for when it is the query's own
_WINDOW = np.array([0, -1, -2, -3, 1, 2])[:, None]


@dataclass(frozen=True, slots=True)
class Survey:
    signals: Vectors  # one row for each of BROAD, one column for each passage
    weight: NDArray[np.float64]  # each term's share of the query
    holding: NDArray[np.float64]  # how many passages hold each term


def term_weights(query: Query, rarity: NDArray[np.float64], most: float) -> NDArray[np.float64]:
    """Rare words count most. Earlier turns get a fixed share, so they decide only when the message says little."""
    weight = rarity * query.emphasis
    if query.own < len(weight):
        weight[query.own :] *= (0.5 * most + 0.15 * weight[: query.own].sum()) / weight[query.own :].sum()
    return weight


def survey(corpus: Corpus, query: Query) -> Survey:
    count = len(query.terms)
    signals = np.zeros((len(BROAD), corpus.count), np.float32)
    asked = np.concatenate([query.terms, query.pairs])
    which, texts, times = corpus.index.postings.lookup(asked)
    holding = corpus.holding(which, texts, len(asked))[:count]
    weight = term_weights(query, corpus.rarity(holding), np.log(2 * corpus.count + 2))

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
    broad[:] = survey.signals[:, chosen]
    start = corpus.run_start[chosen]
    if len(query.terms):
        window = np.minimum(np.maximum(chosen + _WINDOW, start), corpus.run_end[chosen])
        terms = np.arange(len(query.terms))
        if len(terms) > _MATCHED_TERMS:
            # A word that no passage holds can still match by meaning, but must not crowd out those that do.
            terms = np.argsort(-survey.weight * np.where(survey.holding, 1, 0.6), kind="stable")[:_MATCHED_TERMS]
        weight = survey.weight[terms].astype(np.float32)
        weight /= weight.sum()
        passages = np.sort(window, axis=None)
        passages = passages[np.append(True, passages[1:] != passages[:-1])]
        match = _word_matches(corpus, query, terms, passages)[:, passages.searchsorted(window)]
        close[:4] = (weight @ np.maximum.accumulate(match, axis=1).reshape(len(terms), -1)).reshape(window.shape)[
            [0, 1, 3, 5]
        ]
        # A word that every candidate matches, such as the hero's name, tells them apart least.
        own = match[:, 0]
        telling = np.log((len(chosen) + 1) / ((own >= _SAME_TERM).sum(axis=1) + 0.5)) * np.sqrt(weight)
        close[4] = telling @ own / telling.sum()
    close[5:7] = broad[[0, 6]] * ~corpus.spoken[corpus.voice[chosen]]
    close[7] = np.maximum.reduceat(survey.signals[0], corpus.scene_starts)[corpus.scene_order[chosen]]
    traits = corpus.traits[chosen]
    if query.asks_when:
        close[8] = (traits & words.DATED) != 0
    close[9] = traits & words.ASKS
    close[10] = 1 / (chosen - start + 2)
    return signals


def _word_matches(corpus: Corpus, query: Query, terms: Ints, passages: Ints) -> Vectors:
    """For each term and passage: how close the passage's nearest word is, from about 0 to 1."""
    texts, sizes = corpus.text[passages].tolist(), corpus.size[passages]
    starts = sizes.cumsum() - sizes
    same = np.logical_or.reduceat(query.terms[terms, None] == corpus.index.terms(texts), starts, axis=1)
    exact = same * np.float32(_SAME_TERM)
    if query.vectors is None:
        return exact
    distances = bits.distances(bits.finer(query.vectors[terms]), corpus.index.words(texts))
    nearest = np.minimum.reduceat(distances, starts, axis=1).astype(np.float32)
    return np.maximum(1 - nearest * np.float32(1 / bits.unrelated(corpus.index.encoder.width)), exact)
