"""A Ray cluster: one that the user names, or one that lasts as long as the run."""

import importlib.util
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from unittest.mock import patch

from graphville.errors import InputError
from graphville.progress import Progress
from graphville.settings import Settings

# With accelerators counted, Ray would ask a cloud's metadata service about them.
NO_ACCELERATORS: dict[str, Any] = {"num_gpus": 0, "resources": {"TPU": 0}}


@dataclass(frozen=True)
class Cluster:
    """With no `workers`, there is one for each of the cluster's processors."""

    address: str | None = None
    workers: int | None = None

    def check(self, settings: Settings) -> None:
        if importlib.util.find_spec("ray") is None:
            raise InputError('--executor ray needs Ray. In the clone, run: pip install ".[ray]"')
        if settings.embedder_url:
            raise InputError(
                "--executor ray needs a local embedder: workers hold no keys and spend no money."
            )
        if settings.keep_checkpoints:
            raise InputError("--keep-checkpoints needs --executor local: workers have no disk.")

    @contextmanager
    def joined(self, settings: Settings, progress: Progress) -> Iterator[int]:
        """Yields the number of workers to start. A connection that a program made is used as is."""
        self.check(settings)
        with quietly(on_loopback=self.address is None) as ray:
            is_ours = not ray.is_initialized()
            if is_ours:
                progress.note(
                    f"Joining Ray at {self.address}." if self.address else "Starting Ray."
                )
                own = {"include_dashboard": False, **NO_ACCELERATORS}
                try:
                    ray.init(
                        self.address or "local",
                        logging_level="ERROR",
                        log_to_driver=False,
                        **({} if self.address else own),
                    )
                except Exception as error:  # Ray raises the bare kind when a node is slow to start.
                    raise InputError(
                        f"Cannot use Ray at {self.address or 'this machine'}: {error}"
                    ) from None
        try:
            yield self.workers or max(1, int(ray.cluster_resources().get("CPU", 1)))
        finally:
            if is_ours:
                ray.shutdown()


@contextmanager
def quietly(on_loopback: bool) -> Iterator[Any]:
    """Yields Ray, whose nodes start inside without its API server. Nothing here needs that, and it
    calls three clouds' metadata addresses even with usage statistics and the dashboard off."""
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    if on_loopback:
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    import ray

    with patch("ray._private.node.Node.start_api_server"):
        yield ray


def seats_in(nodes: list[dict[str, Any]]) -> list[str]:
    """Each live node's id once for each of its processors, the nodes taking turns."""
    sizes = {n["NodeID"]: int(n["Resources"].get("CPU", 0)) for n in nodes if n["Alive"]}
    seats = sorted((seat, node) for node, size in sizes.items() for seat in range(size))
    return [node for _, node in seats] or sorted(sizes)
