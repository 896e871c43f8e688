"""Knowers, `why`, an interview's flags and attendance say what is so, and who judged it."""

import asyncio
import json
import re
from pathlib import Path

import pytest
import yaml

from benchmarks import verification
from benchmarks.scripted import completion, kind_of, sound
from benchmarks.scripted_answers import prompt_of as prompt
from graphville.lab.reports.narration import Narrator
from graphville.minds.journal import Scratch
from graphville.questions.verify import Verify
from graphville.runs.storage.log import RunLog
from graphville.settings import Settings
from tests.towns import NORA, PIET, lane, lived

STORY = "Nora runs the Bakery; Nora is against the new dam; I have never owned a boat"
TOPICS = {
    "dam": {"statement": "Nora opposes the dam"},
    "boat": {"statement": "Nora owned a boat"},
    "meeting": {"statement": "Piet is holding a bakery meeting", "place": "Bakery"},
    "job": {"statement": "Nora runs the Bakery"},
}
FORGETFUL = """\
import numpy as np
from graphville import Plugin
plugin = Plugin("forgetful")

@plugin.scorer
def only_the_latest(c):
    return np.where([(c.now - m.created).seconds > 600 for m in c.memories], -1e9, c.scores)
"""


@pytest.fixture
def run(cli):
    piet = PIET | {"about": "Piet plans to meet Nora at the Bakery"}
    return lived(Path("run"), lane(NORA | {"about": STORY}, piet, topics=TOPICS), 0.5)


def judging(verdict_for, otherwise=sound):
    def script(request):
        if kind_of(request) != "verify":
            return otherwise(request)
        return completion(json.dumps({"verdict": verdict_for(prompt(request))}))

    return script


def dam_only(text):
    return "supported" if re.search("against the new dam\nClaim: Nora opposes", text) else "neither"


def knowers(report):
    return {name: topic["who"] for name, topic in report["topics"].items() if topic["who"]}


def test_a_plain_report_would_rather_miss_than_invent(cli, run):
    report = cli("report", run, "--json").json
    assert (knowers(report), report["judged_by"]) == ({"job": ["Nora Quist"]}, "rules")
    assert report["matched_by"] in cli("report", run).out


def test_a_mind_judges_knowers_within_a_cap_and_is_paid_once(cli, run, server):
    server.script = judging(dam_only)
    command = ("report", run, "--judge", "--base-url", server.url, "--model", "m", "--json")
    assert "same command again" in cli(*command, "--max-calls", 4, expect=3).err
    assert len(server.requests) == 4
    report = cli(*command).json
    assert (knowers(report), report["judged_by"]) == ({"dam": ["Nora Quist"]}, "m")
    assert cli(*command).json["measuring"]["calls"] == 0
    prompts = list(map(prompt, server.requests))
    assert len(prompts) == len(set(prompts))


def test_no_rule_stands_in_for_a_judge_whose_reply_is_unusable(cli, run, server):
    server.script = judging(
        lambda text: "eh?" if "runs the Bakery\nClaim: Nora runs" in text else "neither"
    )
    found = cli(
        "why",
        run,
        "Nora",
        "Nora runs the Bakery",
        "--base-url",
        server.url,
        "--model",
        "m",
        "--json",
    )
    assert (found.json["held"], found.json["judged_by"]) == (None, "m")


def test_why_offers_no_support_for_what_the_memories_contradict(cli, run, server):
    found = cli("why", run, "Nora", "Nora owned a boat", "--json").json
    assert (found["held"], found["against"]) == (False, ["I have never owned a boat"])
    server.script = judging(dam_only)
    found = cli("why", run, "Nora", "Nora opposes the dam", "--base-url", server.url, "--json").json
    assert [link["text"] for link in found["origins"]] == ["Nora is against the new dam"]


def test_why_needs_no_server_that_has_gone(cli, server):
    with type(server)() as gone:
        cli("run", "--out", "run", "--base-url", gone.url, "--hours", 0.1)
    found = cli("why", "run", "Isabella", "Isabella runs Hobbs Cafe", "--json")
    assert (found.json["held"], found.json["judged_by"]) == (True, "rules")
    assert "The rules judge" in found.err
    assert cli("why", "run", "Isabella", "Isabella has a cafe", "--json").json["held"] is None


