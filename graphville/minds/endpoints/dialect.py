"""What we have learnt that an endpoint accepts, from the requests that it rejected."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Self, get_args

from graphville.settings import ReplyFormat

BEST_FIRST: tuple[ReplyFormat, ...] = get_args(ReplyFormat)
SMALLEST_CONTEXT = 512
FEWEST_THINKING_TOKENS, MOST_THINKING_TOKENS = 1024, 16_384
# A rejection with no reason may be a stray one, so a format gets a second chance.
CHANCES = 2

_TOO_LONG = re.compile(r"(?i)context.(?:length|size|window)|maximum context|too long|too large")
_OTHER_LIMIT_NAME = re.compile(
    r"(?i)max_completion_tokens|supported.*max_tokens|max_tokens.*supported"
)
NO_SYSTEM_ROLE = re.compile(
    r"(?i)system (?:role|messages?|prompts?).{0,20}(?:not |un)supported|roles must alternate"
    r"|not support.{0,20}system|only user and assistant roles|developer instruction is not enabled"
)
_ABOUT_PROBABILITIES = re.compile(r"(?i)log.?prob")
_ABOUT_THE_FORMAT = re.compile(r"(?i)response.?format|json.(?:object|mode)|schema|grammar")

# How often one question has been rejected in each format.
Rejections = Counter[ReplyFormat]


@dataclass(frozen=True)
class Dialect:
    format: ReplyFormat
    # The prompt and the answer must fit `context`. With reasoning, they must fit `ceiling`.
    context: int
    ceiling: int
    # Ollama and DeepSeek document only this name; OpenAI's newer models refuse it.
    limit_name: str = "max_tokens"
    omitted: frozenset[str] = frozenset()
    thinking_tokens: int = 0
    has_system_role: bool = True

    def format_after(self, rejections: Rejections) -> ReplyFormat | None:
        """The best format that a question has not yet failed in."""
        left = BEST_FIRST[BEST_FIRST.index(self.format) :]
        return next((name for name in left if rejections[name] < CHANCES), None)

    def adapted_to(self, complaint: str, tokens_tried: int) -> Self:
        """The dialect without the parameter or the size that the server complains of."""
        if _TOO_LONG.search(complaint):
            return self.within(tokens_tried * 7 // 8)
        if NO_SYSTEM_ROLE.search(complaint):
            return replace(self, has_system_role=False)
        if self.limit_name == "max_tokens" and _OTHER_LIMIT_NAME.search(complaint):
            return replace(self, limit_name="max_completion_tokens")
        refused = {name for name in ("temperature", "seed") if name in complaint}
        if _ABOUT_PROBABILITIES.search(complaint):
            refused |= {"logprobs", "top_logprobs"}
        return replace(self, omitted=self.omitted | refused)

    def within(self, tokens: int) -> Self:
        ceiling = min(self.ceiling, max(SMALLEST_CONTEXT, tokens))
        return replace(self, context=min(self.context, ceiling), ceiling=ceiling)

    def thinking_longer(self) -> int:
        return min(MOST_THINKING_TOKENS, max(FEWEST_THINKING_TOKENS, 4 * self.thinking_tokens))


def chances_lost(complaint: str) -> int:
    return CHANCES if _ABOUT_THE_FORMAT.search(complaint) else 1
