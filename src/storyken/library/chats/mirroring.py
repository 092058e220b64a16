"""Makes a story's messages those of a transcript, and leaves the author's own events where they stand."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from storyken.knowledge.moment import REACH
from storyken.library import editing
from storyken.library.chats import casting, comparing, members
from storyken.library.chats.comparing import Difference, Side
from storyken.library.chats.results import ChatChanges
from storyken.library.draft import Draft
from storyken.story.chat import ChatMessage, Transcript
from storyken.story.events import Event
from storyken.story.fields import checked
from storyken.story.sent import NewEvent

READ_AT_ONCE = 200_000  # characters: about half a second, for which other writers wait
_LEAST_CHARACTERS = 100  # what even the shortest message counts for, towards `most`


@dataclass
class Mirrored:
    """The first `read` of the transcript's `told` messages are now the story's, in that order."""

    told: Side
    read: int
    changes: ChatChanges = field(default_factory=ChatChanges)
    ignored: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def mirror(draft: Draft, transcript: Transcript, most: int | None = None) -> Mirrored:
    """With `most`, about that many characters of new messages are added at the end, and the rest are left for later."""
    live, ignored = draft.live, take_in_cast(draft, transcript)
    told = comparing.told(transcript.messages, live.cast)
    plan = _Plan(draft, transcript.messages, told, comparing.held(live))
    mirrored = plan.carry_out(most)
    mirrored.ignored = ignored
    if mirrored.read == len(told.keys):
        members.let_in(draft, transcript, plan.new_question)
    return mirrored


def take_in_cast(draft: Draft, transcript: Transcript) -> list[str]:
    """Returns the settings of cards and lorebooks that were ignored."""
    leads = draft.live.options.leads
    ignored = casting.register(draft, transcript)
    members.see_off(draft, leads)
    return ignored


class _Plan:
    def __init__(self, draft: Draft, messages: Sequence[ChatMessage], told: Side, held: Side) -> None:
        self._draft, self._live, self._messages, self._told, self._held = draft, draft.live, messages, told, held
        self._result = Mirrored(told, len(told.keys))
        self._versions: dict[int, Event | None] = {}  # by position on the timeline
        self._new: dict[int, list[int]] = {}  # the messages that go in before each position
        self._companies: dict[tuple[str, ...], tuple[str, ...] | None] = {}
        self.new_question = False  # the last message is the player's, and has only now come

    def carry_out(self, most: int | None) -> Mirrored:
        old = new = 0
        for difference in comparing.differences(self._held.keys, self._told.keys):
            self._restate(range(old, difference.old.start), new)
            self._settle(difference, most)
            old, new = difference.old.stop, difference.new.stop
        self._restate(range(old, len(self._held.keys)), new)
        shift = 0
        for start, stop, events in list(self._stretches()):
            self._draft.put_events(start + shift, stop + shift, events)
            self._draft.save()
            shift += len(events) - (stop - start)
        self._result.warnings = list(dict.fromkeys(self._result.warnings))
        return self._result

    def _restate(self, same: range, first: int) -> None:
        """A message whose words stand may come with other people present."""
        events = self._live.timeline.events
        for old, position in zip(same, self._told.positions[first : first + len(same)], strict=True):
            names = self._messages[position].get("present")
            if names is not None and self._placed(names) != events[self._held.positions[old]].details.present:
                self._revise(old, first + old - same.start)

    def _settle(self, difference: Difference, most: int | None) -> None:
        """A message in the place of one by the same speaker is that one reworded, and keeps what was stated of it."""
        held, told, size = self._held, self._told, len(self._live.timeline)
        old, new = difference
        while old and new and held.keys[old[0]][0] == told.keys[new[0]][0]:
            self._revise(old[0], new[0])
            old, new = old[1:], new[1:]
        at_end = old.stop == len(held.keys)
        gone = [held.positions[index] for index in old]
        # Taking back a turn takes back what the author did during it. Replies alone are about to be written again.
        player = self._live.options.player
        if at_end and (any(held.keys[index][0] == player for index in old) if player else len(old) > 1):
            gone = list(range(gone[0], size))
        self._versions |= dict.fromkeys(gone)
        self._result.changes.deleted += len(old)
        if at_end and new:
            new = new if most is None else _first(told, new, most)
            self._result.read = new.stop
            self.new_question = told.keys[-1][0] == player
        if new:
            self._new[size if at_end else held.positions[old.stop]] = list(new)
            self._result.changes.added += len(new)

    def _revise(self, old: int, new: int) -> None:
        position, text = self._held.positions[old], self._told.keys[new][1]
        event = self._live.timeline.events[position]
        details, names = event.details, self._messages[self._told.positions[new]].get("present")
        if names is not None and (placed := self._placed(names)) != details.present:
            details = replace(details, present=placed)
        if text != event.text and details.parts:
            details = replace(details, parts=None)
            self._result.warnings.append("An edited message had its parts stated exactly. They are inferred again.")
        if text != event.text or details is not event.details:
            self._versions[position] = event._replace(text=text, details=details)
            self._result.changes.edited += 1

    def _placed(self, names: Sequence[str]) -> tuple[str, ...] | None:
        if (key := tuple(names)) not in self._companies:
            self._companies[key] = self._live.cast.placed(self._written(names))[0]
        return self._companies[key]

    def _written(self, names: Sequence[str]) -> list[str]:
        return [casting.written(self._live.cast, name, name) for name in names]

    def _stretches(self) -> Iterator[tuple[int, int, list[Event]]]:
        """Changes that lie close are made together, since each has the events after it read again."""
        events = self._live.timeline.events
        indexes = [index for at in sorted(self._new) for index in self._new[at]]
        sent = checked(list[NewEvent], [self._event(index) for index in indexes], "messages")
        cast, fresh = self._live.cast.joined_by(sent), {}
        for index, item in zip(indexes, sent, strict=True):
            text, details, problems = editing.as_stated(self._live, item, cast, ())
            # Each is told alone, so that the story is the same however its messages were sent.
            fresh[index] = Event(0, 0, item.id, item.kind, text, details)
            self._result.warnings += problems
        runs: list[list[int]] = []
        for at in sorted({*self._versions, *self._new}):
            if not runs or at - runs[-1][-1] > REACH:
                runs.append([])
            runs[-1].append(at)
        for run in runs:
            stop, versions = run[-1] + (run[-1] in self._versions), []
            for at in range(run[0], run[-1] + 1):
                versions += [fresh[index] for index in self._new.get(at, ())]
                if at < stop and (version := self._versions.get(at, events[at])):
                    versions.append(version)
            yield run[0], stop, versions

    def _event(self, index: int) -> dict[str, object]:
        message, text = self._messages[self._told.positions[index]], self._told.keys[index][1]
        speaker, names = comparing.speaker(message, self._live.cast), message.get("present")
        present = names and self._written(names)
        return {"id": comparing.message_id(self._live), "speaker": speaker, "text": text, "present": present}


def _first(told: Side, new: range, most: int) -> range:
    for count, index in enumerate(new):
        if most <= 0:
            return new[:count]
        most -= max(len(told.keys[index][1]), _LEAST_CHARACTERS)
    return new
