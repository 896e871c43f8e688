"""Faults and quirks of endpoints, on a scripted server."""

import asyncio
import contextlib
import random
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pytest

from benchmarks import scripted
from benchmarks.scripted import POISON, ScriptedServer, completion, error, kind_of
from graphville.minds.endpoints import pacing
from graphville.minds.endpoints.chat import most_tokens
from graphville.runs.storage.log import RunLog
from graphville.settings import Settings
from tests.towns import digest, lived

KEY = "sk-secret-0123456789"


def uncorrected(request):
    """The request as it was before a retry added its two turns."""
    is_retry = request["messages"][-1]["content"].startswith("That reply cannot be used")
    return {**request, "messages": request["messages"][:-2]} if is_retry else request


def sound(request):
    return scripted.sound(uncorrected(request))


@pytest.fixture(autouse=True)
def hurried(monkeypatch):
    monkeypatch.setattr(pacing, "LONGEST_BACK_OFF", 0.01)


@pytest.fixture
def run(cli, server):
    def command(*flags, settings="", expect=0):
        Path("settings.yaml").write_text(
            f"patience: 20\n{settings}" if "patience" not in settings else settings
        )
        common = ["--base-url", server.url, "--embedder", "lexical", "--settings", "settings.yaml"]
        return cli("run", "--out", "run", "--json", *common, *flags, expect=expect)

    return command


@pytest.fixture(scope="module")
def clean_digest(tmp_path_factory):
    with ScriptedServer() as server:
        return digest(
            lived(
                tmp_path_factory.mktemp("clean") / "run",
                "cafe",
                base_url=server.url,
                embedder="lexical",
            )
        )


def poisoned():
    with RunLog.open(Path("run")) as log:
        return [
            line
            for tick in range(log.ticks)
            for line in log.history(tick).lines()
            if POISON in line
        ]


@pytest.mark.parametrize("fault", scripted.FAULTS)
def test_a_faulty_reply_is_understood_or_retried_and_leaves_no_trace(
    run, server, clean_digest, fault
):
    seen = Counter()

    def first_of_each_kind(request):
        seen[kind := kind_of(request)] += 1
        return (
            scripted.FAULTS[fault](request)
            if seen[kind] == 1 and kind != "probe"
            else sound(request)
        )

    server.script = first_of_each_kind
    report = run(*["--timeout", 1] * (fault == "hang")).json
    model = report["model"]
    assert report["digest"] == clean_digest
    assert model["calls"] == len(server.requests)
    assert bool(model["retries"]) == (fault in scripted.UNUSABLE)
    assert bool(model["errors"]) == (fault in scripted.ERRORS)
    assert bool(model["calls_without_usage"]) == (fault == "no usage")


def test_a_run_finishes_with_three_replies_in_ten_faulty(run, server):
    def unreliable(request):
        dice = random.Random(request["seed"])
        return (
            dice.choice(list(scripted.FAULTS.values()))(uncorrected(request))
            if dice.random() < 0.3
            else sound(request)
        )

    server.script = unreliable
    model = run("--profile", "paper", "--hours", 1.5, "--timeout", 1).json["model"]
    assert model["retries"] > 5
    assert model["errors"] > 5
    assert not poisoned()


def test_the_rule_answers_after_three_attempts_and_says_so(run, server):
    server.script = lambda request: (
        completion(POISON) if kind_of(request) == "react" else sound(request)
    )
    result = run()
    reactions = result.json["model"]["by_question"]["react"]
    assert (reactions["calls"], reactions["retries"], reactions["fallbacks"]) == (3, 2, 1)
    assert "The rule answered Isabella Rodriguez's 'react' question" in result.err
    assert not poisoned()


@pytest.mark.parametrize(
    ("fault", "why"),
    [
        ("refusal", "unusable"),
        ("only reasoning", "reasoning used up"),
        ("500", "HTTP 500"),
        ("429", "HTTP 429"),
        ("HTML", "not what the API sends"),
        ("hang", "no reply in time"),
    ],
)
def test_a_useless_endpoint_stops_the_run_and_a_good_one_finishes_it(
    run, cli, server, clean_digest, fault, why
):
    server.script = scripted.FAULTS[fault]
    assert why in run("--timeout", 0.3, settings="patience: 0.5", expect=3).err
    with ScriptedServer() as other:
        report = cli("resume", "run", "--base-url", other.url, "--timeout", 30, "--json").json
    assert (report["digest"], report["model"]["fallbacks"]) == (clean_digest, 0)


