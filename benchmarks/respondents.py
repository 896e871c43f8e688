"""Whether a large validation goes on after a kill, and how its memory grows with the rows.

    python -m benchmarks.respondents --rows 2500 10000

Each size is killed halfway, on the scripted server, and then run again to its end. The people are
made up, so the scores mean nothing.
"""

import argparse
import csv
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import yaml

from benchmarks.scripted import Json, Response, ScriptedServer, sound

SCALE = ["Never", "Rarely", "Sometimes", "Often", "Always"]
QUESTIONS = [f"q{number}" for number in range(1, 21)]
CONCURRENCY = 8


def weighing(request: Json) -> Response:
    """A sound reply, with a probability of 0.6 for its letter and the rest for A and B."""
    response: Any = sound(request)
    choice = response.body["choices"][0]
    if request.get("logprobs"):
        letter = json.loads(choice["message"]["content"])["answer"]
        rivals = [{"token": token, "logprob": -1.61} for token in (" A", " B")]
        token = {"token": letter, "logprob": -0.51, "top_logprobs": rivals}
        choice["logprobs"] = {"content": [token]}
    return response  # type: ignore[no-any-return]


def write_survey(folder: Path, rows: int) -> None:
    asks = ({"name": q, "ask": f"How often do you do {q}?", "choices": SCALE} for q in QUESTIONS)
    (folder / "survey.yaml").write_text(yaml.safe_dump({"questions": list(asks)}))
    luck = random.Random(0)
    with (folder / "people.csv").open("w", newline="") as file:
        people = (luck.choices(SCALE, k=len(QUESTIONS)) for _ in range(rows))
        csv.writer(file).writerows([QUESTIONS, *people])


def killed_and_resumed(folder: Path, rows: int) -> dict[str, Any]:
    """A whole run needs a call for each row, and one for the resident who is told nothing."""
    write_survey(folder, rows)
    calls, running = 0, list[subprocess.Popen[bytes]]()

    def script(request: Json) -> Response:
        nonlocal calls
        server.requests.clear()
        if (calls := calls + 1) == rows // 2:
            running[0].kill()
        return weighing(request)

    with ScriptedServer(script) as server:
        (folder / "settings.yaml").write_text(f"base_url: {server.url}\nformat: json_schema\n")
        command = [sys.executable, "-m", "graphville", "validate", "survey.yaml", "people.csv"]
        command += ["--hold-out", "q1", "--settings", "settings.yaml", "--out", "out"]
        command += ["--concurrency", str(CONCURRENCY)]
        endings = []
        for _ in ("killed", "resumed"):
            quiet = subprocess.DEVNULL
            running.append(subprocess.Popen(command, cwd=folder, stdout=quiet, stderr=quiet))
            endings.append(os.wait4(running[-1].pid, 0))
            running[-1].returncode = os.waitstatus_to_exitcode(endings[-1][1])
    scores = json.loads((folder / "out" / "scores.json").read_text())
    # macOS counts bytes, and Linux kilobytes.
    a_megabyte = 2**20 if sys.platform == "darwin" else 2**10
    return {
        "rows": rows,
        "exit_codes": [process.returncode for process in running],
        "pairs": scores["questions"]["q1"]["n"],
        "calls_repeated": calls - rows - 1,
        "peak_megabytes": round(max(usage.ru_maxrss for *_, usage in endings) / a_megabyte),
        "cpu_seconds": round(sum(usage.ru_utime + usage.ru_stime for *_, usage in endings)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[2500, 10_000])
    for rows in parser.parse_args().rows:
        with tempfile.TemporaryDirectory() as folder:
            print(json.dumps(killed_and_resumed(Path(folder), rows)), flush=True)


if __name__ == "__main__":
    main()
