"""A sentence encoder in ONNX form, run on this machine."""

import os
import zlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from storyken.errors import EmbedderError
from storyken.models.download import model_files
from storyken.models.embedder import Embedding, pieces, stretches

_USUAL_TOKENS = 128
_UNKNOWN = ("[UNK]", "<unk>")


class _Piece(NamedTuple):
    ids: list[int]
    wordy: list[int]  # which of its tokens are not punctuation
    unread: int  # how many of its characters the model has no words for


class LocalEmbedder:
    """Texts run one at a time, on parallel threads: in a batch, a quantized model lets them change each other."""

    def __init__(self, model: str, cache: Path) -> None:
        weights, tokenizer_file = model_files(model, cache)
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, as the runtime loads
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        try:
            self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
            tokenizer = Tokenizer.from_file(str(tokenizer_file))
            tokenizer.padding = tokenizer.truncation = None
            self._tokenizer = tokenizer.compile()
        except Exception as error:  # neither library has an error class of its own
            raise EmbedderError(f"the files in {tokenizer_file.parent} did not load: {error}") from None
        self._inputs = [item.name for item in self._session.get_inputs()]
        self._output = [self._session.get_outputs()[0].name]
        self._piece = lru_cache(maxsize=50_000)(self._tokenize)
        bare, wrapped = self._piece("a").ids, self._tokenizer.encode(" a").ids
        start = wrapped.index(bare[0])
        self._opening, self._closing = wrapped[:start], wrapped[start + len(bare) :]
        self._threads = ThreadPoolExecutor(os.cpu_count(), thread_name_prefix="embed")
        with weights.open("rb") as file:
            file.seek(weights.stat().st_size // 2)
            self.name = f"{Path(model).name}@{zlib.crc32(file.read(2**18)):08x}"

    def embed(self, texts: Sequence[str]) -> list[Embedding]:
        if len(texts) > 1:
            return list(self._threads.map(self._embed, texts))
        return [self._embed(text, parallel=True) for text in texts]

    def _embed(self, text: str, parallel: bool = False) -> Embedding:
        words = pieces(text)
        tokens = [self._piece(word) for word in words]
        if not words or sum(piece.unread for piece in tokens) * 2 > sum(map(len, words)):
            return Embedding(np.zeros((0, 0), np.float32))
        parts = [tokens[part] for part in stretches(words, [len(piece.ids) for piece in tokens], _USUAL_TOKENS)]
        if len(parts) == 1:
            return self._run(tokens)
        results = self._threads.map(self._run, parts) if parallel else map(self._run, parts)
        return Embedding(*map(np.concatenate, zip(*results, strict=True)))

    def _run(self, tokens: list[_Piece]) -> Embedding:
        """A piece's vector is the sum of its tokens', leaving out punctuation. Most pieces have just one."""
        ids = [*self._opening, *(token for piece in tokens for token in piece.ids), *self._closing]
        given = np.array([ids, [1] * len(ids), [0] * len(ids)], np.int64)
        feed = {"input_ids": given[:1], "attention_mask": given[1:2], "token_type_ids": given[2:]}
        try:
            hidden = self._session.run(self._output, {name: feed[name] for name in self._inputs})[0]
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
        tokens = self._tokenizer.decode_tokens(ids)
        wordy = [offset for offset, token in enumerate(tokens) if token[-1:].isalnum()]
        foreign = sum(c.isalpha() and c > "\u024f" for c in word)
        # An English model spells other alphabets out letter by letter, or gives up. Its vectors are then noise.
        spelt_out = len(ids) >= foreign * 0.8 and any(token.startswith("##") for token in tokens)
        unread = foreign and (spelt_out or any(token in _UNKNOWN for token in tokens))
        return _Piece(ids, wordy or [0], len(word) if unread else 0)
