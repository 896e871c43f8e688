"""A look at a feed on which everyone follows everyone, straight from its books."""

import random
from datetime import datetime, timedelta

import pytest

from graphville.world.feeds.board import Board
from graphville.world.feeds.rankings import FeedView, latest
from graphville.world.proposals import Event

NOW = datetime(2024, 5, 6, 8)


def note(board, kind, who=None, when=NOW, **data):
    board.note(Event(kind=kind, resident=who, data={"channel": "chirp", **data}), when)


def post(board, author, parent=None, when=NOW):
    name, form = f"chirp {len(board.posts)}", "repost" if parent else "post"
    note(board, "message", when=when, id=name, speaker=author, listener="", text=name, form=form, parent=parent)  # fmt: skip
    return name


def view(board, reader):
    return FeedView(board, reader, NOW, "", None, {})


def once_each(posts):
    chosen = {}
    for each in posts:
        chosen.setdefault(each.original, each)
    return [*chosen.values()]


@pytest.mark.parametrize("is_taken_down", [False, True])
def test_a_rumour_that_all_repost_costs_a_look_no_more_than_any_post(monkeypatch, is_taken_down):
    board, weighed = Board("chirp", "latest", None, [], 0), []
    rumour = post(board, "Ada")
    for number in range(500):
        post(board, f"Guest {number}", rumour)
    if is_taken_down:
        note(board, "intervention", feed="chirp", take_down=rumour)
    monkeypatch.setattr(board, "follows", lambda *pair: weighed.append(pair) or True)
    assert len(once_each(latest(view(board, "Ben")))) == (not is_taken_down)
    assert len(weighed) <= 1


@pytest.mark.parametrize("seed", range(20))
def test_a_look_shows_what_a_walk_through_every_post_would(seed):
    luck, board, names = random.Random(seed), Board("chirp", "latest", None, [], seed), "ABCDEF"
    for hours in sorted((luck.randrange(0, 90, 6) for _ in range(40)), reverse=True):
        parent = luck.choice([None] * 8 + [*board.posts])
        post(board, luck.choice(names), parent, NOW - timedelta(hours=hours))
    note(board, "exposure", "A", posts=[{"id": each} for each in luck.sample([*board.posts], 10)])
    for reaction in ("unfollow", "mute"):
        note(board, "reaction", "A", reaction=reaction, post="", account=luck.choice(names))
    every = (each for each in view(board, "A").recent() if board.follows("A", each.author))
    assert list(latest(view(board, "A"))) == once_each(every) != []


def test_taking_down_a_repost_leaves_its_original_up():
    board = Board("chirp", "latest", None, [], 0)
    repost = post(board, "Cat", original := post(board, "Ada"))
    note(board, "intervention", feed="chirp", take_down=repost)
    assert [each.id for each in latest(view(board, "Ben"))] == [original]
