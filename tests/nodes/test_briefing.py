"""One view of a resident: what its own questions show, surveys and interviews show too."""

import json

import pytest

import graphville
from benchmarks.scripted import completion, kind_of, sound
from graphville.lab.past import Past
from graphville.lab.questioning.briefing import briefing
from graphville.runs.storage.log import RunLog
from tests.stand_in import feels, learns, says, talks_to
from tests.towns import NORA, PIET, lane, lived

BELIEVER = PIET | {"about": "Piet thinks that the well is dry", "has": {"lantern": 2}}


def replying(server, **replies):
    def script(request):
        reply = replies.get(kind_of(request), lambda prompt: None)(
            request["messages"][-1]["content"]
        )
        return completion(json.dumps(reply)) if reply else sound(request)

    server.script = script


@pytest.fixture
def corrected(tmp_path, server):
    """Nora tells Piet that he is wrong, and he believes her."""
    news = {"fact": "It rained all night", "importance": 6, "replaces": 1}
    replying(
        server,
        secrets=lambda _: {"facts": []},
        deal=lambda _: {"thought": "Hm.", "choice": "do nothing"},
        decide=lambda prompt: "talk to Piet" in prompt and talks_to("Piet"),
        speak=lambda prompt: says(
            f"Piet thinks that the well is dry, but no. {len(prompt)}", ends=True
        ),
        debrief=lambda prompt: (
            prompt.endswith("Piet?") and learns(news, ties=feels("Nora", "humbled"))
        ),
    )
    town = lane(NORA | {"home": "Barn", "work": None}, BELIEVER | {"work": None}, items=["lantern"])
    return lived(tmp_path / "run", town, 0.5, base_url=server.url)


def test_a_survey_and_an_interview_show_corrections_feelings_and_things(corrected, server, cli):
    server.requests.clear()
    cli("survey", corrected, "Is there water?", "--choices", "yes,no")
    cli("interview", corrected, "Piet", "Is there water?")
    prompts = {kind_of(r): p for r in server.requests if (p := r["messages"][-1]["content"])[:4] == "Piet"}  # fmt: skip
    for kind in ("survey", "interview"):
        for shown in (
            "dry (since then: It rained all night)",
            "Nora: housemate; humbled",
            "Has: 2 lantern",
        ):
            assert shown in prompts[kind]


def test_hiding_observation_hides_what_was_made_of_it(corrected):
    with RunLog.open(corrected) as log:
        held = briefing(Past(log), "Piet Vos", ["Did it rain, Nora?"], 10, ["observation"])
    shown = "\n".join([str(held.header), *held.header.remembered(held.memories)])
    assert "the well is dry" in shown
    assert "rained" not in shown
    assert "humbled" not in shown


def test_hiding_observation_hides_a_whisper(tmp_path):
    whisper = {"at": "2024-05-06 08:00", "whisper": "Piet Vos", "text": "The tap water is poisoned"}
    with RunLog.open(lived(tmp_path / "run", lane(events=[whisper]), 0.1)) as log:
        for hide in ([], ["observation"]):
            held = briefing(Past(log), "Piet Vos", ["Is the tap water poisoned?"], 10, hide)
            assert any("poisoned" in memory.text for memory in held.numbered) != bool(hide)


def test_what_is_no_longer_true_is_not_recalled_in_questioning(corrected):
    with RunLog.open(corrected) as log:
        past = Past(log)
        state = past.state("Piet Vos")
        note = next(m for m in past.remembered("Piet Vos") if m.text == "It rained all night")
        assert note in briefing(past, "Piet Vos", ["rain at night"], 10).numbered
        past.state = lambda name: state.model_copy(update={"outdated": [note.id]})
        assert note not in briefing(past, "Piet Vos", ["rain at night"], 10).numbered


def test_a_french_town_recalls_by_french_stems(tmp_path):
    luc = PIET | {"about": "Piet aime le pain; Piet vend des chevaux; Piet dort peu"}
    with RunLog.open(lived(tmp_path / "run", lane(luc, language="French"), 0.1)) as log:
        for daily in (True, False):
            (hit,) = Past(log).recall("Piet Vos", "cheval", 1, daily=daily)
            assert hit.memory.text == "Piet vend des chevaux"


