"""Simple typed statements in an English text, by rule: colours, age, handedness, scars, height and deaths."""

import re
from collections.abc import Iterator

from storyken.audit.stated import cues
from storyken.audit.stated.colours import colours, described_as
from storyken.audit.stated.passage import Meant, Passage
from storyken.audit.stated.statement import Statement, stated
from storyken.audit.stated.values import DEAD, STATUS, number
from storyken.knowledge.moment import Company, Moment
from storyken.knowledge.people import People
from storyken.knowledge.perceiving.manner import speech_and_action
from storyken.knowledge.placing import quotes
from storyken.knowledge.placing.prose_cues import words_of

_DYING = re.compile(
    r"die[ds]|dead|death|perish|passed away|his last|her last|drowned|killed|murdered|sl(?:ain|ew)|executed|hanged"
    r"|beheaded|assassinated|corpse|lifeless|the late|funeral|grave|buri[ae]|widow"
)


def statements(text: str, people: People, speaker: str | None = None, narrator: str | None = None) -> list[Statement]:
    """What a text surely states, in order. It is the `speaker`'s line, or else narration whose "I" is the `narrator`.

    Both are characters' ids. A statement that is `spoken` is only a character's word.
    """
    if speaker:
        speech = [span._replace(by=speaker) for span in speech_and_action(text, True) if span.kind != "action"]
    else:
        speech = quotes.attribute(Moment("narration", None, text, Company(), (), 0, people))
    found = read_statements(Passage(text, people, speech, speaker, narrator))
    return [statement for statement in found if statement.sure]


def read_statements(passage: Passage) -> list[Statement]:
    """The doubtful ones too."""
    found = [*colours(passage, cues.heading("features")), *_traits(passage), *_ages(passage), *_deaths(passage)]
    return sorted(
        {(each.start, each.attribute): each for each in found}.values(), key=lambda statement: statement.start
    )


def survivors(passage: Passage) -> set[str]:
    """Who is said to be alive after all."""
    return {meant.person for match, meant in _matches(passage, "survivals") if passage.asserted(match.start())}


def _matches(passage: Passage, name: str) -> Iterator[tuple[re.Match[str], Meant]]:
    for pattern in cues.patterns(name):
        for match in pattern.finditer(passage.masked):
            if meant := passage.meant(match.start("who")):
                yield match, meant


def _traits(passage: Passage) -> Iterator[Statement]:
    for attribute, (source,) in cues.by_attribute("traits").items():
        for match in cues.pattern(rf"\b{source}").finditer(passage.masked):
            named = passage.names.get(match.end() + 1)
            meant = Meant(named.person, True) if named else described_as(passage, match.start())
            if meant and not passage.fancied(match.start()) and not passage.bygone(match.start()):
                meant = Meant(meant.person, meant.sure and attribute != "height")
                yield stated(passage, meant, attribute, match["value"], match.span("value"))
    for match, meant in _matches(passage, "scars") if "scar" in passage.vocabulary else ():
        if passage.asserted(match.start()):
            yield stated(passage, meant, f"scarred {match['part']}", match["value"], match.span("value"))


def _ages(passage: Passage) -> Iterator[Statement]:
    if passage.vocabulary.isdisjoint(cues.numbers()) and not re.search(r"\d", passage.text):
        return
    for match, meant in _matches(passage, "ages"):
        at, years = match.start("value"), number(match["value"])
        rough = match.groupdict().get("rough")
        listed = re.match(r"§+, [\w-]+$", match[0]) and not (
            match["value"].isdecimal() and passage.masked[match.end() :][:1] == ","
        )
        if years and not listed and passage.asserted(match.start("rough") if rough else at) and not passage.bygone(at):
            yield stated(passage, meant, "age", f"about {years}" if rough else str(years), match.span("value"))


def _deaths(passage: Passage) -> Iterator[Statement]:
    lately = (passage, passage.before, passage.before and passage.before.before)
    if any(each and cues.pattern("<a_body>").search(each.text) for each in lately):
        yield from (_death(passage, match, meant, False) for match, meant in _told(passage, "identifications"))
    if not _DYING.search(passage.text.lower()):
        return
    for match, meant in _matches(passage, "mournings"):
        # It is taken for granted, so it survives a denial or a question that is about something else.
        near = passage.leading(match.start())[-4:]
        if not passage.fancied(match.start()) and not cues.phrases("unasserted").within(near):
            past = not {"after", "since", "at"}.isdisjoint(near[-3:]) or match["value"] == "buried"
            yield _death(passage, match, meant, past and passage.asserted(match.start("value")))
    for match, meant in _told(passage, "deaths"):
        said = passage.spoken(match.start())
        # Whoever says "I'm dead" or "you're dead" is alive, and so is whoever hears it.
        if match["who"] not in ("i", "you") and not (said and said.by == meant.person):
            yield _death(passage, match, meant, True)


def _told(passage: Passage, name: str) -> Iterator[tuple[re.Match[str], Meant]]:
    for match, meant in _matches(passage, name):
        sentence = words_of(passage.masked[slice(*passage.sentence(match.start()))])
        if passage.asserted(match.start("value")) and not cues.phrases("figurative").within(sentence):
            yield match, meant


def _death(passage: Passage, match: re.Match[str], meant: Meant, sure: bool) -> Statement:
    death = stated(passage, Meant(meant.person, meant.sure and sure), STATUS, DEAD, match.span("value"))
    return death._replace(spoken=death.spoken or cues.phrases("hearsay").within(passage.leading(match.start())))
