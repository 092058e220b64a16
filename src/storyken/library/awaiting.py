"""A viewer's lens, once the views that it depends on have been written."""

from collections.abc import Iterator
from contextlib import contextmanager

from storyken.errors import ModelError
from storyken.knowledge.gate import Gate
from storyken.knowledge.written import HAND_OUT_OF_DATE, MISSING, OUT_OF_DATE
from storyken.library.engine import Engine
from storyken.library.lenses import Lens
from storyken.library.live import LiveStory
from storyken.store import calls

_WORTH_WAITING_FOR = 6  # of the latest views, if they are out of date
_NEEDED = 2  # of those, for a reply to make sense
_MOST_AWAITED = 24
_ESCAPE = "Retry the story's failed work, write the view by hand, or have the rules make it."


@contextmanager
def looking(
    engine: Engine, story: str, character: str, as_of: str | None, replacing: str | None = None
) -> Iterator[tuple[LiveStory, Lens, list[str]]]:
    """With the story locked. The list holds a warning if views are left out."""

    def lens_of(live: LiveStory) -> Lens:
        return live.lenses.lens(live.cast_as_of(as_of).viewer(character), as_of, replacing)

    with engine.reading(story) as live:
        lens = lens_of(live)
        if not 0 < len(_lacking(lens.gate, _WORTH_WAITING_FOR)) <= _MOST_AWAITED or not engine.roles.has("organizer"):
            yield live, lens, _warnings(engine, live, lens.gate)
            return
    from storyken.library.organizing.running import Run
    from storyken.library.organizing.viewing import view_tasks

    for _ in Run(
        engine,
        story,
        lambda _: [lambda live: view_tasks(live, _lacking(lens_of(live).gate, _WORTH_WAITING_FOR), as_of)],
    ):
        pass
    with engine.reading(story) as live:
        lens = lens_of(live)
        yield live, lens, _warnings(engine, live, lens.gate)


def await_everyone(engine: Engine, story: str, as_of: str | None) -> list[str]:
    """Have every character's views written, as a context of theirs would. Returns warnings of any left out."""
    with engine.reading(story) as live:
        people = list(live.cast_as_of(as_of).characters.values()) if live.timeline.written.values.any() else []
    warnings = []
    for person in people:
        with looking(engine, story, person.id, as_of) as (_, _, notes):
            warnings += [f"{person.name}: {note}" for note in notes]
    return warnings


def _lacking(gate: Gate, latest: int) -> list[int]:
    """The passages that have never had a view, and those among the latest whose view is out of date."""
    if not gate.written:
        return []
    recent = gate.written.positions[-latest:].tolist()
    stale = [at for at in gate.written.lacking(OUT_OF_DATE).tolist() if at in recent]
    return sorted([*gate.written.lacking(MISSING).tolist(), *stale])


def _warnings(engine: Engine, live: LiveStory, gate: Gate) -> list[str]:
    if not gate.written:
        return []
    if needed := _lacking(gate, _NEEDED):
        from storyken.library.organizing.viewing import task_key

        with engine.database.read() as connection:
            failures = calls.failed(connection, live.id)
        events = [live.timeline.events[at] for at in needed]
        first = next((event for event in events if task_key(event) in failures), events[0])
        if failure := failures.get(task_key(first)):
            why = f"{failure.error} {_ESCAPE}"
        elif engine.roles.has("organizer"):
            why = "Have the story's work done, as by `storyken work wait`, and ask again."
        else:
            why = "Set up a chat model, write the view by hand, or have the rules make it."
        more = f", or of {len(needed) - 1:,} more" if len(needed) > 1 else ""
        raise ModelError(f"{gate.viewer.name} has no view yet of the event {first.id!r}{more}. {why}", passing=True)
    count = len(gate.written.lacking(OUT_OF_DATE, HAND_OUT_OF_DATE))
    return [f"After an edit, {count:,} of their views are out of date, and are left out until redone."] if count else []
