"""Arguments that several tools share."""

from typing import Annotated

from pydantic import Field

from storyken import limits
from storyken.library import arguments
from storyken.story.fields import Id, Name, Prose

# A tool's result shares the model's context with the whole conversation.
DEFAULT_BUDGET, DEFAULT_LISTED = 4_000, 20

Viewer = Annotated[Name, Field(description="A character's name or id, or `@reader`, `@narrator` or `@author`.")]
AsOf = Annotated[Id | None, Field(description="An event's id. Answer as if that event were the last.")]
Query = Annotated[Prose, Field(description="A question, a statement or a whole passage.")]
Budget = Annotated[arguments.Budget, Field(description="The most tokens to return.")]
HitLimit = Annotated[arguments.HitLimit, Field(description="The most passages and memories to return.")]
Listed = Annotated[int, Field(ge=1, le=limits.LIST_ITEMS, description="The most to list.")]
