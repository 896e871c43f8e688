"""A stand-in for the program llama-server, whose habits are in the variable LLAMA_HABITS."""

import itertools
import json
import os
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

habits, given = json.loads(os.environ["LLAMA_HABITS"]), sys.argv
value = dict(itertools.pairwise(given))
with Path(habits["log"]).open("a") as log:
    print(json.dumps({"pid": os.getpid(), "arguments": given[1:]}), file=log)
if "last_words" in habits:
    sys.exit(habits["last_words"])
if int(value["--ctx-size"]) > habits.get("most_context", sys.maxsize):
    sys.exit("ggml_backend_cuda_buffer_type_alloc_buffer: cudaMalloc failed: out of memory")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer({"status": "ok"})

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        assert self.headers["Authorization"] == f"Bearer {os.environ['LLAMA_API_KEY']}"
        time.sleep(habits.get("repacked_delay", 0) * ("--no-repack" not in given))
        said = {"message": {"role": "assistant", "content": "red"}, "finish_reason": "stop"}
        self.answer({"n_written": 800, "n_saved": 8, "choices": [said]})

    def answer(self, body):
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())


ThreadingHTTPServer((value["--host"], int(value["--port"])), Handler).serve_forever()
