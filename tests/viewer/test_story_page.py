"""The story and stepping into it, in Chromium, on a desktop and on a phone.

To stay cheap, the tests share one browser, and those that only watch share a page.
"""

import re
import shutil
import zipfile
from contextlib import ExitStack, contextmanager

import pytest
from playwright.sync_api import expect

from benchmarks.scripted import ScriptedServer
from benchmarks.viewer import chromium
from graphville.lab.surveys.waves import waves_in
from graphville.runs.storage.folder import owning
from graphville.runs.storage.log import RunLog
from graphville.viewer.page import export_html
from graphville.viewer.server import Viewer
from tests.towns import ROOT, lane, lived
from tests.viewer import eventful as e
from tests.viewer.conftest import PATIENCE
from tests.viewer.pages import at_step, inspect, seek, submit, tab

pytestmark = pytest.mark.slow
SCREENS = {"desktop": {"width": 1280, "height": 800}, "phone": {"width": 390, "height": 780}}


@pytest.fixture(scope="module")
def on_a_model(tmp_path_factory):
    """A run of one step, and the requests that it made."""
    with ScriptedServer() as server:
        settings = {"mind": "openai", "base_url": server.url, "model": "m", "embedder": "lexical"}
        folder = tmp_path_factory.mktemp("model") / "run"
        return lived(folder, lane(), 0.1, scaffolding="examples", **settings), server.requests


@pytest.fixture(scope="module")
def browser(eventful, forked, on_a_model):
    """The runs come first, since Playwright's event loop would stop `asyncio.run`."""
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module", params=SCREENS)
def screen(request, browser):
    """Opens a page, which must raise no error, and show no markup from a text."""

    @contextmanager
    def opened(url):
        faults = []
        with browser.new_context(viewport=SCREENS[request.param]) as context:
            page = context.new_page()
            page.set_default_timeout(PATIENCE * 1000)
            page.on("pageerror", lambda error: faults.append(error.stack))
            page.goto(url)
            page.wait_for_selector("#map[data-step]")
            yield page
        assert not faults

    return opened


@pytest.fixture(scope="module")
def shared(screen, eventful):
    with Viewer(eventful) as viewer, screen(f"{viewer.url}&step=0") as page:
        yield page


@pytest.fixture
def page(shared):
    yield shared
    if shared.get_by_role("button", name="Pause").is_visible():
        shared.get_by_role("button", name="Pause").click()
    assert shared.locator("#x, img").count() == 0
    assert shared.locator("#toast").is_hidden()
    assert shared.evaluate("[document.body, pages].every((e) => e.scrollWidth <= e.clientWidth)")


def clock(step):
    return f"Mon {e.at(step)[-5:]}"


def search(page, query):
    seek(page, e.LAST)
    tab(page, "Society", "Search")
    submit(page, Search_everyone=query)
    return page.locator("#society .memory")


def play(page, speed):
    page.get_by_label("Speed").select_option(str(speed))
    page.get_by_role("button", name="Play").click()


def test_a_line_of_the_story_leads_to_its_moment_and_place(page):
    seek(page, 0)
    tab(page, "Town", "Story")
    assert 8 <= page.locator("#town .story li").count() <= 13
    page.locator(".story").get_by_role("button", name="Nora → ").first.click()
    at_step(page, e.GROUP_TALK)
    expect(page.locator(".bubble")).to_be_visible()
    expect(page).to_have_url(re.compile(r"step=1&.*resident=Nora\+Quist.*&panel=town"))
    page.get_by_role("button", name=re.compile(r"Show \d+ more")).click()
    expect(page.locator(".story")).to_contain_text(e.MARKUP)
    for kind in ("News", "Intention", "Kept", "Meeting", "Vote", "Trade", "Intervention"):
        expect(page.locator(".story").get_by_role("img", name=kind).first).to_be_attached()
    page.get_by_role("button", name="Show only what matters most").click()
    page.locator("#moments").get_by_role("button", name="Vote").click()
    at_step(page, e.VOTE)


def test_a_residents_panel_has_its_intentions_ties_things_and_last_thought(page):
    seek(page, e.GIFT)
    inspect(page, e.PIET, "Now")
    meeting = page.locator(".intention", has_text="attending the meeting")
    expect(meeting.locator(".memory")).to_contain_text("Piet Vos is asked to a meeting")
    expect(page.get_by_role("region", name="Holds")).to_contain_text("coin × 2")  # noqa: RUF001
    expect(page.locator(".ties li", has_text="Nora")).to_contain_text("very close")
    seek(page, 0)
    expect(page.locator(".decision blockquote")).to_have_text("attending the meeting")
    kept = page.locator(".intention[data-kind=kept]")
    expect(kept).to_have_count(0)
    seek(page, e.PARTING)
    expect(kept).to_contain_text("attending the meeting")


