"""What a call is booked at, and that a cap holds whatever the server reports."""

from dataclasses import replace

import pytest

from benchmarks.scripted import Response
from graphville.commands.options import settings_given
from graphville.runs.storage.journal import LogJournal
from graphville.runs.storage.log import RunLog
from tests.minds.asking import Asked, in_turn, red, reply, things

# A dollar for each token of the prompt, and ten for each of the completion.
PRICES = {"prompt": 1e6, "completion": 1e7}


def usage(prompt, completion, **more):
    return {"prompt_tokens": prompt, "completion_tokens": completion, **more}


@pytest.mark.parametrize(
    ("reported", "completion"),
    [
        (usage(50, 8, total_tokens=958), 908),
        (
            usage(50, 908, total_tokens=958, completion_tokens_details={"reasoning_tokens": 900}),
            908,
        ),
        (usage(50, 8), 8),
    ],
)
def test_hidden_reasoning_is_counted_once(server, reported, completion):
    server.script = lambda request: reply(usage=reported)
    [call] = Asked(server, prices=PRICES).calls
    assert (call.completion_tokens, call.cost_usd) == (completion, 50 + 10 * completion)
    assert not call.tokens_estimated


def test_a_call_that_timed_out_is_booked_at_the_most_it_could_cost(server):
    server.script = in_turn(Response(red().body, delay=600))
    asked = Asked(server, prices=PRICES, timeout=0.5)
    lost = asked.calls[0]
    assert (lost.outcome, lost.tokens_estimated) == ("error", True)
    assert lost.completion_tokens == server.requests[0]["max_tokens"]
    assert lost.cost_usd == lost.prompt_tokens + 10 * lost.completion_tokens
    assert asked.spent.usd == sum(call.cost_usd for call in asked.calls)


@pytest.mark.parametrize(
    "cached", [{"prompt_tokens_details": {"cached_tokens": 40}}, {"prompt_cache_hit_tokens": 40}]
)
def test_cached_input_has_its_own_price(server, cached):
    server.script = lambda request: reply(usage=usage(50, 8, **cached))
    flags = settings_given({"prices": "1000000,10000000,250000"})
    assert Asked(server, **flags).spent.usd == 10 + 40 * 0.25 + 80
    assert Asked(server, prices=PRICES).spent.usd == 50 + 80


@pytest.mark.parametrize("name", ["max_tokens", "max_completion_tokens", "n_predict"])
def test_the_cap_holds_when_extra_body_sets_the_limit(server, name):
    server.script = lambda request: reply(usage=usage(50, request[name]))
    asked = Asked(server, 8, extra_body={name: 1000}, max_tokens=2500)
    assert "budget is spent" in asked.stop
    assert asked.spent.tokens == 2100


def test_the_cap_allows_for_reasoning_that_ignores_the_limit(server):
    server.script = lambda request: reply(usage=usage(50, 8, total_tokens=1000))
    assert Asked(server, 8, max_tokens=4500).spent.tokens == 4000


@pytest.mark.parametrize("reasoning", [[3000] * 8, [900, 2100, 300, 2900, 1500, 3100, 700, 2600]])
@pytest.mark.parametrize("probed", [False, True])
def test_hidden_reasoning_does_not_pass_the_cap_in_the_first_calls(server, reasoning, probed):
    bills = [reply(usage=usage(50, 8, total_tokens=58 + n)) for n in reasoning * 3]
    server.script, server.latency = in_turn(*[red()] * probed, *bills), 0.02
    asked = Asked(server, 24, max_tokens=10_000, format=None if probed else "json_schema")
    assert 5000 < asked.spent.tokens <= 10_000
    assert server.busiest == 1 or reasoning[0] < 1000


def test_a_cap_that_is_far_off_does_not_slow_the_run(server):
    server.script, server.latency = red, 0.05
    assert Asked(server, 24, max_tokens=10_000).stop is None
    assert server.busiest > 2


@pytest.mark.parametrize(
    "reported",
    [
        usage(50, 8, prompt_tokens_details={"cache_write_tokens": 40}),
        usage(50, 8, cache_creation_input_tokens=40),
        usage(10, 8, cache_creation_input_tokens=40),
        usage(10, 8, cache_creation_input_tokens=40, total_tokens=58),
    ],
)
def test_writing_to_the_cache_has_its_own_price(server, reported):
    server.script = lambda request: reply(usage=reported)
    assert Asked(server, prices=PRICES).spent.usd == 10 + 40 * 1.25 + 80
    assert Asked(server, prices=PRICES | {"cache_write": 2e6}).spent.usd == 10 + 40 * 2 + 80


def test_a_call_in_flight_is_held_to_what_later_proves_to_be_its_cost(server):
    def second_is_slow(request):
        answer = reply(usage=usage(50, 8, total_tokens=1000))
        return replace(answer, delay=0.3 * (len(server.requests) == 2))

    server.script = second_is_slow
    assert Asked(server, 8, max_tokens=4500).spent.tokens == 4000


def test_prices_given_only_on_resume_cover_the_earlier_calls(server, tmp_path):
    server.script = red
    with RunLog.create(tmp_path / "log") as log:
        Asked(server, 20, LogJournal(log, write=True))
        journal = LogJournal(log, write=True)
        resumed = Asked(server, things(21), journal, prices=PRICES, max_usd=20 * 130 + 100)
        assert "budget is spent: $2600" in resumed.stop
        assert (len(server.requests), journal.spent().usd) == (20, 2600)


@pytest.mark.parametrize(
    "absurd",
    [
        usage(-5000, 8),
        usage(50, -5000),
        usage(50, 8, total_tokens=10**30),
        usage(10**9, 8),
        usage(1, 0),
        usage("many", [8]),
        usage(50, float("inf")),
    ],
)
def test_absurd_usage_is_replaced_by_the_most_that_a_call_could_cost(server, absurd):
    server.script = lambda request: reply(usage=absurd)
    asked = Asked(server, 30, max_tokens=1000)
    assert "budget is spent" in asked.stop
    assert 800 < asked.spent.tokens <= 1000
    assert {(call.outcome, call.tokens_estimated) for call in asked.calls} == {("ok", True)}


def test_more_cached_tokens_than_the_prompt_has_earn_no_refund(server):
    server.script = lambda request: reply(usage=usage(50, 8, prompt_cache_hit_tokens=10**6))
    assert Asked(server, prices=PRICES | {"cached": 0}).spent.usd == 130
