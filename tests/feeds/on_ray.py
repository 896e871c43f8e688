"""Lives a feed on Ray, for test_lasting.py. It must have no network but loopback."""

import asyncio
import sys
from pathlib import Path

from benchmarks import isolation
from graphville.progress import Progress
from graphville.runs.executors.ray_cluster import Cluster
from graphville.runs.run import RunOptions, Watcher, live
from graphville.runs.starting import create_run, set_up
from tests.feeds.towns import busy

if __name__ == "__main__":
    assert isolation.is_isolated()
    folder = Path(sys.argv[1])
    create_run(folder, set_up(busy(), {"mind": "rules", "embedder": "lexical"}), Progress())
    asyncio.run(live(folder, Watcher(), options=RunOptions(cluster=Cluster(workers=2))))
