"""What reaches a resident from afar is remembered, and the mind says what it means to do."""

from collections.abc import Iterator

from graphville.memory.records import Memory
from graphville.nodes import intentions, meetings, messages
from graphville.nodes.thinker import Thinker
from graphville.questions.header import LONGEST_MEMORY
from graphville.text.phrases import worded
from graphville.text.words import joined, sentences
from graphville.world.post import Delivery
from graphville.world.tree import place_of

ANNOUNCED, POSTED = "It was announced: {text}", "A notice at {place} says: {text}"
# A prompt shows only so much of a memory, and the words that lead in need room too.
LONGEST_PASSAGE = LONGEST_MEMORY - 60


async def remember(thinker: Thinker, delivery: Delivery) -> list[str]:
    if delivery.kind == "invitation":
        return await meetings.remember_invitation(thinker, delivery)
    if not thinker.can("observation"):
        return []
    if delivery.kind == "message":
        return [(await messages.receive(thinker, delivery)).id]
    return [(await _remember(thinker, delivery, part)).id for part in _passages(delivery.text)]


async def weigh(thinker: Thinker, delivery: Delivery, memories: list[Memory]) -> None:
    if memories and delivery.kind == "invitation":
        await meetings.answer_invitation(thinker, delivery, memories[0])
    elif memories:
        if delivery.kind != "message":
            thinker.state.learnt += 1
            thinker.learn_of(*thinker.commons.places.find(delivery.text))
        await intentions.form(thinker, memories)


async def _remember(thinker: Thinker, delivery: Delivery, words: str) -> Memory:
    phrase = POSTED if delivery.kind == "notice" else ANNOUNCED
    text = worded(phrase, place=place_of(delivery.place), text=words)
    return await thinker.remember(text, "observation", "news", "observation", [delivery.cause])


def _passages(text: str) -> Iterator[str]:
    passage = ""
    for sentence in sentences(text) or [text]:
        if passage and len(passage) + len(sentence) > LONGEST_PASSAGE:
            yield passage
            passage = ""
        passage = joined([passage, sentence])
    yield passage
