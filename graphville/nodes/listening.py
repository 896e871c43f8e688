"""Takes in words: a seed, a whisper, or what someone says. Nothing but the words gets across."""

import re

from graphville.language import cues, talk
from graphville.language.gatherings import (
    INVITING,
    Gathering,
    is_called_off,
    mentions_gathering,
    read_gathering,
)
from graphville.language.person import as_named
from graphville.memory.records import Memory, Source, Utterance, quotation
from graphville.nodes import news
from graphville.nodes.state import Dialogue, FollowUp, Hearing, News
from graphville.nodes.thinker import Thinker
from graphville.questions.speak import Heard
from graphville.text import times
from graphville.text.phrases import worded
from graphville.text.words import capitalised, is_chinese, overlap, sentences
from graphville.world.senses import Percept
from graphville.world.tree import place_of

_ONLY_HEARD_OF = re.compile(r"\b(?:heard|knows|told|learn\w+|read|saw)\b|听说|得知|知道|看到|告诉")


async def take_to_heart(me: Thinker, percept: Percept) -> Memory:
    """A seed, or a whisper in the resident's inner voice."""
    text, whispered = percept.text, percept.kind == "whisper"
    gathering = _gathering(me, text, me.name)
    if gathering and not whispered and not times.read_date(text, me.now.date()):
        gathering = None
    statement = max(sentences(text), key=cues.newsworthiness)
    worth = cues.BIG_NEWS if gathering or whispered else cues.newsworthiness(statement)
    is_of_someone = me.commons.people.find(text) or cues.PERSONAL.search(text)
    if not is_of_someone and not cues.BACKGROUND.search(text):
        # What a description says that is not about anyone is about the town, and so is news.
        worth = max(worth, cues.NEWS)
    source: Source = "intervention" if whispered else "seed"
    cause = [percept.cause] if percept.cause else []
    memory = await me.remember(text, "seed", "statement", source, cause, worth)

    about_me = me.commons.people.find(text)[:1] == [me.name] or text.find(me.persona.short) > 0
    for other in memory.people if about_me and worth < cues.NEWS else ():
        rating, before = cues.closeness(text), me.tie(other).closeness
        # Knowing someone well does not undo disliking them.
        stands = before < 0 and rating < 3
        me.retie(other, closeness=-1 if rating < 0 or stands else max(rating, before))
    _withdraw(me, text)
    is_directive = whispered and cues.URGING.search(text) and not gathering
    if worth >= cues.OWN_AFFAIRS and (gathering or not (cues.SECRET.search(text) or is_directive)):
        item = _news(me, memory, talk.gist(statement), worth, gathering, first_hand=True)
        if gathering and item.role is None and about_me:
            if gathering.host == me.name:
                await news.decide(me, item, "host")
            elif not _ONLY_HEARD_OF.search(text):
                await news.decide(me, item, "guest")
    return memory


async def hear(me: Thinker, dialogue: Dialogue) -> Hearing:
    utterance, other = dialogue.lines[-1], dialogue.partner
    gathering = _announced(me, dialogue)
    claims = [
        (capitalised(as_named(claim, other, me.name)), offered)
        for claim, offered in talk.claims(utterance.text, me.commons.people.forms(me.name))
        if offered or not cues.MERE_POLITENESS.match(claim)
    ]
    rated = [
        (max(cues.newsworthiness(claim), cues.NEWS * offered), claim) for claim, offered in claims
    ]
    worth, statement = max(rated, key=lambda claim: claim[0], default=(0, ""))
    if gathering:
        worth, statement = cues.BIG_NEWS, gathering.statement()
    known = news.find(me, statement, gathering) if worth >= cues.NEWS else None
    memory = await remember_speech(me, utterance, cues.OWN_AFFAIRS if known else worth)
    _withdraw(me, utterance.text)

    if not gathering and _is_of_a_shared_past(me, utterance.text):
        return Hearing(heard="tale")
    if worth < cues.NEWS and _asks_what_is_so(me, utterance.text):
        return Hearing(heard="true")
    if worth < cues.NEWS:
        pursuit = talk.pursuit(statement, other)
        if worth == cues.OWN_AFFAIRS and pursuit:
            still = worded("Are you still {doing}?", doing=_to_them(pursuit, other))
            _take_up_later(me, other, still, memory)
        return Hearing(heard="affairs" if worth == cues.OWN_AFFAIRS and pursuit else "other")
    item = known or _news(me, memory, talk.gist(statement), worth, gathering, first_hand=False)
    news.shared_with(me, item, other)
    undecided = gathering and item.role is None and not gathering.private
    if not gathering and not known:
        about = _to_them(times.anchor_dates(item.statement, me.now.date()), other)
        more = worded("Is there any more news since you told me that {it}?", it=about)
        _take_up_later(me, other, more, memory)
    heard: Heard = "old_news" if known else "news"
    if item.role:
        heard = "not_going" if item.role == "declined" else "going"
    return Hearing(heard=heard, invitation=item.memory if undecided else None)


