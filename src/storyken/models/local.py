"""A sentence encoder in ONNX form, run on this machine."""

import os
import threading
import zlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from storyken.errors import EmbedderError
from storyken.models.download import model_files
from storyken.models.embedder import Embedding, pieces, stretches

_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_MOST_THREADS_FOR_ONE_TEXT = 4
_USUAL_TOKENS = 128
_UNKNOWN = ("[UNK]", "<unk>")


class _Piece(NamedTuple):
    ids: list[int]
    wordy: list[int]  # which of its tokens are not punctuation
    unread: int  # how many of its characters the model has no words for


def _session(weights: Path, threads: int) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, as the runtime loads
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads, 4
    options.add_session_config_entry("session.force_spinning_stop", "1")  # or its threads spin on after each run
    try:
        return onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # the library has no one error class
        raise EmbedderError(f"{weights} did not load: {error}") from None


class LocalEmbedder:
    """Texts run one at a time, on parallel threads: in a batch, a quantized model lets them change each other."""

    def __init__(self, model: str, cache: Path) -> None:
        weights, tokenizer_file = model_files(model, cache)
        from tokenizers import Tokenizer

        self._weights = weights
        self._wide, self._wide_in_use = _session(weights, min(_CORES, _MOST_THREADS_FOR_ONE_TEXT)), threading.Lock()
        try:
            tokenizer = Tokenizer.from_file(str(tokenizer_file))
            tokenizer.padding = tokenizer.truncation = None
            self._tokenizer = tokenizer.compile()
        except Exception as error:  # the library has no error class of its own
            raise EmbedderError(f"{tokenizer_file} did not load: {error}") from None
        self._inputs = [item.name for item in self._wide.get_inputs()]
        self._output = [self._wide.get_outputs()[0].name]
        self._piece = lru_cache(maxsize=50_000)(self._tokenize)
        bare, wrapped = self._piece("a").ids, self._tokenizer.encode(" a").ids
        start = wrapped.index(bare[0])
        self._opening, self._closing = wrapped[:start], wrapped[start + len(bare) :]
        self._threads = ThreadPoolExecutor(_CORES, thread_name_prefix="embed")
        with weights.open("rb") as file:
            file.seek(weights.stat().st_size // 2)
            self.name = f"{Path(model).name}@{zlib.crc32(file.read(2**18)):08x}"

    def embed(self, texts: Sequence[str]) -> list[Embedding]:
        """A lone text is spread over several cores. Many get one core each, which gives the same vectors sooner."""
        if len(texts) == 1 and self._wide_in_use.acquire(blocking=False):
            try:
                return [self._embed(self._wide, texts[0])]
            finally:
                self._wide_in_use.release()
        return list(self._threads.map(partial(self._embed, self._narrow), texts))

    @cached_property
    def _narrow(self) -> Any:
        return _session(self._weights, 1)

    def _embed(self, session: Any, text: str) -> Embedding:
        words = pieces(text)
        tokens = [self._piece(word) for word in words]
        if not words or sum(piece.unread for piece in tokens) * 2 > sum(map(len, words)):
            return Embedding(np.zeros((0, 0), np.float32))
        cuts = stretches(words, [len(piece.ids) for piece in tokens], _USUAL_TOKENS)
        parts = [self._run(session, tokens[cut]) for cut in cuts]
        return parts[0] if len(parts) == 1 else Embedding(*map(np.concatenate, zip(*parts, strict=True)))

    def _run(self, session: Any, tokens: list[_Piece]) -> Embedding:
        """A piece's vector is the sum of its tokens', leaving out punctuation. Most pieces have just one."""
        ids = [*self._opening, *(token for piece in tokens for token in piece.ids), *self._closing]
        given = np.array([ids, [1] * len(ids), [0] * len(ids)], np.int64)
        feed = {"input_ids": given[:1], "attention_mask": given[1:2], "token_type_ids": given[2:]}
        try:
            hidden = session.run(self._output, {name: feed[name] for name in self._inputs})[0]
            hidden = hidden.reshape(len(ids), hidden.shape[2])
        except Exception as error:
            raise EmbedderError(f"{self.name} did not run as a sentence encoder: {error}") from None

        firsts, others, at = [], [], len(self._opening)
        for row, piece in enumerate(tokens):
            firsts.append(at + piece.wordy[0])
            if len(piece.wordy) > 1:
                others.append((row, [at + offset for offset in piece.wordy]))
            at += len(piece.ids)
        vectors = hidden.take(firsts, axis=0, mode="clip")
        for row, positions in others:
            vectors[row] = hidden[positions].sum(axis=0)
        return Embedding(hidden.sum(axis=0, keepdims=True), vectors)

    def _tokenize(self, word: str) -> _Piece:
        # Special tokens in a story are only text.
        encoding = self._tokenizer.encode(" " + word, add_special_tokens=False, encode_special_tokens=True)
        ids = encoding.ids[:_USUAL_TOKENS]
        if len(ids) == 1 and word.isascii():
            return _Piece(ids, [0], 0)
        tokens = self._tokenizer.decode_tokens(ids)
        wordy = [offset for offset, token in enumerate(tokens) if token[-1:].isalnum()]
        foreign = sum(c.isalpha() and c > "\u024f" for c in word)
        # An English model spells other alphabets out letter by letter, or gives up. Its vectors are then noise.
        spelt_out = len(ids) >= foreign * 0.8 and any(token.startswith("##") for token in tokens)
        unread = foreign and (spelt_out or any(token in _UNKNOWN for token in tokens))
        return _Piece(ids, wordy or [0], len(word) if unread else 0)
