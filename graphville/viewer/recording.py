"""A whole run as plain data, for a page with no server.

`python -m graphville.viewer.recording RUN` makes the bundled recording from a run.
"""

import gzip
import json
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from graphville.lab.past import Past
from graphville.rules.answers.verifying import DENIAL, NEGATION
from graphville.runs.records import StepTrace
from graphville.runs.storage.log import RunLog
from graphville.viewer import forks, lives, matching, page, questioning, surveys, thoughts
from graphville.viewer.feeds import Feeds
from graphville.viewer.frames import Frames, origin_of
from graphville.viewer.schemas import Remembered
from graphville.viewer.society import society
from graphville.viewer.story import Story
from graphville.world.proposals import Event


def parts(log: RunLog) -> Iterator[tuple[str, Any]]:
    """By the names under which `static/recording.js` looks for them."""
    frames, past = Frames(log), Past(log)
    yield "town", frames.town()
    yield "timeline", frames.marks()
    yield "story", Story(log).moments()
    yield "origin", origin_of(log)
    yield "comparison", forks.comparison(log)
    yield "surveys", surveys.waves(log)
    yield "society", society(past)
    yield "evidence", questioning.why_remember(past, list(past.memories))["links"]
    if log.setup.scenario.feeds:
        yield from _of_feeds(Feeds(past), frames.residents())
    texts = {memory.text for memory in past.memories.values()}
    yield "residents", list(frames.residents())
    yield "lexicon", matching.lexicon(texts, log.setup.scenario.language)
    yield "denial", f"{NEGATION.pattern}|{DENIAL.pattern}"
    for step in range(max(1, log.ticks)):
        yield f"frame {step}", frames.frame(step)

    memories: dict[str, list[Remembered]] = defaultdict(list)
    calls: dict[str, dict[int, thoughts.Calls]] = defaultdict(lambda: defaultdict(list))
    traces: dict[str, dict[int, list[StepTrace]]] = defaultdict(lambda: defaultdict(list))
    for memory in past.memories.values():
        memories[memory.resident].append(thoughts.remembered(log, memory))
    for call in thoughts.calls(log):
        calls[call["resident"]][call["step"]].append(call)
    for step, trace in log.steps():
        traces[trace.resident][step].append(trace)
    decided: dict[str | None, list[tuple[int, Event]]] = defaultdict(list)
    for step, event in log.events(*lives.KINDS):
        decided[event.resident].append((step, event))
    for name, resident in frames.residents().items():
        yield f"profile {name}", thoughts.profile(log, resident)
        yield f"life {name}", lives.life(log, name, 0, decided[name])
        yield f"memories {name}", memories[name]
        yield (
            f"thoughts {name}",
            [
                thoughts.thought(log, name, step, passes, calls[name].__getitem__)
                for step, passes in traces[name].items()
            ],
        )


def _of_feeds(feeds: Feeds, residents: Iterable[str]) -> Iterator[tuple[str, Any]]:
    yield "cascades", (cascades := feeds.cascades())
    yield from ((f"cascade {post['id']}", feeds.cascade(post["id"])) for post in cascades)
    yield from ((f"screens {name}", feeds.screens[name]) for name in residents)


if __name__ == "__main__":
    with RunLog.open(Path(sys.argv[1])) as opened:
        recording = {"format": page.RECORDING_FORMAT, "parts": dict(parts(opened))}
    page.BUNDLED.write_bytes(gzip.compress(json.dumps(recording).encode(), mtime=0))
