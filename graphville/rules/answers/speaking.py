"""Talks in stock phrases: news first, then what they last spoke of, one's own affairs, goodbye."""

import re

from graphville.chance import chance, pick
from graphville.questions.confide import Confide, Discretion
from graphville.questions.gist import Gist, Point
from graphville.questions.header import Header
from graphville.questions.speak import WRAPS_UP, Line, Speak
from graphville.rules import cues, talk
from graphville.rules.answers import dealing, listening
from graphville.rules.gatherings import HOSTING, Gathering
from graphville.rules.person import as_spoken
from graphville.rules.reader import News, Reader
from graphville.rules.routine import STUDYING
from graphville.text import times
from graphville.text.phrases import reads_as, worded
from graphville.text.words import is_chinese, is_question, joined, overlap
from graphville.world.hours import Hours, Week
from graphville.world.things import amount

# The chance of accepting an invitation, by closeness to whoever asks.
BY_CLOSENESS = {-1: 0.05, 0: 0.4, 1: 0.6, 2: 0.8, 3: 0.9}
WHEN_WORKING = 0.4
KNOWING_NO_MORE = "I know no more about it than you do."
PHRASES: dict[str, tuple[str, ...]] = {
    "greet": ("Hello, {}.", "Hi, {}!", "{}, good to see you."),
    "invite": ("{point}. Will you come?", "{point}. Would you like to come?"),
    "ask for help": ("{point}. Could you come early and help me set up?",),
    "tell": ("Did you know that {point}?", "Have you heard that {point}?"),
    "tell of oneself": ("I wanted to tell you that {point}.",),
    "mention": ("{point}.",),
    "chat": ("How is your day going?", "How have you been?", "How are things with you?"),
    "part": ("I'll let you get on. See you!", "Well, I must be off. Take care.", "See you later."),
    "accept": ("I'd love to. I'll be there.", "Count me in for the {what}."),
    "decline": ("Thanks, but it's not for me.", "I think I'll give it a miss, thanks."),
    "on news": ("Really? That's news to me.", "Oh, that is news.", "Is that so?"),
    "on old news": ("Yes, so I gather.", "Yes, word gets around."),
    "on affairs": ("Good luck with that.", "That sounds like a lot of work.", "Good for you."),
    "affirm": ("I am, yes.", "Yes, very much so."),
    "on being asked": ("Not bad, thanks.", "All right, thanks.", "Can't complain."),
}


def confide(asked: Confide, reader: Reader) -> Discretion:
    return Discretion(thought=worded("carrying on"), choice="keep quiet")


def speak(asked: Speak, reader: Reader) -> Line:
    header, lines = asked.header, asked.lines
    other = reader.full_name(header, asked.other)
    gathering = listening.announced(header, lines, reader) if lines else None
    if gathering and not gathering.private and not _has_decided(asked, gathering, reader):
        return Line(line=_reply_to_an_invitation(asked, gathering, reader.closeness(header, other)))
    untold = [
        news
        for news in reader.news_for(header, asked.memories, other)
        if not any(overlap(news.statement, text) >= listening.SAME_WORDS for _, text in lines)
    ]
    if lines and (question := reads_as(f"{{lead}}{listening.ASKING}", f" {lines[-1][1]}")):
        more = [news for news in untold if overlap(question["matter"], news.statement)]
        if not more:
            return Line(line=worded(KNOWING_NO_MORE))
        point = _lower(_as_spoken(more[0].statement, header, other, reader))
        line = worded("I do. Did you know that {matter}?", matter=point)
        return Line(line=line, because=[more[0].number])
    main = _point(asked, untold, other, reader)
    return main.model_copy(update={"line": joined([_opening(asked, gathering, reader), main.line])})


def _point(asked: Speak, untold: list[News], other: str, reader: Reader) -> Line:
    lines, last = asked.lines, asked.lines[-1][1] if asked.lines else ""
    goodbye = Line(line=_say("part", asked), talk=WRAPS_UP)
    if asked.turns_left == 1 or (len(lines) > 2 and cues.FAREWELL.search(last)):
        return goodbye
    if question := _errand(asked, other, reader):
        return Line(line=question)
    if untold and untold[0].worth >= cues.NEWS:
        return _tell(asked, untold[0], other, reader)
    if is_question(last) and cues.ASKING_AFTER.search(last) and len(lines) <= reader.min_turns:
        doing = Line(
            line=worded("{point}.", point=worded("I am just {doing}", doing=asked.header.doing))
        )
        return _tell(asked, untold[0], other, reader) if untold else doing
    if len(lines) + 1 >= reader.min_turns:
        return goodbye
    if follow_up := _follow_up(asked, other):
        return follow_up
    if untold and lines:
        return _tell(asked, untold[0], other, reader)
    has_chatted = any(text.endswith(tuple(map(worded, PHRASES["chat"]))) for _, text in lines)
    catching_up = worded("It's good to catch up, {other}.", other=asked.other)
    return Line(line=catching_up if has_chatted else _say("chat", asked))


def _tell(asked: Speak, news: News, other: str, reader: Reader) -> Line:
    point = _as_spoken(news.statement, asked.header, other, reader)
    going = news.gathering and listening.part_in(asked.header, news.gathering)
    if going:
        needs_help = reads_as(HOSTING, going.what) and reader.closeness(asked.header, other) == 3
        line = _say("ask for help" if needs_help else "invite", asked, point=point)
    elif news.worth < cues.NEWS:
        line = _say("mention", asked, point=point)
    else:
        aim = "tell of oneself" if point.startswith(("I ", "My ", "我")) else "tell"
        line = _say(aim, asked, point=_lower(point))
    return Line(line=line, because=[news.number])


