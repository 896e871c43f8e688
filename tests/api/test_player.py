"""A player's talk, and renaming in a fork."""

import json
import urllib.error
import urllib.request

import pytest

import graphville
from benchmarks.scripted import completion, kind_of, sound
from graphville.runs.storage.log import RunLog
from graphville.viewer.server import Viewer
from tests.towns import NORA, PIET, digest, lane, lived

WOLF = "I saw a wolf on the Green."


def said(folder):
    with RunLog.open(folder) as log:
        return [(e.resident, e.data["text"]) for _, e in log.events("utterance")]


def memories(folder, name=None):
    with RunLog.open(folder) as log:
        return [memory.text for memory in log.memories(name)]


def test_a_player_is_answered_before_the_first_tick_and_the_clock_stands(tmp_path, cli):
    with graphville.load("cafe", out=tmp_path / "run", mind="rules") as town:
        start = town.now
        town.intervene(visit="Sam", to="Hobbs Cafe")
        reply = town.talk("sam", "isabella", WOLF)
        assert town.now == start
        assert said(town.folder) == [("Sam", WOLF), ("Isabella Rodriguez", reply)]
        assert "wolf" in str(town.interview("Isabella", "Who saw a wolf?"))
        assert "physics" in str(town.interview("Maria", "Are you a physics student?"))
        assert "Sam told Isabella" in cli("why", town.folder, "Isabella", "Sam saw a wolf").out
        cli("replay", town.folder)
        town.step(2)
    assert said(tmp_path / "run").count(("Sam", WOLF)) == 1
    cli("replay", "run")


def test_a_talk_changes_intentions_and_survives_a_stop_unpaid(tmp_path, server, cli):
    def script(request):
        if kind_of(request) == "debrief" and "wolf" in request["messages"][-1]["content"]:
            errand = {"change": "upcoming", "what": "hunting", "place": "Green", "time": "now"}
            return completion(json.dumps({"settled": "Danger.", "intentions": [errand]}))
        return sound(request)

    def play(name, stops):
        server.script, server.requests = script, []
        town = graphville.load(lived(tmp_path / name, lane(), 0.5, base_url=server.url))
        town.intervene(visit="Sam", to="Bakery")
        for text in ("Good morning.", WOLF):
            town.talk("Sam", "Nora", text)
            if stops:
                town.close()
                town = graphville.load(tmp_path / name)
        with town:
            assert "hunting" in [i.what for i in town.observe().people["Nora Quist"].intentions]
            town.step(2)
            assert town.observe().people["Nora Quist"].address.startswith("Green")
        return digest(tmp_path / name), len(server.requests)

    assert play("straight", stops=False) == play("stopped", stops=True)
    second = next(r for r in server.requests if kind_of(r) == "speak" and WOLF in str(r))
    assert "Sam: Good morning." in second["messages"][-1]["content"]
    cli("replay", "stopped")


def test_a_secret_stays_out_of_every_answer(tmp_path, server):
    def script(request):
        if kind_of(request) == "secrets" and "tarantula" in request["messages"][-1]["content"]:
            return completion(
                json.dumps({"thought": "Yes.", "facts": [{"number": 2, "sort": "secret"}]})
            )
        return sound(request)

    server.script, nora = script, NORA | {"about": "Nora bakes; Nora keeps a tarantula"}
    with graphville.load(lived(tmp_path / "run", lane(nora), 0.2, base_url=server.url)) as town:
        town.intervene(visit="Sam", to="Bakery")
        for text in ("Any pets?", "Go on.", "Please."):
            town.talk("Sam", "Nora", text)
    spoken = [str(request) for request in server.requests if kind_of(request) == "speak"]
    assert len(spoken) == 3
    assert not any("tarantula" in request for request in spoken)


def test_a_talk_that_fails_or_is_refused_changes_nothing(tmp_path, server, cli):
    run = lived(tmp_path / "run", lane(), 0.2, base_url=server.url)
    cli("visit", run, "Sam", "Bakery")
    before, paid = said(run), len(server.requests)
    for speaker, listener, text, problem in [
        ("Zed", "Nora", "Hi", "nobody called 'Zed'"),
        ("Sam", "Zed", "Hi", "nobody called 'Zed'"),
        ("Piet", "Nora", "Hi", "not under your control"),
        ("Sam", "Sam", "Hi", "is a visitor"),
        ("Sam", "Nora", " ", "some text"),
    ]:
        assert problem in cli("talk", run, speaker, listener, text, expect=2).err
    cli("talk", run, "Sam", "Nora", "Lost words", "--max-calls", paid + 1, expect=3)
    assert said(run) == before
    reply = cli("talk", run, "Sam", "Nora", WOLF, "--max-calls", 999, "--json").json["reply"]
    assert said(run) == [*before, ("Sam", WOLF), ("Nora Quist", reply)]
    assert not any("Lost words" in text for text in memories(run))
    night = lived(tmp_path / "night", lane(start="2024-05-06 02:00"), 0.2)
    cli("visit", night, "Sam", "Green")
    assert "is asleep" in cli("talk", night, "Sam", "Nora", "Hi", expect=2).err


