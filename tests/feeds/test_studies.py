"""The two studies on a scripted server whose choices are known, so their figures are known too."""

import json
import re
from collections import Counter

import pytest

from benchmarks.scripted import completion, kind_of, sound
from benchmarks.scripted_answers import prompt_of
from tests.feeds.towns import browses

pytestmark = pytest.mark.slow
# Twenty minutes, at twelve seconds each.
MOST_CALLS = 100


def study(cli, server, name, **answers):
    def script(request):
        answer = answers.get(kind_of(request))
        return completion(json.dumps(answer(prompt_of(request)))) if answer else sound(request)

    server.script = script
    found = cli(
        "experiment", name, "--seeds", 1, "--base-url", server.url, "--model", "m", "--json"
    )
    kinds = Counter(map(kind_of, server.requests))
    assert kinds.keys() - {"probe"} == answers.keys()
    assert kinds.total() <= MOST_CALLS, kinds
    assert all(cell["figures"]["fallbacks"] == 0 for cell in found.json["cells"])
    return found.json, kinds


def test_herding_finds_readers_who_follow_the_score(cli, server):
    def follow(prompt):
        """Two always like it, and the others only if it is ahead."""
        post = re.search(r"(?m)^\((\d)\) marlow.*likes: (\d+), dislikes: (\d+)", prompt)
        is_fan = bool(re.search("(?m)^(Abel|Bea) ", prompt))
        return browses(*[("like", post[1])] * (is_fan or int(post[2]) > int(post[3])))

    found, _ = study(cli, server, "herding", browse=follow)
    control, liked, disliked = (cell["figures"] for cell in found["cells"])
    assert (liked["parking: shown"], liked["parking: likes"]) == (18, 18)
    assert 2 <= disliked["parking: likes"] <= control["parking: likes"] < 18
    assert [row["mean"] for row in found["published"]] == pytest.approx(
        [18 / control["parking: likes"]] * 2
    )


def test_correction_finds_readers_who_heed_a_label(cli, server):
    def read(prompt):
        post = re.search(r"(?m)^\((\d)\) Orlen Insider.*", prompt)
        return browses(*[("repost", post[1])] if post and "[Label" not in post[0] else [])

    def believe(prompt):
        return {"reason": "I read it.", "answer": "2" if "Rated false" in prompt else "8"}

    found, kinds = study(cli, server, "correction", browse=read, survey=believe)
    assert not [request for request in server.requests if "online" in prompt_of(request)]
    assert kinds["survey"] == 2 * 6 * 3
    assert [(row["condition"], row["mean"]) for row in found["published"]] == [
        ("labelled / plain", 0.25),
        ("labelled / plain", 0),
    ]
