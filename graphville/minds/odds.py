"""A model's probabilities over a list of options, where its server gives them.

They are journaled as the last line of the reply, so that a draw from them can be made again.
"""

import json
import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from string import ascii_uppercase
from typing import Annotated, Any, Generic, Self, TypeVar

from pydantic import BaseModel, Field, PrivateAttr, TypeAdapter, ValidationError

from graphville.minds import forms
from graphville.minds.grammar import Case, Label
from graphville.minds.question import Question

# The most that OpenAI and vLLM give.
MOST_OPTIONS = 20
PARAMETERS = {"logprobs": True, "top_logprobs": MOST_OPTIONS}
_OPENING = "\nprobabilities: "
_ODDS = TypeAdapter(dict[str, Annotated[float, Field(ge=0, le=1)]])

# One place in a reply, in OpenAI's form: the `token` that stands there, and its `top_logprobs`.
Token = Mapping[str, Any]


class Likely(BaseModel):
    _odds: dict[str, float] = PrivateAttr({})

    @property
    def odds(self) -> dict[str, float]:
        """By the options' letters. It is empty if the server gave none."""
        return self._odds

    def with_odds(self, odds: Mapping[str, float]) -> Self:
        self._odds = dict(odds)
        return self


L = TypeVar("L", bound=Likely)


class Weighed(Question[L], Generic[L]):
    options: list[str] = []

    @property
    def lettered(self) -> dict[str, str]:
        return dict(zip(ascii_uppercase, self.options, strict=False))

    def weights(self, answer: L, tokens: Sequence[Token]) -> dict[str, float]:
        raise NotImplementedError

    def read_whole(self, reply: str) -> L | None:
        said, has_odds, odds = reply.rpartition(_OPENING)
        if has_odds:
            with suppress(ValidationError):
                given = _ODDS.validate_json(odds).items()
                known = {key: p for key, p in given if key and {*key} <= {*self.lettered}}
                return forms.read(self, said).with_odds(known if any(known.values()) else {})
        return None

    def with_odds(self, reply: str, logprobs: Any) -> str:
        """Raises `Unusable` for a reply that is no answer."""
        answer = forms.read(self, reply)
        # Whatever a server sends that is not in OpenAI's form counts as no probabilities.
        with suppress(LookupError, TypeError, ValueError, ArithmeticError):
            weights = self.weights(answer, logprobs["content"])
            if 0 < (total := sum(weights.values())) < math.inf:
                shares = {key: float(f"{p / total:.4g}") for key, p in weights.items()}
                return f"{reply}{_OPENING}{json.dumps(shares)}"
        return reply


class Letter(Likely):
    answer: Annotated[str, Label("Answer: ")]


class Lettered(Weighed[Letter]):
    """A letter is one token for every model, so one call weighs all the options."""

    answer = Letter
    # Where a server gives no probabilities, it makes the draw itself.
    temperature = 1.0
    max_tokens = 16

    def choices(self) -> dict[str, list[str]]:
        return {"answer": list(self.lettered)}

    def cases(self) -> list[Case]:
        return [self.choices()]

    def read_whole(self, reply: str) -> Letter | None:
        found = re.fullmatch(r'(?i:answer: *)?[*"(]*([A-Z])[*".]*(?:\) ?(.*))?', reply)
        if found and found[1] in self.lettered and found[2] in (None, "", self.lettered[found[1]]):
            return Letter(answer=found[1])
        return super().read_whole(reply)

    def weights(self, answer: Letter, tokens: Sequence[Token]) -> dict[str, float]:
        weights = dict.fromkeys(self.lettered, 0.0)
        token = [each for each in tokens if _bare(each["token"]) == answer.answer][-1]
        for text, p in _rivals(token).items():
            if _bare(text) in weights:
                weights[_bare(text)] += p
        return weights


def weights_of_words(
    options: Mapping[str, str], chosen: str, tokens: Sequence[Token]
) -> dict[str, float]:
    """For a reply that ends with the `chosen` option in quotation marks. Each token that was passed
    over stands for the options that go on with it, so a key may have several of their letters."""
    reply, said = "".join(each["token"] for each in tokens), ""
    before = reply[: reply.rindex(f'"{chosen}"')]
    replies = {letter: f'{before}"{option}"' for letter, option in options.items()}
    weights, left, alive = defaultdict[str, float](float), 1.0, "".join(options)

    def fitting(text: str) -> str:
        return "".join(k for k in alive if text[: len(replies[k])] == replies[k][: len(text)])

    for token in tokens:
        if len(said + token["token"]) > len(before) and len(alive) > 1:
            taken, ways = fitting(said + token["token"]), defaultdict[str, float](float)
            for text, p in _rivals(token).items():
                if (way := fitting(said + text)) and (way == taken or way != alive):
                    ways[way] += p
            whole = left / sum(ways.values())
            left, alive = whole * ways.pop(taken), taken
            for way, p in ways.items():
                weights[way] += whole * p
        said += token["token"]
    weights[alive] += left
    return weights


def tempered(odds: Mapping[str, float], temperature: float | None) -> dict[str, float]:
    """As a server would sample: below 1 the likely grows likelier, and at 0 it is certain."""
    most = max(odds.values())
    power = math.inf if temperature == 0 else 1 / (temperature or 1)
    weights = {key: (p / most) ** power for key, p in odds.items()}
    return {key: weight / sum(weights.values()) for key, weight in weights.items()}


def _rivals(token: Token) -> dict[str, float]:
    rivals = {each["token"]: math.exp(each["logprob"]) for each in [token, *token["top_logprobs"]]}
    if len(rivals) < 2:
        raise LookupError("The server names no other token.")
    return rivals


def _bare(token: str) -> str:
    return re.sub(r"[\W\u0120]", "", token)
