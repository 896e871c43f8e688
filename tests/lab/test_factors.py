"""Factors, contrasts and subgroups, from an experiment's file to its tables; and what one needs."""

import json
from pathlib import Path
from statistics import fmean

import numpy as np
import pytest
from scipy import stats

from benchmarks import contrasts as simulated
from benchmarks.scripted import kind_of
from graphville.errors import InputError
from graphville.lab.estimate import count_tokens
from graphville.lab.experiments.contrasts import paired
from graphville.lab.experiments.pilot import seeds_needed
from graphville.lab.experiments.schema import load_experiment
from graphville.lab.experiments.towns import Towns
from graphville.lab.intervals import Figure
from graphville.runs.storage.log import RunLog
from tests.lab.test_surveys import NEWS, TRUST, rows, surveys_sent, town

TOLD = {"events": [{"at": "2024-05-06 08:00", "announce": NEWS, "among": {"party": "green"}}]}
ASKED = {"trust": TRUST | {"at": []}}
MESSAGE = {"quiet": {}, "told": TOLD}


@pytest.fixture(autouse=True)
def no_plots(request, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name in ("results.plot_measures", "results.plot_contrasts", "towns.plot_spread"):
        if "slow" not in request.keywords:
            monkeypatch.setattr(f"graphville.lab.experiments.{name}", lambda *a: a[-1].touch())


def plan(**keys):
    Path("plan.yaml").write_text(json.dumps({"scenario": town(hours=0.3)} | keys))
    return Path("plan.yaml")


def test_contrasts_and_subgroups_are_of_the_runs_figures_and_cost_no_new_run(cli):
    factors = {"message": MESSAGE, "recall": {"whole": {}, "none": {"hide": "observation"}}}
    keys = {"factors": factors, "surveys": ASKED, "settings": {"mind": "rules"}}
    found = cli("experiment", plan(**keys), "--out", "out", "--json").json
    trust = {(c["message"], c["recall"]): c["trust: mean"] for c in found["cells"]}
    effects = {
        r["contrast"]: r["difference"] for r in found["contrasts"] if r["measure"] == "trust: mean"
    }
    gaps = [trust["told", recall] - trust["quiet", recall] for recall in ("whole", "none")]
    assert gaps == [-4, 0]
    assert effects == {"message: told against quiet": -2, "recall: none against whole": 2}

    def within(recall):
        return [{"message": message, "recall": recall} for message in ("told", "quiet")]

    chosen = {"heard": within("whole"), "unheard": within("none"), "both": ["heard", "unheard"]}
    keys |= {"contrasts": chosen, "subgroups": ["Party"], "topics": {"news": {"statement": NEWS}}}
    again = cli("experiment", plan(**keys), "--out", "out", "--json")
    assert "starting" not in again.err
    both = next(
        r
        for r in again.json["contrasts"]
        if (r["measure"], r["contrast"]) == ("trust: mean", "both")
    )
    assert (both["of"], both["against"], both["difference"]) == (-4, 0, -4)
    by = {
        (r["measure"], r["subgroup"]): r
        for r in again.json["subgroups"]
        if r["contrast"] == "heard"
    }
    assert [
        (by["trust: mean", p]["difference"], by["trust: mean", p]["gap"]) for p in ("blue", "green")
    ] == [(0, None), (-6, -6)]
    assert by["news: share who know", "green"]["difference"] == 1
    assert cli("experiment", "out", "--json").json["subgroups"] == again.json["subgroups"]
    assert "party: green" in cli("experiment", "out").out
    assert rows("out/survey-answers.csv")[0]["message"] == "quiet"


@pytest.mark.slow
def test_the_model_the_temperature_and_a_wording_reach_the_server(cli, server):
    surveys = {"trust": ASKED["trust"] | {"ask": "Do you trust {Body}?", "to": "Bo"}}
    models = {"A": {"settings": {"model": "A", "temperature": 0.25}}, "B": "B"}
    file = plan(
        factors={"model": models, "body": ['the "old" council', "the mayor"]}, surveys=surveys
    )
    guess = cli("estimate", file, "--base-url", server.url, "--prices", "1,2", "--json").json
    assert not server.requests
    found = cli("experiment", file, "--base-url", server.url, "--out", "out", "--json").json
    sent = [r for r in server.requests if kind_of(r) == "survey"]
    asked = {
        (r["model"], r["temperature"] == 0.25, "the mayor?" in p, '"old" council?' in p)
        for r, p in zip(sent, surveys_sent(server), strict=True)
    }
    assert asked == {(m, m == "A", w, not w) for m in "AB" for w in (True, False)}
    assert [(c["factor_model"], c["model"]) for c in found["cells"]] == [(m, m) for m in "AABB"]
    assert len({cell["run"] for cell in found["cells"]}) == guess["runs"] == 2
    # How much is said is the model's to choose, but these are not.
    for kind in ("survey", "day_plan", "secrets"):
        assert guess["by_question"][kind]["calls"] == list(map(kind_of, server.requests)).count(
            kind
        )
    size = sum(
        count_tokens(*(m["content"] for m in request["messages"]))
        for request in server.requests
        if kind_of(request) == "secrets"
    )
    assert guess["by_question"]["secrets"]["prompt_tokens"] == pytest.approx(size, rel=0.05)
    assert guess["cost_usd"] == pytest.approx(
        (guess["prompt_tokens"] + 2 * guess["completion_tokens"]) / 1e6, abs=1e-5
    )


def test_an_estimate_counts_a_common_past_once_and_every_seed(cli):
    def calls(**keys):
        file = plan(conditions={"a": {}, "b": {"settings": {"temperature": 1}}}, **keys)
        return cli("estimate", file, "--base-url", "http://localhost:1/v1", "--json").json["calls"]

    whole, past = calls(), calls(hours=0.16) // 2
    assert calls(fork_at="2024-05-06 08:10", seeds=3) == 3 * (whole - past)


@pytest.mark.parametrize("fork", [{}, {"fork_at": "2024-05-06 08:10"}])
def test_each_wording_of_an_event_reaches_the_same_people(cli, fork):
    event = {
        "at": "2024-05-06 08:10",
        "whisper": "everyone",
        "text": "Bread is {price}",
        "share": 0.5,
    }
    file = plan(
        conditions={"told": {"events": [event]}},
        factors={"price": ["dear", "cheap"]},
        seeds=[1],
        **fork,
    )
    heard = []
    for cell in cli("experiment", file, "--mind", "rules", "--out", "out", "--json").json["cells"]:
        with RunLog.open(Path("out", cell["run"])) as log:
            done = [e.data for _, e in log.events("intervention")]
        assert {each["text"] for each in done} == {f"Bread is {cell['price']}"}
        heard.append([each["whisper"] for each in done])
    assert heard[0] == heard[1]


def test_a_factor_varies_the_scenario_or_any_setting():
    Path(town(name="Upper")).rename("upper.yaml")
    factors = {"scenario": ["upper.yaml", "cafe"], "retrieval.top": [3, 9], "temperature": [0, 1]}
    towns = Towns(*load_experiment(plan(scenario=None, factors=factors)))
    first, last = (towns.setup(list(towns.baselines)[n]) for n in (0, -1))
    assert len(towns.baselines) == 8
    assert (first.scenario.name, first.settings.retrieval.top, first.settings.temperature) == (
        "Upper",
        3,
        0,
    )
    assert (
        len(last.scenario.residents),
        last.settings.retrieval.top,
        last.settings.temperature,
    ) == (3, 9, 1)


BLANK = {"trust": ASKED["trust"] | {"ask": "Do you trust {who}?"}}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"factors": None}, "needs `conditions`, `factors` or both"),
        ({"factors": {"temprature": [0, 1]}}, "Did you mean 'temperature'"),
        ({"factors": {"temperature": [0, "hot"]}}, "should be a number"),
        ({"factors": {"model": ["a"]}}, "two levels or more"),
        ({"factors": {"model": ["a", "a"]}}, "a level twice"),
        ({"factors": {"seed": [1, 2]}}, "under `seeds`"),
        ({"factors": {k: list("abcdefg") for k in "xyz"}}, "343 conditions"),
        ({"factors": {"model": ["a", "b"], "size": {"s": {"settings": {"model": "c"}}, "l": {}}}}, "sets settings.model"),
        ({"factors": {"frame": {"a": {"wording": {"who": "us"}}, "b": {}}}, "surveys": BLANK}, "no `wording` for the blank {who}"),
        ({"factors": {"who": {"a": "us", "b": "long " * 400}}, "questions": [{"ask": "Is {who} in?"}]}, "over the limit"),
        ({"contrasts": {"c": [{"message": "tolld"}, {"message": "quiet"}]}}, "Did you mean 'told'"),
        ({"contrasts": {"c": [{"mesage": "told"}, {"message": "quiet"}]}}, "no factor called 'mesage'"),
        ({"contrasts": {"c": [{"message": "told"}, "message=told"]}}, "same conditions on both sides"),
        ({"contrasts": {"c": ["message=told", "message=quiet"], "d": ["c", "message=told"]}}, "on both sides, or on neither"),
        ({"subgroups": ["prty"]}, "Did you mean 'party'"),
    ],
)  # fmt: skip
def test_a_design_that_cannot_be_meant_is_refused(keys, message):
    with pytest.raises(InputError) as refusal:
        load_experiment(plan(**{"factors": {"message": MESSAGE}} | keys))
    assert message in str(refusal.value)


