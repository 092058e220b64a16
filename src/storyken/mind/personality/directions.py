"""Where each situation lies among an embedder's vectors.

Those of the default model are shipped, since embedding the examples takes over a second. After changing the examples,
run `benchmarks/situations.py --write`.
"""

import zlib
from importlib.resources import files
from pathlib import Path

import numpy as np

from storyken.mind.personality.model import bland_lines, situations
from storyken.models.embedder import Vectors
from storyken.recall.encoder import Encoder

_FILE = "directions.npz"


def directions(encoder: Encoder) -> Vectors | None:
    """A column for each situation. A unit vector times it says how much better that fits than a bland line does."""
    if not encoder.width:
        return None
    found = shipped(encoder)
    return measured(encoder) if found is None else found


def shipped(encoder: Encoder) -> Vectors | None:
    with files(__package__).joinpath(_FILE).open("rb") as file, np.load(file) as saved:
        return np.asarray(saved["directions"], np.float32) if saved["key"] == _key(encoder) else None


def measured(encoder: Encoder) -> Vectors | None:
    groups = _groups()
    embeddings = encoder.embed([line for group in groups for line in group])
    if not all(len(each.parts) for each in embeddings):
        return None  # the model does not read English
    lines = unit(np.array([each.parts.sum(axis=0) for each in embeddings]))
    ends = np.cumsum([len(group) for group in groups])
    centres = unit(np.array([group.sum(axis=0) for group in np.split(lines, ends[:-1])]))
    columns = (centres[:-1] - centres[-1]).T
    # Models differ in how far apart they put texts. In units of that spread, one threshold serves them all.
    return np.ascontiguousarray(columns / ((lines @ columns).std(axis=1).mean() or 1), np.float32)


def save(encoder: Encoder) -> None:
    found = np.asarray(measured(encoder), np.float16)
    np.savez(Path(__file__).with_name(_FILE), key=_key(encoder), directions=found)


def unit(rows: Vectors) -> Vectors:
    scaled: Vectors = rows / np.maximum(np.sqrt(np.einsum("...i,...i", rows, rows)), 1e-9)[..., None]
    return scaled


def _groups() -> list[list[str]]:
    return [*(situation.examples for situation in situations()), bland_lines()]


def _key(encoder: Encoder) -> str:
    return f"{encoder.name}:{zlib.crc32(repr(_groups()).encode()):08x}"
