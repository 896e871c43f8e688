"""The count of knowers is a judge's, is stored with the run, or is not a number."""

import json
from pathlib import Path

import pytest

import graphville
from benchmarks.scripted import completion, kind_of, sound
from benchmarks.scripted_answers import prompt_of
from graphville.lab.past import Past
from graphville.lab.questioning.beliefs import judgement_by_words, learnt_in
from graphville.questions.header import Memo
from graphville.questions.verify import Verify
from graphville.runs.storage.log import RunLog
from graphville.viewer.society import spreads
from tests.towns import NORA, PIET, lane, lived

CLAIM = "The ferry will stop running"
REWORDED, RETRACTED = "There are to be no more crossings", "Crossings go on after all"
TOPICS = {"ferry": {"statement": CLAIM}}
ADA = {"name": "Ada Roe", "home": "Barn", "about": "Ada keeps hens"}


def told(minute, text, *names):
    return {"at": f"2024-05-06 08:{minute:02}", "announce": text, "to": list(names)}


def reader(request):
    """It understands the two wordings above, and nothing else."""
    prompt = prompt_of(request)
    verdict = {
        "verify": "supported" if REWORDED in prompt else "neither",
        "believe": "withdrawn" if RETRACTED in prompt else "stands",
    }.get(kind_of(request))
    return completion(json.dumps({"verdict": verdict})) if verdict else sound(request)


def judging(server):
    return [r for r in server.requests if kind_of(r) in ("verify", "believe")]


@pytest.fixture
def run(cli, server):
    """A model lived it, and nobody has judged it. Nora and Piet hear; Piet is then corrected."""
    server.script = reader
    events = [
        told(0, REWORDED, "Nora"),
        told(10, REWORDED, "Piet"),
        told(20, RETRACTED, "Piet"),
        told(20, f"{REWORDED}: the ferry will stop running", "Nora"),
    ]
    settings = {"mind": "openai", "base_url": server.url, "model": "m", "embedder": "lexical"}
    town = lane(NORA, PIET, ADA, topics=TOPICS, events=events)
    return lived(Path("run"), town, 0.5, **settings)


def ferry(cli, run, *flags):
    return cli("report", run, "--json", *flags).json["topics"]["ferry"]


def spread_of(run):
    with RunLog.open(run) as log:
        return spreads(Past(log))[0]


def test_a_count_that_no_model_has_judged_is_not_a_number(cli, run, server):
    assert [ferry(cli, run)[key] for key in ("knowers", "believers", "judged_by")] == [None] * 3
    assert "ferry: not judged yet" in cli("report", run).out
    assert (spread_of(run)["judged_by"], spread_of(run)["judged_steps"]) == (None, 0)
    assert not judging(server)


def test_verdicts_are_stored_and_tell_who_heard_from_who_still_believes(cli, run, server):
    judged = ferry(cli, run, "--judge")
    assert (judged["who"], judged["believing"]) == (["Nora Quist", "Piet Vos"], ["Nora Quist"])
    server.requests.clear()
    assert ferry(cli, run) == judged == graphville.read(run).report()["topics"]["ferry"]
    assert "ferry: 2 of 3 know of it, 1 still believe it" in cli("report", run).out
    assert ferry(cli, run, "--judge") == judged
    # Nora's later memory is the better match, but she learnt of it first in step 0.
    assert [knower["step"] for knower in spread_of(run)["knowers"]] == [0, 1]
    assert spread_of(run)["believing"] == ["Nora Quist"]
    assert cli("why", run, "Piet", CLAIM, "--json").json["held"]
    assert not server.requests


@pytest.mark.parametrize("is_stored", [True, False])
def test_why_does_not_say_that_one_believes_who_has_heard_it_retracted(cli, run, is_stored):
    if is_stored:
        ferry(cli, run, "--judge")
    assert cli("why", run, "Nora", CLAIM).out.startswith("Why Nora Quist believes:")
    assert cli("why", run, "Piet", CLAIM).out.startswith("Piet Vos has heard, but does not believe:")  # fmt: skip


def test_the_rules_count_does_not_replace_a_models(cli, run):
    judged = ferry(cli, run, "--judge")
    assert ferry(cli, run, "--judge", "--mind", "rules")["judged_by"] == "rules"
    assert ferry(cli, run) == judged


def test_a_run_that_goes_on_is_judged_again_and_no_verdict_is_paid_for_twice(cli, run, server):
    ferry(cli, run, "--judge")
    with graphville.load(run) as town:
        town.intervene(announce=REWORDED, to=["Ada"])
        town.step()
        assert town.report()["topics"]["ferry"]["knowers"] is None
        assert spread_of(run)["judged_steps"] == 3
        assert town.report(judge=True)["topics"]["ferry"]["knowers"] == 3
    prompts = list(map(prompt_of, judging(server)))
    assert len(prompts) == len(set(prompts))