@pytest.mark.parametrize(
    ("said", "verdict", "flag", "judge"),
    [
        ({"because": [2]}, "supported", None, "m"),
        ({"because": [2]}, "contradicted", "contradict it", "m"),
        ({"because": [2]}, "neither", "do not say so", "m"),
        ({"because": []}, "supported", "cites no memory", None),
        ({"because": [], "knows": False}, "contradicted", None, "m"),
        ({"because": [], "knows": False}, "supported", "denies what it remembers", "m"),
    ],
)
def test_the_judge_decides_an_answers_flags(cli, run, server, said, verdict, flag, judge):
    answer = completion(json.dumps({"answer": "No doubt of it."} | said))
    server.script = judging(lambda text: verdict, lambda request: answer)
    flags = ("--base-url", server.url, "--model", "m", "--json")
    found = cli("interview", run, "Nora", "Is the dam a mistake?", *flags).json
    assert (found["backed"], found["judged_by"]) == (flag is None, judge)
    assert found["knows"] == said.get("knows", True)
    assert flag is None or flag in found["flags"][0]
    assert not judge or "Nora is against the new dam" in prompt(server.requests[-1])


@pytest.mark.parametrize(
    ("answer", "backed"),
    [("I am against the dam.", True), ("I am not against the dam.", False), ("It burst.", False)],
)
def test_the_rules_can_check_a_models_answer(cli, run, server, answer, backed):
    server.script = lambda request: completion(json.dumps({"answer": answer, "because": [2]}))
    Path("strict.yaml").write_text("routes: {verify: rule}")
    flags = ("--base-url", server.url, "--settings", "strict.yaml", "--json")
    found = cli("interview", run, "Nora", "What of the dam?", *flags).json
    assert (found["backed"], found["judged_by"]) == (backed, "rules")


def test_a_models_memories_are_those_that_retrieval_finds(cli, cafe, server):
    question = "What news have you heard of Maria or Isabella at 3pm?"
    cli("interview", cafe, "Klaus", question, "--base-url", server.url)
    shown = next(prompt(r) for r in server.requests if kind_of(r) == "interview")
    hits = [hit["memory"] for hit in cli("recall", cafe, "Klaus", question, "--json").json["hits"]]
    places = [shown.index(f". {m['text'][:280]}") for m in hits if m["kind"] != "seed"]
    assert places == sorted(places)


def test_what_a_scorer_forgets_is_not_recalled_even_with_room_to_spare(cli):
    Path("forgetful.py").write_text(FORGETFUL)
    town = lane(NORA | {"about": STORY}).model_dump(mode="json", exclude_defaults=True)
    Path("town.yaml").write_text(yaml.safe_dump(town))
    Path("study.yaml").write_text(
        "scenario: town.yaml\nhours: 0.5\nsettings: {mind: rules}\n"
        "conditions: {base: {}, forgetful: {plugins: forgetful.py}}\n"
        "questions: [{ask: 'Are you against the new dam?', says: against}]"
    )
    cells = cli("experiment", "study.yaml", "--json").json["cells"]
    assert [cell["figures"]["right: questions"] for cell in cells] == [1, 0]


def test_the_rules_seldom_invent_support_and_the_prompt_has_none_of_the_pairs():
    pairs, rules = verification.pairs(), Settings(mind="rules", embedder="lexical")
    found = asyncio.run(verification.measure(rules, pairs, Scratch()))
    assert found["pairs"] >= 100
    assert found["false_support"] <= 0.05
    assert found["errors_by_group"]["same words"][0] <= 2
    assert not any(pair.claim in example for pair in pairs for example, _ in Verify.examples)


def test_guests_came_for_it_and_the_host_and_the_staff_are_not_guests(cli):
    at_one = "at the Bakery today at 1pm"
    host = NORA | {"about": f"Nora runs the Bakery; Nora is holding a class {at_one}"}
    guest = {"name": "Ada Roe", "home": "Barn", "about": f"Ada is going to the class {at_one}"}
    where = {"place": "Bakery", "at": "2024-05-06 13:00"}
    topics = {
        "named": {"statement": "Nora is holding a class", **where},
        "unnamed": {"statement": "There is a class", **where},
        "earlier": {"statement": "There is a talk", **where, "at": "2024-05-06 11:00"},
    }
    puppet = [{"at": "2024-05-06 08:10", "control": "Piet Vos"}]
    run = lived(Path("run"), lane(host, PIET, guest, topics=topics, events=puppet), 6)
    report = cli("report", run, "--json").json
    assert [topic["guests"] for topic in report["topics"].values()] == [["Ada Roe"]] * 2 + [[]]


def test_intentions_and_decisions_are_told(cafe):
    with RunLog.open(cafe) as log:
        told = filter(None, (Narrator(3).tell(e) for _, e in log.events("intention", "decision")))
        text = "\n".join(passage.headline for passage in told)
    assert "Klaus Mueller intends: attending the poetry night, Hobbs Cafe, 2023-02-14 19:00" in text
    assert "thinks: The stove at Hobbs Cafe is on fire" in text
