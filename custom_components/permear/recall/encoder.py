"""Turns sentences into vectors: a BERT forward pass with mean pooling, in numpy.

No inference runtime has wheels for Home Assistant OS.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
import json
import math
import os
from pathlib import Path
from typing import Any
import weakref

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

type Matrix = NDArray[np.float32]

_MAX_TOKENS = 128
_MAX_CHARS = 8 * _MAX_TOKENS
_DTYPES = {"F32": "<f4", "F16": "<f2"}
_WORD_TABLE = "embeddings.word_embeddings.weight"


class _Weights:
    """A reader of tensors, or single rows of one, from a safetensors file.

    The safetensors library and mmap both map the file, which kills the whole process
    if someone overwrites it, and makes the unused rows of the word table resident.
    """

    def __init__(self, file: Path) -> None:
        self._descriptor = os.open(file, os.O_RDONLY)
        weakref.finalize(self, os.close, self._descriptor)
        size = int.from_bytes(os.pread(self._descriptor, 8, 0), "little")
        if size > 1_000_000:
            raise ValueError(f"{file.name} is not a safetensors file")
        self._header: dict[str, Any] = json.loads(os.pread(self._descriptor, size, 8))
        self._start = 8 + size

    def __getitem__(self, name: str) -> Matrix:
        entry = self._header[name]
        start, end = entry["data_offsets"]
        data = os.pread(self._descriptor, end - start, self._start + start)
        return self._numbers(data, entry).reshape(entry["shape"])

    def rows(self, name: str, rows: Sequence[int]) -> Matrix:
        entry = self._header[name]
        (start, end), (count, width) = entry["data_offsets"], entry["shape"]
        size = (end - start) // count
        start += self._start
        data = b"".join(
            os.pread(self._descriptor, size, start + r * size) for r in rows
        )
        return self._numbers(data, entry).reshape(len(rows), width)

    def pair(self, name: str) -> tuple[Matrix, Matrix]:
        """Return a weight and its bias, the bias as a column."""
        return self[f"{name}.weight"], self[f"{name}.bias"][:, None]

    @staticmethod
    def _numbers(data: bytes, entry: dict[str, Any]) -> Matrix:
        numbers = np.frombuffer(data, _DTYPES[entry["dtype"]])
        return numbers.astype(np.float32, copy=False)


@dataclass(frozen=True, slots=True)
class _Layer:
    """The weights and biases of one transformer layer."""

    query: tuple[Matrix, Matrix]
    key: tuple[Matrix, Matrix]
    value: tuple[Matrix, Matrix]
    mix: tuple[Matrix, Matrix]
    mix_norm: tuple[Matrix, Matrix]
    widen: tuple[Matrix, Matrix]
    narrow: tuple[Matrix, Matrix]
    narrow_norm: tuple[Matrix, Matrix]


_LAYER_PARTS = (
    "attention.self.query",
    "attention.self.key",
    "attention.self.value",
    "attention.output.dense",
    "attention.output.LayerNorm",
    "intermediate.dense",
    "output.dense",
    "output.LayerNorm",
)


class Encoder:
    """A sentence-transformers BERT model in a folder. Safe to call from any thread.

    Activations hold one column for each token, which is the layout in which BLAS
    multiplies the stored weights fastest.
    """

    def __init__(self, folder: Path) -> None:
        config = json.loads((folder / "config.json").read_bytes())
        if config["model_type"] != "bert":
            raise ValueError("only BERT models are supported")
        # One utterance is put to the memories, the notes and the journal.
        # A search box has eight texts encoded, four of them the same each time.
        self.encode_query = lru_cache(16)(self._encode_one)
        self.width: int = config["hidden_size"]
        self._heads: int = config["num_attention_heads"]
        self._epsilon: float = config["layer_norm_eps"]

        tokenizer = Tokenizer.from_file(folder / "tokenizer.json")
        tokenizer.padding = None
        tokenizer.truncation = Truncation(_MAX_TOKENS)
        self._tokenizer = tokenizer.compile()

        weights = self._weights = _Weights(folder / "model.safetensors")
        self._positions = (
            weights["embeddings.position_embeddings.weight"][:_MAX_TOKENS]
            + weights["embeddings.token_type_embeddings.weight"][0]
        )
        self._first_norm = weights.pair("embeddings.LayerNorm")
        self._layers = [
            _Layer(
                *(weights.pair(f"encoder.layer.{n}.{part}") for part in _LAYER_PARTS)
            )
            for n in range(config["num_hidden_layers"])
        ]

    def _encode_one(self, text: str) -> Matrix:
        vector: Matrix = self.encode([text])[0]
        return vector

    def encode(self, texts: Sequence[str]) -> Matrix:
        """Return one unit vector for each text."""
        tokens = [list(self._tokenizer.encode(text[:_MAX_CHARS]).ids) for text in texts]
        ends = np.cumsum([len(ids) for ids in tokens])
        # The texts lie side by side with no padding; only attention tells them apart.
        spans = [
            slice(end - len(ids), end) for end, ids in zip(ends, tokens, strict=True)
        ]
        embedded = np.concatenate(
            [
                self._weights.rows(_WORD_TABLE, ids) + self._positions[: len(ids)]
                for ids in tokens
            ]
        )
        state = self._normalize(np.ascontiguousarray(embedded.T), self._first_norm)
        for layer in self._layers:
            attended = _linear(self._attend(state, layer, spans), layer.mix)
            state = self._normalize(state + attended, layer.mix_norm)
            thought = _linear(_gelu(_linear(state, layer.widen)), layer.narrow)
            state = self._normalize(state + thought, layer.narrow_norm)
        pooled = np.stack([state[:, span].sum(axis=1) for span in spans])
        unit: Matrix = pooled / np.linalg.norm(pooled, axis=1, keepdims=True)
        return unit

    def _attend(self, state: Matrix, layer: _Layer, spans: list[slice]) -> Matrix:
        query, key, value = (
            _linear(state, part).reshape(self._heads, -1, state.shape[1])
            for part in (layer.query, layer.key, layer.value)
        )
        query /= math.sqrt(query.shape[1])
        attended = np.empty_like(value)
        for span in spans:
            weights = key[..., span].transpose(0, 2, 1) @ query[..., span]
            weights = np.exp(weights - weights.max(axis=1, keepdims=True))
            weights /= weights.sum(axis=1, keepdims=True)
            attended[..., span] = value[..., span] @ weights
        return attended.reshape(state.shape)

    def _normalize(self, state: Matrix, norm: tuple[Matrix, Matrix]) -> Matrix:
        average = np.full(self.width, 1 / self.width, np.float32)
        state -= average @ state
        state /= np.sqrt(average @ np.square(state) + self._epsilon)
        state *= norm[0][:, None]
        state += norm[1]
        return state


def _linear(state: Matrix, part: tuple[Matrix, Matrix]) -> Matrix:
    result = part[0] @ state
    result += part[1]
    return result


def _gelu(x: Matrix) -> Matrix:
    """Apply the tanh form of GELU, since numpy has no erf."""
    gate = np.square(x)
    gate *= 0.0356774
    gate += 0.7978846
    gate *= x
    np.tanh(gate, out=gate)
    gate += 1
    gate *= x
    gate *= 0.5
    return gate
