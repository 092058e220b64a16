"""Text as search terms, in any script, with no dictionary to download."""

import re
import threading
import unicodedata
import zlib
from functools import lru_cache

import numpy as np
import regex
import Stemmer
from numpy.typing import NDArray

from storyken.models.embedder import pieces

Terms = NDArray[np.uint32]

# Stored encodings are kept under this, so it must change whenever the terms or traits of a text would.
VERSION = "w1"
END = 0  # closes every text's terms, and is no word's hash

ASKS, DATED, PERSONAL = 1, 2, 4

# Scripts written without spaces are read a character at a time. Pairs of terms then stand in for their words.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー]"
_WORD = regex.compile(rf"{_UNSPACED}|[[\p{{L}}\p{{M}}]--{_UNSPACED}]+|\p{{N}}+", regex.V1)
_ACCENT = regex.compile(r"(?<=\p{Latin})\p{Mn}+")
_NEGATION = re.compile(r"(?:can|won|shan|ain|(\w*)n)['’]t\b")
_STEMMERS = {"CYRILLIC": "russian", "GREEK": "greek", "ARABIC": "arabic"}
_stemming = threading.Lock()

_COMMON = frozenset(
    """a an the and or but if of to in on at by for with from as is are was were be been being am do does did doing
    have has had having i me my we us our you your he him his she her it its they them their this that these those
    what which who whom whose when where why how there here so than then too very can could will would shall should
    might must just about into out up s t d ll m re ve any some
    и в во на с со к у о об от до из за по для а но или же бы ли я ты он она оно мы вы они его ее её их мне меня
    тебе тебя ему ей нам вам это этот эта то что кто где когда как почему был была было были быть есть
    """.split()  # noqa: SIM905
)
_ENDS_ASKING = re.compile(r"[?？][^\w\[(]*(?:[\[(][^\[\]()]*[\])]\s*)?$")
_TIME_WORDS = frozenset(
    """yesterday today tonight tomorrow ago last next recently since weekend year month week day morning night
    monday tuesday wednesday thursday friday saturday sunday spring summer autumn winter""".split()  # noqa: SIM905
)
_PERSONAL_WORDS = frozenset(["i", "me", "my", "mine", "we", "our", "you", "your", "я", "ты", "我", "你", "私"])
_ASKS_WHEN = re.compile(r"^\W*(?:when|how long)\b|\b(?:what|which) (?:year|month|week|day|date|time)\b", re.IGNORECASE)


@lru_cache(maxsize=16)
def _stemmer(language: str) -> Stemmer.Stemmer:
    return Stemmer.Stemmer(language, 0)


def _stem(word: str) -> str:
    script = "" if word.isascii() else unicodedata.name(word[0], "").partition(" ")[0]
    with _stemming:
        return str(_stemmer(_STEMMERS.get(script, "english")).stemWord(word))


@lru_cache(maxsize=100_000)
def analyse(piece: str) -> tuple[tuple[int, ...], int, tuple[str, ...]]:
    """A piece's terms, its traits, and the stems of all its words, common ones too."""
    plain = piece.casefold()
    if not plain.isascii():
        plain = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", plain)))
    bare = plain.strip('.,!?"*')
    words = [bare] if bare.isascii() and bare.isalpha() else _WORD.findall(_NEGATION.sub(r"\1 not", plain))
    stems = tuple(map(_stem, words))
    terms = tuple(
        zlib.crc32(stem.encode()) or 1 for word, stem in zip(words, stems, strict=True) if word not in _COMMON
    )
    dated = any(word.removesuffix("s") in _TIME_WORDS or (len(word) == 4 and word.isdigit()) for word in words)
    return terms, DATED * dated | PERSONAL * (not _PERSONAL_WORDS.isdisjoint(words)), stems


def read(text: str) -> tuple[list[int], list[int], int]:
    """A text's terms in order, the piece that each came from, and its traits."""
    terms: list[int] = []
    sources: list[int] = []
    traits = ASKS if _ENDS_ASKING.search(text[-400:]) else 0
    for index, piece in enumerate(pieces(text)):
        found, marks, _ = analyse(piece)
        traits |= marks
        terms += found
        sources += [index] * len(found)
    return terms, sources, traits


def stems(text: str) -> list[str]:
    return [stem for piece in pieces(text) for stem in analyse(piece)[2]]


def pairs(terms: Terms) -> Terms:
    """A hash for each term with the one after it."""
    return terms[:-1] * np.uint32(0x9E3779B1) + terms[1:]


def asks_when(text: str) -> bool:
    return bool(_ASKS_WHEN.search(text))
