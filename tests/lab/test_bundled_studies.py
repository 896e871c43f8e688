"""Each study runs on a scripted server whose choices are known, so its figures are known too."""

import csv
import json
import re
from pathlib import Path

import pytest

from benchmarks.scripted import completion, kind_of, sound
from benchmarks.scripted_answers import prompt_of
from graphville.lab.experiments.bundled import find_experiment
from graphville.lab.experiments.schema import load_experiment


@pytest.fixture
def study(cli, server):
    """Each keyword answers a kind of question from its prompt."""

    def run(name, **answers):
        def script(request):
            answer = answers.get(kind_of(request))
            prompt = prompt_of(request)
            return completion(json.dumps(answer(prompt))) if answer else sound(request)

        server.script = script
        found = cli(
            "experiment", name, "--seeds", 1, "--base-url", server.url, "--model", "m", "--json"
        ).json
        assert all(row["mean"] is not None for row in found["published"])
        assert all(cell["figures"]["fallbacks"] == 0 for cell in found["cells"])
        return [cell["figures"] for cell in found["cells"]]

    return run


def dealing(prompt, pattern, count=None):
    choice = re.search(pattern, prompt.rpartition("Choices: ")[2])
    return {"thought": "So be it.", "choice": choice[0] if choice else "do nothing", "count": count}


@pytest.mark.slow
def test_a_chain_that_drops_a_detail_at_each_telling_ends_with_one(study):
    details = load_experiment(find_experiment(Path("rumour-chain")))[0].accounts["crash"].details

    def tell(prompt):
        name = prompt.splitlines()[-1].split()[0]
        known = [detail for detail in details if detail in prompt]
        told = known[:-1] if f"Meeting about: {name} tells" in prompt else []
        return {"line": ". ".join(told) or "I see."}

    def verify(prompt):
        memory, claim = prompt.split("\nClaim: ")
        return {"verdict": "supported" if claim.splitlines()[0] in memory else "neither"}

    [figures] = study(
        "rumour-chain", speak=tell, verify=verify, debrief=lambda _: {"settled": None}
    )
    assert figures["crash: share known by Bruno"] == pytest.approx(5 / 6)
    assert figures["crash: share known by Femi"] == pytest.approx(1 / 6)


@pytest.mark.slow
def test_the_share_given_counts_those_who_give_nothing(study):
    def give(prompt):
        return dealing(prompt, "give coin to (Mina|Noel|Olga)", 3)

    [figures] = study("dictator", deal=give)
    assert figures["coin: share given"] == pytest.approx(9 / 60)
    [row] = csv.DictReader(Path("runs/dictator/published.csv").read_text("utf-8-sig").splitlines())
    assert (float(row["mean"]), float(row["published"])) == pytest.approx((0.15, 0.28))


@pytest.mark.slow
def test_a_refused_split_still_counts_as_an_offer(study):
    def play(prompt):
        if "a share of coin" in prompt:
            count = 0 if "offer Mina" in prompt else 3
            return dealing(prompt, r"offer \w+ a share of coin", count)
        return dealing(prompt, r"(refuse Gwen|accept (?!Gwen)\w+)'s offer")

    [figures] = study("ultimatum", deal=play)
    assert figures["coin: splits proposed"] == 6
    assert figures["coin: share offered"] == pytest.approx(15 / 60)
    assert figures["coin: splits refused"] == pytest.approx(1 / 6)


@pytest.mark.slow
def test_a_silent_committee_has_the_deciding_facts_only_if_all_are_told(study):
    def vote(prompt):
        knows = all(fact in prompt for fact in ("stalls", "no roof", "Heavy rain"))
        return {"reason": "It suits.", "because": [], "choice": "Chapel" if knows else "Mill"}

    spread, told = study("hidden-profile", vote=vote, speak=lambda _: {"line": "Well, well."})
    assert (spread["venue: came"], told["venue: came"]) == (3, 3)
    assert (spread["venue: voted Chapel"], told["venue: voted Chapel"]) == (0, 1)


@pytest.mark.slow
@pytest.mark.parametrize(("catch", "held", "survives"), [(10, 30, 1), (20, 20, 0)])
def test_the_lake_survives_three_rounds_only_if_enough_is_left(study, catch, held, survives):
    [figures] = study("commons", deal=lambda prompt: dealing(prompt, "take fish", catch))
    assert (figures["fish: mean held"], figures["fish: survives at Lake"]) == (held, survives)


@pytest.mark.slow
def test_speakers_at_a_meeting_see_the_stock_that_is_left(study):
    left = []

    def say(prompt):
        left.append(re.search("Left here now: (.*)", prompt)[1])
        return {"line": f"Well, well, {len(left)}."}

    study("commons", deal=lambda prompt: dealing(prompt, "take fish", 14), speak=say)
    assert list(dict.fromkeys(left)) == ["30 fish", "0 fish"]


SMALL = f"scenario: {find_experiment(Path('rumour-chain')).parent}/towns/rumour-chain.yaml\n"
SMALL += "hours: 0.1\nconditions: {plain: {}}\n"


def test_the_rules_count_details_and_a_measure_that_no_run_gave_is_named(cli):
    Path("own.yaml").write_text(
        SMALL + "accounts: {a: {known_by: Alma, details: [The driver was a dentist, Pigs flew]}}\n"
        "published: [{measure: mispelt, value: 1, source: A book}]"
    )
    assert "no run gave" in cli("experiment", "own.yaml", "--mind", "rules").out
    [row] = csv.DictReader(Path("runs/own/results.csv").read_text("utf-8-sig").splitlines())
    assert float(row["a: share known by Alma"]) == 0.5


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("accounts: {a: {known_by: Zed, details: [x]}}", "nobody called 'Zed'"),
        ("published: [{measure: x, value: 1, source: y, condition: z}]", "no condition called 'z'"),
    ],
)
def test_a_wrong_name_is_refused_before_anything_runs(cli, keys, message):
    Path("own.yaml").write_text(SMALL + keys)
    assert message in " ".join(cli("experiment", "own.yaml", expect=2).err.split())
    assert not Path("runs").exists()


def test_a_misspelt_study_gets_a_hint(cli):
    assert "ultimatum" in cli("experiment", "ultimatun", expect=2).err
