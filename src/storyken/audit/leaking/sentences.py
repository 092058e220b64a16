"""A draft as sentences and clauses, with their terms and vectors."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from storyken.audit.case import Case
from storyken.knowledge.cast import Viewer
from storyken.models.embedder import Embedding, Vectors, pieces
from storyken.recall import bits, words
from storyken.recall.bits import Bits
from storyken.recall.encoder import Encoder
from storyken.recall.tokens import SENTENCE
from storyken.recall.words import Terms
from storyken.story.columns import Flags
from storyken.story.events import MARKS

_ABBREVIATED = re.compile(r"\b(?:Mrs?|Ms|Mx|Dr|St|Prof|Capt|[A-HJ-Z])\.\s+$")
_JOINING = frozenset(["and", "but", "because", "that", "while", "though", "although", "so", "since", "until"])
_OPEN_QUESTION = re.compile(r"(?:^|[,;:—] ?)\W*(?:(?:and|but|so|then) )?(?:wh(?:o|ose|at|ich|ere|en|y)|how)\b", re.I)
_TAG = re.compile(r", (?:\w+n['’]t \w+|(?:is|was|did|do|are|were) \w+(?: not)?|right|no|yes|eh)\W*$", re.I)
_OF_SELF = re.compile(
    r"\b(?:I\b(?! (?:\w+ )?(?:hear|heard|know|knew|gather|bet|guess|suspect|wonder|saw|see)\b)|[Mm]y\b)"
)
_YOU = re.compile(r"\byour?\b", re.I)
_LONGEST = 80  # words. A text with no full stops is read in stretches.
_MOST_CLAUSES = 3  # in a run that is tried on its own
_LEAST_TERMS = 2


@dataclass(frozen=True, slots=True)
class Sentence:
    """`spans` are the whole and then its runs of clauses, each as (first term, end term, start, stop in the draft)."""

    viewer: Viewer
    spoken: bool
    text: str
    terms: Terms
    spans: list[tuple[int, int, int, int]]
    asks: float  # 1 for an open question, a half for one that wants a yes or a no, and 0 for a statement
    of_self: bool  # the speaker is talking about themselves
    to_you: bool
    proper: Flags  # for each term: it is a number, or has a capital that the sentence does not call for
    set_off: Flags  # it stands alone between marks, as a name does when someone is addressed
    meaning: Vectors | None
    vectors: Bits | None  # `finer` ones, for each term

    @property
    def start(self) -> int:
        return self.spans[0][2]


def split(text: str) -> list[tuple[int, int]]:
    """Where each sentence is, without the marks around it."""
    found, start = [], 0
    for match in SENTENCE.finditer(text):
        if match.end() < len(text) and _ABBREVIATED.search(match[0][-12:]):
            continue
        firsts = [start + at for at in _starts(text[start : match.end()])[::_LONGEST]]
        found += [_trimmed(text, a, b) for a, b in pairwise([*firsts, match.end()])]
        start = match.end()
    return [(a, b) for a, b in found if words.read(text[a:b])[0]]


def sentences(case: Case) -> list[Sentence]:
    """Each is embedded alone, so that what is found in one does not depend on the others."""
    found = [(voiced, a, voiced.text[a:b]) for voiced in case.voiced for a, b in split(voiced.text)]
    embeddings = _embedded(case.encoder, tuple(text for *_, text in found))
    return [
        _sentence(voiced.viewer, voiced.spoken, voiced.start + at, text, embedding)
        for (voiced, at, text), embedding in zip(found, embeddings, strict=True)
    ]


@lru_cache(maxsize=2)
def _embedded(encoder: Encoder, texts: tuple[str, ...]) -> list[Embedding]:
    """Kept for the next check of the same draft."""
    distinct = list(dict.fromkeys(texts))
    embeddings = dict(zip(distinct, encoder.embed(distinct) if texts else [], strict=True))
    return [embeddings[text] for text in texts]


def _sentence(viewer: Viewer, spoken: bool, start: int, text: str, embedding: Embedding) -> Sentence:
    terms, sources, traits = words.read(text)
    cut, starts = pieces(text), [*_starts(text), len(text)]
    joints = [at for at in range(1, len(cut)) if cut[at] in _JOINING or cut[at - 1][-1] in ",;:—–"]
    edges = [0, *joints, len(cut)]
    spans = {(0, len(terms)): (start, start + len(text))}
    for size in range(1, _MOST_CLAUSES + 1):
        for first, last in zip(edges, edges[size:], strict=False):
            held = bisect_left(sources, first), bisect_left(sources, last)
            if held[1] - held[0] >= _LEAST_TERMS and held not in spans:
                a, b = _trimmed(text, starts[first + (cut[first] in _JOINING)], starts[last])
                spans[held] = start + a, start + b
    asks = 0.0 if not traits & words.ASKS or _TAG.search(text) else 1.0 if _OPEN_QUESTION.search(text) else 0.5
    meaning = embedding.parts.sum(axis=0) if len(embedding.parts) else None
    vectors = None if embedding.pieces is None else bits.finer(embedding.pieces[sources])
    listed = [(*held, *place) for held, place in spans.items()]
    proper = [cut[at][0].isdigit() or (at > 0 and cut[at].lstrip(MARKS)[:1].isupper()) for at in sources]
    set_off = [(at + 1 == len(cut) or cut[at][-1] == ",") and (at < 2 or cut[at - 1][-1] == ",") for at in sources]
    manner = asks, bool(_OF_SELF.search(text)), bool(_YOU.search(text)), np.array(proper), np.array(set_off)
    return Sentence(viewer, spoken, text, np.array(terms, np.uint32), listed, *manner, meaning, vectors)


def _starts(text: str) -> list[int]:
    starts, at = [], 0
    for piece in pieces(text):
        starts.append(at := text.index(piece, at))
        at += len(piece)
    return starts


def _trimmed(text: str, start: int, stop: int) -> tuple[int, int]:
    kept = text[start:stop].lstrip(MARKS)
    start = stop - len(kept)
    return start, start + len(kept.rstrip(MARKS.replace(".", "")))
