"""What does a member tell the team in this round, and which tool does it call next?"""

import json
import re
from contextlib import suppress
from typing import Self

from langchain_core.utils.json import parse_json_markdown
from pydantic import BaseModel

from graphville.minds import grammar
from graphville.minds.question import Embed, Question, Unusable
from graphville.teams.questions.notes import FIELD, Note, listed
from graphville.teams.tools.tool import NO_TOOL, ToolDescription
from graphville.text.words import clip, one_line

LONGEST_MESSAGE, LONGEST_PROFILE = 300, 400


class Action(BaseModel):
    message: str
    tool: str
    arguments: str


class UseTool(Question[Action]):
    """The prompt begins with what the whole team shares, and its messages only grow at their end,
    so a server that caches reads little more than one member's own lines in each turn."""

    kind = "use_tool"
    answer = Action
    instruction = (
        "You work in a team. In one sentence, tell the others what your last result showed, or "
        "what you will check. Then name one tool and its arguments: the bare value if it has one "
        f"parameter, or else a JSON object. When you know enough, name the tool {NO_TOOL}."
    )
    examples = (
        (
            "Tools:\n- stock(item: string): Counts an item.\nTask: Why is order 7 late?",
            Action(message="I will see if bolts ran out.", tool="stock", arguments="bolts"),
        ),
        (
            "Tools:\n- fare(city: string, seats: integer): Prices a trip.\n"
            'Task: Is Oslo or Rome cheaper for two?\nYou called: fare({"city": "Oslo", '
            '"seats": 2})\nResult:\n310',
            Action(
                message="Oslo costs 310.", tool="fare", arguments='{"city": "Rome", "seats": 2}'
            ),
        ),
        (
            "Tools:\n- stock(item: string): Counts an item.\nTask: Why is order 7 late?\n"
            "You called: stock(bolts)\nResult:\n0",
            Action(message="There are no bolts in stock.", tool=NO_TOOL, arguments="-"),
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
    calls_made: int = 0
    calls_left: int

    def prompt(self) -> str:
        seen = [f"You called: {self.last_call}", "Result:", self.last_result]
        left = f"Calls left: {self.calls_left}."
        return "\n".join(
            [
                *listed("Tools:", self.tools),
                f"Task: {self.task}",
                *listed("Messages:", self.messages),
                f"You are {self.member}. {clip(self.profile, LONGEST_PROFILE)}".strip(),
                *listed("Your notes:", self.memories),
                *(seen if self.last_call else ()),
                left if self.calls_left else f"{left} Say what you found, and name {NO_TOOL}.",
            ]
        )

    def choices(self) -> dict[str, list[str]]:
        return {"tool": [*(tool.name for tool in self.tools if self.calls_left), NO_TOOL]}

    def grammar(self) -> str:
        names, bar = self.choices()["tool"][:-1], grammar.BAR
        call = f" | {grammar.one_of(names)} {bar} [^\\n]+" if names else ""
        return f"{FIELD} {bar} ({grammar.literal(f'{NO_TOOL} | -')}{call})"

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
