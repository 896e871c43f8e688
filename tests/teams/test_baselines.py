"""MARBLE's memory and A-Mem, and the command that compares memories."""

from pathlib import Path

import networkx as nx
import pytest

from graphville.teams.memory.a_mem import AMem, LinkedNote
from graphville.teams.questions.notes import NOTES
from tests.teams.helpers import LEXICAL, RULES, prompts, rounds, write
from tests.teams.test_memory import at_angles
from tests.teams.test_tools import PLUGIN, TASKS


def test_marble_pastes_a_members_own_log_and_clears_it_between_tasks(cli, model):
    def asked(memory):
        model.requests.clear()
        options = ("--plugin", "doors.py", "--size", 2, "--rounds", 3, "--memory", memory)
        cli("team", write(TASKS), "--base-url", model.url, *options)
        return prompts(model, "use_tool")

    Path("doors.py").write_text(PLUGIN)
    marble, plain = asked("MARBLE"), asked("none")
    assert [marble[6].count(f"<agent1-{left} opens>") for left in (3, 2, 1)] == [1, 1, 1]
    assert [plain[6].count(f"<agent1-{left} opens>") for left in (3, 2, 1)] == [0, 0, 1]
    assert "<agent2" not in marble[6] and marble[8:] == marble[:8]


@pytest.mark.parametrize("memory", [("local", "--profile", "paper"), ("a-mem",)])
def test_notes_are_read_for_each_call_and_the_answer_but_not_for_the_last_report(
    cli, model, memory
):
    Path("doors.py").write_text(PLUGIN)
    options = ("--plugin", "doors.py", "--size", 2, "--rounds", 2, "--memory", *memory)
    cli("team", write(TASKS[:1] * 2), "--base-url", model.url, *LEXICAL, *options)
    has_notes = [NOTES in each for each in prompts(model, "use_tool")[6:]]
    assert has_notes == [True] * 4 + [False] * 2 and NOTES in prompts(model, "solve")[3]


@pytest.mark.parametrize(("memory", "errors"), [("none", 0), ("marble", 1), ("a-mem", 0)])
def test_a_lone_member_reports_to_nobody_and_answers_from_its_last_call_that_worked(
    cli, model, memory, errors
):
    jammed = PLUGIN.replace('print("noise")', 'assert door.endswith("2"), "jammed"')
    Path("doors.py").write_text(jammed)
    options = ("--plugin", "doors.py", "--size", 1, "--rounds", 2, "--memory", memory)
    cli("team", write(TASKS[:1]), "--base-url", model.url, *LEXICAL, *options)
    (answer,) = prompts(model, "solve")
    assert len(prompts(model, "use_tool")) == 2
    assert (answer.count("<agent1-2 opens>"), answer.count("jammed")) == (1, errors)
    assert all("<agent1-2 opens>" in note for note in prompts(model, "annotate"))


def test_a_mem_retrieves_the_top_five_and_follows_their_links():
    memory = AMem(at_angles)
    for agent, angle, links in [("a", 90, ()), ("a", 80, ()), ("a", 4, ("a#0", "a#4")), *[("a", n, ()) for n in (3, 2, 1, 0)], ("b", 0, ())]:  # fmt: skip
        about = {"content": "", "keywords": (), "context": "", "tags": (), "links": links}
        memory.put(
            LinkedNote(id=memory.next_id(agent), agent=agent, time=0, task=str(angle), **about)
        )
    assert [note.task for note in memory.recall("a", "0")] == ["0", "1", "2", "3", "4", "90"]
    assert [note.id for note in memory.recall("b", "0")] == ["b#0"]


def test_a_mem_annotates_links_and_evolves_its_notes_across_a_resume(cli, model):
    command = (
        "team",
        write(TASKS + TASKS[:1]),
        "--base-url",
        model.url,
        *LEXICAL,
        "--memory",
        "a-mem",
        "--size",
        1,
    )
    cli(*command, "--out", "team", "--count", 2)
    report = cli(*command, "--out", "team", "--json").json
    assert (report["linked_notes"], report["episodes"], prompts(model, "lesson")) == (3, 0, [])
    (first,), (second, revised), _ = (done["linked_notes"] for done in rounds("team"))
    assert second["links"] == [first["id"]] == [revised["id"]] and revised["tags"] == ["first"]
    _, before, after = prompts(model, "solve")
    assert (
        first["context"] in before and first["context"] not in after and revised["context"] in after
    )
    assert nx.read_graphml("team/evidence.graphml").has_edge(second["id"], first["id"])


@pytest.mark.slow
def test_one_command_compares_memories_on_the_tasks_of_several_files(cli):
    files = [write([{"task": f"What is the {thing}'s name?", "answer": thing[::-1]}] * 2, thing) for thing in ("cat", "van")]  # fmt: skip
    command = ("team", *files, *RULES, "--size", 1, "--in-order", "--memory", "marble,a-mem,local")
    result = cli(*command).json
    assert [(c["memory"], c["ts"], c["cma"], c["tokens"]) for c in result["cells"]] == [
        ("none", 0, 0, 0), ("marble", 0, 0, 0), ("a-mem", 50, 200, 0), ("local", 50, 200, 0),
    ]  # fmt: skip
    assert "a-mem" in cli(*(word for word in command if word != "--json")).out
    assert len(list(Path("runs").glob("cat-van-seed0-comparison-*/runs/*"))) == 4
