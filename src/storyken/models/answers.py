"""Reads the JSON in a model's answer."""

import json
import re
from typing import Any, NoReturn

# Any brace starts an object or a list of them, well formed or not, except those around plain words, as in {{user}}.
_START = re.compile(r"(?P<list>\[\s*)?\{(?!\{?\s*\w[\w ,.'-]*\})")
_MORE_FIELDS = re.compile(r'[\s\]}]*(?:,\s*[{\[]|(?:,\s*)?"[^"\n]*"\s*:)')


def json_in(text: str) -> dict[str, Any]:
    """The one JSON object in the text, which may have code fences or prose around it.

    Raises ValueError with a short reason rather than mend JSON, pick among objects or return a part of one.
    """
    decoder = json.JSONDecoder(strict=False, object_pairs_hook=_object, parse_constant=_no_constant)
    found: dict[str, Any] | None = None
    at = 0
    while start := _START.search(text, at):
        try:
            value, at = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            raise ValueError(_reason(error)) from None
        except RecursionError:
            raise ValueError("the JSON is nested too deeply") from None
        if start["list"]:
            raise ValueError("the JSON is a list, not an object")
        if _MORE_FIELDS.match(text, at):
            raise ValueError("the JSON goes on after its object has closed")
        if found and value and value != found:
            raise ValueError("the answer holds more than one JSON object")
        found = found or value
    if found is None:
        raise ValueError("the answer holds no JSON object")
    return found


def _reason(error: json.JSONDecodeError) -> str:
    if error.msg.startswith("Unterminated") or re.fullmatch(r"[\w.+\-\s`\\]*", error.doc[error.pos :]):
        return "the JSON is cut off"
    return f"the JSON is broken at line {error.lineno}, column {error.colno}: {error.msg}"


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if fields.setdefault(name, value) != value:
            raise ValueError(f"the JSON gives {name[:40]!r} twice")
    return fields


def _no_constant(name: str) -> NoReturn:
    raise ValueError(f"the JSON holds {name}, which is not a number")
