"""How well texts bear out a question or a statement, on one scale whatever they are and whoever holds them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from storyken.models.embedder import Vectors
from storyken.recall import words
from storyken.recall.corpus import Corpus
from storyken.recall.index import Index
from storyken.recall.query import Query
from storyken.recall.ranking import CANDIDATES, scored
from storyken.recall.signals import matched_terms, survey, word_matches
from storyken.recall.tokens import SENTENCE, clip
from storyken.story.columns import Flags, Ints

_BY_CHANCE, _IN_FULL = 0.12, 0.4  # how alike two words' vectors are
_OTHER_WORD = 0.9  # the most that another word counts for
_SHARPNESS = 0.5
_UNFIT = 4  # how far a passage that cannot be the answer is marked down


@dataclass(frozen=True)
class Weighing:
    """A query's telling terms, and the passages of a viewpoint that are most likely to be about it."""

    query: Query
    terms: Ints
    weight: Vectors
    passages: Ints  # in story order
    scores: Vectors

    def cover(self, index: Index, texts: Sequence[int]) -> Vectors:
        """For each text, from 0 to 1: how much of the query it holds, in those words or in others like them."""
        numbers = np.array(texts, np.intp)
        index.include(numbers)
        held = self._held([index.term_list(number) for number in texts])
        if self.query.vectors is not None and held.size:
            blocks, firsts = word_matches(index, self.query, self.terms, numbers, exact_too=False)
            alike = (np.maximum.reduceat(blocks, firsts) - _BY_CHANCE) / (_IN_FULL - _BY_CHANCE)
            held = np.maximum(alike.clip(0, _OTHER_WORD), held)
        return held @ self.weight

    def cover_in_words(self, texts: Sequence[str]) -> Vectors:
        """The same by the very words alone, for texts that have no vectors."""
        return self._held([words.read(text)[0] for text in texts]) @ self.weight

    def best_sentence(self, text: str) -> str:
        found = [match[0].strip() for match in SENTENCE.finditer(text) if match[0].strip()] or [text]
        telling = self.cover_in_words(found) * [0.5 if only_asks(sentence) else 1 for sentence in found]
        return found[int(telling.argmax())] if telling.any() else clip(text, 100)

    def likelihood(self, unfit: Flags, answers: Flags) -> Vectors:
        """For each passage, the chance that it is where the thing was told. The first telling has the edge."""
        scores = np.where(answers, np.maximum(self.scores, np.roll(self.scores, 1)), self.scores)
        behind = np.append(0, np.maximum.accumulate(scores)[:-1] - scores[1:]).clip(0, 3)
        odds = _SHARPNESS * scores - behind - _UNFIT * unfit
        chance: Vectors = np.exp(odds - odds.max())
        chance /= chance.sum()
        return chance

    def _held(self, term_lists: Sequence[Sequence[int]]) -> Vectors:
        asked = self.query.terms[self.terms].tolist()
        rows = [[term in terms for term in asked] for terms in map(set, term_lists)]
        return np.array(rows, np.float32).reshape(len(rows), len(asked))


def weigh(corpus: Corpus, query: Query) -> Weighing:
    surveyed = survey(corpus, query)
    terms, weight = matched_terms(surveyed)
    passages, scores = scored(corpus, query, surveyed, CANDIDATES)
    return Weighing(query, np.arange(len(query.terms))[terms], weight, passages, scores)


def only_asks(text: str) -> bool:
    """Someone who asks where the ledger is has all the words, and does not know."""
    return bool(words.read(text)[2] & words.ASKS) and not any(mark in text.rstrip("\"'”’* ")[:-1] for mark in ".!。")


def could_answer(question: str, text: str) -> bool:
    """A "where" wants a place. "I miss my ledger" has the word, and says nothing of that."""
    if not re.search(r"^\W*(?:who knows )?where\b", question, re.IGNORECASE):
        return True
    places = (
        r"\b(?:in|into|inside|at|on|to|from|by|near|under\w*|beneath|below|behind|beside|outside|over|with|\w+stairs)\b"
    )
    return bool(re.search(places, text, re.IGNORECASE))


def pleads_ignorance(text: str) -> bool:
    return bool(re.search(r"\b(?:no (?:idea|clue)|(?:n['’]t|not) (?:know|say|tell)|dunno)\b", text[:80], re.IGNORECASE))


def is_question(query: str) -> bool:
    """A statement holds the whole fact, and so does "Who knows that…?". A question lacks its answer."""
    if re.search(r"\bknows? that\b", query, re.IGNORECASE):
        return False
    return only_asks(query) or bool(re.match(r"\W*(?:who|whose|what|which|where|when|why|how)\b", query, re.IGNORECASE))


_ABOUT_TELLING = re.compile(
    r"\b(?:(?:who (?:else )?)?knows?(?: about| that| of)?"
    r"|discuss\w*|mention\w*|talk(?:s|ed|ing)?|conversations?|topics?|shar(?:e|ed|ing)|say|said"
    r"|specific|according|participants?|describ\w*|during)\b",
    re.IGNORECASE,
)


def subject(query: str) -> str:
    """The query without its words about telling. They match "we were just discussing it", which tells nothing."""
    bare = " ".join(_ABOUT_TELLING.sub(" ", query).split())
    return bare if words.read(bare)[0] else query
