"""Puts a run's events into words for a reader."""

from typing import Any, NamedTuple

from graphville.questions.decide import DO, TALK_TO
from graphville.text.phrases import ENGLISH, speaking, worded
from graphville.text.words import clip, listed
from graphville.world.proposals import Event
from graphville.world.senses import activity_with_place, situated
from graphville.world.tree import place_of

# In a larger town, each small step would drown out the talk.
MOST_RESIDENTS_IN_DETAIL = 6
LONGEST_THOUGHT = 120
# The others are told by what follows from them.
_INTERVENTIONS = {
    "whisper": "An inner voice tells {whisper}: “{text}”",
    "announce": "It is announced: “{announce}”",
    "notice": "A notice goes up at {in}: “{notice}”",
    "answer": "The answer for {answer} is “{text}”",
    "add": "{add[name]} moves in at {add[home]}",
    "remove": "{remove} leaves town",
    "visit": "A visitor, {visit}, comes to town",
    "control": "{control} is now under the user's control",
    "release": "{release} is free again",
    "like": "Likes are planted on “{like}”: {count}",
    "dislike": "Dislikes are planted on “{dislike}”: {count}",
    "label": "“{label}” is labelled “{text}”",
    "take_down": "“{take_down}” is taken down",
    "ranking": "{feed} now ranks its posts by “{ranking}”",
}
_POSTS = {
    "post": "{speaker} posts on {channel}: “{text}”",
    "reply": "{speaker} replies on {channel}: “{text}”",
    "repost": "{speaker} reposts on {channel}: “{text}”",
}
_REACTIONS = {
    "like": "{who} likes a post by {account}",
    "dislike": "{who} dislikes a post by {account}",
    "follow": "{who} follows {account}",
    "unfollow": "{who} unfollows {account}",
    "mute": "{who} mutes {account}",
}


class Passage(NamedTuple):
    headline: str
    details: list[str] = []
    is_speech: bool = False


class Narrator:
    def __init__(self, residents: int, language: str = ENGLISH) -> None:
        self._language = language
        self._in_detail = residents <= MOST_RESIDENTS_IN_DETAIL
        self._doing: dict[str | None, tuple[str, str]] = {}

    def tell(self, event: Event) -> Passage | None:
        with speaking(self._language):
            return self._tell(event)

    def _tell(self, event: Event) -> Passage | None:
        who, data = event.resident, event.data
        match event.kind:
            case "act":
                return self._act(event)
            case "plan":
                return self._plan(event)
            case "conversation" if "members" in data:
                group = {"names": listed(data["members"]), "place": place_of(data["where"])}
                return Passage("💬 " + worded("{names} talk together at {place}", **group))
            case "message" if "form" in data:
                return Passage("📱 " + worded(_POSTS[data["form"]], **data))
            case "reaction" if self._in_detail:
                return Passage("📱 " + worded(_REACTIONS[data["reaction"]], who=who, **data))
            case "meeting" | "vote" | "message":
                return _of_a_group(event)
            case "conversation":
                talk = {"who": who, "other": data["partner"], "place": place_of(data["where"])}
                return Passage("💬 " + worded("{who} talks with {other} at {place}", **talk))
            case "utterance":
                if data.get("audience") and not data["to_all"]:
                    who = worded("{} to {}", who, data["listener"])
                return Passage(worded("{}: “{}”", who, data["text"]), is_speech=True)
            case "reflection":
                return Passage(
                    "💡 " + worded("{} reflects", who),
                    data["insights"] or [worded("(nothing new comes of it)")],
                )
            case "rejection" if self._in_detail or data["rule"] not in ("busy", "absent"):
                return Passage("🚫 " + worded("{} finds that {}", who, data["reason"]))
            case "object":
                now = worded("Now {} is {}", situated(data["address"]), data["state"])
                return Passage("✅ " + worded("{}, thanks to {}", now, who) if who else f"⚡ {now}")
            case "review" if data["day"]:
                return Passage("🌙 " + worded("{} looks back on the day", who), [data["day"]])
            case "deal":
                return Passage(f"📦 {data['text']}")
            case "intention":
                return _intention(who, data)
            case "decision":
                return self._decision(who, data)
            case "forgetting":
                told = "{name} forgets “{text}”. Memories removed: {count}"
                count = len(data["memories"])
                return Passage("⚡ " + worded(told, name=who, text=data["text"], count=count))
            case "intervention":
                return _intervention(data)
        return None

    def _decision(self, who: str | None, data: dict[str, Any]) -> Passage | None:
        """Carrying on is no news, and an intention is told by its own event. In a larger town,
        a talk speaks for itself."""
        choice = data["choice"]
        if choice == DO or (self._in_detail and choice.startswith(TALK_TO)):
            thought = clip(data["thought"], LONGEST_THOUGHT)
            return Passage("💭 " + worded("{} thinks: {}", who, thought))
        return None

    def _act(self, event: Event) -> Passage | None:
        data = event.data
        activity, step, place = data["activity"], data["step"], place_of(data["address"])
        is_new = self._doing.get(event.resident) != (activity, place)
        self._doing[event.resident] = activity, place
        if is_new:
            detail = worded(" ({})", step) if step != activity and self._in_detail else ""
            doing = activity_with_place(activity, place)
            said = worded("{name} is {doing}", name=event.resident, doing=doing)
            return Passage(f"{data['emoji']} {said}{detail}")
        return None

    def _plan(self, event: Event) -> Passage | None:
        who, level, items = event.resident, event.data["level"], event.data["items"]
        if level == "change":
            item = items[0]
            when = f"{item['start'][11:]}-{item['end'][11:]}"
            doing = activity_with_place(item["activity"], item["where"])
            return Passage("📌 " + worded("{} replans: {} {}", who, when, doing))
        if not self._in_detail or event.data.get("purpose") == "routine":
            return None
        if level == "day":
            rows = [
                f"{i['start'][11:]} {activity_with_place(i['activity'], i['where'])}" for i in items
            ]
            return Passage("📅 " + worded("{} plans the day", who), rows)
        if len({item["activity"] for item in items}) == 1:
            return None
        parts = "; ".join(f"{item['start'][11:]} {item['activity']}" for item in items)
        return Passage("📝 " + worded("{} breaks down “{}”: {}", who, event.data["of"], parts))


