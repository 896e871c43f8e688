"""Faults that any endpoint can have, on a scripted server."""

import asyncio
import contextlib

import pytest

from benchmarks.scripted import Response, ScriptedServer, completion, error
from graphville.minds.endpoints import pacing
from graphville.minds.endpoints.chat import most_tokens
from graphville.minds.endpoints.failures import Failure
from graphville.settings import Settings
from tests.minds.asking import RED, Asked, ColourOf, format_of, in_turn, red

KEY = "sk-secret-0123456789"
PAGE = "<html><body>Bad gateway</body></html>"


@pytest.mark.parametrize(
    ("response", "outcomes"),
    [
        (completion(f"Sure! Here it is:\n\n{RED}\n\nHope that helps!"), ["ok"]),
        (completion(f"```json\n{RED}\n```"), ["ok"]),
        (completion(f'<think>Maybe {{"colour": "grey"}}? No.</think>\n{RED}'), ["ok"]),
        (completion(None), ["retry", "ok"]),
        (completion('{"colour": "grey"} and', "length"), ["retry", "ok"]),
        (completion("I'm sorry, but I can't help with that."), ["retry", "ok"]),
        (completion('{"colour": "purple"}'), ["retry", "ok"]),
        (Response(PAGE), ["error", "ok"]),
        (Response(PAGE, 502), ["error", "ok"]),
        (Response({"choices": []}), ["error", "ok"]),
        (error(429, "Slow down"), ["error", "ok"]),
        (error(500, "Oops"), ["error", "ok"]),
    ],
)
def test_a_faulty_reply_is_understood_or_asked_again(server, response, outcomes):
    server.script = in_turn(response)
    asked = Asked(server)
    assert (asked.colours, asked.outcomes) == (["red"], outcomes)


def test_missing_usage_is_estimated_and_marked(server):
    server.script = lambda request: completion(RED, usage=False)
    [call] = Asked(server).calls
    assert call.tokens_estimated
    assert min(call.prompt_tokens, call.completion_tokens) > 0


def test_the_rule_answers_after_three_attempts(server):
    server.script = lambda request: completion("Who knows?")
    asked = Asked(server)
    assert (asked.colours, asked.outcomes) == (["grey"], ["retry", "retry", "fallback"])


@pytest.mark.parametrize(
    ("response", "why"),
    [
        (completion("Who knows?"), "10 replies in a row were unusable"),
        (error(500, "Oops"), "HTTP 500"),
        (Response(PAGE), "not what the API sends"),
        (Response(PAGE, delay=600), "no reply in time"),
    ],
)
def test_a_useless_endpoint_is_given_up_on(server, response, why):
    server.script = lambda request: response
    assert why in Asked(server, 5, patience=0.05, timeout=0.1 if response.delay else 30).stop


def test_by_default_a_silent_endpoint_is_given_up_on_within_a_minute(monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(pacing.time, "monotonic", lambda: clock[0])
    monkeypatch.setattr(pacing, "LONGEST_BACK_OFF", 8.0)
    pace = pacing.Pacing(8, Settings().patience, timeout=None)
    with pytest.raises(Failure, match="keeps failing"):
        for _ in range(100):
            clock[0] += pace.pause()
            waited = pace.timeout()
            clock[0] += waited
            pace.failed(Failure("passing", "silence", overloaded=True), waited)
    assert 30 <= clock[0] <= 40


@pytest.mark.parametrize(
    ("response", "remedy"),
    [
        (error(401, f"Incorrect API key provided: {KEY}"), "Set OPENAI_API_KEY"),
        (error(400, "API key not valid. Please pass a valid API key."), "Set OPENAI_API_KEY"),
        (error(404, "model 'x' not found"), "Check --model"),
        (error(400, "Model Not Exist"), "Check --model"),
        (error(402, "Insufficient Balance"), "out of credit"),
        (error(429, "Later", **{"Retry-After": "3600"}), "60 minutes"),
    ],
)
def test_a_hopeless_error_stops_the_run_at_once(server, monkeypatch, response, remedy):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server.script = lambda request: response
    stop = Asked(server).stop
    assert remedy in stop
    assert KEY not in stop
    assert len(server.requests) == 1


def test_retry_after_is_honoured(server):
    server.script = in_turn(error(429, "Slow down", **{"Retry-After": "0.3"}))
    Asked(server)
    assert server.requests[1]["received"] - server.requests[0]["received"] >= 0.3


def test_concurrency_grows_with_replies_and_halves_under_a_rate_limit():
    async def at_once(pace):
        entered = []

        async def hold():
            async with pace.slot():
                entered.append(await asyncio.sleep(0))
                await asyncio.Event().wait()

        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(*(hold() for _ in range(20))), 0.1)
        return len(entered)

    async def limits():
        pace = pacing.Pacing(8, patience=40, timeout=None)
        first = await at_once(pace)
        for _ in range(20):
            pace.replied(0.1)
        grown = await at_once(pace)
        pace.failed(Failure("limited", "busy", overloaded=True), 0.1)
        return first, grown, await at_once(pace)

    assert asyncio.run(limits()) == (2, 8, 4)


def test_a_server_that_enforces_grammars_is_sent_them(server):
    server.script = in_turn(completion("graphville"))
    Asked(server, format=None)
    assert server.requests[1]["grammar"].startswith("root ::=")


def test_a_server_that_ignores_grammars_is_sent_a_schema(server):
    server.script = in_turn(completion("Hello!"))
    Asked(server, format=None)
    assert format_of(server.requests[1]) == "json_schema"


def test_parameters_that_a_reasoning_model_refuses_are_dropped(server):
    def fussy(request):
        if "max_tokens" in request:
            return error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.")
        return error(400, "Unsupported value: 'temperature'") if "temperature" in request else red()

    server.script = fussy
    assert Asked(server, 3, concurrency=1).outcomes == ["error", "error", "ok", "ok", "ok"]


LONG = [ColourOf(thing="a rose", memories=tuple(f"Memory {n} of many." for n in range(300)))]


def size(request):
    return (
        most_tokens([(m["role"], m["content"]) for m in request["messages"]])
        + request["max_tokens"]
    )


def test_the_context_is_never_overrun(server):
    server.script = red
    Asked(server, LONG, context=1024)
    assert 1000 < size(server.requests[0]) <= 1024


def test_a_smaller_context_than_was_set_is_found_out(server):
    server.script = lambda r: error(400, "context length exceeded") if size(r) > 1000 else red()
    asked = Asked(server, LONG)
    assert asked.colours == ["red"]
    assert len(asked.calls) < 10


@pytest.mark.parametrize(
    ("setting", "cap", "unit"),
    [("max_calls", 7, "calls"), ("max_tokens", 600, "tokens"), ("max_usd", 0.001, "usd")],
)
def test_a_budget_counts_the_calls_in_flight(server, setting, cap, unit):
    server.script, server.latency = red, 0.01
    asked = Asked(server, 30, prices={"prompt": 1, "completion": 2}, **{setting: cap})
    assert cap / 2 < getattr(asked.spent, unit) <= cap
    assert asked.spent.calls == len(server.requests)
    assert f"higher --{setting.replace('_', '-')}" in asked.stop


def test_a_question_goes_where_it_is_routed(server):
    with ScriptedServer(red) as other:
        models = {"strong": {"base_url": other.url, "model": "big", "format": "text"}}
        assert Asked(server, models=models, routes={"colour": "strong"}).colours == ["red"]
        assert Asked(server, models=models, routes={"colour": "rule"}).colours == ["grey"]
    assert [request["model"] for request in other.requests] == ["big"]
    assert not server.requests
