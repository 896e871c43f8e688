"""Small towns with a feed, on a mind that looks and acts as a test says."""

from graphville.scenario.schema import Scenario
from tests.stand_in import Staged
from tests.towns import events

DAY = "2024-05-06"
CROWD = [
    {"name": "Ada Fox", "about": "Ada keeps bees and sells honey", "attributes": {"side": "north"}},
    {"name": "Ben Oak", "about": "Ben races boats on the lake", "attributes": {"side": "north"}},
    {"name": "Cat Yew", "about": "Cat plays chess", "attributes": {"side": "south"}},
]
ADA, BEN, CAT = (each["name"] for each in CROWD)


def online(*happenings, residents=CROWD, hours=4, **feed):
    feeds = {"chirp": {"accounts": ["Gazette"], **feed}}
    given = {"residents": residents, "feeds": feeds, "events": list(happenings), "hours": hours}
    return Scenario.model_validate({"start": f"{DAY} 08:00", **given})


def at(time, **event):
    return {"at": f"{DAY} {time}", **event}


def news(time, text, **more):
    return at(time, post=text, by="Gazette", **more)


def on(question, words):
    """The number of the post on the screen that has these words."""
    return next(number for number, post in question.on_screen.items() if words in post.text)


def browses(*moves, because=None, seems=None, **more):
    def move(deed, on=None, text=None):
        return {"on": on, "seems": seems, "thought": "Hm.", "does": [deed], "text": text, "because": because}  # fmt: skip

    return {"moves": [move(*each) for each in moves], **more}


def staged(scenario, looks, **answers):
    """`looks` has each first name's times. Unless a test says more, nobody does anything."""
    browse = answers.pop("browse", lambda question, who: None)
    return Staged(
        scenario,
        look_times=lambda question, who: {"thought": "Hm.", "times": looks.get(who, [])},
        browse=lambda question, who: browse(question, who) or browses(),
        **answers,
    )


def screens(town, reader):
    """The texts on each screen that was logged for a reader."""
    texts = {sent["id"]: sent["text"] for sent in events(town.history, "message")}
    shown = events(town.history, "exposure", reader)
    return [[texts[post["id"]] for post in each["posts"]] for each in shown]


FLOOD = "The river flooded the school"
MORE = [{"name": f"Guest {letter}", "about": f"Guest {letter} won a prize yesterday"} for letter in "UVW"]  # fmt: skip


def busy():
    """Every kind of event and ranking, with enough looks for them to matter."""
    return online(
        news("08:00", FLOOD, called="flood", share=0.5),
        at("08:30", post="A fire destroyed the boathouse", by="Ben", called="fire"),
        at("09:00", like="flood", count=4, among={"side": "north"}),
        at("09:30", label="flood", text="Disputed"),
        at("10:00", ranking="hot", share=0.5),
        at("11:00", take_down="fire"),
        at("12:00", ranking="interest"),
        residents=CROWD + MORE,
        hours=4.5,
        looks=20,
        screenful=2,
    )