def channel_of(data: dict[str, Any]) -> str | None:
    """The plug-in's channel that carried a message, if one did."""
    return None if data.get("channel") == "message" else data.get("channel")


def _of_a_group(event: Event) -> Passage:
    data = event.data
    if channel := channel_of(data):
        sender = worded(", ").join(filter(None, [event.resident, channel]))
        if data["listener"]:
            sender = worded("{} to {}", sender, data["listener"])
        return Passage("📨 " + worded("{}: “{}”", sender, data["text"]))
    if event.kind == "message":
        return Passage("📨 " + worded("{speaker} writes to {listener}: “{text}”", **data))
    if event.kind == "vote":
        secretly, openly = (
            "{who} secretly votes “{choice}”: {reason}",
            "{who} votes “{choice}”: {reason}",
        )
        return Passage(
            "🗳️ " + worded(secretly if data["secret"] else openly, who=event.resident, **data)
        )
    if "asked" in data and not data["place"]:
        return Passage("📣 " + worded("A poll is called for {at}: {matter}", **data))
    if data.get("poll"):
        return Passage("📣 " + worded("The poll is counted"), [data["text"]])
    if "asked" in data:
        return Passage("📣 " + worded("A meeting is called at {place} for {at}: {matter}", **data))
    if not data["came"]:
        return Passage("📣 " + worded("Nobody comes to the meeting"))
    return Passage("📣 " + worded("The meeting ends"), [data["text"]] if "text" in data else [])


def _intention(who: str | None, data: dict[str, Any]) -> Passage | None:
    """One that is done has been told by the doing, unless the mind has said what came of it."""
    what, outcome = clip(data["what"], LONGEST_THOUGHT), data.get("outcome")
    if data["change"] == "done":
        return Passage(f"🎯 {outcome}") if outcome else None
    if data["change"] in ("dropped", "missed"):
        return Passage(
            "🎯 " + worded("{name} gave up: {it}", name=who, it=what), [outcome] if outcome else []
        )
    when = data["start"][:16].replace("T", " ") if data["start"] else data["day"]
    person = data["person"] and worded("with {name}", name=data["person"])
    described = worded(", ").join(filter(None, [what, person, data["place"], when]))
    return Passage("🎯 " + worded("{name} intends: {it}", name=who, it=described))


def _intervention(data: dict[str, Any]) -> Passage | None:
    if "skipped" in data:
        return Passage(f"⚠️ An intervention was skipped: {data['skipped']}")
    kind = next((kind for kind in _INTERVENTIONS if kind in data), None)
    told = kind and worded(_INTERVENTIONS[kind]).format_map({"count": 1} | data)
    return Passage(f"⚡ {told}") if told else None
