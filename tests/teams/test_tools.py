"""Tools: what a member may call, what it sees, and what the journal saves."""

import asyncio
import json
import re
import sys
import threading
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Literal

import pytest
from langchain_core.tools import BaseTool, Tool, tool
from pydantic import BaseModel, Field

import graphville
from graphville.minds import forms, grammar
from graphville.minds.question import Unusable
from graphville.teams.questions import TEAM_QUESTIONS
from graphville.teams.questions.choose_several import ChooseSeveral
from graphville.teams.questions.use_tool import UseTool
from graphville.teams.tools.tool import as_tool
from tests.teams.helpers import LEXICAL, RULES, prompts, rounds, write

TASKS = [{"task": "What is the code of the door?", "answer": "4"}] * 2
PLUGIN = '''
import graphville
plugin = graphville.Plugin("doors")

@plugin.tool
def knock(door: str = "front") -> str:
    """Knocks on a door."""
    print("noise")
    with open("knocks", "a") as file:
        file.write(door + "\\n")
    return f"<{door} opens>"
'''


class Seat(BaseModel):
    row: int


def book(
    city: Literal["Oslo", "Rome"], seats: list[Seat], note: Annotated[str, "For the crew"] = ""
):
    """Books a trip."""
    return {"city": city, "rows": [seat.row for seat in seats]}


async def double(number: int) -> int:
    return 2 * number


@tool
def shout(text: str) -> str:
    """Shouts."""
    return text.upper()


class Reverse(BaseTool):
    name: str = "reverse"
    description: str = "Reverses."

    def _run(self, text: str) -> str:
        return text[::-1]


def called(function, arguments="", seconds=30):
    return asyncio.run(as_tool(function).call(arguments, seconds))


@pytest.mark.parametrize(
    ("function", "arguments", "result"),
    [
        (book, '{"city": "Oslo", "seats": [{"row": 3}]}', '{"city":"Oslo","rows":[3]}'),
        (double, "21", "42"),
        (double, '{"number": 21}', "42"),
        (shout, 'a | "b"', 'A | "B"'),
        (shout, "true", "TRUE"),
        (shout, '{"a": 1}', '{"A": 1}'),
        (shout, '"quoted"', "QUOTED"),
        (Reverse(), "120", "021"),
        (Tool("size", len, "Counts."), "four", "4"),
    ],
)
def test_functions_and_langchain_tools_take_typed_arguments(function, arguments, result):
    call = called(function, arguments)
    assert (call.result, call.failed) == (result, False)


def test_a_member_is_told_the_types():
    assert str(as_tool(book).description) == (
        'book(city: "Oslo" or "Rome", seats: [{row: integer}], note: string = "" (For the crew)): Books a trip.'
    )


def test_whatever_goes_wrong_in_a_tool_is_an_error_for_the_member():
    release = threading.Event()

    def misbehave(how: str):
        ways = {
            "raise": lambda: 1 / 0,
            "exit": sys.exit,
            "hang": release.wait,
            "flood": lambda: "x" * 10**6,
        }
        return ways[how]()

    said = {
        "raise": "ZeroDivisionError",
        "exit": "SystemExit",
        "hang": "within 0.05 s",
        "flood": "over the limit",
    }
    calls = [
        (called(misbehave, how, 0.05 if how == "hang" else 30), text) for how, text in said.items()
    ]
    release.set()
    calls += [(called(double, "two"), "number: "), (called(book, "Oslo"), "Give a JSON object")]
    for call, text in calls:
        assert call.failed and text in call.shown(300) and call.shown(300).startswith("Error: ")


def test_a_key_that_a_tool_lets_slip_is_not_kept(monkeypatch):
    def fetch(fail: bool) -> str:
        if fail:
            raise OSError("401 for /search?key=sk-abcdefgh1234&chat=the-chat-key")
        return "OPENAI_API_KEY=the-chat-key"

    monkeypatch.setenv("OPENAI_API_KEY", "the-chat-key")
    failed, passed = (asyncio.run(as_tool(fetch).call(a, 30)).result for a in ("true", "false"))
    assert "401 for /search" in failed and "abcdefgh" not in failed and "the-chat" not in failed
    assert passed == "OPENAI_API_KEY=[key]"


def test_members_call_in_rounds_and_see_only_their_own_results(cli, model):
    Path("doors.py").write_text(PLUGIN)
    command = (
        "team",
        write(TASKS),
        "--plugin",
        "doors.py",
        "--base-url",
        model.url,
        *LEXICAL,
        "--json",
    )
    command += ("--size", 2, "--rounds", 2, "--out", "team")
    cli(*command, "--max-calls", 4, expect=3)
    assert Path("knocks").read_text().split() == ["agent1-2", "agent2-2", "agent1-1"]
    report = cli(*command).json
    assert report["tool_calls"] == len(Path("knocks").read_text().split()) == 8

    first, second = rounds("team")
    assert [(s["round"], s["member"], bool(s["call"])) for s in first["steps"]] == [
        (round_, member, round_ < 3) for round_ in (1, 2, 3) for member in ("agent1", "agent2")
    ]
    asked = prompts(model, "use_tool")
    assert "<agent1-2 opens>" in asked[2] and "<agent2" not in asked[2]
    shared = [prompt.partition("\nYou are")[0] for prompt in asked[:6]]
    assert all(later.startswith(earlier) for earlier, later in pairwise(shared))
    assert "<agent2-1 opens>" in prompts(model, "solve")[0]

    episode = next(episode for episode in first["episodes"] if episode["agent"] == "agent2")
    assert [call["result"] for call in episode["tool_calls"]] == [
        "<agent2-2 opens>",
        "<agent2-1 opens>",
    ]
    assert "knock(agent2-2) gave: <agent2-2 opens>" in prompts(model, "lesson")[0]
    assert episode["lesson"] == second["set_aside"][0]["notes"][0]["lesson"]

    Path("doors.py").write_text(PLUGIN.replace("opens", "stays shut"))
    assert "differs in tools" in cli(*command, expect=2).err


