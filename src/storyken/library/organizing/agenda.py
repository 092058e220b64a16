"""All that is due in a story, at its level of effort."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple, get_args

from storyken.knowledge.cast import ById
from storyken.knowledge.grounds import Topic
from storyken.library.engine import Engine
from storyken.library.game.options import game_options
from storyken.library.live import LiveStory
from storyken.library.organizing.noting import note_tasks
from storyken.library.organizing.studying import Reader, Student
from storyken.library.organizing.summarizing import summary_tasks
from storyken.library.organizing.task import Task, Tasks
from storyken.library.organizing.viewing import view_tasks
from storyken.library.organizing.watching import watch
from storyken.story.game import GAME


class Wish(NamedTuple):
    """What a person asked for, beyond what is due anyway."""

    now: bool = False  # learn from the unfinished stretch too, whatever the effort
    person: str | None = None  # and only this character, however small their part
    anyone: bool = False  # or everyone, however small their parts, with their diaries and proposals


def agenda(engine: Engine, live: LiveStory, wish: Wish) -> list[Tasks]:
    """One source of tasks for the views, and one for each viewpoint that may have any."""
    effort, topics = engine.effort(live), _switched_on(engine, live)
    learns, summaries = effort != "off" or wish.now, effort in ("balanced", "thorough")
    if not learns and not topics:
        return [view_tasks]

    def tasks(student: Student) -> Iterator[Task]:
        character = student.character
        matters = learns and bool(wish.person or wish.anyone or student.matters(wish.now))
        notes = character.id != student.live.options.player if character.learns is None else character.learns
        yield from student.tasks(wish.now) if matters else ()
        if (matters and summaries) or (notes and "diary" in topics):
            yield from summary_tasks(student)
        for topic in get_args(Topic) if wish.anyone else topics if notes else ():
            yield from note_tasks(student, topic, to_the_end=wish.anyone)

    def of_character(person: str, live: LiveStory) -> Iterator[Task]:
        if person not in live.cast.characters:
            return
        student = Student(live, live.lenses.lens(live.cast.viewer(ById(person)), None), engine.encoders)
        idle = wish == Wish()
        for task in tasks(student):
            idle = False
            yield task
        # Someone who is still there is looked at after every change: missing one passage can end their stretch.
        if idle and student.lens.viewpoint.away and student.readable == len(student.lens.viewpoint):
            watch(live, (effort, topics)).waiting.discard(person)

    def of_reader(live: LiveStory) -> Iterator[Task]:
        return summary_tasks(Reader(live, live.lenses.lens(live.cast.viewer("@reader"), None)))

    people = [wish.person] if wish.person else list(live.cast.characters)
    if wish == Wish():
        people = list(filter(watch(live, (effort, topics)).waiting.__contains__, people))
    sources: list[Tasks] = [view_tasks, *(partial(of_character, person) for person in people)]
    return [*sources, of_reader] if summaries and not wish.person else sources


def _switched_on(engine: Engine, live: LiveStory) -> list[Topic]:
    if live.options.world != GAME:
        return []
    with engine.database.read() as connection:
        options = game_options(connection)
    switches: dict[Topic, bool] = {"diary": options.auto_notes, "propose": options.auto_proposals}
    return [topic for topic, on in switches.items() if on]
