"""How someone speaks, in numbers. Fragments and contractions are counted by English rules."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from storyken.recall.tokens import SENTENCE
from storyken.recall.words import analyse
from storyken.story.voice import Fingerprint

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+(?:['-][^\W_{_UNSPACED}]+)*")
_ABBREVIATION = re.compile(r"\b(Mrs?|Ms|Dr|St|Prof|Capt|Col|[A-HJ-Z])\.(?= )")
_HOSTS = "it|he|she|that|there|here|what|who|where|how"
_CONTRACTED = re.compile(rf"\w(?:n't|'(?:m|re|ve|ll|d))\b|\b(?:{_HOSTS}|let)'s\b")
_IN_FULL = re.compile(
    r"\b(?:cannot|(?:do|does|did|is|are|was|were|has|have|had|will|would|could|should) not"
    rf"|(?:i am|(?:you|we|they) are|(?:{_HOSTS}) is|(?:i|you|we|they|he|she|it) (?:will|would))(?= \w)|let us)\b"
)
_CLAUSE = re.compile(
    r"\b(?:i|you|he|she|we|they|am|is|are|was|were|has|have|had|do|does|did|can|cannot|could|will|would|shall|should"
    r"|may|might|must|\w{2,}ed)\b"
)
_LONGEST_FRAGMENT = 3  # a longer sentence usually has a verb, which only a parser could find
_MOST_PET_WORDS, _LEAST_USES, _LEAST_RATIO = 8, 3, 2
_TELLING = 10.8  # a log-likelihood ratio that chance gives once in a thousand


class Sample(NamedTuple):
    """The counts for what one character says in one passage."""

    lengths: list[int]
    fragments: int
    questions: int
    contracted: int
    in_full: int
    words: frozenset[str]  # those that could be pet words


def sample(text: str) -> Sample | None:
    """None if it has no words."""
    text = _ABBREVIATION.sub(r"\1", text.replace("’", "'"))
    lengths, fragments, questions, plain = list[int](), 0, 0, set[str]()
    for sentence in SENTENCE.findall(text):
        if words := _WORD.findall(sentence):
            lengths.append(len(words))
            questions += "?" in sentence or "？" in sentence
            if len(words) <= _LONGEST_FRAGMENT:
                fragments += not (_CLAUSE.search(sentence.lower()) or _CONTRACTED.search(sentence.lower()))
            # A capital inside a sentence marks a name.
            plain.update(word.lower() for word in words[:1] + [word for word in words[1:] if not word[0].isupper()])
    contracted, in_full = (len(pattern.findall(text.lower())) for pattern in (_CONTRACTED, _IN_FULL))
    return Sample(lengths, fragments, questions, contracted, in_full, frozenset(plain)) if lengths else None


def usage(samples: Iterable[Sample]) -> Counter[str]:
    """In how many passages each word is used, so that one speech about one thing makes no pet word."""
    return Counter(word for each in samples for word in each.words)


class Chorus:
    """Everyone else's words, against which a character's stand out."""

    def __init__(self, everyone: Counter[str], total: int, own: Counter[str], names: Collection[str]) -> None:
        self._everyone, self._own, self._names = everyone, own, names
        self._total = total - own.total()

    def pet_words(self, samples: Sequence[Sample]) -> list[str]:
        used, scored = usage(samples), []
        total = used.total()
        for word, count in used.items() if self._total else ():
            others = self._everyone[word] - self._own[word]
            if count < _LEAST_USES or count * self._total < _LEAST_RATIO * others * total:
                continue
            rate = (count + others) / (total + self._total)
            score = 2 * sum(n * math.log(n / (rate * of)) for n, of in ((count, total), (others, self._total)) if n)
            if score >= _TELLING and word.removesuffix("'s") not in self._names and analyse(word)[0]:
                scored.append((-score, word))
        return [word for _, word in sorted(scored)[:_MOST_PET_WORDS]]


def fingerprint(samples: Sequence[Sample], pet_words: Sequence[str] = ()) -> Fingerprint:
    lengths = np.array([length for each in samples for length in each.lengths])
    contracted = sum(each.contracted for each in samples)
    chances = contracted + sum(each.in_full for each in samples)
    return Fingerprint(
        passages=len(samples),
        sentences=len(lengths),
        words=int(lengths.sum()),
        sentence_length=round(float(lengths.mean()), 1),
        spread=round(float(lengths.std()), 1),
        fragments=round(sum(each.fragments for each in samples) / len(lengths), 2),
        questions=round(sum(each.questions for each in samples) / len(lengths), 2),
        contractions=round(contracted / chances, 2) if chances else None,
        pet_words=list(pet_words),
    )
