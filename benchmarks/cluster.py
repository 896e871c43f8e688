"""A made-up town on a two-node Ray cluster, beside the local executor, and with a worker killed.

python -m benchmarks.cluster [--residents 3000] [--hours 1] [--embedder NAME]

It runs where there is no network but loopback, so the embedder must have been fetched already.
"""

import argparse
import os
import signal
import sys
from dataclasses import dataclass

from benchmarks import isolation
from benchmarks.harness import Stopwatch, made_up, measured, scratch, show
from graphville.runs.executors.local import Outcome, StepRequest
from graphville.runs.executors.ray_cluster import NO_ACCELERATORS, Cluster, quietly
from graphville.runs.run import Run, RunOptions
from graphville.settings import TOWN_EMBEDDER


@dataclass
class Saboteur(Stopwatch):
    """Kills the worker that is being sent the `at`-th turn of speech, in mid-tick."""

    at: int = 0
    heard: int = 0
    losses: int = 0

    def began(self, run: Run) -> None:
        import ray

        self.executor = run.town.executor
        actors = [shard.actor.__ray_call__ for shard in self.executor.shards]
        where = [
            a.remote(lambda _: (os.getpid(), ray.get_runtime_context().get_node_id()))
            for a in actors
        ]
        self.pids, self.nodes = zip(*ray.get(where), strict=True)
        self._step, self.executor.step = self.executor.step, self.step
        super().began(run)

    async def step(self, request: StepRequest) -> Outcome:
        if request.inputs.get("dialogue"):
            self.heard += 1
            if self.heard == self.at:
                os.kill(
                    self.pids[self.executor.shards.index(self.executor.shard_of(request.resident))],
                    signal.SIGKILL,
                )
        return await self._step(request)

    def note(self, message: str) -> None:
        self.losses += "was lost" in message


def main(residents: int, hours: float, embedder: str) -> None:
    with quietly(on_loopback=True):
        from ray.cluster_utils import Cluster as Nodes

        nodes = Nodes()
        for _ in range(2):
            nodes.add_node(num_cpus=1, include_dashboard=False, **NO_ACCELERATORS)
    try:
        with scratch() as folder:
            town, options = made_up(folder, residents), RunOptions(cluster=Cluster(nodes.address))
            rules = {"mind": "rules", "embedder": embedder}
            local = measured(folder / "local", town, hours, **rules)
            show(local, "residents", "utterances", "digest", "seconds")
            for name, at in (("calm", 0), ("killed", local["utterances"] // 2)):
                watch = Saboteur(at=at)
                run = measured(folder / name, town, hours, watch=watch, options=options, **rules)
                figures = {"run": name, "same_digest": run["digest"] == local["digest"]}
                counts = {"nodes": len(set(watch.nodes)), "workers_lost": watch.losses}
                show(
                    figures
                    | counts
                    | {"calls_to_workers": watch.executor.calls, "seconds": run["seconds"]}
                )
    finally:
        nodes.shutdown()


if __name__ == "__main__":
    if not isolation.is_isolated():
        sys.exit(isolation.main([sys.executable, "-m", "benchmarks.cluster", *sys.argv[1:]]))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--residents", type=int, default=3000)
    parser.add_argument("--hours", type=float, default=1)
    parser.add_argument("--embedder", default=TOWN_EMBEDDER)
    main(**vars(parser.parse_args()))
