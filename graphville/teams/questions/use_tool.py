"""What does a member tell the team in this round, and which tool does it call next?"""

import json
import re
from contextlib import suppress
from typing import Annotated, Self

from langchain_core.utils.json import parse_json_markdown
from pydantic import BaseModel

from graphville.minds.grammar import Case, Shape
from graphville.minds.question import Embed, Question, Unusable
from graphville.teams.questions.notes import NOTES, SENTENCE, Note, listed
from graphville.teams.tools.tool import NO_TOOL, ToolDescription
from graphville.text.words import clip, one_line

LONGEST_MESSAGE, LONGEST_PROFILE = 300, 1_000
FIRST = "You have no result yet. Say what you will check."
FAILED = "That call is wrong, so make another."
NEXT = f"Say what this result shows. Then make a different call, or name {NO_TOOL}."
WORKS = "A call that works:"
LAST = f"Say what this result shows, and name {NO_TOOL}."
_STOCK = "SELECT item, count FROM stock ORDER BY 2 LIMIT 3"
_LATE_ORDERS = "Tools:\n- query(sql: string): Reads a table.\nTask: Why are orders late?"


class Action(BaseModel):
    message: Annotated[str, SENTENCE]
    tool: str
    arguments: Annotated[str, Shape("[^\\n]+")]


class UseTool(Question[Action]):
    """The prompt has first what the team shares, then what is the member's for the whole task, so a
    server that caches reads little but what is new. Notes come after the result."""

    kind = "use_tool"
    answer = Action
    instruction = (
        "You work in a team. In one short sentence, tell the others what your own last result "
        "showed, or what you will check. Then name one tool and its arguments: the bare value if "
        "it has one parameter, or else a JSON object. Invent no names, and never repeat a "
        f"call. When your results tell you enough, name the tool {NO_TOOL}."
    )
    examples = (
        (
            f"{_LATE_ORDERS}\nCalls left: 2. {FIRST}\n{WORKS} query | {_STOCK}",
            Action(message="I will list the stock.", tool="query", arguments=_STOCK),
        ),
        (
            f"{_LATE_ORDERS}\nYou called: query(SELECT lack FROM stock)\n"
            f"Result:\nError: There is no column lack.\nCalls left: 1. {FAILED}\n"
            f"{WORKS} query | {_STOCK}",
            Action(message="My call failed.", tool="query", arguments=_STOCK),
        ),
        (
            "Tools:\n- fare(city: string, seats: integer): Prices a trip.\n"
            'Task: Is Oslo or Rome cheaper for two?\nYou called: fare({"city": "Oslo", '
            f'"seats": 2}})\nResult:\n310\nCalls left: 1. {NEXT}',
            Action(
                message="Oslo costs 310.", tool="fare", arguments='{"city": "Rome", "seats": 2}'
            ),
        ),
        (
            f"{_LATE_ORDERS}\nMessages:\n- Bo: Two vans are broken.\nYou called: query({_STOCK})\n"
            f"Result:\nitem | count\nbolts | 0\nnuts | 80\nCalls left: 0. {LAST}",
            Action(message="There are 0 bolts, but 80 nuts.", tool=NO_TOOL, arguments="-"),
        ),
    )
    max_tokens = 300

    tools: list[ToolDescription]
    task: str
    messages: list[str] = []
    member: str
    profile: str = ""
    memories: list[Note] = []
    last_call: str = ""
    last_result: str = ""
    last_failed: bool = False
    calls_made: int = 0
    calls_left: int

    def prompt(self) -> str:
        seen = [f"You called: {self.last_call}", "Result:", self.last_result]
        again = FAILED if self.last_failed else NEXT
        cue = FIRST if not self.last_call else again if self.calls_left else LAST
        return "\n".join(
            [
                *listed("Tools:", self.tools),
                f"Task: {self.task}",
                f"You are {self.member}. {clip(self.profile, LONGEST_PROFILE)}".strip(),
                *listed("Messages:", self.messages),
                *(seen if self.last_call else ()),
                *listed(NOTES, self.memories),
                f"Calls left: {self.calls_left}. {cue}",
                *(self._working_calls() if cue in (FIRST, FAILED) else ()),
            ]
        )

    def _working_calls(self) -> list[str]:
        """They come last, because a small model overlooks an example above a long task."""
        return [f"{WORKS} {tool.name} | {tool.example}" for tool in self.tools if tool.example]

    def choices(self) -> dict[str, list[str]]:
        return {"tool": [*(tool.name for tool in self.tools if self.calls_left), NO_TOOL]}

    def cases(self) -> list[Case]:
        names = self.choices()["tool"][:-1]
        return [{"tool": [NO_TOOL], "arguments": [None]}, *[{"tool": names}] * bool(names)]

    def read_whole(self, reply: str) -> Action | None:
        """Arguments such as SQL must reach the tool exactly as they were written."""
        with suppress(ValueError, KeyError, TypeError, RecursionError):
            data = parse_json_markdown(reply)
            given = data["arguments"] or ""
            arguments = given if isinstance(given, str) else json.dumps(given, ensure_ascii=False)
            return Action(message=data["message"], tool=data["tool"], arguments=arguments)
        if terse := re.fullmatch(r"([^\n|{]+) \| ([^\n|]+?)(?: \|(.*))?", reply, re.DOTALL):
            return Action(message=terse[1], tool=terse[2], arguments=terse[3] or "")
        return None

    def check(self, answer: Action) -> Action:
        tool = answer.tool if self.calls_left else NO_TOOL
        if tool not in self.choices()["tool"]:
            raise Unusable("the tool that it names does not exist")
        message, arguments = (
            text.encode(errors="replace").decode().strip()
            for text in (clip(one_line(answer.message), LONGEST_MESSAGE), answer.arguments)
        )
        return Action(message=message, tool=tool, arguments=arguments)

    def shortened(self) -> Self | None:
        """Notes go first, and then the oldest messages."""
        fewer = self.model_copy(update={"messages": self.messages[1:]}) if self.messages else None
        return super().shortened() or fewer

    def rule(self, embed: Embed) -> Action:
        """Makes each example call in turn, and passes its result on. It invents no arguments."""
        message = clip(one_line(self.last_result), LONGEST_MESSAGE)
        untried = [tool for tool in self.tools if tool.example is not None][self.calls_made :]
        if untried and self.calls_left:
            return Action(message=message, tool=untried[0].name, arguments=untried[0].example or "")
        return Action(message=message, tool=NO_TOOL, arguments="")
