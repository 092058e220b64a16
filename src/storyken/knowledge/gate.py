"""The one gate: (story, viewer, as of) becomes a viewpoint here, and nowhere else."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from storyken.knowledge.cast import Cast, Viewer
from storyken.knowledge.presence import Presence
from storyken.knowledge.viewpoint import Lore, Person, View, Viewpoint, Withheld
from storyken.story.columns import Flags
from storyken.story.events import NARRATION, NOTE, SCENE
from storyken.story.timeline import Timeline, Voice
from storyken.story.world import Character, KnownBy, Setting

_LISTED_STRETCHES = 20


def knows(viewer: Viewer, known_by: KnownBy, owner: str | None) -> bool:
    if known_by == "everyone" or viewer.role == "author":
        return True
    if known_by == "owner":
        return owner in viewer.ids
    return known_by != "author" and not viewer.ids.isdisjoint(known_by)


def lore(setting: Setting, viewer: Viewer) -> Lore:
    def person(character: Character) -> Person:
        sheet = {title: p.text for title, p in character.sheet.items() if knows(viewer, p.known_by, character.id)}
        return Person(character.id, character.name, character.aliases, character.pronouns, sheet)

    entries = [entry for entry in setting.entries.values() if knows(viewer, entry.known_by, entry.owner)]
    return Lore(entries, {character.id: person(character) for character in setting.characters.values()})


@dataclass(frozen=True)
class Gate:
    """The first `end` events of a story, as one viewer may see them."""

    timeline: Timeline
    presence: Presence
    cast: Cast
    viewer: Viewer
    end: int

    def viewpoint(self, known: Lore) -> Viewpoint:
        timeline, viewer = self.timeline, self.viewer
        kind, witnessed = timeline.kind.values[: self.end], self._witnessed()
        headings = self._headings_found_on_arrival(witnessed)
        positions = np.flatnonzero(witnessed | headings)

        missed = np.cumsum((kind <= NARRATION) & ~witnessed)
        missed_before = missed[positions]
        # A heading found on arrival stands right before the first view of its scene, so one absence is one gap.
        late = np.flatnonzero(headings[positions])
        missed_before[late] = missed_before[late + 1]
        missed_in_all = int(missed[-1]) if self.end else 0

        voice = timeline.voice.values[positions]
        heard = {code: timeline.voices.values[code] for code in np.flatnonzero(np.bincount(voice)).tolist()}
        voices = {code: person for code, spoken in heard.items() if (person := self._person(spoken, known))}
        # Lines from before and after a rename are in one voice.
        codes = {(person.id, person.name): code for code, person in voices.items()}
        if len(codes) < len(voices):
            same = np.arange(max(heard) + 1)
            same[list(voices)] = [codes[person.id, person.name] for person in voices.values()]
            voice, voices = same[voice], {code: voices[code] for code in codes.values()}

        def view(index: int) -> View:
            event, speaker = timeline.events[positions.item(index)], voices.get(voice.item(index))
            own = speaker is not None and speaker.id in viewer.ids
            return View(event.id, event.kind, speaker.name if speaker else None, event.wording, own)

        placed = positions[kind[positions] != NOTE]
        company = self.presence.at(placed[-1]) if len(placed) else () if missed_in_all else self.cast.pair or ()
        return Viewpoint(
            viewer=viewer,
            view=view,
            text=timeline.text.values[positions],
            kind=kind[positions],
            voice=voice,
            voices=voices,
            after_gap=np.diff(missed_before, prepend=0) > 0,
            away=missed_in_all > (missed_before[-1] if len(positions) else 0),
            company=self._recognised(company, known, voices.values()),
            player=self.cast.options.player,
            lore=known,
        )

    def withheld(self) -> Withheld:
        passages = np.flatnonzero(self.timeline.kind.values[: self.end] <= NARRATION)
        missed = ~self._witnessed()[passages]
        edges = np.flatnonzero(np.diff(missed, prepend=False, append=False)).reshape(-1, 2)
        events = self.timeline.events
        return Withheld(
            int(missed.sum()),
            [
                (events[passages[a]].id, events[passages[b - 1]].id, b - a)
                for a, b in edges[-_LISTED_STRETCHES:].tolist()
            ],
            [e for e in self.cast.setting.entries.values() if not knows(self.viewer, e.known_by, e.owner)],
        )

    def _witnessed(self) -> Flags:
        kind = self.timeline.kind.values[: self.end]
        if self.viewer.role in ("author", "narrator"):
            return np.ones(self.end, bool)
        prose: Flags = kind != NOTE
        if self.viewer.role == "reader" or self.cast.options.shared_history:
            return prose
        ids = self.viewer.ids
        there = np.array([not ids.isdisjoint(company.people or ()) for company in self.presence.companies.values])
        witnessed: Flags = there[self.presence.company.values[: self.end]] & prose
        return witnessed

    def _headings_found_on_arrival(self, witnessed: Flags) -> Flags:
        """A scene with no `present` tells its place and date to whoever witnesses any of it."""
        scenes = self.timeline.kind.values[: self.end] == SCENE
        headings: Flags = scenes & ~witnessed & ~self.timeline.given.values[: self.end]
        if headings.any():
            starts = np.flatnonzero(scenes)
            headings[starts] &= np.logical_or.reduceat(witnessed, starts)
        return headings

    def _person(self, voice: Voice, known: Lore) -> Person | None:
        speaker, name = voice
        if speaker is None or name is None:
            return None
        # A newcomer goes by the name on the line itself, which the viewer did perceive.
        return known.people.get(self.cast.identify(speaker)) or Person(speaker, name, (), None, {})

    def _recognised(self, company: Iterable[str], known: Lore, heard: Iterable[Person]) -> list[Person]:
        """Declared characters, and those newcomers whom the viewer has heard speak."""
        strangers = {person.id: person for person in sorted(heard, key=lambda person: person.name)}
        ids = {self.cast.identify(person) for person in company} - self.viewer.ids
        people = [known.people.get(person) or strangers.get(person) for person in ids]
        return sorted(filter(None, people), key=lambda person: (person.name, person.id))
