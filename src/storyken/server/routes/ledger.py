"""The ledger: claims, states and relations, and the questions that they answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, make_dataclass
from operator import attrgetter
from typing import Any, Literal

from pydantic import Field, StrictBool, create_model

from storyken import limits
from storyken.library import arguments
from storyken.library.ledgering.graphing import LedgerGraph
from storyken.library.ledgering.results import (
    Irony,
    LedgerClaim,
    LedgerRelation,
    LedgerState,
    Proposals,
    Quiet,
    SharedScene,
    StateAsOf,
    Step,
    Validation,
)
from storyken.library.story import Story
from storyken.server.routes.stories import AsOf
from storyken.server.routing import STORY, UNSENT, Fields, Topic
from storyken.story.fields import Id, Model, Name
from storyken.story.ledger import Claim, ClaimKind, Relation, Review, State

topic = Topic("The ledger")
LEDGER = f"{STORY}/ledger"


class WhichClaims(AsOf):
    review: Review | Literal["all"] = "approved"
    kind: ClaimKind | None = None
    holder: Name | None = Field(default=None, description="A character, `reader`, or `author` for the author's alone.")


class WhichStates(AsOf):
    subject: Name | None = Field(default=None, description="If left out, everyone's.")


class WhichRelations(Fields):
    of: Name | None = Field(default=None, description="A claim, an event or a character at either end.")


def _changes(part: type[Model]) -> Any:
    """The part's own fields, each of which may be left out."""
    fields: dict[str, Any] = {
        name: (field.rebuild_annotation(), Field(default=UNSENT)) for name, field in part.model_fields.items()
    }
    return create_model(f"{part.__name__}Changes", __base__=Fields, **fields)


def _routes(part: Any, shown: Any, which: Any) -> Any:
    one = part.__name__.lower()
    many, path = f"{one}s", f"{LEDGER}/{one}s"
    item = f"{path}/{{key}}"
    changes: Any = _changes(part)
    parts: Callable[[Story], Any] = attrgetter(f"ledger.{many}")
    listed: Any = make_dataclass(f"{part.__name__}List", [(many, Sequence[shown])])
    several: dict[str, Any] = {many: (list[part], Field(max_length=limits.LIST_ITEMS))}
    batch: Any = create_model(f"New{part.__name__}s", __base__=Fields, **several)

    @topic.route("GET", path, f"list_{many}", f"List the {many}")
    def list_(story: Story, query: which) -> listed:
        return listed(parts(story).list(**query.sent()))

    @topic.route("POST", path, f"add_{one}", f"Add one {one}")
    def add(story: Story, body: part) -> shown:
        return parts(story).add(body)

    @topic.route("POST", f"{path}/batch", f"add_{many}", f"Add several {many}\n\nAll are added or none.")
    def extend(story: Story, body: batch) -> listed:
        return listed(parts(story).extend(getattr(body, many)))

    @topic.route("GET", item, f"get_{one}", f"Get one {one}")
    def get(story: Story, key: str, query: AsOf) -> shown:
        return parts(story).get(key, **query.sent())

    @topic.route("PATCH", item, f"update_{one}", f"Change one {one}\n\nOnly the fields that are sent change.")
    def update(story: Story, key: str, body: changes) -> shown:
        return parts(story).update(key, **body.sent())

    @topic.route("DELETE", item, f"remove_{one}", f"Remove one {one}")
    def remove(story: Story, key: str) -> None:
        parts(story).remove(key)

    return listed


ClaimList: Any = _routes(Claim, LedgerClaim, WhichClaims)
_routes(State, LedgerState, WhichStates)
_routes(Relation, LedgerRelation, WhichRelations)


class Release(Fields):
    to: Name | arguments.People = Field(description="Characters, `#Groups`, or `reader`.")
    at: Id | None = Field(default=None, description="The event from which they hold it. If left out, the latest.")


