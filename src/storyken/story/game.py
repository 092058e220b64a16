"""What a game sends, and how the game shell is set up."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints, model_validator

from storyken.story.authoring import new_id
from storyken.story.fields import Model, storable, worded
from storyken.story.names import VIEWERS

GAME = "game"  # the id of the world that saves follow
PLAYER = "(player)"  # no NPC's id can have brackets
BIO = "bio"  # the title of a part of a sheet

_ID = r"^[A-Za-z0-9_.:-]+$"


def _text(most: int) -> StringConstraints:
    return StringConstraints(strict=True, min_length=1, max_length=most)


_Words = AfterValidator(lambda text: worded(storable(text)))
GameId = Annotated[str, StringConstraints(strict=True, min_length=1, max_length=64, pattern=_ID)]
RequestId = Annotated[str, StringConstraints(strict=True, min_length=8, max_length=64, pattern=_ID)]
GameName = Annotated[str, _text(64), _Words, AfterValidator(lambda name: " ".join(name.split()))]
Circumstances = Annotated[
    dict[
        Annotated[str, StringConstraints(pattern=r"^[a-z_]{1,32}$")],
        Annotated[str, StringConstraints(strict=True, max_length=200), AfterValidator(storable)],
    ],
    Field(max_length=10),
]
HistoryLimit = Annotated[int, Field(ge=0, le=50)]
ActionName = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]{0,63}$")]
EventType = Literal["location_entered", "item_given", "combat_started", "combat_ended"]


def new_request_id() -> str:
    return f"srv-{new_id()}"


def stored_id(game_id: str) -> str:
    """A save's or an NPC's id, unless storyken has another use for that."""
    return f"game {game_id}" if game_id in (*VIEWERS, ".", "..") else game_id


def game_id(stored: str) -> str:
    """The id as the game has it."""
    written = stored.removeprefix("game ")
    return written if stored_id(written) == stored else stored


class Sent(BaseModel):
    """Unknown fields are ignored, since the protocol lets a client add its own. None of ours widens by default."""

    model_config = ConfigDict(frozen=True, defer_build=True)


class Npc(Sent):
    id: GameId
    name: GameName


class Witness(Sent):
    """An NPC, or just their id."""

    id: GameId
    name: GameName | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_id(cls, value: Any) -> Any:
        return {"id": value} if isinstance(value, str) else value


class Player(Sent):
    name: GameName

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: Any) -> Any:
        return {"name": value} if isinstance(value, str) else value


class Happening(Sent):
    """What turns and game events have in common."""

    request_id: RequestId
    session_id: GameId
    context: Circumstances | None = None
    witnesses: Annotated[tuple[Witness, ...], Field(max_length=200)] | None = None
    history_limit: HistoryLimit | None = None


class TurnRequest(Happening):
    npc: Npc
    player: Player
    text: Annotated[str, _text(1000), _Words]


class GameEvent(Happening):
    type: EventType
    text: Annotated[str, _text(300), _Words]
    npc: Npc | None = None
    player: Player | None = None
    respond: Annotated[bool, Field(strict=True)] = False

    @model_validator(mode="after")
    def _has_someone_to_respond(self) -> Self:
        if self.respond and not (self.npc and self.player):
            raise ValueError("`respond` needs `npc` and `player`")
        return self


class ActionResult(Sent):
    name: Annotated[str, _text(64)]
    status: Literal["handled", "rejected", "failed"]
    reason: Annotated[str, StringConstraints(max_length=1000), AfterValidator(storable)] | None = None


class ActionReport(Sent):
    request_id: RequestId
    session_id: GameId
    npc_id: GameId
    results: Annotated[tuple[ActionResult, ...], Field(min_length=1, max_length=4)]


class GameOptions(Model):
    """For every save."""

    history_limit: HistoryLimit = Field(default=10, description="How many recent lines are prompted.")
    actions: Annotated[tuple[ActionName, ...], Field(max_length=100)] = Field(
        default=("follow_player",), description="The actions that an NPC may take."
    )
    decisions: bool = Field(default=False, description="Let the model choose who answers: a request for each decision.")
    auto_notes: bool = Field(
        default=False,
        description="Write diaries and summaries unasked: about 13 requests for each 100 turns an NPC hears.",
    )
    auto_proposals: bool = Field(
        default=False, description="Propose facts unasked: about 9 requests for each 100 turns an NPC hears."
    )
