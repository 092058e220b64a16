"""`story.checkpoints`: named states to come back to."""

from collections.abc import Iterator, Sequence

from storyken.errors import ConflictError
from storyken.library import branching
from storyken.library.engine import Engine
from storyken.library.results import Moved
from storyken.store import checkpoints
from storyken.store.checkpoints import Checkpoint
from storyken.store.database import now
from storyken.story.fields import Label, checked


class Checkpoints:
    """A checkpoint is a name for a revision, so it costs the same however long the story is."""

    def __init__(self, engine: Engine, story: str) -> None:
        self._engine, self._story = engine, story

    def __iter__(self) -> Iterator[Checkpoint]:
        return iter(self.list())

    def save(self, name: str, *, replace: bool = False) -> Checkpoint:
        """Name the story as it stands. A name that is in use is moved here only with `replace`."""
        name = _name(name)
        with self._engine.changing(self._story, "checkpoint") as draft:
            checkpoint = Checkpoint(name, draft.live.current.revision, len(draft.live.timeline), now())
            taken = checkpoints.listed(draft.connection, self._story, name=name)
            if taken and taken[0].revision != checkpoint.revision and not replace:
                raise ConflictError(f"There is already a checkpoint {name!r}. Choose another name, or replace it.")
            checkpoints.remove(draft.connection, self._story, name)
            checkpoints.add(draft.connection, self._story, checkpoint)
        return checkpoint

    def get(self, name: str) -> Checkpoint:
        with self._engine.reading(self._story), self._engine.database.read() as connection:
            return checkpoints.named(connection, self._story, _name(name))

    def restore(self, name: str) -> Moved:
        """Return to a checkpoint, taking back later events, edits and changes to the setting. `undo` reverses it."""
        with self._engine.changing(self._story, "restore") as draft:
            return branching.restore(draft, checkpoints.named(draft.connection, self._story, _name(name)).revision)

    def delete(self, name: str) -> None:
        """Forget the name. The story and its history are untouched."""
        with self._engine.changing(self._story, "checkpoint") as draft:
            found = checkpoints.named(draft.connection, self._story, _name(name))
            checkpoints.remove(draft.connection, self._story, found.name)

    def list(self) -> Sequence[Checkpoint]:
        with self._engine.reading(self._story), self._engine.database.read() as connection:
            return checkpoints.listed(connection, self._story)


def _name(name: str) -> str:
    return str(checked(Label, name, "name"))
