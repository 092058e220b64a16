"""Field types shared by everything a user writes, and the one way that input is checked."""

import unicodedata
from functools import cache
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints, TypeAdapter, ValidationError

from storyken import limits
from storyken.errors import InvalidInputError, TooLargeError


def storable(text: str) -> str:
    if "\0" in text:
        raise ValueError("holds a NUL character, so it is probably not text")
    return text


def _one_line(name: str) -> str:
    name = " ".join(storable(name).split())
    if not name:
        raise ValueError("is empty")
    return name


def _addressable(key: str) -> str:
    if key in (".", "..") or "/" in key or any(unicodedata.category(c) == "Cc" for c in key):
        raise ValueError("must fit in a web address: no slash or control character, and not '.' or '..'")
    return key


def worded(text: str) -> str:
    if not text.strip():
        raise ValueError("is empty")
    return text


Text = Annotated[str, StringConstraints(max_length=limits.TEXT_CHARACTERS), AfterValidator(storable)]
Prose = Annotated[Text, AfterValidator(worded)]
Name = Annotated[str, StringConstraints(max_length=limits.NAME_CHARACTERS), AfterValidator(_one_line)]
Names = Annotated[tuple[Name, ...], Field(max_length=limits.LIST_ITEMS)]
Id = Annotated[str, StringConstraints(min_length=1, max_length=limits.NAME_CHARACTERS), AfterValidator(_addressable)]
Label = Annotated[Name, AfterValidator(_addressable)]


class Model(BaseModel):
    """Unknown fields are refused, because a misspelt `present` or `known_by` would otherwise leak."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


def checked(shape: Any, value: object, what: str) -> Any:
    """Return the value as the given shape, or say which field of `what` is wrong."""
    try:
        return _adapter(shape).validate_python(value)
    except ValidationError as error:
        problems = error.errors(include_input=False)
        oversize = any(problem["type"].endswith("too_long") for problem in problems)
        raise (TooLargeError if oversize else InvalidInputError)(explain(problems, what)) from None


def explain(problems: Any, what: str = "") -> str:
    """Turn pydantic's error list into a sentence or three, without repeating the input."""
    lines = []
    for problem in problems[:3]:
        steps = [step for step in problem["loc"] if not (isinstance(step, str) and "[" in step)]
        path = what + "".join(f"[{step}]" if isinstance(step, int) else f".{step[:40]}" for step in steps)
        unknown = problem["type"] == "extra_forbidden"
        why = "is not a known field" if unknown else problem["msg"].removeprefix("Value error, ")
        lines.append(f"{path.lstrip('.')}: {why}" if path else why)
    return "; ".join(lines).encode(errors="replace").decode()
