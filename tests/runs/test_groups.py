"""Groups, overhearing, meetings and messages. Minds here are rules or scripted."""

import asyncio
import json
import pickle
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import pytest

from benchmarks.meetings import meeting_of
from benchmarks.scripted import completion, kind_of, sound
from graphville.minds.mind import Mind
from graphville.questions.attend import Attendance
from graphville.questions.confide import Discretion
from graphville.questions.decide import CARRY_ON, Decision
from graphville.questions.intend import Change, Resolve
from graphville.runs.executors.ray_worker import Order, Shift
from graphville.runs.storage.log import RunLog
from graphville.scenario.linking import Linker
from graphville.scenario.reader import TOWNS
from tests.towns import advance, digest, events, lane, lived, town_of

NAMES = ["Ada", "Ben", "Cleo", "Dov", "Eli", "Fay", "Gus", "Hal"]
EIGHT = "2024-05-06 08:00"


def lodgers(count, **keys):
    """They share one room."""
    about = "{} knits at the Barn from 8am to 11am"
    people = [{"name": n, "home": "Barn", "about": about.format(n)} for n in NAMES[:count]]
    people[0]["about"] += keys.pop("about", "")
    scenario = lane(*people, **keys)
    return Linker(scenario).scenario(scenario)


def meeting(**keys):
    usual = {"place": "Barn", "at": "2024-05-06 08:10", "asked": "everyone", "matter": "The roof"}
    return {"roof": usual | keys}


def minded(approaches=None, until=0, **answers):
    """A mind that approaches only as told, and keeps its questions. `answers` are by kind."""

    class Told(Mind):
        asked = []

        async def ask(self, question, origin):
            self.asked.append((origin, question))
            if question.kind == "decide":
                other = (approaches or {}).get(origin.resident) if origin.tick <= until else None
                other = other if other in question.people else None
                return Decision(thought="Hm.", choice=f"talk to {other}" if other else CARRY_ON)
            answer = await super().ask(question, origin)
            change = answers.get(question.kind)
            return (change and change(origin, question, answer)) or answer

    return Told


def heard(history, name):
    own = (m for m in history.memories if m.resident == name and m.kind == "dialogue")
    return [memory.evidence[0] for memory in own]


def test_three_who_address_one_are_all_answered_and_hear_it_all():
    mind = minded({"Ben": "Ada", "Cleo": "Ada", "Dov": "Ada"})
    history = advance(town_of(lodgers(4), mind), 1 / 6)
    lines = events(history, "utterance")
    openings = [(a, b) for a, b in pairwise(lines) if a["listener"] == "Ada" and not a["to_all"]]
    assert {opening["speaker"] for opening, _ in openings} == {"Ben", "Cleo", "Dov"}
    assert {reply["speaker"] for _, reply in openings} == {"Ada"}
    assert events(history, "rejection") == []
    # A last word that is only an echo goes unsaid.
    assert sum(question.kind == "speak" for _, question in mind.asked) - len(lines) in (0, 1)
    for name in NAMES[:4]:
        there = [e["id"] for e in lines if name in (e["speaker"], e["listener"], *e["audience"])]
        assert heard(history, name) == there
        assert there[0] == lines[0]["id"]


