"""When a resident looks, what a look costs, and what comes of it."""

from graphville.graphs.plugin_set import PluginSet
from tests.feeds.towns import ADA, at, browses, news, online, screens, staged
from tests.stand_in import Staged
from tests.towns import NORA, events, lane


def in_town(*happenings, residents=(NORA,), **keys):
    feeds = {"chirp": {"accounts": ["Gazette"], "looks": 3}}
    return lane(*residents, feeds=feeds, events=list(happenings), **keys)


def test_a_town_without_a_feed_has_no_trace_of_one():
    town = Staged(lane()).live(1)
    assert not {question.kind for question in town.asked()} & {"look_times", "browse"}
    assert town.town.setup.all_plugins == PluginSet()


def test_the_mind_sees_its_plan_and_says_when_it_looks():
    town = staged(in_town(news("08:00", "one"), news("09:00", "two")), {"Nora": ["08:25", "09:40"]})
    town.live(2)
    (asked,) = town.asked("look_times")
    assert "15:00 pottering" in asked.prompt()
    assert town.times("browse") == ["08:30", "09:40"]


def test_it_chooses_again_when_something_else_takes_a_looks_time():
    meeting = {"place": "Green", "at": "2024-05-06 10:00", "asked_at": "2024-05-06 09:00", "asked": "everyone", "matter": "the pond", "rounds": 0, "vote": "open"}  # fmt: skip
    town = staged(in_town(meetings={"pond": meeting}), {"Nora": ["08:30", "10:00"]}).live(1.5)
    assert [(f"{q.header.now:%H:%M}", q.most) for q in town.asked("look_times")] == [("08:00", 3), ("09:00", 2)]  # fmt: skip


def test_a_sleeper_is_neither_asked_nor_shown_anything():
    town = staged(in_town(start="2024-05-06 21:30"), {"Nora": ["23:00"]}).live(9)
    assert (town.times("look_times"), events(town.history, "exposure")) == (["21:30"], [])


def test_an_empty_screen_costs_a_call_only_if_there_may_be_something_to_say():
    whisper = at("09:10", whisper="Ada", text="My hives were stolen")
    looks = {"Ada": ["08:30", "09:00", "09:30", "10:00"]}
    town = staged(online(whisper), looks).live(3)
    assert screens(town, ADA) == [[]] * 4
    assert town.times("browse") == ["08:30", "09:30"]
    assert "My hives were stolen" in town.asked("browse")[1].prompt()


def test_a_feed_alone_has_no_day_and_its_looks_recur():
    town = staged(online(news("09:00", "one"), hours=48), {"Ada": ["08:30"]}).live(25)
    assert screens(town, ADA) == [[], ["one"]]
    assert len(town.asked("look_times", "Ada")) == 1
    assert not {event.kind for event in town.history.events} & {"act", "walk", "plan"}
    assert "online" not in town.asked("browse")[-1].prompt()
    assert len(town.history.steps) == 3 + 2


def test_a_post_cites_what_it_drew_on_and_its_reader_learns_only_its_words():
    def browse(question, who):
        return browses(("post", None, "Honey for sale!"), because=[1]) if who == "Ada" else None

    town = staged(online(), {"Ada": ["08:30"], "Ben": ["09:00"]}, browse=browse).live(1.5)
    (post,) = events(town.history, "message")
    assert post["evidence"] == [town.memories(ADA)[0].id]
    prompt = town.asked("browse", "Ben")[0].prompt()
    assert "Honey for sale!" in prompt
    assert "bees" not in prompt
