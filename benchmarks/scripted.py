"""A scripted OpenAI-compatible server on loopback, for tests of protocol, faults and counts.

Its answers are well formed and depend only on the prompt. They say nothing about behaviour.
"""

import json
import re
import threading
import time
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

from graphville.questions import QUESTIONS
from graphville.questions.outline import Outline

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


def kind_of(request: Json) -> str:
    system = request["messages"][0]["content"]
    return next(
        (q.kind for q in (*QUESTIONS, Outline) if system.startswith(q.instruction)), "probe"
    )


def answer(request: Json) -> Json:
    prompt = request["messages"][-1]["content"]
    last, luck = prompt.splitlines()[-1], zlib.crc32(prompt.encode())
    match kind_of(request):
        case "day_plan":
            wakes = int(re.findall(r"Up at (\d\d)", prompt)[0])
            home = re.findall(r"Places: (.*?) \(home", last)[0]
            work = next(iter(re.findall(r", ([^,]*?) \(work", last)), home)
            rows = [(0, home, "having breakfast"), (1, work, "working"), (5, work, "having lunch")]
            rows += [(6, work, "tidying up"), (11, home, "having dinner"), (12, home, "reading")]
            entries = [(f"{(wakes + hours) % 24:02}:00", *rest) for hours, *rest in rows]
            return {
                "plan": [dict(zip(("time", "place", "activity"), e, strict=True)) for e in entries]
            }
        case "decompose" if last.endswith("steps each:"):
            hours, steps = int(last.split()[0]), int(last.split()[-3])
            parts = [f"doing part {luck % 97 + n}" for n in range(hours)]
            each = [f"taking step {n + 1}" for n in range(steps)]
            return {"hours": [{"part": part, "steps": each} for part in parts]}
        case "decompose":
            return {"parts": [f"doing part {n + 1}" for n in range(int(last.split()[0]))]}
        case "locate":
            return {"choice": re.findall(r"^In .*?: (.*?)(?: \(|, |\.$)", prompt, re.MULTILINE)[0]}
        case "speak":
            point = last.partition(": ")[2] or "Fine weather"
            return {"line": f"{point} That was remark {luck % 1000}."}
        case "insights":
            return {
                "insights": [{"insight": f"{prompt[3:].splitlines()[0]}, always", "because": [1]}]
            }
        case "focus":
            return {"questions": ["What matters most?"]}
        case "react":
            return {"problem": True, "action": "dealing with it", "state_after": "safe"}
        case "rsvp":
            return {"accepts": True, "line": "Yes, gladly."}
        case kind:
            simple: dict[str, Json] = {
                "importance": {"importance": luck % 6 + 1},
                "summary": {"summary": last.removeprefix("- ")},
                "object_use": {"state": "in use", "emoji": "🙂"},
                "approach": {"talks": luck % 2 == 0},
            }
            return simple.get(kind, {"word": "hello"})


def sound(request: Json) -> Response:
    return completion(json.dumps(answer(request)))


def _invented(request: Json) -> Response:
    """A place, a person or a citation that doesn't exist."""
    data = answer(request)
    if "plan" in data:
        data["plan"][1] |= {"place": "Atlantis", "activity": POISON}
    elif "insights" in data:
        false = [(f"Napoleon is fond of {POISON}", 1), (f"it is all {POISON}", 99)]
        insight, cited = false[request.get("seed", 0) % 2]
        data = {"insights": [{"insight": insight, "because": [cited]}]}
    else:
        data = {"choice": f"the {POISON} room"}
    return completion(json.dumps(data))


def _overlapping(request: Json) -> Response:
    data = answer(request)
    for entry in data.get("plan", [])[1:3]:
        entry |= {"time": data["plan"][3]["time"], "activity": POISON}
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