def test_a_program_gives_tools_and_the_rules_mind_makes_only_their_example_calls(tmp_path):
    made = []

    def look(shelf: Annotated[int, Field(examples=[7])]) -> str:
        made.append(shelf)
        return "x" * 150

    def burn(shelf: int) -> None:
        made.append("burnt")

    async def in_a_notebook():
        options = {"mind": "rules", "memory": "none", "size": 1, "result_length": 100}
        return graphville.run_team(
            write(TASKS, tmp_path / "t"), tools=[burn, look], out=tmp_path / "team", **options
        )

    assert asyncio.run(in_a_notebook())["tool_calls"] == 2 and made == [7, 7]
    assert (
        rounds(tmp_path / "team")[0]["steps"][1]["message"] == "x" * 100 + " [50 more characters]"
    )


@pytest.mark.parametrize(
    ("code", "said"),
    [("", "has no tool"), ("plugin.tool(3)", "not 3"), ("def a(x: int): ...\nplugin.tool(a), plugin.tool(a)", "Two tools"),
     ("class C: ...\n@plugin.tool\ndef a(x: C): ...", "types that JSON can hold")],
)  # fmt: skip
def test_a_plug_in_without_a_usable_tool_is_refused(cli, code, said):
    Path("p.py").write_text(f"import graphville\nplugin = graphville.Plugin('p')\n{code}")
    assert said in cli("team", write(TASKS), *RULES, "--plugin", "p.py", expect=2).err


QUERY = "SELECT a || ' | ' AS \"x\""


@pytest.mark.parametrize(
    "reply",
    [f"I look. | shout | {QUERY}", f"```json\n{json.dumps({'message': 'I look.', 'tool': 'shout', 'arguments': QUERY})}\n```"],
)  # fmt: skip
def test_arguments_reach_the_tool_as_they_were_written(reply):
    question = UseTool(tools=[as_tool(shout).description], task="t", member="a", calls_left=1)
    assert forms.read(question, reply).arguments == QUERY
    assert re.fullmatch(grammar.as_regex(question.grammar()), f"I look. | shout | {QUERY}")
    with pytest.raises(Unusable):
        forms.read(question, reply.replace("shout", "whisper"))


@pytest.mark.parametrize(
    "reply",
    ["Seen. | a, a", "Seen. | a, b, c", '{"choices": ["a", "b", "c"]}', '{"choices": ["a", "a"]}'],
)
def test_an_answer_cannot_list_every_option_or_repeat_one(reply):
    with pytest.raises(Unusable):
        forms.read(ChooseSeveral(task="t", options=["a", "b", "c"], count=2), reply)


def test_an_option_with_a_comma_is_read_whole():
    question = ChooseSeveral(task="t", options=["a", "a, b", "b"], count=2)
    assert forms.read(question, "Seen. | b, a, b").choices == ["b", "a, b"]


@pytest.mark.parametrize(
    ("last", "is_shown"),
    [({}, True), ({"last_call": "x", "last_failed": True}, True), ({"last_call": "x"}, False),
     ({"last_call": "x", "last_failed": True, "calls_left": 0}, False)],
)  # fmt: skip
def test_a_working_call_ends_the_prompt_before_the_first_call_and_after_an_error(last, is_shown):
    def weigh(item: Annotated[str, Field(examples=["rope"])]): ...

    inputs = {"tools": [as_tool(weigh).description], "task": "t", "member": "a", "calls_left": 1}
    assert UseTool(**inputs | last).prompt().endswith("weigh | rope") == is_shown


@pytest.mark.parametrize(
    ("kind", "inputs"),
    [("use_tool", {"tools": [{"name": n, "parameters": "", "purpose": ""} for n in ("query", "fare")], "task": "", "member": "", "calls_left": 1}),
     ("choose_several", {"task": "", "options": ["old eggs", "open door", "cold oven"], "count": 2}),
     ("annotate", {"task": "", "content": ""}),
     ("evolve", {"note": {"about": "", "lesson": ""}, "neighbours": [{"about": "", "lesson": ""}] * 2})],
)  # fmt: skip
def test_each_example_fits_the_grammar_and_reads_back(kind, inputs):
    question = next(each for each in TEAM_QUESTIONS if each.kind == kind)(**inputs)
    for _, answer in question.examples:
        assert re.fullmatch(grammar.as_regex(question.grammar()), forms.write(answer, True))
        assert all(
            forms.read(question, forms.write(answer, terse)) == answer for terse in (True, False)
        )
