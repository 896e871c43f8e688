"""Which question gets which of the server's slots."""

import asyncio

from hypothesis import given
from hypothesis import strategies as st

from graphville.minds.local.slots import Slots, Text

SPEAK, PLAN = (("system", "Speak."),), (("system", "Plan."),)


def text(name, more="", prefix=SPEAK):
    return Text(prefix, f"{name} lives here. " * 10 + more)


def served(count, *rounds):
    """The texts and their slots, in the order served. Each round is asked at once."""
    order, busy = [], set()

    async def ask(slots, asked):
        async with slots.take(asked) as slot:
            assert slot.number not in busy
            busy.add(slot.number)
            order.append((asked, slot.number))
            await asyncio.sleep(0)
            busy.remove(slot.number)

    async def all_rounds():
        slots = Slots(count)
        for texts in rounds:
            await asyncio.gather(*(ask(slots, each) for each in texts))

    asyncio.run(all_rounds())
    return order


def test_speakers_who_take_turns_keep_their_slots():
    turns = [[text(name, f"line {n}")] for n in range(3) for name in ("Ann", "Bo")]
    assert [slot for _, slot in served(4, *turns)] == [0, 1] * 3


def test_another_question_of_the_same_resident_takes_another_slot():
    turns = [text("Ann")], [text("Ann", prefix=PLAN)], [text("Ann", "again")]
    assert [slot for _, slot in served(4, *turns)] == [0, 1, 0]


def test_a_waiting_question_that_the_slot_has_read_goes_first():
    asked = [text("Ann"), text("Bo"), text("Cy"), text("Ann", "again")]
    assert [each for each, _ in served(1, asked)] == [asked[n] for n in (0, 3, 1, 2)]


@given(st.integers(1, 4), st.lists(st.lists(st.sampled_from("ABC"), max_size=7), max_size=3))
def test_every_question_is_served_once_in_a_slot_of_its_own(count, rounds):
    order = served(count, *([text(name) for name in names] for names in rounds))
    assert sorted(each.prompt[0] for each, _ in order) == sorted(n for r in rounds for n in r)


def test_a_cancelled_wait_loses_no_slot():
    async def wait(slots):
        async with slots.take(text("Bo")) as slot:
            return slot.number

    async def cancelled():
        slots = Slots(1)
        async with slots.take(text("Ann")):
            waiting = asyncio.create_task(wait(slots))
            await asyncio.sleep(0)
        waiting.cancel()
        return await asyncio.wait_for(wait(slots), 5)

    assert asyncio.run(cancelled()) == 0
