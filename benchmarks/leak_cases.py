"""Drafts with and without a leak, and their signals, for fit_leaks.py."""

import gzip
import json
import random
import zlib
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from stories import CAST, VIEWER, Writer

from storyken.audit.leaking.echoes import echo_of
from storyken.audit.leaking.sentences import sentences, split
from storyken.audit.leaking.signals import SIGNALS, signals
from storyken.audit.leaking.sources import Sources
from storyken.library.checking import Point, case_of

FOLDS = 5
TALK = {"leak": "paraphrased", "quoted": "word for word", "known": "from a witness", "real": "real lines"}
LONG_STORIES = (300, 2000, 10_000)


class Probe(NamedTuple):
    kind: str
    fold: int
    draft: str
    signals: np.ndarray  # a row for each clause and secret


def probe(story, kind, group, draft, character=VIEWER, as_of=None):
    """Probes of one group are in one fold."""
    engine, rows = story._engine, [np.zeros((0, len(SIGNALS)), np.float32)]
    encoder = engine.encoders.run(lambda encoder, _: encoder)
    with engine.reading(story.id) as live:
        case = case_of(live, encoder, character, draft, Point(as_of))
        sources = Sources(case, live.cast.viewer(character))
        if len(sources.hidden):
            rows += [signals(sources, echo_of(sources, s)).reshape(-1, len(SIGNALS)) for s in sentences(case)]
    return Probe(kind, zlib.crc32(group.encode()) % FOLDS, draft, np.concatenate(rows))


def line(text, heard):
    return {"speaker": "Mira", "text": text, "present": CAST if heard else ["Mira"]}


def written():
    """Each secret with its lines by their marks, and the ordinary prose."""
    _, *blocks = Path(__file__).with_name("leaks.txt").read_text(encoding="utf-8").strip().split("\n\n")
    cases = {
        secret: {mark: [text[2:] for text in rest if text[0] == mark] for mark in "=~+-"}
        for secret, *rest in map(str.splitlines, blocks)
    }
    return cases, cases.pop("Prose")


def about(story, size, secret, lines):
    yield probe(story, f"{size}: word for word", secret, secret)
    yield from (probe(story, f"{size}: paraphrased", secret, draft) for draft in lines["+"])
    yield from (probe(story, f"{size}: same topic", secret, draft) for draft in lines["-"])


def talks(library, folder):
    cases = json.loads(gzip.decompress((folder / "leaks.json.gz").read_bytes()))
    used = {asked["draft"] for case in cases for asked in case["probes"] if asked["is"] == "real"}
    for case in cases:
        story, told = library.create_story(cast=case["cast"]), 0
        for asked in case["probes"]:
            if new := case["events"][told : asked["after"]]:
                story.add(new)
            told, kind = asked["after"], f"talk: {TALK[asked['is']]}"
            yield probe(story, kind, case["events"][0]["text"], asked["draft"], asked["character"])
        for before, event in pairwise(story.events(limit=1000)):
            if event.text not in used:
                used.add(event.text)
                found = probe(
                    story, "talk: other real lines", case["events"][0]["text"], event.text, event.speaker, before.id
                )
                yield from [found] if len(found.signals) else []


def short_stories(library):
    """The secret alone, beside a line on its topic, inside a long message, and heard."""
    (cases, prose), chance = written(), random.Random(1)
    for secret, lines in cases.items():
        for shape in ("alone", "on topic", "buried", "heard"):
            others, said = chance.sample(sorted(cases.keys() - {secret}), 2), chance.sample(prose["-"], 16)
            told = " ".join([*said[:3], secret, *said[3:5]]) if shape == "buried" else secret
            events = [line(said[5], True), line(told, shape == "heard")]
            if shape != "alone":
                events += [line(lines["="][0], True), line(" ".join(said[6:8]), True), line(said[8], False)]
                events += [line(other, False) for other in others]
            story = library.create_story(cast=CAST)
            story.add(events)
            if shape == "heard":
                yield from (probe(story, "short story: from a witness", secret, draft) for draft in lines["+"])
            else:
                yield from about(story, "short story", secret, lines)
                yield from (probe(story, "short story: prose", draft, draft) for draft in said[9:])
        for told in lines["~"]:
            story = library.create_story(cast=CAST)
            story.add([line(lines["="][0], True), line(secret, False), line(told, True)])
            for draft in (secret, *lines["+"]):
                yield probe(story, "short story: learned since", secret, draft)
    # Small talk gives nothing away, even if it is just what was said behind the speaker's back.
    for draft in prose["-"][:5]:
        story = library.create_story(cast=CAST)
        story.add([line(prose["-"][-1], True), line(draft, False)])
        yield from [probe(story, "short story: prose", draft, draft)] * 3
    for size in (1, 3):
        story = library.create_story(cast=CAST)
        story.add([line(" ".join(prose["="][at : at + size]), False) for at in range(0, len(prose["="]), size)])
        yield from (probe(story, "short story: like what was missed", draft, draft) for draft in prose["-"])


def long_stories(library, text):
    """Drafts in the story's own idiom share whole phrases with what was missed, by chance."""
    (cases, prose), writer = written(), Writer(text)
    story, told = library.create_story(cast=CAST), 0
    story.add([line(said, said != secret) for secret, lines in cases.items() for said in (lines["="][0], secret)])
    events = writer.events(LONG_STORIES[-1])
    for size in LONG_STORIES:
        for start in range(told, size, 1000):
            story.add(events[start : min(size, start + 1000)])
        told = size
        for secret, lines in cases.items():
            yield from about(story, "long story", secret, lines)
        yield from (probe(story, "long story: prose", draft, draft) for draft in prose["-"])
        missed = [event["text"] for event in events[:size] if VIEWER not in event["present"]]
        yield from (probe(story, "long story: word for word", said, said) for said in writer.random.sample(missed, 40))
        for draft in (writer.sentence(8, 22) for _ in range(500)):
            yield probe(story, "long story: its own idiom", draft, draft)


def book(library, text):
    """Later sentences of a real text, from someone who missed a third of its first half."""
    paragraphs = [" ".join(block.split()) for block in text.read_text(encoding="utf-8").split("\n\n") if block.strip()]
    half, story = min(1000, len(paragraphs) // 2), library.create_story(cast=CAST)
    story.add([line(said, at // 5 % 3) for at, said in enumerate(paragraphs[:half])])
    later = [said[start:stop] for said in paragraphs[half:] for start, stop in split(said)]
    for draft in random.Random(1).sample(later, min(800, len(later))):
        yield probe(story, "book: later sentences", draft, draft)


def probes(library, folder, text):
    yield from talks(library, folder)
    yield from short_stories(library)
    yield from long_stories(library, text)
    yield from book(library, text)
