"""What a game is told."""

from dataclasses import dataclass
from typing import Literal

Reason = Literal[
    "matched", "no_match", "chosen", "disabled", "abstained",
    "low_confidence", "not_offered", "bad_response", "provider_error",
]  # fmt: skip


@dataclass(slots=True)
class Turn:
    """An NPC's reply. Every action is theirs to take, and the rejected ones are those not on the allow-list."""

    request_id: str
    npc_id: str
    generation: int
    reply: str
    actions: list[str]
    rejected_actions: list[str]
    warnings: list[str]

    def __str__(self) -> str:
        return self.reply


@dataclass(slots=True)
class Decision:
    """Who should answer. `source` is "baseline" when the game's own choice stands, and `reason` says why."""

    chosen_id: str
    source: Literal["provider", "baseline"]
    reason: Reason


@dataclass(slots=True)
class Speech:
    """`source` says whether the voice is a profile's or that of the settings."""

    wav: bytes
    voice: str
    source: Literal["config", "profile"]


@dataclass(slots=True)
class GameHealth:
    schema: int
    capabilities: list[str]
