"""Blinded sheets, and the statistics of their rankings."""

import csv
import json
import random
import shutil
from pathlib import Path

import pytest
from scipy import stats

from benchmarks.scripted import completion, kind_of
from graphville.lab.experiments.blinding import comparisons
from graphville.lab.experiments.rating import friedman, rate, sign_tests


def random_rankings(dice, count, names, ties=False, gaps=False):
    def ranking():
        present = names[:-1] if gaps and dice.random() < 0.5 else names
        places = range(1, len(present) + 1)
        ranks = dice.choices(places, k=len(present)) if ties else dice.sample(places, len(present))
        return dict(zip(present, ranks, strict=True))

    return [ranking() for _ in range(count)]


def answers(folder, word):
    Path(folder).mkdir()
    rows = [
        {"condition": c, "seed": 0, "run": "r", "resident": "Ann", "question": f"Why {n}?", "answer": f"{word} {c}"}
        for n in range(8) for c in "xyz"
    ]  # fmt: skip
    Path(folder, "answers.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))


def ranked(sheet):
    rows = list(csv.DictReader(Path(sheet).read_text().splitlines()))
    return [row | {"rank": "xyz".index(row["answer"][-1]) + 1} for row in rows]


def save(path, rows):
    with Path(path).open("w", newline="") as file:
        csv.writer(file).writerows([rows[0].keys(), *(row.values() for row in rows)])


@pytest.mark.parametrize(
    ("count", "names", "options"),
    [(4, "ab", {}), (20, "ab", {}), (12, "abc", {"ties": True}), (12, "abcd", {"gaps": True})],
)
def test_random_rankings_seldom_show_a_difference(monkeypatch, count, names, options):
    # A permutation test holds its level with any number of shuffles.
    monkeypatch.setattr("graphville.lab.experiments.rating.PERMUTATIONS", 199)
    dice, overall, in_a_pair = random.Random(0), 0, 0
    for _ in range(trials := 300):
        rankings = random_rankings(dice, count, names, **options)
        overall += friedman(rankings)["p"] < 0.05
        in_a_pair += any(test["p_holm"] < 0.05 for test in sign_tests(rankings, list(names)))
    # 5%, and two standard errors of the simulation.
    assert max(overall, in_a_pair) / trials <= 0.075


def test_friedmans_statistic_and_p_match_scipy_and_exact_counts():
    rankings = random_rankings(random.Random(1), 301, "abcd", ties=True)
    expected = stats.friedmanchisquare(*([r[name] for r in rankings] for name in "abcd"))
    found = friedman(rankings)
    assert (found["chi2"], found["p"], found["df"]) == pytest.approx((*expected, 3))
    # Four raters agree on two conditions by chance once in eight times.
    assert friedman([{"a": 1, "b": 2}] * 4)["p"] == pytest.approx(1 / 8, abs=0.015)
    assert rate([{"a": 1, "b": 1}] * 400)["friedman"]["p"] == 1


def test_the_order_of_rankings_changes_nothing():
    dice = random.Random(2)
    rankings = random_rankings(dice, 15, "abcd", ties=True, gaps=True)
    shuffled = [dict(dice.sample(list(r.items()), len(r))) for r in dice.sample(rankings, 15)]
    assert rate(shuffled) == rate(rankings)


def test_a_real_difference_is_found_and_the_paired_tests_come_first(cli):
    answers("study", "Because")
    cli("blind", "study", "--out", "sheet.csv")
    save("filled.csv", ranked("sheet.csv"))
    found = cli("rate", "study", "filled.csv", "--json").json
    assert found["friedman"]["p"] < 0.001
    assert found["paired"][0] == {
        "a": "x", "b": "y", "wins": 8, "losses": 0, "ties": 0, "p": 2 / 2**8, "p_holm": 6 / 2**8,
    }  # fmt: skip
    text = cli("rate", "study", "filled.csv").out
    assert text.index("Friedman") < text.index("The paper's tests") < text.index("H = ")
    save("two.csv", ranked("sheet.csv") * 2)
    assert "ranked twice" in cli("rate", "study", "two.csv", expect=2).err


@pytest.mark.parametrize("as_in_0_1_0", [False, True])
def test_a_sheet_from_another_study_is_refused(cli, as_in_0_1_0):
    for study in ("ours", "theirs"):
        answers(study, study)
        cli("blind", study, "--out", f"{study}.csv")
        rows, key = ranked(f"{study}.csv"), Path(study, "blind-key.json")
        if as_in_0_1_0:
            batch = "-" + rows[0]["item"].partition("-")[2]
            key.write_text(key.read_text().replace(batch, ""))
            rows = [row | {"item": row["item"].removesuffix(batch)} for row in rows]
        save(f"{study}.csv", rows)
    assert cli("rate", "ours", "ours.csv", "--json").json["rankings"] == 8
    assert "not from a sheet made for ours" in cli("rate", "ours", "theirs.csv", expect=2).err


@pytest.mark.parametrize("name", ["answers.jsonl", "blind-key.json"])
def test_a_damaged_file_of_the_study_is_named(cli, name):
    answers("study", "Because")
    Path("study", name).write_text('{"q1": ')
    assert name in cli("blind", "study", "--out", "sheet.csv", expect=2).err


def interview(cli, *flags, at="10:00"):
    asked = ("run", "Maria", "What happened to the stove?", "--at", f"2023-02-13 {at}")
    return cli("interview", *asked, "--out", "run/answers.jsonl", "--json", *flags).json["answer"]


def test_a_runs_interviews_are_rated_by_what_was_hidden(cli, cafe):
    shutil.copytree(cafe, "run")
    assert "--out run/answers.jsonl" in cli("blind", "run", "--out", "sheet.csv", expect=2).err
    full, blank = interview(cli), interview(cli, "--hide", "planning,observation")
    interview(cli, "--hide", "reflection", at="08:30")
    assert cli("blind", "run", "--out", "sheet.csv", "--json").json["items"] == 1
    rows = list(csv.DictReader(Path("sheet.csv").read_text().splitlines()))
    save("filled.csv", [row | {"rank": [full, blank].index(row["answer"]) + 1} for row in rows])
    ratings = cli("rate", "run", "filled.csv", "--json").json["ratings"]
    assert [each["condition"] for each in ratings] == ["full", "no observation or planning"]


def test_a_judge_of_an_interview_knows_only_what_had_happened_by_then(cli, cafe, server):
    shutil.copytree(cafe, "run")
    for at in ("08:50", "10:00"):
        interview(cli, at=at)
        interview(cli, "--base-url", server.url, at=at)
    server.script = lambda _: completion('{"best_first": ["A", "B"]}')
    found = cli("rate", "run", "--judge", "--base-url", server.url, "--json").json
    assert "full, rules" in [each["condition"] for each in found["ratings"]]
    prompts = [r["messages"][-1]["content"] for r in server.requests if kind_of(r) == "judge"]
    assert sorted("fire" in prompt.partition("Question:")[0] for prompt in prompts) == [False, True]
    server.script = lambda _: completion('{"best_first": ["A"]}')
    refusal = cli("rate", "run", "--judge", "--base-url", server.url, "--model", "dim", expect=2)
    assert "dim gave no usable ranking" in refusal.err


def test_a_fallback_is_not_rated_as_a_models_answer(cli, cafe, server):
    shutil.copytree(cafe, "run")
    for at in ("09:30", "10:00"):
        interview(cli, "--base-url", server.url, at=at)
        interview(cli, "--base-url", server.url, "--hide", "observation", at=at)
    rows = list(map(json.loads, Path("run/answers.jsonl").read_text().splitlines()))
    rows.append(rows[0] | {"question": "Why?", "mind": "rules"})
    rows.append(rows[1] | {"question": "Why?"})
    Path("run/answers.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    found = comparisons(Path("run"), {})
    assert [list(item) for item in found] == [["full", "no observation"]] * 2
