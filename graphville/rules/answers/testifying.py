"""Answers an interviewer by quoting the memories that share the question's words."""

import re
from collections.abc import Iterator

from graphville.questions.header import Header, Memo
from graphville.questions.interview import Interview, Testimony
from graphville.rules import claims, cues
from graphville.rules.person import as_named, as_spoken, in_the_past
from graphville.rules.reader import Reader, own_words
from graphville.text import times
from graphville.text.phrases import reads_as, worded
from graphville.text.segmenting import sentences
from graphville.text.words import any_of, clip, is_chinese, joined, quoted, unstopped

MOST_QUOTED = 2
# A memory bears on a question that it shares this much with, in key words or in meaning.
BEARING, CLOSE_IN_MEANING = 0.5, 0.55
_PURSUITS = any_of(
    """your interests?, busy with, matters (?:most )?to you, your hobb\\w+,
    你(?:有什么|的)(?:兴趣|爱好), 忙些?什么, 对你.{0,6}最重要"""
)
_ONESELF = any_of(
    """yourself, your (?:job|occupation|work|name), for a living, 你自己, 自我介绍, ^你是谁,
    你的(?:工作|职业|名字), 你是?做什么(?:工作|的)"""
)
_NEWS = any_of("(?:what|any) news(?! of| about), what's new, 什么(?:新闻|新?消息|新鲜事)")
_GATHERING = any_of("(?:a|any) (?:gathering|event)s?, (?:什么|哪些|有没有)(?:活动|聚会)")
_ROUTINE = any_of("(?:ordinary|typical|usual) (?:week)?day, daily routine, 平常的一天, 作息")
_DOING = any_of("doing, be, were, [做干忙](?:什么|啥), 干嘛, 在哪")
_WHAT_WAS_SAID = any_of("^what (?:did|has) .+ (?:tell|told|say|said), (?:告诉|说)了?你?什么")
_OR = re.compile(" or |还是")
_REFERRING_BACK = any_of(
    "it, that, s?he, they, him, her, them, there, [它他她那], ^(?:什么时候|几点|在哪)"
)

Found = list[tuple[int, Memo]]


def interview(asked: Interview, reader: Reader) -> Testimony:
    question, header = asked.question, asked.header
    if asked.earlier and _REFERRING_BACK.search(question):
        question = f"{asked.earlier[-1][0]} {question}"
    for number, planned in _at_the_time(question, asked):
        return Testimony(answer=worded("My plan: {}.", planned), because=[number])
    recalled = [(n, asked.numbered[n]) for n in asked.recalled if n in asked.numbered]
    options = [name for name in reader.town.people.find(question) if name != header.who.name]
    choice = ""
    if len(options) > 1 and _OR.search(question):
        choice, found = _preferred(options, recalled, reader)
    else:
        found = _called_up(question, asked, reader) or bearing(question, recalled, header, reader)
    if not found:
        denial = worded("I don't know. I have no memory of that.")
        return Testimony(answer=denial, knows=False, because=[])
    used, wanted = found[:MOST_QUOTED], claims.key_words(question)
    quotes = (clip(_spoken(memory, wanted, header, reader), 330) for _, memory in used)
    return Testimony(
        answer=joined([choice, *dict.fromkeys(quotes)]), because=[number for number, _ in used]
    )


def bearing(question: str, recalled: Found, header: Header, reader: Reader) -> Found:
    """Those that are on the point, news first. Of a person, what was not merely heard."""
    name, people = header.who.name, reader.town.people
    wanted, named = claims.key_words(question, name), set(people.find(question)) - {name}
    is_of_a_person = not claims.key_words(question, " ".join([name, *named]))
    vectors = reader.embed([question, *(memory.text for _, memory in recalled)])

    def bears(memory: Memo, similarity: float) -> bool:
        text = _content(memory)
        if not named <= set(people.find(text)) or claims.names_missing(question, f"{text} {name}"):
            return False
        if is_of_a_person and cues.SECRET.search(text):
            return False
        shared = claims.coverage(wanted, text)
        # Any two short Chinese texts are close in meaning, to an embedder.
        is_close = similarity >= CLOSE_IN_MEANING and not is_chinese(question)
        is_open = bool(cues.OPEN_QUESTION.match(question))
        return shared > BEARING or (is_open and (shared >= BEARING or is_close))

    found = [
        each
        for each, v in zip(recalled, vectors[1:], strict=True)
        if bears(each[1], v @ vectors[0])
    ]
    if is_of_a_person:
        return sorted(found, key=lambda f: (bool(f[1].speaker), -f[1].importance))
    return sorted(found, key=lambda f: f[1].importance < cues.NEWS)


