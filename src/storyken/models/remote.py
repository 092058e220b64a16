"""Any server with an OpenAI-compatible embeddings route."""

import zlib
from collections.abc import Sequence
from itertools import islice

import httpx2
import numpy as np

from storyken.errors import EmbedderError
from storyken.models.embedder import Embedding, Vectors, pieces, stretches

_USUAL_BYTES = 700
_TEXTS_PER_CALL = 64


class RemoteEmbedder:
    def __init__(self, url: str, model: str, key: str | None) -> None:
        try:
            address = httpx2.URL(url)
            path = address.path.rstrip("/").removesuffix("/embeddings") + "/embeddings"
            self._url = address.copy_with(path=path)
            headers = {"Authorization": f"Bearer {key.strip()}"} if key else {}
            self._client = httpx2.Client(headers=headers, timeout=httpx2.Timeout(30, connect=5))
        except (httpx2.InvalidURL, UnicodeError):
            raise EmbedderError("the embeddings URL or its key is malformed") from None
        self._model = model
        # The URL can hold a key, so neither messages nor the stored name repeat it.
        self._server = f"the embeddings server at {address.host}"
        self.name = f"{model}@{zlib.crc32(f'{address.host}:{address.port}{path}'.encode()):08x}"

    def embed(self, texts: Sequence[str]) -> list[Embedding]:
        parts = [_parts(text) for text in texts]
        flat = [part for text in parts for part in text]
        calls = (flat[start : start + _TEXTS_PER_CALL] for start in range(0, len(flat), _TEXTS_PER_CALL))
        vectors = (vector for call in calls for vector in self._call(call))
        return [Embedding(np.array(list(islice(vectors, len(text))), np.float32)) for text in parts]

    def _call(self, texts: list[str]) -> Vectors:
        try:
            reply = self._client.post(self._url, json={"model": self._model, "input": texts})
        except httpx2.HTTPError as error:
            raise EmbedderError(f"{self._server} did not answer ({type(error).__name__})") from None
        if not reply.is_success:
            raise EmbedderError(f"{self._server} answered with status {reply.status_code}")
        try:
            items = sorted(reply.json()["data"], key=lambda item: item.get("index", 0))
            vectors = np.array([item["embedding"] for item in items], np.float32)
        except (ValueError, KeyError, TypeError, AttributeError):
            vectors = np.zeros(0, np.float32)
        if vectors.ndim != 2 or len(vectors) != len(texts) or not vectors.size or not np.isfinite(vectors).all():
            raise EmbedderError(f"{self._server} did not send one vector for each text")
        return vectors


def _parts(text: str) -> list[str]:
    words = pieces(text)
    cuts = stretches(words, [len(word.encode()) + 1 for word in words], _USUAL_BYTES)
    return [" ".join(words[cut]) for cut in cuts if words]
