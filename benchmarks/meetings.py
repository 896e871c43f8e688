"""How a meeting's calls grow with its size, on the scripted server. It says nothing of behaviour.

python -m benchmarks.meetings
"""

from collections import Counter
from pathlib import Path
from typing import Any

from benchmarks.harness import measured, scratch, show
from benchmarks.scripted import ScriptedServer
from graphville.runs.storage.journal import LogJournal
from graphville.runs.storage.log import RunLog
from graphville.scenario.writer import as_yaml

SIZES = (3, 6, 10, 20, 30)


def meeting_of(size: int, folder: Path, url: str) -> dict[str, Any]:
    """Counts every call from the first round to the vote, whatever it asks."""
    people = range(size)
    town = {
        "start": "2024-05-06 09:00",
        "places": {"Hall": {"rooms": ["floor"]}}
        | {f"House {n}": {"rooms": ["den"]} for n in people},
        "residents": [
            {"name": f"Member{n}", "home": f"House {n}", "about": "A ratepayer"} for n in people
        ],
        "meetings": {
            "rates": {
                "place": "Hall",
                "at": "2024-05-06 09:10",
                "asked": "everyone",
                "matter": "Should the rates go up?",
                "vote": "open",
            }
        },
    }
    file, run = folder / f"{size}.yaml", folder / f"run-{size}"
    file.write_text(as_yaml(town, f"A meeting of {size}"), "utf-8")
    measured(run, file, 0.5, base_url=url, embedder="lexical")
    with RunLog.open(run) as log:
        kinds = Counter(call.kind for call in LogJournal(log).all_calls() if call.tick >= 1)
    calls = kinds.total()
    return {"people": size, "calls": calls, "a_head": round(calls / size, 1), **kinds}


def main() -> None:
    with scratch() as folder, ScriptedServer() as server:
        for size in SIZES:
            show(meeting_of(size, folder, server.url))


if __name__ == "__main__":
    main()
