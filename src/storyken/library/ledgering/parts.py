"""`story.ledger.claims`, `.states` and `.relations`, which are all edited in the same way."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar, Generic, Literal, TypeVar, cast

from storyken.errors import NotFoundError
from storyken.knowledge import claims
from storyken.library.engine import Engine
from storyken.library.layering import Layer
from storyken.library.ledgering import writing
from storyken.library.ledgering.results import LedgerClaim, LedgerRelation, LedgerState
from storyken.library.ledgering.showing import Moment
from storyken.library.live import LiveStory
from storyken.library.parts import find
from storyken.story.fields import Id, Model, Name, checked
from storyken.story.ledger import Claim, ClaimKind, LedgerPart, Relation, Review, State
from storyken.story.names import fold
from storyken.story.world import PART_TYPES, PartKind

P = TypeVar("P", bound=LedgerPart)
S = TypeVar("S")


def moment(live: LiveStory, as_of: object) -> Moment:
    return Moment(live, checked(Id | None, as_of, "as_of"))


class LedgerParts(ABC, Generic[P, S]):
    _kind: ClassVar[PartKind]

    def __init__(self, engine: Engine, story: str) -> None:
        self._engine, self._story = engine, story

    def __iter__(self) -> Iterator[S]:
        return iter(self.list())

    def __len__(self) -> int:
        return len(self.list())

    def add(self, part: P | Mapping[str, Any] | str | None = None, /, **fields: Any) -> S:
        """Add one, given whole or as keywords. A lone string is a claim's text or a state's subject."""
        given = {} if part is None else self._fields(part)
        whole = {**given, **fields} if isinstance(given, Mapping) else given
        return self._add([checked(PART_TYPES[self._kind], whole, self._kind)])[0]

    def extend(self, parts: Sequence[P | Mapping[str, Any] | str]) -> Sequence[S]:
        """Add several, all or none."""
        given = [self._fields(part) for part in checked(list[Any], parts, self._kind)]
        shape: Any = PART_TYPES[self._kind]
        return self._add(checked(list[shape], given, self._kind))

    def get(self, key: str, *, as_of: str | None = None) -> S:
        with self._engine.reading(self._story) as live:
            return self._shown(moment(live, as_of), self.stored(live, key))

    def update(self, key: str, /, **changes: Any) -> S:
        """Change only the fields given."""
        with self._engine.changing(self._story, f"update {self._kind}") as draft:
            updated = writing.update(draft, [(self.stored(draft.live, key), changes)])
        return self.written(updated)[0]

    def remove(self, key: str) -> None:
        """A relation that names it lies dormant from then on."""
        Layer(self._engine, self._story).remove(self._kind, key)

    @abstractmethod
    def list(self) -> Sequence[S]: ...

    @abstractmethod
    def _shown(self, moment: Moment, part: P) -> S: ...

    def stored(self, live: LiveStory, key: str) -> P:
        return cast(P, find(live.cast.setting, self._kind, key))

    def _fields(self, part: object) -> object:
        if isinstance(part, str) and self._kind != "relation":
            return {"text" if self._kind == "claim" else "subject": part}
        return part.model_dump(exclude_unset=True) if isinstance(part, Model) else part

    def _add(self, parts: Sequence[P]) -> Sequence[S]:
        with self._engine.changing(self._story, f"add {self._kind}") as draft:
            added = writing.add(draft, parts)
        return self.written(added)

    def written(self, parts: Sequence[P]) -> Sequence[S]:
        writing.index(self._engine, self._story, parts)
        with self._engine.reading(self._story) as live:
            now = Moment(live)
            return [self._shown(now, live.cast.setting.holding(self._kind).get(p.id, p)) for p in parts]  # type: ignore[arg-type]


class Claims(LedgerParts[Claim, LedgerClaim]):
    _kind = "claim"

    def list(
        self,
        *,
        as_of: str | None = None,
        review: Review | Literal["all"] = "approved",
        kind: ClaimKind | None = None,
        holder: str | None = None,
    ) -> Sequence[LedgerClaim]:
        """Oldest first. `holder` is a character, `reader`, or `author` for the claims that nobody else holds."""
        review, kind = checked(Review | Literal["all"], review, "review"), checked(ClaimKind | None, kind, "kind")
        holder = checked(Name | None, holder, "holder")
        with self._engine.reading(self._story) as live:
            then = moment(live, as_of)
            gate = then.gate(holder) if holder else None
            found = [c for c in then.setting.claims.values() if review in ("all", c.review) and kind in (None, c.kind)]
            if gate and gate.viewer.role == "author":
                return [claim for claim in map(then.claim, found) if claim.author_only]
            return [then.claim(claim) for claim in found if not gate or claims.holds(gate, claim)]

    def _shown(self, moment: Moment, part: Claim) -> LedgerClaim:
        return moment.claim(part)


class States(LedgerParts[State, LedgerState]):
    _kind = "state"

    def list(self, subject: str | None = None, *, as_of: str | None = None) -> Sequence[LedgerState]:
        """One subject's or everyone's, in story time, and then those that lie dormant."""
        subject = checked(Name | None, subject, "subject")
        with self._engine.reading(self._story) as live:
            then, wanted = moment(live, as_of), subject and fold(subject_of(live, subject))
            states = [s for s in then.setting.states.values() if wanted in (None, fold(live.cast.identify(s.subject)))]
            shown, gate = list(map(then.state, states)), then.gate("@author")
            return sorted(
                shown, key=lambda state: gate.when(state.valid_from) if state.anchored else len(live.timeline)
            )

    def _shown(self, moment: Moment, part: State) -> LedgerState:
        return moment.state(part)


class Relations(LedgerParts[Relation, LedgerRelation]):
    _kind = "relation"

    def list(self, of: str | None = None) -> Sequence[LedgerRelation]:
        """All, or those that have this claim, event or character at one end."""
        of = checked(Name | None, of, "of")
        with self._engine.reading(self._story) as live:
            now, ends = Moment(live), {of, *live.cast.roster.matching(of)} if of else None
            return [
                now.relation(relation)
                for relation in now.setting.relations.values()
                if ends is None or {live.cast.identify(relation.source), relation.target} & ends
            ]

    def _shown(self, moment: Moment, part: Relation) -> LedgerRelation:
        return moment.relation(part)


def subject_of(live: LiveStory, written: str) -> str:
    """A character's id, or the name of a place or an institution that has a state."""
    others = (state.subject for state in live.cast.setting.states.values() if state.of != "character")
    other = next((subject for subject in others if fold(subject) == fold(written)), None)
    if other and not live.cast.roster.exactly(written):
        return other
    if not live.cast.roster.matching(written):
        raise NotFoundError(f"There is no character called {written!r}, and no place or institution with a state.")
    return live.cast.roster.one(written)
