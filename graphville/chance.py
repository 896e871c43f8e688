"""The only source of randomness: a pure function of its keys, so order of use cannot matter."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import TypeVar

T = TypeVar("T")


def number(*keys: object) -> int:
    """A 31-bit number, which every model server accepts as a seed."""
    digest = hashlib.blake2b("\x1f".join(map(str, keys)).encode(), digest_size=4).digest()
    return int.from_bytes(digest) >> 1


def chance(*keys: object) -> float:
    """Uniform in [0, 1)."""
    return number(*keys) / 2**31


def pick(options: Sequence[T], *keys: object) -> T:
    return options[number(*keys) % len(options)]


def pick_weighted(weights: Mapping[T, float], *keys: object) -> T:
    return max(weights, key=lambda option: chance(option, *keys) ** (1 / weights[option]))