def test_by_default_a_silent_endpoint_is_given_up_on_within_a_minute(monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(pacing.time, "monotonic", lambda: clock[0])
    monkeypatch.setattr(pacing, "LONGEST_BACK_OFF", 8.0)
    pace, given_up = pacing.Pacing(8, Settings().patience, timeout=None), False
    while not given_up:
        clock[0] += pace.pause()
        waited = pace.timeout()
        clock[0] += waited
        given_up = pace.failed(waited, overloaded=True, retry_after=None)
    assert 30 <= clock[0] <= 40


@pytest.mark.parametrize(
    ("response", "remedy"),
    [
        (error(401, f"Incorrect API key provided: {KEY}"), "Set OPENAI_API_KEY"),
        (error(404, "model 'x' not found"), "Check --model"),
        (error(400, "Model Not Exist"), "Check --model"),
        (error(402, "Insufficient Balance"), "out of credit"),
        (error(429, "Later", **{"Retry-After": "3600"}), "60 minutes"),
    ],
)
def test_a_hopeless_error_stops_the_run_at_once(run, server, monkeypatch, response, remedy):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server.script = lambda request: response
    result = run(expect=3)
    assert remedy in result.err
    assert len(server.requests) == 1
    assert KEY not in result.out + result.err


def test_the_key_is_sent_and_never_kept(run, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    echoes = iter([error(500, f"bad {KEY}"), completion(KEY), completion(f"again {KEY}")])
    server.script = lambda request: next(echoes, None) or sound(request)
    result = run("--keep-checkpoints")
    assert server.keys == {f"Bearer {KEY}"}
    assert KEY not in result.out + result.err
    assert not [p for p in Path("run").rglob("*") if p.is_file() and KEY.encode() in p.read_bytes()]


def test_retry_after_is_honoured(run, server):
    limited = iter([error(429, "Slow down", **{"Retry-After": "0.4"})])
    server.script = lambda request: next(limited, None) or sound(request)
    run("--hours", 0.1)
    assert server.requests[1]["received"] - server.requests[0]["received"] >= 0.4


def test_concurrency_grows_with_replies_and_halves_under_a_rate_limit():
    async def at_once(pace):
        entered = []

        async def hold():
            async with pace.slot():
                entered.append(await asyncio.sleep(0))
                await asyncio.Event().wait()

        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(*(hold() for _ in range(20))), 0.2)
        return len(entered)

    async def limits():
        pace = pacing.Pacing(8, patience=40, timeout=None)
        first = await at_once(pace)
        for _ in range(20):
            pace.replied(0.1)
        grown = await at_once(pace)
        pace.failed(0.1, overloaded=True, retry_after=None)
        return first, grown, await at_once(pace)

    assert asyncio.run(limits()) == (2, 8, 4)


@pytest.mark.parametrize(
    ("refused", "used"),
    [
        ((), "json_schema"),
        (("json_schema",), "json_object"),
        (("json_schema", "json_object"), None),
    ],
)
def test_the_best_format_that_the_server_takes_is_used(run, server, clean_digest, refused, used):
    def form(request):
        return request.get("response_format", {}).get("type")

    server.script = lambda r: (
        error(400, "unavailable") if "grammar" in r or form(r) in refused else sound(r)
    )
    assert run().json["digest"] == clean_digest
    assert {form(request) for request in server.requests[-10:]} == {used}


def test_parameters_that_a_reasoning_model_refuses_are_dropped(run, server, clean_digest):
    def fussy(request):
        if "max_tokens" in request:
            return error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.")
        if "temperature" in request:
            return error(400, "Unsupported value: 'temperature'")
        return (
            sound(request) if request["max_completion_tokens"] > 1000 else completion("", "length")
        )

    server.script = fussy
    report = run().json
    assert report["digest"] == clean_digest
    assert report["model"]["retries"] <= 3


def size(request):
    return (
        most_tokens([(m["role"], m["content"]) for m in request["messages"]])
        + request["max_tokens"]
    )


def test_the_context_is_never_overrun(run, server):
    assert run("--profile", "paper", settings="context: 1024").json["reflections"]
    assert 900 < max(map(size, server.requests)) <= 1024


def test_a_smaller_context_than_was_set_is_found_out(run, server):
    server.script = lambda r: (
        error(400, "maximum context length exceeded") if size(r) > 1000 else sound(r)
    )
    assert run("--profile", "paper").json["model"]["errors"] < 10


@pytest.mark.parametrize(
    ("flag", "cap", "key"),
    [
        ("--max-calls", 7, "calls"),
        ("--max-tokens", 1500, "prompt_tokens"),
        ("--max-usd", 0.002, "cost_usd"),
    ],
)
def test_a_budget_stops_the_run_within_it_and_a_higher_one_finishes_it(
    run, cli, server, clean_digest, flag, cap, key
):
    server.latency = 0.02
    stopped = run(flag, cap, "--prices", "1,2", expect=3)
    assert 0 < stopped.json["model"][key] <= cap
    assert stopped.json["model"]["calls"] == len(server.requests)
    assert f"higher {flag}" in stopped.err
    assert cli("resume", "run", flag, cap * 1000, "--json").json["digest"] == clean_digest
    assert not any(a == b for a, b in pairwise(sorted(r["seed"] for r in server.requests)))


def test_a_money_cap_needs_prices(run):
    assert "--prices" in run("--max-usd", 1, expect=2).err


def test_each_kind_of_question_goes_where_it_is_routed(run, server):
    with ScriptedServer() as other:
        routes = "routes: {speak: strong, decompose: rule, importance: model}"
        run(settings=f"{routes}\nmodels: {{strong: {{base_url: '{other.url}', model: big}}}}")
    assert {(kind_of(r), r["model"]) for r in other.requests} == {
        ("probe", "big"),
        ("speak", "big"),
    }
    kinds = set(map(kind_of, server.requests))
    assert "importance" in kinds
    assert not kinds & {"speak", "decompose", "locate"}


def test_the_environment_names_the_endpoint(cli, server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    cli("run", "--mind", "openai", "--hours", 0.1)
    assert server.requests


def test_a_remote_embedder_is_asked_once_for_each_text_and_cannot_be_swapped(cli, server):
    cli(
        "run",
        "--out",
        "run",
        "--mind",
        "rules",
        "--hours",
        1,
        "--embedder",
        "e",
        "--embedder-url",
        server.url,
    )
    cli("resume", "run", "--hours", 1)
    cli("replay", "run")
    assert len(server.embedded) == len(set(server.embedded)) > 50
    assert "embedder cannot change" in cli("resume", "run", "--embedder", "lexical", expect=2).err
