"""The terms and vectors of a story's distinct texts, in memory. It knows nothing of who may see them."""

from collections.abc import Callable, Sequence

import numpy as np

from storyken.models.embedder import Vectors
from storyken.recall import bits
from storyken.recall.bits import Bits
from storyken.recall.encoder import UNREAD, Encoder
from storyken.recall.postings import Postings
from storyken.recall.words import Terms
from storyken.store.database import batches
from storyken.store.encodings import Encoding, Shelf, Summary, digest
from storyken.story.columns import Column, Ints, Numbering

Progress = Callable[[int, int], None]

ENCODED_AT_ONCE = 500
_LOADED_AT_ONCE = 50_000
_FEW = 8  # picking a row out costs about as much as scanning this many
_WORD_CACHE_BYTES = 128 * 2**20
_READ_WHOLE_BYTES = 8 * 2**20


class Index:
    """A text is known by its number. Editing an event gives it another text, so nothing here goes stale."""

    def __init__(self, texts: Numbering[str], encoder: Encoder, shelf: Shelf) -> None:
        self.texts, self.encoder, self._shelf = texts, encoder, shelf
        self.postings = Postings()
        self.size, self.traits = Column(), Column(np.uint8)  # a size of zero marks a text not yet loaded
        self.meaning = bits.Table(encoder.width)
        self._later_meaning, self._later_text = bits.Table(encoder.width), Column()
        self._terms: dict[int, bytes] = {}
        self._words: dict[int, bytes] = {}
        self._word_bytes = 0
        self.exact: dict[int, Vectors | None] = {}  # unrounded word vectors of a few texts, kept by `synonyms`
        self._added: list[int] = []  # since words were last read

    @property
    def nbytes(self) -> int:
        return self.postings.nbytes * 5 // 4 + self._word_bytes + len(self._terms) * (150 + int(self.encoder.width))

    def include(self, numbers: Ints, progress: Progress | None = None) -> None:
        """Make sure that these texts are indexed: from the database if they are there, else by encoding them."""
        new, done = self.load(numbers), 0
        for batch in batches(new, ENCODED_AT_ONCE):
            self._add(np.array(batch), self._encode(batch))
            done += len(batch)
            if progress:
                progress(done, len(new))

    def load(self, numbers: Ints) -> list[int]:
        """Index those of these texts that the database has encodings for, and return the others."""
        for grow in (self.size.grow, self.traits.grow, self.meaning.grow):
            grow(len(self.texts.values))
        missing = np.sort(numbers[self.size.values[numbers] == 0])
        if not len(missing):
            return []
        missing = missing[np.diff(missing, prepend=-1) != 0]
        digests = self._digests(missing.tolist())
        stored = self._shelf.summaries(self.encoder.name, digests)
        summaries = list(map(stored.get, digests))
        found = np.array([summary is not None for summary in summaries])
        loaded, ready = missing[found], list(filter(None, summaries))
        for start in range(0, len(ready), _LOADED_AT_ONCE):
            self._add(loaded[start : start + _LOADED_AT_ONCE], ready[start : start + _LOADED_AT_ONCE])
        return list(missing[~found].tolist())

    def store(self, texts: Sequence[str]) -> list[tuple[bytes, Encoding]]:
        """Encode texts into the database, for `load` to find. It leaves the index alone, and so needs no lock."""
        new = list(zip(map(digest, texts), self.encoder.encode(texts), strict=True))
        self._shelf.save(self.encoder.name, new)
        return new

    def terms(self, numbers: Sequence[int]) -> Terms:
        """The terms of these texts, one text after another."""
        return np.frombuffer(b"".join([self._terms[number] for number in numbers]), "<u4")

    def term_list(self, number: int) -> list[int]:
        return memoryview(self._terms[number]).cast("I").tolist()

    def words(self, numbers: Sequence[int]) -> Bits:
        """A vector for each of `terms(numbers)`. They are read from the database as queries come to need them."""
        try:
            joined = b"".join([self._words[number] for number in numbers])
        except KeyError:
            self._load_words(numbers)
            joined = b"".join([self._words[number] for number in numbers])
        return np.frombuffer(joined, np.uint8).reshape(-1, self.encoder.width)

    def likeness(self, query: Bits, numbers: Ints) -> Vectors:
        """How close in meaning each of these texts is, at its closest stretch."""
        if len(numbers) * _FEW < len(self.size.values):
            likeness = np.zeros(len(self.size.values), np.float32)
            likeness[numbers] = self.meaning.likeness(query, numbers)
        else:
            likeness = self.meaning.likeness(query)
        if len(self._later_text.values):
            np.maximum.at(likeness, self._later_text.values, self._later_meaning.likeness(query))
        return likeness[numbers]

    def _digests(self, numbers: Sequence[int]) -> list[bytes]:
        texts = self.texts.values
        return [digest(texts[number]) for number in numbers]

    def _encode(self, numbers: Sequence[int]) -> list[Summary]:
        new = self.store([self.texts.values[number] for number in numbers])
        if self.encoder.has_word_vectors and self._word_bytes < _WORD_CACHE_BYTES:
            for number, (_, encoding) in zip(numbers, new, strict=True):
                self._keep_words(number, encoding.words or bytes(len(encoding.terms) // 4 * self.encoder.width))
        return [(key, encoding.traits, encoding.terms, encoding.meaning) for key, encoding in new]

    def _add(self, numbers: Ints, summaries: Sequence[Summary]) -> None:
        terms = [summary[2] for summary in summaries]
        sizes = np.fromiter(map(len, terms), np.intp, len(terms)) // 4
        self.postings.add(numbers, sizes, np.frombuffer(b"".join(terms), "<u4"))
        added = numbers.tolist()
        self._terms.update(zip(added, terms, strict=True))
        self._added += added
        self.traits.values[numbers] = [summary[1] for summary in summaries]
        if width := self.encoder.width:
            meanings = [summary[3] for summary in summaries]
            owners = np.repeat(numbers, np.fromiter(map(len, meanings), np.intp, len(meanings)) // width)
            rows = np.frombuffer(b"".join(meanings), np.uint8).reshape(-1, width)
            first = np.diff(owners, prepend=-1) != 0
            self.meaning.put(owners[first], rows[first])
            self._later_text.extend(owners[~first])
            self._later_meaning.extend(rows[~first])
        self.size.values[numbers] = sizes

    def _load_words(self, numbers: Sequence[int]) -> None:
        if self._word_bytes > _WORD_CACHE_BYTES:
            self._words, self._word_bytes = {}, 0
        # One large read is far cheaper than many small ones, so a story that is small enough is read whole.
        small = self.size.values.sum() * self.encoder.width < _READ_WHOLE_BYTES
        wanted, self._added = [*numbers, *self._added] if small else numbers, []
        missing = [number for number in dict.fromkeys(wanted) if number not in self._words]
        digests = self._digests(missing)
        stored = self._shelf.words(self.encoder.name, digests)
        for number, key in zip(missing, digests, strict=True):
            vectors = stored.get(key)
            # Either the model cannot read this text, or its row went with the erasing of an identical one.
            if vectors is None and not self.traits.values[number] & UNREAD:
                vectors = self.encoder.encode([self.texts.values[number]])[0].words
            self._keep_words(number, vectors or bytes(len(self._terms[number]) // 4 * self.encoder.width))

    def _keep_words(self, number: int, vectors: bytes) -> None:
        self._words[number] = vectors
        self._word_bytes += len(vectors) + 100
