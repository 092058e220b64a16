"""Picks the events of a window, and puts its rows together."""

from typing import NamedTuple

import numpy as np

from storyken.errors import InvalidInputError
from storyken.knowledge.written import HAND_OUT_OF_DATE, MISSING, OUT_OF_DATE
from storyken.library.engine import Engine
from storyken.library.live import LiveStory
from storyken.library.organizing.viewing import lacking
from storyken.library.roles import ROLES
from storyken.library.showing import shown
from storyken.library.views import views_at
from storyken.library.window import missing, moving
from storyken.library.window.results import Window, WindowRow
from storyken.story.game import GAME
from storyken.story.learned import fingerprint
from storyken.story.timeline import Timeline


class Where(NamedTuple):
    before: str | None
    after: str | None
    around: str | None
    start: int | None


def window(engine: Engine, story: str, viewer: str | None, where: Where, limit: int) -> Window:
    if sum(point is not None for point in where) > 1:
        raise InvalidInputError("Give at most one of `before`, `after`, `around` and `start`.")
    with engine.reading(story) as live:
        timeline, options = live.timeline, live.options
        unfinished = lacking(live, MISSING, OUT_OF_DATE, HAND_OUT_OF_DATE)
        return Window(
            rows=_rows(engine, live, viewer, _positions(timeline, where, limit)) if limit else [],
            viewer=viewer and live.cast.viewer(viewer).name,
            events=len(timeline),
            unfinished=len(unfinished),
            first_unfinished=timeline.events[unfinished[0]].id if unfinished else None,
            cast=[character.name for character in live.cast.characters.values()],
            cast_ids=[character.id for character in live.cast.characters.values()],
            revision=live.current.revision,
            version=fingerprint(repr(live.current)),
            source="chat" if options.chat else "game" if options.world == GAME and options.follow else None,
            models=[role for role in ROLES if engine.roles.has(role)],
        )


def _positions(timeline: Timeline, where: Where, limit: int) -> range:
    """Near the end, `around` and `start` reach further back, so that the window is still full."""
    if where.before is not None:
        return range(timeline.position(where.before))[-limit:]
    if where.after is not None:
        return range(timeline.end(where.after), len(timeline))[:limit]
    start = where.start if where.around is None else max(0, timeline.position(where.around) - limit // 2)
    return range(len(timeline) if start is None else min(start + limit, len(timeline)))[-limit:]


def _rows(engine: Engine, live: LiveStory, viewer: str | None, positions: range) -> list[WindowRow]:
    gate = None if viewer is None else live.lenses.lens(live.cast.viewer(viewer), None).gate
    start, stop, chat = positions.start, positions.stop, live.options.chat
    (arrivals, crowds), exits = moving.arrivals(live, start, stop), moving.exits(live, start, stop)
    written = (start + np.flatnonzero(live.timeline.written.values[start:stop])).tolist()
    views = views_at(engine, live, written, gate) if written else []
    name = gate.viewer.name if gate and gate.viewer.character else None
    rows = []
    for position, event in zip(positions, shown(live, positions), strict=True):
        kept, own = live.timeline.events[position], [view for view in views if view.event == event.id]
        spans, entry = missing.spans(kept, position, live.cast, gate), live.cast.setting.entries.get(event.entry or "")
        rows.append(
            WindowRow(
                event=event,
                position=position,
                spans=spans,
                reach=missing.reach(kept, position, gate, spans) if gate else None,
                view=next((view for view in own if view.character == name and view.by != "rules"), None),
                unfinished=[view for view in own if view.state != "current"],
                arrivals=arrivals.get(position, []),
                crowd=crowds.get(position, 0),
                exits=exits.get(position, []),
                entry=entry.title or entry.text if entry else None,
                synced=chat is not None and event.id.startswith(f"{chat.tag}."),
            )
        )
    return rows
