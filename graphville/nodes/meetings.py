"""Whether a resident goes to a meeting, and how it votes there."""

from graphville.memory.records import Memory, Source
from graphville.minds.mind import Unanswered
from graphville.nodes import intentions
from graphville.nodes.state import Ballot, Dialogue, Group
from graphville.nodes.thinker import Thinker
from graphville.questions.attend import Attend
from graphville.questions.header import Intention
from graphville.questions.vote import Vote
from graphville.text.phrases import worded
from graphville.text.times import say_clock, say_date
from graphville.text.words import clip
from graphville.world.post import Delivery

INVITED = "{name} is asked to a meeting at {place} on {day} at {clock}, about: {matter}"
# An invitation and one's own vote are remembered, but are not on the mind as news is.
KEPT_IN_MIND, LONGEST_QUESTION = 4, 100


async def remember_invitation(thinker: Thinker, invitation: Delivery) -> list[str]:
    start, end, place = invitation.start, invitation.end, invitation.place
    assert start and end
    if end <= thinker.now:
        return []
    fields = {"name": thinker.name, "place": place, "day": say_date(start)}
    text = worded(INVITED, clock=say_clock(start), matter=invitation.text, **fields)
    cause = invitation.cause
    asked = await thinker.remember(
        text, "observation", "intention", "observation", [cause], KEPT_IN_MIND, conversation=cause
    )
    return [asked.id]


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


async def vote(
    thinker: Thinker, dialogue: Dialogue, group: Group, ballot: Ballot, heard: list[Memory]
) -> None:
    """Each voter sees the choices in an order of its own, as models lean to the first."""
    await thinker.ready_to_recall([ballot.question])
    recalled = thinker.recall(
        ballot.question,
        where=lambda m: m.conversation != dialogue.id and thinker.adds_to_header(m),
    )
    memories = thinker.in_order(memory.id for memory in recalled)
    header = thinker.header()
    question = Vote(
        header=header,
        memories=thinker.memos(memories),
        matter=group.matter,
        question=ballot.question,
        options=sorted(ballot.choices, key=lambda choice: thinker.luck(dialogue.id, choice)),
        is_secret=ballot.secret,
        lines=thinker.lines(dialogue),
    )
    try:
        cast = await thinker.ask(question, measured=True)
    except Unanswered:
        return
    numbered = [*(thinker.story() if header.facts else []), *memories]
    because = [numbered[n - 1].id for n in cast.because] + thinker.nearest(cast.reason, heard)
    text = worded(
        '{name} voted "{choice}" on "{question}": {reason}',
        name=thinker.name,
        choice=cast.choice,
        question=clip(ballot.question, LONGEST_QUESTION),
        reason=cast.reason,
    )
    source: Source = "memories" if because else "observation"
    memory = await thinker.remember(text, "note", "speech", source, because, KEPT_IN_MIND)
    if ballot.secret:
        thinker.state.secrets.append(memory.id)
    thinker.report(
        "vote",
        meeting=group.meeting,
        choice=cast.choice,
        reason=cast.reason,
        secret=ballot.secret,
        memory=memory.id,
    )