@pytest.mark.parametrize(("model", "searches"), [("m-70b", 3), ("m-2b", 1)])
def test_an_interview_recalls_for_the_model_that_it_is_routed_to(
    tmp_path, server, monkeypatch, model, searches
):
    asked = []

    def noting(past, name, queries, *rest):
        asked.extend(queries)
        return briefing(past, name, queries, *rest)

    monkeypatch.setattr("graphville.lab.questioning.interview.briefing", noting)
    (tmp_path / "t.json").write_text(lane().model_dump_json(exclude_defaults=True))
    models = {"other": {"base_url": server.url, "model": model}}
    settings = {"mind": "rules", "models": models, "routes": {"interview": "other"}}
    with graphville.load(tmp_path / "t.json", out=tmp_path / "run", **settings) as town:
        town.step()
        town.interview("Nora", "Who is Piet? What do you bake?")
    assert len(asked) == searches


class TestForgetting:
    @pytest.fixture
    def town_with(self, tmp_path, server):
        def opened(*residents):
            (tmp_path / "t.json").write_text(
                lane(*residents).model_dump_json(exclude_defaults=True)
            )
            return graphville.load(tmp_path / "t.json", out=tmp_path / "run", base_url=server.url)

        return opened

    def test_an_earlier_line_of_the_same_talk(self, town_with, server):
        with town_with() as town:
            town.intervene(visit="Sam", to="Bakery")
            town.talk("Sam", "Nora", "The password is tangerine.")
            town.talk("Sam", "Nora", "Fine weather.")
            town.intervene(forget="Nora", text="tangerine")
            server.requests.clear()
            town.talk("Sam", "Nora", "What is the password?")
        assert "Fine weather" in json.dumps(server.requests)
        assert "tangerine" not in json.dumps(server.requests)

    def test_the_summary_of_a_long_story(self, town_with, server):
        replying(server, summary=lambda prompt: {"summary": prompt[:200].replace("\n", " ")})
        about = "; ".join(["Nora grows tangerines", *(f"Nora has {n} {'very ' * 20}old hats" for n in range(20))])  # fmt: skip
        with town_with(NORA | {"about": about}) as town:
            town.step()
            assert "tangerine" in json.dumps(server.requests[-1])
            town.intervene(forget="Nora", text="tangerine")
            server.requests.clear()
            town.step(6)
            town.interview("Nora", "What do you grow?")
        assert "tangerine" not in json.dumps(server.requests)
        assert [kind_of(request) for request in server.requests].count("summary") == 1

    @pytest.mark.parametrize("how", [{"whisper": "Nora", "text": "Buy tangerines"}, {"announce": "Buy tangerines"}])  # fmt: skip
    @pytest.mark.parametrize("is_told_first", [True, False])
    def test_only_what_came_before_in_the_same_tick(self, town_with, server, how, is_told_first):
        with town_with(NORA) as town:
            for event in [how, {"forget": "Nora", "text": "tangerine"}][
                :: 1 if is_told_first else -1
            ]:
                town.intervene(**event)
            town.step(2)
        assert ("tangerine" in json.dumps(server.requests)) != is_told_first

    def test_a_feeling_and_the_plan(self, town_with, server):
        feels = {"awake": "07:00-22:00", "people": [{"person": "Piet", "feeling": "a tangerine"}]}
        day = {"plan": [{"time": "08:00", "activity": "peeling tangerines", "place": "Bakery"}]}
        replying(
            server,
            know_oneself=lambda prompt: "People: Piet" in prompt and feels,
            day_plan=lambda prompt: "\nNora Quist" in prompt and "08:00 to" in prompt and day,
        )
        with town_with(NORA | {"about": "Nora knows Piet"}, PIET) as town:
            town.step()
            town.intervene(forget="Nora", text="tangerine")
            server.requests.clear()
            town.step(3)
            town.interview("Nora", "What of Piet?")
        hers = [r for r in server.requests if "Nora Quist\n1." in r["messages"][-1]["content"]]
        assert hers
        assert "tangerine" not in json.dumps(hers)