def test_a_group_and_a_meeting_each_read_as_one_conversation(page, eventful):
    with RunLog.open(eventful) as log:
        said = [(step, event.data["text"]) for step, event in log.events("utterance")]
    tab(page, "Town", "Happening")
    for steps in ([e.GROUP_TALK], [e.MEETING, e.VOTE]):
        seek(page, steps[-1])
        lines = page.locator(".happenings .now[data-kind=dialogue] .line")
        expect(lines).to_contain_text([text for step, text in said if step in steps])
        expect(page.locator(".happenings .now[data-kind=dialogue]")).to_have_count(1)
    expect(page.locator(".happenings article", has_text="Meeting “oven”")).to_have_count(1)
    expect(page.locator(".happenings .votes li")).to_have_count(2)


def test_a_talk_is_drawn_on_the_conversations_own_graph(page):
    seek(page, e.VOTE)
    inspect(page, e.PIET, "Thinking")
    expect(page.locator("#mind .node.lit").first).to_be_visible()
    if page.get_by_role("tab", name="Its talk").is_visible():
        tab(page, "Its talk")
    for node in ("floor", "vote"):
        expect(page.locator("#mind .node.lit", has_text=node)).to_be_visible()


def test_a_surveys_point_leads_to_its_answers_and_their_memories(page, eventful):
    wave = waves_in(eventful)[-1]
    given = list(wave.answers.values())
    tab(page, "Society", "Surveys")
    expect(page.locator(".survey circle")).to_have_count(2)
    page.get_by_role("button", name=f"Mon 09:30: mean {sum(given) / len(given):.3g}").click()
    at_step(page, e.WHISPERED)
    expect(page.locator(".survey")).to_contain_text(f"{3 - len(given)} missing")
    page.get_by_role("button", name="Mon 08:10: mean").click()
    page.reload()
    page.locator(".survey .suggestion", has_text="Wim wants a new oven").click()
    expect(page.locator(".evidence")).to_contain_text("Wim Haas began knowing")


def test_interventions_say_whether_they_were_done_and_why_not(page):
    tab(page, "Take part")
    expect(page.locator("[data-state=done]").first).to_contain_text("Nora Quist leaves town")
    expect(page.locator("[data-state=refused]").first).to_contain_text("Mill House is private.")
    expect(page.locator("[data-state=waiting]")).to_contain_text("Its step has not come yet.")


def test_a_search_gives_each_holders_own_time_and_a_hit_leads_there(page):
    hit = search(page, "ferry").filter(has_text="It was announced")
    expect(hit.locator(".holders li")).to_have_text(
        [f"Wim{clock(e.GIFT + 1)}", f"Piet{clock(e.LATE_COMER)}"]
    )
    hit.get_by_text("It was announced").click()
    at_step(page, e.GIFT + 1)
    hit.get_by_role("button", name=clock(e.LATE_COMER)).click()
    at_step(page, e.LATE_COMER)

    inspect(page, e.WIM, "Memories")
    submit(page, Search_these_memories="ferry")
    page.locator("#mind .leads").get_by_text("It was announced").click()
    at_step(page, e.GIFT + 1)
    page.get_by_label("Search these memories").clear()


def test_a_search_for_what_never_happened_has_no_hits(page):
    hits = search(page, "a dragon at the Bakery")
    expect(page.locator("#society")).to_contain_text("Nobody remembers that.")
    expect(hits).to_have_count(0)
    inspect(page, e.WIM, "Memories")
    submit(page, Search_these_memories="a dragon")
    expect(page.locator("#mind")).to_contain_text("Wim remembers nothing like that.")
    expect(page.locator("#mind .memory").filter(visible=True)).to_have_count(0)
    page.get_by_label("Search these memories").clear()


def test_a_knower_counts_until_it_leaves_town(page):
    tab(page, "Society", "Topics")
    for step, counts in ((0, "1 of 3"), (e.LEAVING - 1, "3 of 3"), (e.LEAVING, "2 of 2")):
        seek(page, step)
        expect(page.locator(".topic summary")).to_contain_text(f"{counts} know")


