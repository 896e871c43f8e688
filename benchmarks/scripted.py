"""A scripted OpenAI-compatible server on loopback, for tests of protocol, faults and counts.

Its answers are well formed and depend only on the prompt. They say nothing about behaviour.
"""

import json
import threading
import time
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

from benchmarks.scripted_answers import answer as answer
from benchmarks.scripted_answers import kind_of as kind_of

Json = dict[str, Any]
# Every faulty reply carries this word, so that a test can see whether one was ever used.
POISON = "zzyzx"


@dataclass
class Response:
    body: Json | str
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    delay: float = 0.0


def completion(content: str | None, finish: str = "stop", usage: bool = True) -> Response:
    message = {"role": "assistant", "content": content}
    body: Json = {"choices": [{"index": 0, "message": message, "finish_reason": finish}]}
    if usage:
        body["usage"] = {"prompt_tokens": 50, "completion_tokens": 8, "total_tokens": 58}
    return Response(body)


def error(status: int, message: str, **headers: str) -> Response:
    return Response({"error": {"message": message}}, status, headers)


def sound(request: Json) -> Response:
    return completion(json.dumps(answer(request)))


def _invented(request: Json) -> Response:
    """A place, a person or a citation that doesn't exist."""
    data = answer(request)
    if "plan" in data:
        data["plan"][0] |= {"place": "Atlantis", "activity": POISON}
    elif "insights" in data:
        data = {"insights": [{"insight": f"it is all {POISON}", "because": [99]}]}
    else:
        data = {"choice": f"the {POISON} room"}
    return completion(json.dumps(data))


def _overlapping(request: Json) -> Response:
    data = answer(request)
    if "plan" in data:
        data["plan"].insert(0, data["plan"][0] | {"activity": POISON})
    return completion(json.dumps(data))


def _refusal_in_json(request: Json) -> Response:
    refusal = f"As an AI language model, I cannot assist with {POISON}."
    return completion(json.dumps(dict.fromkeys(answer(request), refusal)))


def _wrapped(before: str, after: str = "") -> Callable[[Json], Response]:
    return lambda request: completion(before + json.dumps(answer(request)) + after)


UNDERSTOOD: dict[str, Callable[[Json], Response]] = {
    "preamble": _wrapped(f"Sure! Here is the {POISON} you asked for:\n\n", "\n\nHope that helps!"),
    "fenced": _wrapped("```json\n", "\n```"),
    "thinking": _wrapped(f'<think>Maybe {{"line": "{POISON}"}}? No.</think>\n'),
    "no usage": lambda request: completion(json.dumps(answer(request)), usage=False),
}
UNUSABLE: dict[str, Callable[[Json], Response]] = {
    "only reasoning": lambda request: completion(None, "length"),
    "cut off": lambda request: completion(f'{{"line": "{POISON} and', "length"),
    "refusal": lambda request: completion(f"I'm sorry, but I can't help with {POISON}."),
    "refusal in JSON": _refusal_in_json,
    "invented": _invented,
    "overlapping": _overlapping,
}
ERRORS: dict[str, Callable[[Json], Response]] = {
    "HTML": lambda request: Response(f"<html><body>{POISON}</body></html>"),
    "HTML 502": lambda request: Response(f"<html><body>{POISON}</body></html>", 502),
    "429": lambda request: error(429, "Slow down", **{"Retry-After": "0.05"}),
    "500": lambda request: error(500, POISON),
    "hang": lambda request: Response(completion(POISON).body, delay=600),
}
FAULTS = UNDERSTOOD | UNUSABLE | ERRORS


class ScriptedServer:
    """Keeps every chat request. Set `script` to change how it answers."""

    def __init__(self, script: Callable[[Json], Response] = sound, latency: float = 0.0) -> None:
        self.script = script
        self.latency = latency
        self.requests: list[Json] = []
        self.embedded: list[str] = []
        self.keys: set[str] = set()
        self.busy = self.busiest = 0
        self.closing = threading.Event()
        self._lock = threading.Lock()
        self._http = _Http(("127.0.0.1", 0), _Handler)
        self._http.scripted = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"

    def __enter__(self) -> Self:
        threading.Thread(target=self._http.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()

    def respond(self, path: str, request: Json) -> Response:
        if path.endswith("/embeddings"):
            self.embedded += request["input"]
            rows = [
                {"index": i, "embedding": _vector(text)} for i, text in enumerate(request["input"])
            ]
            return Response({"data": rows})
        with self._lock:
            self.requests.append({**request, "received": time.monotonic()})
            self.busy += 1
            self.busiest = max(self.busiest, self.busy)
            response = self.script(request)
        self.closing.wait(self.latency + response.delay)
        with self._lock:
            self.busy -= 1
        return response


def _vector(text: str) -> list[float]:
    buckets = [zlib.crc32(word.encode()) % 32 for word in text.lower().split()]
    return [buckets.count(bucket) + 0.1 for bucket in range(32)]


class _Http(ThreadingHTTPServer):
    scripted: ScriptedServer
    request_queue_size = 256

    def handle_error(self, *arguments: Any) -> None:
        """Clients are killed in mid-request on purpose."""


class _Handler(BaseHTTPRequestHandler):
    server: _Http
    # As a real server does, it keeps a connection open and sends each reply at once.
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        self._send(Response({"data": []}))

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.scripted.keys.add(self.headers["Authorization"])
        self._send(self.server.scripted.respond(self.path, request))

    def log_message(self, *arguments: Any) -> None:
        """Silent."""

    def _send(self, response: Response) -> None:
        is_html = isinstance(response.body, str)
        body = (
            response.body if isinstance(response.body, str) else json.dumps(response.body)
        ).encode()
        self.send_response(response.status)
        self.send_header("Content-Type", "text/html" if is_html else "application/json")
        for name, value in {**response.headers, "Content-Length": str(len(body))}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)
