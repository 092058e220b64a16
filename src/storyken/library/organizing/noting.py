"""The stretches of one character that have no diary entry, or that have not been read for facts to propose."""

from collections.abc import Iterator
from functools import partial

from storyken.knowledge.grounds import Studied, Topic, lesson_key, studied
from storyken.knowledge.stretches import Stretch
from storyken.library.organizing.studying import Reader
from storyken.library.organizing.task import Job, Task, result
from storyken.mind import asking, pages
from storyken.mind.asking import Asker
from storyken.mind.prompts import notes
from storyken.story.learned import Lesson, Result, fingerprint


def noted(reader: Reader, topic: Topic, to_the_end: bool = True) -> list[Studied]:
    stretches = [*reader.grounds.lessons, *[reader.grounds.latest][:to_the_end]]
    return [studied(reader.lens.gate, stretch, topic) for stretch, _ in stretches if stretch.passages]


def note_tasks(reader: Reader, topic: Topic, to_the_end: bool, latest: int = 0) -> Iterator[Task]:
    """For every stretch, or only for the `latest` few."""
    character = reader.lens.viewpoint.viewer.character
    assert character
    for item in noted(reader, topic, to_the_end)[-latest:]:
        stretch = item.stretch
        if not item.done and stretch.stop <= reader.readable:
            key = fingerprint(topic, character.id, reader.live.options.generation, stretch.seal)
            prepare = partial(_note, reader, topic, character.id, stretch)
            yield Task(key, topic, character.name, *reader.span(stretch), prepare)


def _note(reader: Reader, topic: Topic, person: str, stretch: Stretch) -> Job:
    """The model is shown no background, so the answer stands and falls with this stretch alone."""
    viewpoint, key = reader.lens.viewpoint, lesson_key(person, reader.live.options.generation, stretch, topic)
    lines, name = pages.lines_of(viewpoint, stretch.start, stretch.stop), viewpoint.viewer.name
    covers, records = reader.covers(stretch)

    def job(asker: Asker) -> Iterator[Result]:
        writes = [
            write
            for part in pages.sittings(lines, asking.room(asker, notes.build(topic, name, ())))
            for write in asker.ask(notes.build(topic, name, part), partial(notes.read, topic, person, part))
        ]
        yield result(key, Lesson(covers=covers, seal=stretch.seal, writes=tuple(writes)), records)

    return job
