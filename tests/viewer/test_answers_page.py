"""What the page answers, served and exported, in Chromium. The tests share one browser."""

import asyncio
import json
import re
import shutil
from contextlib import contextmanager
from datetime import timedelta

import pytest
from playwright.sync_api import expect

from benchmarks.scripted import ScriptedServer, completion, kind_of, sound
from benchmarks.scripted_answers import prompt_of
from benchmarks.viewer import chromium
from graphville.runs.fork import fork
from graphville.runs.run import Watcher, live
from graphville.runs.storage.log import RunLog
from graphville.viewer.page import export_html
from graphville.viewer.server import Viewer
from tests.towns import NORA, PIET, lane, lived
from tests.viewer.conftest import PATIENCE
from tests.viewer.pages import at_step, inspect, seek, submit, tab

pytestmark = pytest.mark.slow
VOTERS = "Ab Bea Cy Di Ed Flo Gus Hal Ida Jo Kit Lu Mo Ned Oz Pia Rex Sue".split()
PARTY, LAST = "Ab is holding a garden party", 5
QUERIES = ["parties", "rain", "war", "trains", "hardware shops", "the", "a flooded party", "kettle"]


def hall():
    """Eighteen meet for two rounds and vote, while one sleeps."""
    voters = [{"name": f"{n} Roe{n}", "home": "Barn", "about": f"{n} is a baker"} for n in VOTERS]
    voters[0]["about"] = f"{PARTY}; Ab is training at the Hardware shop; Ab's kettle is not broken"
    sleeper = NORA | {"work": None, "about": "Nora wakes at 11am and goes to bed at 11pm"}
    meeting = {"place": "Green", "at": "2024-05-06 08:20", "matter": "Should we buy a bell?"}
    asked = {"asked": [each["name"] for each in voters], "vote": "open", "rounds": 2}
    return lane(
        *voters,
        sleeper,
        hours=(LAST + 1) / 6,
        meetings={"bell": meeting | asked},
        topics={"party": {"statement": PARTY}},
        events=[{"at": "2024-05-06 08:50", "announce": "The ferry has sunk", "to": ["Bea"]}],
    )


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    lived(folder / "hall", hall(), embedder="lexical")
    lived(folder / "qingxi", "qingxi", 3, embedder="lexical")
    short = lived(folder / "short", lane(), 0.3, embedder="lexical")
    fork(short, folder / "longer", lane().start + timedelta(minutes=10))
    asyncio.run(live(folder / "longer", Watcher(), {}, 0.5))
    with ScriptedServer() as server:
        settings = {"mind": "openai", "base_url": server.url, "model": "m", "embedder": "lexical"}
        town = lane(NORA, PIET, topics={"job": {"statement": "Piet makes bread"}})
        yield folder, server, lived(folder / "model", town, 0.1, **settings)


@pytest.fixture(scope="module")
def context(runs):
    """The runs come first, since Playwright's event loop would stop `asyncio.run`."""
    with chromium() as browser, browser.new_context(viewport={"width": 1280, "height": 800}) as own:
        own.set_default_timeout(PATIENCE * 1000)
        yield own


@contextmanager
def opened(context, url):
    faults = []
    with context.new_page() as page:
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.goto(url)
        page.wait_for_selector("#map[data-step]")
        yield page
        assert page.locator("#toast").is_hidden()
    assert not faults


def exported(context, folder):
    with RunLog.open(folder) as log:
        return opened(context, f"{export_html(log, folder.with_suffix('.html')).as_uri()}?step=0")


@pytest.fixture(scope="module")
def served(context, runs):
    with Viewer(runs[0] / "hall") as viewer, opened(context, f"{viewer.url}&step=0") as page:
        yield page


@pytest.fixture(scope="module")
def recorded(context, runs):
    with exported(context, runs[0] / "hall") as page:
        yield page


def hits(page, query):
    tab(page, "Society", "Search")
    submit(page, Search_everyone=query)
    expect(page.get_by_role("button", name="Search", exact=True)).not_to_have_attribute(
        "aria-busy", "true"
    )
    return page.locator("#society .memory").all_text_contents()


def test_reading_needs_the_token_and_a_link_works_in_the_same_browser(context, served):
    seek(served, 2)
    expect(served).to_have_url(re.compile(r"/\?step=2&(?!.*token)"))
    with opened(context, served.url) as page:
        at_step(page, 2)
    with context.browser.new_page() as stranger:
        stranger.goto(served.url)
        expect(stranger.locator("#notice")).to_contain_text("This needs the token")
        assert "Roe" not in stranger.content()


