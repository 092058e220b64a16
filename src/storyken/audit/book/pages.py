"""A whole story, read once: its passages in story time, with who says what."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from storyken.audit.anachronisms import year_in
from storyken.audit.canon import canon_of
from storyken.audit.findings import Finding, Proof
from storyken.audit.stated import cues
from storyken.audit.stated.passage import Passage
from storyken.knowledge.gate import Gate
from storyken.knowledge.inferring import moment_of
from storyken.knowledge.people import People
from storyken.knowledge.perceiving.manner import speech_and_action
from storyken.knowledge.placing import quotes
from storyken.knowledge.placing.narrative import read
from storyken.knowledge.placing.prose_cues import prose_cues, words_of
from storyken.story.events import PASSAGES, Event
from storyken.story.inferred import Span
from storyken.story.world import Character

_UNNAMED = 6  # pages for which a newcomer may go without a name
_PRESENTS = ("i am ", "i'm ", "this is ", "name is ")
_YEAR = 365 * 24 * 3600
_NAME = re.compile(r"(?<![\w'’-])[A-Z][a-z]{2,}\b")
_MORTAL = re.compile(
    r"(?:\b(?:said|asked|cried|death of|body of|killed|murdered) ([A-Z][a-z]{2,})\b(?![.'’]? [A-Z]|['’])"
    r"|\b([A-Z][a-z]{2,})(?: said| asked| died| (?:is|was|lay) dead| was killed|['’]s (?:death|eyes|hair|funeral))\b)"
)


@dataclass(frozen=True, eq=False)
class Page:
    """A passage. Pages of one `era` are less than a year or so apart."""

    event: Event
    position: int
    when: int  # its place in story time
    passage: Passage
    scene: int
    heading: Event | None
    year: int | None
    era: int

    def proof(self, words: str) -> Proof:
        return Proof("event", self.event.id, words)

    def name(self, person: str | None) -> str | None:
        character = self.passage.people.characters.get(person) if person else None
        return character.name if character else None

    def voice(self, at: int) -> str | None:
        said = self.passage.spoken(at)
        return self.name(said.by if said else self.passage.speaker)


class Flag(NamedTuple):
    """A finding, whose offsets are in the text of this page."""

    page: Page
    finding: Finding


def pages(gate: Gate) -> list[Page]:
    """In story time. The gate is the author's, of the whole story."""
    told = list(_told(gate))
    shown: set[str] = set()
    for at, page in enumerate(told):
        narrative = read(page.passage.people, page.passage.text)
        names = page.passage.names.values()
        presented = {name.person for name in names if page.passage.masked.endswith(_PRESENTS, 0, name.start)}
        for person in sorted({*narrative.shown, *narrative.addressed, *presented} - shown):
            for earlier in told[max(0, at - _UNNAMED) : at + 1]:
                if earlier.scene == page.scene and person not in (page.passage.narrator, *earlier.passage.arriving):
                    earlier.passage.arriving = [*earlier.passage.arriving, person]
        shown |= narrative.shown
    return sorted(told, key=lambda page: page.when)


def _told(gate: Gate) -> Iterator[Page]:
    cast, canon, people = gate.cast, canon_of(gate.cast), _everyone(gate)
    heading, before, year, scene, era, seconds = None, None, None, 0, 0, 0
    main_era = eras = 0
    for position, event in enumerate(gate.timeline.events):
        details = event.details
        if event.kind == "scene" or details.placing.new_scene:
            scene, before = scene + 1, None
        dated = year_in(event) if event.kind == "scene" else None
        if event.kind == "scene":
            heading, eras = event, eras + bool(details.flashback)
            era = eras if details.flashback else main_era
        seconds += details.seconds or 0
        opening = words_of(event.text[:120]) if event.kind in ("scene", "time", "narration") else []
        if seconds >= _YEAR or (year and dated and dated != year) or cues.phrases("years_pass").within(opening):
            eras, seconds = eras + 1, 0
            era, main_era = eras, eras if era == main_era else main_era
        year = year if dated is None else dated
        if event.kind in PASSAGES:
            text, speaker = _in_character(event), details.speaker and cast.identify(details.speaker)
            speech = [s._replace(by=s.by and cast.identify(s.by)) for s in _speech(gate, people, position, text)]
            teller = cast.options.narrator if event.kind == "line" else speaker or cast.options.narrator
            speaker = speaker if event.kind == "line" else None
            before = Passage(text, people, speech, speaker, teller, None, before, canon.things(text))
            when = position if gate.order is None else gate.order.item(position)
            yield Page(event, position, when, before, scene, heading, year, era)


def _everyone(gate: Gate) -> People:
    """The cast, and those with too small a part for it. One who never speaks may still die."""
    cast, texts = gate.cast, [event.text for event in gate.timeline.events if event.kind in PASSAGES]
    names = Counter(name for text in texts for name in _NAME.findall(text))
    lower = {word for text in texts for word in text.split() if word.islower()}
    mortal = {found[1] or found[2] for text in texts for found in _MORTAL.finditer(text)}
    extras = [
        Character.model_construct(id=cast.newcomer(name), name=name)
        for name in sorted(mortal)
        if names[name] > 1
        and name.lower() not in lower
        and name.lower() not in prose_cues().not_names | prose_cues().titles
        and not cast.roster.matching(name)
    ]
    return People([*cast.characters.values(), *extras], cast.options.player, cast.newcomer)


def _in_character(event: Event) -> str:
    text = event.text
    for start, stop, kind, *_ in event.details.private:
        if kind == "ooc":
            text = text[:start] + " " * (stop - start) + text[stop:]
    return text


def _speech(gate: Gate, people: People, position: int, text: str) -> Sequence[Span]:
    """What is quoted and not spoken, such as a letter, is nobody's speech, and is not narration either."""
    event = gate.timeline.events[position]
    details = event.details
    if details.parts is not None or event.kind == "line":
        spans = speech_and_action(text, True) if details.parts is None else details.parts
        return [span._replace(by=span.by or details.speaker) for span in spans if span.kind not in ("action", "ooc")]
    utterances = read(people, text).utterances
    if not utterances:
        return ()
    moment = moment_of(gate.timeline, gate.presence, gate.cast, position, "narration", None, text)
    speakers = {span.start: span.by for span in quotes.attribute(moment)}
    return [Span(start, stop, "speech", speakers.get(start)) for start, stop, _ in utterances]