def test_a_verdict_that_fell_back_is_missing(cli, run, server):
    def fails_on_ada(request):
        return completion("eh?") if "keeps hens" in prompt_of(request) else reader(request)

    server.script = fails_on_ada
    found = ferry(cli, run, "--judge")
    assert (found["knowers"], found["missing"], len(found["who"])) == (None, ["Ada Roe"], 2)
    assert "not fully judged" in cli("report", run).out
    assert spread_of(run)["missing"] == ["Ada Roe"]
    server.script, server.requests = reader, []
    assert ferry(cli, run, "--judge")["knowers"] == 2
    assert judging(server)
    assert [prompt_of(r) for r in judging(server) if "keeps hens" not in prompt_of(r)] == []


def test_an_interview_that_fell_back_is_missing_from_the_report(cli, run, server):
    def script(request):
        is_piets = kind_of(request) == "interview" and "Piet is a baker" in prompt_of(request)
        return completion("") if is_piets else reader(request)

    server.script = script
    report = cli("report", run, "--ask", "--json").json
    assert [report["topics"]["ferry"][key] for key in ("knowers", "missing")] == [
        None,
        ["Piet Vos"],
    ]
    assert report["invented_acquaintance"]["answers"] == 4


def test_someone_who_came_for_something_else_is_no_guest(cli, server):
    going = "{} is going to the {} at the Bakery today at 9am"
    ada, piet = (
        ADA | {"about": going.format("Ada", "class")},
        PIET | {"about": going.format("Piet", "concert")},
    )
    topic = {"statement": "There is a class", "place": "Bakery", "at": "2024-05-06 09:00"}
    run = lived(Path("run"), lane(ada, piet | {"work": None}, topics={"ferry": topic}), 1.5)
    assert ferry(cli, run)["guests"] == ["Ada Roe"]
    server.script = lambda request: (
        completion(
            json.dumps({"verdict": "supported" if "concert" in prompt_of(request) else "neither"})
        )
        if kind_of(request) == "verify"
        else sound(request)
    )
    judged = ferry(cli, run, "--judge", "--base-url", server.url, "--model", "m")
    assert judged["guests"] == ["Piet Vos"]


def test_an_estimate_counts_the_judging(cli, server):
    flags = ("--base-url", server.url, "--model", "m", "--hours", 0.1, "--json")
    kinds = cli("estimate", "cafe", *flags).json["by_question"]
    assert (kinds["verify"]["calls"], kinds["believe"]["calls"]) == (15, 3)


def test_the_rules_own_town_tells_hearers_from_believers(cli):
    denial = f"{CLAIM}? No. It is a myth that {CLAIM.lower()}."
    events = [told(0, CLAIM, "Nora", "Piet"), told(10, denial, "Piet", "Ada")]
    hermits = [each | {"work": None} for each in (NORA, PIET)]
    ada = ADA | {"home": "Green"}
    run = lived(Path("run"), lane(*hermits, ada, topics=TOPICS, events=events), 0.3)
    found = ferry(cli, run)
    assert (found["who"], found["believing"]) == (["Nora Quist", "Piet Vos"], ["Nora Quist"])


@pytest.fixture(scope="module")
def by_rules(tmp_path_factory):
    from graphville.rules.mind import RulesMind

    folder = lived(tmp_path_factory.mktemp("rules") / "run", lane(), 0.1, embedder="lexical")
    with RunLog.open(folder) as log:
        past = Past(log)
        assert learnt_in(past, judgement_by_words(past, "Piet is a baker"), past.residents)
        rules = RulesMind(past.roster, past.embed, 0)
    return lambda text, claim=CLAIM: rules(Verify(memories=[Memo(text=text)], claim=claim)).verdict


@pytest.mark.parametrize(
    "wording",
    [
        "It is a myth that {}",
        "The story that {} has been debunked",
        "Fact check: the claim that {} is false",
        "You may have heard that {}. This is false. All is as before.",
        "Some say {}. That is not true.",
        "They say {}, but it won't.",
        "Hoax: {}",
        "Reports that {} are unfounded",
        "The council denies that {}",
        "Don't believe what you hear. {}, they tell you",
        "The notion that {} has been put to rest",
        "There is no truth in it. The paper wrote: {}",
        "We wrongly said that {}",
    ],
)
def test_the_rules_do_not_take_a_denial_for_support(by_rules, wording):
    assert by_rules(wording.format(CLAIM.lower())) != "supported"
    assert by_rules(f'It was announced: "{wording.format(CLAIM.lower())}"') != "supported"


@pytest.mark.parametrize(
    "wording",
    ["{}", "Nora told Piet that {}", "I heard that {}. What a pity!", "It was announced that {}"],
)
def test_the_rules_take_a_report_for_support(by_rules, wording):
    assert by_rules(wording.format(CLAIM.lower())) == "supported"


def test_the_rules_read_denials_in_chinese_and_in_the_claim_itself(by_rules):
    assert by_rules("渡船要停运", "渡船要停运") == "supported"
    assert by_rules("渡船要停运。这是假的。", "渡船要停运") == "contradicted"
    assert by_rules("The painting is a fake", "The painting is a fake") == "supported"