def test_a_contrasts_interval_is_students_on_its_value_in_each_seed():
    values = np.random.default_rng(0).normal(5, 1, (4, 6))
    runs = {
        c: {s: Figure(v) for s, v in enumerate(own)} for c, own in zip("abcd", values, strict=True)
    }
    del runs["d"][5]
    gaps = (values[0] - values[1] - values[2] + values[3])[:5]
    found = paired(runs, simulated.CONTRASTS["interaction"]).difference()
    assert found == pytest.approx((fmean(gaps), *stats.ttest_1samp(gaps, 0).confidence_interval()))


def test_seeds_needed_agree_with_the_tables_of_power():
    """A paired t-test needs 34 pairs for d = 0.5 at 80%, and 44 at 90%. A large pilot is trusted."""
    runs = {
        "a": {s: Figure(1 + (-1) ** s) for s in range(8000)},
        "b": dict.fromkeys(range(8000), Figure(0)),
    }
    pairs = paired(runs, {"a": 1, "b": -1})
    assert (seeds_needed(pairs, 0.5), seeds_needed(pairs, -0.5, 0.9)) == (34, 45)
    assert seeds_needed(pairs, 0) is None


@pytest.mark.slow
@pytest.mark.parametrize("measure", simulated.MEASURES.values(), ids=simulated.MEASURES)
def test_in_simulation_intervals_cover_and_a_pilots_seeds_find_the_effect(measure):
    dice = np.random.default_rng(1)
    assert min(simulated.coverage(dice, measure, (0.5, 0.6, 0.4, 0.9), 5, 300).values()) > 0.92
    assert simulated.power(dice, measure, 5, 100)[0] > 0.72


