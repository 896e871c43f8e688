"""A key is sent to its own host, and is kept nowhere."""

import json
from pathlib import Path

import pytest

from benchmarks.scripted import Response, ScriptedServer, error
from graphville import keys
from graphville.errors import InputError
from graphville.lab.experiments import towns
from graphville.lab.experiments.schema import Condition
from graphville.minds.embedders.embedder import Embedder
from graphville.minds.endpoints.access import embedder_key_name, key_name_for
from graphville.runs.storage.log import RunLog
from graphville.settings import OPENAI_URL, resolve
from tests.minds.asking import Asked, in_turn, red
from tests.towns import lane, lived

KEY = "sk-secret-0123456789"
PLAIN = "0123456789abcdef"


@pytest.fixture(autouse=True)
def forget(monkeypatch):
    """Call it to be as a new process is."""
    monkeypatch.setattr(keys, "_hidden", {})
    return keys._hidden.clear


def holding(folder, secret):
    return [p for p in Path(folder).rglob("*") if p.is_file() and secret.encode() in p.read_bytes()]


@pytest.mark.parametrize(
    "body",
    [
        {"api_key": PLAIN},
        {"apiKey": "1234567890123456"},
        {"data_sources": [{"authentication": {"type": "api_key", "key": PLAIN}}]},
        {"extra_headers": {"Authorization": f"Bearer {PLAIN}"}},
        {"user": f"me {KEY}"},
    ],
)
def test_a_key_in_extra_body_is_sent_but_not_held(server, body):
    server.script = in_turn(error(500, f"You sent {json.dumps(body)}"))
    asked = Asked(server, extra_body=body)
    assert body.items() <= server.requests[-1].items()
    assert "123456789" not in f"{asked.settings!r} {asked.settings.model_dump_json()} {asked.calls}"


def test_ordinary_switches_and_addresses_are_left_alone():
    body = {"max_tokens": 9, "prompt_cache_key": "town", "eos_token": "</s>", "stop": ["END"]}
    url = "https://gateway.example/v1/0123456789abcdef0123456789abcdef/My-GPT4o-Deployment"
    settings = resolve({"base_url": url, "extra_body": body})
    assert (settings.base_url, settings.extra_body) == (url, body)


@pytest.mark.parametrize("url", ["http://me:{}@h/v1", "http://h/v1?key={}", "http://me:{}/x@h"])
def test_an_address_with_a_password_is_refused_without_quoting_it(url):
    with pytest.raises(InputError) as refusal:
        resolve({"base_url": url.format(KEY)})
    assert KEY not in str(refusal.value)


def test_a_run_never_holds_a_key_and_asks_for_it_on_resume(cli, server, forget):
    paths, respond = [], server.respond
    server.respond = lambda path, request: paths.append(path) or respond(path, request)
    url = server.url.replace("/v1", f"/{KEY}/v1")
    Path("s.yaml").write_text(f"{{base_url: '{url}', extra_body: {{api_key: '{PLAIN}'}}}}")
    flags = ("--embedder", "lexical", "--max-calls", 2, "--settings", "s.yaml")
    said = [cli("run", "--out", "run", "--hours", 0.2, *flags, expect=3)]
    forget()
    said += [cli("resume", "run", "--max-calls", 4, expect=2)]
    assert "Give extra_body again" in said[-1].err
    said += [cli("resume", "run", "--max-calls", 4, "--settings", "s.yaml", expect=3)]
    assert paths == [f"/{KEY}/v1/chat/completions"] * 4
    assert {request["api_key"] for request in server.requests} == {PLAIN}
    assert not holding("run", KEY) + holding("run", PLAIN)
    assert KEY not in repr(said)
    assert PLAIN not in repr(said)


def test_a_run_that_was_stored_with_a_key_resumes_and_never_shows_it(cli, server, forget):
    flags = ("--base-url", server.url, "--embedder", "lexical", "--max-calls", 1)
    cli("run", "--out", "run", "--hours", 0.2, *flags, expect=3)
    with RunLog.open(Path("run"), write=True) as log:
        log.put(settings=log.get("settings") | {"extra_body": {"api_key": PLAIN}})
    for calls in (2, 3):
        forget()
        said = cli("resume", "run", "--max-calls", calls, "--json", expect=3)
        assert (len(server.requests), server.requests[-1]["api_key"]) == (calls, PLAIN)
        assert PLAIN not in repr(said)


