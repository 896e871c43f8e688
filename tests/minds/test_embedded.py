"""A real model, SmolLM2-135M, on llama.cpp and through langchain-openai."""

import asyncio
import socket
import subprocess
import sys
from itertools import count

import psutil
import pytest

from graphville.minds.embedders.embedder import Embedder
from graphville.minds.journal import Origin, Scratch
from graphville.minds.local.embedded import Embedded
from graphville.minds.local.weights import weights
from graphville.minds.mind import Mind
from graphville.progress import Progress
from graphville.questions.header import Persona
from graphville.questions.secrets import Secrets
from graphville.settings import Settings

pytestmark = pytest.mark.slow

TINY = "HuggingFaceTB/SmolLM2-135M-Instruct"


def test_a_real_model_plans_and_its_run_replays_without_it(cli, monkeypatch):
    report = cli("run", "--model", TINY, "--hours", 0.3, "--out", "run", "--json").json
    plans = report["model"]["by_question"]["day_plan"]
    assert (report["mind"], report["finished"]) == ("embedded", True)
    assert plans["completion_tokens"] > 100
    assert plans["fallbacks"] < 3

    monkeypatch.delattr("graphville.minds.local.tuning.serve")
    assert cli("replay", "run", "--json").json["digest"] == report["digest"]


def servers():
    children = psutil.Process().children(recursive=True)
    return [p for p in children if p.is_running() and "minds.local.child" in str(p.cmdline())]


def test_a_killed_server_stops_the_run_which_resumes_and_replays(cli, monkeypatch):
    send, sent = Embedded.send, count(1)

    async def killing(self, request, timeout):
        if next(sent) == 5:
            (server,) = servers()
            server.kill()
        return await send(self, request, timeout)

    monkeypatch.setattr(Embedded, "send", killing)
    stopped = cli("run", "--model", TINY, "--steps", 1, "--out", "run", expect=3)
    assert "llama.cpp was killed" in stopped.err
    report = cli("resume", "run", "--json").json
    assert report["finished"]
    assert not servers()
    assert cli("replay", "run", "--json").json["digest"] == report["digest"]


def test_questions_asked_together_share_one_reading_of_their_examples(tmp_path, monkeypatch):
    file, usages, send = weights(TINY, Progress()), [], Embedded.send
    monkeypatch.setenv("GRAPHVILLE_CACHE", str(tmp_path))

    async def noting(self, request, timeout):
        reply = await send(self, request, timeout)
        usages.append((request.body["id_slot"], reply.usage.cached / reply.usage.prompt))
        return reply

    async def calls():
        settings = Settings(model=str(file), embedder="lexical")
        mind = Mind(settings, Scratch(), Embedder(settings))
        asked = [Secrets(who=Persona(name=n, short=n), facts=[f"{n} sails"]) for n in "ABCD"]
        await asyncio.gather(*(mind.ask(question, Origin(0)) for question in asked))
        await mind.close()

    monkeypatch.setattr(Embedded, "send", noting)
    asyncio.run(calls())
    assert len({slot for slot, _ in usages}) == 4
    assert min(cached for _, cached in usages) > 0.8
    assert len(list((tmp_path / "prefixes").iterdir())) == 1


def test_what_was_read_is_kept_for_the_next_run_and_may_be_damaged(tmp_path, monkeypatch):
    file = weights(TINY, Progress())
    monkeypatch.setenv("GRAPHVILLE_CACHE", str(tmp_path))

    async def calls():
        settings = Settings(model=str(file), embedder="lexical")
        mind = Mind(settings, Scratch(), Embedder(settings))
        mind.by_rule = lambda _: pytest.fail("The model did not answer.")
        try:
            await mind.ask(
                Secrets(who=Persona(name="Jo", short="Jo"), facts=["Jo sails"]), Origin(0)
            )
        finally:
            await mind.close()

    asyncio.run(calls())
    (prefix,) = (tmp_path / "prefixes").iterdir()
    saved = prefix.stat()
    asyncio.run(calls())
    assert prefix.stat().st_ino == saved.st_ino

    prefix.write_bytes(b"damaged")
    asyncio.run(calls())
    assert prefix.stat().st_size == saved.st_size


def test_a_file_that_is_no_model_is_named(cli, tmp_path):
    (tmp_path / "notes.gguf").write_text("hello")
    (tmp_path / "cut.gguf").write_bytes(b"GGUF\x03\x00\x00\x00")
    assert "not a GGUF file" in cli("run", "--model", "notes.gguf", expect=2).err
    assert "no file 'gone.gguf'" in cli("run", "--model", "gone.gguf", expect=2).err
    assert "could not load cut.gguf" in cli("run", "--model", "cut.gguf", expect=3).err


def test_an_unreachable_hub_is_named(tmp_path, monkeypatch):

    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{unused.getsockname()[1]}")
        monkeypatch.setenv("GRAPHVILLE_CACHE", str(tmp_path / "cache"))
        command = [sys.executable, "-m", "graphville", "run", "--out", tmp_path / "run"]
        done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2
    assert "the hub cannot be reached" in done.stderr
    assert not (tmp_path / "run").exists()
