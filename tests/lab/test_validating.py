"""`graphville validate`, on a scripted server that knows the made-up people's habits."""

import json
import math
import os
import random
from pathlib import Path

import numpy as np
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from benchmarks.respondents import CONCURRENCY, killed_and_resumed
from benchmarks.scripted import completion
from benchmarks.scripted_answers import prompt_of
from graphville.lab.reports.tables import read_csv
from graphville.lab.validation import records, regression, validating
from graphville.lab.validation.agreement import Resampler, described
from graphville.lab.validation.scores import scores
from graphville.scenario.scales import is_scale, off_scale
from tests.lab.qualtrics_study import AGREE, person, write_study
from tests.towns import ROOT


def habits(request):
    prompt = prompt_of(request)
    if "How fair" in prompt.rpartition("Question:")[2]:
        odds = {"A": 1} if "ninety crowns" in prompt else {"C": 1}
    elif "boat?\nA: " in prompt:
        odds = {"A": 0.7, "B": 0.3} if "boat?\nA: Yes" in prompt else {"D": 0.7, "C": 0.3}
    else:
        odds = {"B": 0.5, "C": 0.5}
    response = completion(json.dumps({"answer": (letter := next(iter(odds)))}))
    rivals = [{"token": t, "logprob": math.log(p)} for t, p in (odds | {"x": 1e-9}).items()]
    tokens = [{"token": letter, "logprob": rivals[0]["logprob"], "top_logprobs": rivals}]
    response.body["choices"][0]["logprobs"] = {"content": tokens}
    return response


@pytest.fixture
def validate(cli, server, request, monkeypatch):
    Path("settings.yaml").write_text(f"base_url: {server.url}\nformat: json_schema\n")
    server.script = habits
    if "plotted" not in request.node.name:
        monkeypatch.setattr(validating, "plot_scores", lambda scores, path: None)

    def command(*arguments, **expected):
        return cli("validate", *arguments, "--settings", "settings.yaml", **expected)

    return command


def prompts(server):
    return sorted(map(prompt_of, server.requests))


def test_held_out_answers_are_scored_beside_baselines_and_plotted(validate, server):
    command = (*write_study(), "--hold-out", "Quay,Fair", "--out", "out")
    found = validate(*command, "--json").json
    quay, rows = found["questions"]["Quay"], [row for _, row in read_csv(Path("out/answers.csv"), ["row"])]  # fmt: skip
    pairs = [[AGREE.index(r[k]) for k in ("person", "resident")] for r in rows if r["person"] in AGREE[:4]]  # fmt: skip
    real, ours = np.array(pairs).T
    assert (quay["n"], quay["left_out"], quay["off_scale"]) == (23, {"person_off_scale": 1}, AGREE[4:])  # fmt: skip
    assert quay["correlation"] == pytest.approx(stats.pearsonr(real, ours)[0], abs=1e-4)
    assert quay["spread"] == pytest.approx(ours.std() / real.std(), abs=1e-4)
    assert quay["accuracy"] == pytest.approx(1 - abs(real - ours).mean() / 3, abs=1e-4)
    low, high = found["intervals"]["correlation"]
    each = [own["correlation"] for own in found["questions"].values()]
    assert low < found["correlation"] == pytest.approx(np.mean(each), abs=1e-4) and high > low
    untold, fitted = (own["correlation"] for own in quay["baselines"].values())
    assert abs(untold) < 0.5 < min(quay["correlation"], quay["expected"]["correlation"], fitted)
    assert found["scored"] == "answers drawn from the model's probabilities"

    (effect,) = found["effects"]
    dear, cheap = ([person(n)[3] for n in range(24) if (n % 4 > 1) == arm] for arm in (True, False))
    assert (effect["question"], effect["residents"]["effect"]) == ("Fair", -2)
    assert effect["people"]["effect"] == pytest.approx(np.mean(dear) - np.mean(cheap), abs=1e-4)
    error = stats.t.ppf(0.975, 11) * stats.sem(cheap)
    assert np.ptp(effect["people"]["interval"]) == pytest.approx(2 * error, abs=1e-3)
    assert Path(found["plot"]).read_bytes().startswith(b"\x89PNG")

    # Those who are told nothing share a call for each wording.
    assert len(server.requests) == 2 * 24 + 3
    assert scores(*records.read(Path("out"))) == json.loads(Path("out/scores.json").read_text())
    assert "Told nothing" in validate(*command).out and len(server.requests) == 2 * 24 + 3


