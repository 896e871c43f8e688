"""Times the viewer in headless Chromium: its start, its first frame, seeks, and playing.

python -m benchmarks.viewer RUN
"""

import json
import random
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, sync_playwright

SEEKS = 40
# Chromium would otherwise look for its makers' servers.
QUIET = """--disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync""".split()
DRAWN = """(step) => new Promise((done) => {
    const look = () => {
        const drawn = document.getElementById("map")?.dataset.step;
        if (drawn === String(step)) done(performance.now());
        else requestAnimationFrame(look);
    };
    look();
})"""
SEEK = f"""async (step) => {{
    const [scrubber, began] = [document.getElementById("scrubber"), performance.now()];
    scrubber.value = step;
    scrubber.dispatchEvent(new Event("input"));
    await ({DRAWN})(step);
    await new Promise(requestAnimationFrame);
    return performance.now() - began;
}}"""
FRAMES_A_SECOND = """async () => {
    let [frames, began] = [0, performance.now()];
    for (; performance.now() < began + 4000; frames++) await new Promise(requestAnimationFrame);
    return (1000 * frames) / (performance.now() - began);
}"""


@contextmanager
def chromium() -> Iterator[Browser]:
    """The one on PATH, or else Playwright's own."""
    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield browser
        browser.close()


def measure(run: str) -> dict[str, float]:
    command = [sys.executable, "-m", "graphville", "view", run, "--no-browser"]
    with chromium() as browser:
        page, began = browser.new_page(viewport={"width": 1440, "height": 900}), time.monotonic()
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                url = server.stdout.readline().split()[-1]
                figures = {"command_to_url_ms": 1000 * (time.monotonic() - began)}
                page.goto(f"{url}&step=0", wait_until="commit")
                figures["url_to_first_frame_ms"] = page.evaluate(DRAWN, 0)
                steps = page.request.get(url.replace("?", "api/v1/status?")).json()["steps"]
                order = random.Random(0).sample(range(1, steps), min(SEEKS, steps - 1))
                seeks = [page.evaluate(SEEK, step) for step in order]
                figures |= {"seek_median_ms": statistics.median(seeks), "seek_worst_ms": max(seeks)}
                page.evaluate(SEEK, steps // 4)
                page.keyboard.press("Space")
                figures["frames_a_second"] = page.evaluate(FRAMES_A_SECOND)
                page.keyboard.press("n")
                figures["frames_a_second_following"] = page.evaluate(FRAMES_A_SECOND)
            finally:
                server.terminate()
    return {"steps": steps} | {key: round(value) for key, value in figures.items()}


if __name__ == "__main__":
    print(json.dumps(measure(sys.argv[1]), indent=2))
