"""The evidence that a passage answers a query: cheap signals for all passages, and dear ones for the best few."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from storyken.models.embedder import Vectors
from storyken.recall import bits, words
from storyken.recall.corpus import Corpus
from storyken.recall.index import Index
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
    "answers",
    "prose_with_one_before",
    "long_query_with_three_before",
    "match_around",
    "match_close_together",
    "phrases_in_prose",
    "best_in_scene",
    "dated",
    "asks",
    "opens",
)

_MATCHED_TERMS = 16
_NAME_EMPHASIS = 0.2  # a speaker's name in a query mostly says whose lines to look in
_NARRATED = 0.75  # narration that names someone, against a line of their own
_SAME_TERM = np.float32(0.28)  # what the query's own word counts for in a text without vectors; with them, up to 0.6
_WINDOW = np.array([0, -1, -2, -3, 1, 2])[:, None]
_BLOCK = 6  # words
_IN_BLOCK = np.arange(_BLOCK)[:, None]


@dataclass(slots=True)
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

    named, naming = _names(corpus, query)
    if naming:
        weight[[position for position in naming if position < count]] *= _NAME_EMPHASIS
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
    if naming:
        # Narration has no speaker, so there the name itself counts.
        mentioned = corpus.totals(texts, np.isin(which, naming).astype(np.float64)) > 0
        signals[7] = np.where(corpus.narrated, mentioned * _NARRATED, named[corpus.voice])
    if corpus.headings.count and (in_headings := corpus.headings.holding(which, texts, len(asked))).any():
        telling = corpus.headings.rarity(in_headings) / np.log(corpus.headings.count + 1)
        telling[query.own :] = 0
        # In a long passage, a word shared with a heading is mostly chance.
        scenes = corpus.headings.totals(texts, telling[which]) * min(1, 8 / max(1, query.own))
        signals[8] = np.append(0, scenes)[corpus.scene]
    signals[9] = corpus.length
    return Survey(signals, weight, holding)


def _names(corpus: Corpus, query: Query) -> tuple[Vectors, list[int]]:
    """How much each voice is named, the first most; and which of the query's terms and pairs are names."""
    named, naming = np.zeros(corpus.voices, np.float32), list[int]()
    for position, term in enumerate(query.mentions):
        if term in corpus.named_by:
            for voice in corpus.named_by[term]:
                named[voice] = max(named[voice], 0.5 if naming else 1)
            naming.append(position if position < query.own else position - query.own + len(query.terms))
    return named, naming


def matched_terms(survey: Survey) -> tuple[Ints | slice, Vectors]:
    """The terms that are matched word by word, and their shares."""
    weight = survey.weight.astype(np.float32)
    if len(weight) <= _MATCHED_TERMS:
        return slice(None), weight
    # A word that no passage holds can still match by meaning, but must not crowd out those that do.
    terms = np.argsort(-weight * np.where(survey.holding, 1, 0.6), kind="stable")[:_MATCHED_TERMS]
    return terms, weight[terms] / weight[terms].sum()


def examine(corpus: Corpus, query: Query, survey: Survey, chosen: Ints) -> Vectors:
    """One row for each of BROAD and CLOSE, one column for each chosen passage."""
    signals = np.zeros((len(BROAD) + len(CLOSE), len(chosen)), np.float32)
    broad, close = signals[: len(BROAD)], signals[len(BROAD) :]
    broad[:] = survey.signals.take(chosen, axis=1)
    start, traits = corpus.run_start[chosen], corpus.traits[chosen]
    if len(query.terms):
        terms, weight = matched_terms(survey)
        window = np.minimum(np.maximum(chosen + _WINDOW, start), corpus.run_end[chosen])
        wanted = np.zeros(corpus.count, bool)
        wanted[window] = True
        (passages,) = wanted.nonzero()
        places = passages.searchsorted(window)
        blocks, firsts = word_matches(corpus.index, query, terms, corpus.text[passages], not corpus.all_legible)

        match = np.maximum.reduceat(blocks, firsts).take(places, axis=0)
        previous = match[1] @ weight
        for row in range(1, len(match)):  # each row becomes the best match in the window so far
            np.maximum(match[row - 1], match[row], out=match[row])
        own, with_one, _, with_three, _, around = match @ weight
        close[0], close[1] = own, previous * corpus.replies[chosen]
        close[2], close[3] = with_one * corpus.prose, with_three * math.log(min(max(len(weight), 3), 8) / 3)
        close[4] = around
        # The query's words within three blocks of each other, which may reach back into the passage before.
        together = blocks.copy()
        np.maximum(together[1:], blocks[:-1], out=together[1:])
        np.maximum(together[2:], blocks[:-2], out=together[2:])
        close[5] = np.maximum.reduceat(together @ weight, firsts)[places[0]]
    close[6] = broad[6] * corpus.prose
    if len(corpus.scene_starts) > 1:
        close[7] = np.maximum.reduceat(survey.signals[0], corpus.scene_starts)[corpus.scene_order[chosen]]
    if query.asks_when:
        close[8] = (traits & words.DATED) != 0
    close[9] = traits & words.ASKS
    close[10] = 1 / (chosen - start + 2)
    return signals


def word_matches(
    index: Index, query: Query, terms: Ints | slice, numbers: Ints, exact_too: bool
) -> tuple[Vectors, Ints]:
    """For each block of a few words and each term, how close the nearest word is; and each text's first block."""
    texts, sizes = numbers.tolist(), index.size.values[numbers]
    counts = (sizes + (_BLOCK - 1)) // _BLOCK
    firsts, ends = counts.cumsum() - counts, sizes.cumsum()
    # Each block's words are one column of a table. A passage's last block repeats its last word to fill the column.
    starts = (ends - sizes - firsts * _BLOCK).repeat(counts)
    starts += np.arange(0, len(starts) * _BLOCK, _BLOCK)
    table = np.minimum(starts + _IN_BLOCK, (ends - 1).repeat(counts))

    closeness = None
    if query.vectors is not None:
        closeness = bits.closest(bits.finer(query.vectors[terms]), index.words(texts), table)
        if not exact_too:
            return closeness, firsts
    same = (index.terms(texts)[table] == query.terms[terms, None, None]).any(axis=1).T * _SAME_TERM
    return same if closeness is None else np.maximum(closeness, same), firsts