class Proposing(Fields):
    first: Id | None = Field(default=None, description="The first event to read. If left out, the story's first.")
    last: Id | None = Field(default=None, description="The last event to read. If left out, the story's last.")
    organizer: StrictBool = Field(default=False, description="Whether a model reads them too, and not only the rules.")


class Reviewed(Fields):
    claims: list[Id] = Field(max_length=limits.LIST_ITEMS)


class Together(Fields):
    people: arguments.People
    before: arguments.ChapterOrEvent = Field(default=None, description="A chapter's number, or an event's id.")
    after: arguments.ChapterOrEvent = Field(default=None, description="A chapter's number, or an event's id.")


class Subject(Fields):
    subject: Name = Field(description="A character, or a place or an institution that has a state.")


class SubjectAsOf(Subject, AsOf):
    pass


class Unaware(AsOf):
    character: Name
    limit: int = Field(default=limits.DEFAULT_MISSED, description="The most passages to give.")


class Layers(Fields):
    author_only: bool = Field(default=False, description="Add secrets, true and withheld causes, and notes.")


class Silence(AsOf):
    passages: int = Field(default=limits.DEFAULT_QUIET, description="How many must have gone by without a touch.")


@dataclass(frozen=True, slots=True)
class SceneList:
    scenes: Sequence[SharedScene]


@dataclass(frozen=True, slots=True)
class QuietList:
    quiet: Sequence[Quiet]


@dataclass(frozen=True, slots=True)
class StepList:
    steps: Sequence[Step]


@topic.route("POST", f"{LEDGER}/claims/{{key}}/release")
def release_claim(story: Story, key: str, body: Release) -> LedgerClaim:
    """Release a claim

    They hold it from that event on, so a rewind past the event takes it back.
    """
    return story.ledger.release(key, **body.sent())


@topic.route("POST", f"{LEDGER}/propose", lane="work")
def propose_claims(story: Story, body: Proposing) -> Proposals:
    """Propose claims from the story's text

    They count for nothing until they are approved.
    """
    return story.ledger.propose(**body.sent())


@topic.route("POST", f"{LEDGER}/approve")
def approve_claims(story: Story, body: Reviewed) -> ClaimList:
    """Approve proposals"""
    return ClaimList(story.ledger.approve(body.claims))


@topic.route("POST", f"{LEDGER}/reject")
def reject_claims(story: Story, body: Reviewed) -> ClaimList:
    """Reject proposals

    They are not proposed again.
    """
    return ClaimList(story.ledger.reject(body.claims))


@topic.route("GET", f"{LEDGER}/problems")
def validate_ledger(story: Story) -> Validation:
    """Validate the ledger"""
    return story.ledger.validate()


@topic.route("GET", f"{LEDGER}/state")
def state_as_of(story: Story, query: SubjectAsOf) -> StateAsOf:
    """Show how a character, place or institution stands

    The lists of knowledge hold what was written, and what the gate can tell.
    """
    return story.ledger.state(**query.sent())


@topic.route("POST", f"{LEDGER}/scenes")
def shared_scenes(story: Story, body: Together) -> SceneList:
    """Find the scenes in which some people are all present"""
    return SceneList(story.ledger.scenes(**body.sent()))


@topic.route("GET", f"{LEDGER}/irony")
def irony(story: Story, query: Unaware) -> Irony:
    """List what the reader knows and a character does not"""
    return story.ledger.irony(**query.sent())


@topic.route("GET", f"{LEDGER}/quiet")
def gone_quiet(story: Story, query: Silence) -> QuietList:
    """List the setups and motifs that have gone quiet"""
    return QuietList(story.ledger.quiet(**query.sent()))


@topic.route("GET", f"{LEDGER}/drift")
def state_drift(story: Story, query: Subject) -> StepList:
    """Show how a subject changes from state to state"""
    return StepList(story.ledger.drift(query.subject))


@topic.route("GET", f"{LEDGER}/graph")
def ledger_graph(story: Story, query: Layers) -> LedgerGraph:
    """Get claims, events and relations as a graph"""
    return story.ledger.graph(**query.sent())
