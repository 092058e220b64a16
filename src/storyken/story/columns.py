"""Growable containers that let a long story be read with array operations."""

from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]
T = TypeVar("T", bound=Hashable)


class Column:
    """An array that costs only the size of the change to extend or cut at its end."""

    def __init__(self, dtype: DTypeLike = np.intp, width: tuple[int, ...] = ()) -> None:
        self._room = np.zeros((16, *width), dtype, order="F")
        self.values = self._room[:0]

    def splice(self, start: int, stop: int, new: ArrayLike) -> None:
        new = np.asarray(new, self._room.dtype)
        tail = self.values[stop:].copy()
        middle = start + len(new)
        self.grow(middle + len(tail))
        self._room[start:middle] = new
        self._room[middle : middle + len(tail)] = tail
        self.values = self._room[: middle + len(tail)]

    def extend(self, new: ArrayLike) -> None:
        self.splice(len(self.values), len(self.values), new)

    def grow(self, size: int) -> None:
        """Make it at least this long. Rows never written hold zero."""
        if size > len(self._room):
            room = np.zeros((size + size // 4, *self._room.shape[1:]), self._room.dtype, order="F")
            room[: len(self.values)] = self.values
            self._room = room
        self.values = self._room[: max(size, len(self.values))]


class Numbering(Generic[T]):
    """Gives each distinct value a small number, for good."""

    def __init__(self) -> None:
        self.values: list[T] = []
        self._numbers: dict[T, int] = {}

    def numbers(self, values: Iterable[T]) -> list[int]:
        known, listed, numbers = self._numbers, self.values, []
        for value in values:
            number = known.setdefault(value, len(listed))
            if number == len(listed):
                listed.append(value)
            numbers.append(number)
        return numbers

    def number(self, value: T) -> int:
        return self.numbers((value,))[0]

    def known(self, values: Iterable[T]) -> list[int]:
        """The numbers of those values that have one."""
        return [self._numbers[value] for value in values if value in self._numbers]