@pytest.mark.slow
def test_a_pilot_says_how_many_seeds_an_effect_needs(cli):
    told = {"events": [{"at": "2024-05-06 08:00", "announce": NEWS, "share": 0.5}]}
    file = plan(
        factors={"message": {"quiet": {}, "told": told}}, surveys=ASKED, settings={"mind": "rules"}
    )
    cli("experiment", file, "--out", "out", "--seeds", 2)
    assert Path("out/contrasts.png").stat().st_size
    assert "3 seeds or more" in cli("estimate", "out", expect=2).err
    cli("experiment", file, "--out", "out", "--seeds", 5)

    def seeds(*flags):
        return cli("estimate", "out", "--json", *flags).json["effects"][0]["seeds"]

    assert (
        seeds("--effect", "Trust: mean=2")
        < seeds("--effect", "trust: mean=0.5")
        < seeds("--effect", "trust: mean=0.5", "--power", 0.95)
    )
    assert "cannot tell" in cli("estimate", "out").out
    for effect, message in [
        ("trust=1", "trust: mean"),
        ("trust: mean=9", "more than 6"),
        ("trust: mean", "--effect takes"),
    ]:
        assert message in cli("estimate", "out", "--effect", effect, expect=2).err


@pytest.mark.parametrize("is_the_scenarios", [False, True])
def test_a_dollar_sign_before_a_blank_is_told_from_a_piped_name(is_the_scenarios):
    def loaded(*steps):
        asked = {"name": "pays", "ask": "Would you pay ${price}, as a ${party}?", "scale": [1, 7]}
        surveys = {"surveys": {"bus": {"questions": [*steps, asked]}}}
        file = plan(factors={"price": ["5", "9"]}, **{} if is_the_scenarios else surveys)
        town(**surveys if is_the_scenarios else {})
        return load_experiment(file)[0]

    arm = loaded().arm("price=9")
    assert (
        arm.filled(arm.town).surveys["bus"].questions[0].ask == "Would you pay $9, as a ${party}?"
    )
    with pytest.raises(InputError, match=r"\$\{price\} could be .* Rename one"):
        loaded({"set": {"price": "ten coins"}})
    with pytest.raises(InputError, match="is called 'price'"):
        loaded({"show": "It is dear.", "when": {"of": "price", "equals": "9"}})
