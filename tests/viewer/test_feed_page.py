"""The Feed tab, served and exported, in Chromium."""

import shutil
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from graphville.lab.past import Past
from graphville.lab.reports.report import report
from graphville.lab.surveys.waves import Response, Wave
from graphville.runs.storage.log import RunLog
from graphville.scenario.surveys import Survey
from graphville.viewer.page import export_html
from tests import chirping
from tests.chirping import CRIER, LABEL, MARKUP, NAMES, RUMOUR
from tests.towns import lived
from tests.viewer.pages import seek, submit, tab

pytestmark = pytest.mark.slow
LAST = 14


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return lived(tmp_path_factory.mktemp("chirping") / "run", chirping.scenario())


@pytest.fixture(scope="module")
def alone(tmp_path_factory):
    return lived(tmp_path_factory.mktemp("alone") / "run", chirping.scenario(alone=True))


def read(page, bridge):
    """Looks at two residents' screens and at a cascade, and returns all that it read."""
    feed, texts = page.locator("#feed"), []
    seek(page, LAST)
    tab(page, "Feed")
    for name, is_treated in ((NAMES[0], True), (NAMES[1], False)):
        feed.locator(".readers").get_by_title(name).click()
        expect(feed.locator("h3")).to_have_text(f"What {name} saw")
        expect(feed).to_contain_text(MARKUP)
        expect(feed).to_contain_text(CRIER)
        assert (LABEL in feed.inner_text()) == is_treated
        texts.append(feed.inner_text())
    feed.locator(".post", has_text=RUMOUR).last.get_by_role("button", name="cascade").click()
    keys = ("size", "depth", "breadth", "reached_by_feed", "reached_by_mouth")
    expect(feed.locator(".figures b")).to_have_text([str(bridge[key]) for key in keys])
    expect(feed.locator("[data-form=repost]")).to_have_count(bridge["size"] - 1)
    assert feed.locator("[data-form=post] [data-form=talk]").count()
    assert f"cascade={quote(bridge['id']).replace('%20', '+')}" in page.url
    texts.append(feed.inner_text())
    seek(page, 0)
    expect(feed.locator(".telling")).to_have_count(1)
    assert not feed.locator("img, i:text-is('Disputed')").count()
    return texts


def test_an_exported_page_shows_what_the_server_does(run, serve, visit, tmp_path):
    with RunLog.open(run) as log:
        exported = export_html(log, tmp_path / "page.html")
        cascades = report(Past(log))["network"]["cascades"]
    (bridge,) = (each for each in cascades if each["called"])
    page = visit(f"{serve(run).url}&step=0")
    served = read(page, bridge)
    other = page.context.browser.new_page()
    other.goto(f"{exported.as_uri()}?step=0")
    assert read(other, bridge) == served


def test_a_town_that_is_only_a_feed_opens_on_it(alone, serve, visit):
    page = visit(f"{serve(alone).url}&step={LAST}")
    expect(page.locator("#feed .screen").first).to_be_visible()
    tab(page, "Town", "Story")
    expect(page.locator("#town")).to_contain_text(f"is labelled “{LABEL}”")


def test_a_post_can_be_made_from_the_page(alone, serve, visit, tmp_path):
    page = visit(f"{serve(shutil.copytree(alone, tmp_path / 'run')).url}&step=0&panel=take-part")
    submit(page.get_by_role("region", name="Post"), Author="Ada", The_post="Bread is free")
    expect(page.locator(".outcomes")).to_contain_text("posts: “Bread is free”")
    expect(page.get_by_role("region", name="Visit")).to_have_count(0)


def test_a_town_without_a_feed_has_no_such_tab(morning, serve, visit):
    page = visit(f"{serve(morning).url}&panel=feed")
    expect(page.locator("#town")).to_be_visible()
    expect(page.get_by_role("tab", name="Feed")).to_have_count(0)


def test_rankings_and_free_text_can_be_read(alone, serve, visit, tmp_path):
    run = shutil.copytree(alone, tmp_path / "run")
    for name, kind in (("order", {"rank": ["x", "y"]}), ("words", {"text": True})):
        answers = [Response(resident=NAMES[0], answer="y | x")]
        survey, time = Survey(ask="Well?", **kind), chirping.scenario().start
        Wave(name=name, time=time, survey=survey, mind="rules", responses=answers).save(run)
    page = visit(f"{serve(run).url}&step=0&panel=society&page=Surveys")
    for share in ("x 0%", "y 100%"):
        expect(page.get_by_role("button", name=share)).to_have_count(1)
    page.locator(".survey", has_text="words").get_by_role("button").click()
    expect(page.locator(".survey .cards")).to_contain_text("y | x")


def test_the_routes_refuse_what_is_not_there(alone, api):
    client = api(alone)
    assert "No cascade" in client.get("/cascade", params={"post": "x"}).json()["detail"]
    assert "no resident" in client.get("/screens", params={"resident": "x"}).json()["detail"]