async def hear_oneself(me: Thinker, utterance: Utterance) -> None:
    """A resident is bound by an invitation of its own, even one that it thought of mid-sentence."""
    if not me.can("observation"):
        return
    memory = await remember_speech(me, utterance, 0)
    text = as_named(utterance.text, me.name, None)
    gathering = _gathering(me, text, me.name) if INVITING.search(text) else None
    held = [item.gathering for item in me.state.news if item.gathering]
    if gathering and not any(g.same_as(gathering) or overlap(gathering.what, g.what) for g in held):
        item = _news(me, memory, "", cues.NEWS, gathering, first_hand=False)
        news.shared_with(me, item, utterance.listener)
        hosts = gathering.host == me.name or gathering.place == me.home
        await news.decide(me, item, "host" if hosts else "guest")


async def remember_speech(me: Thinker, utterance: Utterance, worth: int) -> Memory:
    # Both remember it in the same words, so it is embedded once.
    text = quotation(utterance.speaker, me.commons.people.short(utterance.listener), utterance.text)
    spoken = {"speaker": utterance.speaker, "conversation": utterance.conversation}
    return await me.remember(
        text, "dialogue", "statement", "utterance", [utterance.id], worth, **spoken
    )


def _asks_what_is_so(me: Thinker, text: str) -> bool:
    """'Are you still building a boat?', to someone who is, and makes no secret of it."""
    asked = talk.asked_of_one(text)
    own = (item.statement for item in me.state.news if item.first_hand or item.promise)
    return bool(asked and any(overlap(asked, statement) >= 0.6 for statement in own))


def _is_of_a_shared_past(me: Thinker, text: str) -> bool:
    """A tale about the listener's own past, which it has no memory of, is not news to pass on."""
    tales = [sentence for sentence in sentences(text) if cues.SHARED_PAST.search(sentence)]
    return bool(tales) and not any(
        overlap(cues.SHARED_PAST.sub("", tales[0]), memory.text) >= 0.5
        for memory in me.recall(tales[0], 0.4, lambda memory: not memory.hearsay)
    )


def _announced(me: Thinker, dialogue: Dialogue) -> Gathering | None:
    """The last line may announce a gathering, or give the place or time of one just mentioned."""
    other = dialogue.partner
    said = (line.text for line in dialogue.lines if line.speaker == other)
    theirs = [
        as_named(re.sub(r"\b[Ww]e(?:'re| are) ", "I am ", text.replace("我们", "我")), other, None)
        for text in said
    ]
    gathering = _gathering(me, theirs[-1], other)
    was_mentioned = len(theirs) > 1 and mentions_gathering(theirs[-2], me.commons.people)
    if not gathering and was_mentioned and not _gathering(me, theirs[-2], other):
        gathering = _gathering(me, " ".join(theirs[-2:]), other)
    return gathering


def _gathering(me: Thinker, text: str, speaker: str) -> Gathering | None:
    commons, here = me.commons, place_of(me.context.area)
    found = read_gathering(
        text, me.now, commons.people, commons.places, here, commons.homes.get(speaker, "")
    )
    return found if found and found.end > me.now else None


def _news(
    me: Thinker,
    memory: Memory,
    statement: str,
    worth: int,
    gathering: Gathering | None,
    first_hand: bool,
) -> News:
    statement = gathering.statement() if gathering else times.anchor_dates(statement, me.now.date())
    if known := news.find(me, statement, gathering):
        return known
    item = News(
        memory=memory.id,
        statement=statement,
        worth=worth,
        learnt=me.now,
        first_hand=first_hand,
        gathering=gathering,
    )
    news.keep(me, item)
    return item


def _withdraw(me: Thinker, text: str) -> None:
    """Word that a gathering is off frees whoever meant to go."""
    if is_called_off(text):
        me.state.news = [
            item
            for item in me.state.news
            if not (item.gathering and overlap(item.gathering.what.split()[-1], text))
        ]


def _take_up_later(me: Thinker, other: str, question: str, memory: Memory) -> None:
    me.retie(
        other,
        follow_up=FollowUp(question=question, memory=memory.id, until=me.now + news.FRESH_FOR),
    )


def _to_them(text: str, other: str) -> str:
    if is_chinese(text):
        return text.replace(other, "你")
    text = text.replace(f"{other}'s", "your").replace(f"{other} is", "you are")
    return re.sub(
        r"^(?:The|There|A|An)\b", lambda word: word[0].lower(), text.replace(other, "you")
    )
