"""A loopback OpenAI-compatible server of adjustable latency, which counts real tokens.

python -m benchmarks.server [--latency SECONDS] [--sigma S]

It prints its URL. Its answers are scripted: good for counts and timings, and for nothing else.
"""

import argparse
import random
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from benchmarks.scripted import Json, Response, ScriptedServer, sound

# What a chat template adds to each message.
TOKENS_A_MESSAGE = 5
# Fixed, so that the counts do not move with the default model.
TOKENIZER = "HuggingFaceTB/SmolLM2-1.7B-Instruct"


def serve(latency: float, sigma: float) -> None:
    tokenizer = Tokenizer.from_file(hf_hub_download(TOKENIZER, "tokenizer.json"))
    luck = random.Random(0)

    def script(request: Json) -> Response:
        response = sound(request)
        assert isinstance(response.body, dict)
        asked = sum(
            len(tokenizer.encode(m["content"])) + TOKENS_A_MESSAGE for m in request["messages"]
        )
        said = len(tokenizer.encode(response.body["choices"][0]["message"]["content"]))
        usage = {"prompt_tokens": asked, "completion_tokens": said, "total_tokens": asked + said}
        response.body["usage"], response.delay = usage, latency * luck.lognormvariate(0, sigma)
        server.requests.clear()
        return response

    with ScriptedServer(script) as server:
        print(server.url, flush=True)
        threading.Event().wait()


@contextmanager
def serving(latency: float = 0, sigma: float = 0) -> Iterator[str]:
    """In a process of its own, so that its work is not counted as the town's."""
    command = [
        sys.executable,
        "-m",
        "benchmarks.server",
        f"--latency={latency}",
        f"--sigma={sigma}",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--latency", type=float, default=0, help="The median, in seconds.")
    parser.add_argument("--sigma", type=float, default=0, help="Of a log-normal distribution.")
    serve(**vars(parser.parse_args()))
