"""What the tests of `MemoryStream` share."""

import json
import resource
from contextlib import contextmanager
from datetime import datetime, timedelta

from benchmarks.scripted import completion
from graphville import MemoryStream


def stream(folder, **keys):
    return MemoryStream(folder / "m", **{"mind": "rules", "embedder": "lexical", **keys})


def with_model(folder, server, reply=None, **keys):
    """`reply` makes the model's answer out of the last message."""
    if reply:
        server.script = lambda asked: completion(
            json.dumps(reply(asked["messages"][-1]["content"]))
        )
    return stream(folder, mind="openai", base_url=server.url, format="json_schema", **keys)


def prompts(server):
    return [request["messages"][-1]["content"] for request in server.requests]


def numbers_with(word, prompt):
    lines = (line for line in prompt.splitlines() if line[0].isdigit() and word in line)
    return [int(line.partition(".")[0]) for line in lines]


def texts(entries):
    return [entry.text for entry in entries]


def ago(days):
    return datetime.now() - timedelta(days=days)


def contents(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file()).lower()


@contextmanager
def full_disk():
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
