"""llama.cpp's Q4_K, which the gguf package reads but cannot write.

It is what publishers ship. At the size of Q4_0, it keeps more of a model and is read faster.
A block is eight groups of 32 weights. A weight is its group's step times a level from 0 to 15,
less its group's offset. The steps and offsets are themselves six-bit multiples of a half float.
"""

import numpy as np
from numpy.typing import NDArray

BLOCK, GROUP, TOP_LEVEL, TOP_MULTIPLE = 256, 32, 15, 63
# So many blocks stay in the processor's cache.
BLOCKS_AT_ONCE = 256
REFITS = 2

Floats = NDArray[np.float32]
Bytes = NDArray[np.uint8]


def quantize(weights: Floats) -> Bytes:
    blocks = weights.reshape(-1, BLOCK // GROUP, GROUP)
    parts = (_packed(blocks[n : n + BLOCKS_AT_ONCE]) for n in range(0, len(blocks), BLOCKS_AT_ONCE))
    return np.concatenate(list(parts)).reshape(len(weights), -1)


def _packed(blocks: Floats) -> Bytes:
    # With a group's weights along the first axis, NumPy sums them several times faster.
    groups = np.ascontiguousarray(blocks.transpose(2, 0, 1))
    (step_unit, steps), (offset_unit, offsets) = map(_in_six_bits, _fitted(groups))
    levels = _levels(groups, step_unit * np.float32(steps), offset_unit * np.float32(offsets))
    pairs = levels.astype(np.uint8).transpose(1, 2, 0).reshape(len(blocks), -1, 2, GROUP)
    return np.hstack(
        [
            step_unit.view(np.uint8),
            offset_unit.view(np.uint8),
            steps[:, :4] | steps[:, 4:] >> 4 << 6,
            offsets[:, :4] | offsets[:, 4:] >> 4 << 6,
            steps[:, 4:] & 15 | offsets[:, 4:] << 4,
            (pairs[:, :, 0] | pairs[:, :, 1] << 4).reshape(len(blocks), -1),
        ]
    )


def _fitted(groups: Floats) -> tuple[Floats, Floats]:
    """Each group's step and offset: from its range at first, and then by least squares."""
    offset = np.maximum(-groups.min(0), 0)
    step, mean = (groups.max(0) + offset) / TOP_LEVEL, groups.mean(0)
    for _ in range(REFITS):
        levels = _levels(groups, step, offset)
        centred = levels - (usual := levels.mean(0))
        spread = (centred * centred).sum(0)
        step = np.divide((centred * groups).sum(0), spread, out=step, where=spread > 0)
        offset = np.maximum(step * usual - mean, 0)
    return step, offset


def _levels(groups: Floats, step: Floats, offset: Floats) -> Floats:
    levels: Floats = np.rint((groups + offset) / np.where(step > 0, step, np.inf))
    return levels.clip(0, TOP_LEVEL, out=levels)


def _in_six_bits(values: Floats) -> tuple[NDArray[np.float16], Bytes]:
    unit = (values.max(1, keepdims=True) / TOP_MULTIPLE).astype(np.float16)
    multiples = np.rint(values / np.where(unit > 0, unit, np.inf))
    return unit, multiples.clip(0, TOP_MULTIPLE).astype(np.uint8)
