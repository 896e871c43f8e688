"""Speak: the mind gives the resident's next line."""

from typing import Any

from langgraph.runtime import Runtime

from graphville.memory.records import Utterance
from graphville.minds.embedders.embedder import LEXICAL
from graphville.nodes.briefing import Brief
from graphville.nodes.context import Context
from graphville.nodes.state import Dialogue, Step
from graphville.nodes.talk.hear import remember_speech
from graphville.nodes.thinker import RETOLD, Thinker
from graphville.questions.gist import Gist, Sort
from graphville.questions.speak import LONG_LINE, WRAPS_UP, OpenMeeting, Remark, Speak, SpeakInGroup
from graphville.world.things import described

# How many of the others a prompt names, and on how many it gives the resident's feelings.
MOST_NAMED, MOST_KNOWN = 30, 4
MOST_CONFIDED = 100
# The cosine below which a line draws nothing from a memory.
UNRELATED = 0.25


async def speak(state: Step, runtime: Runtime[Context]) -> Step:
    thinker, dialogue = Thinker("speak", state, runtime.context), state["dialogue"]
    if thinker.context.controlled:
        await say(thinker, dialogue.dictated)
    elif not state["effects"].said:
        await say(thinker, await _next_line(thinker, dialogue, state.get("recalled", [])))
    return thinker.update()


async def say(thinker: Thinker, line: Utterance | None) -> None:
    if line:
        thinker.effects.said.append(line)
        await remember_speech(thinker, line)


def purpose(thinker: Thinker, dialogue: Dialogue) -> str:
    """Why the resident came over. One who was spoken to first answers first."""
    opening, lines = thinker.state.opening, dialogue.lines
    came_over = opening and opening.person in dialogue.others and not dialogue.meeting
    is_free = dialogue.comes_up or len(lines) != 1 or lines[0].speaker == thinker.name
    return opening.purpose if opening and came_over and is_free else ""


async def _next_line(thinker: Thinker, dialogue: Dialogue, recalled: list[str]) -> Utterance | None:
    me, withheld = thinker.state, thinker.state.withheld
    memories = [m for m in thinker.in_order(recalled) if not thinker.rests_on(m.id, withheld)]
    speakers = (
        line.speaker for line in reversed(dialogue.lines) if line.speaker in dialogue.others
    )
    at_hand = list(dict.fromkeys([dialogue.partner, *speakers, *dialogue.others]))[:MOST_NAMED]
    known = [name for name in at_hand if name == dialogue.partner or thinker.tie(name).feeling]
    brief = thinker.brief(memories, sorted(known[:MOST_KNOWN]), withheld)
    named = {thinker.short(name): name for name in dialogue.others if name in at_hand}
    aim = purpose(thinker, dialogue)
    if aim and withheld:
        # It was thought with the secrets in view. It stays unsaid if it is nearest to one of them.
        meant = [each.memory for each in thinker.state.intentions]
        in_view = [*thinker.facts(), *thinker.in_order([*recalled, *meant, *withheld])]
        aim *= not any(thinker.rests_on(each, withheld) for each in thinker.nearest(aim, in_view))
    chosen, me.telling = me.telling, []
    inputs = {
        "header": brief.header,
        "memories": brief.memories,
        "purpose": aim,
        "telling": [thinker.memory(secret).text for secret in chosen],
        "cover": me.cover,
        "is_hiding": not set(me.covered).isdisjoint(withheld),
        "gist": await _gist(thinker, dialogue),
    }
    answer = await thinker.ask(_question(thinker, dialogue, named, inputs))
    if _is_an_idle_echo(thinker, dialogue, answer.line):
        return None

    cited = _grounds(thinker, answer.line, brief, answer.because)
    for other in at_hand:
        thinker.share([*cited, *chosen], other)
    # A small model says any secret that it is shown, and may not cite it.
    shown = [memory.id for memory in brief.numbered] * thinker.is_propped(Speak)
    _note_confidences(thinker, dialogue, [*chosen, *cited, *shown])
    return dialogue.next_line(
        thinker.name,
        answer.line,
        cited,
        to=named.get(answer.to) if isinstance(answer, Remark) else None,
        # One who has no more to say sits on in a meeting, and drops out of any other talk.
        parting=answer.talk == "leaves" or (answer.talk == WRAPS_UP and not dialogue.meeting),
        private=dialogue.id in me.confided,
    )


def _is_an_idle_echo(thinker: Thinker, dialogue: Dialogue, line: str) -> bool:
    """As a last word, or in a group's chat, where a small model that has no more to say repeats
    what was said. A few words, such as a yes, may well come twice."""
    is_last = dialogue.is_pair and dialogue.turns_left == 1
    is_chat = not (dialogue.is_pair or dialogue.meeting) and thinker.is_small(Speak)
    is_echo = any(line == text for _, text in thinker.lines(dialogue))
    return is_echo and (is_last or (is_chat and len(line) >= LONG_LINE))


def _grounds(thinker: Thinker, line: str, brief: Brief, numbers: list[int]) -> list[str]:
    """A small model often gives the wrong numbers. So a memory that is very near to its line comes
    first, and those that are far from it are left out, as far as the embedder can tell."""
    cited = brief.cited(numbers)
    if not thinker.is_small(Speak):
        return [memory.id for memory in cited]
    least = -1 if thinker.settings.embedder == LEXICAL else UNRELATED
    near = (each for memory in cited for each in thinker.nearest(line, [memory], least))
    return list(dict.fromkeys([*thinker.nearest(line, brief.numbered, RETOLD), *near]))


async def _gist(thinker: Thinker, dialogue: Dialogue) -> Sort | None:
    """Only a small model needs to be told."""
    lines = thinker.lines(dialogue)
    if not (lines and thinker.is_small(Gist)):
        return None
    return (await thinker.ask(Gist(line=lines[-1]))).sort


def _note_confidences(thinker: Thinker, dialogue: Dialogue, told: list[str]) -> None:
    """One who lets out a secret lowers its voice, and keeps that talk back from then on."""
    me = thinker.state
    if let_out := [s for s in me.secrets if any(thinker.rests_on(each, [s]) for each in told)]:
        me.confided[dialogue.id] = sorted({*me.confided.get(dialogue.id, ()), *let_out})
        me.confided = dict(list(me.confided.items())[-MOST_CONFIDED:])


def _question(
    thinker: Thinker, dialogue: Dialogue, named: dict[str, str], inputs: dict[str, Any]
) -> Speak:
    inputs |= {
        "other": thinker.short(dialogue.partner),
        "lines": thinker.lines(dialogue),
        "here": list(map(described, thinker.context.lots)),
        "turns_left": dialogue.turns_left,
        "luck": thinker.luck(dialogue.id, len(dialogue.lines)),
    }
    if dialogue.is_pair:
        return Speak(**inputs)
    opens = dialogue.meeting and not (dialogue.lines or dialogue.missed or dialogue.comes_up)
    last = dialogue.lines[-1] if dialogue.lines else None
    return (OpenMeeting if opens else SpeakInGroup)(
        **inputs,
        others=list(named),
        addressable=[short for short, name in named.items() if name in dialogue.addressable],
        comes_up=dialogue.comes_up,
        is_addressed=bool(last and last.listener == thinker.name and not last.to_all),
        matter=dialogue.matter,
    )
