"""The chapters of one viewpoint that have no summary, and the next step of its story so far."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from storyken.knowledge.grounds import chapter_key, recap_key
from storyken.knowledge.stretches import Stretch
from storyken.library.organizing.studying import Reader
from storyken.library.organizing.task import Job, Task, result
from storyken.mind import asking, pages
from storyken.mind.asking import Asker, Tally
from storyken.mind.prompts import summary
from storyken.recall import tokens
from storyken.story.learned import Chapter, Recap, Result

_SUMMARY_TOKENS = 700


def summary_tasks(reader: Reader) -> Iterator[Task]:
    grounds, generation, name = reader.grounds, reader.live.options.generation, reader.lens.viewpoint.viewer.name
    for number, (stretch, chapter) in enumerate(grounds.chapters):
        if stretch.stop > reader.readable:
            return
        if chapter is None:
            key = chapter_key(generation, stretch)
            yield Task(key, "summarize", name, *reader.span(stretch), partial(_chapter, reader, key, stretch))
        elif number == len(grounds.recaps):
            key = recap_key(generation, grounds.recaps[-1], chapter)
            yield Task(key, "recap", name, *reader.span(stretch), partial(_recap, key, grounds.recaps[-1], chapter))


def _chapter(reader: Reader, key: str, stretch: Stretch) -> Job:
    lines, (covers, records) = (
        pages.lines_of(reader.lens.viewpoint, stretch.start, stretch.stop),
        reader.covers(stretch),
    )

    def read(answer: Mapping[str, Any], tally: Tally) -> Chapter:
        return Chapter(covers=covers, seal=stretch.seal, **summary.read(answer, tally).model_dump())

    def job(asker: Asker) -> Iterator[Result]:
        prompt = summary.chapter(pages.abridged(lines, asking.room(asker, summary.chapter(()))))
        yield result(key, asker.ask(prompt, read), records)

    return job


def _recap(key: str, *parts: Result) -> Job:
    def read(answer: Mapping[str, Any], tally: Tally) -> Recap:
        told = summary.read(answer, tally)
        return Recap(read=tuple(part.number for part in parts), summary=told.summary, threads=tuple(told.threads))

    def job(asker: Asker) -> Iterator[Result]:
        before, latest = (
            summary.Summary(summary=tokens.clip(part.body.summary, _SUMMARY_TOKENS), threads=list(part.body.threads))
            for part in parts
        )
        yield result(key, asker.ask(summary.recap(before, latest), read))

    return job