def test_the_chat_key_does_not_go_to_another_hosts_embedder(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with ScriptedServer() as other:
        settings = resolve({"base_url": server.url, "embedder": "e", "embedder_url": other.url})
        Embedder(settings).compute(["a"])
        monkeypatch.setenv("GRAPHVILLE_EMBEDDER_KEY", "its-own")
        Embedder(settings).compute(["a"])
    assert other.keys == {"Bearer none", "Bearer its-own"}


def test_the_chat_key_does_not_go_to_a_routed_model_on_another_host(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with ScriptedServer(lambda request: error(401, "Who are you?")) as other:
        asked = Asked(server, models={"big": {"base_url": other.url}}, routes={"colour": "big"})
    assert other.keys == {"Bearer none"}
    assert "Set GRAPHVILLE_BIG_KEY" in asked.stop


@pytest.mark.parametrize(
    ("main", "other", "shares"),
    [
        ({"base_url": "https://a.example/v1"}, "https://a.example/other/v1", True),
        ({"base_url": "https://a.example/v1"}, "http://a.example/v1", False),
        ({"base_url": "https://a.example/v1"}, OPENAI_URL, False),
        ({"mind": "openai"}, "https://a.example/v1", False),
        ({"base_url": "http://localhost:11434/v1"}, OPENAI_URL, True),
        ({"mind": "rules"}, "https://a.example/v1", True),
    ],
)
def test_who_shares_the_usual_key(main, other, shares):
    routed = resolve(main, {"models": {"m": {"base_url": other}}, "routes": {"speak": "m"}})
    assert (key_name_for(routed.models["m"], routed) == "OPENAI_API_KEY") == shares
    assert (embedder_key_name(resolve(main, {"embedder_url": other})) == "OPENAI_API_KEY") == shares


def test_a_key_in_the_body_does_not_follow_a_redirect(server):
    with ScriptedServer(red) as other:
        server.script = lambda r: Response({}, 307, {"Location": f"{other.url}/chat/completions"})
        assert "it has moved" in Asked(server, extra_body={"api_key": PLAIN}).stop
    assert not other.requests


def test_the_doctor_does_not_send_the_chat_key_to_a_routed_model(cli, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server.script = lambda request: error(401, "Who are you?")
    with ScriptedServer(server.script) as other:
        routed = {"models": {"big": {"base_url": other.url}}, "routes": {"speak": "big"}}
        Path("s.yaml").write_text(json.dumps({"base_url": server.url, **routed}))
        cli("doctor", "--settings", "s.yaml", expect=2)
        monkeypatch.setenv("GRAPHVILLE_BIG_KEY", "its-own")
        cli("doctor", "--settings", "s.yaml", expect=2)
    assert (server.keys, other.keys) == ({f"Bearer {KEY}"}, {"Bearer none", "Bearer its-own"})


@pytest.fixture
def stored_with_keys(cli):
    """A run whose settings hold keys, as those that 0.1.0 wrote may."""
    with RunLog.open(lived(Path("run"), lane(), 0.2), write=True) as log:
        secrets = {"base_url": f"http://localhost/{KEY}/v1", "extra_body": {"api_key": PLAIN}}
        settings = log.get("settings") | secrets
        log.put(settings=settings, earlier_settings=[[1, settings]])
    assert holding("run", KEY) and holding("run", PLAIN)
    return Path("run")


def test_a_fork_does_not_inherit_a_stored_key(cli, stored_with_keys):
    cli("fork", stored_with_keys, "fork")
    assert not holding("fork", KEY) + holding("fork", PLAIN)
    assert cli("resume", "fork", "--hours", 0.2, "--json").json["finished"]


def test_an_experiments_condition_does_not_keep_a_key_in_its_earlier_settings(stored_with_keys):
    with RunLog.open(stored_with_keys, write=True) as log:
        towns._apply_condition(log, log.setup, Condition())
        [(_, earlier)] = log.get("earlier_settings")
    assert earlier["extra_body"]["api_key"].startswith("hidden-key-")
    assert KEY not in earlier["base_url"]
