"""Which memories bear on a question, and what in an answer they fail to back."""

import re
from dataclasses import dataclass

from graphville.lab.past import Past
from graphville.lab.questioning.beliefs import content
from graphville.memory.records import Memory
from graphville.questions.header import Persona
from graphville.questions.interview import Interview, Recollection, Testimony
from graphville.rules import claims, cues
from graphville.rules.person import as_spoken, in_the_past
from graphville.text import times
from graphville.text.chinese.words import roots
from graphville.text.phrases import worded
from graphville.text.words import (
    any_of,
    is_chinese,
    joined,
    listed,
    quoted,
    sentences,
    stems,
    words,
)

# A memory bears on a question that it shares this much with, in key words or in meaning.
BEARING, CLOSE_IN_MEANING = 0.5, 0.55
# A sentence is backed if the cited memories hold this share of its key words.
BACKED = 0.6
_PURSUITS = any_of(
    """your interests?, busy with, matters (?:most )?to you, your hobb\\w+,
    你(?:有什么|的)(?:兴趣|爱好), 忙些?什么, 对你.{0,6}最重要"""
)
_ABOUT_ONESELF = any_of(
    f"""yourself, your (?:job|occupation|work|name), for a living, 你自己, 自我介绍, ^你是谁,
    你的(?:工作|职业|名字), 你是?做什么(?:工作|的), {_PURSUITS.pattern}"""
)
_ROUTINE = any_of("(?:ordinary|typical|usual) (?:week)?day, daily routine, 平常的一天, 作息")
_GATHERING = any_of("(?:a|any) (?:gathering|event)s?, (?:什么|哪些|有没有)(?:活动|聚会)")
_NEWS = any_of(
    f"""(?:what|any) news(?! of| about), what's new, 什么(?:新闻|新?消息|新鲜事),
    {_GATHERING.pattern}"""
)
_AFFIRMING = any_of(
    """yes, yeah, of course, sure, indeed, I (?:do|did|have|was)(?=[., !]), 是[的啊], 对[，。啊的],
    当然, 没错, 我?(?:知道|记得|认识|听说了)[，。啊]"""
)
_IN_COMMON = any_of("in common, share, 共同, 都对.+感兴趣")


@dataclass(frozen=True)
class Verdict:
    knows: bool
    cited: list[Memory]
    flags: list[str]


def default_memories(question: str, name: str, past: Past) -> list[Memory]:
    """What answers a question that has no words to search by: who one is, and what is new."""
    if _NEWS.search(question):
        state = past.state(name)
        gatherings = [each.because[0] for each in state.intentions if each.start and each.because]
        news = [*gatherings, *([] if _GATHERING.search(question) else reversed(state.notable))]
        return [
            past.memories[memory] for memory in dict.fromkeys(news) if memory not in state.secrets
        ]
    if _ROUTINE.search(question):
        seeds = [m for m in past.stream(name).memories if m.source == "seed"]
        timed = (m for m in seeds if times.read_span(m.text))
        return [memory for memory in timed if not times.read_date(memory.text, past.now.date())]
    if not _ABOUT_ONESELF.search(question):
        return []
    seeds = [m for m in past.stream(name).memories if m.source == "seed" and not m.people]
    own = [m for m in seeds if not cues.SECRET.search(m.text) and not times.read_span(m.text)]
    return own[1:] if _PURSUITS.search(question) and own[1:] else own


def recollections(
    question: str, memories: list[Memory], sure: list[Memory], who: Persona, past: Past
) -> list[Recollection]:
    """`sure` are those among the memories that are known to bear on the question."""
    wanted, today = claims.key_words(question, besides=who.name), past.now.date()
    named = set(past.roster.people.find(question))
    vectors = past.embed([question, *(memory.text for memory in memories)])

    def is_relevant(memory: Memory, similarity: float) -> bool:
        if sure:
            return memory in sure
        # Small talk says nothing of whoever made it.
        speaker = memory.speaker if memory.importance >= cues.OWN_AFFAIRS else None
        text = f"{content(memory)} {speaker or ''}"
        if _IN_COMMON.search(question):
            return bool(_IN_COMMON.search(text))
        if cues.SECRET.search(text) and not claims.key_words(
            question, " ".join([who.name, *memory.people])
        ):
            return False
        if claims.names_missing(question, f"{text} {who.name} {' '.join(memory.people)}"):
            return False
        # Chinese has no capitals to tell a name by.
        if is_chinese(question) and not named <= {who.name, *memory.people}:
            return False
        # And any two short Chinese texts are close in meaning, to an embedder.
        if is_chinese(question) and not roots("".join(wanted)) & roots(text):
            similarity = 0
        return claims.coverage(wanted, text) > BEARING or (
            bool(cues.OPEN_QUESTION.match(question))
            and (
                not wanted
                or claims.coverage(wanted, text) >= BEARING
                or similarity >= CLOSE_IN_MEANING
            )
        )

    return [
        Recollection(
            text=memory.as_read_on(today),
            spoken=_spoken(memory, wanted, who, past),
            bears=is_relevant(memory, float(vector @ vectors[0])),
            importance=memory.importance,
        )
        for memory, vector in zip(memories, vectors[1:], strict=True)
    ]


