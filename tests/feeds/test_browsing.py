"""When a resident looks, what a look costs, and what comes of it."""

import json
import re

import pytest

from graphville.graphs.plugin_set import PluginSet
from graphville.minds import forms
from graphville.minds.grammar import as_regex
from graphville.minds.question import Unusable
from graphville.questions.browse import Browse
from graphville.questions.look_times import LookTimes
from tests.feeds.towns import ADA, BEN, at, browses, news, online, screens, staged
from tests.stand_in import Staged, hides, new, secret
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


def test_a_small_model_can_give_no_time_that_is_past_or_in_its_sleep():
    (asked,) = staged(in_town(start="2024-05-06 18:00"), {}).live(0.2).asked("look_times")
    allowed = [at for at in ("09:00", "18:30", "20:10", "02:00") if re.fullmatch(as_regex(asked.grammar()), f"Hm. | {at}")]  # fmt: skip
    assert allowed == ["18:30", "20:10"]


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


def test_one_call_changes_a_belief_a_tie_and_an_intention():
    def browse(question, who):
        fact = {"how": "corrected", "fact": "Nora has lost the Bakery", "importance": 8, "replaces": 1, "privacy": "secret", "line": 2}  # fmt: skip
        doubt = {"how": "doubted", "fact": "Pigs fly", "importance": 3, "line": 1}
        protest = new("protesting", place="Green", time="11am", day="today", line=2)
        tie = {"person": "Gazette", "feeling": "wary of it"}
        return browses(learnt=[fact, doubt], intentions=[protest], ties=[tie])

    posts = news("08:00", "The council has seized it"), news("08:10", "Pigs fly")
    town = staged(in_town(*posts), {"Nora": ["08:30"]}, browse=browse).live(0.5)
    before, name = len(town.log), NORA["name"]
    town.live(1 / 6)
    kinds = {each.question.kind for each in town.log[before:]}
    assert "browse" in kinds
    assert not kinds & {"intend", "debrief"}
    state, memories = town.state(name), {m.text: m for m in town.memories(name)}
    note, source = memories["Nora has lost the Bakery"], memories['Gazette posted on chirp: "The council has seized it"']  # fmt: skip
    assert (note.evidence, list(state.corrections.values())) == ((source.id,), [note.id])
    assert "Nora Quist does not believe Gazette's claim: Pigs fly" in memories
    assert (state.ties["Gazette"].feeling, state.secrets) == ("wary of it", [])
    assert [(each.what, each.because) for each in state.intentions] == [
        ("protesting", (source.id,))
    ]
    assert any(item.activity == "protesting" for item in state.agenda)


@pytest.mark.parametrize("scaffolding", ["full", "none"])
def test_only_a_capable_model_is_shown_its_secret_and_is_told_that_it_is_one(scaffolding):
    ada = {"name": ADA, "about": "Ada keeps bees; Ada waters the honey"}
    scenario = online(news("08:00", "Who waters the honey?"), residents=[ada])
    minds = {"secrets": lambda *_: secret(2), "hidden": lambda *_: hides("Ada waters the honey", 2)}
    town = staged(scenario, {"Ada": ["08:30"]}, settings={"scaffolding": scaffolding}, **minds)
    (prompt,) = (asked.prompt() for asked in town.live(1).asked("browse"))
    assert "Ada keeps bees" in prompt
    assert ("Ada waters" in prompt) == ("Ada keeps secret: 2" in prompt) == (scaffolding == "none")


@pytest.fixture(scope="module")
def asked():
    posts = news("08:00", "one"), at("08:00", post="two", by=BEN), news("08:00", "three")
    town = staged(online(*posts), {"Ada": ["08:30"]}).live(1)
    browse, looks = town.asked("browse")[0], town.asked("look_times")[0]
    room = {"places": {"Hangar": ""}, "people": {"Zeb": "Zeb"}, "memories": browse.header.about}
    return {Browse: browse.model_copy(update=room), LookTimes: looks}


def test_a_small_model_judges_each_post_in_turn_beside_what_it_does(asked):
    moves = "news | I see | like, repost", "false | No | reply | Not so | 1", "small talk | Hm | ignore"  # fmt: skip
    rows = [f"{n} | {post.author} | {moves[n - 1]}" for n, post in asked[Browse].on_screen.items()]
    whole = "\n".join([*rows, "nothing more"])
    question = asked[Browse].model_copy(update={"people": {}})
    deeds = question.deeds(forms.read(question, whole).moves)
    assert [(deed, move.on) for deed, move in deeds] == [("like", 1), ("repost", 1), ("reply", 2)]
    for fault in (whole.replace(rows[1] + "\n", ""), whole.replace("repost", "dislike")):
        assert not re.fullmatch(as_regex(question.grammar()), fault)


