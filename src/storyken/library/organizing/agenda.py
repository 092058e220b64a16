"""All that is due in a story, at its level of effort."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from storyken.library.live import LiveStory
from storyken.library.organizing.studying import Reader, Student
from storyken.library.organizing.summarizing import summary_tasks
from storyken.library.organizing.task import Task, Tasks
from storyken.library.organizing.viewing import view_tasks
from storyken.recall.encoder import Encoders
from storyken.story.world import Effort


class Wish(NamedTuple):
    """What a person asked for, beyond what is due anyway."""

    now: bool = False  # learn from the unfinished stretch too, whatever the effort
    person: str | None = None  # and only this character, however small their part
    anyone: bool = False  # or everyone, however small their parts


def agenda(live: LiveStory, effort: Effort, encoders: Encoders, wish: Wish) -> list[Tasks]:
    """One source of tasks for the views, and one for each viewpoint."""
    if effort == "off" and not wish.now:
        return [view_tasks]
    summaries = effort in ("balanced", "thorough")

    def of_character(person: str, live: LiveStory) -> Iterator[Task]:
        if person not in live.cast.characters:
            return
        student = Student(live, live.lenses.lens(live.cast.viewer(person), None), encoders)
        if wish.person or wish.anyone or student.matters(wish.now):
            yield from student.tasks(wish.now)
            yield from summary_tasks(student) if summaries else ()

    def of_reader(live: LiveStory) -> Iterator[Task]:
        return summary_tasks(Reader(live, live.lenses.lens(live.cast.viewer("@reader"), None)))

    people = [wish.person] if wish.person else list(live.cast.characters)
    sources: list[Tasks] = [view_tasks, *(partial(of_character, person) for person in people)]
    return [*sources, of_reader] if summaries and not wish.person else sources
