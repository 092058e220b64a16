"""Imports of several files that are in memory, and how far each has come."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from storyken import limits
from storyken.errors import InvalidInputError, TooLargeError
from storyken.library.engine import Engine
from storyken.recall.index import Progress
from storyken.story.fields import Text, checked


@dataclass(slots=True)
class RunningImport:
    """`name` is its first file's. `total` is 0 while the files are read, and then counts the texts to index."""

    name: str
    done: int = 0
    total: int = 0


def named(files: Iterable[tuple[str, bytes]]) -> list[tuple[str, bytes]]:
    listed = [(checked(Text, name, "name"), data) for name, data in files]
    if not listed:
        raise InvalidInputError("There are no files to import.")
    if len(listed) > limits.LIST_ITEMS:
        raise TooLargeError(f"At most {limits.LIST_ITEMS:,} files can be imported at once.")
    if not all(isinstance(data, bytes) for _, data in listed):
        raise InvalidInputError("Each file is a name and its bytes. Give paths to `import_files`.")
    return listed


@contextmanager
def watched(engine: Engine, name: str, progress: Progress | None) -> Iterator[Progress]:
    running = RunningImport(name)

    def note(done: int, total: int) -> None:
        running.done, running.total = done, total
        if progress:
            progress(done, total)

    engine.imports[id(running)] = running
    try:
        yield note
    finally:
        del engine.imports[id(running)]
