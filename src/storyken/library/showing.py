"""A story and its events as the author sees them."""

from collections.abc import Iterable, Sequence

from storyken.knowledge.cast import Cast
from storyken.knowledge.controls import membership
from storyken.knowledge.moment import Company
from storyken.knowledge.standing import senses
from storyken.library.live import LiveStory
from storyken.library.results import PassagePart, StoryEvent, StoryInfo
from storyken.store import log
from storyken.store.database import Connection
from storyken.story.events import PLACED, Event
from storyken.story.inferred import AFTER
from storyken.story.names import GROUP
from storyken.story.world import Effort

_NOW = {"here": "is here", "hearing": "only hears", "asleep": "is asleep", "away": "is away"}


def shown(live: LiveStory, positions: Sequence[int], as_of: str | None = None) -> list[StoryEvent]:
    cast, codes = live.cast_as_of(as_of), live.presence.codes(live.timeline.end(as_of))
    names: dict[Company, tuple[list[str], ...]] = {}
    events = []
    for position in positions:
        event = live.timeline.events[position]
        details, placed = event.details, event.kind in PLACED
        company = live.presence.companies.values[codes[position]] if placed else Company()
        if company not in names:
            names[company] = tuple(map(cast.names, (company.here | company.hearing, company.hearing, company.asleep)))
        present, hearing, asleep = names[company]
        declared = details.speaker and cast.setting.characters.get(cast.identify(details.speaker))
        events.append(
            StoryEvent(
                id=event.id,
                kind=event.kind,
                speaker=declared.name if declared else details.name,
                text=event.text,
                present=present.copy(),
                presence="given" if details.present is not None or not placed else "inferred",
                reasons=_reasons(event, live.presence.before(position + 1).during, company, cast) if placed else [],
                hearing=hearing.copy(),
                asleep=asleep.copy(),
                parts=_parts(event, cast),
                perception="inferred" if details.parts is None else "given",
                place=details.place,
                date=details.date,
                duration=details.seconds,
                who=None
                if details.who is None
                else [*cast.names(details.who), *(w for w in details.who if w.startswith(GROUP))],
                entry=details.entry,
                events=None if details.events is None else list(details.events),
                group=details.group,
                flashback=details.flashback,
            )
        )
    return events


def _parts(event: Event, cast: Cast) -> list[PassagePart]:
    spans = event.details.parts or event.details.private
    return [
        PassagePart(s.kind, event.text[s.start : s.stop], s.start, cast.name(s.by), cast.names(s.to)) for s in spans
    ]


def _reasons(event: Event, as_told: Company, final: Company, cast: Cast) -> list[str]:
    details, placing = event.details, event.details.placing

    def each(people: Iterable[str], what: str) -> list[str]:
        return [f"{name} {what}" for name in cast.names(people)]

    reasons = ["A new scene begins."] if placing.new_scene or event.kind == "scene" else []
    for move in placing.moves:
        state = f"{_NOW[move.to]} after this" if move.when == AFTER else _NOW[move.to]
        reasons += each([move.person], f"{state}: {move.why}.")
    if details.present is not None:
        return reasons if placing.moves else []
    reasons += each(placing.voices, "speaks.")
    if final != as_told:
        before, after = senses(as_told), senses(final)
        for person in sorted(before | after, key=lambda person: cast.names([person])):
            if before.get(person) != after.get(person):
                reasons += each([person], f"{_NOW[after.get(person, 'away')]}, as a later event shows.")
    return reasons or ["The company carries on."]


def described(connection: Connection, live: LiveStory, effort: Effort, as_of: str | None) -> StoryInfo:
    cast = live.cast_as_of(as_of)
    end, options = live.timeline.end(as_of), live.options
    places = [entry.title for entry in cast.setting.entries.values() if entry.kind == "place"]
    return StoryInfo(
        *log.row(connection, live.id),
        events=end,
        cast=[character.name for character in cast.characters.values()],
        places=list(dict.fromkeys(filter(None, [*places, *live.timeline.places(end)]))),
        groups=membership(live.timeline, cast, end),
        elapsed=int(live.timeline.seconds.values[:end].sum()),
        player=cast.name(options.player),
        world=options.world,
        follow=options.follow,
        shared_history=options.shared_history,
        mode=options.mode,
        effort=effort,
        fading=options.fading,
        year=options.year,
    )
