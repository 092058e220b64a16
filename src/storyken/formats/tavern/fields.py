"""What the readers of other programs' files share."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from storyken import limits

_MACRO = re.compile(r"\{\{([^{}]*+)\}\}|<(bot|char|user)>", re.IGNORECASE)
_MOST_NOTES = 100


class Foreign(BaseModel):
    """Part of a file that many programs write. A null counts as left out, and unknown fields are kept to report."""

    model_config = ConfigDict(extra="allow", defer_build=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, value: Any) -> Any:
        if not isinstance(value, Mapping):
            raise ValueError("must be an object")
        return {name: _whole(held) for name, held in value.items() if held is not None}


def _whole(value: object) -> object:
    """JavaScript can cut a text in the middle of an emoji, and save the half."""
    return value.encode(errors="replace").decode() if isinstance(value, str) else value


def _listed(value: object) -> object:
    if isinstance(value, str):
        return [value] if value.startswith("/") else value.split(",")
    return [item for item in value if item is not None] if isinstance(value, list) else value


Words = Annotated[list[str], Field(max_length=limits.LIST_ITEMS), BeforeValidator(_listed)]
Flag = Annotated[bool, BeforeValidator(lambda value: False if value == "" else value)]


def short(text: str) -> str:
    """As much of a label as a name may hold."""
    return " ".join(text[: 10 * limits.NAME_CHARACTERS].replace("\0", "").split())[: limits.NAME_CHARACTERS].rstrip()


class Ignored:
    """What was left out of one file, counted by kind."""

    def __init__(self, source: str = "") -> None:
        self._source, self._counts = source, Counter[str]()

    def note(self, what: str) -> None:
        if what in self._counts or len(self._counts) < _MOST_NOTES:
            self._counts[what] += 1

    def settings(self, fields: Mapping[str, Any] | None, usual: Mapping[str, Any], of: str = "") -> None:
        """Note each field that is set to something other than its usual value. `...` stands for any value."""
        for name, value in (fields or {}).items():
            if value and usual.get(name) not in (..., value):
                self.note(of + short(name)[:40].encode(errors="replace").decode())

    def lines(self) -> list[str]:
        counted = [what if count == 1 else f"{what} ({count:,})" for what, count in self._counts.items()]
        return [f"{self._source}{': ' * bool(self._source)}{', '.join(counted)}"] if counted else []


def expanded(text: str, character: str | None, player: str | None, ignored: Ignored) -> str:
    """With names in place of their macros. A comment goes, and any other macro stays as it is written."""

    def meaning(found: re.Match[str]) -> str:
        name = (found[1] or found[2] or "").strip().lower()
        if name in ("char", "bot"):
            if character is None:
                ignored.note("{{char}} that stands for nobody in particular")
            return character or "the character"
        if name == "user":
            return player or "the player"
        if name.startswith("//") or name in ("trim", "noop", "newline"):
            return "\n" * (name == "newline")
        ignored.note("macros other than names")
        return found[0]

    # Past the limit it is refused anyway, and names would only make it longer.
    if len(text) > limits.TEXT_CHARACTERS:
        return text
    return _MACRO.sub(meaning, text).replace("\r\n", "\n").replace("\0", "").strip()
