"""Cascades, routes and divisions, against figures worked out by hand and by NetworkX."""

import csv
from collections import Counter
from datetime import datetime, timedelta
from random import Random
from types import SimpleNamespace

import networkx as nx
import pytest

from graphville.lab.experiments.network_outcomes import of_the_network
from graphville.lab.past import Past
from graphville.lab.reports.measures import knowledge_as_stored
from graphville.lab.reports.network import links, opinions
from graphville.lab.reports.network.cascades import Cascades, growth_of
from graphville.lab.surveys.waves import Response, Wave
from graphville.memory.records import Memory
from graphville.runs.storage.log import RunLog
from graphville.scenario.surveys import Survey
from graphville.viewer.feeds import Feeds
from graphville.world.clock import Clock
from graphville.world.proposals import Event
from tests import chirping
from tests.chirping import CRIER, LABEL, MARKUP, NAMES, ONLINE
from tests.towns import lived

CLOCK = Clock(datetime(2024, 5, 6, 16), timedelta(minutes=10))


class Script:
    """As much of a run's past as the measures read."""

    def __init__(self):
        self.logged, self.memories, self.ticks = [], {}, 99
        setup = SimpleNamespace(scenario=chirping.scenario(), clock=CLOCK)
        setup.settings = SimpleNamespace(seed=0)
        setup.tick_of = lambda moment: (moment - CLOCK.start) // timedelta(minutes=10)
        self.log = SimpleNamespace(setup=setup, events=self._events)

    def _events(self, *kinds, before):
        return [(step, event) for step, event in self.logged if event.kind in kinds]

    def happen(self, step, kind, who, /, **data):
        self.logged.append((step, Event(kind=kind, resident=who, data=data)))

    def tell(self, step, key, who, hearers, cites=(), talk=None, **more):
        """Each hearer's memory of it is called 'HEARER KEY'."""
        said = {"id": key, "speaker": who, "text": key, "evidence": cites, "conversation": talk}
        said |= {"listener": hearers[0]} if talk else {"listener": "", "channel": "chirp"}
        self.happen(step, "utterance" if talk else "message", who, **said, **more)
        for hearer in hearers:
            self.remember(step + (not talk), hearer, key, "dialogue", key, speaker=who)

    def remember(self, step, who, key, kind, cited, **more):
        self.memories[f"{who} {key}"] = Memory(
            id=f"{who} {key}", resident=who, kind=kind, text=key, created=CLOCK.at(step),
            importance=3, source="memories", evidence=[cited], **more,
        )  # fmt: skip


def test_a_cascade_goes_from_a_post_to_a_talk_and_back():
    run = Script()
    run.tell(0, "p", "A", "BC")
    run.tell(1, "r1", "B", "AD", ["B p"], form="repost", parent="p")
    run.tell(1, "r2", "C", "", ["C p"], form="repost", parent="p")
    run.tell(2, "r3", "D", "E", ["D r1"], form="repost", parent="r1")
    run.tell(2, "no", "D", "", ["D r1"], form="reply", parent="r1")
    run.remember(4, "E", "note", "note", "E r3")
    run.tell(5, "hello", "E", "F", talk="tea")
    run.tell(5, "told", "E", "FB", ["E note"], talk="tea")
    run.tell(5, "really", "F", "E", ["F told"], talk="tea")
    run.tell(5, "again", "E", "F", ["E note"], talk="tea")
    run.tell(7, "back", "F", "G", ["F again"])
    run.remember(8, "G", "insight", "reflection", "G back")
    run.tell(9, "musing", "G", "H", ["G insight"], talk="walk")
    cascades = Cascades(run)
    post = cascades.posts["p"]
    assert [(each.id, each.drew_on and each.drew_on.id) for each in post.tree()] == [
        ("p", None), ("r1", "p"), ("r3", "r1"), ("told", "r3"), ("back", "told"), ("no", "r1"),
        ("r2", "p"),
    ]  # fmt: skip
    assert growth_of(post) == [
        (0, 1, 0, 1, 0, 0), (1, 3, 1, 2, 2, 0), (2, 4, 2, 2, 3, 0), (3, 4, 2, 2, 4, 0),
        (5, 4, 2, 2, 4, 1), (8, 4, 2, 2, 5, 1),
    ]  # fmt: skip
    assert growth_of(cascades.posts["back"])[-1] == (8, 1, 0, 1, 1, 0)
    routes = [cascades.route_of(run.memories[key]) for key in ("E note", "F told", "H musing")]
    assert routes == ["feed", "mouth", "mouth"]


def test_a_screen_has_what_its_reader_saw_and_then_did():
    def look(step, who, post):
        seen = [{"id": post, "likes": 0, "dislikes": 0, "label": ""}]
        run.happen(step, "exposure", who, channel="chirp", ranking="hot", posts=seen)

    run, on = Script(), {"channel": "chirp", "account": "A"}
    run.tell(0, "p", "A", "")
    run.happen(0, "intervention", None, id="i", feed="chirp", label="p", text="False", to=["C"])
    look(1, "B", "p")
    run.happen(1, "reaction", "B", reaction="dislike", post="p", **on)
    run.tell(1, "no", "B", "", form="reply", parent="p")
    run.tell(1, "own", "B", "", form="post")
    run.tell(2, "planted", "B", "", ["intervention 2.0"], form="post")
    look(2, "C", "no")
    run.happen(3, "intervention", None, id="j", feed="chirp", take_down="p")
    look(3, "D", "no")
    (b,), (c,), (d,) = map(Feeds(run).screens.get, "BCD")
    assert b["posts"][0]["did"] == [("dislike", None), ("reply", "no")]
    assert b["wrote"] == [("own", "own")]
    assert [each["posts"][0]["answers"] for each in (c, d)] == [("A", "p", "False"), None]


