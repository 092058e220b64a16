"""Going back to earlier revisions, and forking from them."""

from itertools import groupby

from storyken.errors import ConflictError, NotFoundError
from storyken.library.draft import Draft, record_following, write_revision
from storyken.library.editing import moved
from storyken.library.live import LiveStory
from storyken.library.results import Change, Moved
from storyken.store import log, turns
from storyken.store.database import Connection
from storyken.story import layer
from storyken.story.changes import Splice, Track, between, fold, pack, runs
from storyken.story.world import Options


def state_at(connection: Connection, live: LiveStory, revision: int) -> dict[Track, list[int]]:
    """The records that stood at a revision, less any that have been purged since."""
    if not 1 <= revision <= live.current.revision:
        raise NotFoundError(f"The story has no revision {revision}. Its revisions are 1 to {live.current.revision}.")
    tracks = fold(log.splices(connection, live.id, 0, revision))
    gone = set(tracks["events"]).difference(live.timeline.number.values.tolist())
    purged = gone - log.load_records(connection, live.current.family, list(gone)).keys()
    tracks["events"] = [number for number in tracks["events"] if number not in purged]
    return tracks


def restore(draft: Draft, revision: int) -> Moved:
    live = draft.live
    tracks = state_at(draft.connection, live, revision)
    draft.returns_to = revision
    turns.advance_all(draft.connection, live.id)
    draft.splices += between("events", live.timeline.number.values, tracks["events"])
    draft.splices += between("setting", [piece.number for piece in live.pieces], tracks["setting"])
    return moved(draft)


def undo(draft: Draft) -> Moved:
    live, revision = draft.live, draft.live.current.revision
    while True:
        change = log.change_rows(draft.connection, live.id, revision, revision)[0]
        if change.action == "undo" and change.returns_to:
            revision = change.returns_to
            continue
        if revision == 1:
            raise ConflictError("There is nothing to undo.")
        revision -= 1
        # A purge cannot be undone, and a change to a purged event no longer makes a difference.
        result = restore(draft, revision)
        if result.revision != result.previous:
            return result


def fork(connection: Connection, live: LiveStory, new: str, title: str, end: int, revision: int | None) -> None:
    """A new story whose first revision lists the same records. Nothing is copied."""
    events, setting = pack(live.timeline.number.values[:end]), [piece.number for piece in live.pieces]
    if revision is not None:
        tracks = state_at(connection, live, revision)
        events, setting = pack(tracks["events"]), tracks["setting"]
    log.new_story(connection, new, live.current.family, title, forked_from=live.id)
    write_revision(connection, new, 1, "fork", [Splice("setting", 0, 0, pack(setting)), Splice("events", 0, 0, events)])
    _, _, _, kind, _, body, _ = log.load_records(connection, live.current.family, setting[:1])[setting[0]]
    options = layer.parse(kind, body)
    assert isinstance(options, Options)
    record_following(connection, new, options)


def history(connection: Connection, live: LiveStory, limit: int) -> list[Change]:
    last = live.current.revision
    changes = []
    for revision, rows in groupby(log.change_rows(connection, live.id, last - limit + 1, last), lambda r: r.revision):
        first, *others = rows
        splices = [row.splice for row in (first, *others) if row.splice.track == "events"]
        added = sum(len(run) for splice in splices for run in runs(splice.records))
        changes.append(Change(revision, first.action, first.made, added, sum(s.stop - s.start for s in splices)))
    return changes
