"""Checks what an export says that models wrote, so that no read trips over it and no purge misses it."""

from collections import Counter
from collections.abc import Mapping, Sequence

from storyken.errors import InvalidInputError
from storyken.formats.export.document import ResultItem, StoryPart
from storyken.formats.export.replay import MOST_LISTED, RUNS
from storyken.story.changes import runs
from storyken.story.learned import Forgetting, Lesson, Reading, Recap, ResultKind, WrittenView

_DRAWS_ON = {"lesson": ("lesson",), "recap": ("chapter", "recap")}


def check(story: StoryPart) -> None:
    events = {record.number: record.event.id for record in story.records if record.event}
    kinds = {result.number: result.kind for result in story.learned}
    listed = 0
    for result in story.learned:
        try:
            sources = _sources(result, events)
            if (listed := listed + len(sources)) > MOST_LISTED:
                raise InvalidInputError(f"the results list more than {MOST_LISTED:,} sources")
            _check_sources(result, sources)
            _check_read(result, kinds)
            if isinstance(body := result.answer, Lesson):
                _check_lesson(body)
            elif isinstance(body, WrittenView) and body.text.isspace():
                raise InvalidInputError("its text is blank")
        except InvalidInputError as error:
            raise InvalidInputError(f"in learned result {result.number}, {error}") from None


def _sources(result: ResultItem, events: Mapping[int, str]) -> list[str]:
    """The ids of the events that it was drawn from."""
    if RUNS.fullmatch(result.sources) and sum(map(len, listed := runs(result.sources))) <= len(events):
        numbers = [number for run in listed for number in run]
        if all(listed) and all(number in events for number in numbers):
            return [events[number] for number in numbers]
    raise InvalidInputError("the sources are not events of the story")


def _check_sources(result: ResultItem, sources: Sequence[str]) -> None:
    """A purge finds a result by its sources, so they must take in every event whose words it holds."""
    body = result.answer
    if isinstance(body, Reading) and Counter(source.event for source in body.covers) != Counter(sources):
        raise InvalidInputError("`covers` and the sources name different events")
    if isinstance(body, Forgetting) and not {words.event for words in (body.cause, *body.lost)} <= set(sources):
        raise InvalidInputError("the sources lack an event that it quotes")
    if isinstance(body, WrittenView) and not sources:
        raise InvalidInputError("a view needs sources")


def _check_read(result: ResultItem, kinds: Mapping[int, ResultKind]) -> None:
    """It may draw only on earlier results, which rules out cycles."""
    body = result.answer
    if isinstance(body, Recap) and not body.read:
        raise InvalidInputError("`read` is empty")
    for number in body.read if isinstance(body, Reading | Recap) else ():
        if number >= result.number or kinds.get(number) not in _DRAWS_ON.get(result.kind, ()):
            raise InvalidInputError(f"`read` names something that is not an earlier result for a {result.kind} to read")


def _check_lesson(lesson: Lesson) -> None:
    views = [*(w.view for w in lesson.writes), *(c.view for c in lesson.closings), *(s.view for s in lesson.suspicions)]
    if max(views, default=0) >= len(lesson.covers):
        raise InvalidInputError(f"a `view` lies outside the {len(lesson.covers)} that it covers")
    memories = [write.memory for write in lesson.writes]
    if len({memory.character for memory in memories}) > 1:
        raise InvalidInputError("it writes for more than one character")
    if any(memory.id or memory.evidence or memory.status != "active" or memory.kind == "forgot" for memory in memories):
        raise InvalidInputError("a memory has an id, evidence, a status or a kind that a lesson cannot give")
