"""The parts of the embedded model that need no model."""

import os

import gguf
import numpy as np
import pytest

from graphville.minds.local.four_bits import quantize
from graphville.minds.local.prefixes import make_room

Q4_K, Q4_0 = gguf.GGMLQuantizationType.Q4_K, gguf.GGMLQuantizationType.Q4_0


def error(weights, packed, kind):
    return np.mean((gguf.dequantize(packed, kind) - weights) ** 2)


@pytest.mark.parametrize("seed", range(3))
def test_q4_k_reads_back_closer_than_q4_0_at_the_same_size(seed):
    weights = np.random.default_rng(seed).standard_t(5, (200, 512)).astype(np.float32) / 50
    ours, plain = quantize(weights), gguf.quantize(weights, Q4_0)
    assert ours.shape == plain.shape
    assert error(weights, ours, Q4_K) < 0.8 * error(weights, plain, Q4_0)


@pytest.mark.parametrize("value", [0, 0.5, -0.5])
def test_a_constant_row_reads_back(value):
    weights = np.full((1, 256), value, np.float32)
    assert gguf.dequantize(quantize(weights), Q4_K) == pytest.approx(weights, abs=0.001)


def test_the_prefixes_unused_for_longest_make_room(tmp_path):
    for name, used in {"old": 1, "newest": 3, "new": 2}.items():
        (tmp_path / name).write_bytes(b"x" * 10)
        os.utime(tmp_path / name, (used, used))
    make_room(tmp_path, 25)
    assert {file.name for file in tmp_path.iterdir()} == {"new", "newest"}