def test_a_meeting_corrects_a_belief_and_changes_a_feeling_and_a_survey_shows_both(
    tmp_path, cli, server
):
    learnt = {"fact": "The roof leaks", "importance": 6, "replaces": 1}
    replies = {
        "secrets": {"facts": []},
        "decide": {"thought": "Hm.", "choice": "carry on"},
        "deal": {"thought": "Hm.", "choice": "do nothing"},
        "speak": {"line": "The old roof is not sound."},
        "debrief": {
            "settled": None,
            "learnt": [learnt],
            "ties": [{"person": "Ben", "feeling": "grateful"}],
        },
    }

    def script(request):
        kind, prompt = kind_of(request), request["messages"][-1]["content"]
        is_set = kind in replies and (kind != "debrief" or prompt.endswith("for Ada?"))
        return completion(json.dumps(replies[kind])) if is_set else sound(request)

    server.script = script
    ada = {"name": "Ada", "home": "Barn", "about": "The old roof is sound", "has": {"slate": 3}}
    others = [{"name": name, "home": "Barn", "about": f"{name} knits"} for name in NAMES[1:3]]
    town = lane(ada, *others, items=["slate"], meetings=meeting(rounds=1))
    run = lived(tmp_path / "run", Linker(town).scenario(town), 0.5, base_url=server.url)
    cli("survey", run, "Should the village pay?", "--choices", "yes,no")
    prompts = (r["messages"][-1]["content"] for r in server.requests if kind_of(r) == "survey")
    (hers,) = (prompt for prompt in prompts if prompt.startswith("Ada"))
    for shown in ("sound (since then: The roof leaks)", "Ben: housemate; grateful", "Has: 3 slate"):
        assert shown in hers


def test_those_who_leave_together_are_asked_at_once(tmp_path, server):
    at_once = Counter()

    def script(request):
        at_once[kind_of(request)] = max(at_once[kind_of(request)], server.busy)
        return replace(sound(request), delay=0.3 * (kind_of(request) == "vote"))

    server.script = script
    lived(
        tmp_path / "run",
        lodgers(4, meetings=meeting(vote="open", rounds=0)),
        1 / 3,
        base_url=server.url,
    )
    assert at_once["vote"] > 1


def test_the_nearest_few_overhear_at_no_call():
    def lived_with(overhearers):
        mind = minded({"Ben": "Ada"})
        town = town_of(lodgers(8), mind, talk={"overhearers": overhearers})
        return advance(town, 1 / 6), Counter(question.kind for _, question in mind.asked)

    (history, calls), (deaf, calls_without) = lived_with(3), lived_with(0)
    said = [line["id"] for line in events(history, "utterance")]
    assert said
    assert sorted(heard(history, name) for name in NAMES[2:]) == [[]] * 3 + [said] * 3
    assert not any(heard(deaf, name) for name in NAMES[2:])
    assert calls == calls_without


def test_a_secret_is_told_privately():
    mind = minded(
        {"Ada": "Ben"}, until=1, confide=lambda *_: Discretion(thought="Hm.", choice="tell")
    )
    history = advance(town_of(lodgers(3, about="; Ada secretly keeps a tarantula"), mind), 1 / 3)
    assert heard(history, "Ben")
    assert heard(history, "Cleo") == []


def test_a_secret_that_is_kept_stays_out_of_a_meeting():
    mind = minded()
    town = lodgers(3, about="; Ada secretly keeps a tarantula", meetings=meeting())
    advance(town_of(town, mind), 0.5)
    spoken = [q.prompt() for o, q in mind.asked if q.kind == "speak" and o.resident == "Ada"]
    assert len(spoken) == 2
    assert not any("tarantula" in prompt for prompt in spoken)


def test_coming_leaving_and_voting_are_each_residents_own():
    def attend(origin, question, answer):
        return origin.resident == "Dov" and Attendance(thought="No.", choice="stay away")

    def speak(origin, question, answer):
        return origin.resident == "Ben" and answer.model_copy(update={"talk": "leaves"})

    town = lodgers(4, meetings=meeting(vote="open"))
    history = advance(town_of(town, minded(attend=attend, speak=speak)), 0.5)
    assert events(history, "meeting")[-1]["came"] == ["Ada", "Ben", "Cleo"]
    assert [event.resident for event in history.events if event.kind == "vote"] == ["Ada", "Cleo"]
    assert heard(history, "Ben") == ["meeting roof.0", "meeting roof.1"]
    assert not any("In the vote" in m.text for m in history.memories if m.resident == "Dov")


@pytest.mark.parametrize("manner", ["open", "secret"])
def test_only_an_open_vote_shows_who_voted_how(manner):
    town = lodgers(3, meetings=meeting(vote=manner, rounds=0))
    history = advance(town_of(town, minded()), 0.5)
    (told,) = (m for m in history.memories if m.resident == "Ada" and "In the vote" in m.text)
    assert sum(events(history, "meeting")[-1]["tally"].values()) == 3
    assert set(told.people) == ({"Ben", "Cleo"} if manner == "open" else set())


