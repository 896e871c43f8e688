"""What a resident has in mind when it is questioned: its header, and what retrieval finds."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import count

from graphville.lab.past import Past, hidden_kinds
from graphville.memory.records import Memory, memory_id, story_in
from graphville.questions.header import Header, Memo
from graphville.questions.timetable import under_way
from graphville.world.tree import place_of


@dataclass(frozen=True)
class Briefing:
    """`numbered` are the memories behind a prompt's numbers: the header's facts, then `memories`.
    `recalled` are the numbers of those that retrieval found, the best first."""

    header: Header
    memories: list[Memo]
    recalled: list[int]
    numbered: list[Memory]

    def cited(self, numbers: Sequence[int]) -> list[Memory]:
        return [self.numbered[number - 1] for number in dict.fromkeys(numbers)]


def briefing(
    past: Past, name: str, queries: Sequence[str], top: int, hide: Collection[str] = ()
) -> Briefing:
    """No word of a query has any say here but through retrieval. `hide` names faculties."""
    state, identity, hidden = past.state(name), past.identity(name), hidden_kinds(hide)
    story = _story(past, name)
    intentions = [] if "plan" in hidden else state.intentions
    present = under_way(state.agenda, past.now)[:1] if "plan" not in hidden else []
    traits = ", ".join(filter(None, [identity.persona.traits, *state.manners.values()]))
    header = Header(
        who=identity.persona.model_copy(update={"traits": traits}),
        about=list(map(memo, story)),
        summary=state.summary,
        intentions=intentions,
        now=past.now,
        place=place_of(present[0].where) if present else "",
        doing=present[0].activity if present else "",
    )
    facts = story if header.facts else []
    each = (past.recall(name, query, top, hide) for query in queries)
    recalled = list(dict.fromkeys(hit.memory for hits in each for hit in hits))
    # What the header says of its plans can then be cited.
    planned = [*(item.memory for item in intentions), *_day_plan(past, name, hidden)]
    plans = (m for m in map(past.memories.__getitem__, planned) if not past.has_forgotten(m))
    numbered = list(dict.fromkeys([*facts, *recalled, *plans]))
    return Briefing(
        header,
        list(map(memo, numbered[len(facts) :])),
        [numbered.index(memory) + 1 for memory in recalled],
        numbered,
    )


def memo(memory: Memory) -> Memo:
    return Memo(
        text=memory.text,
        kind=memory.kind,
        importance=memory.importance,
        made=memory.created,
        speaker=memory.speaker,
    )


def _story(past: Past, name: str) -> list[Memory]:
    resident = past.roster.residents.get(name)
    first = len(resident.past) if resident else 0
    found = (past.memories.get(memory_id(name, position)) for position in count(first))
    return [memory for memory in story_in(found) if not past.has_forgotten(memory)]


def _day_plan(past: Past, name: str, hidden: Collection[str]) -> list[str]:
    usual = (i for i in past.state(name).agenda if i.purpose not in ("gathering", "reaction"))
    return [] if "plan" in hidden else [memory for item in usual for memory in item.because][-1:]
