"""One page of a long list."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Generic, TypeVar

from pydantic import Field

from storyken import limits
from storyken.story.fields import checked

T = TypeVar("T")
U = TypeVar("U")

PAGE = 50
PageSize = Annotated[int, Field(ge=1, le=limits.LIST_ITEMS)]
Offset = Annotated[int, Field(ge=0)]


@dataclass(frozen=True)
class Listing(Generic[T]):
    """`next` is the `offset` of the next page, or null on the last. `total` counts every page."""

    items: list[T]
    total: int
    next: int | None
    warnings: list[str]


def page(
    everything: Sequence[U], shown: Callable[[U], T], limit: int, offset: int, warnings: Sequence[str] = ()
) -> Listing[T]:
    start: int = checked(Offset, offset, "offset")
    stop: int = start + checked(PageSize, limit, "limit")
    items = [shown(item) for item in everything[start:stop]]
    return Listing(items, len(everything), stop if stop < len(everything) else None, list(warnings))