def test_a_chain_of_private_meetings_keeps_each_pair_apart():
    chain = {
        f"telling {n}": meeting(at=f"2024-05-06 08:{n + 1}0", asked=NAMES[n : n + 2])["roof"]
        | {"rounds": 1, "private": True}
        for n in range(3)
    }
    history = advance(town_of(lodgers(4, meetings=chain), minded()), 4 / 6)
    speakers = [line["speaker"] for line in events(history, "utterance")]
    assert speakers == ["Ada", "Ben", "Ben", "Cleo", "Cleo", "Dov"]
    assert heard(history, "Dov") == ["meeting telling 2.0", "meeting telling 2.1"]


def test_a_visitor_who_goes_up_to_a_meeting_speaks_to_it():
    script = [
        {"at": EIGHT, "visit": "Sam", "to": "Green"},
        {"at": "2024-05-06 08:20", "speak": "Sam", "to": "Ben", "text": "Use slate."},
    ]
    town = lodgers(3, events=script, meetings=meeting(place="Green"))
    history = advance(town_of(town, minded()), 0.5)
    assert {m.resident for m in history.memories if "Use slate" in m.text} == set(NAMES[:3])


@pytest.mark.slow
def test_a_meeting_is_the_same_after_stops_and_is_in_every_output(tmp_path, cli, server):
    whole = lived(tmp_path / "whole", "meeting", base_url=server.url)
    paid, server.requests = len(server.requests), []
    options = ["--base-url", server.url, "--concurrency", 1]
    cli("run", "meeting", "--out", "parts", *options, "--max-calls", paid - 30, expect=3)
    cli("resume", "parts", "--max-calls", paid - 9, expect=3)
    cli("resume", "parts", "--max-calls", 10 * paid)
    assert len(server.requests) == paid
    cli("replay", "parts")
    cli("replay", lived(tmp_path / "stale", "meeting", base_url=server.url, staleness=2))
    found = cli("report", "parts", "--json").json["meetings"]["crossing"]
    assert found == cli("report", whole, "--json").json["meetings"]["crossing"]
    assert Counter(found["votes"].values()) == Counter(found["tally"])
    assert len(found["came"]) == len(found["votes"]) == 6
    for form in ("csv", "graphml", "markdown", "movement"):
        cli("export", "parts", "--format", form, "--out", form)
    assert len((tmp_path / "csv/votes.csv").read_text().splitlines()) == 7
    belief = "In the vote on what the village should pay for"
    why = cli("why", "parts", "Lorcan", belief, "--mind", "rules").out
    assert "Wenna Okoro voted" in why
    assert "told a group of 5" in why


def test_a_vote_with_no_usable_reply_is_missing(tmp_path, cli, server):
    def script(request):
        is_adas = kind_of(request) == "vote" and "does Ada vote" in json.dumps(request)
        return completion("I refuse.") if is_adas else sound(request)

    server.script = script
    run = lived(
        tmp_path / "run", lodgers(3, meetings=meeting(vote="open")), 0.5, base_url=server.url
    )
    with RunLog.open(run) as log:
        outcome = [event.data for _, event in log.events("meeting")][-1]
        assert [event.resident for _, event in log.events("vote")] == ["Ben", "Cleo"]
        assert not [memory for memory in log.memories() if "Ada voted" in memory.text]
    assert (sum(outcome["tally"].values()), outcome["missing"]) == (2, ["Ada"])
    cli("replay", run)


