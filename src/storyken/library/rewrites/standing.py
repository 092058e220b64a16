"""A passage where it stands: whose it is, what it must keep, and what its viewpoint does not know."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from storyken.audit import drift, speech
from storyken.audit.fingerprints import fingerprint, sample
from storyken.audit.screening import Screen, names_in, terms
from storyken.errors import InvalidInputError
from storyken.knowledge import claims
from storyken.knowledge.cast import Viewer
from storyken.knowledge.gate import Gate
from storyken.knowledge.moment import REACH
from storyken.knowledge.sight import NONE
from storyken.library.lenses import Lens
from storyken.library.live import LiveStory
from storyken.story.events import PASSAGES, Event
from storyken.story.ledger import Claim, State
from storyken.story.rewrite import Preserved, Secret
from storyken.story.voice import Fingerprint

NARRATOR = "@narrator"
_OFTEN, _SELDOM = 0.4, 0.1


@dataclass
class Passage:
    """The story is locked. `viewpoint` is None to have it worked out."""

    live: LiveStory
    id: str
    viewpoint: str | None

    def __post_init__(self) -> None:
        self.position = self.live.timeline.position(self.id)
        self.event = self.live.timeline.events[self.position]
        if self.event.kind not in PASSAGES:
            raise InvalidInputError(
                f"Only a line or narration can be rewritten, and {self.id!r} is a {self.event.kind}."
            )
        self.viewer = self._viewer()
        self.key = self.viewer.character.id if self.viewer.character else NARRATOR
        self.speaker = self.viewer.name if self.viewer.character else ""
        self.gate = self._gate(self.viewer)
        self.names = names_in(self.live.cast)

    @cached_property
    def lens(self) -> Lens:
        """Up to the passage, and without it."""
        return self.live.lenses.lens(self.viewer, None, self.id)

    @cached_property
    def state(self) -> State | None:
        return self.gate.ledger[1]

    @cached_property
    def author_only(self) -> list[Secret]:
        """No edit to a receipt lets these into a prompt. The author releases them in the ledger."""
        why, people = "only the author knows it", self.live.cast.characters.values()
        found = [Secret(text=c.text, kind="claim", id=c.id, why=why) for c in self._claims if not c.held_by]
        withheld = (claim for claim in self._claims if claim.cause_withheld and claim.cause.strip())
        found += [Secret(text=claim.cause, kind="claim", why=f"the withheld cause of {claim.id}") for claim in withheld]
        desires = ((c.name, c.spine.desire) for c in people if c.spine and c.spine.desire.strip())
        return found + [Secret(text=desire, kind="sheet", why=f"{name}'s hidden desire") for name, desire in desires]

    def forbidden(self) -> list[Secret]:
        state, name = self.state, self.viewer.name
        barred = self._listed(state.must_not_know, f"{name} must not know it") if state else []
        unsaid = self._listed(state.author_knows, "only the author knows it") if state else []
        return _distinct([*barred, *self.author_only, *unsaid])

    def unknown(self) -> list[Secret]:
        """What the gate keeps from the viewpoint, of the setting and the ledger."""
        gate, setting, why = self.gate, self.live.cast.setting, f"not known to {self.viewer.name}"
        found = [Secret(text=c.text, kind="claim", id=c.id, why=why) for c in self._claims if not claims.holds(gate, c)]
        found += self._listed(self.state.reader_knows, "only the reader knows it") if self.state else []
        found += [Secret(text=entry.text, kind="entry", id=entry.id, why=why) for entry in self.lens.withheld.entries]
        found += [
            Secret(text=part.text, kind="sheet", why=f"{character.name}'s {title}, {why}")
            for character in setting.characters.values()
            for title, part in character.sheet.items()
            if not gate.knows(part.known_by, character.id)
        ]
        forbidden = {secret.text for secret in self.forbidden()}
        return _distinct(secret for secret in found if secret.text not in forbidden)

    def resolved(self, secret: Secret) -> Secret:
        """Words that are the id of a claim, an entry or an event stand for its text."""
        setting, key = self.live.cast.setting, secret.text.strip()
        if secret.kind == "words" and secret.id is None:
            if key in setting.claims:
                return Secret(text=setting.claims[key].text, kind="claim", id=key, why=secret.why)
            if key in setting.entries:
                return Secret(text=setting.entries[key].text, kind="entry", id=key, why=secret.why)
            if (event := self.live.timeline.by_id.get(key)) and event.wording.strip():
                return Secret(text=event.wording, kind="event", id=key, why=secret.why)
        return secret

    @cached_property
    def preserved(self) -> Preserved:
        held = [claim for claim in self._claims if claims.holds(self.gate, claim) and claims.is_valid(self.gate, claim)]
        # Someone who only witnessed a claim has its quote: the author's own wording may say more.
        worded = [(c, c.wording if claims.given(self.gate, c) or not c.quote.strip() else c.quote) for c in held]
        motifs = [secret.text for secret in self._listed(self.state.motifs, "")] if self.state else []
        said = {text for _, text in worded} | {key for claim in held for key in claim.keys}
        screen = Screen((Secret(text=text) for text in (*said, *motifs)), self.names)
        named = {naming.secret.text for naming in screen.namings(self.event.text, self.speaker)}
        touched = [(c, text) for c, text in worded if c.first_seen == self.id or named & {text, *c.keys}]
        own = set(terms(self.event.text)) - self.names
        private = {claim.text for claim in self._claims} - {text for _, text in worded}
        return Preserved.model_construct(
            point_of_view=self._point_of_view(),
            facts=tuple(text for claim, text in touched if claim.kind != "motif"),
            motifs=tuple(
                dict.fromkeys(
                    [text for claim, text in touched if claim.kind == "motif"]
                    + [text for text in motifs if text not in private and not own.isdisjoint(terms(text))]
                )
            ),
            voice=tuple(self._voice()),
        )

    @cached_property
    def _claims(self) -> list[Claim]:
        return [claim for claim in self.live.cast.setting.claims.values() if claim.review == "approved"]

    def _listed(self, lines: Iterable[str], why: str) -> list[Secret]:
        """A state's list, which holds claims' ids or plain sentences."""
        known = self.live.cast.setting.claims
        return [
            Secret(text=known[line].text, kind="claim", id=line, why=why)
            if line in known
            else Secret(text=line, kind="state", why=why)
            for line in lines
        ]

    def _gate(self, viewer: Viewer) -> Gate:
        return self.live.lenses.gate(viewer, self.id)

    def _viewer(self) -> Viewer:
        cast, speaker = self.live.cast, self.event.details.speaker
        chosen = cast.viewer(self.viewpoint) if self.viewpoint else None
        if chosen and chosen.role not in (None, "narrator"):
            raise InvalidInputError(f"The {chosen.role} writes no passages. Choose a character, or the narrator.")
        if speaker:
            if chosen and speaker not in chosen.ids:
                raise InvalidInputError(f"A line is rewritten from its speaker's viewpoint: {cast.name(speaker)}'s.")
            return cast.viewer(cast.identify(speaker))
        if chosen:
            return chosen
        people = {self.live.options.narrator} if self.live.options.narrator else self._thinkers()
        if len(people) == 1 and (person := people.pop()) in cast.characters:
            viewer = cast.viewer(person)
            if self._gate(viewer).sight.text[self.position] != NONE:
                return viewer
        return cast.viewer(NARRATOR)

    def _thinkers(self) -> set[str]:
        """Whose thoughts the passage tells or, failing that, the narration around it in its scene."""

        def thinking(events: Iterable[Event]) -> set[str]:
            narration = (e for e in takewhile(lambda e: e.kind != "scene", events) if e.kind == "narration")
            spans = (span for event in narration for span in event.details.private)
            return {self.live.cast.identify(span.by) for span in spans if span.kind == "thought" and span.by}

        events, at = self.live.timeline.events, self.position
        before, after = events[max(0, at - REACH) : at], events[at : at + REACH]
        return thinking([self.event]) or thinking(reversed(before)) | thinking(after)

    def _point_of_view(self) -> str:
        name = self.viewer.name
        if self.event.kind == "line":
            return f"{name}'s own words and actions, and nobody else's."
        if self.viewer.character is None:
            return "The narrator's, in the same person and tense."
        if self.live.options.narrator in self.viewer.ids:
            return f"{name}'s, in the first person and the same tense."
        return f"{name}'s, in the same person and tense, with nobody else's thoughts."

    def _voice(self) -> Iterator[str]:
        """Measured only from what the viewpoint has heard, and without pet words, which rest on everyone's speech."""
        gate, character = self.gate, self.viewer.character
        if character and character.spine and character.spine.voice.strip():
            yield character.spine.voice
        yield from self.state.voice_rules if self.state else ()
        speakers = speech.said_in(gate, self.position, self.event)
        whole = gate.sight.text == gate.timeline.text.values[: gate.end]
        for person, said in speech.speech(gate, speakers).items():
            lately = next(run for _, run in speech.by_state(gate, person, said) if run[-1] == said[-1])
            samples = [counts for item in lately if whole[item.position] and (counts := sample(item.text))]
            if len(samples) >= drift.LEAST_PASSAGES:
                yield _manner(gate.cast.characters[person].name, fingerprint(samples))


def _manner(name: str, voice: Fingerprint) -> str:
    habits = {
        "often in fragments": voice.fragments >= _OFTEN,
        "often in questions": voice.questions >= _OFTEN,
        "with contractions": voice.contractions is not None and voice.contractions >= _OFTEN,
        "without contractions": voice.contractions is not None and voice.contractions <= _SELDOM,
    }
    length = f"{name} speaks in sentences of about {voice.sentence_length:.0f} words"
    return ", ".join([length, *(habit for habit, has in habits.items() if has)]) + "."


def _distinct(secrets: Iterable[Secret]) -> list[Secret]:
    first: dict[str, Secret] = {}
    for secret in secrets:
        first.setdefault(secret.text, secret)
    return [*first.values()]
