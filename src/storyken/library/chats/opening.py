"""The story of a chat that has not been seen before: a clean one, a branch, or the sequel to another."""

from contextlib import suppress

from storyken.errors import ConflictError
from storyken.library import branching, editing, layering
from storyken.library.chats import casting, comparing
from storyken.library.chats.mirroring import take_in_cast
from storyken.library.draft import Draft
from storyken.library.engine import Engine
from storyken.library.live import LiveStory
from storyken.store import log
from storyken.store.database import Connection
from storyken.story.authoring import new_id
from storyken.story.chat import Transcript
from storyken.story.sent import NewEvent
from storyken.story.world import ChatLink, Options, Setting


def ensure(engine: Engine, story: str, transcript: Transcript, branch_of: str | None, continues: str | None) -> None:
    """A branch whose parent is unknown here starts from its own transcript, which holds all of that past."""
    if log.exists(engine.database, story):
        return
    parent = continues or (branch_of if branch_of and log.exists(engine.database, branch_of) else None)
    # The id is taken if another request made the story first.
    with suppress(ConflictError):
        if parent is None:
            with engine.database.write() as connection:
                begin(connection, story, transcript)
                _set_up(engine, connection, story, transcript, sequel=False)
            return
        with engine.changing(parent, "fork") as draft:
            connection, earlier = draft.connection, draft.live
            if continues:
                title = transcript.title or log.row(connection, parent).title
                branching.fork(connection, earlier, story, title, len(earlier.timeline), None)
            else:
                branch(connection, earlier, story, transcript)
            _set_up(engine, connection, story, transcript, sequel=bool(continues))


def begin(connection: Connection, story: str, transcript: Transcript) -> None:
    layering.begin(connection, story, transcript.title or "Chat", Setting(), Options(), None, None, ())


def branch(connection: Connection, parent: LiveStory, story: str, transcript: Transcript) -> None:
    """It has the parent's past up to the last message that they share, and what the author did just after that."""
    held, told = comparing.held(parent), comparing.told(transcript.messages, parent.cast)
    parted = [d.old.start for d in comparing.differences(held.keys, told.keys) if d.old.stop == len(held.keys)]
    end = held.positions[parted[0]] if parted and parted[0] < len(held.keys) else len(parent.timeline)
    branching.fork(connection, parent, story, transcript.title or log.row(connection, parent.id).title, end, None)


def _set_up(engine: Engine, connection: Connection, story: str, transcript: Transcript, sequel: bool) -> None:
    """In the transaction that makes the story, so that a chat which is refused leaves none behind."""
    live = LiveStory(story, engine.database, engine.worlds)
    live.catch_up(connection)
    draft = Draft(connection, live, "open chat")
    if sequel and (link := live.options.chat):
        # With a new tag, the earlier chat's messages are no longer compared, and so are never taken for deleted.
        draft.put_pieces(layering.with_options(live.pieces, chat=ChatLink(tag=new_id(), parts=link.parts)))
        draft.save()
    take_in_cast(draft, transcript)
    comparing.told(transcript.messages, live.cast)
    if sequel:
        members = [casting.written(live.cast, name, name) for name in transcript.members or live.options.leads or ()]
        present = tuple(filter(None, (*members, live.options.player)))
        editing.insert(draft, len(live.timeline), [NewEvent(kind="scene", present=present)])
