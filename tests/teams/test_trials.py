"""Notes must earn their place, and members think for themselves first."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.scripted import completion
from graphville.minds import forms
from graphville.teams.memory.trials import Trial, Trials
from graphville.teams.questions import Choose, ChooseSeveral, Lesson, Solve, UseTool
from graphville.teams.questions.notes import NOTES, Note
from tests.teams.helpers import LEXICAL, kind_of, prompt_of, prompts, rounds, script, write
from tests.teams.test_tools import PLUGIN

HERE, THERE = np.eye(2, dtype=np.float32)
SUMS = [{"task": f"What is {n} and 1?", "answer": n + 1} for n in range(8)]
DOOR = [{"task": "What is the code of the door?", "answer": "7"}]


def after(*marks, elsewhere=()):
    trials = Trials(relevant=0.5)
    for task, pairs in ((THERE, elsewhere), (HERE, marks)):
        for unaided, aided in pairs:
            trials.add(task, Trial(unaided=unaided, aided=aided, followed=False))
    return trials


def solving(answer):
    """A model whose answer is a function of its prompt."""

    def reply(request):
        if kind_of(request) != "solve":
            return script(request)
        return completion(json.dumps({"reason": "So", "answer": str(answer(prompt_of(request)))}))

    return reply


def misled(prompt):
    return 0 if NOTES in prompt else int(re.findall(r"is (\d) and", prompt)[0]) + 1


def run(cli, model, tasks, *options):
    Path("doors.py").write_text(PLUGIN)
    command = ("team", write(tasks), "--base-url", model.url, *LEXICAL, "--in-order", "--json")
    return cli(*command, *options).json


def test_the_more_a_team_has_to_lose_the_more_proof_its_notes_need():
    def wins_needed(*past):
        return next(n for n in range(20) if after(*past, *[(0, 100)] * n).trust(HERE))

    assert [wins_needed((0, None), *[(100, 100)] * n) for n in (0, 1, 4, 16)] == [0, 2, 3, 6]


def test_harm_is_not_forgiven_for_a_gain_on_other_tasks_or_one_failure_here():
    assert after((100, 100), elsewhere=[(0, 100)] * 9).trust(HERE)
    assert not after((100, 0), elsewhere=[(0, 100)] * 9).trust(HERE)
    assert not after((0, None), elsewhere=[(100, 0)]).trust(HERE)
    assert after((0, 100), elsewhere=[(100, 0)] * 9).trust(HERE)


@given(st.lists(st.tuples(st.integers(1, 100), st.integers(0, 100)), min_size=1, max_size=20))
def test_notes_that_never_did_better_are_never_trusted(marks):
    assert not after(*[(unaided, min(unaided, aided)) for unaided, aided in marks]).trust(HERE)


@pytest.mark.parametrize(
    ("team", "steps", "answers"),
    [(("--size", 1), 0, 1), (("--size", 3, "--memory", "shared", "--plugin", "doors.py"), 6, 4)],
)
def test_misleading_notes_cost_nothing_and_the_baseline_is_then_free(
    cli, model, team, steps, answers
):
    model.script = solving(misled)
    options = (*team, "--rounds", 1, "--baseline", "--out", "team")
    run(cli, model, SUMS[:5], *options, "--count", 3)
    report = run(cli, model, SUMS[:5], *options)
    assert (report["ts"], report["cma"]) == (100, 0)
    assert report["trials"] == {"compared": 4, "better": 0, "worse": 4, "followed": 0}
    assert [turn["text"] for turn in rounds("team")[-1]["set_aside"]] == ["0"] * team[1]
    assert not any(NOTES in prompt for prompt in prompts(model, "use_tool"))
    assert len(prompts(model, "use_tool")) == 5 * steps
    assert sum(NOTES not in each for each in prompts(model, "solve")) == 5 * answers


def test_the_papers_profile_follows_notes_without_proof(cli, model):
    model.script = solving(misled)
    report = run(cli, model, SUMS[:3], "--size", 1, "--profile", "paper")
    assert report["curves"]["score"] == [100, 0, 0]


def test_a_frozen_team_keeps_its_doubts_and_answers_once(cli, model):
    model.script = solving(misled)
    run(cli, model, SUMS[:2], "--size", 1, "--out", "first")
    model.requests.clear()
    report = run(cli, model, SUMS[2:5], "--size", 1, "--experience", "first", "--freeze")
    assert report["ts"] == 100 and len(prompts(model, "solve")) == 3


def test_a_note_that_fails_on_trial_three_times_is_shown_no_more(cli, model):
    model.script = solving(misled)
    run(cli, model, SUMS[:1] * 6, "--size", 1, "--recall", "episodes", "--out", "team")
    shown = [done["episodes"][0]["episodes_used"] for done in rounds("team")]
    assert ["agent1#0" in used for used in shown] == [False, True, True, True, False, False]


def test_notes_that_help_come_to_guide_the_calls_until_they_fail(cli, model):
    model.script = solving(lambda prompt: 7 * (NOTES in prompt))
    tasks = [*DOOR * 5, DOOR[0] | {"answer": "8"}, *DOOR * 2]
    options = ("--plugin", "doors.py", "--size", 1, "--rounds", 1, "--out", "team")
    report = run(cli, model, tasks, *options)
    assert report["curves"]["score"] == [0, 0, 0, 0, 100, 0, 100, 100]
    assert [NOTES in each for each in prompts(model, "use_tool")] == [0, 0, 0, 0, 1, 1, 0, 1]
    assert report["tool_calls"] == len(Path("knocks").read_text().split()) == 8


def test_each_member_answers_alone_before_the_last_reads_the_others(cli, model):
    answers = iter([5, 6, 7, 6])
    model.script = solving(lambda prompt: next(answers))
    run(cli, model, DOOR, "--memory", "none", "--out", "team")
    *alone, last = prompts(model, "solve")
    assert alone == [f"Task: {DOOR[0]['task']}"] * 3
    assert re.findall(r": (\d) ", last) == ["7", "5", "6"]
    assert [(t["text"], t["own_view"]) for t in rounds("team")[0]["turns"]][-1] == ("6", "7")


def test_a_member_says_what_it_saw_before_it_reads_the_others(cli, model):
    run(cli, model, DOOR, "--plugin", "doors.py", "--size", 2, "--rounds", 3, "--memory", "none")
    second = prompts(model, "use_tool")[1::2]
    assert ["- agent1:" in prompt for prompt in second] == [False, False, True, False]
    assert ["- agent2:" in prompt for prompt in prompts(model, "solve")] == [True, False, True]


def test_an_adviser_reads_the_plan_but_not_the_other_advisers(cli, model):
    run(cli, model, [{"task": "Describe a cloud.", "criteria": ["imagery"]}], "--size", 5)
    read = [re.findall(r"- agent\d \((\w)", prompt) for prompt in prompts(model, "write")]
    assert list(map("".join, read)) == ["", "p", "p", "paa", "paas"]


@pytest.mark.parametrize(
    ("question", "inputs"),
    [(Choose, {"task": "SEEN", "options": ["a"]}), (Solve, {"task": "SEEN"}),
     (ChooseSeveral, {"task": "", "last_result": "SEEN", "options": ["a"], "count": 1}),
     (UseTool, {"task": "", "tools": [], "member": "a", "calls_left": 1, "last_call": "x", "last_result": "SEEN"})],
)  # fmt: skip
def test_evidence_comes_before_notes(question, inputs):
    prompt = question(**inputs, memories=[Note(about="NOTED", lesson="")]).prompt()
    assert prompt.index("SEEN") < prompt.index("NOTED")


def test_a_choice_whose_answer_was_told_is_noted_as_it_is_and_then_followed(cli, model):
    task = {"task": "A boiler leaks. Call:", "choices": ["Ames", "Birk"], "answer": "B"}
    assert run(cli, model, [task] * 2, "--size", 1)["curves"]["score"] == [0, 100]
    assert not prompts(model, "lesson")


def test_a_lesson_never_loses_the_answer_that_the_feedback_gave():
    asked = Lesson(task="t", action="red", credit=0, success=False, right="Blue")
    assert forms.read(asked, '"Look closely."').lesson.endswith("the answer was Blue.")
    assert forms.read(asked, '"Choose blue."').lesson == "Choose blue."
