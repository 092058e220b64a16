"""Reads an export, and checks all of it before any of it is stored."""

from typing import Any, TypeGuard

from storyken.errors import InvalidInputError
from storyken.formats.export import learned
from storyken.formats.export.archive import FORMAT, VERSION, Archive, StoryArchive, WorldArchive
from storyken.formats.export.document import Document, RecordItem, ResultItem, StoryPart, WorldPart
from storyken.formats.export.replay import replay
from storyken.store.checkpoints import Checkpoint
from storyken.store.log import ChangeRow, Record
from storyken.story.changes import Splice, unpack
from storyken.story.fields import checked
from storyken.story.layer import record_kind
from storyken.story.learned import Result
from storyken.story.world import Setting


def recognises(value: object) -> TypeGuard[dict[str, Any]]:
    return isinstance(value, dict) and value.get("format") == FORMAT


def read(value: dict[str, Any]) -> Archive:
    if isinstance(version := value.get("version"), int) and version > VERSION:
        raise InvalidInputError(
            f"This export was written by a newer storyken (format version {version}; this one reads up to "
            f"{VERSION}). Upgrade storyken to import it."
        )
    try:
        document: Document = checked(Document, value, "")
        story, world = document.story, document.world
        return Archive(_story(story) if story else None, _world(world) if world else None)
    except InvalidInputError as error:
        raise InvalidInputError(f"The export is damaged: {error}.") from None


def _world(world: WorldPart) -> WorldArchive:
    return WorldArchive(world.id, world.name, Setting.of([*world.characters, *world.entries, *world.memories]))


def _story(story: StoryPart) -> StoryArchive:
    sizes = replay(story)
    learned.check(story)
    changes = [
        ChangeRow(c.revision, c.action, c.returns_to, c.made, Splice(s.track, s.start, s.stop, s.records))
        for c in story.changes
        for s in c.splices
    ]
    # Nothing could show such a record, and no purge could find it.
    unlisted = {record.number for record in story.records}
    for change in changes:
        unlisted.difference_update(unpack(change.splice.records))
    if unlisted:
        raise InvalidInputError(f"no change lists record {min(unlisted)}")
    checkpoints = [Checkpoint(c.name, c.revision, sizes[c.revision - 1], c.created) for c in story.checkpoints]
    results = [Result(r.number, r.kind, r.key, r.subject, r.sources, _stored(r)) for r in story.learned]
    records = [_record(item) for item in story.records]
    return StoryArchive(story.id, story.title, story.created, records, story.purged, changes, checkpoints, results)


def _stored(item: ResultItem) -> str:
    """As it was checked, and not as it was written."""
    return item.answer.model_dump_json(exclude_defaults=True)


def _record(item: RecordItem) -> Record:
    number, event, piece = item.number, item.event, item.piece
    if piece:
        kind = record_kind(piece, item.copied)
        return Record(number, number, getattr(piece, "id", ""), kind, "", piece.model_dump_json())
    assert event is not None
    return Record(number, item.origin or number, event.id, event.kind, event.text, event.details.dump(), item.batch)
