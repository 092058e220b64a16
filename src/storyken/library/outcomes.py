"""What creating a character and checking the set-up return."""

from dataclasses import dataclass

from storyken.library.memories import HeldMemory
from storyken.story.world import Character


@dataclass(slots=True)
class Created:
    """The character as they now are, and the core memories that this call gave them."""

    character: Character
    memories: list[HeldMemory]
    warnings: list[str]


@dataclass(slots=True)
class SetupCheck:
    """`detail` says what was found and, if that is a problem, the cure. It never holds a key."""

    name: str
    ok: bool
    detail: str


@dataclass(slots=True)
class Diagnosis:
    """`ok` if every check is."""

    ok: bool
    checks: list[SetupCheck]
