"""Builds requests for one chat endpoint, and sends them through langchain-openai."""

import asyncio
import sys
import warnings
from collections import Counter
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from dataclasses import dataclass, replace
from typing import Any

import openai
from langchain_core.outputs import ChatResult
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from graphville import keys
from graphville.minds import forms, odds
from graphville.minds.endpoints.access import Access
from graphville.minds.endpoints.dialect import (
    CHANCES,
    SMALLEST_CONTEXT,
    Dialect,
    Rejections,
    chances_lost,
)
from graphville.minds.endpoints.failures import ErrorInReply, Failure, classify
from graphville.minds.endpoints.replies import Reply, Usage, read_reply
from graphville.minds.journal import Call
from graphville.minds.question import Question, Unusable
from graphville.settings import DEFAULT_CONTEXT, OPENAI_URL, Model, ReplyFormat
from graphville.text.chinese.words import HAN
from graphville.text.words import clip

LONGEST_QUOTED_REPLY = 400
COMPLAINT = "That reply cannot be used"
# Under these names, `extra_body` may set the length of a reply.
LIMIT_NAMES = ("max_tokens", "max_completion_tokens", "max_output_tokens", "n_predict")

# When a schema is rejected, LangChain advises on a method of its own that we don't use.
warnings.filterwarnings("ignore", "(?s).*with_structured_output", module="langchain_openai")


@dataclass(frozen=True)
class Request:
    """`most` is the most that it should cost. `may_grow` says whether its limit could be higher."""

    question: Question[Any]
    dialect: Dialect
    format: ReplyFormat
    prompt: str
    chat: list[tuple[str, str]]
    body: dict[str, Any]
    most: Usage
    may_grow: bool


