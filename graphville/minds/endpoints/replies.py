"""Reads a chat completion: its text, why it ended, and what it cost."""

import re
from dataclasses import dataclass
from typing import Any

# Some providers put no limit on reasoning, or add a prompt of their own. None adds more than this.
MOST_UNASKED_COMPLETION, MOST_UNASKED_PROMPT = 65_536, 4096

_CACHE_WRITES = (
    ("prompt_tokens_details", "cache_write_tokens"),
    ("prompt_tokens_details", "cache_creation_tokens"),
    ("cache_creation_input_tokens",),
)
_THOUGHT = re.compile(r"</?(?:think|thinking|reasoning)>")


@dataclass(frozen=True)
class Usage:
    """`completion` includes reasoning, and `prompt` includes what was `cached` and what was
    `written` to the cache."""

    prompt: int = 0
    completion: int = 0
    cached: int = 0
    estimated: bool = False
    written: int = 0


@dataclass(frozen=True)
class Reply:
    text: str = ""
    usage: Usage = Usage()
    cut_off: bool = False
    reasoned: bool = False
    filtered: bool = False

    @property
    def out_of_thinking_room(self) -> bool:
        return self.cut_off and (self.reasoned or not self.text.strip())


def read_reply(body: dict[str, Any], text: str, most: Usage, has_grammar: bool) -> Reply:
    """`most` is the most that the request should have cost."""
    choice = body["choices"][0]
    message, ending = choice.get("message") or {}, str(choice.get("finish_reason"))
    reasoning = str(message.get("reasoning_content") or message.get("reasoning") or "").strip()
    cut_off, reported = ending == "length", body.get("usage")
    if not reported or not (_count(reported, "prompt_tokens") or _count(reported, "total_tokens")):
        written = most.completion if cut_off else (len(text) + len(reasoning)) // 4 + 1
        usage = Usage(most.prompt * 3 // 4, min(most.completion, written), estimated=True)
    elif not _is_believable(usage := _usage(reported), most, bool(text)):
        usage = most
    hidden = _count(reported, "completion_tokens_details", "reasoning_tokens") or (
        not usage.estimated and usage.completion > _count(reported, "completion_tokens")
    )
    # A schema or a grammar leaves no room to end a thought, so the answer is filed as reasoning.
    is_an_answer = has_grammar or (reasoning.startswith("{") and reasoning.endswith("}"))
    if is_an_answer and not (text.strip() or cut_off):
        text = reasoning
    reasoned = bool(reasoning or hidden or _has_thought(text))
    return Reply(text, usage, cut_off, reasoned, filtered=ending.startswith("content_filter"))


def _has_thought(text: str) -> bool:
    """A model that was told not to think still writes an empty block."""
    return bool(_THOUGHT.search(re.sub(r"<think>\s*</think>", "", text)))


def _usage(reported: Any) -> Usage:
    prompt = _count(reported, "prompt_tokens")
    cached = _count(reported, "prompt_tokens_details", "cached_tokens")
    cached = cached or _count(reported, "prompt_cache_hit_tokens")  # DeepSeek's name.
    cached = cached if 0 <= cached <= prompt else 0
    written = max(0, *(_count(reported, *path) for path in _CACHE_WRITES))
    # Anthropic's own count of the prompt leaves out what was written.
    prompt += written * (cached + written > prompt)
    # Gemini and xAI leave reasoning out of the completion, but not out of the total or the bill.
    completion = _count(reported, "completion_tokens")
    completion += max(0, _count(reported, "total_tokens") - prompt - completion) * (completion >= 0)
    return Usage(prompt, completion, cached, written=written)


def _is_believable(usage: Usage, most: Usage, has_text: bool) -> bool:
    return (
        max(2, most.prompt // 100) <= usage.prompt <= 3 * most.prompt + MOST_UNASKED_PROMPT
        and int(has_text) <= usage.completion <= most.completion + MOST_UNASKED_COMPLETION
    )


def _count(value: Any, *path: str) -> int:
    """0 if it is missing, and -1 if it is not a number."""
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    try:
        return int(value or 0)
    except (TypeError, ValueError, OverflowError):
        return -1