@pytest.mark.slow
def test_a_meetings_calls_grow_in_step_with_its_size(tmp_path, server):
    small, large = (meeting_of(size, tmp_path, server.url) for size in (3, 12))
    assert (small["vote"], large["vote"]) == (3, 12)
    assert large["a_head"] <= 1.25 * small["a_head"]


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("[Odile, Casimir, Wenna, Ingrith, Tobiah, Lorcan]", "[]", "names nobody"),
        ("[Odile, Casimir, Wenna, Ingrith, Tobiah, Lorcan]", "", "asked: is required"),
        ("[Odile, Casimir, Wenna, Ingrith, Tobiah, Lorcan]", "Odile", "two people or more"),
        ("[Odile, Casimir,", "[Odele, Casimir,", "nobody called 'Odele'"),
        ("place: Village Hall", "place: Town Hall", "no 'Town Hall'"),
        ("at: 2024-10-07 19", "at: 2024-10-06 19", "before the scenario's start"),
        ("  Village Hall:\n", "  Village Hall:\n    open: 09:00-17:00\n", "is closed then"),
        ("rounds: 2", "rounds: -1", "rounds: should be greater"),
        ("[bridge, ferry]", "[ferry, Ferry]", "same choice twice"),
    ],
)
def test_a_faulty_meeting_is_refused(cli, tmp_path, old, new, problem):
    (tmp_path / "town.yaml").write_text((TOWNS / "meeting.yaml").read_text().replace(old, new))
    refusal = cli("run", "town.yaml", "--mind", "rules", "--out", "run", expect=2).err
    assert problem in " ".join(refusal.split())
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("allowed", [True, False])
def test_a_message_is_sent_once_where_the_town_has_messages(allowed):
    def intend(origin, question, answer):
        errand = Change(change="upcoming", what="borrowing a ladder", person="Nora")
        return origin.resident == "Piet Vos" and Resolve(thought="Hm.", intentions=[errand])

    nora = {"name": "Nora Quist", "home": "Mill House", "about": "Nora is retired"}
    piet = {"name": "Piet Vos", "home": "Barn", "about": "Piet knows Nora"}
    town = town_of(lane(nora, piet), minded(intend=intend), talk={"messages": allowed})
    letters = [m for m in advance(town, 0.5).memories if "wrote to Nora" in m.text]
    assert [m.resident for m in letters] == ["Piet Vos", "Nora Quist"] * allowed
    assert all("Piet Vos#0" in town.evidence.origins(letter.id) for letter in letters)


def test_groups_under_staleness_replay(tmp_path, cli, server):
    server.latency = 0.005
    run = lived(tmp_path / "run", lodgers(6), 1, base_url=server.url, staleness=2)
    with RunLog.open(run) as log:
        assert any("members" in event.data for _, event in log.events("conversation"))
    assert cli("replay", run, "--json").json["digest"] == digest(run)


def test_a_ray_worker_given_pickled_steps_lives_the_same_meeting(monkeypatch):
    """It needs no cluster: the worker's code runs here, on copies of all that it is sent."""
    line = {"at": EIGHT, "talk": "Sam", "to": "Ben", "text": "Hello."}
    town = lodgers(
        5,
        events=[{"at": EIGHT, "visit": "Sam", "to": "Green"}, line],
        meetings=meeting(asked=NAMES[:3], vote="secret"),
    )
    local, remote = town_of(town), town_of(town)
    shift, turn, sent = Shift(remote.setup, -1), asyncio.Lock(), []

    async def step(request):
        async with turn:
            order = Order(changes=remote.roster.changes[len(sent) :], jobs=[request])
            sent.extend(order.changes)
            receipt = await shift.exchange(pickle.loads(pickle.dumps(order)))
        return pickle.loads(pickle.dumps(receipt.outcomes[request.name]))

    monkeypatch.setattr(remote.executor, "step", step)
    history = advance(remote, 0.5)
    assert len(events(history, "vote")) == 3
    assert history.lines() == advance(local, 0.5).lines()


def test_only_the_first_speaker_of_a_meeting_is_asked_to_open_it():
    mind = minded()
    advance(town_of(lodgers(3, meetings=meeting()), mind), 1)
    turns = [q for _, q in mind.asked if q.kind == "speak" and q.matter]
    assert len(turns) > 2
    assert ["opens the meeting" in q.prompt() for q in turns] == [True] + [False] * len(turns[1:])