def test_a_search_finds_whole_words_in_any_form_and_an_export_finds_the_same(served, recorded):
    found = []
    for page in (served, recorded):
        seek(page, LAST)
        found.append({query: hits(page, query) for query in QUERIES})
    assert found[0] == found[1]
    assert [q for q in QUERIES if found[0][q]] == ["parties", "trains", "hardware shops", "kettle"]
    assert PARTY in found[0]["parties"][0]
    expect(recorded.locator("#society")).to_contain_text("It cannot search by meaning")


def test_a_search_offers_later_hits(served, recorded):
    for page in (served, recorded):
        seek(page, 0)
        assert not hits(page, "ferry")
        expect(page.locator("#society")).to_contain_text("Nobody remembers that yet.")
        page.get_by_role("button", name=re.compile("Show .* later hit")).click()
        expect(page.locator("#society .memory").first).to_contain_text("The ferry has sunk")
    inspect(served, "Bea RoeBea", "Memories")
    submit(served, Search_these_memories="ferry")
    served.get_by_role("button", name="Show the later hits").click()
    expect(served.locator("#mind .leads").first).to_contain_text("The ferry has sunk")


def test_an_export_has_the_servers_why_for_a_topic_and_else_says_that_it_cannot(served, recorded):
    for page in (served, recorded):
        seek(page, LAST)
        inspect(page, "Ab RoeAb", "Why")
        submit(page, A_belief=PARTY)
        expect(page.locator(".evidence")).to_contain_text("Ab RoeAb began knowing")
        expect(page.locator("#mind")).to_contain_text("Judged by the rules")
    for belief in ("The kettle is broken", "Ab is not holding a garden party"):
        submit(recorded, A_belief=belief)
        expect(recorded.locator("#mind")).to_contain_text("A recording cannot judge a belief")
        expect(recorded.locator(".evidence")).to_have_count(0)


def test_the_bundled_recording_traces_the_poetry_night_and_no_denial(context):
    with Viewer(None) as viewer, opened(context, f"{viewer.url}?step=99&resident=Maria") as page:
        tab(page, "Why")
        submit(page, A_belief="there is a poetry night")
        expect(page.locator(".evidence")).to_contain_text("Isabella Rodriguez told Maria Lopez")
        inspect(page, "Isabella Rodriguez", "Why")
        submit(page, A_belief="The stove is not on fire")
        expect(page.locator("#mind")).to_contain_text("The nearest memories are")
        expect(page.locator(".evidence")).to_have_count(0)
        tab(page, "Society", "Topics")
        expect(page.locator(".topic")).to_contain_text("2 of 3 know")


def test_a_large_vote_shows_every_vote_and_the_tally(served, runs):
    with RunLog.open(runs[0] / "hall") as log:
        *_, (step, ended) = log.events("meeting")
    seek(served, step)
    tab(served, "Town", "Happening")
    card = served.locator(".happenings [data-kind=vote]")
    expect(card.locator(".votes li")).to_have_count(len(VOTERS))
    tally = [f"{count}{choice}" for choice, count in ended.data["tally"].items()]
    expect(card.locator(".figures div")).to_have_text(tally)


def test_a_meeting_is_one_conversation_among_all_who_came(served, runs):
    with RunLog.open(runs[0] / "hall") as log:
        rounds = [(t, e.data) for t, e in log.events("conversation") if "meeting" in e.data]
    tab(served, "Society", "Network")
    count, before = served.locator("#society .figures b").nth(2), []
    for step in (rounds[0][0] - 1, rounds[-1][0]):
        seek(served, step)
        served.evaluate("new Promise((done) => setTimeout(done, 300))")
        widths = served.locator(".network path").evaluate_all(
            "(all) => all.map((tie) => +tie.getAttribute('stroke-width'))"
        )
        before.append(int(count.text_content()))
    assert len(rounds) == 2 and before[1] - before[0] == 1
    assert len(widths) > len(VOTERS) and min(widths) > 0.7


def test_the_story_has_plain_sentences_no_two_alike_and_the_endings(served):
    seek(served, 0)
    tab(served, "Town", "Story")
    expect(served.locator(".story")).to_contain_text(re.compile("vote goes to|is tied"))
    lines = served.locator("#town .story .text").all_text_contents()
    assert sum("plan" in line and "attending the meeting" in line for line in lines) == 1
    assert any("follow through on attending the meeting" in line for line in lines)
    assert not any("On hearing" in line for line in lines)


