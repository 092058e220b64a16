"""Writes an export, with one record, change or part to a line, so that people and `diff` can read it."""

import json
from collections.abc import Iterator, Mapping
from itertools import groupby

from storyken.formats.export.archive import FORMAT, VERSION, Archive, StoryArchive, WorldArchive
from storyken.store.log import ChangeRow, Record
from storyken.story.events import KINDS
from storyken.story.layer import COPIED
from storyken.story.learned import Result

_compact = json.JSONEncoder(ensure_ascii=False).encode


def write(archive: Archive) -> bytes:
    document: dict[str, object] = {"format": FORMAT, "version": VERSION}
    if archive.story:
        document["story"] = _story(archive.story)
    if archive.world:
        document["world"] = _world(archive.world)
    return f"{_laid_out(document)}\n".encode()


def _story(story: StoryArchive) -> dict[str, object]:
    return {
        "id": story.id,
        "title": story.title,
        "created": story.created,
        "records": [_record(record) for record in story.records],
        "purged": story.purged,
        "changes": list(_changes(story.changes)),
        "checkpoints": [{"name": c.name, "revision": c.revision, "created": c.created} for c in story.checkpoints],
        "learned": [_result(result) for result in story.learned],
    }


def _world(world: WorldArchive) -> dict[str, object]:
    return {
        "id": world.id,
        "name": world.name,
        "characters": [character.model_dump() for character in world.setting.characters.values()],
        "entries": [entry.model_dump() for entry in world.setting.entries.values()],
        "memories": [memory.model_dump() for memory in world.setting.memories.values()],
    }


def _record(record: Record) -> dict[str, object]:
    number, origin, id_, kind, text, details, batch = record
    body = json.loads(details)
    if kind in KINDS:
        version = ({} if origin == number else {"origin": origin}) | ({"batch": batch} if batch else {})
        return {"number": number, **version, "event": {"id": id_, "kind": kind, "text": text, **body}}
    copied = {"copied": True} if kind.startswith(COPIED) else {}
    return {"number": number, **copied, kind.removeprefix(COPIED): body}


def _result(result: Result) -> dict[str, object]:
    head = {name: getattr(result, name) for name in ("number", "kind", "key", "subject", "sources")}
    return head | {"body": json.loads(result.stored)}


def _changes(rows: list[ChangeRow]) -> Iterator[dict[str, object]]:
    for (revision, action, returns_to, made), steps in groupby(rows, lambda row: row[:4]):
        back = {} if returns_to is None else {"returns_to": returns_to}
        splices = [row.splice._asdict() for row in steps]
        yield {"revision": revision, "action": action, **back, "made": made, "splices": splices}


def _laid_out(value: object, margin: str = "") -> str:
    inner = f"{margin}  "
    if isinstance(value, Mapping):
        fields = ",\n".join(f'{inner}"{key}": {_laid_out(held, inner)}' for key, held in value.items())
        return f"{{\n{fields}\n{margin}}}"
    if isinstance(value, list) and value:
        items = ",\n".join(inner + _compact(item) for item in value)
        return f"[\n{items}\n{margin}]"
    return _compact(value)
