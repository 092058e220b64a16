"""Reads JSON values one after another, so that a document and JSON Lines take the same path."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from storyken.errors import InvalidInputError

_START = re.compile(r"[^\s\ufeff]")  # files that were joined together keep their byte order marks


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        [(repeated, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InvalidInputError(f"the field {repeated[:40]!r} is given twice")
    return fields


def json_values(text: str) -> Iterator[tuple[int, Any]]:
    """Each value, with the number of the line on which it starts."""
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats)
    line, start, end = 1, 0, 0
    while found := _START.search(text, end):
        line += text.count("\n", start, found.start())
        start = found.start()
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise InvalidInputError(_syntax(text, error, line)) from None
        except RecursionError:
            raise InvalidInputError(f"Line {line}: the JSON is nested too deeply.") from None
        except InvalidInputError as error:
            raise InvalidInputError(f"Line {line}: {error}.") from None
        except ValueError:
            raise InvalidInputError(f"Line {line}: a number is too long.") from None
        yield line, value


def _syntax(text: str, error: json.JSONDecodeError, line: int) -> str:
    if not text[error.pos :].strip():
        return f"Line {line}: the JSON that starts here never ends. The file may have been cut short."
    where = f"Line {error.lineno}, column {error.colno}"
    begun = "" if error.lineno == line else f", in the value that starts on line {line}"
    return f"{where}: this is not valid JSON ({error.msg.removesuffix(' at')}){begun}."
