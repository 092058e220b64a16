"""The narrated part of an event in a plain form: sentences of lower-case words, with `@` for each name."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from storyken.knowledge.moment import Moment
from storyken.knowledge.perceiving.cues import plain
from storyken.knowledge.perceiving.manner import speech_and_action
from storyken.knowledge.placing.acting.lexicon import pattern, words
from storyken.story.inferred import Span

NAME, OWNER = "@", "@'s"
_LONGEST_SENTENCE = 120
_COLLECTIVES = {"all_of_us": "we", "all_of_them": "they", "the_group": "everyone", "the_others": "the others"}

_WORD = re.compile(r"@(?:'s\b)?|[^\W_]+(?:-[^\W_]+)*|(?<=\w)'[a-z]+|[,;:]")
_SENTENCE = re.compile(r"([^.!?…*()\[\]\n]+)([.!?…*()\[\]\n]*)")
_TITLE_STOP = re.compile(r"\.(?:(?<=\bMr\.)|(?<=\bMrs\.)|(?<=\b[DS][rt]\.))")
_WITH_THAT = re.compile(r"ith that(?= (?:s?he|I|they|@) )")
_RIGHT = re.compile(r" right(?= (?:out|in|into|back|off)\b)")


class Sentence(NamedTuple):
    words: list[str]  # ending in "."
    written: list[str]  # the same, in their own letter case
    names: dict[int, str]  # who each `@` is
    question: bool
    after_speech: bool  # somebody has spoken earlier in the event

    def plain(self, start: int = 0, length: int = _LONGEST_SENTENCE) -> str:
        return " ".join(self.words[start : start + length])


class Passage(NamedTuple):
    sentences: list[Sentence]
    speech: bool
    ends_in_speech: bool


def read(moment: Moment) -> Passage:
    text, sentences, speech, last = moment.text, list[Sentence](), False, False
    spans = speech_and_action(text, moment.kind == "line")
    if all(span.kind != "action" for span in spans):
        if not _is_bare_action(moment):
            return Passage([], True, True)
        spans = [Span(0, len(text), "action")]
    # A player who writes without capitals writes names so too.
    careless = moment.speaker and moment.speaker == moment.people.player and text.isascii() and text.islower()
    mentions = list(reversed(moment.people.mentions(text.title() if careless else text)))
    for span in spans:
        if span.kind != "action":
            speech = last = True
            continue
        pieces, people, position = [], [], span.start
        while mentions and mentions[-1].stop <= span.stop:
            mention = mentions.pop()
            if mention.start >= position:
                pieces.append(text[position : mention.start])
                people.append(mention.person)
                position = mention.stop
        pieces.append(text[position : span.stop])
        marked = NAME.join(piece.replace(NAME, " ") for piece in pieces)
        # In a book, "the party" is as often some other one.
        if moment.people.player and not words("collective").isdisjoint(plain(marked).split()):
            for name, pronoun in _COLLECTIVES.items():
                marked = pattern(name).sub(pronoun, marked)
        found = list(_sentences(marked, iter(people), speech))
        sentences += found
        last = last and not found
    return Passage(sentences, speech, last)


def _is_bare_action(moment: Moment) -> bool:
    """Players often type "I slip out the door." with no marks. From anyone else, such words are speech."""
    text = moment.text
    # Nobody says "Mira drank until she passed out" aloud if they are Mira.
    for name in moment.people.mentions(text)[:1]:
        if (name.start, name.person) == (0, moment.speaker) and text[name.stop : name.stop + 1] == " ":
            return not pattern("first_or_second_person").search(text)
    own = moment.speaker is not None and moment.speaker == moment.people.player
    return own and text.startswith("I ") and '"' not in text and bool(pattern("bare_action").match(text))


@cache
def _adverbs() -> frozenset[str]:
    return words("adverbs").union(map(str.capitalize, words("adverbs")))


def _sentences(marked: str, people: Iterator[str], after_speech: bool) -> Iterator[Sentence]:
    marked = _WITH_THAT.sub("ith that,", _RIGHT.sub("", _TITLE_STOP.sub("", marked)))
    marked = marked.replace("’", "'").replace("n't", " not").replace("—", ",").replace("--", ",")
    adverbs, kept = _adverbs(), words("not_adverbs")
    for body, mark in _SENTENCE.findall(marked):
        written = [
            word
            for word in _WORD.findall(body.replace(" then ", " , "))
            # A capital keeps Emily from being taken for an adverb.
            if word not in adverbs and not (word[-2:] == "ly" and word.islower() and word not in kept)
        ]
        for start in range(0, len(written), _LONGEST_SENTENCE):
            part = [*written[start : start + _LONGEST_SENTENCE], "."]
            names = {n: next(people) for n, word in enumerate(part) if word[0] == NAME} if NAME in body else {}
            yield Sentence(" ".join(part).lower().split(), part, names, "?" in mark, after_speech)
