"""Delete and purge: the only two things that destroy what a story was told."""

from storyken.errors import NotFoundError
from storyken.library import editing
from storyken.library.draft import Draft
from storyken.library.echoes import Echoes
from storyken.library.engine import Engine
from storyken.library.live import LiveStory
from storyken.library.memories import blank
from storyken.library.results import Purged, StorySummary
from storyken.recall.held import indexed_texts
from storyken.store import calls, encodings, erasing, log, results, traces, turns
from storyken.store.database import Connection
from storyken.story import layer
from storyken.story.events import KINDS, Event, load_details
from storyken.story.ledger import Claim
from storyken.story.memory import Memory


def delete_story(engine: Engine, story: str) -> None:
    engine.traces.flush()  # or those of its forks that are waiting would be taken for erased
    with engine.database.write() as connection:
        family = log.head(connection, story).family
        own = log.ever_held(connection, [story])
        erasing.erase_story(connection, story)
        if relatives := [row.id for row in log.rows(connection, family=family)]:
            shared = log.ever_held(connection, relatives)
            _erase(connection, family, own - shared, shared)
        else:
            erasing.erase_family(connection, family)
            encodings.keep_only(connection, family, ())
    engine.drop_family(family)
    engine.database.scrub()


def purge(engine: Engine, story: str, event_id: str) -> Purged:
    with engine.database.write() as connection:
        family = log.head(connection, story).family
        held = {row: log.ever_held(connection, [row.id]) for row in log.rows(connection, family=family)}
        own = next(numbers for row, numbers in held.items() if row.id == story)
        doomed = erasing.versions(connection, family, event_id, own)
        if not doomed:
            raise NotFoundError(f"The story has never had an event {event_id!r}.")
        touched = [row for row, numbers in held.items() if numbers & doomed]
        for row in touched:
            turns.advance_all(connection, row.id)
            live = LiveStory(row.id, engine.database, engine.worlds)
            live.catch_up(connection)
            if (event := live.timeline.by_id.get(event_id)) and event.number in doomed:
                editing.cut_out(Draft(connection, live, "purge"), live.timeline.position(event_id))
        calls.erase_words(connection, family)
        traces.erase(connection, family)
        _erase(connection, family, doomed, log.ever_held(connection, [row.id for row in held]) - doomed, event_id)
        stories = [StorySummary(*log.row(connection, row.id)) for row in touched]
    engine.drop_family(family)
    engine.database.scrub()
    engine.wake(story)
    return Purged(len(doomed), stories)


def _erase(connection: Connection, family: str, doomed: set[int], surviving: set[int], purged: str = "") -> None:
    """Erase these records, and keep only what was derived from the others."""
    found = log.load_records(connection, family, list(doomed | surviving))
    gone, kept = ([found[number] for number in numbers if number in found] for numbers in (doomed, surviving))
    echoes, texts = Echoes(results.load(connection, family), gone, kept), []
    claims: dict[int, Claim] = {}
    erasing.erase_records(connection, family, doomed)
    for number, origin, id_, kind, text, details, _ in kept:
        if kind in KINDS:
            texts.append(Event(number, origin, id_, kind, text, load_details(details)).wording)
        elif isinstance(part := layer.parse(kind, details), Memory) and (
            any(item.event == purged for item in part.evidence) or echoes.in_memory(part)
        ):
            erasing.blank_record(connection, family, number, blank(part).model_dump_json())
        elif isinstance(part, Claim):
            claims[number] = part
        else:
            texts += indexed_texts([part])
    # A claim that was moved to another event, and kept its words, was still drawn from this one.
    drawn = {(claim.id, claim.text) for claim in claims.values() if purged and claim.first_seen == purged}
    for number, claim in claims.items():
        if (claim.id, claim.text) in drawn:
            erasing.blank_record(connection, family, number, claim.blank().model_dump_json())
        else:
            texts.append(claim.wording)
    results.keep_only(connection, family, surviving, echoes.results)
    encodings.keep_only(connection, family, set(map(encodings.digest, texts)))