def test_networks_change_with_follows_and_ties():
    run, (ada, ben, *_, hal) = Script(), NAMES
    run.happen(1, "reaction", ada, channel="chirp", reaction="unfollow", account=ben)
    run.happen(1, "reaction", ben, channel="chirp", reaction="mute", account=ada)
    run.happen(2, "reaction", hal, channel="chirp", reaction="follow", account=ben)
    run.happen(2, "tie", ben, other=hal, kind="friend", liking=0, trust=-2, feeling="wary")
    before, after = (links.Networks(run).at(CLOCK.at(step)) for step in (1, 3))
    assert before["follows on chirp"] ^ after["follows on chirp"] == {(ada, ben), (hal, ben)}
    assert after["ties"] - before["ties"] == {(ben, hal)}
    cells = ["2024-05-06 16:20", ben, hal, "friend", 0, -2, "wary"]
    assert [list(row.values()) for row in links.ties(run)] == [cells]


@pytest.mark.parametrize("seed", range(5))
def test_assortativity_is_what_networkx_finds(seed):
    graph, lots = nx.gnp_random_graph(20, 0.2, seed, directed=True), Random(seed)
    values = {node: lots.randrange(4) for node in graph}
    nx.set_node_attributes(graph, values, "v")
    for is_numeric, theirs in (
        (True, nx.numeric_assortativity_coefficient),
        (False, nx.attribute_assortativity_coefficient),
    ):
        ours = opinions.assortativity(set(graph.edges), values, is_numeric)
        assert ours == pytest.approx(theirs(graph, "v"), abs=1e-4)
        assert opinions.assortativity(set(graph.edges), dict.fromkeys(graph, 1), is_numeric) is None


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return lived(tmp_path_factory.mktemp("chirping") / "run", chirping.scenario())


def wave(answers, **kind):
    responses = [Response(resident=n, answer=a) for n, a in zip(NAMES, answers, strict=False)]
    responses.append(Response(resident=NAMES[-1], missing="declined"))
    survey = Survey(ask="?", **kind)
    return Wave(
        name=next(iter(kind)), time=CLOCK.start, survey=survey, mind="", responses=responses
    )


def test_an_experiment_gets_each_measure(run):
    waves = [wave([1, 5, 1, 5], scale=[1, 7]), wave("xyxx", choices=["x", "y"])]
    waves += wave(["x | y", "y", "x", "x"], rank=["x", "y"]), wave("abcd", text=True)
    with RunLog.open(run) as log:
        knowledge = knowledge_as_stored(Past(log), log.setup.scenario.topics)
        found = {key: figure.value for key, figure in of_the_network(knowledge, waves).items()}
        assert found["fire: heard by feed"] + found["fire: heard by mouth"] == len(
            knowledge.learnt["fire"]
        )
    assert found["fire: heard by mouth"] == found["bridge: reached by mouth"] > 0
    assert (found["scale: spread"], found["scale: gap by side"]) == (2, 4)
    assert (found["choices: spread"], found["choices: gap by side"]) == (0.375, 0.5)
    assert found["rank: spread"] == 0.375
    assert "text: spread" not in found
    assert found["scale: assortativity in follows on chirp"] == pytest.approx(-1 / 3, abs=1e-4)
    assert found["bridge: share liking"] == found["bridge: likes"] / found["bridge: shown"]


def test_the_export_and_the_report_agree_with_the_posts_own_parents(cli, run, tmp_path):
    def table(name):
        with (tmp_path / "out" / f"{name}.csv").open(encoding="utf-8") as file:
            return list(csv.DictReader(file))

    cli("export", run, "--format", "csv", "--out", "out")
    posts, seen, votes = table("posts"), table("exposures"), table("reactions")
    assert f"'{MARKUP}" in {post["text"] for post in posts}
    tree = nx.DiGraph((post["parent"], post["id"]) for post in posts if post["form"] == "repost")
    summary = cli("report", run, "--json").json["network"]
    (bridge,) = (each for each in summary["cascades"] if each["called"] == "bridge")
    levels = Counter(nx.shortest_path_length(tree, bridge["id"]).values())
    shape = levels.total(), max(levels), max(levels.values())
    assert (bridge["size"], bridge["depth"], bridge["breadth"]) == shape
    assert bridge["likes"] == sum(vote["post"] == bridge["id"] for vote in votes) < 7
    first = [row for row in seen if row["post"] == bridge["id"]]
    assert {row["resident"] for row in first} == set(NAMES[:4])
    treated = [row["resident"] for row in first if row["label"] == LABEL and int(row["likes"]) >= 7]
    assert treated == NAMES[:1]
    followed = Counter(row["followed"] for row in table("follows") if row["change"] == "start")
    assert followed == dict.fromkeys(ONLINE, 5) | {CRIER: 8}
    begun = [
        row for row in table("ties") if (row["resident"], row["other"]) == (NAMES[7], NAMES[0])
    ]
    assert (begun[0]["time"], begun[0]["kind"]) == (chirping.START, "cousin")
    cli("export", run, "--format", "graphml", "--out", "out")
    assert nx.read_graphml(tmp_path / "out" / "follows.graphml").size() == followed.total()


@pytest.mark.slow
def test_the_report_prints_and_draws_them(cli, run, tmp_path):
    assert "by mouth" in cli("report", run, "--plots", "plots").out
    assert (tmp_path / "plots" / "network-measures.png").stat().st_size
