"""Ties, endings and the night's review, in the page and the tables."""

import json
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

import graphville
from graphville.runs.storage.log import LOG_NAME, RunLog
from graphville.viewer.lives import life
from tests.viewer.pages import tab

pytestmark = pytest.mark.slow
DAY, OUTCOME = "It was a long day at the counter", "It went off well"


def test_a_ties_table_ends_where_the_viewer_and_the_town_do(own_morning):
    rows = graphville.read(own_morning).table("ties").groupby(["resident", "other"]).last()
    with graphville.load(own_morning) as town:
        people = town.observe().people
    assert len(rows)
    with RunLog.open(own_morning) as log:
        for (resident, other), row in rows.iterrows():
            shown = life(log, resident, 0)[-1]["ties"][other]
            assert all(shown[key] == row[key] for key in ("kind", "liking", "trust"))
            assert people[resident].ties[other].liking == row["liking"]


def test_the_page_has_the_review_the_outcome_and_a_ties_changes(own_morning, serve, visit):
    """The rules mind reviews in no words, so these events are added to its run."""
    with closing(sqlite3.connect(own_morning / LOG_NAME)) as db, db:
        query = "SELECT tick, resident, data FROM events WHERE kind = 'intention'"
        step, name, made = db.execute(query).fetchone()
        ended = json.loads(made) | {"change": "done", "status": "done", "outcome": OUTCOME}
        for n, (kind, data) in enumerate([("review", {"day": DAY}), ("intention", ended)], 9999):
            row = step, n, kind, name, json.dumps(data)
            db.execute("INSERT INTO events VALUES (?, ?, ?, ?, ?)", row)
    page = visit(f"{serve(own_morning).url}&step=999&resident={name}")
    for words in (DAY, OUTCOME, "liking", "trust"):
        expect(page.locator(".life")).to_contain_text(words)
    page.locator(".ties summary").first.click()
    assert page.locator(".ties details[open] li").count() > 1
    tab(page, "Town", "Story")
    for words in (DAY, OUTCOME):
        expect(page.locator(".story")).to_contain_text(words)