def test_no_prompt_depends_on_a_held_out_answer_or_on_its_follow_up(validate, server):
    files = write_study(8)
    found = validate(*files, "--hold-out", "quay", "--out", "one", "--json").json
    before, lines = prompts(server), Path("people.csv").read_text().splitlines()
    changed = [",".join([cells[0], "2", "", *cells[3:]]) for cells in (s.split(",") for s in lines[3:])]  # fmt: skip
    Path("people.csv").write_text("\n".join([*lines[:3], *changed]))
    server.requests.clear()
    validate(*files, "--hold-out", "quay", "--out", "other")
    assert prompts(server) == before and "away, and reach no prompt: why" in str(found["notes"])
    assert "Q: Where on TikTok or Twitter\nA: Nowhere" in before[0]
    assert all(prompt.startswith("The survey began:\nWelcome") for prompt in before)


def test_what_was_typed_beside_a_held_out_choice_stays_out_in_a_plain_table(validate, server):
    questions = [{"name": name, "ask": "Party?", "choices": ["Red", "Other"]} for name in ("q5", "q5_1")]  # fmt: skip
    Path("own.yaml").write_text(yaml.safe_dump({"questions": questions}))
    Path("own.csv").write_text("Q5,Q5_2_TEXT,Q5_1\nOther,Pirates,Red\nRed,,Red")
    server.script = lambda request: completion(json.dumps({"answer": "A"}))
    found = validate("own.yaml", "own.csv", "--hold-out", "Q5", "--json").json
    assert "Pirates" not in str(prompts(server)) and "A: Red" in str(prompts(server))
    assert "away, and reach no prompt: q5_2_text." in str(found["notes"])


@pytest.mark.parametrize("columns", [7, 6, 5], ids=["display order", "field", "neither"])
def test_a_resident_gets_its_persons_arm(validate, columns):
    found = validate(*write_study(8, columns), "--hold-out", "fair", "--json").json
    effects = [each["residents"]["effect"] for each in found["effects"]]
    assert (effects, "which arm 8 people" in str(found["notes"])) == (([-2], False) if columns > 5 else ([], True))  # fmt: skip


def test_more_rows_cost_only_the_new_ones_and_the_earlier_result_is_kept(validate, server):
    command = (*write_study(), "--hold-out", "quay", "--json")
    first = validate(*command, "--skip", 2, "--limit", 4).json
    validate(*command, "--limit", 10, "--max-calls", 7, expect=3)
    assert validate(*command, "--limit", 10).json["rows"] == 10 and len(server.requests) == 11
    assert json.loads(Path(first["folder"], "earlier/scores-1.json").read_text())["rows"] == 4


def test_a_server_with_no_probabilities_samples_each_answer_and_the_output_says_so(
    validate, server
):
    server.script = lambda request: completion(json.dumps({"answer": "ABC"[request["seed"] % 3]}))
    found = validate(*write_study(12), "--hold-out", "quay", "--json").json
    assert (found["scored"], found["expected"]) == ("answers sampled by the server", None)
    assert found["baselines"]["told_nothing"]["spread"] > 0


