"""What this machine's processor is, as far as llama.cpp's speed turns on it."""

import os
import platform
import re
from pathlib import Path

# Instructions for 8-bit products that the wheel is built without, as Linux names them.
_BEYOND_THE_WHEEL = {"avx512_vnni", "avx512bw", "avx_vnni", "amx_int8", "asimddp", "i8mm"}


def name() -> str:
    return (
        f"{platform.machine()} {_field('model name') or platform.processor()} {beyond_the_wheel()}"
    )


def beyond_the_wheel() -> list[str]:
    return sorted(_BEYOND_THE_WHEEL.intersection(_field("flags|Features").split()))


def threads() -> int:
    """Every core of a small machine; on a larger one, hyper-threads only get in the way."""
    usable = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else None
    cores = len(usable) if usable else os.cpu_count() or 1
    return cores if cores <= 4 else min(16, max(4, cores // 2))


def _field(label: str) -> str:
    file = Path("/proc/cpuinfo")
    found = file.is_file() and re.search(rf"(?m)^(?:{label})\s*: (.*)", file.read_text("utf-8"))
    return found[1] if found else ""