def check_answer(asked: Interview, said: Testimony, memories: list[Memory]) -> Verdict:
    """Goes by words, and errs towards flagging: a free paraphrase can be flagged though true."""
    answer, frame = said.answer, f"{asked.who.name} {asked.role} {asked.now}"
    knows = not claims.DENIAL.search(answer)
    texts = {m.id: f"{r.text} {r.spoken}" for m, r in zip(memories, asked.memories, strict=True)}
    everything = " ".join([frame, *texts.values()])
    # A denial may repeat what it denies.
    besides = frame if knows else f"{frame} {asked.question}"
    cited = _backing(
        claims.key_words(answer, besides), [memories[n - 1] for n in said.because], memories, texts
    )
    backing = " ".join([frame, *(texts[memory.id] for memory in cited)])

    flags = []
    if strangers := claims.names_missing(
        answer, everything if knows else f"{everything} {asked.question}"
    ):
        flags.append(f"no memory of {listed(strangers)}")
    if knows and _AFFIRMING.match(answer) and not any(memory.bears for memory in asked.memories):
        flags.append("no memory of what it says yes to")
    premises = claims.key_words(asked.question, everything) if knows else set()
    used = stems(answer) if is_chinese(answer) else words(answer)
    if granted := [word for word in used if set(stems(word)) & premises]:
        flags.append(
            f"takes '{' '.join(dict.fromkeys(granted))}' from the question, not from memory"
        )
    for sentence in sentences(answer):
        wanted = claims.key_words(sentence, besides)
        if (
            wanted
            and claims.coverage(wanted, backing) < BACKED
            and not claims.DENIAL.search(sentence)
        ):
            flags.append(f"no memory says: {sentence}")
    tales = [m for m in memories if m.hearsay and cues.SHARED_PAST.search(m.text)]
    is_tale = any(
        m in cited or r.bears for m, r in zip(memories, asked.memories, strict=True) if m in tales
    )
    if knows and is_tale and not claims.ATTRIBUTING.search(answer):
        flags.append(f"gives as its own what it only heard from {tales[0].speaker}")
    if knows and not cited:
        cited = [m for m, r in zip(memories, asked.memories, strict=True) if r.bears][:1]
    return Verdict(knows, cited, flags or (["it cites no memory"] if knows and not cited else []))


def _backing(
    wanted: set[str], claimed: list[Memory], memories: list[Memory], texts: dict[str, str]
) -> list[Memory]:
    """The citations that hold some of the answer's words, and any others that hold more of them."""
    cited = [
        memory for memory in dict.fromkeys(claimed) if claims.coverage(wanted, texts[memory.id])
    ]
    for memory in sorted(memories, key=lambda memory: -claims.coverage(wanted, texts[memory.id])):
        missing = wanted - set(stems(" ".join(texts[m.id] for m in cited)))
        if len(missing & set(stems(texts[memory.id]))) >= min(2, len(wanted) or 1):
            cited.append(memory)
    return cited


def _spoken(memory: Memory, wanted: set[str], who: Persona, past: Past) -> str:
    today = past.now.date()
    text = times.relate_dates(times.anchor_dates(memory.text, memory.created.date()), today)
    if memory.kind == "dialogue":
        said = sentences(quoted(text))
        line = joined([s for s in said if claims.coverage(wanted, s)] or said)
        telling = '{name} told me: "{line}"' if memory.hearsay else 'I said: "{line}"'
        is_tale = bool(memory.hearsay and cues.SHARED_PAST.search(text))
        doubt = worded("I don't remember it myself.") * is_tale
        return joined([doubt, worded(telling, name=memory.speaker, line=line)])
    if memory.kind == "observation":
        text = in_the_past(text)
        if not text.startswith(who.name):
            return worded("I saw that {}.", re.sub("^The ", "the ", text))
    names, places = past.roster.people.forms(who.name), past.roster.places.find(text)
    return worded("{}.", as_spoken(text, names, ["\0"], bool(memory.people), places))
