"""Residents get hungry and tired, and break off what they are doing to snack or to nap.

graphville run smallville --mind rules --hours 12 --plugin examples/plugins/needs.py
"""

from datetime import datetime, timedelta

from pydantic import BaseModel

from graphville import Me, Plugin

plugin = Plugin("needs")
MEALS = ("breakfast", "lunch", "dinner", "snack")


class Needs(BaseModel):
    """Each is pressing at 1."""

    hunger: float = 0.5
    tiredness: float = 0.0
    since: datetime | None = None


@plugin.node(before="react")
async def needs(me: Me):
    felt = me.state(Needs)
    hours, felt.since = (me.now - (felt.since or me.now)) / timedelta(hours=1), me.now
    is_eating = any(meal in me.doing for meal in MEALS)
    # Some hours take more out of a person than others.
    pace = 0.5 + me.chance()
    felt.hunger = (
        0 if is_eating else round(felt.hunger + pace * hours / (16 if me.asleep else 4), 2)
    )
    felt.tiredness = 0 if me.asleep else round(felt.tiredness + pace * hours / 10, 2)

    ahead = me.plan[0] if me.plan else None
    if not ahead or ahead.purpose in ("sleep", "gathering", "reaction"):
        return
    if felt.hunger >= 1 and not any(meal in ahead.activity for meal in MEALS):
        pang = await me.remember(f"{me.name} is hungry", importance=2)
        await me.do("having a snack", at=ahead.where, minutes=10, because=[pang])
    elif felt.tiredness >= 1 and ahead.purpose == "leisure":
        yawn = await me.remember(f"{me.name} is worn out", importance=2)
        await me.do("taking a nap", minutes=40, asleep=True, because=[yawn])