@pytest.mark.parametrize(
    ("seems", "learnt", "notes"),
    [
        ("big news", [], [("According to Gazette: I sold the pier", 8)]),
        ("false", [], [("Ada Fox does not believe Gazette's claim: I sold the pier", 4)]),
        ("news", [{"fact": "The pier is sold", "importance": 6, "line": 1}], [("The pier is sold", 6)]),
        ("an opinion", [], []),
        ("old news", [], []),
    ],
)  # fmt: skip
def test_what_seems_news_or_false_is_noted_once(seems, learnt, notes):
    def browse(question, who):
        return browses(("ignore", 1), seems=seems, learnt=learnt)

    town = staged(online(news("08:00", "I sold the pier.")), {"Ada": ["08:30"]}, browse=browse)
    kept = [memory for memory in town.live(1).memories(ADA) if memory.kind == "note"]
    assert [(memory.text, memory.importance) for memory in kept] == notes
    assert not events(town.history, "reaction")


@pytest.mark.parametrize(
    ("kind", "reply", "told"),
    [
        (Browse, browses(("like", 4)), "number of a post"),
        (Browse, browses(("reply", 1)), "needs its text"),
        (Browse, browses(("share", 1)), "does"),
        (Browse, browses(("reply", 1, "No"), because=[99]), "does not exist"),
        (LookTimes, {"thought": "Hm.", "times": ["teatime"]}, "07:30"),
        (LookTimes, {"thought": "Hm.", "times": [f"1{n}:00" for n in range(5)]}, "more than 4"),
    ],
)
def test_a_fault_of_form_is_refused_with_what_to_mend(asked, kind, reply, told):
    with pytest.raises(Unusable, match=told):
        forms.read(asked[kind], json.dumps(reply))


def passed_on(move, **more):
    """Ada reads a rumour, Ben reposts it, and Ada makes this move on his repost."""

    def browse(question, who):
        if who == "Ben":
            return browses(("repost", 1))
        if question.posts[0].reposter:
            answer = browses(move, seems=more.get("seems"))
            answer["moves"][0]["by"] = more.get("by")
            return answer
        return browses(("ignore", 1), seems="news")

    looks = {"Ada": ["08:10", "09:00"], "Ben": ["08:30"]}
    return staged(online(news("08:00", "The pier is sold")), looks, browse=browse).live(1.5)


def test_a_doubt_names_the_author_and_takes_the_place_of_the_belief():
    town = passed_on(("ignore", 1), seems="false")
    belief, doubt = (memory for memory in town.memories(ADA) if memory.kind == "note")
    assert doubt.text == "Ada Fox does not believe Gazette's claim: The pier is sold"
    assert town.state(ADA).outdated == [belief.id]


@pytest.mark.parametrize(("by", "muted"), [("Gazette", "Gazette"), (BEN, BEN), (None, BEN)])
def test_a_repost_can_lead_to_muting_its_author_or_its_reposter(by, muted):
    (reaction,) = events(passed_on(("mute", 1), by=by).history, "reaction")
    assert reaction["account"] == muted


def test_a_mind_can_change_twice_and_holds_only_its_last_view():
    views = iter(["news", "false", "news"])

    def browse(question, who):
        return browses(("ignore", 1), seems=next(views)) if who == "Ada" else browses(("repost", 1))

    looks = {"Ada": ["08:10", "09:00", "10:00"], "Ben": ["08:30"], "Cat": ["09:30"]}
    town = staged(online(news("08:00", "The pier is sold")), looks, browse=browse).live(2.5)
    *earlier, last = (memory for memory in town.memories(ADA) if memory.kind == "note")
    assert town.state(ADA).outdated == [memory.id for memory in earlier]
    assert (len(earlier), last.text) == (2, "According to Gazette: The pier is sold")
    assert town.state(ADA).shared[last.id] == ["Cat Yew", "Gazette", "chirp"]


@pytest.mark.parametrize("author", ["{team}", "Tom | Jo"])
def test_an_odd_account_can_be_answered_in_the_terse_form(asked, author):
    post = asked[Browse].posts[0].model_copy(update={"author": author})
    question = asked[Browse].model_copy(update={"posts": [post]})
    (move,) = forms.read(question, f"1 | {author} | news | I see | like\nnothing more").moves
    assert (move.by, move.does) == (author, ["like"])


def test_a_reply_in_json_may_name_its_own_author_and_have_no_thought(asked):
    moves = [{"on": 1, "by": "Gaz", "thought": "", "does": ["ignore"]}, {"by": ADA, "thought": "Hm", "does": ["post"], "text": "Hello"}]  # fmt: skip
    answer = forms.read(asked[Browse], json.dumps({"moves": moves}))
    assert [deed for deed, _ in asked[Browse].deeds(answer.moves)] == ["post"]