def _errand(asked: Speak, other: str, reader: Reader) -> str | None:
    """A request for something needed, or the question that a resident who learns has."""
    item = dealing.to_ask_for(asked.header, asked.other, reader)
    if item and len(asked.lines) < 2:
        return worded("Could I have {}, please?", amount(item, 1))
    has_asked = any(reads_as(f"{{lead}}{listening.ASKING}", f" {text}") for _, text in asked.lines)
    for intention in asked.header.intentions:
        wanted = reads_as("asking more about this: {matter}", intention.what)
        if wanted and intention.person == asked.other and not has_asked:
            matter = _lower(_as_spoken(wanted["matter"], asked.header, other, reader))
            return worded(listening.ASKING, matter=matter)
    return None


def _follow_up(asked: Speak, other: str) -> Line | None:
    for number, memo in enumerate(asked.memories, len(asked.header.facts) + 1):
        is_theirs = memo.kind == "note" and memo.speaker == other and memo.importance < cues.NEWS
        pursuit = is_theirs and talk.pursuit(memo.text, other)
        if pursuit and len(asked.lines) < 2 and chance(asked.luck, "follow up") < 0.6:
            theirs = pursuit.replace(other, "你") if is_chinese(pursuit) else pursuit
            doing = theirs.replace(f"{other}'s", "your").replace(other, "you")
            return Line(line=worded("Are you still {doing}?", doing=doing), because=[number])
    return None


def _opening(asked: Speak, gathering: Gathering | None, reader: Reader) -> str:
    """A greeting, or a nod to what was just said."""
    header, memories = asked.header, asked.memories
    if not asked.lines:
        is_stranger = reader.closeness(header, reader.full_name(header, asked.other)) == 0
        greeting = "Hello, I'm {}." if is_stranger else pick(PHRASES["greet"], asked.luck, "greet")
        return worded(greeting, header.name if is_stranger else asked.other)
    last = asked.lines[-1][1]
    if gathering and not gathering.private:
        is_going = listening.part_in(header, gathering)
        return worded(
            "Yes, I'm going already." if is_going else "Yes, I know, but I can't make it."
        )
    if listening.is_a_strange_tale(header, memories, last):
        return worded("I don't remember that at all.")
    worth, statement, _ = listening.heard_in(header, asked.lines, reader)
    if worth >= cues.NEWS:
        is_old = listening.is_known(header, memories, statement, None, reader)
        return _say("on old news" if is_old else "on news", asked)
    doing = talk.asked_of_one(last)
    if doing and any(
        overlap(doing, news.statement) >= 0.6 for news in reader.held(header, memories)
    ):
        return _say("affirm", asked)
    if cues.ASKING_HOW.search(last):
        return _say("on being asked", asked)
    if cues.YES_OR_NO_QUESTION.search(last):
        return worded("I couldn't say.")
    if cues.DECLINING.search(last) or cues.ACCEPTING.search(last):
        return worded("That's a pity." if cues.DECLINING.search(last) else "Wonderful.")
    return _say("on affairs", asked) if worth == cues.OWN_AFFAIRS else ""


def _has_decided(asked: Speak, gathering: Gathering, reader: Reader) -> bool:
    """One who has heard of it from someone, and is not going, has declined."""
    heard = [news for news in reader.held(asked.header, asked.memories) if not news.first_hand]
    was_asked = any(news.gathering and news.gathering.same_as(gathering) for news in heard)
    return was_asked or bool(listening.part_in(asked.header, gathering))


def _reply_to_an_invitation(asked: Speak, gathering: Gathering, closeness: int) -> str:
    header, (clash, can) = asked.header, _otherwise_doing(asked.header, gathering)
    odds = (BY_CLOSENESS[closeness] + 0.1 * cues.sociability(header.who.traits)) * can
    if chance(asked.luck, "invited") >= odds:
        excuse = worded("Sorry, I can't make it. I'll be {doing} then.", doing=clash)
        return excuse if clash else _say("decline", asked)
    if cues.ASKING_FOR_HELP.search(asked.lines[-1][1]):
        return worded("Of course, I'm glad to help.")
    return _say("accept", asked, what=gathering.what)


def _otherwise_doing(header: Header, gathering: Gathering) -> tuple[str, float]:
    """What stands in the way, and what it leaves of the chance of going."""

    def covers(hours: Hours | Week | None) -> bool:
        return bool(
            hours and hours.cover(gathering.start, gathering.start + listening.SETTING_UP / 2)
        )

    for each in header.intentions:
        if each.start and each.end and each.start < gathering.end and gathering.start < each.end:
            return each.what, 0
    if header.awake and not covers(header.awake):
        return worded("asleep"), 0
    works_elsewhere = header.work not in (None, gathering.place) and not STUDYING.search(
        header.who.role
    )
    is_working = works_elsewhere and covers(header.shift or Hours(9 * 60, 17 * 60))
    return (worded("working"), WHEN_WORKING) if is_working else ("", 1)


def _as_spoken(statement: str, header: Header, other: str, reader: Reader) -> str:
    people, name = reader.town.people, header.who.name
    others = bool(set(people.find(statement)) - {name, other})
    statement = times.relate_dates(statement, header.now.date())
    places = reader.town.places.find(statement)
    return as_spoken(statement, people.forms(name), people.forms(other), others, places)


def _say(aim: str, asked: Speak, **fields: str) -> str:
    return worded(pick(PHRASES[aim], asked.luck, aim), **fields)


def _lower(sentence: str) -> str:
    return re.sub(r"^(?:The|There|An?|My|Your?)\b", lambda word: word[0].lower(), sentence)


def gist(asked: Gist, reader: Reader) -> Point:
    return Point(sort="asks for information" if is_question(asked.line[1]) else "tells or remarks")
