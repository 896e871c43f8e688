"""Whether a resident goes to a meeting. Going is an intention like any other."""

from graphville.memory.records import Memory
from graphville.nodes import intentions
from graphville.nodes.thinker import Thinker
from graphville.questions.attend import Attend
from graphville.questions.header import Intention
from graphville.text.phrases import worded
from graphville.text.times import say_date
from graphville.world.channels.channel import Delivery
from graphville.world.channels.invitation import Invitation

# An invitation and one's own vote are remembered, but are not on the mind as news is.
KEPT_IN_MIND = 4


async def take_invitation(thinker: Thinker, invitation: Delivery) -> list[Memory]:
    if not invitation.end or invitation.end <= thinker.now:
        return []
    text = Invitation().remembered(invitation.model_copy(update={"to": thinker.name}))
    cause = invitation.cause
    asked = await thinker.remember(
        text, "observation", "intention", "observation", [cause], KEPT_IN_MIND, conversation=cause
    )
    return [asked]


async def answer_invitation(thinker: Thinker, invitation: Delivery, asked: Memory) -> None:
    """The mind chooses. The time and the place are the meeting's own."""
    start, end, place, text = invitation.start, invitation.end, invitation.place, asked.text
    assert start and end
    fields = {"name": thinker.name, "place": place, "day": say_date(start)}
    thinker.learn_of(place)
    question = Attend(header=thinker.header(), invitation=text, start=start, end=end)
    answer = await thinker.ask(question)
    thinker.report("decision", on=[text], **answer.model_dump())
    if answer.choice != "go" or thinker.context.controlled:
        return
    text = worded("{name} intends to attend the meeting at {place} on {day}", **fields)
    resolve = await thinker.remember(text, "plan", "intention", "memories", [asked.id])
    intention = Intention(
        id=resolve.id,
        what=worded("attending the meeting"),
        place=place,
        day=start.date(),
        start=start,
        end=end,
        memory=resolve.id,
        because=(asked.id,),
    )
    thinker.state.intentions.append(intention)
    intentions.report(thinker, intention, "made")


def walk_out(thinker: Thinker, meeting: str) -> None:
    for intention in list(thinker.state.intentions):
        sources = map(thinker.memory, intention.because)
        if any(m.kind == "observation" and m.conversation == meeting for m in sources):
            thinker.state.intentions.remove(intention)
            intentions.report(thinker, intention.model_copy(update={"status": "done"}), "done")
