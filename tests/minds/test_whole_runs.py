"""What an endpoint's faults do to a whole run, whatever its residents ask."""

import random
from itertools import pairwise
from pathlib import Path

import pytest

from benchmarks.scripted import ScriptedServer, completion, error, sound
from tests.minds.asking import in_turn
from tests.towns import digest, lived

KEY = "sk-secret-0123456789"
HOURS = 0.5


@pytest.fixture
def run(cli, server):
    common = ["--base-url", server.url, "--embedder", "lexical", "--hours", HOURS]
    return lambda *flags, expect=0: cli(
        "run", "--out", "run", "--json", *common, *flags, expect=expect
    )


@pytest.fixture(scope="module")
def clean_digest(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clean") / "run"
    with ScriptedServer() as server:
        return digest(lived(folder, "cafe", HOURS, base_url=server.url, embedder="lexical"))


def sound_on_a_retry_too(request):
    """Answers the question, and not the correction that follows it."""
    is_retry = request["messages"][-1]["content"].startswith("That reply cannot be used")
    return sound({**request, "messages": request["messages"][:-2]} if is_retry else request)


def test_faults_that_pass_are_counted_and_leave_no_trace(run, server, clean_digest):
    faults = [completion("{", "length"), error(500, "Oops"), error(429, "Slow down"), None]
    dice, spared = random.Random(0), set()

    def unreliable(request):
        question = str(request["messages"])
        is_first = question not in spared and "cannot be used" not in question
        spared.add(question)
        return (is_first and dice.choice(faults)) or sound_on_a_retry_too(request)

    server.script = in_turn(completion("Hello"), faults[0], faults[1], then=unreliable)
    report = run("--concurrency", 1).json
    assert (report["digest"], report["model"]["calls"]) == (clean_digest, len(server.requests))
    assert min(report["model"]["retries"], report["model"]["errors"]) > 0


@pytest.mark.parametrize("response", [completion("{"), error(500, "Oops")], ids=["junk", "dead"])
def test_a_useless_endpoint_stops_the_run_and_a_good_one_finishes_it(
    run, cli, server, clean_digest, response
):
    server.script = lambda request: response
    Path("settings.yaml").write_text("attempts: 10")
    run("--patience", 0.1, "--settings", "settings.yaml", expect=3)
    with ScriptedServer() as other:
        report = cli("resume", "run", "--base-url", other.url, "--json").json
    assert (report["digest"], report["model"]["fallbacks"]) == (clean_digest, 0)


def test_a_fallback_is_announced(run, server):
    server.script = in_turn(completion("Hello"), error(400, "Content Exists Risk"), then=sound)
    assert "The rule answered" in run().err


def test_the_key_is_sent_and_never_kept(run, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    echoes = error(500, f"bad {KEY}"), completion(KEY), completion(f"{{{KEY}")
    server.script = in_turn(*echoes, then=sound_on_a_retry_too)
    result = run("--keep-checkpoints")
    assert server.keys == {f"Bearer {KEY}"}
    assert KEY not in result.out + result.err
    assert not [p for p in Path("run").rglob("*") if p.is_file() and KEY.encode() in p.read_bytes()]


def test_a_budget_stops_the_run_and_a_higher_one_finishes_it_without_paying_twice(
    run, cli, server, clean_digest
):
    assert run("--max-calls", 3, expect=3).json["model"]["calls"] == len(server.requests) == 3
    report = cli("resume", "run", "--max-calls", 3000, "--prices", "1,2", "--json").json
    assert report["digest"] == clean_digest
    assert report["model"]["cost_usd"] == pytest.approx(len(server.requests) * 66e-6)
    assert not any(a == b for a, b in pairwise(sorted(r["seed"] for r in server.requests)))


def test_a_money_cap_needs_prices(run):
    assert "--prices" in run("--max-usd", 1, expect=2).err


def test_the_environment_names_the_endpoint(cli, server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    cli("run", "--mind", "openai", "--embedder", "lexical", "--hours", 0.1)
    assert server.requests


def test_a_remote_embedder_is_asked_once_for_each_text_and_cannot_be_swapped(cli, server):
    remote = ("--embedder", "e", "--embedder-url", server.url)
    cli("run", "--out", "run", "--mind", "rules", "--hours", HOURS, *remote)
    cli("resume", "run", "--hours", HOURS)
    cli("replay", "run")
    assert len(server.embedded) == len(set(server.embedded)) > 20
    assert "embedder cannot change" in cli("resume", "run", "--embedder", "lexical", expect=2).err