def test_the_address_keeps_the_panel_and_the_topic(page):
    tab(page, "Society", "Topics")
    trace = page.get_by_role("button", name="Show on the map")
    trace.click()
    expect(page).to_have_url(re.compile("&panel=society&page=Topics&topic=concert"))
    page.reload()
    expect(trace).to_have_attribute("aria-pressed", "true")
    trace.click()


def test_an_answer_to_why_goes_when_the_time_or_the_resident_changes(page):
    evidence = page.locator(".evidence")
    for change in (lambda: seek(page, e.GIFT), lambda: page.locator("#mind").press("n")):
        seek(page, e.MEETING)
        inspect(page, e.PIET, "Why")
        submit(page, A_belief=e.CONCERT)
        expect(evidence).to_contain_text("Nora Quist began knowing")
        change()
        expect(evidence).to_have_count(0)


def test_a_whisper_is_labelled_a_whisper(page):
    found = search(page, "lost keys").filter(has_text="lost your keys")
    expect(found.locator(".kind")).to_have_text("whisper")
    inspect(page, e.WIM, "Memories")
    card = page.locator("#mind .memory", has_text="lost your keys").filter(visible=True).last
    expect(card.locator(".kind")).to_have_text("whisper")
    card.get_by_role("button", name="why?").click()
    expect(page.locator(".evidence li").first).to_contain_text("Whisper")


def test_a_bad_field_is_named_as_the_form_names_it(page):
    tab(page, "Take part")
    whisper = page.get_by_role("region", name="Whisper")
    submit(whisper, Resident="Wim", inner_voice="   ")
    expect(whisper.get_by_role("alert")).to_have_text(
        "Check “What their inner voice says”. It should not be blank."
    )


def test_a_click_that_fast_play_overtakes_still_selects(page):
    seek(page, 0)
    tab(page, "Town", "Residents")
    row = page.locator("#town").get_by_role("button", name=e.PIET)
    row.hover()
    page.get_by_label("Speed").select_option("64")
    page.mouse.down()
    page.keyboard.press("Home")
    page.locator("#play").dispatch_event("click")
    at_step(page, e.LAST)
    page.mouse.up()
    expect(page.locator(".profile h2")).to_have_text(e.PIET)


def test_the_feed_stays_where_it_was_scrolled_to(page):
    seek(page, e.VOTE)
    tab(page, "Town", "Happening")
    line = page.locator(".happenings article").last
    expect(page.locator(".happenings [data-kind=vote]").first).to_be_attached()
    line.scroll_into_view_if_needed()
    before = line.text_content(), line.bounding_box()
    assert page.evaluate("pages.scrollTop") > 0
    play(page, 64)
    at_step(page, e.LAST)
    assert (line.text_content(), line.bounding_box()) == before
    page.get_by_role("button", name="Back to the latest").click()
    expect(page.locator(".happenings")).to_contain_text("Nora Quist leaves town")


def test_on_the_map_bubbles_stay_readable_and_a_walker_takes_a_click(screen, api, eventful):
    client = api(eventful)
    frame = client.get("frame", params={"step": e.GROUP_TALK}).json()
    speaker = frame["conversations"][0]["lines"][0]["speaker"]
    x, y = next(person["tile"] for person in frame["people"] if person["name"] == speaker)
    origin = str(client.base_url).removesuffix("api/v1/")
    origin += "?token=" + client.headers["Authorization"].split()[1]
    with screen(f"{origin}&step={e.GROUP_TALK}&zoom=2&x={x + 0.5}&y={y + 0.5}") as page:
        box, bubble = page.locator("#map").bounding_box(), page.locator(".bubble")
        right, bottom = box["width"], box["height"]

        def drag(start, end):
            page.mouse.move(right / 2, bottom / 2)
            page.mouse.down()
            page.mouse.move(right / 2 + end[0] - start[0], bottom / 2 + end[1] - start[1])
            page.mouse.up()
            page.evaluate("new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))")

        centre = right / 2, bottom / 2
        for corner in [(0, 0), (right - 30, 0), (0, bottom - 20), (right - 30, bottom - 20)]:
            drag(centre, corner)
            shown = bubble.bounding_box()
            assert 0 <= shown["x"] <= right - shown["width"]
            assert 0 <= shown["y"] <= bottom - shown["height"]
            drag(corner, centre)

        page.get_by_label("Speed").select_option("64")
        page.mouse.move(centre[0] + 20, centre[1] + 5)
        page.mouse.down()
        page.locator("#play").dispatch_event("click")
        at_step(page, e.LAST)
        page.mouse.up()
        expect(page.locator("#mind")).to_contain_text(speaker)


