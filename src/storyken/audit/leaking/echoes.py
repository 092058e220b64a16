"""How closely a sentence echoes what its speaker lacks, and what they have."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from storyken.audit.leaking.salience import salience
from storyken.audit.leaking.sentences import Sentence
from storyken.audit.leaking.sources import Sources
from storyken.models.embedder import Vectors
from storyken.recall import bits, words
from storyken.recall.encoder import UNREAD
from storyken.recall.ranking import best
from storyken.story.columns import Flags, Ints

# Each signal, and whether it speaks for a leak or against one. A "gain" is what the secret matches and nothing known
# does, an "edge" is the same against the closest known text, and "unheard" words are in nothing that the speaker has.
SIGNALS = {
    "cover": 1,
    "mass": 1,
    "gain_share": 1,
    "gain": 1,
    "edge_share": 1,
    "edge": 1,
    "gain_share_of_all": 1,
    "gain_of_all": 1,
    "unheard_share": 1,
    "unheard": 1,
    "unheard_of_all": 1,
    "phrase_share": 1,
    "phrases": 1,
    "secret_told": 1,
    "news_told": 1,
    "meaning": 1,
    "meaning_edge": 1,
    "names_owner": 1,
    "known_cover": -1,
    "known_cover_of_all": -1,
    "unmatched": -1,
    "asks": -1,
    "only_a_clause": -1,
    "secrets": -1,
}

_SECRETS, _KNOWN = 5, 6  # texts that are matched word by word
_BY_CHANCE, _IN_FULL = 0.12, 0.5  # how alike two words' vectors are
_SAME_WORD = 0.6  # the least that the very word counts for, in whatever sense
_NAME = 0.4
_UNSEEN_TEXTS = 20  # added to a story's count, so that in three lines no word looks common
_MEANING = 2.0  # against the share of the words, in choosing texts


@dataclass(frozen=True, slots=True)
class Echo:
    """One sentence against the texts most like it."""

    sentence: Sentence
    weight: Vectors  # for each term
    secrets: Ints  # numbers of texts
    in_secrets: Vectors  # for each of those and each term, from 0 to 1
    in_known: Vectors
    signals: Vectors  # for each span, each secret and each of SIGNALS


def echoes(sources: Sources, sentences: Sequence[Sentence]) -> list[Echo]:
    names = set[int]().union(*sources.names.values())
    return [_echo(sources, sentence, names) for sentence in sentences]


def _echo(sources: Sources, sentence: Sentence, names: set[int]) -> Echo:
    index, terms, size = sources.index, sentence.terms, len(sentence.terms)
    pairs = words.pairs(terms)
    which, holders, _ = index.postings.lookup(np.concatenate([terms, pairs]))
    is_name = np.array([term in names for term in terms.tolist()])
    known, hidden = (
        np.bincount(which, flags[holders], 2 * size - 1) for flags in (sources.is_known, sources.is_hidden)
    )
    count = len(sources.known) + len(sources.hidden) + _UNSEEN_TEXTS
    rarity = 1 - np.log(np.maximum((known + hidden)[:size], 1)) / np.log(count)
    weight = (salience(terms, names, _NAME) * rarity).astype(np.float32)
    of_pairs = np.minimum(weight[:-1], weight[1:])

    shares = np.concatenate([weight, of_pairs / 2]) / weight.sum()
    likely = np.bincount(holders, shares[which], len(index.size.values)).astype(np.float32)
    meaning = np.zeros(len(likely), np.float32)
    if sentence.meaning is not None:
        meaning = index.likeness(sentence.meaning, np.arange(len(likely)))
        meaning *= index.traits.values & UNREAD == 0
        likely += _MEANING * meaning
    secrets = sources.hidden[best(likely[sources.hidden], _SECRETS)]
    others = sources.known[best(likely[sources.known], _KNOWN)]
    chosen, many = np.concatenate([secrets, others]), len(secrets)
    if not len(chosen):
        none = np.zeros((0, size), np.float32)
        return Echo(sentence, weight, secrets, none, none, np.zeros((len(sentence.spans), 0, len(SIGNALS)), np.float32))

    theirs, sizes = index.terms(chosen.tolist()), index.size.values[chosen]
    firsts = sizes.cumsum() - sizes
    same = theirs[:, None] == terms
    alike = _alike(sources, sentence, chosen, same, is_name)
    alike[theirs == words.END] = 0
    match = np.maximum.reduceat(alike, firsts)
    in_secrets, in_known = match[:many], match[many:] if len(others) else np.zeros((1, size), np.float32)
    owners = [sources.names.get(sources.owner(text) or "", ()) for text in secrets.tolist()]
    owned = np.array([[term in owner for term in terms.tolist()] for owner in owners], bool).reshape(many, size)
    np.maximum(in_secrets, owned, out=in_secrets)

    edges, order = np.array(sentence.spans)[:, :2], np.arange(size)
    within = (edges[:, :1] <= order) & (order < edges[:, 1:])
    weights = within * weight
    total = weights.sum(axis=1, keepdims=True)
    covers = weights @ in_known.T
    anywhere = np.maximum(in_known.max(axis=0), is_name)
    gain = np.maximum(in_secrets - anywhere, 0)
    closest = np.maximum(in_known, is_name)[covers.argmax(axis=1)]
    edge = (np.maximum(in_secrets - closest[:, None], 0) * weights[:, None]).sum(axis=2)
    unheard = np.logical_or.reduceat(same, firsts)[:many] & (known[:size] == 0) & ~is_name
    following = np.zeros((len(same), size - 1), bool)
    following[:-1] = same[:-1, :-1] & same[1:, 1:]
    phrases = np.logical_or.reduceat(following, firsts)[:many] & (known[size:] == 0)
    pair_weights = (within[:, :-1] & within[:, 1:]) * of_pairs
    mass, gained, new, phrased = weights @ in_secrets.T, weights @ gain.T, weights @ unheard.T, pair_weights @ phrases.T
    of_all = weights @ gain.max(axis=0, initial=0)[:, None]

    # The other way round: how much of each secret is told. A statement's news is mostly towards its end.
    end = int(sizes[:many].sum())
    own, starts, lengths = theirs[:end], firsts[:many], sizes[:many]
    worth = salience(own, names, _NAME) * (own != words.END)
    heard = set(theirs[end:].tolist())
    news = worth * (np.arange(end) - starts.repeat(lengths) + 0.5) / lengths.repeat(lengths)
    news *= [0.3 if term in heard else 1 for term in own.tolist()]
    told = np.array([alike[:end, first:last].max(axis=1) for first, last in edges.tolist()])

    def share(amounts: Vectors) -> Vectors:
        sums: Vectors = np.add.reduceat(told * amounts, starts, axis=1) / (np.add.reduceat(amounts, starts) + 0.2)
        return sums

    columns = (
        mass / total,
        np.log1p(mass),
        gained / total,
        np.log1p(gained),
        edge / total,
        np.log1p(edge),
        of_all / total,
        np.log1p(of_all),
        new / total,
        np.log1p(new),
        np.log1p(weights @ unheard.any(axis=0)[:, None]),
        phrased / (pair_weights.sum(axis=1, keepdims=True) + 0.5),
        np.log1p(phrased),
        share(worth) if many else 0,
        share(news) if many else 0,
        meaning[secrets],
        meaning[secrets] - meaning[others].max(initial=0.1),
        within @ owned.T,
        covers.max(axis=1, keepdims=True) / total,
        weights @ in_known.max(axis=0)[:, None] / total,
        np.log1p(np.maximum(total - mass, 0)),
        sentence.asks,
        1 - total / total[0],
        np.log(len(sources.hidden) + 10) / 5,
    )
    signals = np.empty((len(edges), many, len(SIGNALS)), np.float32)
    for number, column in enumerate(columns):
        signals[:, :, number] = column
    return Echo(sentence, weight, secrets, in_secrets, in_known, signals)


def _alike(sources: Sources, sentence: Sentence, texts: Ints, same: Flags, is_name: Flags) -> Vectors:
    """For each word of the texts and each term of the sentence, from 0 to 1. One name is never like another."""
    if sentence.vectors is None:
        return same.astype(np.float32)
    likeness = bits.closest(sentence.vectors, sources.index.words(texts.tolist()), np.arange(len(same))[None])
    alike = ((likeness - _BY_CHANCE) / (_IN_FULL - _BY_CHANCE)).clip(0, 1) * ~is_name
    found: Vectors = np.where(same, np.float32(_SAME_WORD) + np.float32(1 - _SAME_WORD) * (alike + is_name), alike)
    return found
