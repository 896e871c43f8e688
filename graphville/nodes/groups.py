"""A resident's part in a group: its turn to speak, its vote, and what it takes away."""

from graphville.memory.records import Memory, Utterance
from graphville.nodes import intentions, meetings
from graphville.nodes.debrief import debrief
from graphville.nodes.state import Dialogue, Group
from graphville.nodes.thinker import Thinker
from graphville.questions.discuss import Discuss, OpenMeeting
from graphville.questions.recap import Recap
from graphville.questions.speak import WRAPS_UP
from graphville.text.words import unstopped
from graphville.world.things import described

# How many of the others a prompt names, and on how many it gives the resident's feelings.
MOST_NAMED, MOST_KNOWN = 30, 4
LINES_LOOKED_BACK_ON = 40
# Others' lines are one memory each, but a meeting spans ticks in which more is noticed.
MEMORIES_A_LINE, MEMORIES_BESIDES = 10, 200


async def speak(
    thinker: Thinker, dialogue: Dialogue, group: Group, memories: list[Memory]
) -> Utterance:
    withheld, opening = thinker.state.withheld, thinker.state.opening
    speakers = [line.speaker for line in reversed(dialogue.lines) if line.speaker in group.others]
    at_hand = list(dict.fromkeys([dialogue.partner, *speakers, *group.others]))[:MOST_NAMED]
    named = {thinker.short(name): name for name in group.others if name in at_hand}
    known = [name for name in at_hand if name == dialogue.partner or thinker.tie(name).feeling]
    header = thinker.header(sorted(known[:MOST_KNOWN]), withheld)
    has_spoken = any(line.speaker == thinker.name for line in dialogue.lines)
    came_over = opening and opening.person in group.others and not (has_spoken or group.meeting)
    opens = group.meeting and not (dialogue.lines or group.missed or group.is_for_partner)
    remark = await thinker.ask(
        (OpenMeeting if opens else Discuss)(
            header=header,
            memories=thinker.memos(memories),
            here=list(map(described, thinker.context.lots)),
            others=list(named),
            addressable=[short for short, name in named.items() if name in group.addressable],
            to=thinker.short(dialogue.partner) if group.is_for_partner else "",
            matter=group.matter,
            purpose=opening.purpose if opening and came_over else "",
            lines=thinker.lines(dialogue),
            luck=thinker.luck(dialogue.id, len(dialogue.lines)),
        )
    )
    facts = [m for m in thinker.story() if m.id not in withheld] if header.facts else []
    cited = [[*facts, *memories][number - 1].id for number in remark.because]
    for other in at_hand:
        thinker.share(cited, other)
    # One who has no more to say sits on in a meeting, and drops out of any other talk.
    parting = remark.then == "leaves" or (remark.then == WRAPS_UP and not group.meeting)
    line = dialogue.next_line(thinker.name, remark.line, cited, parting=parting)
    addressed = named.get(remark.to)
    return line.model_copy(update={"listener": addressed, "to_all": False}) if addressed else line


async def conclude(thinker: Thinker, dialogue: Dialogue) -> None:
    """Ends the resident's part in a talk of any size."""
    group, state = dialogue.group, thinker.state
    if group is None:
        return await debrief(thinker, dialogue)
    latest = thinker.latest(MEMORIES_A_LINE * len(dialogue.lines) + MEMORIES_BESIDES)
    spoken = [m for m in latest if m.kind == "dialogue" and m.conversation == dialogue.id]
    heard = [memory for memory in spoken if memory.hearsay]
    recent = dialogue.model_copy(update={"lines": dialogue.lines[-LINES_LOOKED_BACK_ON:]})
    if group.ballot and not thinker.context.controlled:
        await meetings.vote(thinker, recent, group, group.ballot, heard)
    if any(line.parting and line.speaker == thinker.name for line in dialogue.lines[-1:]):
        meetings.walk_out(thinker, dialogue.id)
    speakers = [name for name in dict.fromkeys(m.speaker for m in heard) if name]
    if heard:
        await intentions.form(thinker, spoken, recent)
        await _take_away(thinker, recent, heard, speakers)
    for other in dict.fromkeys([*speakers, *group.others[:MOST_NAMED]]):
        talks, now = thinker.tie(other).talks + 1, thinker.now
        thinker.retie(other, talks=talks, last_talk=now, considered=now, learnt=state.learnt)
    state.withheld, state.stirred = [], True
    if state.opening and state.opening.person in [*speakers, *group.others]:
        state.opening = None


async def _take_away(
    thinker: Thinker, dialogue: Dialogue, heard: list[Memory], speakers: list[str]
) -> None:
    state, held = thinker.state, {memory.text for memory in thinker.story()}
    question = Recap(header=thinker.brief_header(), lines=thinker.lines(dialogue))
    for learnt in (await thinker.ask(question)).facts:
        if (fact := unstopped(learnt.fact)) in held:
            continue
        held.add(fact)
        source = thinker.nearest(fact, heard)
        note = await thinker.remember(
            fact,
            "note",
            "speech",
            "memories",
            source,
            learnt.importance,
            speaker=thinker.memory(source[0]).speaker,
            conversation=dialogue.id,
        )
        for other in speakers:
            thinker.share([note.id], other)
        thinker.learn_of(*thinker.commons.places.find(fact))
        state.learnt += note.id in state.notable
        if learnt.privacy == "secret":
            state.secrets.append(note.id)