def _content(memory: Memo) -> str:
    if memory.kind != "dialogue":
        return memory.text
    said = [s for s in sentences(quoted(memory.text)) if not cues.OPEN_QUESTION.match(s)]
    return as_named(" ".join(said), memory.speaker, None)


def _called_up(question: str, asked: Interview, reader: Reader) -> Found:
    """For a question that has no words to search by: who one is, and what is new."""
    memories = list(asked.numbered.items())
    tellers = reader.town.people.find(question) if _WHAT_WAS_SAID.search(question) else []
    if tellers and not claims.key_words(question, " ".join(tellers)):
        return [f for f in memories if f[1].speaker in tellers]
    if _GATHERING.search(question):
        now, name = asked.header.now, asked.header.who.name
        return [
            f
            for f in memories
            if f[1].kind in ("seed", "note") and reader.gathering(f[1].text, f[1].made or now, name)
        ]
    if _NEWS.search(question):
        news = (f for f in memories if f[1].importance >= cues.NEWS and f[1].kind != "dialogue")
        return [f for f in news if not cues.SECRET.search(f[1].text)]
    story = [f for f in memories if f[1].kind == "seed" and not cues.SECRET.search(f[1].text)]
    if _ROUTINE.search(question):
        today = asked.header.now.date()
        return [
            f for f in story if times.read_span(f[1].text) and not times.read_date(f[1].text, today)
        ]
    alone = (f for f in story if set(reader.town.people.find(f[1].text)) <= {asked.header.who.name})
    own = [f for f in alone if not times.read_span(f[1].text)]
    if _PURSUITS.search(question):
        return own[1:] or own
    return own if _ONESELF.search(question) else []


def _at_the_time(question: str, asked: Interview) -> Iterator[tuple[int, str]]:
    """For 'what will you be doing at 3pm?': an intention for then, or else the day's plan."""
    span, today = times.read_span(question), asked.header.now.date()
    if not span or not _DOING.search(question):
        return
    moment = times.at_minute(times.read_date(question, today) or today, span[0])
    plans = [(number, memo) for number, memo in asked.numbered.items() if memo.kind == "plan"]
    for each in asked.header.intentions:
        if each.start and each.end and each.start <= moment < each.end:
            yield from ((number, each.what) for number, memo in plans if each.what in memo.text)
    for number, memo in plans:
        plan = reads_as("{name}'s plan for {day}: {outline}", memo.text)
        if plan and plan["day"] == times.say_date(moment):
            timed = ((times.read_span(i), i) for i in plan["outline"].split(worded(", ")))
            begun = [item for start, item in timed if start and start[0] <= span[0]]
            yield from ((number, item) for item in begun[-1:])


def _preferred(options: list[str], recalled: Found, reader: Reader) -> tuple[str, Found]:
    """Whoever comes to mind the more, and the weightiest memory of them. Insights weigh most."""

    def weight(memories: Found) -> tuple[int, int]:
        insights = sum(memory.kind == "reflection" for _, memory in memories)
        return insights, sum(memory.importance for _, memory in memories)

    people = reader.town.people
    about = {name: [f for f in recalled if name in people.find(f[1].text)] for name in options}
    choice = max(options, key=lambda name: weight(about[name]))
    reasons = sorted(about[choice], key=lambda found: weight([found]), reverse=True)
    return worded("{}.", people.short(choice)), reasons[:1]


def _spoken(memory: Memo, wanted: set[str], header: Header, reader: Reader) -> str:
    who, town, made = header.who, reader.town, memory.made or header.now
    text = times.relate_dates(times.anchor_dates(memory.text, made.date()), header.now.date())
    is_hearsay = memory.speaker not in (None, who.name)
    if memory.kind == "dialogue" or is_hearsay:
        said = sentences(quoted(text)) or [worded("{}.", unstopped(text))]
        line = joined([s for s in said if claims.coverage(wanted, s)] or said)
        telling = '{name} told me: "{line}"' if is_hearsay else 'I said: "{line}"'
        is_tale = bool(is_hearsay and cues.SHARED_PAST.search(text))
        doubt = worded("I don't remember it myself.") * is_tale
        return joined([doubt, worded(telling, name=memory.speaker, line=line)])
    if memory.kind == "observation":
        text = in_the_past(text)
        if not text.startswith(who.name):
            return worded("I saw that {}.", re.sub("^The ", "the ", text))
    text = own_words(text, who) if memory.kind == "seed" else text
    others = bool(set(town.people.find(text)) - {who.name})
    names = town.people.forms(who.name)
    return worded("{}.", as_spoken(text, names, ["\0"], others, town.places.find(text)))