def test_a_plain_table_is_scored_on_every_kind_of_our_own_questionnaire(validate, server):
    fruit = ["Figs", "Plums, dried", "Pears"]
    questions = [
        {"name": "mood", "ask": "Mood?", "choices": ["Very good", "Good", "Poor", "Don't know"]},
        {"name": "eats", "ask": "Which?", "several": fruit},
        {"name": "best", "ask": "Order?", "rank": fruit},
        {"name": "hours", "ask": "Hours?", "text": True},
        {"name": "says", "ask": "Anything?", "text": True},
        {"name": "rate", "ask": "Rate", "rows": ["roads", "parks"], "scale": [1, 3]},
    ]
    Path("own.yaml").write_text(yaml.safe_dump({"questions": questions}))
    people = ['good,"Plums, dried,Figs","Figs|Pears|Plums, dried",2,Hi,1,3,a@b.org', 'Poor,Pears,Pears;Figs,9,No,2,1,c@b.org', "Don't know,Figs,Figs,4,Eh,3,2,d@b.org", "Very good,Figs,Pears,4,Oh,3,2,e@b.org"]  # fmt: skip
    Path("own.csv").write_text(
        "\n".join(["mood,eats,best,hours,says,rate_1,rate_2,email", *people])
    )

    def script(request):
        asked = prompt_of(request).rpartition("Survey: ")[2][:5]
        answer = {"Which": ["Figs"], "Order": fruit, "Hours": "4", "Anyth": "No."}.get(asked, "A")
        return completion(json.dumps({"reason": "So.", "answer": answer}))

    server.script = script
    found = validate("own.yaml", "own.csv", "--hold-out", "mood,eats,best,hours,says,rate_1", "--json")  # fmt: skip
    scored = {tag: (own["scored_as"], own["accuracy"]) for tag, own in found.json["questions"].items()}  # fmt: skip
    assert scored == {
        "mood": ("scale", 0.5), "eats": ("categories", 0.75), "best": ("categories", 0.3125),
        "hours": ("scale", 0.75), "says": (None, None), "rate_1": ("scale", 0.375),
    }  # fmt: skip
    assert "Q: Rate - parks (from 1 to 3)\nA: 3" in str("\n".join(prompts(server)))
    assert "@" not in str(prompts(server))


@pytest.mark.parametrize(
    ("change", "flags", "told"),
    [
        ((), ("--hold-out", "Quai"), "no question called 'Quai' to hold out. Did you mean 'quay'?"),
        ((), ("--hold-out", "intro"), "no question called 'intro'"),
        ((), ("--hold-out", "quay", "--skip", 99), "leaves nobody"),
        ((), ("--hold-out", "quay", "--out", "."), "holds something else"),
        (("QID6", "QID66"), ("--hold-out", "quay"), "does not match people.csv"),
        (('"98"', '"97"'), ("--hold-out", "quay"), "does not match people.csv"),
        (('"BL_second"}', '"BL_lost"}'), ("--hold-out", "quay"), "flow is damaged"),
    ],
)
def test_bad_input_is_refused_with_its_cause_before_any_call(validate, server, change, flags, told):
    survey, table = write_study()
    Path(survey).write_text(Path(survey).read_text().replace(*change or ("", "")))
    assert told in validate(survey, table, *flags, expect=2).err and not server.requests


def test_a_table_of_codes_is_refused_for_a_questionnaire_of_words(validate):
    Path("own.yaml").write_text("questions: [{name: tea, ask: Tea, choices: [Black, Green]}]")
    Path("own.csv").write_text("tea,town\nBlack,Ely\n2,Rye\n")
    said = validate("own.yaml", "own.csv", "--hold-out", "tea", expect=2).err
    assert "line 3: '2' is not an answer to 'tea', which takes one of: Black; Green" in said


@pytest.mark.parametrize(("rows", "columns"), [(120, 40), (40, 100)])
def test_the_regression_finds_nothing_in_noise(rows, columns):
    def correlation(luck):
        noise = [[luck.choice("abc") for _ in range(rows)] for _ in range(columns)]
        answers = {row: [luck.random()] for row in range(rows)}
        fitted = regression.predicted(regression.features(noise, rows), answers)
        return stats.pearsonr(*(np.ravel([*each.values()]) for each in (answers, fitted)))[0]

    assert abs(np.mean([correlation(random.Random(seed)) for seed in range(8)])) < 0.2


