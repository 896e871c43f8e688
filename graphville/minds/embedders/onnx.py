"""A sentence encoder in ONNX form, with mean pooling."""

import json
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from graphville.minds.question import Vectors

MOST_TOKENS = 256
# A model or a processor on which these differ in a batch gets one text at a time. A quantised
# model does, since it scales a batch as a whole.
_PROBES = np.arange(5, 82).reshape(7, 11).tolist()


def files(variant: str) -> list[str]:
    """The weights come last. A variant is named as the hub's ONNX exports name it."""
    return ["config.json", "tokenizer.json", f"onnx/model{'_' * bool(variant)}{variant}.onnx"]


class Encoder:
    """A batch is nearly twice as fast as its texts apart. With no padding and one thread to a
    batch, it gives the same bits too. Several threads may call it at once."""

    def __init__(self, folder: Path, variant: str = "") -> None:
        config = json.loads((folder / "config.json").read_text("utf-8"))
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        positions = config.get("max_position_embeddings", MOST_TOKENS)
        self._tokenizer.enable_truncation(min(MOST_TOKENS, positions))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            folder / files(variant)[-1], options, ["CPUExecutionProvider"]
        )
        self._inputs = [given.name for given in self._session.get_inputs()]
        self._can_batch = np.array_equal(self._encode(_PROBES), self._encode_one_by_one(_PROBES))

    def tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text).ids)

    def reads(self, text: str) -> bool:
        return not {"[UNK]", "<unk>"} & set(self._tokenizer.encode(text).tokens)

    def __call__(self, rows: list[list[int]]) -> Vectors:
        return self._encode(rows) if self._can_batch else self._encode_one_by_one(rows)

    def _encode_one_by_one(self, rows: list[list[int]]) -> Vectors:
        return np.concatenate([self._encode([row]) for row in rows])

    def _encode(self, rows: list[list[int]]) -> Vectors:
        ids = np.array(rows, np.int64)
        offered = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        states = self._session.run(None, {name: offered[name] for name in self._inputs})[0]
        return np.asarray(states.mean(axis=1), np.float32)
