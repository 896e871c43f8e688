"""A resident reads its own story once: its hours, ties, secrets, habits and intentions."""

from collections.abc import Iterator, Sequence

from graphville.memory.records import Memory
from graphville.nodes import intentions
from graphville.nodes.thinker import Thinker
from graphville.questions.habits import Habits
from graphville.questions.hidden import Hidden
from graphville.questions.intend import Intend
from graphville.questions.know_oneself import KnowOneself, hours_in
from graphville.questions.news_value import NewsValue
from graphville.questions.secrets import Secrets, Sort
from graphville.questions.summary import Summary
from graphville.world.hours import ALL_WEEK, Week
from graphville.world.tree import place_of

# In characters: the most of a story that a header shows.
LONGEST_SHOWN = 2000
# So much of a story, in any script, fits one question and its answer in a context of 4,096 tokens.
MOST_BYTES_READ = 3200
MOST_PEOPLE, MOST_STATEMENTS_READ = 12, 30
_MAY_BE_NEWS = "plan", "news"


async def know_oneself(thinker: Thinker) -> None:
    """One who has a plan already is from a run of 0.1.0, and brings its intentions with it."""
    state, story = thinker.state, thinker.story()
    parts = list(_in_parts(story))
    for other, kinds in thinker.identity.acquainted.items():
        thinker.retie(other, kind=kinds[0])
    for part in parts or [[]]:
        await _learn_hours_and_ties(thinker, part)
    sorts: dict[str, Sort] = {}
    for part in parts:
        sorts |= await mark_secrets(thinker, part)
    for statement in story if thinker.is_propped(Habits) else []:
        if sorts.get(statement.id) == "habit":
            await _time_habit(thinker, statement)
    if thinker.is_small(NewsValue):
        await _find_news(thinker, [each for each in story if sorts.get(each.id) in _MAY_BE_NEWS])
    await sum_up(thinker)
    for intention in state.intentions:
        intentions.report(thinker, intention, "made")
    for part in [] if state.agenda else parts:
        standing = ("habit", "opinion") if thinker.is_propped(Intend) else ()
        pending = [each for each in part if sorts.get(each.id) not in standing]
        # A small model would make errands of those. Its relationships only say who is who.
        aside = [each.id for each in pending if standing and sorts.get(each.id) == "relationship"]
        if len(aside) < len(pending):
            await intentions.form(thinker, pending, is_story=True, aside=aside)


async def sum_up(thinker: Thinker) -> None:
    """Of a story that is too long to show, and again after a part of it is forgotten."""
    state, facts = thinker.state, thinker.facts()
    if not state.summary and sum(len(memory.text) for memory in facts) > LONGEST_SHOWN:
        for part in _in_parts([memory for memory in facts if memory.id not in state.secrets]):
            texts = [memory.text for memory in part]
            question = Summary(who=thinker.persona, so_far=state.summary, memories=texts)
            state.summary = (await thinker.ask(question)).summary


async def mark_secrets(thinker: Thinker, memories: Sequence[Memory]) -> dict[str, Sort]:
    """Returns the sort that the mind gave each."""
    question = Secrets(who=thinker.persona, facts=[memory.text for memory in memories])
    marks = await thinker.ask(question)
    marked = question.marked(marks)
    if 0 < len(marked) < len(memories) and thinker.is_propped(Hidden):
        matter = Hidden(facts=question.facts, marked=marked)
        marked += matter.missed(await thinker.ask(matter), thinker.commons.mind.embed)
    thinker.state.secrets += [memories[n].id for n in marked]
    return {memories[mark.number - 1].id: mark.sort for mark in marks.facts}


async def _find_news(thinker: Thinker, statements: Sequence[Memory]) -> None:
    """A small model takes its own story to be known to all, and has to be reminded of its news."""
    for statement in statements:
        is_open = statement.id not in (*thinker.state.secrets, *thinker.state.notable)
        if is_open and (await thinker.ask(NewsValue(fact=statement.text))).is_worth_telling:
            thinker.state.notable.append(statement.id)


async def _time_habit(thinker: Thinker, statement: Memory) -> None:
    """Its hours at work are known already, and so is its waking day, which a small model may give
    as one long habit at home."""
    assert thinker.state.awake
    work, longest = place_of(thinker.identity.work or ""), thinker.state.awake.minutes / 2
    question = Habits(statement=statement.text, places=thinker.open_places(), work=work)
    habit = (await thinker.ask(question)).habit
    if habit and habit.place != work and habit.hours.usual.minutes <= longest:
        thinker.state.habits[statement.id] = habit


async def _learn_hours_and_ties(thinker: Thinker, story: list[Memory]) -> None:
    work = thinker.context.identity.work
    named = list(dict.fromkeys(name for memory in story for name in memory.people))
    # A small model would only make up feelings about those whom the story does not name.
    is_first = thinker.state.awake is None
    around = list(thinker.identity.acquainted) * (is_first and not thinker.is_propped(KnowOneself))
    people = {thinker.short(n): n for n in list(dict.fromkeys([*named, *around]))[:MOST_PEOPLE]}
    header = thinker.header([name for name in around if name in people.values()])
    header = header.model_copy(update={"about": thinker.memos(story)})
    state, hours = thinker.state, thinker.commons.tree.rules(place_of(work)).open if work else None
    so_far = f"awake {state.awake}" + f", works {state.shift}" * bool(state.shift)
    question = KnowOneself(
        header=header,
        work_open=hours or ALL_WEEK,
        people=list(people),
        so_far=so_far if state.awake else "",
    )
    found = await thinker.ask(question)
    state.awake = hours_in(found.awake)
    state.shift = Week.read(found.works) if found.works and work else state.shift
    for each in found.people:
        tie, said = thinker.tie(people[each.person]), each.model_dump(exclude={"person"})
        # One who is merely named is still a housemate or a workmate.
        said |= {"kind": tie.kind} if tie.kind and each.kind == "acquaintance" else {}
        if not tie.feeling:
            thinker.retie(people[each.person], **said)


def _in_parts(story: list[Memory]) -> Iterator[list[Memory]]:
    part: list[Memory] = []
    for memory in story:
        is_full = sum(len(each.text.encode()) for each in [*part, memory]) > MOST_BYTES_READ
        if part and (is_full or len(part) == MOST_STATEMENTS_READ):
            yield part
            part = []
        part.append(memory)
    yield from [part] if part else []
