"""The manual's pages hold together, and its pictures are of today's graphs."""

import re
import shlex
from pathlib import Path

import pytest

from tests.towns import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def prose(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text("utf-8"))


def links(page):
    return [link for link in re.findall(r"\]\(([^)]*)\)", prose(page)) if "://" not in link]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def leads_somewhere(page, link):
    path, has_anchor, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not has_anchor or anchors(target).count(anchor) == 1)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_one_place(page):
    assert [link for link in links(page) if not leads_somewhere(page, link)] == []


def test_the_readme_lists_every_page():
    assert set(PAGES[1:]) <= {ROOT / link for link in links(PAGES[0])}


@pytest.mark.parametrize(("name", "flags"), [("cognition", []), ("conversation", ["--talk"])])
def test_the_pictures_are_what_graph_draws(cli, name, flags):
    drawn = cli("graph", "--format", "svg", *flags).out
    assert drawn == (ROOT / f"docs/{name}.svg").read_text("utf-8")


def test_the_first_feed_traces_a_belief_through_a_repost(cli):
    page = (ROOT / "docs/networks.md").read_text("utf-8")
    town, commands = re.findall(r"(?s)# crowd.yaml\n(.*?)```\s*```sh\n(.*?)```", page)[0]
    Path("crowd.yaml").write_text(town, "utf-8")
    _, why, _ = (cli(*shlex.split(line)[1:]).out for line in commands.splitlines())
    assert "Cy Dunn reposted" in why and "Ann Lee took from a post" in why