def test_a_chinese_town_has_a_chinese_story_and_search(context, runs):
    with exported(context, runs[0] / "qingxi") as page:
        lines = page.locator("#town .story .text")
        expect(lines.first).to_be_visible()
        assert not re.search("[A-Za-z]", "".join(lines.all_text_contents()))
        seek(page, 17)
        assert not hits(page, "恐龙") and "赏月会" in hits(page, "谁举办赏月会")[0]


def test_a_refusal_changes_nothing_and_what_waits_can_be_cancelled(context, runs, tmp_path):
    folder = shutil.copytree(runs[0] / "hall", tmp_path / "run")
    with Viewer(folder) as viewer, opened(context, f"{viewer.url}&step={LAST}") as page:
        for listener, name, refusal in (
            ("Nora Quist", "Sam", "asleep"),
            ("Cy RoeCy", "Bea", "taken"),
        ):
            inspect(page, listener, "Chat")
            submit(page, Your_name=name, What_you_say="Hello")
            expect(page.locator("#mind .problem").filter(visible=True)).to_contain_text(refusal)
        tab(page, "Take part")
        visit = page.get_by_role("region", name="Visit")
        submit(visit, Your_name="bea", Where_you_arrive="Green")
        expect(visit.get_by_role("alert")).to_contain_text("taken by a resident")
        submit(visit, Your_name=" ", Where_you_arrive="Green")
        expect(visit.get_by_role("alert")).to_have_text(
            "Check “Your name”. It should not be blank."
        )
        assert not list(folder.glob("inbox/*"))

        change = page.get_by_role("region", name="Change an object")
        submit(change, Object="Bakery \u203a kitchen \u203a oven", new_state="cold")
        expect(page.locator("[data-state=waiting]")).to_contain_text("oven is now cold")
        page.get_by_role("button", name="Cancel").click()
        expect(page.locator("[data-state=waiting]")).to_have_count(0)
        assert not list(folder.glob("inbox/*"))


def test_a_parent_lists_its_forks_and_a_comparison_follows_the_parent(context, runs):
    with (
        Viewer(runs[0] / "short") as viewer,
        opened(context, f"{viewer.url}&step=0&panel=take-part") as parent,
    ):
        with context.expect_page() as new:
            parent.get_by_role("link", name="Open the fork at 2024-05-06 08:10").click()
        tab(new.value, "Town", "Fork")
        expect(new.value.locator(".comparison")).to_contain_text("until Mon 08:20")
        parent.get_by_role("button", name="Live one step").click()
        new.value.bring_to_front()
        expect(new.value.locator(".comparison")).to_contain_text("until Mon 08:30")
        new.value.close()


def test_a_count_waits_for_its_judge_and_a_reload_keeps_what_is_open(context, runs):
    _, server, folder = runs

    def script(request):
        verdict = "supported" if "Piet is a baker\nClaim" in prompt_of(request) else "neither"
        is_judged = kind_of(request) == "verify"
        return completion(json.dumps({"verdict": verdict})) if is_judged else sound(request)

    server.script = script
    with Viewer(folder) as viewer, opened(context, f"{viewer.url}&step=0") as page:
        tab(page, "Society", "Topics")
        expect(page.locator(".topic")).to_contain_text("Not judged yet")
        page.get_by_role("button", name="Judge now").click()
        expect(page.locator(".topic")).to_contain_text("1 of 2 know of it, 1 still believe it")
        found = hits(page, "baker")
        inspect(page, "Piet Vos", "Interview")
        submit(page, Who_you_are="a reporter", Your_question="What do you do?")
        expect(page.locator(".interview summary")).to_be_visible()
        said, requests = page.locator(".interview").text_content(), len(server.requests)

        page.reload()
        expect(page.locator(".interview")).to_have_text(said)
        expect(page.get_by_label("Who you are")).to_have_value("a reporter")
        tab(page, "Society", "Search")
        expect(page.locator("#society .memory")).to_have_text(found)
        assert len(server.requests) == requests
    with exported(context, folder) as page:
        tab(page, "Society", "Topics")
        expect(page.locator(".topic")).to_contain_text(re.compile("1 of 2 know.*Judged by m"))
