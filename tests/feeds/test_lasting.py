"""A feed through stops, forks and replay, and a belief followed through one."""

import asyncio
import subprocess
import sys
from pathlib import Path

import pytest

import graphville
from benchmarks import isolation
from benchmarks.stress import stress
from graphville import Channel, Delivery, Plugin, RunStopped
from graphville.graphs.plugin_set import PluginSet
from graphville.progress import Progress
from graphville.rules.answers import browsing
from graphville.runs.replay import replay
from graphville.runs.storage.log import RunLog
from tests.feeds.towns import FLOOD, at, busy, news
from tests.towns import NORA, PIET, ROOT, advance, digest, lane, lived, town_of


def test_a_fork_goes_on_as_its_parent_did(cli):
    run = lived(Path("run"), busy())
    cli("replay", run)
    cli("fork", run, "fork", "--at", "2024-05-06 10:10")
    cli("resume", "fork")
    assert digest("fork") == digest(run)


@pytest.mark.slow
@pytest.mark.skipif(not isolation.is_possible(), reason="needs a network namespace")
def test_a_feed_on_ray_has_the_local_digest(tmp_path):
    command = isolation.isolated(sys.executable, "-m", "tests.feeds.on_ray", tmp_path / "ray")
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    assert digest(tmp_path / "ray") == digest(lived(tmp_path / "local", busy()))


@pytest.mark.slow
def test_kills_change_nothing_and_no_look_is_paid_for_twice(tmp_path):
    (town := tmp_path / "town.json").write_text(busy().model_dump_json(exclude_defaults=True))
    found = stress(tmp_path, str(town), hours=4.5, kills=4, seed=1)
    assert found["same_digest"]
    assert found["journaled_requests_sent_again"] == 0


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