def test_a_visitor_who_returns_is_remembered_and_can_speak_privately(tmp_path, server):
    with graphville.load(lived(tmp_path / "run", lane(), 3, mind="rules")) as town:
        town.intervene(visit="Sam Reed", to="Bakery")
        town.talk("Sam", "Nora", WOLF, private=True)
        assert not any("wolf" in text for text in memories(town.folder, "Piet Vos"))
        town.intervene(remove="Sam")
        town.step()
    with graphville.load(tmp_path / "run", base_url=server.url) as town:
        town.intervene(visit="sam reed", to="Bakery")
        town.talk("Sam", "Nora", "Any news of the wolf?")
    prompt = next(r for r in server.requests if kind_of(r) == "speak")["messages"][-1]["content"]
    assert "last talked" in prompt
    assert "saw a wolf" in prompt


def test_the_route_answers_and_streams(tmp_path, cli):
    run = lived(tmp_path / "run", lane(), 0.2)
    cli("visit", run, "Sam", "Bakery")
    with Viewer(run) as viewer:

        def post(**more):
            body = json.dumps({"speaker": "Sam", "listener": "Nora", "text": WOLF} | more)
            headers = {
                "Authorization": f"Bearer {viewer.token}",
                "Content-Type": "application/json",
            }
            request = urllib.request.Request(f"{viewer.origin}/api/v1/talk", body.encode(), headers)
            with urllib.request.urlopen(request) as response:
                return response.read().decode()

        assert json.loads(post())["reply"] == said(run)[-1][1]
        reply, done = (event.split("\ndata: ") for event in post(stream=True).split("\n\n")[:2])
        assert (reply[0], done[0]) == ("event: reply", "event: done")
        assert json.loads(reply[1])["reply"] == json.loads(done[1])["reply"] == said(run)[-1][1]
        with pytest.raises(urllib.error.HTTPError, match="400") as refusal:
            post(listener="Zed", stream=True)
        refusal.value.close()


def test_renaming_in_a_fork_keeps_every_memory(tmp_path, cli):
    places = lane().model_dump(exclude_defaults=True)["places"] | {
        "Quist House": {"rooms": ["den"]}
    }
    nora = NORA | {"home": "Quist House", "about": "Nora runs the Bakery; Nora saw a wolf"}
    run = lived(tmp_path / "run", lane(nora, PIET, places=places), 3)
    assert "is taken" in cli("fork", run, "new", "--rename", "Nora=piet vos", expect=2).err
    assert "no resident" in cli("fork", run, "new", "--rename", "Zed=Jo", expect=2).err
    assert "two names" in cli("fork", run, "new", "--rename", "Nora", expect=2).err
    cli("fork", run, "new", "--rename", "Nora=Lea Dorn")
    fork = tmp_path / "new"
    for old, new in (("Nora Quist", "Lea Dorn"), ("Piet Vos", "Piet Vos")):
        renamed = [
            t.replace("Nora Quist", "Lea Dorn").replace("Nora", "Lea") for t in memories(run, old)
        ]
        assert memories(fork, new) == renamed
    cli("resume", fork, "--hours", 2)
    assert not any("Nora" in text for text in memories(fork))
    assert "Lea Dorn began knowing" in cli("why", fork, "Piet", "Lea saw a wolf").out
    assert cli("replay", fork, "--json").json["digest"] == digest(fork)


@pytest.mark.parametrize(
    ("old", "new", "kept"), [("May Quist", "Lea Dorn", "May 6"), ("林秀兰", "王大明", "Bakery")]
)
def test_renaming_tells_a_name_from_the_words_around_it(tmp_path, cli, old, new, kept):
    run = lived(tmp_path / "run", lane(NORA | {"name": old, "about": f"{old} bakes"}), 0.2)
    cli("fork", run, "new", "--rename", f"{old}={new}")
    assert memories(tmp_path / "new") == [text.replace(old, new) for text in memories(run)]
    assert any(kept in text for text in memories(tmp_path / "new"))
