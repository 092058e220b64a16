"""A note's YAML properties. Every value is read as text, so that `no`, `007` and `1815-06-18` stay as written."""

import re
from collections.abc import Iterator, Mapping
from typing import TypeAlias

import yaml

from storyken.errors import InvalidInputError

Value: TypeAlias = "str | list[Value] | dict[str, Value] | None"

_DEEPEST = 8
_OPENS = re.compile(r"[\s\ufeff]*---[ \t]*\n")
_CLOSES = re.compile(r"^(?:---|\.\.\.)[ \t]*$", re.MULTILINE)
_NAMES_ITS_KNOWERS = re.compile(r"^[ \t]*(?:character|known[ _-]?by)[ \t]*:", re.MULTILINE | re.IGNORECASE)
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_DUMPER = getattr(yaml, "CSafeDumper", yaml.SafeDumper)


def split(text: str) -> tuple[dict[str, Value], str]:
    """The properties, under plain lower-case names, and the rest of the note."""
    if not (opening := _OPENS.match(text)):
        return {}, text
    closing = _CLOSES.search(text, opening.end())
    block = text[opening.end() : closing.start() if closing else None]
    value = _parsed(block, opening[0].count("\n")) if closing else block
    if closing and (value is None or isinstance(value, dict)):
        return value or {}, text[closing.end() :]
    if _NAMES_ITS_KNOWERS.search(block):
        raise InvalidInputError("its properties must be lines of `name: value`, between two lines of `---`")
    return {}, text  # it only starts with a rule


def joined(properties: Mapping[str, object], body: str) -> str:
    block = yaml.dump(dict(properties), Dumper=_DUMPER, allow_unicode=True, sort_keys=False, width=2**30)
    return f"---\n{block}---\n{body}\n"


def _parsed(block: str, lines_before: int) -> Value:
    try:
        events = iter(yaml.parse(block, _LOADER))
        value = next((_value(event, events, 0) for event in events if isinstance(event, yaml.NodeEvent)), None)
        if any(isinstance(event, yaml.NodeEvent) for event in events):
            raise InvalidInputError("its properties must end with a line of `---`")
        return value
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {lines_before + mark.line + 1}" if mark else ""
        raise InvalidInputError(f"its properties are not valid YAML{where}. Put odd values in quotes") from None


def _value(event: yaml.Event, events: Iterator[yaml.Event], depth: int) -> Value:
    if isinstance(event, yaml.AliasEvent):
        raise InvalidInputError("its properties use a YAML alias. Put a value that starts with * in quotes")
    if isinstance(event, yaml.ScalarEvent):
        return None if not event.style and event.value in ("", "~", "null") else str(event.value)
    if depth > _DEEPEST:
        raise InvalidInputError("its properties are nested too deeply")
    items = []
    while not isinstance(inner := next(events), yaml.CollectionEndEvent):
        items.append(_value(inner, events, depth + 1))
    if isinstance(event, yaml.SequenceStartEvent):
        return items
    fields: dict[str, Value] = {}
    for key, value in zip(items[::2], items[1::2], strict=True):
        name = re.sub(r"[ -]|(?<=known)(?=by)|(?<=told)(?=by)", "_", str(key).strip().lower())
        if name in fields:
            raise InvalidInputError(f"the property {name[:40]!r} is given twice")
        fields[name] = value
    return fields