def most_tokens(chat: list[tuple[str, str]]) -> int:
    """Errs high: English runs at about four bytes a token, and Chinese at three or more."""
    return 16 + sum(len(text.encode()) // 3 + 6 for _, text in chat)


def was_cut(chat: list[tuple[str, str]], counted: int, most_counted: int) -> bool:
    """Whether a server read less than it was sent. Without its tokenizer, that shows as fewer
    tokens than there were words, or as a count that just fills a usual context, and that no
    prompt has passed."""
    text = " ".join(text for _, text in chat)
    fewest = min(len(text.split()), len(text) // 5) + len(HAN.findall(text)) // 4
    fills_a_context = counted >= most_counted and any(
        -1 <= counted - 2**power <= 2 for power in range(11, 16)
    )
    is_short = counted < fewest or (fills_a_context and counted < len(text.encode()) / 4)
    return is_short and counted >= SMALLEST_CONTEXT - 1


class Endpoint:
    # Whether `turn` holds requests back, so that any number may wait there from the start.
    has_own_queue = False
    # Whether a reply is sure to be no longer than its limit, reasoning included.
    keeps_limits = False

    def __init__(self, model: Model, access: Access, reply_format: ReplyFormat) -> None:
        self.model = model
        self.access = access
        self.name = f"The endpoint {access.url}"
        # OpenAI refuses a prompt that is too long.
        self._may_cut_prompts = access.url != OPENAI_URL
        # A hosted model's window is far larger than our default, until the server says otherwise.
        ceiling = sys.maxsize if model.context == DEFAULT_CONTEXT else model.context
        self.dialect = Dialect(reply_format, model.context, ceiling)
        self.accepted: Counter[ReplyFormat] = Counter()
        self._most_counted, self._takes_logprobs = 0, False
        self._extra_body = keys.reveal(model.extra_body, "extra_body")
        options = access.http_options(body_has_key=self._extra_body != model.extra_body)
        self._http = openai.DefaultAsyncHttpxClient(**options)
        self._chat = _WholeReplies(
            model=model.name,
            base_url=access.base_url,
            api_key=SecretStr(access.key),
            default_query=access.query,
            default_headers=access.headers,
            max_retries=0,
            use_responses_api=False,
            http_async_client=self._http,
            http_socket_options=(),
        )

    async def close(self) -> None:
        await self._http.aclose()

    async def slots(self) -> int | None:
        """How many requests a llama.cpp server works on at once. Others don't say."""
        url = f"{self.access.base_url.removesuffix('/v1')}/props"
        client = self._chat.root_async_client.with_options(timeout=3)
        try:
            slots = (await client.get(url, cast_to=object))["total_slots"]
        except (openai.APIError, LookupError, TypeError, ValueError):
            return None
        return slots if isinstance(slots, int) and slots > 0 else None

    def request(
        self, question: Question[Any], seed: int, unusable: list[Call], rejections: Rejections
    ) -> Request:
        """Drops memories from the prompt until it fits the context with room for the reply.
        `unusable` holds the earlier replies to this question."""
        dialect, retries = self.dialect, len(unusable)
        reply_format = dialect.format_after(rejections) or "text"
        terse = reply_format == "grammar"
        wanted = question.reply_limit() * (1 if terse else 3)
        correction = _correction(unusable[-1]) if unusable else []
        # Without a schema, only the examples show the form.
        helped = self.model.props != "none" or reply_format != "json_schema"
        chat = forms.messages(question, terse, helped)
        while most_tokens(chat + correction) + wanted > dialect.context and (
            shorter := question.shortened()
        ):
            question, chat = shorter, forms.messages(shorter, terse, helped)
        prompt = chat[-1][1]
        if most_tokens(chat + correction) + question.reply_limit() <= dialect.context:
            chat += correction
        if not dialect.has_system_role:
            (_, instruction), (role, first), *rest = chat
            chat = [(role, f"{instruction}\n\n{first}"), *rest]
            prompt = prompt if question.examples else chat[0][1]
        length = most_tokens(chat)
        if length + question.reply_limit() > dialect.context:
            raise Failure(
                "fatal",
                f"a '{question.kind}' question does not fit a context of {dialect.context} tokens. "
                "Give the model a larger one, and say so in the setting `context`",
            )
        room, theirs = dialect.ceiling - length, self._limit_in_extra_body()
        answer = min(dialect.context - length, wanted * (1 + retries))
        limit = theirs or min(room, answer + dialect.thinking_tokens)
        sampling = {"temperature": self._temperature(question, retries), "seed": seed}
        sampling |= odds.PARAMETERS if isinstance(question, odds.Weighed) else {}
        body = {name: value for name, value in sampling.items() if name not in dialect.omitted}
        body |= {dialect.limit_name: limit, **_constraint(question, reply_format)}
        replies = n if isinstance(n := self._extra_body.get("n"), int) and n > 0 else 1
        most = Usage(length, limit * replies, estimated=True)
        may_grow = (
            not theirs and limit < room and dialect.thinking_longer() > dialect.thinking_tokens
        )
        body |= self._extra_body
        return Request(question, dialect, reply_format, prompt, chat, body, most, may_grow)

    def turn(self, request: Request) -> AbstractAsyncContextManager[Request]:
        """Waits until the server has room for the request, which may then say where."""
        return nullcontext(request)

    async def send(self, request: Request, timeout: float) -> Reply:
        try:
            async with asyncio.timeout(timeout):
                # No callbacks: the call's config must not tie it to a graph's stream or tracer.
                message = await self._chat.ainvoke(
                    request.chat, {"callbacks": []}, extra_body=request.body
                )
            body = message.additional_kwargs["body"]
            reply = read_reply(body, message.text, request.most, request.format == "grammar")
        except Exception as error:  # A body that isn't a completion raises almost anything.
            failure = classify(error, self.model.name, self.access, bool(self.accepted))
            if failure.nature != "cut off":
                raise failure from None
            reply = Reply(usage=request.most, cut_off=True)
        self._note_accepted(request.format)
        self._takes_logprobs |= "logprobs" in request.body
        text = keys.scrub(reply.text, self.access.key).encode(errors="replace").decode()
        if isinstance(question := request.question, odds.Weighed) and not reply.cut_off:
            with suppress(Unusable):
                text = question.with_odds(text, body["choices"][0].get("logprobs"))
        return replace(reply, text=text)

    def shorten_if_cut(self, request: Request, usage: Usage) -> bool:
        """Ollama drops what does not fit, the question's examples or even its instruction."""
        self._most_counted = max(self._most_counted, usage.prompt * (not usage.estimated))
        if usage.estimated or not (
            self._may_cut_prompts and was_cut(request.chat, usage.prompt, self._most_counted)
        ):
            return False
        # Our own count errs high by about an eighth.
        self.dialect = self.dialect.within(usage.prompt * 9 // 8)
        return self.dialect.context < request.dialect.context

    def think_longer(self, request: Request) -> None:
        tokens = max(self.dialect.thinking_tokens, request.dialect.thinking_longer())
        self.dialect = replace(self.dialect, thinking_tokens=tokens)

    def adapt(self, request: Request, complaint: str, rejections: Rejections) -> bool:
        """Meets a server's complaint. False if there is no other way to put this question."""
        tried = request.most.prompt + request.most.completion
        self.dialect = self.dialect.adapted_to(complaint, tried)
        if "temperature" in self.dialect.omitted and self.model.temperature is not None:
            raise Failure("fatal", "this model takes no such `temperature`. Leave that setting out")
        if request.dialect.adapted_to(complaint, tried) != request.dialect:
            return True
        rejections[request.format] += chances_lost(complaint)
        following = self.dialect.format_after(rejections)
        if following is not None and self.model.format in (None, following):
            return True
        if "logprobs" not in request.body or self._takes_logprobs or "logprobs" in self._extra_body:
            return False
        # A server that gives no reason may be refusing to give probabilities.
        self.dialect = replace(self.dialect, omitted=self.dialect.omitted | {*odds.PARAMETERS})
        rejections.clear()
        return True

    def _temperature(self, question: Question[Any], retries: int) -> float:
        """One that the user has set is a condition of a study, so it holds for retries too."""
        if self.model.temperature is not None:
            return self.model.temperature
        # Asking again at temperature 0 would only buy the same reply.
        return min(1, question.temperature + 0.2 * retries)

    def _note_accepted(self, reply_format: ReplyFormat) -> None:
        """Gives up a format only if it has never worked, and has failed for several questions."""
        self.accepted[reply_format] += 1
        if not self.accepted[self.dialect.format] and self.accepted[reply_format] >= CHANCES:
            self.dialect = replace(self.dialect, format=reply_format)

    def _limit_in_extra_body(self) -> int | None:
        """To a server, -1 or null means as many as fit."""
        given = [self._extra_body[name] for name in LIMIT_NAMES if name in self._extra_body]
        unlimited = self.model.context
        limits = [int(n) if isinstance(n, int | float) and n >= 1 else unlimited for n in given]
        return max(limits, default=None)


class _WholeReplies(ChatOpenAI):
    """Keeps the body, since LangChain drops reasoning fields and raises on odd token counts."""

    def _create_chat_result(self, response: Any, generation_info: Any = None) -> ChatResult:
        body = response if isinstance(response, dict) else response.model_dump(warnings=False)
        if body.get("error"):
            raise ErrorInReply(body["error"])
        choice = body["choices"][0]
        if choice.get("error") or choice.get("finish_reason") == "error":
            raise ErrorInReply(choice.get("error") or "the provider failed in mid-reply")
        # A filtered reply may have no message.
        message = choice.get("message") or {"role": "assistant"}
        result = super()._create_chat_result({"choices": [{"message": message}]}, generation_info)
        result.generations[0].message.additional_kwargs["body"] = body
        return result


def _correction(call: Call) -> list[tuple[str, str]]:
    """Shows the model its reply, without the reasoning, and says what was wrong with it."""
    reply = clip(call.reply.rpartition("</think>")[2].strip(), LONGEST_QUOTED_REPLY)
    again = "Answer the same question again, with the answer alone and no apology."
    complaint = f"{COMPLAINT}: {call.problem}. {again}"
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
