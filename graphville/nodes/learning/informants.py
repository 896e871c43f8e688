"""Learns who knows about what from what they tell, and forms intentions to ask them."""

from graphville.memory.calibration import calibrated
from graphville.memory.reliability import FEWEST_SUCCESSES, LEAST_RELIABILITY
from graphville.nodes import intentions
from graphville.nodes.learning.knowhow import Informant, Knowhow, Query
from graphville.nodes.learning.setbacks import PROCEDURE_IMPORTANCE
from graphville.nodes.state import Dialogue
from graphville.nodes.thinker import Thinker
from graphville.questions.importance import NOTABLE
from graphville.text.phrases import worded
from graphville.text.words import clip

ASKING_MORE = "asking more about this: {matter}"
MOST_KEPT, MOST_QUERIES = 60, 3


async def listen(thinker: Thinker, knowhow: Knowhow, dialogue: Dialogue) -> None:
    """After a talk: whoever brought news, or had an answer, knows about such things."""
    person = dialogue.partner
    news = [m for m in thinker.unstored() if m.kind == "note" and m.importance >= NOTABLE]
    answered = [query for query in knowhow.queries if query.asked_in == dialogue.id]
    for query in answered:
        knowhow.queries.remove(query)
        row = _nearest(thinker, query.matter, [memory.text for memory in news])
        source = query.memory if row is None else news[row].id
        await _credit(thinker, knowhow, person, query.matter, source, knew=row is not None)
    for memory in [] if answered else news:
        if expert := whom_to_ask(thinker, knowhow, memory.text, but=person):
            wondering = Query(person=expert, matter=memory.text, memory=memory.id)
            knowhow.queries = [*knowhow.queries, wondering][-MOST_QUERIES:]
            await intentions.add(thinker, worded(ASKING_MORE, matter=memory.text), expert, [memory])
        await _credit(thinker, knowhow, person, memory.text, memory.id, knew=True)


def whom_to_ask(thinker: Thinker, knowhow: Knowhow, matter: str, but: str) -> str | None:
    """Whoever has proved to know about the thing that is most like it."""
    others = [informant for informant in knowhow.informants if informant.person != but]
    reliable = [i for i in others if i.successes / i.tasks > LEAST_RELIABILITY]
    if (row := _nearest(thinker, matter, [informant.matter for informant in reliable])) is None:
        return None
    thinker.effects.accessed.append(reliable[row].procedure or reliable[row].sources[-1])
    return reliable[row].person


async def _credit(
    thinker: Thinker, knowhow: Knowhow, person: str, matter: str, memory: str, knew: bool
) -> None:
    theirs = [informant for informant in knowhow.informants if informant.person == person]
    row = _nearest(thinker, matter, [informant.matter for informant in theirs])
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
            procedure = await thinker.remember(
                text,
                "procedure",
                "insight",
                "memories",
                informant.sources,
                importance=PROCEDURE_IMPORTANCE,
            )
            informant.procedure = procedure.id


def _nearest(thinker: Thinker, text: str, others: list[str]) -> int | None:
    """The index of the one that is most like the text, if any is like enough."""
    if not others:
        return None
    embed = thinker.commons.mind.embed
    vectors = embed([text, *others])
    cosines = (vectors[1:] @ vectors[0]).round(4)
    return int(cosines.argmax()) if cosines.max() >= calibrated(embed).trusted else None
