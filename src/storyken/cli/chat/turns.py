"""The player's lines, the replies to them, and taking those back."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from storyken import Moved, Story, StoryEvent
from storyken.cli.chat.addressing import NARRATOR, Cast
from storyken.cli.report import Report
from storyken.cli.shell import Shell
from storyken.cli.speaking import speak
from storyken.errors import InvalidInputError, NotFoundError

_RECENT = 50


class Turns:
    """`owed` holds the replies still to be written, each as who speaks and the event that it replaces, if any."""

    def __init__(self, shell: Shell, story: Story, player: str, to: Sequence[str], options: Mapping[str, Any]) -> None:
        self.shell, self.story, self.player, self._options = shell, story, player, options
        self._to = [self.cast().chosen(name) for name in to]
        self.owed: list[tuple[str, str | None]] = []
        self._marks: list[int] = []  # the revision before each step
        self._revision = 0
        self._anchor: str | None = None

    def cast(self) -> Cast:
        return Cast(self.story.characters.list(), self.player)

    def recent(self) -> list[StoryEvent]:
        """The latest events. A long story is listed in full only once."""
        try:
            events = self.story.events(self._anchor)
        except NotFoundError:
            events = []
        events = events or self.story.events()
        if len(events) > _RECENT:
            self._anchor = events[-_RECENT - 1].id
        return events[-_RECENT:]

    def say(self, typed: str) -> None:
        """Typing an unanswered line again asks for its replies, and does not add it twice."""
        picked, text = self.cast().picked(typed)
        line = self._unanswered()
        with self._step(new=not (line and text in ("", line.text))):
            if text and not (line and line.text == text):
                added = self.story.add({"speaker": self.player, "text": text})
                self.shell.show(Report(added, (), added.warnings))
                line = added[0]
            self._owe(line, picked)
            self._pay()

    def retry(self) -> None:
        with self._step(new=False):
            if not self.owed:
                if not (line := self._unanswered()):
                    raise InvalidInputError("Nothing is waiting for a reply. To have the last one again, /regenerate.")
                self._owe(line, [])
            self._redo_failed_views()
            self._pay()

    def narrate(self, text: str) -> None:
        with self._step():
            if text:
                added = self.story.add({"text": text})
                self.shell.show(Report(added, (), added.warnings))
            self.owed = [] if text else [(NARRATOR, None)]
            self._pay()

    def regenerate(self) -> None:
        if self._unanswered():
            return self.retry()
        reply = self._last_reply()
        with self._step():
            self.owed = [(self.cast().chosen(reply.speaker) if reply.speaker else NARRATOR, reply.id)]
            return self._pay()

    def edit(self, text: str) -> StoryEvent:
        with self._step():
            revised = self.story.revise(self._last_reply().id, text, parts=None)
        self.owed = [(person, replacing) for person, replacing in self.owed if not replacing]
        return revised.event

    def undo(self) -> Moved:
        """This chat's latest step. Before those, or if the story was changed elsewhere, the last exchange."""
        self.owed = []
        self._catch_up()
        moved = self.story.restore(self._marks.pop()) if self._marks else self._rewind()
        self._revision = moved.revision
        return moved

    def _rewind(self) -> Moved:
        self._anchor = None
        if not (events := self.story.events()):
            raise InvalidInputError("There is nothing to undo.")
        cut = len(events) - 1
        while cut and events[cut].kind == "line" and events[cut].speaker != self.player:
            cut -= 1
        if not self._is_players(events[cut]):
            cut = len(events) - 1
        return self.story.rewind(events[cut - 1].id if cut else None)

    def _owe(self, line: StoryEvent | None, picked: list[str]) -> None:
        cast = self.cast()
        people = picked or self._to or (cast.answering(line, self.recent()) if line else [])
        if line and (away := [p for p in people if p != NARRATOR and cast.name(p) not in line.present]):
            self.story.correct(line.id, add=away)
        self.owed = [(person, None) for person in people]
        if not people:
            self.shell.note("Nobody is here to answer. Type @Name to say that to someone, or /narrate.")

    def _redo_failed_views(self) -> None:
        """A reply cannot be written while a view of its speaker's has failed."""
        cast = self.cast()
        names = {cast.name(person) for person, _ in self.owed}
        failed = [view for view in self.story.views.unfinished() if view.state == "failed" and view.character in names]
        for event in dict.fromkeys(view.event for view in failed):
            self.story.views.redo(event)

    def _pay(self) -> None:
        while self.owed:
            person, replacing = self.owed[0]
            replying = self.story.stream_reply(person, replacing=replacing, **self._options)
            try:
                speak(self.shell, replying, f"{self.cast().name(person)}: ")
            finally:
                if replying.reply:
                    del self.owed[0]

    def _is_players(self, event: StoryEvent) -> bool:
        return event.kind == "line" and event.speaker == self.player

    def _unanswered(self) -> StoryEvent | None:
        return next(filter(self._is_players, self.recent()[-1:]), None)

    def _last_reply(self) -> StoryEvent:
        for event in reversed(self.recent()):
            if event.kind in ("line", "narration") and not self._is_players(event):
                return event
        raise InvalidInputError("There is no reply yet.")

    def _catch_up(self) -> int:
        """Restoring a mark would also take back whatever another program has changed since."""
        if (revision := self.story.history(1)[-1].revision) != self._revision:
            self._marks, self._revision = [], revision
        return revision

    @contextmanager
    def _step(self, new: bool = True) -> Iterator[None]:
        """One `undo` takes back a whole step, with any retries."""
        before = self._catch_up()
        try:
            yield
        finally:
            self._revision = self.story.history(1)[-1].revision
            if new and self._revision != before:
                self._marks.append(before)
