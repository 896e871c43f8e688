"""The story's sentences. Each is in one language, the one that is being spoken."""

from collections.abc import Mapping
from datetime import date, datetime
from typing import Any

from graphville.text.phrases import CHINESE, ENGLISH, spoken, worded
from graphville.world.tree import place_of

# By what became of an intention: the sentence for one person, and for more.
_INTENTIONS = {
    "made": ("{who} plans on {it}", "{who} plan on {it}"),
    "changed": ("{who} now plans on {it}", "{who} now plan on {it}"),
    "done": ("{who} follows through on {it}", "{who} follow through on {it}"),
    "dropped": ("{who} gives up on {it}", "{who} give up on {it}"),
    "missed": ("{who} misses out on {it}", "{who} miss out on {it}"),
}
_INTERVENTIONS = {
    "set": "{who} is now {it}",
    "whisper": "A whisper to {who}: “{it}”",
    "forget": "{who} is made to forget “{it}”",
    "answer": "{who} gets the answer “{it}”",
    "announce": "There is an announcement: “{it}”",
    "notice": "A notice at {who}: “{it}”",
    "add": "{who} moves to town",
    "remove": "{who} leaves town",
    "visit": "{who} comes to visit {to}",
    "give": "{who} is to give {to} {it}",
    "control": "{who} is taken under control",
    "release": "{who} is let go",
    "move": "{who} walks to {to}",
    "speak": "{who} says to {to}: “{it}”",
    "talk": "{who} says to {to}: “{it}”",
    "post": "{who} posts: “{it}”",
    "like": "Likes are planted on “{who}”: {it}",
    "dislike": "Dislikes are planted on “{who}”: {it}",
    "label": "“{who}” is labelled “{it}”",
    "take_down": "“{who}” is taken down",
    "ranking": "{who} now ranks its posts by “{it}”",
}


def has_phrases() -> bool:
    return spoken() in (ENGLISH, CHINESE)


def sentence(phrase: str, who: str = "", it: str = "", **more: object) -> str:
    """`it` is in the town's own words. Where Graphville has no phrases in that language, the
    words stand alone, and the moment's icon says the rest."""
    if it and not has_phrases():
        return ": ".join(filter(None, [who, it]))
    return worded(phrase, who=who, it=it, **more)


def intention(change: str, who: str, are_several: bool, aims: list[str]) -> str:
    return sentence(_INTENTIONS[change][are_several], who, worded("; ").join(aims))


def aim(data: Mapping[str, Any], person: str, today: date) -> str:
    """With the details that its own words leave out."""
    what, place = str(data["what"]), place_of(data["place"] or "")
    time = when(datetime.fromisoformat(data["start"]), today) if data["start"] else ""
    details = [("with", person), ("at", place), ("at", time)]
    details = [(word, it) for word, it in details if it.casefold() not in what.casefold()]
    if spoken() == ENGLISH:
        return " ".join([what, *map(" ".join, details)])
    return what + worded(" ({})", worded(", ").join(it for _, it in details)) * bool(details)


def when(moment: datetime, today: date) -> str:
    if moment.date() == today:
        return f"{moment:%H:%M}"
    return f"{moment:%H:%M on %A}" if spoken() == ENGLISH else f"{moment:%m-%d %H:%M}"


def result(question: str, tally: Mapping[str, int], missing: int) -> str:
    ranked = sorted(tally, key=lambda choice: -tally[choice])
    if not has_phrases():
        return f"{question} " + ", ".join(f"“{choice}” {tally[choice]}" for choice in ranked)
    counts = worded(" to ").join(str(tally[choice]) for choice in ranked[:2])
    if not tally[ranked[0]]:
        phrase = "No vote is counted on “{it}”"
    elif tally[ranked[0]] == tally[ranked[1]]:
        phrase = "The vote is tied, {counts}, on “{it}”"
    else:
        phrase = "The vote goes to “{who}”, by {counts}, on “{it}”"
    lacking = worded(" (votes missing: {})", missing) if missing else ""
    return sentence(phrase, ranked[0], question, counts=counts) + lacking


def intervention(given: Mapping[str, Any]) -> str:
    kind = next(kind for kind in _INTERVENTIONS if kind in given)
    who, it = given[kind], given.get("text", "")
    match kind:
        case "set":
            who, it = _address(who), given["to"]
        case "announce" | "notice":
            who, it = _address(given.get("in", "")) * (kind == "notice"), who
        case "add":
            who = who["name"]
        case "post" | "ranking":
            who, it = given.get("by") or given.get("feed") or given.get("channel", ""), who
        case "like" | "dislike":
            it = str(given.get("count", 1))
        case "give":
            it = f"{given.get('count', 1)} {given['item']}"
    return sentence(_INTERVENTIONS[kind], who, it, to=_address(str(given.get("to", ""))))


def _address(address: str) -> str:
    return address.replace(": ", " \u203a ")
