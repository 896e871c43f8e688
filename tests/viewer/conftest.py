import asyncio
import shutil
from contextlib import ExitStack
from datetime import timedelta

import httpx
import pytest
from playwright.sync_api import expect

from benchmarks.viewer import chromium
from graphville.graphs.plugin_set import PluginSet
from graphville.lab.surveys.taking import survey_after_run
from graphville.progress import Progress
from graphville.runs.fork import fork
from graphville.runs.run import Watcher, live
from graphville.runs.storage import inbox
from graphville.scenario.schema import Intervention
from graphville.viewer.server import Viewer
from tests.towns import lived
from tests.viewer import eventful as story

# Generous, since a child process must start on what may be a busy machine.
PATIENCE = 90
expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="session")
def morning(tmp_path_factory):
    """The bundled cafe on rules. Tests only read it."""
    return lived(tmp_path_factory.mktemp("morning") / "run", "cafe")


@pytest.fixture(scope="session")
def eventful(tmp_path_factory):
    """Tests only read it."""
    folder = tmp_path_factory.mktemp("eventful") / "run"
    lived(folder, story.scenario(), embedder="lexical")
    asyncio.run(survey_after_run(folder, {}, PluginSet(), Progress()))
    return folder


@pytest.fixture(scope="session")
def forked(eventful):
    """It parts from `eventful` after the vote, with a whisper to Wim, and without Piet."""
    folder = eventful.with_name("other")
    fork(eventful, folder, story.scenario().start + timedelta(minutes=10 * story.PARTING))
    inbox.send(folder, Intervention(whisper=story.WIM, text=story.IN_THE_FORK))
    inbox.send(folder, Intervention(remove=story.PIET))
    asyncio.run(live(folder, Watcher()))
    return folder


@pytest.fixture
def own_morning(morning, tmp_path):
    return shutil.copytree(morning, tmp_path / "run")


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda *arguments, **keys: stack.enter_context(Viewer(*arguments, **keys))


@pytest.fixture
def api(serve):
    """Serves a run, and returns a client that holds its token."""
    with ExitStack() as stack:

        def client(folder, **keys):
            viewer = serve(folder, **keys)
            headers = {"Authorization": f"Bearer {viewer.token}"}
            options = {"headers": headers, "timeout": PATIENCE, "trust_env": False}
            return stack.enter_context(httpx.Client(base_url=f"{viewer.origin}/api/v1", **options))

        yield client


@pytest.fixture
def visit(serve):
    """Opens a page. The test fails if the page logs an error, or asks anything of the network.

    Each test has its own browser: Playwright's event loop would stop `asyncio.run` elsewhere.
    """
    faults = []
    with ExitStack() as stack:

        def open_page(url, width=1280, height=800):
            browser = stack.enter_context(chromium())
            page = browser.new_page(viewport={"width": width, "height": height})
            page.set_default_timeout(PATIENCE * 1000)
            own = (url.partition("?")[0], "data:")
            page.on("console", lambda said: said.type == "error" and faults.append(said.text))
            page.on("pageerror", lambda error: faults.append(error.stack))
            page.on("request", lambda r: r.url.startswith(own) or faults.append(r.url))
            page.goto(url)
            page.wait_for_selector("#map[data-step]")
            return page

        yield open_page
    assert not faults
