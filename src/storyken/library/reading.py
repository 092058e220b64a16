"""Recall and context: the gate, the index and the embedder put together."""

from functools import partial

from storyken.knowledge.message import as_perceived
from storyken.knowledge.viewpoint import Person
from storyken.library.awaiting import looking
from storyken.library.engine import Engine
from storyken.library.live import collector_paused
from storyken.mind.offers import from_mind
from storyken.recall import moments
from storyken.recall.compose import Request, compose
from storyken.recall.context import Context
from storyken.recall.encoder import Encoder
from storyken.recall.moments import EntryHit, Recall
from storyken.recall.query import Query, ask
from storyken.recall.ranking import method, rank
from storyken.recall.writing import write

_UNREAD = (
    "The embedding model cannot read this script, so recall went by keywords alone. "
    "Set STORYKEN_EMBEDDER to a multilingual model to search by meaning too."
)


def recall(engine: Engine, story: str, character: str, text: str, limit: int, as_of: str | None) -> Recall:
    def work(encoder: Encoder, warnings: list[str]) -> Recall:
        query = ask(text, encoder)  # before taking the story's lock, so that other readers need not wait
        with looking(engine, story, character, as_of) as (live, lens, notes), collector_paused():
            lenses = live.lenses
            corpus = lenses.corpus(lens, encoder)
            called = []
            if lens.lore.entries:
                catalogue = lenses.catalogue(lens, encoder)
                called = [*catalogue.keyed([text]), *catalogue.meant(query)]
            known = [EntryHit(entry.id, entry.title, entry.text, why) for entry, why in called[:limit]]
            hits = moments.hits(corpus, rank(corpus, query, limit))
            return Recall(hits, known, method(query), with_notice([*warnings, *notes], query))

    return engine.encoders.run(work)


def context(
    engine: Engine,
    story: str,
    character: str,
    request: Request,
    speaker: str | None,
    as_of: str | None,
    replacing: str | None,
    spoken: bool = True,
) -> Context:
    """A message that is not `spoken` is only a topic: nobody says it, and no rule reads it."""

    def work(request: Request, encoder: Encoder, warnings: list[str]) -> tuple[Context, bool]:
        query = ask(request.message, encoder)
        with looking(engine, story, character, as_of, replacing) as (live, lens, notes), collector_paused():
            lenses, cast = live.lenses, live.cast_as_of(as_of)
            person = cast.roster.one(speaker) if speaker else live.options.player if spoken else None
            # A newcomer goes by the name that the caller used, as they do on a line.
            stranger = Person(person, speaker, (), None, {}) if person and speaker else None
            asked = request._replace(speaker=lens.lore.people.get(person or "", stranger))
            if spoken and (message := as_perceived(lens.gate, asked.message, asked.speaker)) != asked.message:
                asked, query = asked._replace(message=message), ask(message, encoder)
            minding = partial(from_mind, lens.viewpoint, lens.mind, partial(engine.psyche, encoder))
            chosen = compose(lenses.corpus(lens, encoder), lenses.catalogue(lens, encoder), minding, query, asked)
            if not live.organized:
                live.organized = True  # work may be left from an earlier run
                engine.wake(story)
            written = write(lens.viewpoint, chosen, asked, lens.withheld, with_notice([*warnings, *notes], query))
            return written, engine.effort(live) == "thorough" and engine.roles.has("organizer")

    first, thorough = engine.encoders.run(partial(work, request))
    if not thorough:
        return first
    from storyken.library.refining import beside_the_point

    without, problems = beside_the_point(engine, story, first)
    refined = engine.encoders.run(partial(work, request._replace(without=without)))[0] if without else first
    refined.warnings += problems
    return refined


def with_notice(warnings: list[str], query: Query) -> list[str]:
    return [*warnings, _UNREAD] if query.unread else warnings
