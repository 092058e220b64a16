"""The shapes of the API's plain arguments. The REST server declares its fields with the same ones."""

from typing import Annotated

from pydantic import Field

from storyken import limits
from storyken.story.fields import Id, Name

HitLimit = Annotated[int, Field(ge=1, le=limits.RECALL_HITS)]
Budget = Annotated[int, Field(ge=limits.LEAST_BUDGET, le=limits.MOST_BUDGET)]
Turns = Annotated[int, Field(ge=0, le=limits.EVENTS_PER_STORY)]
Moments = Annotated[int, Field(ge=0, le=limits.RECALL_HITS)]
ReplyTokens = Annotated[int, Field(ge=1, le=limits.REPLY_TOKENS)]
Count = Annotated[int, Field(ge=1, le=limits.EVENTS_PER_STORY)]
Position = Annotated[int, Field(ge=0, le=limits.EVENTS_PER_STORY)]
WindowSize = Annotated[int, Field(ge=0, le=limits.EVENTS_IN_A_WINDOW)]
People = Annotated[list[Name], Field(min_length=1, max_length=limits.LIST_ITEMS)]
Shown = Annotated[list[Name], Field(max_length=limits.PEOPLE_SHOWN)]
EventsToFind = Annotated[list[Id], Field(max_length=2 * limits.LIST_ITEMS)]
ChapterOrEvent = Annotated[int, Field(strict=True)] | Id | None
