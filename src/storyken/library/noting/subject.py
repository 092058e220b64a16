"""What the summary, the diary and the proposals share: whose they are, and how they are read and stored."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from storyken.knowledge.cast import ById
from storyken.knowledge.grounds import Topic
from storyken.library import indexing, work
from storyken.library.draft import new_piece
from storyken.library.engine import Engine
from storyken.library.live import LiveStory
from storyken.library.organizing.noting import note_tasks
from storyken.library.organizing.running import Run
from storyken.library.organizing.studying import Reader
from storyken.library.organizing.task import Task
from storyken.library.organizing.viewing import view_tasks
from storyken.recall.held import indexed_texts
from storyken.store import calls
from storyken.story.fields import Text, checked
from storyken.story.memory import Basis, Memory, Stretches

T = TypeVar("T")


@dataclass(frozen=True)
class Subject:
    """One character of one story, by id."""

    engine: Engine
    story: str
    person: str

    def reader(self, live: LiveStory) -> Reader:
        return Reader(live, live.lenses.lens(live.cast.viewer(ById(self.person)), None))

    @contextmanager
    def reading(self) -> Iterator[Reader]:
        with self.engine.reading(self.story) as live:
            yield self.reader(live)

    def put(self, action: str, make: Callable[[Reader], Memory]) -> Memory:
        """Store a memory in place of any with its id. It is made under the same lock, so nothing comes between."""
        with self.engine.changing(self.story, action) as draft:
            live = draft.live
            memory, epoch = make(self.reader(live)), live.current.epoch
            if memory != live.cast.setting.memories.get(memory.id):
                pieces = list(live.pieces)
                own = (at for at, p in enumerate(pieces) if p.kind == "memory" and p.value.id == memory.id)  # type: ignore[union-attr]
                at = next(own, len(pieces))
                pieces[at : at + 1] = [new_piece(memory)]
                draft.put_pieces(pieces)
        if memory.kind != "summary" and memory.status == "active":
            indexing.index_texts(self.engine, self.story, epoch, indexed_texts([memory]))
        return memory

    def have_read(self, topic: Topic, stretches: int) -> None:
        """Have the model read those of the latest stretches that it has not. It raises if any of that fails."""
        stretches = checked(Stretches, stretches, "stretches")
        self.engine.roles.model("organizer")

        def tasks(live: LiveStory) -> Iterator[Task]:
            return note_tasks(self.reader(live), topic, to_the_end=True, latest=stretches)

        with self.engine.reading(self.story) as live:
            keys = [task.key for task in tasks(live)]
        with self.engine.database.write() as connection:
            if keys:
                calls.clear_failures(connection, self.story, keys)
        run = Run(self.engine, self.story, lambda _: [view_tasks, tasks])
        _ = list(run)
        work.raise_for(run.errors)


def written_now(reader: Reader) -> Basis:
    viewpoint = reader.lens.viewpoint
    return Basis(after=viewpoint.view(len(viewpoint) - 1).event if len(viewpoint) else None, views=len(viewpoint))


def matching(items: Sequence[T], query: str | None, text: Callable[[T], str]) -> list[T]:
    """Those that hold every word of the query, in any letter case."""
    wanted = (checked(Text | None, query, "query") or "").casefold().split()
    return [item for item in items if all(word in text(item).casefold() for word in wanted)]
