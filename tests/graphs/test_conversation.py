"""The conversation's graph: how it passes the floor, and how it is drawn and checkpointed."""

import asyncio
import sqlite3
from contextlib import closing
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from graphville import Plugin
from graphville.graphs.conversation import Company, build_conversation
from graphville.graphs.floor import Floor
from graphville.graphs.plugin_set import PluginSet
from graphville.world.proposals import Talk
from tests.towns import advance, events, lane, lived, town_of

NAMES = ["Ada", "Ben", "Cleo", "Dov", "Eli", "Fay"]
CONVERSATION = build_conversation()


def held(floor, choose):
    """`choose` gives whom a line is for and whether it is a goodbye, or None to let a turn pass."""
    took_in, parted = {name: [] for name in floor.present}, []

    def catch_up(name, dialogue):
        took_in[name] += dialogue.heard
        assert took_in[name] == dialogue.lines

    async def take_turn(name, dialogue):
        catch_up(name, dialogue)
        if choice := choose(name, dialogue):
            took_in[name].append(dialogue.next_line(name, "Well.", [], *choice))
            return took_in[name][-1]
        return None

    async def part(dialogues):
        for name, dialogue in dialogues.items():
            catch_up(name, dialogue)
        parted.append(list(dialogues))

    done = asyncio.run(CONVERSATION.ainvoke({"floor": floor}, context=Company(take_turn, part)))
    return done["floor"].lines, parted


def at_random(data):
    def choose(name, dialogue):
        to = data.draw(st.sampled_from([None, *dialogue.addressable]))
        return to, data.draw(st.integers(0, 5)) == 5

    return choose


@given(st.integers(2, 6), st.data())
def test_in_a_round_whoever_is_addressed_speaks_next_and_everyone_has_a_turn(size, data):
    floor = Floor(id="m", present=NAMES[:size], rounds=1, meeting="roof")
    lines, parted = held(floor, at_random(data))
    assert len({line.id for line in lines}) == len(lines) <= 3 * size
    for at, (line, following) in enumerate(pairwise(lines)):
        assert line.to_all or following.speaker == line.listener
        if line.parting:
            assert all(line.speaker not in later.people for later in lines[at + 1 :])
    assert len(parted[-1]) < 2 or {line.speaker for line in lines} == set(NAMES[:size])
    assert sorted(name for names in parted for name in names) == NAMES[:size]


@given(st.integers(2, 5), st.integers(2, 12), st.data())
def test_a_chat_ends_and_all_who_came_up_are_answered(size, most, data):
    approaches = [Talk(resident=name, partner="Ada") for name in NAMES[1:size]]
    floor = Floor(id="t", present=NAMES[:size], approaches=approaches, most_lines=most)
    lines, parted = held(floor, at_random(data))
    assert {line.speaker for line in lines} == set(NAMES[:size])
    assert set(lines[0].people) == set(NAMES[:size])
    assert len(lines) <= most + 4 * (size - 1)
    assert size > 2 or [line.speaker for line in lines] == (["Ben", "Ada"] * most)[: len(lines)]
    assert sorted(name for names in parted for name in names) == NAMES[:size]


def test_two_who_keep_calling_on_each_other_cannot_hold_the_floor():
    def choose(name, dialogue):
        rival = {"Ada": "Ben", "Ben": "Ada"}.get(name)
        return rival if rival in dialogue.addressable else None, False

    lines, _ = held(Floor(id="m", present=NAMES[:3], rounds=1, meeting="roof"), choose)
    assert [line.speaker for line in lines] == ["Ada", "Ben", "Ada", "Ben", "Cleo"]


def test_a_pair_ends_together_when_one_lets_a_turn_pass():
    floor = Floor(id="t", present=NAMES[:2], approaches=[Talk(resident="Ada", partner="Ben")])
    lines, parted = held(floor, lambda name, dialogue: len(dialogue.lines) < 2 and (None, False))
    assert (len(lines), parted) == (2, [["Ada", "Ben"]])


def test_talks_run_along_the_edges_that_are_drawn_with_a_plugins_nodes_in_them():
    plugin = Plugin("own")

    @plugin.node(after="perceive")
    def recall(me):
        """It has the name of one of a talk's own nodes, which it might have had first."""

    @plugin.node(before="converse")
    def ponder(me):
        pass

    plugins, ballot = PluginSet((plugin,)), {"place": "Bakery", "at": "2024-05-06 10:00"}
    town = lane(meetings={"m": ballot | {"asked": "everyone", "matter": "Flour", "vote": "open"}})
    history = advance(town_of(town, plugin_set=plugins), 2.5)
    paths = {tuple(step.path) for step in history.steps if step.visits and step.visits[0].in_talk}
    assert len(events(history, "vote")) == 2
    assert paths >= {
        ("hear", "recall", "recall", "ponder", "confide", "speak"),
        ("hear", "debrief", "recall", "ponder"),
        ("hear", "vote", "debrief", "recall", "ponder"),
    }
    drawn = {(edge.source, edge.target) for edge in plugins.wirings()["talk"].edges}
    assert drawn >= {("floor", "hear"), ("debrief", "recall"), ("ponder", "confide"), ("speak", "floor")}  # fmt: skip


def test_a_talk_is_drawn_with_its_counts_and_checkpointed(tmp_path, cli):
    run = lived(tmp_path / "run", lane(), 1, keep_checkpoints=True)
    taken = cli("graph", run, "--talk", "--json").json["taken"]
    counts = {(edge["from"], edge["to"]): edge["count"] for edge in taken}
    report = cli("report", run, "--json").json
    echoes = counts["speak", "floor"] - report["utterances"]
    assert 0 <= echoes <= report["conversations"] < report["utterances"]
    assert counts["hear", "debrief"] == 2 * report["conversations"]
    assert "recall --> confide" in cli("graph", "--talk").out
    with closing(sqlite3.connect(run / "checkpoints.sqlite")) as db:
        threads = " ".join(name for (name,) in db.execute("SELECT thread_id FROM checkpoints"))
    assert all(part in threads for part in ("floor", "turn", "parting"))
