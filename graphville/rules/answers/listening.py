"""Reads gatherings, promises and news out of a story, a whisper or a talk."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta

from graphville.questions.called_off import OFF, Bearing, CalledOff, Excuse, WhoStaysAway
from graphville.questions.changes import DONE, DROP, NEW, Change
from graphville.questions.debrief import MOST_LEARNT, Debrief, Learnt, Takeaway
from graphville.questions.header import Header, Intention, Memo
from graphville.questions.intend import Intend, IntendAfterTalk, Resolve
from graphville.questions.news_value import NewsValue, Value
from graphville.questions.ties import Attitude, Step
from graphville.rules import cues, everyday, talk
from graphville.rules.gatherings import (
    ATTENDING,
    HELPING,
    HOSTING,
    INVITING,
    PREPARING,
    Gathering,
    is_called_off,
    mentions_gathering,
)
from graphville.rules.person import as_named
from graphville.rules.reader import FEELINGS, Reader, own_words
from graphville.text import times
from graphville.text.phrases import reads_as, worded
from graphville.text.segmenting import sentences
from graphville.text.words import capitalised, overlap

SETTING_UP = timedelta(hours=1)
SAME_WORDS = 0.7
ASKING = "I heard that {matter}. Do you know more?"
_ONLY_HEARD_OF = re.compile(r"\b(?:heard|knows|told|learn\w+|read|saw)\b|听说|得知|知道|看到|告诉")

Lines = list[tuple[str, str]]


def intend(asked: Intend, reader: Reader) -> Resolve:
    header = asked.header
    told = [asked.whisper] if asked.whisper else asked.story or [m.text for m in header.about]
    texts = (own_words(text, header.who) for text in told)
    changes = [change for text in texts for change in _from_a_statement(asked, text, reader)]
    doings = [change.what for change in changes if change.what]
    return Resolve(thought=doings[0] if doings else worded("carrying on"), intentions=changes)


def called_off(asked: CalledOff, reader: Reader) -> Bearing:
    return Bearing(said=OFF)


def news_value(asked: NewsValue, reader: Reader) -> Value:
    return Value(is_news="yes")


def who_stays_away(asked: WhoStaysAway, reader: Reader) -> Excuse:
    return Excuse(who="everyone")


def intend_after_talk(asked: IntendAfterTalk, reader: Reader) -> Resolve:
    return Resolve(thought=worded("carrying on"), intentions=list(_from_a_talk(asked, reader)))


def debrief(asked: Debrief, reader: Reader) -> Takeaway:
    header, learnt = asked.header, list[Learnt]()
    for count, (speaker, _) in enumerate(asked.lines, 1):
        lines = asked.lines[:count]
        if speaker != header.name and not is_a_strange_tale(header, asked.memories, lines[-1][1]):
            worth, statement, gathering = heard_in(header, lines, reader)
            is_kept = worth >= cues.NEWS or talk.pursuit(
                statement, reader.full_name(header, speaker)
            )
            if is_kept and not is_known(header, asked.memories, statement, gathering, reader):
                learnt.append(Learnt(fact=statement, importance=max(worth, cues.OWN_AFFAIRS)))
    close = {each.short: reader.closeness(header, each.name) or 1 for each in header.present}
    return Takeaway(
        settled=None,
        intentions=[] if asked.header.is_brief else list(_from_a_talk(asked, reader)),
        learnt=learnt[: MOST_LEARNT + 1],
        ties=[
            Attitude(person=other, feeling=worded(FEELINGS[level]), liking=_steps(level))
            for other, level in close.items()
        ],
    )


def _steps(closeness: int) -> Step:
    return "more" if closeness > 0 else "the same"


def heard_in(header: Header, lines: Lines, reader: Reader) -> tuple[int, str, Gathering | None]:
    """The weightiest thing that the last line asserts: its worth, its words and any gathering."""
    if gathering := announced(header, lines, reader):
        return cues.BIG_NEWS, gathering.statement(), gathering
    speaker, name = reader.full_name(header, lines[-1][0]), header.who.name
    claims = [
        (capitalised(as_named(claim, speaker, name)), offered)
        for claim, offered in talk.claims(lines[-1][1], reader.town.people.forms(name))
        if offered or not cues.MERE_POLITENESS.match(claim)
    ]
    rated = [(max(cues.newsworthiness(c), cues.NEWS * offered), c) for c, offered in claims]
    worth, statement = max(rated, key=lambda claim: claim[0], default=(0, ""))
    return worth, times.anchor_dates(talk.gist(statement), header.now.date()), None


def announced(header: Header, lines: Lines, reader: Reader) -> Gathering | None:
    """The last line may announce a gathering, or give the place or time of one just mentioned."""
    short = lines[-1][0]
    speaker = header.who.name if short == header.name else reader.full_name(header, short)
    theirs = [
        as_named(
            re.sub(r"\b[Ww]e(?:'re| are) ", "I am ", text.replace("我们", "我")), speaker, None
        )
        for who, text in lines
        if who == short
    ]

    def read(text: str) -> Gathering | None:
        found = reader.gathering(text, header.now, speaker, header.place)
        return found if found and found.end > header.now else None

    gathering = read(theirs[-1])
    was_mentioned = len(theirs) > 1 and mentions_gathering(theirs[-2], reader.town.people)
    if not gathering and was_mentioned and not read(theirs[-2]):
        return read(" ".join(theirs[-2:]))
    return gathering


def is_known(
    header: Header,
    memories: list[Memo],
    statement: str,
    gathering: Gathering | None,
    reader: Reader,
) -> bool:
    held = reader.held(header, memories)
    if gathering:
        return any(news.gathering and news.gathering.same_as(gathering) for news in held)
    return any(overlap(news.statement, statement) >= SAME_WORDS for news in held)


def is_a_strange_tale(header: Header, memories: list[Memo], text: str) -> bool:
    """A tale about the listener's own past, which it has no memory of, is not news to pass on."""
    tales = [sentence for sentence in sentences(text) if cues.SHARED_PAST.search(sentence)]
    own = [
        memo.text for memo in [*header.about, *memories] if memo.speaker in (None, header.who.name)
    ]
    return bool(tales) and not any(
        overlap(cues.SHARED_PAST.sub("", tales[0]), t) >= 0.5 for t in own
    )


