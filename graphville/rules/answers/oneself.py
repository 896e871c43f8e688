"""What a resident makes of its own story and memories."""

from graphville.questions.habits import Habits, Timing
from graphville.questions.hidden import Hidden, Matter
from graphville.questions.importance import USUAL, Importance, Rating
from graphville.questions.know_oneself import Feeling, KnowOneself, SelfKnowledge
from graphville.questions.secrets import Mark, Marks, Secrets
from graphville.questions.summary import Sketch, Summary
from graphville.questions.ties import Kind
from graphville.rules import cues
from graphville.rules.hours import sleep_hours, work_week
from graphville.rules.person import in_third_person
from graphville.rules.reader import ANYONE, FEELINGS, Reader
from graphville.text.phrases import worded
from graphville.text.words import any_of, joined
from graphville.world.hours import Hours

OFFICE_HOURS = Hours(9 * 60, 17 * 60)
_KINDS: dict[int, Kind] = {-1: "rival", 1: "acquaintance", 2: "friend", 3: "friend"}
_ROUTINE = any_of(
    "sleeping, getting up, winding down, breakfast, lunch, dinner, 睡觉, 起床, 就寝, [早午晚][饭餐]"
)


def know_oneself(asked: KnowOneself, reader: Reader) -> SelfKnowledge:
    who, people, statements = asked.header.who, reader.town.people, reader.statements(asked.header)
    closeness: dict[str, int] = {}
    for text in statements:
        named = people.find(text)
        is_own = named[:1] == [who.name] or text.find(who.short) > 0
        for other in map(people.short, named if is_own and reader.worth(text) < cues.NEWS else ()):
            rating, before = cues.closeness(text), closeness.get(other, 0)
            # Knowing someone well does not undo disliking them.
            stands = before < 0 and rating < 3
            closeness[other] = -1 if rating < 0 or stands else max(rating, before)
    shift, shop = work_week(statements), asked.work_open
    if not shift.is_always:
        shift = work_week(statements, OFFICE_HOURS if shop.is_always else shop.usual)
    awake = sleep_hours(statements, None if shop.is_always else shop.usual)
    # Of a long story, the first part gives the hours.
    settled = asked.header.awake if asked.so_far else None
    return SelfKnowledge(
        awake=str(settled or Hours(*awake)),
        works=None if shift.is_always else str(shift) or None,
        people=[
            Feeling(
                person=other,
                kind=_KINDS[level],
                feeling=worded(FEELINGS[level]),
                liking=level,
                trust=level,
            )
            for other in asked.people
            if (level := closeness.get(other))
        ],
    )


def secrets(asked: Secrets, reader: Reader) -> Marks:
    found = [number for number, text in enumerate(asked.facts, 1) if cues.SECRET.search(text)]
    return Marks(
        facts=[Mark(number=n, sort="secret") for n in found],
    )


def hidden(asked: Hidden, reader: Reader) -> Matter:
    """No more than is marked already."""
    return Matter(secret=asked.facts[asked.marked[0]], statements=[asked.marked[0] + 1])


def habits(asked: Habits, reader: Reader) -> Timing:
    """The rules' plan of the day reads the story for itself."""
    return Timing(sort="at will")


def summary(asked: Summary, reader: Reader) -> Sketch:
    opening = joined(worded("{}.", fact) for fact in asked.memories[:3])
    return Sketch(summary=asked.so_far or opening or asked.who.name)


def importance(asked: Importance, reader: Reader) -> Rating:
    text, rating = asked.text, USUAL[asked.nature]
    if asked.nature == "doing":
        rating = 1 if worded("sleeping") in text else 2 if _ROUTINE.search(text) else 3
    elif asked.nature == "change":
        rating = 6 if cues.is_trouble(text) else 3
    elif asked.nature == "seed" and cues.SECRET.search(text):
        rating = 8
    elif asked.nature == "seed":
        is_heartfelt = cues.closeness(text) in (-1, 3)
        rating = max(3 + is_heartfelt, reader.worth(in_third_person(text, ANYONE)))
    return Rating(importance=rating)
