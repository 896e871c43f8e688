"""Asks stock questions of the latest memories, and answers them from patterns in them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from graphville.questions.focus import Focus, Questions
from graphville.questions.insights import MOST_CITED, Conclusions, Insight, Insights, Muse, Musing
from graphville.rules import cues, habits
from graphville.rules.person import doing_of
from graphville.rules.reader import Reader
from graphville.rules.talk import gist
from graphville.text.phrases import worded
from graphville.text.segmenting import sentences
from graphville.text.words import is_question, overlap, phrase, quoted, stems

_MENDING = re.compile(r"putting out|seeing to|stopping|扑灭|修理|堵住")
_SOMEWHERE = re.compile(r"(?!sleep)\w+ing .*at |(?!.*(?:睡觉|路过|回家))[^ -~]{3}")
_DUTY = re.compile(r"^(?:working|studying|getting up)|工作|学习|起床")


def focus(asked: Focus, reader: Reader) -> Questions:
    people, who, weights = reader.town.people, asked.header.who, Counter[str]()
    for memory in asked.memories:
        if memory.kind != "seed":
            named = {*people.find(memory.text), memory.speaker or who.name} - {who.name}
            weights.update(dict.fromkeys(sorted(named), memory.importance))
    most = weights.most_common(max(1, asked.count - 1))
    others = [worded("What is {name} like?", name=people.short(name)) for name, _ in most]
    own = worded("What matters to {name}?", name=who.short)
    return Questions(questions=[*others, own][: asked.count])


def insights(asked: Insights, reader: Reader) -> Conclusions:
    people, own = reader.town.people, asked.header.who.name
    held, drawn = {memory.text for memory in asked.memories}, list[Insight]()
    for question in asked.questions:
        name = next((name for name in people.find(question) if name != own), own)
        found = [
            Insight(insight=text, because=cited[:MOST_CITED])
            for text, cited in _patterns(asked, name, people.short(name), reader)
            if cited and text not in held
        ]
        drawn += found[: asked.most // len(asked.questions)]
    has_a_town = bool(reader.town.homes)
    return Conclusions(insights=drawn if drawn or has_a_town else _recurring(asked))


def muse(asked: Muse, reader: Reader) -> Musing:
    raised = focus(Focus(header=asked.header, memories=asked.memories, count=asked.count), reader)
    drawn = insights(asked.model_copy(update={"questions": raised.questions}), reader)
    return Musing(questions=raised.questions, insights=drawn.insights)


def _recurring(asked: Insights) -> list[Insight]:
    """Outside a town no pattern fits, so this names the word that most memories share."""
    holders: dict[str, list[int]] = defaultdict(list)
    spelling: dict[str, str] = {}
    for number, memory in enumerate(asked.memories, 1):
        for stem in dict.fromkeys(stems(memory.text)) if memory.kind != "reflection" else ():
            holders[stem].append(number)
        spelling |= {stems(w)[0]: w for w in re.findall(r"[A-Za-z]+", memory.text) if stems(w)}
    shared = sorted(holders.items(), key=lambda held: -len(held[1]))
    return [
        Insight(
            insight=worded("Several memories are about {what}", what=spelling.get(stem, stem)),
            because=numbers[:MOST_CITED],
        )
        for stem, numbers in shared[:1]
        if len(numbers) > 1
    ]


def _patterns(
    asked: Insights, name: str, subject: str, reader: Reader
) -> Iterator[tuple[str, list[int]]]:
    me, either = asked.header.name, f"(?:{re.escape(name)}|{re.escape(subject)})"
    interests = habits.interests(reader.statements(asked.header))
    about = {
        number: memory
        for number, memory in enumerate(asked.memories, 1)
        if memory.speaker == name or (not memory.speaker and subject in memory.text)
    }
    said = {n: quoted(m.text) for n, m in about.items() if m.kind == "dialogue"}
    seen = {n: doing for n, m in about.items() if (doing := doing_of(name, m.text))}
    insights = [n for n, memory in about.items() if memory.kind == "reflection"]

    def drawn(conclusion: str, what: str = "") -> str:
        return worded(conclusion, me=me, subject=subject, what=what)

    mending = [n for n, doing in seen.items() if _MENDING.search(doing)]
    yield drawn("{subject} can be counted on when something goes wrong"), mending
    for interest in interests if subject != me else ():
        mentions = [n for n, text in said.items() if overlap(interest, _asserted(text))]
        yield drawn("{me} and {subject} share an interest in {what}", interest), mentions
    if insights and len(about) > len(insights):
        fresh = [n for n in about if n not in insights]
        grown = (
            "{me} is getting to know {subject} well"
            if len(insights) > 1
            else "{subject} is becoming a familiar part of {me}'s days"
        )
        settled = "{me}'s days are settling into a pattern"
        yield drawn(settled if subject == me else grown), insights[:2] + fresh[:2]
    for number, memory in about.items():
        text = said.get(number, memory.text if memory.kind in ("seed", "note") else "")
        pursuit = re.search(
            rf"(?:\bI am|\bI'm|^{either} is) (\w+ing [^.?!\"]+)"
            rf"|(?:我|^{either})(?:最近|目前|[也还正])+在([^，。！？]+)(?![^。！]*？)",
            text,
        )
        if pursuit and not cues.SECRET.search(text):
            doing = re.sub(r"\bmy\b", "their", phrase(gist(pursuit[1] or pursuit[2])))
            yield drawn("{subject} cares a lot about {what}", doing), [number]
    haunts: dict[str, list[int]] = defaultdict(list)
    for number, doing in seen.items():
        if about[number].kind == "observation" and _SOMEWHERE.match(doing):
            haunts[re.split(", |，", doing)[0]].append(number)
    for doing, numbers in sorted(haunts.items(), key=lambda haunt: -len(haunt[1])):
        if len(numbers) > 1:
            yield drawn("{subject} spends a lot of time {what}", doing), numbers
        elif not _DUTY.search(doing):
            yield drawn("{subject} makes time for {what}", doing), numbers
    if subject != me:
        yield drawn("{subject} is someone that {me} can talk to"), list(said)


def _asserted(speech: str) -> str:
    """Asking after someone's hobby is not sharing it."""
    return " ".join(sentence for sentence in sentences(speech) if not is_question(sentence))