def part_in(header: Header, gathering: Gathering) -> Intention | None:
    """The intention to be at a gathering."""
    there = (each for each in header.intentions if each.place == gathering.place)
    return next((each for each in there if each.start == gathering.start), None)


def _from_a_statement(asked: Intend, text: str, reader: Reader) -> Iterator[Change]:
    header, who = asked.header, asked.header.who
    yield from _called_off(header, text)
    is_dated = asked.whisper or times.read_date(text, header.now.date())
    gathering = reader.gathering(text, header.now, who.name, header.place) if is_dated else None
    is_own = reader.town.people.find(text)[:1] == [who.name] or text.find(who.short) > 0
    if gathering and is_own and (gathering.host == who.name or not _ONLY_HEARD_OF.search(text)):
        yield from _attending(gathering, hosts=gathering.host == who.name)
    elif asked.whisper and not gathering and cues.URGING.search(text):
        span = times.read_span(text)
        start = times.next_at(span[0], header.now) if span else header.now
        for place in reader.town.places.find(text)[:1]:
            doing = everyday.outing_at(place) or worded("dropping in")
            yield _new(doing, place, start, start + timedelta(hours=1))


def _from_a_talk(asked: Debrief | IntendAfterTalk, reader: Reader) -> Iterator[Change]:
    header, lines = asked.header, asked.lines
    for count, (speaker, text) in enumerate(lines, 1):
        yield from _called_off(header, text)
        gathering, reply = (
            announced(header, lines[:count], reader),
            next((said for who, said in lines[count:] if who == header.name), ""),
        )
        if speaker == header.name and reads_as(f"{{lead}}{ASKING}", f" {text}"):
            asking = (k for k, i in header.lettered.items() if i.person and not i.start)
            yield from (Change(change=f"{DONE} {letter}") for letter in asking)
        if not gathering or part_in(header, gathering):
            continue
        if speaker != header.name and cues.ACCEPTING.search(reply):
            yield from _attending(gathering, helps=bool(cues.ASKING_FOR_HELP.search(text)))
        elif speaker == header.name and INVITING.search(text):
            # A resident is bound by an invitation of its own.
            is_own = gathering.host == header.who.name or gathering.place == header.home
            yield from _attending(gathering, hosts=is_own)


def _attending(gathering: Gathering, hosts: bool = False, helps: bool = False) -> Iterator[Change]:
    hosts, place, start = hosts and not gathering.private, gathering.place, gathering.start
    yield _new(gathering.told(HOSTING if hosts else ATTENDING), place, start, gathering.end)
    if hosts or helps:
        yield _new(
            gathering.told(PREPARING if hosts else HELPING), place, start - SETTING_UP, start
        )


def _called_off(header: Header, text: str) -> Iterator[Change]:
    for letter, intention in header.lettered.items() if is_called_off(text) else ():
        parts = (
            reads_as(part, intention.what) for part in (HOSTING, ATTENDING, PREPARING, HELPING)
        )
        what = next((part["what"] for part in parts if part), intention.what)
        if overlap(what.split()[-1], text):
            yield Change(change=f"{DROP} {letter}")


def _new(what: str, place: str, start: datetime, end: datetime) -> Change:
    day, time = f"{start:%Y-%m-%d}", f"{start:%H:%M}-{end:%H:%M}"
    return Change(change=NEW, what=what, place=place, day=day, time=time)
