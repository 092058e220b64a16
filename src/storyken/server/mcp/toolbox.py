"""Turns typed functions into tools: strict arguments in, compact text out."""

import inspect
import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, Field, create_model
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import to_jsonable_python

from storyken.library.library import Library
from storyken.server.workers import Lane
from storyken.story.fields import Model, Name, checked

F = TypeVar("F", bound=Callable[..., object])
Effect = Literal["reads", "adds", "removes"]

_STORY = Annotated[Name, Field(description="The story's id or title, from `list_stories`.")]


@dataclass(frozen=True)
class Tool:
    """The function's first parameter is what the connection is bound to, and its docstring is for the model."""

    function: Callable[..., object]
    title: str
    effect: Effect
    lane: Lane
    names_story: bool = False

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def description(self) -> str:
        return " ".join((self.function.__doc__ or "").split())

    @cached_property
    def _arguments(self) -> type[BaseModel]:
        """Unknown ones are refused: a misspelt `as_of` would otherwise give away what comes later."""
        _, *own = inspect.signature(self.function).parameters.values()
        fields: dict[str, Any] = {"story": (_STORY, ...)} if self.names_story else {}
        fields |= {p.name: (p.annotation, ... if p.default is p.empty else p.default) for p in own}
        return create_model(self.name, __base__=Model, **fields)

    @cached_property
    def schema(self) -> dict[str, Any]:
        schema = self._arguments.model_json_schema(schema_generator=_Untitled)
        return {key: value for key, value in schema.items() if key != "title"}

    @cached_property
    def _lists(self) -> set[str]:
        shapes = {name: field.get("anyOf", [field]) for name, field in self.schema["properties"].items()}
        return {name for name, options in shapes.items() if any(shape.get("type") == "array" for shape in options)}

    def call(self, target: object, sent: Mapping[str, object]) -> str:
        sent = {name: _unquoted(value) if name in self._lists else value for name, value in sent.items()}
        arguments = dict(checked(self._arguments, sent, ""))
        if self.names_story and isinstance(target, Library):
            target = target.story(arguments.pop("story"))
        result = self.function(target, **arguments)
        if isinstance(result, str):
            return result
        # The outermost fields stay even when empty, since "nobody knows" is an answer.
        fields = {name: _compact(v) for name, v in to_jsonable_python(result).items() if v or name != "warnings"}
        return json.dumps(fields, ensure_ascii=False, separators=(",", ":"))


class Toolbox(dict[str, Tool]):
    def tool(self, title: str, effect: Effect = "reads", lane: Lane = "plain") -> Callable[[F], F]:
        def register(function: F) -> F:
            self[function.__name__] = Tool(function, title, effect, lane)
            return function

        return register

    def for_any_story(self) -> dict[str, Tool]:
        """The same tools, each told which story it is for."""
        return {name: replace(tool, names_story=True) for name, tool in self.items()}


class _Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False


def _unquoted(value: object) -> object:
    """Some clients send a list as a string of JSON."""
    if isinstance(value, str) and value.lstrip().startswith("["):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def _compact(value: object) -> object:
    if isinstance(value, dict):
        return {name: _compact(item) for name, item in value.items() if item not in (None, "", [], {})}
    return list(map(_compact, value)) if isinstance(value, list) else value
