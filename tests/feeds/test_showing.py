"""What a feed shows to whom: rankings, follows, and what events do to posts."""

import pytest

from graphville import Plugin, RunStopped
from graphville.graphs.plugin_set import PluginSet
from tests.feeds.towns import ADA, BEN, CAT, at, browses, news, on, online, screens, staged
from tests.towns import advance, events, town_of

ALL_AT_TEN = dict.fromkeys(("Ada", "Ben", "Cat"), ("10:00",))
THREE = news("08:00", "one", called="first"), news("08:10", "two"), news("08:20", "three")


def test_the_latest_come_first_a_screenful_at_a_time_and_each_once():
    town = staged(online(*THREE, screenful=2), {"Ada": ["09:00", "09:30", "10:00"]}).live(3)
    assert screens(town, ADA) == [["three", "two"], ["one"], []]
    assert screens(town, BEN) == []
    read = [m for m in town.memories(ADA) if m.kind == "dialogue"]
    assert [(m.text, m.speaker) for m in read[:1]] == [('Gazette posted on chirp: "three"', "Gazette")]  # fmt: skip
    assert [town.town.evidence.graph.out_degree(m.id) for m in read] == [1, 1, 1]
    assert not [m for m in town.memories(BEN) if m.kind != "seed"]


def test_only_those_followed_are_shown_and_a_repost_carries_a_post_further():
    def browse(question, who):
        return browses(("repost", on(question, "swarm"))) if who == "Ben" else None

    scenario = online(at("08:00", post="A swarm is loose", by="Ada"), follows=[[BEN, ADA], [CAT, BEN]])  # fmt: skip
    town = staged(scenario, {"Ben": ["09:00"], "Cat": ["08:30", "10:00"]}, browse=browse).live(3)
    assert screens(town, CAT) == [[], ["A swarm is loose"]]
    post, repost = events(town.history, "message")
    assert (repost["form"], repost["parent"], repost["speaker"]) == ("repost", post["id"], BEN)
    assert town.memories(CAT)[-1].text == 'Ben Oak reposted Ada Fox on chirp: "A swarm is loose"'
    assert town.town.evidence.graph.has_edge(repost["id"], town.memories(BEN)[-2].id)
    assert 'Ada Fox posted on chirp: "A swarm is loose"' in [m.text for m in town.memories(ADA)]


@pytest.mark.parametrize(
    ("planted", "order"),
    [
        ([], ["three", "two", "one"]),
        ([at("09:00", like="first", count=2)], ["one", "three", "two"]),
        ([at("09:00", like="first", count=2, to=[BEN])], ["three", "two", "one"]),
        ([at("09:00", like="first", count=2), at("09:00", dislike="first")], ["three", "two", "one"]),
    ],
)  # fmt: skip
def test_hot_goes_by_the_score_that_the_reader_sees(planted, order):
    town = staged(online(*THREE, *planted, ranking="hot"), ALL_AT_TEN).live(2.5)
    assert screens(town, ADA) == [order]
    assert screens(town, BEN)[0][0] == ("one" if len(planted) == 1 else "three")


def test_interest_shows_each_what_is_like_it():
    posts = news("08:00", "The price of honey from bees"), news("08:00", "New boats on the lake")
    town = staged(online(*posts, ranking="interest", screenful=1), ALL_AT_TEN).live(2.5)
    assert [screens(town, name) for name in (ADA, BEN)] == [[[each["post"]]] for each in posts]


def test_a_ranking_changes_for_those_at_whom_it_is_aimed():
    happenings = *THREE, at("09:00", like="first", count=9), at("09:00", ranking="Hot", among={"side": "south"})  # fmt: skip
    town = staged(online(*happenings), ALL_AT_TEN).live(2.5)
    assert [each["ranking"] for each in events(town.history, "exposure")] == ["latest", "latest", "hot"]  # fmt: skip
    assert [screens(town, name)[0][0] for name in (ADA, CAT)] == ["three", "one"]


def test_a_label_and_a_removal_hold_for_reposts_and_only_for_their_audience():
    def browse(question, who):
        return browses(("repost", on(question, "dam"))) if who == "Ada" else None

    scenario = online(
        news("08:00", "The dam is cracking", called="dam", to=[ADA]),
        at("09:00", label="dam", text="Disputed", to=[BEN]),
        at("09:00", take_down="dam", among={"side": "south"}),
    )
    looks = {"Ada": ["08:30"], "Ben": ["08:20", "10:00"], "Cat": ["10:00"]}
    town = staged(scenario, looks, browse=browse).live(2.5)
    assert (screens(town, BEN), screens(town, CAT)) == ([[], ["The dam is cracking"]], [[]])
    assert "Disputed" not in town.asked("browse", "Ada")[0].prompt()
    assert "[Label: Disputed]" in town.asked("browse", "Ben")[-1].prompt()
    read = town.memories(BEN)[-1]
    assert 'under the label "Disputed"' in read.text
    assert read.evidence[1] == "intervention 6.0"


