"""What a game is told."""

from dataclasses import dataclass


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
