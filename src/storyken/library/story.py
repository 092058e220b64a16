"""A story, as programs use it."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from types import EllipsisType
from typing import TYPE_CHECKING, Any

from storyken import limits
from storyken.errors import InvalidInputError
from storyken.library import archiving, arguments, asking, branching, editing, erasing, indexing, layering, reading
from storyken.library.checkpoints import Checkpoints
from storyken.library.engine import Engine
from storyken.library.memories import StoryMemories
from storyken.library.minds import Minds
from storyken.library.parts import Parts
from storyken.library.replying import Reply, Replying, Wanted, cancel_replies
from storyken.library.results import Added, Change, Knowledge, Moved, Purged, Revised, StoryEvent, StoryInfo
from storyken.library.searching import in_story
from storyken.library.showing import described, shown
from storyken.library.traces.contexts import traced_context
from storyken.library.views import Views
from storyken.library.work import Work
from storyken.recall.compose import Request
from storyken.recall.context import Context
from storyken.recall.index import Progress
from storyken.recall.moments import Recall
from storyken.store import log
from storyken.story.authoring import new_id
from storyken.story.fields import Id, Name, Names, Prose, Text, checked
from storyken.story.sent import NewEvent, NewPart
from storyken.story.world import Character, Effort, Entry, Mode, Options

if TYPE_CHECKING:
    from storyken.library.checking import Audit
    from storyken.library.in_character import InCharacter
    from storyken.library.ledger import Ledger
    from storyken.library.linting import Lint
    from storyken.library.manuscript import Manuscript
    from storyken.library.noting.notes import Notes
    from storyken.library.rewriting import Rewrites
    from storyken.library.traces.inspecting import Inspector
    from storyken.library.traces.traces import Traces
    from storyken.library.voices import Voices
    from storyken.library.window.results import Window

EventInput = NewEvent | Mapping[str, Any]


def _point(event_id: object, what: str) -> str | None:
    """An event's id, where one may be left out."""
    return None if event_id is None else checked(Id, event_id, what)


