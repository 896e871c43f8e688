"""A sentence encoder in ONNX form, with mean pooling."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from graphville.minds.question import Vectors

# Full precision: the quantised model is hardly faster, and its vectors shift with their batch.
FILES = ["config.json", "tokenizer.json", "onnx/model.onnx"]
MOST_TOKENS = 256


class Encoder:
    """One text at a time, on one thread, gives the same bits whatever else is being embedded.
    Several threads may call it at once."""

    def __init__(self, folder: Path) -> None:
        config = json.loads((folder / "config.json").read_text("utf-8"))
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        positions = config.get("max_position_embeddings", MOST_TOKENS)
        self._tokenizer.enable_truncation(min(MOST_TOKENS, positions))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            folder / "onnx/model.onnx", options, ["CPUExecutionProvider"]
        )
        self._inputs = [given.name for given in self._session.get_inputs()]

    def __call__(self, texts: Sequence[str]) -> Vectors:
        return np.array([self._encode(text) for text in texts], np.float32)

    def _encode(self, text: str) -> Vectors:
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        offered = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        states = self._session.run(None, {name: offered[name] for name in self._inputs})[0]
        mean: Vectors = states[0].mean(axis=0)
        return mean
