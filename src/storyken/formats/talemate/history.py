"""A scene's history, disclosures and grants, as events."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping
from itertools import accumulate
from typing import Any

from storyken.errors import InvalidInputError
from storyken.formats.talemate.document import Document, Message, Rule
from storyken.formats.talemate.setting import PREFIX, Cast, entry_id, spoken
from storyken.formats.tavern.fields import Ignored, short
from storyken.story import clock
from storyken.story.chat import digest, story_text
from storyken.story.fields import checked
from storyken.story.sent import NewEvent

Fields = dict[str, Any]

_HIDDEN = 1
_TRANSITION = "character_transition"
_ASIDES = ("director", "reinforcement", "context_investigation")


class History:
    """An event's id is a fingerprint of all that it states, so that a later save can be compared with this one."""

    def __init__(self, scene: Document, cast: Cast, entries: Container[str], ignored: Ignored) -> None:
        self._scene, self._cast, self._entries, self._ignored = scene, cast, entries, ignored
        self._seen, self._of_message = Counter[str](), dict[str, str]()
        self._there: set[str] = set()
        self.events: list[NewEvent] = []
        disclosures = self._disclosures()
        if intro := story_text(scene.intro):
            first = next((m.present for m in scene.history[:1] if m.typ != _TRANSITION), None)
            self._add({"text": intro, "present": first and cast.ids(first)}, "intro")
        for at, message in enumerate([None, *scene.history]):
            if message and (fields := self._message(message)):
                self._add(fields, f"history[{at - 1}]")
                self._of_message[str(message.id)] = self.events[-1].id or ""
            for fields in disclosures[at]:
                self._add(fields, "disclosure")
        for fields in self._closing():
            self._add(fields, "world_state.knowledge")

    def _add(self, fields: Fields, where: str) -> None:
        self._seen[mark := digest(repr(fields))] += 1
        event: NewEvent = checked(NewEvent, {"id": f"{PREFIX}{mark}.{self._seen[mark]}", **fields}, where)
        self.events.append(event)
        if event.kind == "leave":
            self._there.difference_update(event.who or ())
        elif event.kind in ("line", "narration", "enter"):
            self._there.update(filter(None, [event.speaker, *(event.present or event.who or ())]))

    def _message(self, message: Message) -> Fields | None:
        if message.typ == _TRANSITION:
            return self._transition(message)
        name, text = spoken(message)
        speaker, text = self._cast.ids([name]), story_text(text)
        present = None if message.present is None else self._cast.ids(message.present)
        if message.visibility and (allowed := self._cast.audience(message.visibility, speaker)) is not None:
            present = [person for person in allowed if present is None or person in present]
        hidden = message.hidden or message.flags & _HIDDEN
        if message.typ == "time" and not hidden and (seconds := clock.read(message.ts)) is not None:
            return {"kind": "time", "text": text, "duration": seconds, "present": present}
        if not text or message.typ not in ("character", "narrator", "time", *_ASIDES):
            self._ignored.note(f"messages of the type {short(message.typ)[:40]}" if text else "empty messages")
            return None
        if hidden or message.typ in _ASIDES:
            return {"kind": "note", "text": message.message.strip()}
        kind = "line" if speaker else "time" if message.typ == "time" else "narration"
        return {"kind": kind, "speaker": speaker[0] if speaker else None, "text": text, "present": present}

    def _transition(self, message: Message) -> Fields | None:
        if not (who := self._cast.ids([message.character_name])):
            return None
        if message.kind == "activated":
            return {"kind": "enter", "who": who, "text": message.arrival_note}
        return {"kind": "leave", "who": who}

    def _disclosures(self) -> defaultdict[int, list[Fields]]:
        """By how many messages come before each."""
        history, placed = self._scene.history, defaultdict[int, list[Fields]](list)
        # Where ids are out of order, it comes after the last message that is inside its boundary.
        least = list(accumulate((message.id or 0 for message in reversed(history)), min))[::-1]
        for told in self._scene.knowledge.disclosures:
            people = self._cast.audience(told.audience, []) if told.audience else []
            who = [character.id for character in self._cast.characters] if people is None else people
            if who and told.text.strip():
                at = len(history) if told.message_id_boundary is None else bisect_right(least, told.message_id_boundary)
                placed[at].append({"kind": "disclose", "who": who, "text": told.text})
            else:
                self._ignored.note("disclosures to nobody")
        return placed

    def _closing(self) -> Iterator[Fields]:
        """The file does not say since when these have held, so they hold from its end."""
        if self._scene.active_characters is not None:
            active = {*self._cast.ids(self._scene.active_characters), *filter(None, [self._cast.player])}
            for kind, people in (("leave", self._there - active), ("enter", active - self._there)):
                if people:
                    yield {"kind": kind, "who": sorted(people)}
        for rule in self._scene.world_state.knowledge:
            if (who := self._cast.ids([rule.character])) and (target := self._target(rule)):
                yield {"kind": "learn" if rule.kind == "grant" else "never_learn", "who": who, **target}

    def _target(self, rule: Rule) -> Fields | None:
        target = rule.target.get("id") if isinstance(rule.target, Mapping) else rule.target
        for key in (str(target), str(target).partition(":")[2]) if isinstance(target, str | int) else ():
            if entry_id(key) in self._entries:
                return {"entry": entry_id(key)}
            if key in self._of_message:
                return {"events": [self._of_message[key]]}
        if rule.kind != "grant":
            raise InvalidInputError(
                f"world_state.knowledge: {rule.character[:40]!r} must not know {str(rule.target)[:60]!r}, which is no "
                "world entry or message here. Leaving that out could tell them, so correct or remove it."
            )
        self._ignored.note("grants of something that is not in the scene")
        return None
