"""A model's probabilities over lettered options, where its server gives them.

They are journaled as the last line of the reply, so that a draw from them can be made again.
"""

import json
import math
import re
from collections.abc import Mapping
from contextlib import suppress
from string import ascii_uppercase
from typing import Annotated, Any

from pydantic import BaseModel, Field, PrivateAttr, TypeAdapter, ValidationError

from graphville.minds import forms
from graphville.minds.grammar import Case, Label
from graphville.minds.question import Question

# The most that OpenAI and vLLM give.
MOST_OPTIONS = 20
PARAMETERS = {"logprobs": True, "top_logprobs": MOST_OPTIONS}
_OPENING = "\nprobabilities: "
_ODDS = TypeAdapter(dict[str, Annotated[float, Field(ge=0, le=1)]])


class Letter(BaseModel):
    answer: Annotated[str, Label("Answer: ")]
    _odds: dict[str, float] = PrivateAttr({})

    @property
    def odds(self) -> dict[str, float]:
        """By letter. It is empty if the server gave none."""
        return self._odds

    def with_odds(self, odds: Mapping[str, float]) -> "Letter":
        self._odds = dict(odds)
        return self


class Lettered(Question[Letter]):
    """A letter is one token for every model, so one call weighs all the options."""

    answer = Letter
    # Where a server gives no probabilities, it makes the draw itself.
    temperature = 1.0
    max_tokens = 16

    options: list[str] = []

    @property
    def lettered(self) -> dict[str, str]:
        return dict(zip(ascii_uppercase, self.options, strict=False))

    def choices(self) -> dict[str, list[str]]:
        return {"answer": list(self.lettered)}

    def cases(self) -> list[Case]:
        return [self.choices()]

    def read_whole(self, reply: str) -> Letter | None:
        said, has_odds, odds = reply.rpartition(_OPENING)
        if has_odds:
            with suppress(ValidationError):
                known = {k: p for k, p in _ODDS.validate_json(odds).items() if k in self.lettered}
                return forms.read(self, said).with_odds(known if any(known.values()) else {})
        found = re.fullmatch(r'(?i:answer: *)?[*"(]*([A-Z])[*".]*(?:\) ?(.*))?', reply)
        if found and found[1] in self.lettered and found[2] in (None, "", self.lettered[found[1]]):
            return Letter(answer=found[1])
        return None

    def with_odds(self, reply: str, logprobs: Any) -> str:
        """Raises `Unusable` for a reply that is no answer."""
        letter, odds = forms.read(self, reply).answer, dict.fromkeys(self.lettered, 0.0)
        # Whatever a server sends that is not in OpenAI's form counts as no probabilities.
        with suppress(LookupError, TypeError, ValueError, OverflowError):
            token = [each for each in logprobs["content"] if _bare(each["token"]) == letter][-1]
            rivals = {each["token"]: each["logprob"] for each in [token, *token["top_logprobs"]]}
            for text, logprob in rivals.items():
                if _bare(text) in odds:
                    odds[_bare(text)] += math.exp(logprob)
            if len(rivals) > 1 and 0 < (total := sum(odds.values())) < math.inf:
                shares = {key: float(f"{p / total:.4g}") for key, p in odds.items()}
                return f"{reply}{_OPENING}{json.dumps(shares)}"
        return reply


def tempered(odds: Mapping[str, float], temperature: float | None) -> dict[str, float]:
    """As a server would sample: below 1 the likely grows likelier, and at 0 it is certain."""
    most = max(odds.values())
    power = math.inf if temperature == 0 else 1 / (temperature or 1)
    weights = {key: (p / most) ** power for key, p in odds.items()}
    return {key: weight / sum(weights.values()) for key, weight in weights.items()}


def _bare(token: str) -> str:
    return re.sub(r"[\W\u0120]", "", token)
