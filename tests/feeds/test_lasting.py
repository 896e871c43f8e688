"""A feed through stops, forks and replay, and a belief followed through one."""

import asyncio
import json
from pathlib import Path

import pytest

import graphville
from benchmarks.scripted import completion, kind_of, sound
from graphville import Channel, Delivery, Plugin, RunStopped
from graphville.graphs.plugin_set import PluginSet
from graphville.progress import Progress
from graphville.rules.answers import browsing
from graphville.runs.replay import replay
from graphville.runs.storage.log import RunLog
from tests.feeds.towns import CROWD, at, browses, news, online
from tests.towns import NORA, PIET, ROOT, advance, digest, lane, lived, town_of

FLOOD = "The river flooded the school"
MORE = [{"name": f"Guest {letter}", "about": f"Guest {letter} won a prize yesterday"} for letter in "UVW"]  # fmt: skip


def busy():
    """Every kind of event and ranking, with enough looks for them to matter."""
    return online(
        news("08:00", FLOOD, called="flood", share=0.5),
        at("08:30", post="A fire destroyed the boathouse", by="Ben", called="fire"),
        at("09:00", like="flood", count=4, among={"side": "north"}),
        at("09:30", label="flood", text="Disputed"),
        at("10:00", ranking="hot", share=0.5),
        at("11:00", take_down="fire"),
        at("12:00", ranking="interest"),
        residents=CROWD + MORE,
        hours=4.5,
        looks=20,
        screenful=2,
    )


def test_a_fork_goes_on_as_its_parent_did(cli):
    run = lived(Path("run"), busy())
    cli("replay", run)
    cli("fork", run, "fork", "--at", "2024-05-06 10:10")
    cli("resume", "fork")
    assert digest("fork") == digest(run)


def feed_script(request):
    if (kind := kind_of(request)) == "look_times":
        return completion(json.dumps({"thought": "Hm.", "times": ["08:10", "08:30", "08:50"]}))
    if kind == "browse":
        text = f"Post {len(request['messages'][-1]['content'])}"
        return completion(json.dumps(browses(("post", None, text))))
    return sound(request)


@pytest.mark.slow
def test_a_run_stopped_in_mid_look_pays_for_nothing_twice(cli, server):
    server.script = feed_script
    Path("town.json").write_text(online(news("08:00", FLOOD), hours=1).model_dump_json(exclude_defaults=True))  # fmt: skip
    model = "--base-url", server.url
    cli("run", "town.json", "--out", "whole", *model)
    kinds = [kind_of(request) for request in server.requests]
    assert (kinds.count("look_times"), kinds.count("browse")) == (3, 9)
    server.requests.clear()
    cli("run", "town.json", "--out", "cut", *model, "--max-calls", len(kinds) - 5, expect=3)
    cli("resume", "cut", "--max-calls", 999)
    assert digest("cut") == digest("whole")
    assert [kind_of(request) for request in server.requests].count("browse") == 9
    cli("replay", "cut")


def test_why_follows_a_belief_from_a_post_through_a_repost_to_one_who_only_heard_it(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(browsing, "REPOSTS", 1)
    una = {"name": "Una Berg", "home": "Barn", "about": "Una is retired"}
    ola = {"name": "Ola Berg", "home": "Barn", "about": "Ola is Una's sister"}
    nora = NORA | {"work": None, "about": "Nora is retired"}
    feed = {"accounts": ["Gazette"], "follows": [["Una Berg", "Nora Quist"]], "looks": 48}
    post = news("08:00", FLOOD, to=["Nora Quist"])
    run = lived(tmp_path / "run", lane(nora, una, ola, feeds={"chirp": feed}, events=[post]), 5)
    tree = graphville.read(run).why("Ola", FLOOD)["tree"]
    steps = [(link["kind"], link["form"], link["author"] or link["resident"]) for link in tree]
    assert [step for step in steps if step[0] in ("utterance", "message", "intervention")][:4] == [
        ("utterance", None, "Una Berg"),
        ("message", "repost", "Nora Quist"),
        ("message", "post", "Gazette"),
        ("intervention", None, None),
    ]


def test_an_event_posts_to_a_plugins_channel(cli):
    bulletin = at("08:20", post="The ferry is cancelled", channel="radio", by="Harbour Master", to=["Piet"])  # fmt: skip
    Path("town.json").write_text(lane(hours=0.6, events=[bulletin]).model_dump_json(exclude_defaults=True))  # fmt: skip
    radio = "--plugin", ROOT / "examples/plugins/radio.py"
    cli("run", "town.json", "--out", "run", "--mind", "rules", *radio)
    run = graphville.read("run")
    tree = run.why("Piet", "The ferry is cancelled")["tree"]
    assert [link["kind"] for link in tree] == ["observation", "message", "intervention"]
    assert tree[0]["text"] == "Harbour Master said on the radio: The ferry is cancelled"
    with RunLog.open(Path("run")) as log:
        assert [m.resident for m in log.memories() if "on the radio" in m.text and m.kind == "observation"] == [PIET["name"]]  # fmt: skip
    cli("post", "run", "All clear", "--channel", "radio")
    assert "no channel 'tv'" in cli("post", "run", "Hi", "--channel", "tv", expect=2).err


class Digest(Channel):
    """It keeps books, as a feed does: at nine it shows each resident the longest post so far."""

    def __init__(self):
        self.posts = []

    def note(self, event, now):
        if event.kind == "message":
            self.posts.append(event.data)

    def deliver(self, resident, waiting, scene):
        return []

    def show(self, resident, scene):
        if f"{scene.now:%H:%M}" == "09:00":
            post = max(self.posts, key=lambda post: len(post["text"]))
            yield Delivery(kind="digest", text=f"{post['text']} (of {len(self.posts)})", cause=post["id"])  # fmt: skip


def test_a_plugins_channel_keeps_books_that_survive_a_stop(tmp_path):
    plugin = Plugin("mine")
    plugin.channel(Digest)
    posts = [at("08:00", post=text, channel="digest") for text in ("Short", "A longer one")]
    (tmp_path / "town.json").write_text(lane(events=posts).model_dump_json(exclude_defaults=True))
    with graphville.load(tmp_path / "town.json", out=tmp_path / "run", plugins=plugin, mind="rules") as town:  # fmt: skip
        town.step(2)
    with graphville.load(tmp_path / "run", plugins=plugin) as town:
        shown = [each.resident for each in town.step(5) if each.kind == "exposure"]
        assert shown == [NORA["name"], PIET["name"]]
        assert town.why("Piet", "A longer one")["tree"][0]["text"].endswith("A longer one (of 2)")
    assert not asyncio.run(replay(tmp_path / "run", Progress(), PluginSet((plugin,)))).divergence


def test_a_channel_cannot_show_what_has_no_source():
    class Inventor(Channel):
        def show(self, resident, scene):
            return Delivery(kind="inventor", text="Hi", cause="nowhere")

    plugin = Plugin("mine")
    plugin.channel(Inventor)
    with pytest.raises(RunStopped, match="whose `cause` is a noted event's id"):
        advance(town_of(lane(), plugin_set=PluginSet((plugin,))), 0.2)
