"""Learns who knows about what from what they say, and takes its questions to them."""

import re

from graphville.memory.calibration import calibrated
from graphville.memory.records import Utterance
from graphville.memory.reliability import FEWEST_SUCCESSES, LEAST_RELIABILITY
from graphville.nodes import converse, news
from graphville.nodes.learning.knowhow import Informant, Knowhow, Query
from graphville.nodes.learning.setbacks import PROCEDURE_IMPORTANCE
from graphville.nodes.state import Dialogue, Hearing, News
from graphville.nodes.thinker import Thinker
from graphville.text.phrases import reads_as, worded
from graphville.text.words import clip, is_question

ASKING = "I heard that {matter}. Do you know more?"
OPENING = "Hello, {other}. I heard that {matter}. Do you know more?"
TELLING = "I do. Did you know that {matter}?"
KNOWING_NO_MORE = "I know no more about it than you do."
MOST_KEPT, MOST_QUERIES = 60, 3


async def listen(me: Thinker, knowhow: Knowhow, dialogue: Dialogue) -> None:
    """Whoever brings news, or has an answer, knows about such things."""
    person, heard = dialogue.partner, me.latest(1)[0]
    if query := next((q for q in knowhow.queries if q.asked_in == dialogue.id), None):
        knowhow.queries.remove(query)
        knew = _nearest(me, query.matter, [heard.text]) is not None
        knew = knew and not reads_as(KNOWING_NO_MORE, dialogue.lines[-1].text)
        await _credit(me, knowhow, person, query.matter, heard.id, knew)
    elif item := next((n for n in me.state.news if n.memory == heard.id), None):
        if _asked(dialogue):
            return
        if not item.gathering and (expert := whom_to_ask(me, knowhow, item.statement, but=person)):
            wondering = Query(person=expert, matter=item.statement, memory=item.memory)
            knowhow.queries = [*knowhow.queries, wondering][-MOST_QUERIES:]
        await _credit(me, knowhow, person, item.statement, heard.id, knew=True)


def whom_to_ask(me: Thinker, knowhow: Knowhow, matter: str, but: str) -> str | None:
    """Whoever has proved to know about the thing that is most like it."""
    others = [informant for informant in knowhow.informants if informant.person != but]
    reliable = [i for i in others if i.successes / i.tasks > LEAST_RELIABILITY]
    if (row := _nearest(me, matter, [informant.matter for informant in reliable])) is None:
        return None
    me.effects.accessed.append(reliable[row].procedure or reliable[row].sources[-1])
    return reliable[row].person


def take_turn(
    me: Thinker, knowhow: Knowhow, dialogue: Dialogue, hearing: Hearing
) -> Utterance | None:
    """A question for this partner, or the answer to theirs. None leaves the turn to `converse`."""
    other, last = dialogue.partner, dialogue.lines[-1] if dialogue.lines else None
    if not dialogue.turns_left or (last and last.parting) or hearing.invitation:
        return None
    if asked := _asked(dialogue):
        if not (item := _more_about(me, asked, other)):
            return dialogue.next_line(me.name, worded(KNOWING_NO_MORE), [])
        return dialogue.next_line(me.name, _put(me, TELLING, item, other), [item.memory])
    held = {item.memory: item for item in me.state.news}
    # There is no asking someone with whom the matter has come up since.
    knowhow.queries = [
        query
        for query in knowhow.queries
        if query.memory in held and query.person not in held[query.memory].known_to
    ]
    query = next((query for query in knowhow.queries if query.person == other), None)
    owes_an_answer = last and hearing.heard not in ("news", "old_news") and is_question(last.text)
    if query is None or dialogue.turns_left < 3 or owes_an_answer:
        return None
    query.asked_in = dialogue.id
    question = _put(me, ASKING if last else OPENING, held[query.memory], other)
    return dialogue.next_line(me.name, question, [query.memory])


def _asked(dialogue: Dialogue) -> str | None:
    """The matter that the last line asks about."""
    last = dialogue.lines[-1].text if dialogue.lines else ""
    found = reads_as(ASKING, last) or reads_as(OPENING, last)
    return found["matter"] if found else None


def _put(me: Thinker, phrase: str, item: News, other: str) -> str:
    words = converse._tell(me, item, other).words
    matter = re.sub(r"^(?:The|There|An?|My|Your?)\b", lambda word: word[0].lower(), words)
    return worded(phrase, matter=matter, other=me.commons.people.short(other))


def _more_about(me: Thinker, matter: str, asker: str) -> News | None:
    """Related news that has not come up with the asker. Secrets are never news."""
    untold = [n for n in me.state.news if not n.gathering and asker not in n.known_to]
    row = _nearest(me, matter, [item.statement for item in untold])
    return None if row is None or news.closeness(me, asker) < 0 else untold[row]


async def _credit(
    me: Thinker, knowhow: Knowhow, person: str, matter: str, memory: str, knew: bool
) -> None:
    theirs = [informant for informant in knowhow.informants if informant.person == person]
    row = _nearest(me, matter, [informant.matter for informant in theirs])
    if row is None:
        first = Informant(person=person, matter=matter, sources=[memory], successes=int(knew))
        knowhow.informants = [*knowhow.informants, first][-MOST_KEPT:]
        return
    informant = theirs[row]
    informant.successes, informant.tasks = informant.successes + knew, informant.tasks + 1
    if knew and not informant.procedure:
        informant.sources.append(memory)
        if informant.successes >= FEWEST_SUCCESSES:
            phrase = "{person} is someone to ask about things like this: {matter}"
            text = worded(phrase, person=person, matter=clip(informant.matter, 160))
            procedure = await me.remember(
                text,
                "procedure",
                "insight",
                "memories",
                informant.sources,
                importance=PROCEDURE_IMPORTANCE,
            )
            informant.procedure = procedure.id


def _nearest(me: Thinker, text: str, others: list[str]) -> int | None:
    """The index of the one that is most like the text, if any is like enough."""
    if not others:
        return None
    embed = me.commons.mind.embed
    vectors = embed([text, *others])
    cosines = (vectors[1:] @ vectors[0]).round(4)
    return int(cosines.argmax()) if cosines.max() >= calibrated(embed).trusted else None