class Story:
    """A handle on one timeline. It holds no state, so threads may share it and it never goes stale."""

    def __init__(self, engine: Engine, story_id: str) -> None:
        self._engine = engine
        self.id: str = checked(Id, story_id, "story")
        self.characters = Parts(layering.Layer(engine, story_id), Character, partial(in_story, engine, story_id))
        self.entries = Parts(layering.Layer(engine, story_id), Entry, partial(in_story, engine, story_id))
        self.memories = StoryMemories(layering.Layer(engine, story_id), engine, story_id)
        self.checkpoints, self.minds = Checkpoints(engine, story_id), Minds(engine, story_id)
        self.views, self.work = Views(engine, story_id), Work(engine, story_id)

    def __repr__(self) -> str:
        return f"Story({self.id!r})"

    @property
    def ledger(self) -> "Ledger":
        from storyken.library.ledger import Ledger

        return Ledger(self._engine, self.id)

    @property
    def manuscript(self) -> "Manuscript":
        from storyken.library.manuscript import Manuscript

        return Manuscript(self._engine, self.id)

    @property
    def voices(self) -> "Voices":
        from storyken.library.voices import Voices

        return Voices(self._engine, self.id)

    @property
    def rewrites(self) -> "Rewrites":
        from storyken.library.rewriting import Rewrites

        return Rewrites(self._engine, self.id)

    def notes(self, character: str) -> "Notes":
        """A character's summary, diary and proposed facts."""
        from storyken.library.noting.notes import Notes

        with self._engine.reading(self.id) as live:
            return Notes(self._engine, self.id, live.cast.roster.one(checked(Name, character, "character")))

    def as_character(self, character: str) -> "InCharacter":
        """A handle that reveals nothing outside one character's viewpoint, for a caller who must not know more."""
        from storyken.library.in_character import bind

        return bind(self._engine, self.id, checked(Name, character, "character"))

    @property
    def traces(self) -> "Traces":
        from storyken.library.traces.traces import Traces

        return Traces(self._engine, self.id)

    @property
    def inspector(self) -> "Inspector":
        from storyken.library.traces.inspecting import Inspector

        return Inspector(self._engine, self)

    def recall(
        self, character: str, query: str, limit: int = limits.DEFAULT_HITS, *, as_of: str | None = None
    ) -> Recall:
        """The memories of this viewer, and the passages that they perceived, that best fit a question or a passage."""
        limit = checked(arguments.HitLimit, limit, "limit")
        character, query = checked(Name, character, "character"), checked(Prose, query, "query")
        return reading.recall(self._engine, self.id, character, query, limit, _point(as_of, "as_of"))

    def context(
        self,
        character: str,
        message: str | None = None,
        budget: int = limits.DEFAULT_BUDGET,
        *,
        speaker: str | None = None,
        turns: int = limits.DEFAULT_TURNS,
        moments: int = limits.DEFAULT_MOMENTS,
        as_of: str | None = None,
        replacing: str | None = None,
        trace: bool = False,
    ) -> Context:
        """What this viewer knows and the message calls to mind, within `budget` tokens.

        The message is not added to the story. `speaker` is who says it: the player, unless given.
        To write a reply again, give its id as `replacing`, and then `revise` it with the new text.
        With `trace`, it is kept in `traces` as a turn.
        """
        request = Request(
            message=checked(Text, "" if message is None else message, "message"),
            speaker=None,
            budget=checked(arguments.Budget, budget, "budget"),
            turns=checked(arguments.Turns, turns, "turns"),
            moments=checked(arguments.Moments, moments, "moments"),
        )
        character, speaker = checked(Name, character, "character"), checked(Name | None, speaker, "speaker")
        as_of, replacing = _point(as_of, "as_of"), _point(replacing, "replacing")
        build = traced_context if checked(bool, trace, "trace") else reading.context
        return build(self._engine, self.id, character, request, speaker, as_of, replacing)

    def who_knows(self, query: str, *, as_of: str | None = None) -> Knowledge:
        """Who knows the answer to a question, or the fact in a statement: since when, how, and in what words."""
        return asking.who_knows(self._engine, self.id, checked(Prose, query, "query"), _point(as_of, "as_of"))

    def check(
        self,
        draft: str,
        character: str | None = None,
        *,
        as_of: str | None = None,
        replacing: str | None = None,
        judge: bool | None = None,
    ) -> "Audit":
        """Find what a character's reply, or narration with any speakers, gives away or gets wrong.

        The draft comes after the latest event, after `as_of`, or in the place of `replacing`. It is not added.
        The auditor's model is asked too if there is one, unless `judge` is false.
        """
        from storyken.library import checking

        point = checking.Point(_point(as_of, "as_of"), _point(replacing, "replacing"))
        draft, character = checked(Prose, draft, "draft"), checked(Name | None, character, "character")
        return checking.check(self._engine, self.id, character, draft, point, checked(bool | None, judge, "judge"))

    def lint(self, progress: Progress | None = None) -> "Lint":
        """Check the whole story's continuity, and its ledger. It makes no request."""
        from storyken.library.linting import lint

        return lint(self._engine, self.id, progress)

    def reply(self, character: str, message: str | None = None, **options: Any) -> Reply:
        """Have the model write a character's or the narrator's next line, and store it. See `stream_reply`."""
        return self.stream_reply(character, message, **options).finish()

    def stream_reply(
        self,
        character: str,
        message: str | None = None,
        *,
        speaker: str | None = None,
        message_id: str | None = None,
        replacing: str | None = None,
        budget: int | None = None,
        max_tokens: int = limits.DEFAULT_REPLY_TOKENS,
        check: bool = False,
    ) -> Replying:
        """Start a reply, to be read piece by piece. With `replacing`, it takes the place of that earlier one.

        `message` is added to the story first, as a line of `speaker`'s or the player's, and stays if the reply fails.
        With the same `message_id`, asking again does not add it twice. With `check`, the reply is checked and mended
        before any of it is shown, and comes as one piece.
        """
        wanted = Wanted(
            checked(Name, character, "character"),
            checked(Prose | None, message or None, "message"),
            checked(Name | None, speaker, "speaker"),
            _point(message_id, "message_id"),
            _point(replacing, "replacing"),
            checked(arguments.Budget | None, budget, "budget"),
            checked(arguments.ReplyTokens, max_tokens, "max_tokens"),
            checked(bool, check, "check"),
        )
        return Replying(self._engine, self.id, wanted)

    def cancel_replies(self) -> int:
        """Stop the replies that this library is writing for the story, and say how many there were."""
        return cancel_replies(self._engine, self.id)

    def events(
        self, after: str | None = None, limit: int | None = None, *, as_of: str | None = None, latest: bool = False
    ) -> list[StoryEvent]:
        """The timeline as the author sees it, from just after one event up to another.

        `limit` keeps the first of them, or with `latest` the last.
        """
        limit = checked(arguments.Count | None, limit, "limit")
        after, as_of = _point(after, "after"), _point(as_of, "as_of")
        with self._engine.reading(self.id) as live:
            positions = range(0 if after is None else live.timeline.end(after), live.timeline.end(as_of))
            return shown(live, positions[-limit:] if latest and limit else positions[:limit], as_of)

    def window(
        self,
        viewer: str | None = None,
        limit: int = limits.DEFAULT_WINDOW,
        *,
        before: str | None = None,
        after: str | None = None,
        around: str | None = None,
        start: int | None = None,
    ) -> "Window":
        """A stretch of the story for its author to read: who comes and goes, and which words a viewer missed.

        It is the latest events, or those before, after or around one, or those from a position on. It makes no request.
        """
        from storyken.library.window.reading import Where, window

        points = _point(before, "before"), _point(after, "after"), _point(around, "around")
        where = Where(*points, checked(arguments.Position | None, start, "start"))
        viewer, limit = checked(Name | None, viewer, "viewer"), checked(arguments.WindowSize, limit, "limit")
        return window(self._engine, self.id, viewer, where, limit)

    def event(self, event_id: str) -> StoryEvent:
        with self._engine.reading(self.id) as live:
            return shown(live, [live.timeline.position(checked(Id, event_id, "event"))])[0]

    def info(self, *, as_of: str | None = None) -> StoryInfo:
        """The story's title, size, cast, places and options."""
        as_of = _point(as_of, "as_of")
        with self._engine.reading(self.id) as live, self._engine.database.read() as connection:
            return described(connection, live, self._engine.effort(live), as_of)

    def add(
        self,
        events: Iterable[EventInput] | EventInput,
        *,
        before: str | None = None,
        after: str | None = None,
        progress: Progress | None = None,
    ) -> Added:
        """Append events, all or none, or insert them before or after another. They are on disk when this returns."""
        before, after = _point(before, "before"), _point(after, "after")
        if before is not None and after is not None:
            raise InvalidInputError("Give `before` or `after`, not both.")
        batch = [events] if isinstance(events, NewEvent | Mapping) else events
        sent: list[NewEvent] = checked(list[NewEvent], batch, "events")
        with self._engine.changing(self.id, "append" if before is after is None else "insert") as draft:
            timeline = draft.live.timeline
            added = editing.insert(draft, timeline.end(after) if before is None else timeline.position(before), sent)
        added.warnings.extend(indexing.index(self._engine, self.id, [event.id for event in added], progress=progress))
        if barred := {key for event in sent if event.kind in ("forget", "never_learn") for key in event.events or ()}:
            from storyken.library.ledgering.outlasting import outlasting

            with self._engine.reading(self.id) as live:
                added.warnings.extend(outlasting(live, barred))
        return added

    def revise(
        self,
        event_id: str,
        text: str | None = None,
        present: Iterable[str] | EllipsisType | None = ...,
        *,
        hearing: Iterable[str] | EllipsisType | None = ...,
        asleep: Iterable[str] | EllipsisType | None = ...,
        parts: Sequence[NewPart | Mapping[str, Any]] | EllipsisType | None = ...,
        duration: int | str | EllipsisType | None = ...,
    ) -> Revised:
        """Change an event's text, or state something about it. `None` hands that thing back to inference."""
        event_id = checked(Id, event_id, "event")
        given = {"present": present, "hearing": hearing, "asleep": asleep, "parts": parts, "duration": duration}
        changes = {name: value for name, value in given.items() if value is not ...}
        with self._engine.changing(self.id, "revise") as draft:
            revised = editing.revise(draft, event_id, changes if text is None else {**changes, "text": text})
        revised.warnings.extend(indexing.index(self._engine, self.id, [event_id]))
        return revised

    def correct(
        self,
        first: str,
        last: str | None = None,
        *,
        present: Iterable[str] | None = None,
        add: Iterable[str] = (),
        remove: Iterable[str] = (),
    ) -> Added:
        """State who was at an event or a range of them: exactly these, or those now there, more or fewer."""
        first = checked(Id, first, "first")
        people = checked(Names | None, present, "present"), checked(Names, add, "add"), checked(Names, remove, "remove")
        with self._engine.changing(self.id, "correct") as draft:
            return editing.correct(draft, first, _point(last, "last") or first, *people)

    def place(self, first: str | None = None, last: str | None = None) -> Added:
        """Have the model place people where the rules were unsure, by default in the latest 40 passages.

        It is one revision, and returns the events whose presence changed. What was given is never touched.
        """
        from storyken.library.placing import place

        return place(self._engine, self.id, _point(first, "first"), _point(last, "last"))

    def retract(self, event_id: str) -> Moved:
        """Take one event off the timeline. It stays in the history, so this can be undone."""
        with self._engine.changing(self.id, "retract") as draft:
            position = draft.live.timeline.position(checked(Id, event_id, "event"))
            return editing.remove(draft, position, position + 1)

    def rewind(self, to: str | None) -> Moved:
        """Take back every event after this one, or with `None` all of them. Edits to the rest are kept."""
        to = _point(to, "to")
        with self._engine.changing(self.id, "rewind") as draft:
            timeline = draft.live.timeline
            return editing.remove(draft, 0 if to is None else timeline.end(to), len(timeline))

    def history(self, limit: int = 100) -> list[Change]:
        """The latest revisions, oldest first."""
        limit = checked(arguments.Count, limit, "limit")
        with self._engine.reading(self.id) as live, self._engine.database.read() as connection:
            return branching.history(connection, live, limit)

    def restore(self, revision: int) -> Moved:
        """Return to any revision in the history. That is a change like any other, so it can be undone."""
        with self._engine.changing(self.id, "restore") as draft:
            return branching.restore(draft, checked(int, revision, "revision"))

    def undo(self) -> Moved:
        """Take back the latest change, whatever it was. Each call goes one further back."""
        with self._engine.changing(self.id, "undo") as draft:
            return branching.undo(draft)

    def fork(
        self, at: str | None = None, *, checkpoint: str | None = None, title: str | None = None, id: str | None = None
    ) -> "Story":
        """A new story that shares this one's past: all of it, up to an event, or as at a checkpoint."""
        at = _point(at, "at")
        if at is not None and checkpoint is not None:
            raise InvalidInputError("Fork at an event or at a checkpoint, not both.")
        new, title = checked(Id | None, id, "id") or new_id(), checked(Name | None, title, "title")
        revision = None if checkpoint is None else self.checkpoints.get(checkpoint).revision
        with self._engine.changing(self.id, "fork") as draft:
            title = title or log.row(draft.connection, self.id).title
            branching.fork(draft.connection, draft.live, new, title, draft.live.timeline.end(at), revision)
        return Story(self._engine, new)

    def update(
        self,
        *,
        title: str | None = None,
        player: str | EllipsisType | None = ...,
        follow: bool | None = None,
        shared_history: bool | None = None,
        mode: Mode | None = None,
        effort: Effort | EllipsisType | None = ...,
        fading: bool | None = None,
        year: int | EllipsisType | None = ...,
    ) -> StoryInfo:
        """Change the options that are given. A story that stops following its world keeps a copy as of now."""
        switches = {"follow": follow, "shared_history": shared_history, "fading": fading}
        changes: dict[str, object] = {k: checked(bool, v, k) for k, v in switches.items() if v is not None}
        if mode is not None:
            changes["mode"] = checked(Mode, mode, "mode")
            self._engine.check_mode(mode)
        if year is not ...:
            changes["year"] = checked(Options, {"year": year}, "story").year
        if effort is not ...:
            changes["effort"] = checked(Effort | None, effort, "effort")
        if player is not ...:
            changes["player"] = checked(Name | None, player, "player")
        with self._engine.changing(self.id, "options") as draft:
            layering.configure(draft, changes)
            if title is not None:
                log.update_story(draft.connection, self.id, title=checked(Name, title, "title"))
        return self.info()

    def sync(self) -> Moved:
        """Bring the story's copy of its world up to date. What the story added, changed or removed stays so."""
        with self._engine.changing(self.id, "sync") as draft:
            layering.sync(draft)
            return editing.moved(draft)

    def export(self) -> bytes:
        """The whole story, with its history and checkpoints, as JSON that `Library.import_data` reads."""
        return archiving.export_story(self._engine, self.id)

    def purge(self, event_id: str) -> Purged:
        """Erase every version of an event, from every fork and checkpoint and from the file. It cannot be undone."""
        return erasing.purge(self._engine, self.id, checked(Id, event_id, "event"))

    def delete(self) -> None:
        """Erase the story, and all of it that no fork shares. It cannot be undone."""
        erasing.delete_story(self._engine, self.id)
