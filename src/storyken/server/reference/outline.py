"""An OpenAPI spec as headings, paragraphs and tables, for the web page and the docs to write in their own ways.

Text may hold `code` and [links](#anchor), marked as in Markdown.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass

from storyken.server.reference.openapi import Json

_BOUNDS = {"minimum": "at least {}", "maximum": "at most {}", "maxItems": "up to {} items"}


@dataclass(frozen=True)
class Heading:
    level: int
    text: str

    @property
    def anchor(self) -> str:
        return anchor(self.text)


@dataclass(frozen=True)
class Table:
    columns: tuple[str, ...]
    rows: list[tuple[str, ...]]


Block = Heading | Table | str


def anchor(heading: str) -> str:
    """The anchor that Markdown viewers give a heading."""
    return "".join(c for c in heading.lower().replace(" ", "-") if c.isalnum() or c in "-_")


def outline(spec: Json) -> Iterator[Block]:
    shapes = spec["components"]["schemas"]
    operations = [(method, path, op) for path, methods in spec["paths"].items() for method, op in methods.items()]
    yield f"{spec['info']['description']} A field marked `?` may be left out."
    for tag in spec["tags"]:
        yield Heading(2, tag["name"])
        for method, path, operation in operations:
            if tag["name"] in operation["tags"]:
                yield from _operation(f"{method.upper()} {path}", operation, shapes)
    yield Heading(2, "Shapes")
    # A shape that is only ever a request's body has been shown with its route.
    linked = json.dumps([shapes, [operation["responses"] for _, _, operation in operations]])
    for name, shape in shapes.items():
        if f'/schemas/{name}"' not in linked:
            continue
        yield Heading(3, name)
        if "description" in shape:
            yield _one_line(shape["description"])
        yield Table(("Field", "Type", "Notes"), _fields(shape))


def _operation(title: str, operation: Json, shapes: Json) -> Iterator[Block]:
    yield Heading(3, f"`{title}`")
    yield _one_line(f"{operation['summary']}. {operation.get('description', '')}")
    query = [p for p in operation.get("parameters", ()) if p["in"] == "query"]
    if query:
        yield Table(("Query", "Type", "Notes"), [_field(p["name"], p["schema"], p["required"]) for p in query])
    if body := operation.get("requestBody", {}).get("content", {}).get("application/json"):
        yield Table(("Body", "Type", "Notes"), _fields(shapes[_name(body["schema"])]))
    kinds = operation["responses"].get("200", {}).get("content", {})
    replies = [_type(reply["schema"]) if kind == "application/json" else f"`{kind}`" for kind, reply in kinds.items()]
    yield f"Reply: {' or '.join(replies) or '204, with no body'}."


def _fields(shape: Json) -> list[tuple[str, ...]]:
    return [_field(name, field, name in shape.get("required", ())) for name, field in shape["properties"].items()]


def _field(name: str, schema: Json, required: bool) -> tuple[str, ...]:
    notes = [schema.get("description", "")]
    if schema.get("default") not in (None, "", []):
        notes.append(f"Default `{json.dumps(schema['default'])}`.")
    return f"`{name}`" if required else f"`{name}?`", _type(schema), _one_line(" ".join(notes))


def _type(schema: Json) -> str:
    if "$ref" in schema:
        return f"[{_name(schema)}](#{anchor(_name(schema))})"
    if "anyOf" in schema:
        return " or ".join(map(_type, schema["anyOf"]))
    if "enum" in schema or "const" in schema:
        return ", ".join(f"`{value}`" for value in schema.get("enum") or [schema["const"]])
    kind = str(schema.get("type", "any"))
    if kind == "array":
        kind = f"list of {_type(schema['items'])}"
    elif isinstance(values := schema.get("additionalProperties"), dict):
        kind = f"object of {_type(values)}"
    bounds = [words.format(f"{schema[key]:,.0f}") for key, words in _BOUNDS.items() if key in schema]
    return f"{kind} ({', '.join(bounds)})" if bounds else kind


def _name(reference: Json) -> str:
    return str(reference["$ref"]).rpartition("/")[2]


def _one_line(text: str) -> str:
    return " ".join(text.split())
