"""How llama.cpp's server is set up, in the terms of its program and of its Python package."""

from dataclasses import dataclass, field
from typing import Any

from graphville.minds.local import processor


@dataclass(frozen=True)
class Options:
    """`context` is each slot's. `repack` lays the weights out anew, which suits some processors.

    The slots share no context: in a shared one, each token's attention passes over all the slots.
    The server's own cache of prompts is off, as `slots.py` knows better what to keep.
    """

    context: int
    slots: int = 1
    repack: bool = True
    threads: int = field(default_factory=processor.threads)

    def as_arguments(self) -> list[str]:
        arguments = [
            *("--ctx-size", self.context * self.slots, "--parallel", self.slots),
            *("--threads", self.threads, "--cache-ram", 0, "--no-webui", "--offline"),
            *["--no-repack"] * (not self.repack),
        ]
        return list(map(str, arguments))

    def as_parameters(self) -> Any:
        import xllamacpp

        params = xllamacpp.CommonParams()
        params.n_ctx, params.n_parallel = self.context * self.slots, self.slots
        params.cpuparams.n_threads = params.cpuparams_batch.n_threads = self.threads
        params.cache_ram_mib, params.ui, params.offline = 0, False, True
        params.no_extra_bufts = not self.repack
        return params
