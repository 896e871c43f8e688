"""The page in a real Chromium. The `visit` fixture fails a test on any console error."""

import asyncio
import json
import re
import threading

import pytest
from playwright.sync_api import expect

from benchmarks.scripted import completion
from graphville.progress import Progress
from graphville.runs.run import Watcher, live
from graphville.runs.starting import create_run, set_up
from graphville.runs.storage.log import RunLog
from tests.towns import NORA, PIET, PLACES, digest, lane, lived
from tests.viewer.pages import at_step, submit, tab

pytestmark = pytest.mark.slow
POETRY = "Isabella is holding a poetry night"


def first(folder, kind):
    with RunLog.open(folder) as log:
        return next(log.events(kind))


def colours(page):
    """The map's mean brightness, and how many colours it has."""
    return page.evaluate("""() => {
        const map = document.getElementById("map");
        const { data } = map.getContext("2d").getImageData(0, 0, map.width, map.height);
        return [data.reduce((a, b) => a + b) / data.length, new Set(new Uint32Array(data.buffer)).size];
    }""")


@pytest.fixture(params=["served", "exported"])
def address(request, serve, cli, morning, tmp_path):
    """Of the same run, ready for more of the query."""
    if request.param == "served":
        return f"{serve(morning).url}&"
    cli("export", morning, "--format", "html", "--out", "replay.html")
    return f"{(tmp_path / 'replay.html').as_uri()}?"


def test_a_run_replays_and_its_address_keeps_the_view(visit, address, morning):
    step, said = first(morning, "utterance")
    page = visit(f"{address}step={step}&speed=2&zoom=1.25&resident=Maria")
    expect(page.locator(".bubble span")).to_have_text(said.data["text"])
    expect(page.locator(".profile h2")).to_have_text("Maria Lopez")
    expect(page.get_by_label("Speed")).to_have_value("2")
    assert colours(page)[1] > 500

    page.get_by_label("Time", exact=True).fill("6")
    expect(page.locator("#time")).to_have_text("09:00")
    expect(page).to_have_url(re.compile(r"\?step=6&speed=2&zoom=1.25&resident=Maria\+Lopez$"))
    page.get_by_label("Speed").select_option("64")
    page.get_by_role("button", name="Play").click()
    at_step(page, 17)
    expect(page.get_by_role("button", name="Play")).to_be_visible()


def test_the_panels_show_a_mind_and_the_society(visit, address, morning):
    step, reflection = first(morning, "reflection")
    page = visit(f"{address}step={step}&resident={reflection.resident}")
    tab(page, "Thinking")
    mind, insight = page.locator("#mind"), reflection.data["insights"][0]
    with RunLog.open(morning) as log:
        traces = log.steps(reflection.resident, step + 1, step)
        path = {visit.node for _, s in traces for visit in s.visits if not visit.in_talk}
    expect(mind.locator(".node.lit")).to_have_count(len(path))
    mind.get_by_role("button", name="reflect", exact=True).click()
    expect(mind.locator(".question").first).to_contain_text(reflection.data["questions"][0])
    expect(mind.locator(".memory", has_text=insight).first).to_be_visible()
    tab(page, "Plan")
    expect(mind.locator(".current > .item")).to_have_count(1)
    tab(page, "Insights")
    expect(mind.locator(".tree .memory").filter(visible=True).first).to_be_visible()

    tab(page, "Town", "Residents")
    page.get_by_role("button", name="Maria Lopez").click()
    page.keyboard.press("End")
    at_step(page, 17)
    tab(page, "Memories")
    expect(
        mind.locator(".memory", has_text="poetry night").filter(visible=True).first
    ).to_be_visible()
    submit(page, Search_these_memories="revising optics exam")
    best = mind.locator(".memory:has(.scores)").first
    expect(best).to_contain_text(
        re.compile(r"optics.*recency [\d.]+importance [\d.]+relevance 1.00")
    )
    tab(page, "Why")
    submit(page, A_belief=POETRY)
    expect(mind.locator(".evidence li").last).to_contain_text("Isabella Rodriguez began knowing")
    expect(mind.locator(".evidence .crossing").first).to_be_attached()

    society = page.locator("#society")
    tab(page, "Society")
    expect(society.locator(".network circle")).to_have_count(3)
    tab(page, "Topics")
    expect(society).to_contain_text(re.compile("[23] of 3 know"))
    page.keyboard.press("Home")
    expect(society).to_contain_text("1 of 3 know")
    before = colours(page)
    page.get_by_role("button", name="Show on the map").click()
    expect(page.get_by_role("button", name="Show on the map")).to_have_attribute(
        "aria-pressed", "true"
    )
    page.evaluate("new Promise(requestAnimationFrame)")
    assert colours(page) != before
    tab(page, "Search")
    submit(page, Search_everyone="optics exam")
    expect(society.locator(".memory").first).to_contain_text("Maria is revising for an optics exam")


