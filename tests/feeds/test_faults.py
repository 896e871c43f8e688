"""What is wrong with a feed or an event on one is named, before anything runs."""

from pathlib import Path

import pytest

from tests.towns import lane, lived

TOWN = """
start: 2024-05-06 08:00
hours: 1
residents: [{name: Ada Fox, about: Ada keeps bees}, {name: Ben Oak, about: Ben races boats}]
feeds: %s
events: [{at: 2024-05-06 08:00, post: Hello, by: Ada, feed: chirp, called: hello}, %s]
"""
CHIRP = "{chirp: {accounts: Gazette}}"
RUN = "--out", "run", "--mind", "rules"


@pytest.mark.parametrize(
    ("feeds", "event", "message"),
    [
        (CHIRP, "post: Hi, by: Ada, feed: chrip", "no feed 'chrip'. Did you mean 'chirp'?"),
        (CHIRP, "post: Hi, by: Gazete", "no resident or account called 'Gazete'. Did you mean 'Gazette'?"),
        (CHIRP, "post: Hi", "needs `by`"),
        (CHIRP, "post: Hi, by: Ada, to: [Zed]", "nobody called 'Zed'"),
        (CHIRP, "post: Hi, channel: radio", "no channel 'radio'"),
        (CHIRP, "like: helo", "no post on chirp is called 'helo' by then. Did you mean 'hello'?"),
        (CHIRP, "label: hello", "`label` goes with `text`"),
        (CHIRP, "ranking: hott", "no ranking 'hott'. Did you mean 'hot'?"),
        ("{chirp: {ranking: zigzag}}", "", "no ranking 'zigzag'. There are: latest, hot, interest."),
        ("{chirp: {accounts: [ben oak]}}", "", "'ben oak' is a resident"),
        ("{chirp: {follows: [[Ada Fox, Zed]]}}", "", "'Zed'"),
        ("[chirp, hum]", "take_down: hello", "needs a `feed`. There are: chirp, hum."),
        ("[chirp, Notice]", "", "already a channel called 'Notice'"),
    ],
)  # fmt: skip
def test_a_fault_is_named_and_nothing_is_left_behind(cli, feeds, event, message):
    Path("town.yaml").write_text(TOWN % (feeds, event and f"{{at: 2024-05-06 08:30, {event}}}"))
    for command in (("check", "town.yaml"), ("run", "town.yaml", *RUN)):
        assert message in " ".join(cli(*command, expect=2).err.split())
    assert not Path("run").exists()


def test_a_post_in_a_town_with_no_feed_is_refused(cli):
    run = lived(Path("run"), lane(), 0.1)
    assert "needs a feed" in cli("post", run, "Hi", "--by", "Nora", expect=2).err.lower()


def test_a_live_run_takes_posts_and_refuses_what_it_cannot_do(cli):
    Path("town.yaml").write_text(TOWN % (CHIRP, ""))
    cli("run", "town.yaml", *RUN)
    for arguments, message in [
        (("--like", "chirp 99.0 Ada Fox"), "no post 'chirp 99.0 Ada Fox'"),
        (("--ranking", "best"), "no ranking 'best'"),
        (("--like", "hello", "--take-down", "hello"), "just one of"),
    ]:
        assert message in cli("moderate", "run", *arguments, expect=2).err
    cli("post", "run", "=1+1 <b>", "--by", "gazette", "--called", "sum")
    cli("moderate", "run", "--label", "sum", "--text", "Doubtful")
    cli("moderate", "run", "--like", "chirp intervention 0.0", "--count", 3)
    assert "skipped" not in cli("resume", "run", "--hours", 12).out
    found = cli("recall", "run", "Ben", "Doubtful", "--json").out
    assert 'Gazette posted on chirp, under the label \\"Doubtful\\": \\"=1+1 <b>\\"' in found


def test_a_table_of_residents_needs_no_homes_on_a_feed_alone(cli):
    Path("people.csv").write_text("name,about\nAda Fox,Ada keeps bees\nBen Oak,Ben races boats\n")
    Path("town.yaml").write_text("start: 2024-05-06 08:00\nresidents: people.csv\nfeeds: chirp\n")
    assert cli("check", "town.yaml", "--json").json["residents"] == 2
    Path("town.yaml").write_text("start: 2024-05-06 08:00\nresidents: people.csv\nfeeds: chirp\nplaces: [Barn]")  # fmt: skip
    assert "'home' is required" in cli("check", "town.yaml", expect=2).err