def test_votes_count_once_and_go_to_the_original():
    def browse(question, who):
        number = on(question, "one")
        reposts = [("repost", number)] * 2 * (question.header.now.hour > 8)
        return browses(("like", number), ("dislike", number), *reposts)

    scenario = online(THREE[0], at("08:00", dislike="first"))
    town = staged(scenario, {"Ada": ["08:30", "10:00"], "Ben": ["09:00"]}, browse=browse).live(2.5)
    original = events(town.history, "message")[0]["id"]
    assert [(each["reaction"], each["post"]) for each in events(town.history, "reaction")] == [("like", original)] * 2  # fmt: skip
    seen = [each["posts"][0] for each in events(town.history, "exposure")]
    assert [(post["likes"], post["dislikes"]) for post in seen] == [(0, 1), (1, 1), (2, 1)]
    assert len(events(town.history, "message")) == 3


def test_a_post_comes_again_from_others_until_the_reader_has_reposted_it():
    def browse(question, who):
        is_moved = who != "Ada" or any(post.reposter for post in question.posts)
        return browses(("repost", 1)) if question.posts and is_moved else None

    looks = {"Ada": ["08:10", "09:00", "10:00"], "Ben": ["08:30"], "Cat": ["09:30"]}
    town = staged(online(THREE[0]), looks, browse=browse).live(2.5)
    assert screens(town, ADA) == [["one"], ["one"], []]


@pytest.mark.parametrize(
    ("ranking", "move", "follows", "later"),
    [
        ("latest", "unfollow", None, []),
        ("latest", "unfollow", [[ADA, BEN]], []),
        ("hot", "unfollow", None, ["again"]),
        ("hot", "mute", None, []),
    ],
)
def test_whom_a_reader_drops_is_not_shown(ranking, move, follows, later):
    posts = at("08:00", post="once", by="Ben"), at("09:00", post="again", by="Ben")

    def browse(question, who):
        return browses((move, min(question.on_screen)))

    scenario = online(*posts, ranking=ranking, follows=follows)
    town = staged(scenario, {"Ada": ["08:30", "10:00"]}, browse=browse).live(2.5)
    assert screens(town, ADA) == [["once"], later]


def test_following_brings_an_account_and_a_reply_reaches_whom_it_answers():
    def browse(question, who):
        if who == "Ada" and question.posts[0].text == "once":
            return browses(("follow", on(question, "once")), ("reply", on(question, "once"), "Well?"))  # fmt: skip

    posts = at("08:00", post="once", by="Ben", to=[ADA]), at("09:00", post="again", by="Ben")
    looks = {"Ada": ["08:30", "10:00"], "Ben": ["10:00"], "Cat": ["10:00"]}
    town = staged(online(*posts, follows=[]), looks, browse=browse).live(2.5)
    assert [screens(town, name) for name in (ADA, BEN, CAT)] == [[["once"], ["again"]], [["Well?"]], [[]]]  # fmt: skip
    assert 'in reply to Ben Oak\'s "once"' in town.memories(BEN)[-1].text


def ranked_by(function):
    plugin = Plugin("mine")
    plugin.ranking(function)
    scenario = online(*THREE, ranking=function.__name__, looks=48, screenful=2)
    return advance(town_of(scenario, plugin_set=PluginSet((plugin,))), 2)


def test_a_plugin_adds_a_ranking():
    def shortest(feed):
        posts = [post for post in feed.recent() if post.author == "Gazette"]
        return sorted(posts, key=lambda post: post.text) if feed.now.hour == 9 else []

    history = ranked_by(shortest)
    texts = {sent["id"]: sent["text"] for sent in events(history, "message")}
    shown = [post["id"] for each in events(history, "exposure", ADA) for post in each["posts"]]
    assert [texts[post] for post in shown] == ["one", "three", "two"]


def test_a_faulty_ranking_stops_the_run_and_is_named():
    def wordy(feed):
        return ["one"]

    with pytest.raises(RunStopped, match=r"ranking 'wordy' of the plug-in 'mine'.*returns posts"):
        ranked_by(wordy)


def test_a_reply_quotes_a_post_with_its_label_until_that_is_taken_down():
    def browse(question, who):
        return browses(("reply", on(question, "one"), "Not so")) if who == "Ada" else None

    happenings = at("09:00", label="first", text="False"), at("09:30", take_down="first")
    looks = {"Ada": ["08:30"], "Ben": ["09:00"], "Cat": ["10:00"]}
    town = staged(online(THREE[0], *happenings, screenful=1), looks, browse=browse).live(2.5)
    assert 'Gazette\'s "one" [Label: False]: "Not so" (' in town.asked("browse", "Ben")[0].prompt()
    assert town.memories(BEN)[-1].text.endswith('"one" (labelled "False"): "Not so"')
    assert town.memories(CAT)[-1].text == 'Ada Fox posted on chirp: "Not so"'
    logged = [each["posts"][0].get("quoted_label") for each in events(town.history, "exposure")]
    assert logged == [None, "False", None]


def test_a_label_holds_for_every_post_of_that_name():
    again = news("08:00", "The dam is cracking", called="dam", every="hour", times=3)
    town = staged(online(again, at("09:10", label="dam", text="False")), ALL_AT_TEN).live(2.5)
    assert town.asked("browse", "Ada")[0].prompt().count("[Label: False]") == 3
