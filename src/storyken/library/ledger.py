"""`story.ledger`: what the author holds to be so, who else holds it, and plain questions about the story."""

from collections.abc import Sequence

from pydantic import StrictBool

from storyken import limits
from storyken.errors import ConflictError
from storyken.library.arguments import ChapterOrEvent, Count, EventsToFind, HitLimit, People, Shown, Turns
from storyken.library.engine import Engine
from storyken.library.ledgering import querying, standing, writing
from storyken.library.ledgering.graphing import LedgerGraph, graph
from storyken.library.ledgering.grid import Grid, grid
from storyken.library.ledgering.lanes import Lanes, lanes
from storyken.library.ledgering.parts import Claims, Relations, States, moment, subject_of
from storyken.library.ledgering.results import (
    Irony,
    LedgerClaim,
    LedgerProblem,
    Proposals,
    Quiet,
    SharedScene,
    StateAsOf,
    Step,
    Validation,
)
from storyken.library.ledgering.validating import problems
from storyken.recall.encoder import Encoder
from storyken.recall.index import Progress
from storyken.story.fields import Id, Name, Text, checked
from storyken.story.ledger import Holding, Review

__all__ = ["Ledger", "LedgerProblem", "problems"]


def _several(names: object, what: str) -> list[str]:
    return list(dict.fromkeys(checked(People, [names] if isinstance(names, str) else names, what)))


class Ledger:
    """Everything that it returns is for the author alone."""

    def __init__(self, engine: Engine, story: str) -> None:
        self._engine, self._story = engine, story
        self.claims, self.states = Claims(engine, story), States(engine, story)
        self.relations = Relations(engine, story)

    def release(self, claim: str, to: str | Sequence[str], at: str | None = None) -> LedgerClaim:
        """Give a claim to characters, `#Groups` or the `reader`, from the event `at` on: by default the latest."""
        people, at = _several(to, "to"), checked(Id | None, at, "at")
        with self._engine.changing(self._story, "release claim") as draft:
            old, events = self.claims.stored(draft.live, claim), draft.live.timeline.events
            if old.review != "approved":
                raise ConflictError(f"The claim {claim!r} is {old.review}. Approve it before releasing it.")
            given = (Holding(who=person, since=at or (events[-1].id if events else None)) for person in people)
            released = writing.update(draft, [(old, {"held_by": [*old.held_by, *given]})])
        return self.claims.written(released)[0]

    def state(self, subject: str, *, as_of: str | None = None) -> StateAsOf:
        """How a character, place or institution stands, with all that the gate can tell of who knows what."""
        with self._engine.reading(self._story) as live:
            then, which = moment(live, as_of), subject_of(live, checked(Name, subject, "subject"))
            return standing.state_as_of(then, which, then.in_force(which))

    def validate(self) -> Validation:
        """Find leaked secrets, states that know too much, claims that contradict, and anchors that dangle."""

        def work(encoder: Encoder, warnings: list[str]) -> Validation:
            with self._engine.reading(self._story) as live:
                found = problems(live, encoder)
            return Validation(all(problem.severity != "error" for problem in found), found, warnings)

        return self._engine.encoders.run(work)

    def propose(
        self,
        first: str | None = None,
        last: str | None = None,
        *,
        organizer: bool = False,
        progress: Progress | None = None,
    ) -> Proposals:
        """Draw claims from these events, or all. Rules find attributes and deaths, and the `organizer` the rest."""
        from storyken.library.ledgering.proposing import propose  # rules that read text are slow to import

        first, last = checked(Id | None, first, "first"), checked(Id | None, last, "last")
        return propose(self._engine, self._story, first, last, checked(StrictBool, organizer, "organizer"), progress)

    def approve(self, claims: str | Sequence[str]) -> Sequence[LedgerClaim]:
        """Have proposals count, all or none."""
        return self._review(claims, "approved")

    def reject(self, claims: str | Sequence[str]) -> Sequence[LedgerClaim]:
        """Turn proposals down, all or none. They are kept, so that they are never proposed again."""
        return self._review(claims, "rejected")

    def scenes(
        self, people: str | Sequence[str], *, before: int | str | None = None, after: int | str | None = None
    ) -> Sequence[SharedScene]:
        """The scenes in which these people are all present at once. A bound is a chapter's number or an event's id."""
        before, after = checked(ChapterOrEvent, before, "before"), checked(ChapterOrEvent, after, "after")
        with self._engine.reading(self._story) as live:
            return querying.scenes(live, _several(people, "people"), before, after)

    def irony(self, character: str, *, as_of: str | None = None, limit: int = limits.DEFAULT_MISSED) -> Irony:
        """What the reader knows and a character does not: claims, and the latest `limit` passages that they missed."""
        character, limit = checked(Name, character, "character"), checked(Count, limit, "limit")
        with self._engine.reading(self._story) as live:
            return querying.irony(moment(live, as_of), character, limit)

    def quiet(self, passages: int = limits.DEFAULT_QUIET, *, as_of: str | None = None) -> Sequence[Quiet]:
        """The setups and motifs that are not paid off, and that none of the last so many passages touches."""
        passages = checked(Count, passages, "passages")

        def work(encoder: Encoder, _: list[str]) -> list[Quiet]:
            with self._engine.reading(self._story) as live:
                return querying.quiet(moment(live, as_of), encoder, passages)

        return self._engine.encoders.run(work)

    def drift(self, subject: str) -> Sequence[Step]:
        """How a character, place or institution changes from state to state."""
        with self._engine.reading(self._story) as live:
            return standing.drift(live, checked(Name, subject, "subject"))

    def graph(self, *, author_only: bool = False) -> LedgerGraph:
        """Claims, events and relations. `author_only` adds secrets, true and withheld causes, and notes."""
        author_only = checked(StrictBool, author_only, "author_only")
        with self._engine.reading(self._story) as live:
            return graph(live, author_only)

    def grid(
        self,
        people: Sequence[str] | None = None,
        *,
        as_of: str | None = None,
        review: Review = "approved",
        search: str = "",
        offset: int = 0,
        limit: int = limits.DEFAULT_ROWS,
    ) -> Grid:
        """A page of claims against the reader and these characters, or those who are there most."""
        people, review = checked(Shown | None, people, "people"), checked(Review, review, "review")
        search, offset = checked(Text, search, "search"), checked(Turns, offset, "offset")
        page = slice(offset, offset + checked(HitLimit, limit, "limit"))
        with self._engine.reading(self._story) as live:
            return grid(moment(live, as_of), people, review, search, page)

    def lanes(
        self,
        people: Sequence[str] | None = None,
        *,
        first: str | None = None,
        last: str | None = None,
        locate: Sequence[str] = (),
    ) -> Lanes:
        """Where each was from `first` to `last`, in runs, and when they learned things. `locate` places more events."""
        people, locate = checked(Shown | None, people, "people"), checked(EventsToFind, locate, "locate")
        first, last = checked(Id | None, first, "first"), checked(Id | None, last, "last")
        with self._engine.reading(self._story) as live:
            return lanes(moment(live, None), people, first, last, locate)

    def _review(self, claims: str | Sequence[str], review: Review) -> Sequence[LedgerClaim]:
        keys = list(dict.fromkeys(checked(list[Id], [claims] if isinstance(claims, str) else claims, "claims")))
        with self._engine.changing(self._story, "review claims") as draft:
            changes = [(self.claims.stored(draft.live, key), {"review": review}) for key in keys]
            reviewed = writing.update(draft, changes)
        return self.claims.written(reviewed)
