"""What recall needs from an embedding model."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]

_PIECE = re.compile(r"\S{1,40}")
_SENTENCE_END = re.compile(r"[.!?…。！？][\"'”’)\]*_]*$")


class Embedding(NamedTuple):
    """A text's vectors. Their lengths do not matter, only their directions."""

    parts: Vectors  # one row per stretch of the text; none if the model cannot read it
    pieces: Vectors | None = None  # one row for each of `pieces(text)`, if the model can give them


class Embedder(Protocol):
    """A text's embedding must not depend on the texts sent with it. On failure, raise `EmbedderError`."""

    @property
    def name(self) -> str:
        """Changes whenever the vectors would. Stored vectors are kept under it."""

    def embed(self, texts: Sequence[str]) -> list[Embedding]: ...


def pieces(text: str) -> list[str]:
    """The text cut at spaces, and wherever a run without spaces is long."""
    return _PIECE.findall(text)


def stretches(words: Sequence[str], sizes: Sequence[int], usual: int) -> list[slice]:
    """Cut a long text into even stretches of about the usual size or less, at sentence ends where there are any."""
    total = sum(sizes)
    if total <= usual:
        return [slice(0, len(words))]
    aim = total / -(-total // usual)
    cuts, filled, left = [0], 0, total
    for index, size in enumerate(sizes):
        at_an_end = filled >= aim and left > usual / 8 and _SENTENCE_END.search(words[index - 1])
        if filled and (at_an_end or filled + size > usual * 1.4):
            cuts.append(index)
            filled = 0
        filled, left = filled + size, left - size
    return [slice(start, stop) for start, stop in zip(cuts, [*cuts[1:], len(words)], strict=True)]
