"""A BERT sentence encoder in numpy, for the multilingual model's safetensors weights.

The libraries that read such weights need torch, which is larger than all our other dependencies.
The light ones need an ONNX export, which not every mirror of the hub carries.
"""

import json
import threading
from pathlib import Path
from typing import Any, cast

import numpy as np
from safetensors import safe_open
from scipy.special import erf
from threadpoolctl import ThreadpoolController
from tokenizers import Tokenizer

from graphville.minds.question import Vectors

FILES = ["config.json", "tokenizer.json", "model.safetensors"]
MOST_TOKENS = 128
_WORDS = "embeddings.word_embeddings.weight"


class Bert:
    """Takes texts one at a time, so that a vector never depends on its batch."""

    def __init__(self, folder: Path) -> None:
        self._config = json.loads((folder / "config.json").read_text("utf-8"))
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MOST_TOKENS)
        self._blas, self._turn = ThreadpoolController(), threading.Lock()
        self._file = cast(Any, safe_open(folder / "model.safetensors", "numpy"))
        # The vocabulary is four fifths of the file, and stays on disk.
        names = set(self._file.keys()) - {_WORDS}
        self._weights: dict[str, Vectors] = {name: self._file.get_tensor(name) for name in names}
        for name in (name for name in names if name.startswith("encoder")):
            # Laid out this way round, a product with a few rows is twice as fast.
            self._weights[name] = np.ascontiguousarray(self._weights[name].T)

    def tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text).ids)

    def reads(self, text: str) -> bool:
        return self._tokenizer.token_to_id("<unk>") not in self.tokens(text)

    def __call__(self, rows: list[list[int]]) -> Vectors:
        # On products this small, more threads only spin. The limit holds for the whole process.
        with self._turn, self._blas.limit(limits=1, user_api="blas"):
            return np.array([self._encode(row).mean(axis=0) for row in rows], np.float32)

    def _encode(self, tokens: list[int]) -> Vectors:
        vocabulary = self._file.get_slice(_WORDS)
        states = np.concatenate([vocabulary[token : token + 1] for token in tokens])
        states += self._weights["embeddings.position_embeddings.weight"][: len(tokens)]
        states += self._weights["embeddings.token_type_embeddings.weight"][0]
        states = self._normalised(states, "embeddings")
        for number in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            attended = self._attention(states, f"{layer}.attention.self")
            states = self._added(states, attended, f"{layer}.attention.output")
            wide = self._linear(states, f"{layer}.intermediate.dense")
            states = self._added(states, wide * (1 + erf(wide / 2**0.5)) / 2, f"{layer}.output")
        return states

    def _attention(self, states: Vectors, name: str) -> Vectors:
        shape = len(states), self._config["num_attention_heads"], -1
        query, key, value = (
            self._linear(states, f"{name}.{part}").reshape(shape).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(1, 2) / query.shape[-1] ** 0.5
        shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
        mixed: Vectors = shares / shares.sum(axis=-1, keepdims=True) @ value
        return mixed.swapaxes(0, 1).reshape(states.shape)

    def _added(self, states: Vectors, update: Vectors, name: str) -> Vectors:
        return self._normalised(states + self._linear(update, f"{name}.dense"), name)

    def _linear(self, states: Vectors, name: str) -> Vectors:
        return states @ self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"]

    def _normalised(self, states: Vectors, name: str) -> Vectors:
        spread = np.sqrt(states.var(axis=-1, keepdims=True) + self._config["layer_norm_eps"])
        standard: Vectors = (states - states.mean(axis=-1, keepdims=True)) / spread
        gain, bias = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return standard * gain + bias