def test_a_live_run_is_followed_from_before_its_first_step(visit, serve, tmp_path):
    folder, turns = tmp_path / "run", threading.Semaphore(0)
    create_run(
        folder, set_up(lane(hours=0.5), {"mind": "rules", "embedder": "lexical"}), Progress()
    )

    class InTurns(Watcher):
        def began(self, run):
            turns.acquire()

        ticked = began

    town = threading.Thread(target=lambda: asyncio.run(live(folder, InTurns())))
    town.start()
    try:
        page = visit(f"{serve(folder).url}&speed=16")
        expect(page.locator("#state")).to_have_text("Live")
        expect(page.locator("#notice")).to_contain_text("planning their day")
        tab(page, "Happening")
        expect(page.locator("#town")).to_contain_text("at home")
        if page.get_by_role("button", name="Play").is_visible():
            page.keyboard.press("Space")
        turns.release(2)
        at_step(page, 1)
    finally:
        turns.release(4)
        town.join()
    at_step(page, 2)
    expect(page.locator("#state")).to_have_text("Finished")


def test_an_interview_goes_to_the_model_and_leaves_the_run_alone(visit, serve, own_morning, server):
    before, reply = digest(own_morning), {"answer": "Yes, Isabella's poetry night.", "because": [1]}
    server.script = lambda request: completion(json.dumps(reply))
    viewer = serve(own_morning, given={"mind": "openai", "base_url": server.url, "model": "m"})
    page = visit(f"{viewer.url}&step=17&resident=Maria")
    tab(page, "Interview")
    submit(page, Who_you_are="a reporter", Your_question="Do you know of a poetry night?")
    expect(page.locator(".interview .line").last).to_have_text(reply["answer"])
    expect(page.locator(".interview summary")).to_have_text("Mon 10:50 · m · 1 cited")
    asked = str(server.requests)
    assert "A reporter asks" in asked and "Hobbs Cafe" in asked and digest(own_morning) == before


def test_a_models_calls_and_usage_are_shown(visit, serve, server, tmp_path):
    settings = {"mind": "openai", "base_url": server.url, "model": "m", "embedder": "lexical"}
    page = visit(
        f"{serve(lived(tmp_path / 'run', lane(), 0.1, **settings)).url}&step=0&resident=Nora"
    )
    tab(page, "Thinking")
    page.get_by_role("button", name="plan", exact=True).click()
    page.locator("summary", has_text="day_plan").click()
    expect(page.locator("#mind details[open] pre").last).to_contain_text("having lunch")
    tab(page, "Society", "Usage")
    expect(page.get_by_role("row", name="day_plan").get_by_role("cell").first).to_have_text("2")


def test_interventions_wait_and_then_happen_when_the_run_lives_on(visit, serve, own_morning):
    page = visit(f"{serve(own_morning).url}&step=17")
    tab(page, "Take part")
    for count, (deed, fields) in enumerate(
        [
            ("Whisper", {"Resident": "Klaus", "inner_voice": "You have lost your keys"}),
            ("Change an object", {"Object": "Hobbs Cafe: cafe: piano", "new_state": "broken"}),
            ("Visit", {"Your_name": "Ada", "Where_you_arrive": "Town Library"}),
            ("Your part", {"To_whom": "Klaus", "What_you_say": "Good morning to you"}),
            ("Take control", {"Resident_to_control": "Maria"}),
        ],
        1,
    ):
        submit(page.get_by_role("region", name=deed), **fields)
        expect(page.locator("[data-state=waiting]")).to_have_count(count)
    page.locator("#notice").get_by_role("button", name="Live one step").click()
    at_step(page, 18)
    expect(page.locator("[data-state=waiting]")).to_have_count(0)
    expect(page.get_by_label("Whom you play").locator("option")).to_have_count(2)
    page.get_by_role("button", name="Fork", exact=True).click()
    expect(page.get_by_role("link", name="Open the fork at 2023-02-13 11:00")).to_be_visible()
    tab(page, "Town", "Happening")
    expect(page.locator(".happenings")).to_contain_text("piano is now broken")
    expect(page.locator(".happenings .line", has_text="Good morning to you")).to_be_visible()
    with RunLog.open(own_morning) as log:
        assert "lost your keys" in str([m.text for m in log.memories("Klaus Mueller", since=18)])


