"""`story.views`: what each character perceived of a passage, and changes to that."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from storyken.errors import InvalidInputError
from storyken.knowledge.gate import Gate
from storyken.knowledge.sight import NONE
from storyken.knowledge.written import HAND_OUT_OF_DATE, MISSING, OUT_OF_DATE, as_written_for, hand_view, is_own
from storyken.library import indexing, work
from storyken.library.draft import Draft
from storyken.library.engine import Engine
from storyken.library.live import LiveStory
from storyken.recall.index import Progress
from storyken.store import calls
from storyken.story.events import PASSAGES, Details, Event, HandView
from storyken.story.fields import Id, Name, Text, checked

State = Literal["current", "missing", "out_of_date", "failed"]
_STATES: dict[int, State] = {MISSING: "missing", OUT_OF_DATE: "out_of_date", HAND_OUT_OF_DATE: "out_of_date"}


@dataclass(slots=True)
class CharacterView:
    """`text` is empty if they perceived nothing, and null if there is no view to show. Only a current one is used."""

    event: str
    character: str
    text: str | None
    by: Literal["rules", "model", "hand"]
    state: State
    error: str | None = None


class Views:
    def __init__(self, engine: Engine, story: str) -> None:
        self._engine, self._story = engine, story

    def of(self, event_id: str) -> list[CharacterView]:
        """The view of each character who was there. It makes no request."""
        with self._engine.reading(self._story) as live:
            return views_at(self._engine, live, [_passage(live, event_id)])

    def unfinished(self) -> list[CharacterView]:
        """Every view that is missing, out of date or failed."""
        from storyken.library.organizing.viewing import lacking

        with self._engine.reading(self._story) as live:
            return [view for view in views_at(self._engine, live, lacking(live, *_STATES)) if view.state != "current"]

    def write(self, event_id: str, character: str, text: str | None) -> list[CharacterView]:
        """Write one view by hand. With "" they perceived nothing. `None` hands it back to the model or the rules."""
        text, character = checked(Text | None, text, "text"), checked(Name, character, "character")
        with self._engine.changing(self._story, "write view") as draft:
            live = draft.live
            position, viewer = _passage(live, event_id), live.cast.viewer(character)
            if not viewer.character or (text and live.lenses.gate(viewer, None).by_rule.text[position] == NONE):
                raise InvalidInputError(
                    f"Nothing of that passage reaches {viewer.name}, so they can have no view of it. "
                    "Correct who was present, or disclose it."
                )
            event = live.timeline.events[position]
            views = [view for view in event.details.views if view.person not in viewer.ids]
            person = viewer.character.id
            views += [] if text is None else [HandView(person, text.strip(), as_written_for(event, person))]
            _restate(draft, [position], lambda event: replace(event.details, views=tuple(sorted(views))))
        return self.of(event_id)

    def redo(self, event_id: str | None = None, progress: Progress | None = None) -> list[CharacterView]:
        """Write one passage's views again, or all that are unfinished. Returns that passage's, or those still so.

        A hand-written view is kept unless it is out of date.
        """
        from storyken.library.organizing.running import Run
        from storyken.library.organizing.viewing import lacking, task_key, view_tasks

        with self._engine.changing(self._story, "redo views") as draft:
            live = draft.live
            positions = lacking(live, *_STATES) if event_id is None else [_passage(live, event_id)]

            def again(event: Event) -> Details:
                anew = event_id is not None and (event.details.take > 0 or live.options.mode == "perspectives")
                if anew or event.details.take:
                    self._engine.roles.model("organizer")
                return replace(event.details, views=_current(event), take=event.details.take + anew)

            _restate(draft, positions, again)
            calls.clear_failures(
                draft.connection, self._story, [task_key(live.timeline.events[at]) for at in positions]
            )
        run = Run(
            self._engine,
            self._story,
            lambda _: [lambda live: (t for t in view_tasks(live) if event_id in (None, t.first))],
        )
        for done, _ in enumerate(run, 1):
            if progress:
                progress(done, max(done, len(positions)))
        work.raise_for(run.errors)
        return self.unfinished() if event_id is None else self.of(event_id)

    def by_rule(self, event_id: str | None = None) -> list[CharacterView]:
        """Have the rules make one passage's views, or those of every passage that is unfinished. It needs no model."""
        from storyken.library.organizing.viewing import lacking

        with self._engine.changing(self._story, "views by rule") as draft:
            positions = lacking(draft.live, *_STATES) if event_id is None else [_passage(draft.live, event_id)]
            ids = [draft.live.timeline.events[at].id for at in positions]
            _restate(draft, positions, lambda event: replace(event.details, views=_current(event), take=0))
        indexing.index(self._engine, self._story, ids)
        return self.unfinished() if event_id is None else self.of(event_id)


def views_at(engine: Engine, live: LiveStory, positions: list[int], also: Gate | None = None) -> list[CharacterView]:
    """The views of those who were there, and of one more who may have learned of it."""
    from storyken.library.organizing.viewing import task_key, witnesses

    with engine.database.read() as connection:
        failures = calls.failed(connection, live.id)
    views, gates = [], witnesses(live, positions) if positions else []
    if also and also.viewer.character and all(gate.viewer.ids != also.viewer.ids for gate in gates):
        gates.append(also)
    for position, gate in ((at, gate) for at in positions for gate in gates if gate.by_rule.text[at] != NONE):
        event, written = live.timeline.events[position], gate.written
        code = (
            written.text.item(written.positions.searchsorted(position)) if written else gate.sight.text.item(position)
        )
        text = live.timeline.texts.values[code] if code > NONE else "" if code == NONE else None
        view = CharacterView(event.id, gate.viewer.name, text, "rules", _STATES.get(code, "current"))
        if by_hand := hand_view(event, gate.viewer):
            view.by, view.text = "hand", by_hand.text
        elif event.details.take and gate.by_rule.there[position] and not is_own(event, gate.viewer):
            view.by = "model"
            if code < NONE and (failure := failures.get(task_key(event))):
                view.state, view.error = "failed", failure.error
        views.append(view)
    return views


def _passage(live: LiveStory, event_id: str) -> int:
    position = live.timeline.position(checked(Id, event_id, "event"))
    if (kind := live.timeline.events[position].kind) not in PASSAGES:
        raise InvalidInputError(f"Only a line or a narration has views, and that is a {kind} event.")
    return position


def _current(event: Event) -> tuple[HandView, ...]:
    return tuple(view for view in event.details.views if view.of == as_written_for(event, view.person))


def _restate(draft: Draft, positions: list[int], details: Callable[[Event], Details]) -> None:
    if not positions:
        return
    old = draft.live.timeline.events[positions[0] : positions[-1] + 1]
    chosen = {position - positions[0] for position in positions}
    new = [event._replace(details=details(event)) if at in chosen else event for at, event in enumerate(old)]
    if [event.details.dump() for event in new] != [event.details.dump() for event in old]:
        draft.put_events(positions[0], positions[-1] + 1, new)
        draft.save()
