"""Words that a channel brings are remembered, with where they came from."""

from collections.abc import Iterator
from typing import Any

from graphville.memory.records import Memory, Utterance
from graphville.nodes.thinker import Thinker
from graphville.questions.header import LONGEST_MEMORY
from graphville.text.segmenting import sentences
from graphville.text.words import joined
from graphville.world.channels.channel import Delivery

# A prompt shows only so much of a memory, and the words that lead in need room too.
LONGEST_PASSAGE = LONGEST_MEMORY - 60


async def take_in(thinker: Thinker, delivery: Delivery, **fields: Any) -> list[Memory]:
    """`fields` are those of a memory of someone's own words."""
    channel, cause = thinker.context.channels[delivery.kind], delivery.cause
    # A feed's screenful is read by a node of its own.
    if delivery.screen or not thinker.can("observation"):
        return []
    delivery = delivery.model_copy(update={"to": thinker.short(delivery.to or thinker.name)})
    if channel.is_personal:
        text, fields = channel.remembered(delivery), {"conversation": cause, **fields}
        return [
            await thinker.remember(
                text, "dialogue", "speech", "utterance", [cause], speaker=delivery.sender, **fields
            )
        ]
    passages = _passages(delivery.text, thinker.stream.language)
    parts = (delivery.model_copy(update={"text": part}) for part in passages)
    return [
        await thinker.remember(text, "observation", "news", "observation", [cause])
        for text in map(channel.remembered, parts)
    ]


async def send(
    thinker: Thinker, channel: str, key: str, text: str, to: str, because: list[str]
) -> None:
    """With no `to`, it is for anyone whom the channel reaches. The sender remembers it too."""
    said = {"speaker": thinker.name, "listener": to, "text": text, "evidence": tuple(because)}
    sent = Utterance.model_validate({"id": key, "conversation": key, "private": bool(to), **said})
    thinker.report("message", **sent.model_dump(mode="json"), channel=channel)
    await take_in(thinker, Delivery(kind=channel, text=text, cause=key, sender=thinker.name, to=to))


def _passages(text: str, language: str) -> Iterator[str]:
    passage = ""
    for sentence in sentences(text, language) or [text]:
        if passage and len(passage) + len(sentence) > LONGEST_PASSAGE:
            yield passage
            passage = ""
        passage = joined([passage, sentence])
    yield passage
