"""Whole stories and worlds, out of the store and back into it."""

from storyken.formats.export.archive import Archive, StoryArchive, WorldArchive
from storyken.formats.export.writing import write
from storyken.library.engine import Engine
from storyken.library.live import collector_paused
from storyken.store import checkpoints, log, results, worlds
from storyken.store.database import Connection
from storyken.store.log import Record
from storyken.story.layer import OPTIONS
from storyken.story.world import Options


def export_story(engine: Engine, story: str) -> bytes:
    with engine.reading(story), engine.database.read() as connection, collector_paused():
        row, held = log.row(connection, story), sorted(log.ever_held(connection, [story]))
        found = log.load_records(connection, log.head(connection, story).family, held)
        records = [Record(*found[number]) for number in held if number in found]
        purged = [number for number in held if number not in found]
        changes = log.change_rows(connection, story, 1, row.revision)
        saved = checkpoints.listed(connection, story)
        # A story that once followed its world does so again when it is restored, so it needs the world too.
        options = (Options.model_validate_json(record.details) for record in records if record.kind == OPTIONS)
        followed = next((option.world for option in options if option.follow), None)
        world = _world(engine, connection, followed) if followed else None
        stored = results.load(connection, log.head(connection, story).family)
        learned = results.resting_on(stored, {record.number for record in records})
        return write(
            Archive(StoryArchive(story, row.title, row.created, records, purged, changes, saved, learned), world)
        )


def export_world(engine: Engine, connection: Connection, world: str) -> bytes:
    return write(Archive(None, _world(engine, connection, world)))


def _world(engine: Engine, connection: Connection, world: str) -> WorldArchive | None:
    for row in worlds.rows(connection, id=world):
        return WorldArchive(row.id, row.name, engine.worlds.setting(connection, world))
    return None


def store_world(connection: Connection, world: WorldArchive) -> None:
    worlds.create(connection, world.id, world.name)
    worlds.add_parts(connection, world.id, world.setting.parts)


def store_story(connection: Connection, story: StoryArchive) -> None:
    """It starts a family of its own, in which its records keep their numbers."""
    family = log.new_family(connection)
    log.new_story(connection, story.id, family, story.title)
    log.update_story(connection, story.id, created=story.created)
    # A purged record's number stays taken, or an earlier revision would come to hold a later event.
    log.reserve(connection, family, max([*story.purged, *(record.number for record in story.records)]))
    log.add_records(connection, family, story.records)
    log.add_changes(connection, story.id, story.changes)
    results.restore(connection, family, story.learned)
    for checkpoint in story.checkpoints:
        checkpoints.add(connection, story.id, checkpoint)
