"""What a rewrite comes back as."""

from dataclasses import dataclass
from typing import Literal

from storyken.audit.findings import Finding
from storyken.library.checking import Outcome


@dataclass(slots=True)
class DiffPiece:
    """The `kept` and `removed` pieces make the old passage, and the `kept` and `added` ones the new."""

    change: Literal["kept", "removed", "added"]
    text: str


@dataclass(slots=True)
class Rewrite:
    """A new text for a passage, with its audit. Nothing is stored until it is accepted.

    `ok` means that no error was found, no check failed, and nothing preserved is `missing`. `fixed` is the text less
    its errors, and is empty if nothing is left. `voice` says who no longer sounds like themselves.
    """

    event: str
    original: str
    text: str
    diff: list[DiffPiece]
    ok: bool
    findings: list[Finding]
    missing: list[str]
    voice: list[str]
    fixed: str
    checks: dict[str, Outcome]
    warnings: list[str]
