"""The texts that a sentence is most like, of those that its speaker lacks and those that they have, word by word."""

from dataclasses import dataclass

import numpy as np

from storyken.audit.leaking.salience import FILLER, NAME, salience
from storyken.audit.leaking.sentences import Sentence
from storyken.audit.leaking.sources import Sources
from storyken.models.embedder import Vectors
from storyken.recall import bits, words
from storyken.recall.encoder import UNREAD
from storyken.recall.index import Index
from storyken.recall.ranking import best
from storyken.recall.words import Terms
from storyken.story.columns import Flags, Ints

_SECRETS, _KNOWN = 5, 6  # texts that are matched word by word
_BY_CHANCE, _IN_FULL = 0.12, 0.5  # how alike two words' vectors are
SAME_WORD = np.float32(0.6)  # the least that the very word counts for, in whatever sense
_UNSEEN_TEXTS = 20  # added to a story's count, so that in three lines no word looks common
_MEANING = 2.0  # against the share of the words, in choosing texts


@dataclass(frozen=True, slots=True)
class Echo:
    """Matches run from 0 to 1. Wherever there are columns, there is one for each term of the sentence."""

    sentence: Sentence
    tells: Vectors  # how much each term says in itself
    weight: Vectors  # the same, less for one that is common in this story
    is_name: Flags
    unheard: Flags  # for each term and then each pair of terms: it is in nothing that the speaker knows
    secrets: Ints  # numbers of texts
    in_secrets: Vectors  # a row for each
    owned: Flags  # the term names whoever said the secret, or whom it is about
    meaning: Vectors  # how close each secret is as a whole
    in_known: Vectors  # a row for each of the closest known texts, and one of zeros if there is none
    known_meaning: float
    # The secrets' own terms, one secret after another, and a row for each.
    words: Terms
    firsts: Ints
    same: Flags
    alike: Vectors


def echo_of(sources: Sources, sentence: Sentence) -> Echo:
    index, terms, size = sources.index, sentence.terms, len(sentence.terms)
    asked, listed = np.concatenate([terms, words.pairs(terms)]), terms.tolist()
    which, holders, _ = index.postings.lookup(asked)
    known = np.bincount(which, sources.is_known[holders], len(asked))
    holding = (known + np.bincount(which, sources.is_hidden[holders], len(asked)))[:size]
    is_name = np.array([term in sources.name_terms for term in listed])
    addressed = is_name & sentence.set_off
    tells = salience(terms, sources.name_terms, NAME)
    tells[addressed] = FILLER
    count = len(sources.known) + len(sources.hidden) + _UNSEEN_TEXTS
    weight = (tells * (1 - np.log(np.maximum(holding, 1)) / np.log(count))).astype(np.float32)

    shares = np.concatenate([weight, np.minimum(weight[:-1], weight[1:]) / 2]) / weight.sum()
    meaning = _meaning(index, sentence)
    likely = np.bincount(holders, shares[which], len(meaning)).astype(np.float32) + _MEANING * meaning
    secrets = sources.hidden[best(likely[sources.hidden], _SECRETS)]
    chosen, many = np.concatenate([secrets, sources.known[best(likely[sources.known], _KNOWN)]]), len(secrets)
    meaning, numbers = meaning[chosen], chosen.tolist()
    if sentence.meaning is not None:
        finer = bits.unpacked(index.meaning.rows(numbers))[:, : len(sentence.meaning)] @ sentence.meaning
        meaning = np.maximum(finer / np.abs(sentence.meaning).sum(), meaning) * (meaning != 0)

    theirs, sizes = index.terms(numbers), index.size.values[chosen]
    firsts, end = sizes.cumsum() - sizes, sizes[:many].sum()
    same = theirs[:, None] == terms
    alike = _alike(index, sentence, numbers, same, is_name)
    alike[theirs == words.END] = 0
    match = np.maximum.reduceat(alike, firsts)
    owners = [sources.names.get(sources.owner(text) or "", ()) for text in numbers[:many]]
    owned = np.array([[term in owner for term in listed] for owner in owners], bool).reshape(many, size) & ~addressed
    return Echo(
        sentence=sentence,
        tells=tells,
        weight=weight,
        is_name=is_name,
        unheard=known == 0,
        secrets=secrets,
        in_secrets=np.maximum(match[:many], owned),
        owned=owned,
        meaning=meaning[:many],
        in_known=match[many:] if len(match) > many else np.zeros((1, size), np.float32),
        known_meaning=float(meaning[many:].max(initial=0.1)),
        words=theirs[:end],
        firsts=firsts[:many],
        same=same[:end],
        alike=alike[:end],
    )


def _meaning(index: Index, sentence: Sentence) -> Vectors:
    """For every text of the index."""
    if sentence.meaning is None:
        return np.zeros(len(index.size.values), np.float32)
    likeness = index.likeness(bits.signs(sentence.meaning), np.arange(len(index.size.values)))
    likeness *= index.traits.values & UNREAD == 0
    return likeness


def _alike(index: Index, sentence: Sentence, texts: list[int], same: Flags, is_name: Flags) -> Vectors:
    """For each word of the texts and each term of the sentence. One name is never like another."""
    if sentence.vectors is None or not texts:
        return same.astype(np.float32)
    likeness = bits.closest(sentence.vectors, index.words(texts), np.arange(len(same))[None])
    alike = ((likeness - _BY_CHANCE) / (_IN_FULL - _BY_CHANCE)).clip(0, 1) * ~is_name
    found: Vectors = np.where(same, SAME_WORD + (1 - SAME_WORD) * (alike + is_name), alike)
    return found
