"""Writes to the ledger. Each is checked against the story in the transaction that stores it."""

from collections.abc import Mapping, Sequence
from typing import TypeVar, cast

import numpy as np

from storyken.errors import InvalidInputError, NotFoundError, StorageError
from storyken.library.draft import Draft, new_piece
from storyken.library.engine import Engine
from storyken.library.layering import with_newcomers
from storyken.library.live import LiveStory
from storyken.mind.pages import Line
from storyken.mind.quotes import Quotable
from storyken.recall.encoder import Encoder
from storyken.recall.index import ENCODED_AT_ONCE
from storyken.story import authoring
from storyken.story.events import Event
from storyken.story.ledger import WITNESSES, Claim, LedgerPart, Relation, State
from storyken.story.world import kind_of

P = TypeVar("P", bound=LedgerPart)


def add(draft: Draft, parts: Sequence[P]) -> list[P]:
    live = draft.live
    new = [_grounded(live, cast(P, part), None) for part in authoring.added(with_newcomers(live), parts)]
    draft.put_pieces([*live.pieces, *map(new_piece, new)])
    return new


def update(draft: Draft, changes: Sequence[tuple[P, Mapping[str, object]]]) -> list[P]:
    live, setting, pieces = draft.live, with_newcomers(draft.live), list(draft.live.pieces)
    places = {(piece.kind, getattr(piece.value, "id", "")): at for at, piece in enumerate(pieces)}
    updated = []
    for old, fields in changes:
        new = cast(P, authoring.updated(setting, old, fields))
        if isinstance(old, Claim) and isinstance(new, Claim) and "text" not in fields and old.text == old.typed:
            new = cast(P, new.model_copy(update={"text": new.typed or old.text}))
        updated.append(new := _grounded(live, new, old))
        if new != old:
            at = places.get((kind_of(old), old.id), len(pieces))
            pieces[at : at + 1] = [new_piece(new)]
    draft.put_pieces(pieces)
    return updated


def index(engine: Engine, story: str, parts: Sequence[LedgerPart]) -> None:
    """Encode the claims that count, so that no read has to."""
    texts = [part.wording for part in parts if isinstance(part, Claim) and part.review == "approved"]

    def work(encoder: Encoder, _: list[str]) -> None:
        for start in range(0, len(texts), ENCODED_AT_ONCE):
            with engine.reading(story) as live:
                known = live.lenses.entries(encoder)
                known.include(np.array(known.texts.numbers(texts[start : start + ENCODED_AT_ONCE]), np.intp))

    try:
        if texts:
            engine.encoders.run(work)
    except StorageError:
        return  # the write is safe, and a read finishes the work


def words_of(event: Event, quote: str) -> str | None:
    """The quote as the event has it, whatever its letter case and punctuation."""
    if quote.strip() in event.wording:
        return quote.strip()
    quoted = Quotable([Line.of(event.wording, event.details.name)]).find(quote, least=1)
    return quoted.words if quoted else None


def _grounded(live: LiveStory, part: P, old: P | None) -> P:
    """Only what is new is checked, so that something dormant can still be edited."""
    if isinstance(part, Relation):
        return cast(P, _joined(live, part, old if isinstance(old, Relation) else None))
    assert isinstance(part, Claim | State)
    timeline = live.timeline
    for event in sorted(part.events - (old.events if isinstance(old, Claim | State) else set())):
        timeline.position(event)
    span = part.valid_from, part.valid_until
    is_new = not isinstance(old, Claim | State) or span != (old.valid_from, old.valid_until)
    if is_new and all(event in timeline.by_id for event in span):
        gate = live.lenses.gate(live.cast.viewer("@author"), None)
        if gate.when(part.valid_until) <= gate.when(part.valid_from):
            raise InvalidInputError(f"valid_until ({span[1]!r}) must come after valid_from ({span[0]!r}).")
    if isinstance(part, State):
        return cast(P, part)
    if not part.first_seen and any(holding.who == WITNESSES for holding in part.held_by):
        raise InvalidInputError("A claim held by witnesses needs `first_seen`, the event that they witnessed.")
    unchanged = isinstance(old, Claim) and (old.first_seen, old.quote) == (part.first_seen, part.quote)
    if unchanged or not part.first_seen or not part.quote.strip():
        return cast(P, part)
    quote = words_of(timeline.events[timeline.position(part.first_seen)], part.quote)
    if quote is None:
        raise InvalidInputError(f"The quote is not in the event {part.first_seen!r}.")
    return cast(P, part.model_copy(update={"quote": quote}))


def _joined(live: LiveStory, relation: Relation, old: Relation | None) -> Relation:
    def end(written: str, may_be_a_person: bool) -> str:
        if written in live.cast.setting.claims or written in live.timeline.by_id:
            return written
        if may_be_a_person and live.cast.roster.matching(written):
            return live.cast.roster.one(written)
        raise NotFoundError(f"There is no {'character, ' * may_be_a_person}claim or event {written!r} to relate.")

    kept = old and (old.source, old.kind) == (relation.source, relation.kind)
    source = relation.source if kept else end(relation.source, relation.kind == "remembers")
    if not old or old.target != relation.target:
        end(relation.target, False)
    if source == relation.target:
        raise InvalidInputError("A relation joins two different things.")
    return relation.model_copy(update={"source": source})