def test_a_stopped_server_is_noticed_and_the_page_reconnects(screen, eventful, tmp_path):
    folder, viewer = shutil.copytree(eventful, tmp_path / "run"), Viewer(tmp_path / "run")
    with ExitStack() as serving, owning(folder):
        serving.enter_context(viewer)
        with screen(f"{viewer.url}&step=0") as page:
            expect(page.locator("#state")).to_have_text("Live")
            serving.close()
            port = viewer.origin.rpartition(":")[2]
            expect(page.locator("#notice")).to_contain_text(f"--port {port}")
            expect(page.locator("#state")).to_have_text("Disconnected")
            again = serving.enter_context(Viewer(folder, int(port)))
            with page.context.new_page() as other:
                other.goto(again.launch_url)
                other.wait_for_selector("#map[data-step]")
            expect(page.locator("#state")).to_have_text("Live")
            expect(page.locator("#notice")).not_to_contain_text("--port")


def test_a_chat_has_each_reply_under_its_line(screen, serve, eventful, tmp_path):
    folder = shutil.copytree(eventful, tmp_path / "run")
    with screen(f"{serve(folder).url}&step={e.LAST}&resident=Wim&page=Chat") as page:
        said = ["Good morning", f"What about the oven? {e.MARKUP}"]
        for count, text in enumerate(said, 1):
            submit(page, Your_name="Sam", What_you_say=text)
            expect(page.locator(".chat .said-by")).to_have_count(count)
            expect(page.get_by_role("button", name="Say")).not_to_have_attribute(
                "aria-busy", "true"
            )
        with RunLog.open(folder) as log:
            lines = [event.data["text"] for _, event in log.events("utterance", since=e.LAST + 1)]
            assert lines[::2] == said and log.ticks == e.LAST + 1
        expect(page.locator(".chat .line")).to_have_text(lines)

        with owning(folder):
            expect(page.locator("#state")).to_have_text("Live")
            submit(page, What_you_say="Goodbye")
            expect(page.locator(".chat")).to_contain_text("GoodbyeWaiting for its step.")


def test_a_calls_prompt_has_every_message(screen, serve, on_a_model):
    folder, requests = on_a_model
    with screen(f"{serve(folder).url}&step=0&resident=Nora&page=Thinking") as page:
        page.locator("#mind summary", has_text="tokens").first.click()
        *shown, _ = page.locator("#mind details[open] pre").all_text_contents()
    assert len(shown) > 2
    assert shown in [[message["content"] for message in sent["messages"]] for sent in requests]


def test_an_exported_fork_has_its_story_and_its_comparison(screen, forked, tmp_path):
    with RunLog.open(forked) as log:
        path = export_html(log, tmp_path)
    with screen(f"{path.as_uri()}?step=0") as page:
        page.locator("#town .story").get_by_role("button", name="This fork leaves run").click()
        at_step(page, e.PARTING)
        expect(page.locator("#moments").get_by_role("button", name="Fork")).to_be_visible()
        page.get_by_role("button", name=f"Fork of run, from {clock(e.PARTING)}").click()
        expect(page.get_by_role("row", name="Know of concert")).to_have_text("Know of concert21")
        expect(page.get_by_role("region", name="Only in this fork")).to_contain_text(e.IN_THE_FORK)
        expect(page.get_by_role("region", name="Only in run")).to_contain_text("Piet")
        inspect(page, e.WIM, "Now")
        expect(page.locator(".intention").first).to_contain_text("attending the meeting")
        expect(search(page, "ferry").first).to_contain_text(clock(e.GIFT + 1))
        expect(search(page, "a dragon at the Bakery")).to_have_count(0)


def test_a_run_of_0_1_0_opens(screen, serve, tmp_path):
    with zipfile.ZipFile(ROOT / "tests/fixtures/0.1.0/conversation.zip") as archive:
        archive.extractall(tmp_path / "run")
    with screen(f"{serve(tmp_path / 'run').url}&step=12") as page:
        page.locator(".story").get_by_role("button", name="concert").click()
        inspect(page, e.PIET, "Now")
        expect(page.locator(".intention")).to_contain_text("concert")
