"""What follows from these memories? Each insight cites the ones that it rests on."""

import re
from collections import defaultdict
from collections.abc import Iterator

from pydantic import BaseModel

from graphville.language import cues
from graphville.language.person import doing_of
from graphville.language.talk import gist
from graphville.minds import grammar
from graphville.minds.question import Embed, Question, Unusable
from graphville.questions.inputs import Persona, numbered
from graphville.text.phrases import ENGLISH, spoken, worded
from graphville.text.words import (
    is_question,
    overlap,
    phrase,
    quoted,
    sentences,
    stems,
    unstopped,
    words,
)

MOST_CITED = 4
_MENDING = re.compile(r"putting out|seeing to|stopping|扑灭|修理|堵住")
_SOMEWHERE = re.compile(r"(?!sleep)\w+ing .*at |(?!.*(?:睡觉|路过|回家))[^ -~]{3}")
_DUTY = re.compile(r"^(?:working|studying|getting up)|工作|学习|起床")


class Insight(BaseModel):
    insight: str
    because: list[int]


class Conclusions(BaseModel):
    insights: list[Insight]


# How a sentence ends when it has run into the grammar's limit on words or letters.
_BROKEN_OFF = re.compile(r"(?:,| (?:and|or|but|a|an|the|\S+-))+$")


class Evidence(BaseModel):
    text: str
    kind: str
    speaker: str | None = None


class Insights(Question[Conclusions]):
    kind = "insights"
    answer = Conclusions
    instruction = (
        "Answer a question with insights drawn from numbered memories: general conclusions, not "
        "repeats. Give each with the numbers of the memories that it rests on."
    )
    examples = (
        (
            '1. Bob is mending a net\n2. Cy is late\n3. Bob said: "I was at sea all night."\n'
            "What is Bob like?",
            Conclusions(insights=[Insight(insight="Bob seems to work hard", because=[1, 3])]),
        ),
    )
    max_tokens = 260
    temperature = 0.3

    who: Persona
    question: str
    subject: Persona
    memories: list[Evidence]
    interests: list[str]
    most: int

    def prompt(self) -> str:
        return "\n".join([*numbered([memory.text for memory in self.memories]), self.question])

    def grammar(self) -> str:
        number = grammar.one_of(map(str, range(len(self.memories), 0, -1)))
        cited = f'{number} (", " {number}){{0,{MOST_CITED - 1}}}'
        # These verbs steer a small model away from copying out a memory.
        verbs = (" seems", " cares", " values", " enjoys", " tends to", " can be")
        opening = f"{grammar.literal(self.subject.short)} {grammar.one_of(verbs)}"
        insight = f"{opening} {grammar.words(24)} {grammar.BAR} {cited}"
        return grammar.lines(insight, 1, self.most)

    def check(self, answer: Conclusions) -> Conclusions:
        cited = {number for insight in answer.insights for number in insight.because}
        if not cited <= set(range(1, len(self.memories) + 1)):
            raise Unusable("it cites a memory that does not exist")
        backed = [found for insight in answer.insights if (found := self._backed(insight))]
        if not backed:
            raise Unusable("no insight is backed by the memories that it cites")
        return Conclusions(insights=backed[: self.most])

    def _backed(self, insight: Insight) -> Insight | None:
        """Needs a citation with something in common, and names nobody that the memories don't."""
        text = unstopped(insight.insight)
        if _BROKEN_OFF.search(text):
            text = _BROKEN_OFF.sub("", text.partition(", ")[0])
        everything = " ".join([self.who.name, self.question, *(m.text for m in self.memories)])
        names = re.findall(r"(?<![.!?] )(?<!^)\b[A-Z][a-z]+(?: [A-Z][a-z]+)*", text)
        first = re.match(r"([A-Z][a-z]+)(?:'s| [A-Z]| is | has | and )", text)
        names += [first[1]] if first and stems(first[1]) and not first[1].endswith("ing") else []
        # Elsewhere a capital need not mark a name.
        strange = spoken() == ENGLISH and any(n.lower() not in everything.lower() for n in names)
        if len(words(text)) < 3 or strange:
            return None
        related = [n for n in insight.because if overlap(text, self.memories[n - 1].text)]
        return Insight(insight=text, because=sorted(set(related))) if related else None

    def rule(self, embed: Embed) -> Conclusions:
        held = {memory.text for memory in self.memories}
        drawn = [
            Insight(insight=text, because=cited[:MOST_CITED])
            for text, cited in self._patterns()
            if cited and text not in held
        ]
        return Conclusions(insights=drawn[: self.most])

    def _patterns(self) -> Iterator[tuple[str, list[int]]]:
        me, subject = self.who.short, self.subject.short
        about = {
            number: memory
            for number, memory in enumerate(self.memories, 1)
            if memory.speaker == self.subject.name
            or (not memory.speaker and subject in memory.text)
        }
        said = {n: quoted(m.text) for n, m in about.items() if m.speaker}
        seen = {
            n: doing for n, m in about.items() if (doing := doing_of(self.subject.name, m.text))
        }
        insights = [n for n, memory in about.items() if memory.kind == "reflection"]

        def drawn(conclusion: str, what: str = "") -> str:
            return worded(conclusion, me=me, subject=subject, what=what)

        mending = [n for n, doing in seen.items() if _MENDING.search(doing)]
        yield drawn("{subject} can be counted on when something goes wrong"), mending
        for interest in self.interests if subject != me else ():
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
            text = said.get(number, memory.text if memory.kind == "seed" else "")
            pursuit = re.search(
                rf"(?:\bI am|\bI'm|^{re.escape(subject)} is) (\w+ing [^.?!\"]+)"
                rf"|(?:我|^{re.escape(subject)})(?:最近|目前|[也还正])+在([^，。！？]+)(?![^。！]*？)",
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