@pytest.mark.parametrize("is_exported", [False, True])
def test_markup_in_a_name_or_an_utterance_shows_as_text(visit, serve, cli, tmp_path, is_exported):
    name, words = "<b id=x>Nora</b>", "</script><!-- <img id=x src=x> &amp; <i>hi</i>"
    events = [
        {"at": "2024-05-06 08:00", "control": name},
        {"at": "2024-05-06 08:10", "speak": name, "to": "Piet Vos", "text": words},
    ]
    town = lane(
        NORA | {"name": name},
        PIET,
        name=words,
        events=events,
        places=PLACES | {name + "s": PLACES["Green"]},
    )
    folder = lived(tmp_path / "run", town, 0.5, embedder="lexical")
    cli("export", folder, "--format", "html", "--out", ".")
    address = f"{(tmp_path / 'replay.html').as_uri()}?" if is_exported else f"{serve(folder).url}&"
    page = visit(f"{address}step=1")
    expect(page.locator(".bubble span")).to_have_text(words)
    expect(page.locator("h1")).to_have_text(words)
    expect(page.locator(".story")).to_contain_text(words)
    tab(page, "Happening")
    expect(page.locator(".happenings .line").first).to_have_text(words)
    page.locator(".roll button").first.click()
    expect(page.locator(".profile h2")).to_contain_text(name)
    for tabs in (["Memories"], ["Plan"], ["Society"], ["Take part"]):
        tab(page, *tabs)
    expect(page.locator(".network text").first).to_contain_text("<b")
    assert page.locator("#x, img").count() == 0


def test_nights_are_dark_and_can_be_skipped(visit, serve, tmp_path):
    town = lane(start="2024-05-06 16:00", hours=17)
    page = visit(
        f"{serve(lived(tmp_path / 'run', town, embedder='lexical', stride=30)).url}&step=0&speed=16"
    )
    by_day = colours(page)[0]
    page.get_by_label("Time", exact=True).fill("20")
    at_step(page, 20)
    assert colours(page)[0] < 0.75 * by_day
    page.evaluate("""() => {
        window.shown = new Set();
        const time = document.getElementById("time");
        new MutationObserver(() => shown.add(time.textContent)).observe(time, { childList: true });
    }""")
    for skips in (True, False):
        page.get_by_label("Skip nights").set_checked(skips)
        page.get_by_label("Time", exact=True).fill("20")
        at_step(page, 20)
        page.get_by_role("button", name="Play").click()
        at_step(page, 33)
        expect(page.get_by_role("button", name="Play")).to_be_visible()
        assert page.evaluate("shown.has('03:00')") != skips


def test_it_works_from_the_keyboard_in_a_narrow_window(visit, serve, morning):
    page = visit(f"{serve(morning).url}&step=0", width=380, height=740)
    for key, step in (("ArrowRight", 1), ("End", 17), ("ArrowLeft", 16), ("Home", 0)):
        page.keyboard.press(key)
        at_step(page, step)
    page.keyboard.press("Shift+ArrowRight")
    at_step(page, first(morning, "conversation")[0])
    for key in ("n", "n", "]", "2"):
        page.keyboard.press(key)
    expect(page.locator(".profile h2")).to_have_text("Maria Lopez")
    expect(page).to_have_url(re.compile(r"speed=2&zoom=0.742&resident=Maria\+Lopez$"))
    for key in ("Tab", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator("#mind .wiring")).to_be_visible()
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#mind h3")).to_have_text("perceive")
    for key in ("Shift+Tab", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator(".plan").first).to_be_visible()
    for key in ("1", "3", "4"):
        page.keyboard.press(key)
        assert page.evaluate("[document.body, pages].every((e) => e.scrollWidth <= e.clientWidth)")


def test_the_map_takes_clicks_drags_and_the_wheel(visit, serve, morning):
    page = visit(f"{serve(morning).url}&step=6&zoom=2&resident=Isabella")
    box = page.locator("#map").bounding_box()
    x, y = box["width"] / 2, box["height"] / 2
    expect(page.locator(".profile")).to_contain_text("putting out the fire")
    page.keyboard.press("Escape")
    expect(page.locator(".profile")).to_have_count(0)
    page.mouse.click(x - 44, y - 10)
    expect(page.locator("#spot")).to_contain_text("stove: on fire")
    page.get_by_role("button", name="Change its state").click()
    expect(page.get_by_label("Object", exact=True)).to_have_value("Hobbs Cafe: cafe: stove")
    page.mouse.move(x, y + 200)
    page.mouse.down()
    page.mouse.move(x + 128, y + 200, steps=2)
    page.mouse.up()
    page.mouse.click(x + 128, y + 30)
    expect(page.locator(".profile h2")).to_have_text("Isabella Rodriguez")
    page.mouse.wheel(0, 400)
    expect(page).to_have_url(re.compile(r"zoom=0\.\d"))


def test_with_no_run_it_shows_a_recording_made_on_a_model_and_says_so(visit, serve):
    page = visit(f"{serve(None).url}?step=0&resident=Isabella")
    expect(page.locator("#notice")).to_contain_text("This is a recording")
    expect(page.locator("#about")).to_contain_text("granite-3.3-2b")
    tab(page, "Thinking")
    page.get_by_role("button", name="plan", exact=True).click()
    expect(page.locator("summary", has_text="day_plan").first).to_be_visible()
    tab(page, "Take part")
    expect(page.locator("#take-part")).to_contain_text("can only be watched")
