"""One chat endpoint, reached through langchain-openai, and what we have learnt that it accepts."""

import asyncio
import re
from dataclasses import dataclass, replace
from typing import Any

import openai
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from graphville.minds import forms
from graphville.minds.endpoints.access import Access
from graphville.minds.endpoints.failures import Failure, classify, scrub
from graphville.minds.journal import Call
from graphville.minds.question import Question
from graphville.settings import Model, ReplyFormat
from graphville.text.words import clip

_NEXT_BEST: dict[ReplyFormat, ReplyFormat] = {
    "grammar": "json_schema",
    "json_schema": "json_object",
    "json_object": "text",
}
_TOO_LONG = re.compile(r"(?i)context.(?:length|size|window)|maximum context|too long|too large")
SMALLEST_CONTEXT = 512
LONGEST_QUOTED_REPLY = 400


@dataclass(frozen=True)
class Dialect:
    format: ReplyFormat
    context: int
    # Ollama and DeepSeek document only this name; OpenAI's newer models refuse it.
    limit_name: str = "max_tokens"
    omitted: frozenset[str] = frozenset()
    thinking_tokens: int = 0


@dataclass(frozen=True)
class Request:
    question: Question[Any]
    dialect: Dialect
    prompt: str
    chat: list[tuple[str, str]]
    body: dict[str, Any]
    prompt_tokens: int
    max_tokens: int


@dataclass(frozen=True)
class Reply:
    text: str
    cut_off: bool
    prompt_tokens: int
    completion_tokens: int
    tokens_estimated: bool


def most_tokens(chat: list[tuple[str, str]]) -> int:
    """Errs high: English runs at about four bytes a token, and Chinese at three or more."""
    return 16 + sum(len(text.encode()) // 3 + 6 for _, text in chat)


class Endpoint:
    def __init__(self, model: Model, access: Access, reply_format: ReplyFormat) -> None:
        self.model = model
        self.access = access
        self.dialect = Dialect(reply_format, model.context)
        self._http = openai.DefaultAsyncHttpxClient(trust_env=access.uses_proxy)
        self._chat = ChatOpenAI(
            model=model.name,
            base_url=access.url,
            api_key=SecretStr(access.key),
            max_retries=0,
            use_responses_api=False,
            http_async_client=self._http,
            http_socket_options=(),
        )

    async def close(self) -> None:
        await self._http.aclose()

    def request(self, question: Question[Any], seed: int, unusable: list[Call]) -> Request:
        """Drops memories from the prompt until it fits the context with room for the reply.
        `unusable` holds the earlier replies to this question."""
        dialect, terse, retries = self.dialect, self.dialect.format == "grammar", len(unusable)
        wanted = question.max_tokens * (1 if terse else 3)
        correction = _correction(unusable[-1]) if unusable else []
        chat = forms.messages(question, terse)
        while most_tokens(chat + correction) + wanted > dialect.context and (
            shorter := question.shortened()
        ):
            question, chat = shorter, forms.messages(shorter, terse)
        prompt = chat[-1][1]
        if most_tokens(chat + correction) + question.max_tokens <= dialect.context:
            chat += correction
        room = dialect.context - most_tokens(chat)
        if room < question.max_tokens:
            raise Failure(
                "fatal",
                f"a '{question.kind}' question does not fit a context of {dialect.context} tokens. "
                "Give the model a larger one, and say so in the setting `context`",
            )
        limit = min(room, wanted * (1 + retries) + dialect.thinking_tokens)
        # Asking again at temperature 0 would only buy the same reply.
        sampling = {"temperature": min(1, question.temperature + 0.2 * retries), "seed": seed}
        body = {name: value for name, value in sampling.items() if name not in dialect.omitted}
        body |= {dialect.limit_name: limit, **_constraint(question, dialect.format)}
        body |= self.model.extra_body
        return Request(question, dialect, prompt, chat, body, most_tokens(chat), limit)

    async def send(self, request: Request, timeout: float) -> Reply:
        try:
            async with asyncio.timeout(timeout):
                # No callbacks: the call's config must not tie it to a graph's stream or tracer.
                message = await self._chat.ainvoke(
                    request.chat, {"callbacks": []}, extra_body=request.body
                )
        except Exception as error:  # A body that isn't a completion raises almost anything.
            raise classify(error, self.model.name, self.access.key, self.access.key_name) from None
        text = scrub(message.text, self.access.key).encode(errors="replace").decode()
        cut_off = message.response_metadata.get("finish_reason") == "length"
        if cut_off and (not text.strip() or "<think" in text):
            thinking = min(8192, max(1024, 4 * request.dialect.thinking_tokens))
            self.dialect = replace(self.dialect, thinking_tokens=thinking)
        if (usage := message.usage_metadata) and usage["input_tokens"]:
            return Reply(text, cut_off, usage["input_tokens"], usage["output_tokens"], False)
        guess = request.max_tokens if cut_off else min(request.max_tokens, len(text) // 4 + 1)
        return Reply(text, cut_off, request.prompt_tokens * 3 // 4, guess, True)

    def adapt(self, request: Request, complaint: str) -> bool:
        """Changes the dialect to meet a server's complaint. False if nothing is left to change."""
        old = self.dialect
        if request.dialect != old:
            return True
        refused = {name for name in ("temperature", "seed") if name in complaint} - old.omitted
        if _TOO_LONG.search(complaint) and old.context > SMALLEST_CONTEXT:
            tried = request.prompt_tokens + request.max_tokens
            self.dialect = replace(old, context=max(SMALLEST_CONTEXT, tried * 7 // 8))
        elif old.limit_name == "max_tokens" and "max_tokens" in complaint:
            self.dialect = replace(old, limit_name="max_completion_tokens")
        elif refused:
            self.dialect = replace(old, omitted=old.omitted | refused)
        elif old.format in _NEXT_BEST and self.model.format is None:
            self.dialect = replace(old, format=_NEXT_BEST[old.format])
        return self.dialect != old


def _correction(call: Call) -> list[tuple[str, str]]:
    """Shows the model its reply, without the reasoning, and says what was wrong with it."""
    reply = clip(call.reply.rpartition("</think>")[2].strip(), LONGEST_QUOTED_REPLY)
    complaint = f"That reply cannot be used: {call.problem}. Answer the same question again."
    # Several providers refuse an empty turn.
    return [("assistant", reply or "(no reply)"), ("user", complaint)]


def _constraint(question: Question[Any], reply_format: ReplyFormat) -> dict[str, Any]:
    """Sent in the raw body: LangChain's own parsing raises on replies that we can still read."""
    if reply_format == "grammar":
        return {"grammar": f"root ::= {question.grammar()}"}
    if reply_format == "json_schema":
        schema = {"name": question.kind, "strict": True, "schema": forms.schema(question)}
        return {"response_format": {"type": "json_schema", "json_schema": schema}}
    return {"response_format": {"type": "json_object"}} if reply_format == "json_object" else {}
