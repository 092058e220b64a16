"""The one gate: (story, viewer, as of) becomes a viewpoint here, and nowhere else."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from storyken.knowledge import claims
from storyken.knowledge.cast import Cast, Viewer
from storyken.knowledge.chronology import happened, recalled, story_order
from storyken.knowledge.controls import Controls, controls
from storyken.knowledge.forgetting import Forgotten, forgettings
from storyken.knowledge.moment import Company
from storyken.knowledge.presence import Presence
from storyken.knowledge.sight import NONE, PartialViews, Sight, for_each_marker, moved_by, sight
from storyken.knowledge.stock import Rule, Stock
from storyken.knowledge.viewpoint import Acquaintances, Bridge, Lore, Person, View, Viewpoint, Withheld
from storyken.knowledge.written import Written, WrittenViews
from storyken.story.columns import Flags, Ints
from storyken.story.events import DISCLOSE, ENTER, LINE, NARRATION, SCENE, TIME
from storyken.story.learned import Learned
from storyken.story.ledger import READER, Claim, Spine, State
from storyken.story.timeline import Timeline, Voice
from storyken.story.world import Entry, KnownBy

_LISTED_STRETCHES = 20
_MOST_IN_GUIDE = 12


@dataclass(frozen=True)
class Gate:
    """The first `told` events of a story, as one viewer may see them."""

    timeline: Timeline
    presence: Presence
    cast: Cast
    stock: Stock  # of the cast's setting
    viewer: Viewer
    told: int
    partial: Callable[[Viewer], PartialViews]
    learned: Learned
    written_views: Callable[[Viewer], WrittenViews]
    replacing: int | None = None  # the position of a reply that is being written again, and so is left out
    hindsight: bool = False  # a character also has the flashbacks that are told later, and happened earlier

    @cached_property
    def controls(self) -> Controls:
        return controls(self.timeline, self.viewer, self.end, self.past, order=self.order)

    @cached_property
    def order(self) -> Ints | None:
        return story_order(self.timeline)

    @cached_property
    def end(self) -> int:
        """How many events the gate's arrays cover."""
        return len(self.timeline) if self.hindsight and self.viewer.character and self.order is not None else self.told

    @property
    def now(self) -> int:
        """The position of the latest event."""
        return self.told - 1 if self.replacing is None else self.replacing - 1

    @cached_property
    def past(self) -> Flags | None:
        """Characters live in story time: in a flashback, they have nothing that comes after it."""
        return happened(self.order, self.told - 1, self.end) if self.viewer.character else None

    @cached_property
    def recalled(self) -> Flags | None:
        """Flashbacks that the story has left. They are known, but say nothing of who is where now."""
        return recalled(self.timeline, self.told, self.end)

    def when(self, event: str | None) -> int:
        """An event's place in story time. None is before everything."""
        position = -1 if event is None else self.timeline.position(event)
        return position if self.order is None or event is None else self.order.item(position)

    def has_happened(self, event: str | None) -> bool:
        """In story time, whether or not it has been told. None always has, and an event that is gone never has."""
        if event is None or event not in self.timeline.by_id or not self.told:
            return event is None
        return self._has_all or self.when(event) <= self.when(self.timeline.events[self.told - 1].id)

    def has_reached(self, event: str | None) -> bool:
        """Whether this viewer's story has got as far as an event, whether or not they perceived it."""
        if event is None or event not in self.timeline.by_id:
            return event is None
        if self._has_all:
            return True
        position = self.timeline.position(event)
        return position < self.end and position != self.replacing and (self.past is None or bool(self.past[position]))

    @cached_property
    def _has_all(self) -> bool:
        return self.told == len(self.timeline) and self.replacing is None and self.order is None

    @cached_property
    def holder(self) -> frozenset[str]:
        """All that stands for this viewer among a claim's holders. Even the author's context has only the reader's."""
        return frozenset({READER}) if self.viewer.role else self.viewer.ids | self.controls.groups

    @cached_property
    def ledger(self) -> tuple[tuple[Claim, ...], State | None]:
        """The claims that the author has given this viewer, and the state that they are in."""
        setting, character = self.cast.setting, self.viewer.character
        state = claims.state_in_force(self, character.id) if character and setting.states else None
        return claims.for_context(self), state

    @cached_property
    def _lived(self) -> Sight:
        return self._by_rule(self.controls)

    @cached_property
    def forgotten(self) -> list[Forgotten]:
        """What the story itself made the viewer forget."""
        return forgettings(self.timeline, self.cast, self.viewer, self.controls, self._lived.text, self.learned)

    @cached_property
    def by_rule(self) -> Sight:
        """The views that the rules make, before any that a model or a person wrote takes their place."""
        lost = {self.timeline.number.values.item(at): False for item in self.forgotten for at in item.lost}
        return self._by_rule(replace(self.controls, events=self.controls.events | lost)) if lost else self._lived

    @cached_property
    def written(self) -> Written | None:
        if self.viewer.role or not self.timeline.written.values[: self.end].any():
            return None
        return self.written_views(self.viewer).over(self.by_rule)

    @cached_property
    def sight(self) -> Sight:
        return self.written.sight if self.written else self.by_rule

    @cached_property
    def positions(self) -> Ints:
        """Where on the timeline each of the viewer's views is."""
        return np.flatnonzero(self.sight.text != NONE)

    def _by_rule(self, ruled: Controls) -> Sight:
        seen = sight(self.timeline, self.presence, self.cast, self.viewer, self.end, ruled, self.partial(self.viewer))
        if self.recalled is not None:
            seen.missed[self.recalled] = False
        if self.past is not None:
            seen.text[~self.past], seen.missed[~self.past], seen.there[~self.past] = NONE, False, True
        if self.replacing is not None:
            seen.text[self.replacing], seen.missed[self.replacing], seen.there[self.replacing] = NONE, False, True
        return seen

    def knows(self, known_by: KnownBy, owner: str | None) -> bool:
        return self.rule(known_by, owner)

    @cached_property
    def rule(self) -> Rule:
        """`knows`, in a form that can outlive the gate without keeping its arrays."""
        return partial(_knows, self.viewer, self.controls.groups)

    def knows_entry(self, entry: Entry) -> bool:
        ruled = self.controls.entries.get(entry.id)
        return self.knows(entry.known_by, entry.owner) if ruled is None else ruled

    @cached_property
    def entries_known(self) -> Flags:
        """`knows_entry`, for each of the setting's entries."""
        known = self.stock.passing(self.rule)
        for entry, ruled in self.controls.entries.items():
            if entry in self.stock.places:
                known[self.stock.places[entry]] = ruled
        return known

    def lore(self) -> Lore:
        setting = self.cast.setting
        people = Acquaintances(setting.characters, self.rule)
        memories = [memory for memory in setting.memories.values() if memory.character in self.viewer.ids]
        held, state = self.ledger
        entries = self.stock.picked(self.entries_known, frozenset(claim.id for claim in held))
        spine = self.viewer.character.spine if self.viewer.character else None
        return Lore(entries, people, _bearing(spine, state), memories)

    def viewpoint(self, known: Lore) -> Viewpoint:
        timeline, viewer, seen, positions = self.timeline, self.viewer, self.sight, self.positions
        kind, text = timeline.kind.values[positions], seen.text[positions]
        bygone = np.zeros(len(positions), bool) if self.recalled is None else self.recalled[positions]
        lived = np.flatnonzero(seen.there[positions] & ~bygone)
        voice, voices = self._voices(positions, known)
        after_gap, away = self._gaps(positions, kind)
        arrives, bridge = self._bridges(positions, lived)

        def view(index: int) -> View:
            event, speaker = timeline.events[positions.item(index)], voices.get(voice.item(index))
            own = speaker is not None and speaker.id in viewer.ids and event.kind != "disclose"
            return View(
                event.id, event.kind, speaker.name if speaker else None, timeline.texts.values[text[index]], own
            )

        def beside(position: int) -> list[Person]:
            return self._recognised(self._visible(self._company(position)), known, voices.values())

        def bridged(index: int) -> Bridge:
            return bridge(index)._replace(company=beside(positions.item(index)))

        company, apart = self._latest_company(positions, lived)
        return Viewpoint(
            viewer=viewer,
            view=view,
            text=text,
            kind=kind,
            voice=voice,
            voices=voices,
            after_gap=after_gap,
            away=away,
            ends_flashback=bygone & ~np.append(bygone[1:], False)[: len(bygone)],
            arrives=arrives,
            bridge=bridged,
            company=self._recognised(company, known, voices.values()),
            apart=apart,
            unaware=self._guide(positions, company) if viewer.role == "narrator" else lambda _: ([], []),
            player=self.cast.options.player,
            lore=known,
        )

    def withheld(self) -> Withheld:
        passages = np.flatnonzero(self.timeline.kind.values[: self.end] <= NARRATION)
        missed = self.sight.missed[passages]
        edges = np.flatnonzero(np.diff(missed, prepend=False, append=False)).reshape(-1, 2)
        events, latest = self.timeline.events, edges[-_LISTED_STRETCHES:].tolist()
        parted = ~missed & (self.sight.text[passages] != self.timeline.text.values[passages])
        return Withheld(
            int(missed.sum()),
            [(events[passages[a]].id, events[passages[b - 1]].id, b - a) for a, b in latest],
            [events[at].id for at in passages[parted][-_LISTED_STRETCHES:].tolist() if at != self.replacing],
            self.stock.picked(~self.entries_known),
        )

    def _voices(self, positions: Ints, known: Lore) -> tuple[Ints, dict[int, Person]]:
        voice = self.timeline.voice.values[positions]
        heard = {code: self.timeline.voices.values[code] for code in np.flatnonzero(np.bincount(voice)).tolist()}
        voices = {code: person for code, spoken in heard.items() if (person := self._person(spoken, known))}
        # Lines from before and after a rename are in one voice.
        codes = {(person.id, person.name): code for code, person in voices.items()}
        if len(codes) == len(voices):
            return voice, voices
        same = np.arange(max(heard) + 1)
        same[list(voices)] = [codes[person.id, person.name] for person in voices.values()]
        return same[voice], {code: voices[code] for code in codes.values()}

    def _gaps(self, positions: Ints, kind: Ints) -> tuple[Flags, bool]:
        """Which views come after something missed, and whether anything has been missed since the last."""
        missed = self.sight.missed.cumsum()
        before = np.append(missed[positions], missed[-1] if self.end else 0)
        # A heading found on arrival, or a disclosure during an absence, stands after the gap: one absence is one gap.
        floating = ~self.sight.there[positions] & (kind == SCENE)
        floating |= (kind == DISCLOSE) & (np.diff(before[:-1], prepend=0) > 0)
        if floating.any():
            anchors = np.flatnonzero(np.append(~floating & (kind != DISCLOSE), True))
            moved = np.flatnonzero(floating)
            before[moved] = before[anchors[anchors.searchsorted(moved)]]
            before = np.maximum.accumulate(before)
        gaps = np.diff(before, prepend=0) > 0
        return gaps[:-1], bool(gaps[-1])

    def _bridges(self, positions: Ints, lived: Ints) -> tuple[Flags, Callable[[int], Bridge]]:
        """Which views are the first after an absence or an entrance, and what to say there."""
        timeline, there, at = self.timeline, self.sight.there, positions[lived]
        kind = timeline.kind.values[: self.end]
        absent = ~there & (((kind <= NARRATION) & ~timeline.silent.values[: self.end]) | (kind == TIME))
        if self.recalled is not None:
            absent &= ~self.recalled
        returned = np.diff(absent.cumsum()[at], prepend=0) > 0

        def comes(position: int) -> bool:
            return not self.viewer.ids.isdisjoint(moved_by(timeline.events[position], self.presence, position))

        entered = kind[at] == ENTER
        entered[entered] = for_each_marker(timeline, self.presence, at[entered], comes)
        returned |= entered
        arrives = np.zeros(len(positions), bool)
        arrives[lived[returned]] = True

        def bridge(index: int) -> Bridge:
            order = int(lived.searchsorted(index))
            left, position = at.item(order - 1) + 1 if order else 0, at.item(order)
            forgotten = there[:position] & self.sight.missed[:position] if not order else None
            first = forgotten is not None and not forgotten.any()
            seconds = 0 if not order else int(timeline.seconds.values[left:position][absent[left:position]].sum())
            lost = np.flatnonzero(absent[left:position])[:1].tolist() if order else []
            woke = any(not self.viewer.ids.isdisjoint(self._company(left + at).asleep) for at in lost)
            note = timeline.texts.values[self.sight.text[position]] if entered[order] else None
            return Bridge(first, woke, seconds, (), note)

        return arrives, bridge

    def _company(self, position: int) -> Company:
        return self.presence.companies.values[int(self.sight.company[position])]

    def _visible(self, company: Company) -> frozenset[str]:
        """Nobody sees who is listening at the door, and the listener does not see who is inside."""
        return company.here | company.asleep if self.viewer.ids.isdisjoint(company.hearing) else frozenset()

    def _latest_company(self, positions: Ints, lived: Ints) -> tuple[frozenset[str], bool]:
        """Who was with the viewer at the end of their last view, and whether they have parted since."""
        last = positions.item(lived[-1]) if len(lived) else -1
        since = bool((self.sight.missed[last + 1 :] & ~self.sight.there[last + 1 :]).any())
        if last < 0:
            return frozenset(() if since else self.cast.pair or ()), since
        told = self.presence.before(last + 1)
        after = told.after or Company()
        gone = (told.during.here | told.during.asleep) - after.here - after.asleep
        apart = not self.cast.options.shared_history and not self.viewer.ids.isdisjoint(gone)
        return self._visible(self._company(last)) - gone, since or apart

    def _guide(self, positions: Ints, company: Iterable[str]) -> Callable[[int], tuple[list[str], list[str]]]:
        """For the narrator: who of those present knows nothing of a view, and who knows only part."""
        ids = sorted(self.cast.characters.keys() & company, key=lambda person: self.cast.characters[person].name)
        viewers = [self.cast.viewer(person) for person in ids[:_MOST_IN_GUIDE]]
        others: Mapping[str, Ints] = {
            viewer.name: replace(self, viewer=viewer, hindsight=False).sight.text for viewer in viewers
        }

        def unaware(index: int) -> tuple[list[str], list[str]]:
            position = positions.item(index)
            if self.timeline.kind.values[position] not in (LINE, NARRATION, DISCLOSE):
                return [], []
            views = {
                name: text[position] for name, text in others.items() if text[position] != self.sight.text[position]
            }
            return [name for name in views if views[name] == NONE], [name for name in views if views[name] != NONE]

        return unaware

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


def _knows(viewer: Viewer, groups: set[str], known_by: KnownBy, owner: str | None) -> bool:
    if known_by == "everyone" or viewer.role == "author":
        return True
    if known_by == "owner":
        return owner in viewer.ids
    return known_by != "author" and not (viewer.ids.isdisjoint(known_by) and groups.isdisjoint(known_by))


def _bearing(spine: Spine | None, state: State | None) -> list[str]:
    """Never the hidden desire, the warnings or the lists of knowledge, which may name secrets."""
    said = (
        {"You want": spine.goal, "You fear": spine.fear, "You believe": spine.lie, "Your voice": spine.voice}
        if spine
        else {}
    )
    if state:
        said |= {"As you are now": state.disposition, "How you speak now": " ".join(state.voice_rules)}
    return [f"{label}: {text}" for label, text in said.items() if text.strip()]
