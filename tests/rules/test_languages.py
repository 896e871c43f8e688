"""Whole towns in other languages."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

from benchmarks.scripted import ScriptedServer, completion, kind_of, sound
from benchmarks.scripted_answers import prompt_of
from graphville.errors import InputError
from graphville.lab.estimate import cautions
from graphville.minds import forms
from graphville.minds.embedders import bert, embedder
from graphville.minds.embedders.embedder import LEXICAL, MULTILINGUAL, Embedder
from graphville.minds.local import hub
from graphville.minds.question import Unusable
from graphville.questions.header import Persona
from graphville.questions.summary import Summary
from graphville.runs.starting import set_up
from graphville.runs.storage.log import RunLog
from graphville.scenario.reader import load_scenario
from graphville.settings import Settings
from graphville.text.phrases import speaking
from tests.towns import lane, lived

SKETCH = Summary(who=Persona(name="梅", short="梅", role="梅是医生"), memories=[])


@pytest.fixture(scope="module")
def qingxi(tmp_path_factory):
    return lived(tmp_path_factory.mktemp("qingxi") / "run", "qingxi", embedder=LEXICAL)


def texts(folder):
    with RunLog.open(Path(folder)) as log:
        yield from (memory.text for memory in log.memories())
        for _, event in log.events("act", "utterance", "rejection", "object"):
            keys = ("activity", "step", "object_state", "text", "reason", "state")
            yield from (event.data[key] for key in keys if event.data.get(key))


@pytest.mark.slow
def test_no_english_leaks_into_a_chinese_town(qingxi):
    everything = list(texts(qingxi))
    assert len(everything) > 500
    assert [text for text in everything if re.search("[A-Za-z]", text)] == []


@pytest.mark.slow
def test_word_spreads_and_guests_come(qingxi, cli):
    topics = cli("report", qingxi, "--json").json["topics"]
    assert topics["赏月会"]["knowers"] >= 4 and topics["赏月会"]["attended"] >= 1
    assert topics["老戏台"]["knowers"] >= 3


@pytest.mark.slow
def test_a_fire_is_put_out(qingxi):
    assert "周记面馆的灶台安全了" in set(texts(qingxi))


@pytest.mark.slow
def test_why_leads_back_to_the_seed(qingxi, cli):
    origins = cli("why", qingxi, "陈默", "老戏台要拆掉", "--json").json["origins"]
    assert ("周德海", "seed") in [(link["resident"], link["kind"]) for link in origins]


@pytest.mark.slow
def test_interviews_are_in_chinese_and_deny_what_is_unknown(qingxi, cli):
    Path("questions.txt").write_text(
        "你知道中秋赏月会吗？\n你知道龙舟比赛吗？\n你认识王大锤吗？", "utf-8"
    )
    cli("interview", qingxi, "周德海", "--questions", "questions.txt", "--out", "own.jsonl")
    cli("interview", qingxi, "周德海", "--questions", "paper", "--out", "paper.jsonl")
    own, paper = (
        [json.loads(line) for line in Path(f"{name}.jsonl").read_text("utf-8").splitlines()]
        for name in ("own", "paper")
    )
    assert [(a["knows"], a["backed"]) for a in own] == [(True, True), (False, True), (False, True)]
    assert "赏月会" in own[0]["answer"]
    assert not re.search("[A-Za-z]", "".join(a["question"] + a["answer"] for a in own + paper))


@pytest.mark.slow
def test_a_chinese_run_replays(qingxi, cli):
    cli("replay", qingxi)


def test_a_model_is_asked_to_write_in_the_language(tmp_path):
    def script(request):
        if kind_of(request) != "speak":
            return sound(request)
        return completion(
            json.dumps({"line": "Bonjour, quelle belle journée !", "talk": "wraps up"})
        )

    routes = dict.fromkeys(["day_plan", "decompose", "insights"], "rule")
    meeting = [
        {"at": "2024-05-06 08:30", "visit": "Zoé", "to": "Bakery"},
        {"at": "2024-05-06 09:00", "speak": "Zoé", "to": "Nora", "text": "Salut !"},
    ]
    with ScriptedServer(script) as server:
        lived(
            tmp_path / "run",
            lane(language="French", events=meeting),
            2,
            mind="openai",
            base_url=server.url,
            embedder=LEXICAL,
            routes=routes,
        )
    asked = [request for request in server.requests if kind_of(request) == "speak"]
    assert asked
    assert all("French" in r["messages"][0]["content"] and "French" in prompt_of(r) for r in asked)
    assert "Bonjour, quelle belle journée !" in set(texts(tmp_path / "run"))


def test_a_model_that_refuses_in_chinese_is_not_quoted():
    with speaking("Chinese"), pytest.raises(Unusable, match="refused"):
        forms.read(SKETCH, json.dumps({"summary": "作为一个AI，我不能扮演"}))


def test_only_the_rules_mind_is_said_not_to_read_a_third_language():
    town = lane(language="French", hours=1)
    assert "French" in cautions(set_up(town, {"mind": "rules"}))[0]
    assert cautions(set_up(town, {"mind": "openai"})) == []


@pytest.mark.parametrize("language", ["English", "zh-CN", "spanish", "Brazilian Portuguese"])
def test_the_default_model_is_not_warned_of_in_a_language_that_its_makers_list(language):
    assert cautions(set_up(lane(language=language, hours=1))) == []


def test_the_default_model_is_warned_of_in_another_language():
    town = lane(language="Welsh", hours=1)
    assert "Welsh, but the default model's makers list only" in cautions(set_up(town))[0]
    assert cautions(set_up(town, {"model": "owner/name"})) == []
    qingxi = load_scenario("qingxi").model_copy(update={"hours": 1})
    assert cautions(set_up(qingxi, {"mind": "rules"})) == []


def test_without_the_embedder_a_run_carries_on_with_words(cli, monkeypatch):
    def unreachable(repository):
        raise InputError("the hub cannot be reached")

    monkeypatch.setattr(embedder, "local", unreachable)
    assert "lexical matching" in " ".join(
        cli("run", "qingxi", "--mind", "rules", "--hours", 1, "--out", "run").err.split()
    )
    with RunLog.open(Path("run")) as log:
        assert log.setup.settings.embedder == LEXICAL


def test_the_multilingual_embedder_finds_meaning_whatever_the_batch():
    assert set_up(load_scenario("qingxi")).settings.embedder == MULTILINGUAL
    embed = Embedder(Settings(embedder=MULTILINGUAL)).compute
    fire, blaze, english, other = embed(
        ["厨房着火了", "灶台烧起来了", "The kitchen is on fire", "她在图书馆看书"]
    )
    assert min(fire @ blaze, fire @ english) > fire @ other + 0.3
    assert np.array_equal(embed(["她在图书馆看书"])[0], other)


def test_the_numpy_encoder_agrees_with_onnx_runtime_on_a_model_that_both_can_run():
    sample = ["The stove at the cafe is on fire, and Ann is running!"]
    encoder = bert.Bert(hub.download("sentence-transformers/all-MiniLM-L6-v2", bert.FILES))
    ours = encoder([encoder.tokens(sample[0])])
    assert np.allclose(ours / np.linalg.norm(ours), Embedder(Settings())(sample), atol=1e-5)