@pytest.mark.parametrize("columns", [0, 4, 30])
def test_the_regression_is_that_of_a_loop_which_fits_again_without_each_row(columns):
    luck = np.random.default_rng(0)
    x = luck.normal(size=(12, columns))
    y = x[:, :2].sum(1) + luck.normal(size=12)

    def refitted(row, penalty):
        others, theirs = np.delete(x, row, 0), np.delete(y, row)
        centred = others - others.mean(0)
        slopes = np.linalg.solve(centred.T @ centred + penalty * np.eye(columns), centred.T @ theirs)  # fmt: skip
        return theirs.mean(), (x[row] - others.mean(0)) @ slopes

    fits = (np.array([refitted(row, p) for row in range(12)]) for p in np.logspace(0, 4, 9))
    best = min(fits, key=lambda fit: ((fit.sum(1) - y) ** 2).sum())
    found = regression.predicted(x, dict(enumerate(y[:, None])))
    expected = (y.mean() + best[:, 1]).clip(y.min(), y.max())
    assert np.ravel([*found.values()]) == pytest.approx(expected, abs=1e-5)
    assert regression.predicted(x, {0: [1.0]}) == {}


@pytest.mark.parametrize(
    "typed",
    [
        {"50,000": 50_000, "45%": 45, "2.5": 2.5, "$1,200": 1200, "7": 7},
        {"1.500": 1500, "2,5": 2.5, "45 %": 45, "30 €": 30},
        {"7": 7},
    ],
)
def test_a_number_counts_however_it_was_typed(validate, server, typed):
    Path("own.yaml").write_text("questions: [{name: pay, ask: How much, text: true}]")
    Path("own.csv").write_text("\n".join(["pay,town", *(f'"{cell}",Ely' for cell in typed)]))
    server.script = lambda request: completion(json.dumps({"reason": "So.", "answer": "4"}))
    validate("own.yaml", "own.csv", "--hold-out", "pay", "--out", "out")
    assert [each.answers["pay"] for each in records.read(Path("out"))[1]] == [*typed.values()]


@given(st.lists(st.tuples(st.integers(1, 5), st.integers(1, 5)), min_size=3, max_size=12))
def test_scores_keep_to_their_ranges_whatever_the_answers(pairs):
    real, ours = ([[pair[side]] for pair in pairs] for side in (0, 1))
    found = described(RESAMPLER.compare(real, ours, 4))
    assert 0 <= found["accuracy"] <= 1 and -1 <= (found["correlation"] or 0) <= 1
    assert (found["correlation"] is None) == (found["spread"] is None) == (np.ptp(real) == 0)


RESAMPLER = Resampler(12)


@pytest.mark.parametrize(("on_the_scale", "accuracy"), [(4, None), (10, 1)])
def test_a_question_that_nearly_all_residents_dodge_has_no_score(on_the_scale, accuracy):
    real = [[n % 2] for n in range(40)] + [None] * 60
    given = real[:on_the_scale] + [None] * (100 - on_the_scale)
    assert described(Resampler(100).compare(real, given, 1))["accuracy"] == accuracy


@pytest.mark.parametrize(
    ("choices", "off", "scale"),
    [
        ("Very likely;Likely;Not sure;Unlikely;Very unlikely;Prefer not to say", "Prefer not to say", True),
        ("Yes;No;It depends;Don\u2019t know/Can't choose", "It depends;Don\u2019t know/Can't choose", False),
        ("Bus;Train;Bicycle;Other (please specify)", "Other (please specify)", False),
        ("I don't know many people;I know some;I know a lot", "", False),
    ],
)  # fmt: skip
def test_what_is_no_point_on_a_scale(choices, off, scale):
    aside = off_scale(choices := choices.split(";"))
    assert (";".join(aside), is_scale([c for c in choices if c not in aside])) == (off, scale)


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(os, "wait4"), reason="It reads a child's peak memory.")
def test_a_killed_validation_repeats_only_the_calls_that_were_under_way(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    found = killed_and_resumed(tmp_path, 60)
    assert (found["exit_codes"], found["pairs"]) == ([-9, 0], 60)
    assert 0 < found["calls_repeated"] <= CONCURRENCY
