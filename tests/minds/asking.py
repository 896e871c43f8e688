"""A small question, and a mind to put it to, for tests that need no town."""

import asyncio
import json
import re

from pydantic import BaseModel

from benchmarks.scripted import completion
from graphville.errors import RunStopped
from graphville.minds import grammar
from graphville.minds.embedders.embedder import Embedder
from graphville.minds.journal import Origin, Scratch
from graphville.minds.mind import Mind
from graphville.minds.question import Question
from graphville.settings import resolve


class Colour(BaseModel):
    colour: str


class ColourOf(Question[Colour]):
    kind = "colour"
    answer = Colour
    instruction = "Name the colour of the thing."
    max_tokens = 20

    thing: str
    memories: tuple[str, ...] = ()

    def prompt(self):
        return "\n".join([*self.memories, self.thing])

    def grammar(self):
        return grammar.literal("red")

    def choices(self):
        return {"colour": ["red", "grey"]}

    def rule(self, embed):
        return Colour(colour="grey")


RED = json.dumps({"colour": "red"})


def red(request=None):
    return completion(RED)


def things(count):
    return [ColourOf(thing=f"thing {number}") for number in range(count)]


class Asked:
    """Puts the questions to one mind, all at once. The model says red, and the rule grey."""

    def __init__(self, server, questions=1, journal=None, **given):
        usual = {"base_url": server.url, "format": "json_schema", "embedder": "lexical"}
        self.settings, self.journal = resolve(usual, given), journal or Scratch()
        questions = things(questions) if isinstance(questions, int) else questions
        results = asyncio.run(self._ask(questions))
        for result in results:
            if isinstance(result, BaseException) and not isinstance(result, RunStopped):
                raise result
        self.colours = [result.colour for result in results if isinstance(result, Colour)]
        self.stop = next((str(r) for r in results if isinstance(r, RunStopped)), None)
        is_scratch = isinstance(self.journal, Scratch)
        self.calls = self.journal.recorded if is_scratch else list(self.journal.all_calls())
        self.spent = self.mind.ledger.budget.spent
        self.outcomes = [call.outcome for call in self.calls]

    async def _ask(self, questions):
        self.mind = Mind(self.settings, self.journal, Embedder(self.settings))
        try:
            asking = [self.mind.ask(question, Origin(0)) for question in questions]
            return await asyncio.gather(*asking, return_exceptions=True)
        finally:
            await self.mind.close()


def in_turn(*responses, then=red):
    """A script that gives these responses first."""
    left = iter(responses)
    return lambda request: next(left, None) or then(request)


def reply(content=RED, finish="stop", usage=None, **fields):
    """A completion with its own token counts, or with more fields in its message."""
    response = completion(content, finish)
    response.body["choices"][0]["message"] |= fields
    response.body["usage"] = usage or response.body["usage"]
    return response


def subject(request):
    """The thing that a request asks about."""
    return re.findall(r"thing \d+", json.dumps(request["messages"]))[0]


def format_of(request):
    return request.get("response_format", {}).get("type", "text")
