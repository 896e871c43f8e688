"""A mind that gives the answers which a test chooses, so that only the bookkeeping is tested.

It reads no words. Where a test chooses nothing, it works from 8 to 3 and keeps to itself.
"""

import asyncio
import json
from dataclasses import dataclass

from langgraph.runtime import Runtime

from graphville.minds import forms
from graphville.minds.mind import Mind
from graphville.minds.question import Question
from graphville.nodes.state import Effects
from graphville.runs.executors.graph_runner import whole
from graphville.runs.executors.local import StepRequest
from tests.towns import advance, town_of


@dataclass
class Asked:
    who: str
    tick: int
    question: Question


def plain_day(question):
    header, now = question.header, f"{question.header.now:%H:%M}"
    day = [("07:00", header.home), ("08:00", header.work or header.home), ("15:00", header.home)]
    under_way = [place for time, place in day if time <= now][-1]
    rest = [(now, under_way), *(row for row in day if row[0] > now)]
    return {"plan": [{"time": t, "activity": "pottering", "place": p, "kind": "leisure"} for t, p in rest]}  # fmt: skip


def secret(*numbers):
    return {"facts": [{"number": n, "sort": "secret"} for n in numbers]}


def intends(*changes):
    return {"thought": "Hm.", "intentions": list(changes)}


def new(what, **details):
    return {"change": "upcoming", "what": what, **details}


def talks_to(name, thought="Why not."):
    return {"thought": thought, "choice": f"talk to {name}"}


def does(activity, place, minutes, **more):
    deed = {"activity": activity, "place": place, "minutes": minutes, **more}
    return {"thought": "Hm.", "choice": "do something", **deed}


def says(line, because=(), ends=False):
    return {
        "line": line,
        "because": list(because),
        "talk": "wraps up" if ends else "awaits a reply",
    }


def confides(tells, cover=None):
    return {"thought": "Hm.", "choice": "tell" if tells else "keep quiet", "cover": cover}


def learns(*facts, **more):
    return {"settled": None, "learnt": list(facts), **more}


def agrees(*changes):
    return learns(intentions=list(changes))


def feels(person, feeling, **steps):
    return [{"person": person, "feeling": feeling, **steps}]


PLAIN = {
    "know_oneself": lambda question: {"awake": "07:00-22:00"},
    "secrets": lambda question: secret(),
    "intend": lambda question: intends(),
    "day_plan": plain_day,
    "replan": plain_day,
    "decompose": lambda question: {"steps": [{"step": f"{n}"} for n in range(question.count)]},
    "decide": lambda question: {"thought": "Hm.", "choice": "carry on"},
    "carries": lambda question: {"carries": False},
    "confide": lambda question: confides(False),
    "speak": lambda question: says(f"Line {len(question.lines)}.", ends=True),
    "debrief": lambda question: learns(),
}


class Staged:
    """A town on the stand-in. Each of `answers` takes a question of its kind and the asker's first
    name, and returns the reply as a model would write it, or None for the plain one."""

    def __init__(self, scenario, settings=None, **answers):
        self.log = log = []

        class StandIn(Mind):
            async def ask(self, question, origin):
                who, kind = origin.resident.split(" ")[0], question.kind
                log.append(Asked(who, origin.tick, question))
                reply = answers[kind](question, who) if kind in answers else None
                if reply is None and kind not in PLAIN:
                    return self.by_rule(question)
                return forms.read(question, json.dumps(reply or PLAIN[kind](question)))

        # Under these, the town asks what it would ask of a model. Nothing is ever sent.
        as_a_model = {"mind": "openai", "base_url": "http://127.0.0.1:1/v1", "batching": False}
        self.town = town_of(scenario, StandIn, **as_a_model | (settings or {}))
        self.history = advance(self.town, 0)

    def live(self, hours):
        self.history.extend(advance(self.town, hours))
        return self

    def through(self, name, *nodes, **inputs):
        """Runs only these nodes for a resident, and returns the step. The town does not change."""
        town, step = self.town, whole({"me": self.state(name), "effects": Effects(), **inputs})
        request = StepRequest("", name, town.ticks, town.stance(name), {})
        for node in nodes:
            done = asyncio.run(node(step, Runtime(context=town.executor.context(request))))
            step = {**step, **done, "effects": step["effects"] + done["effects"]}
        return step

    def asked(self, kind=None, who=None):
        found = (each for each in self.log if who in (None, each.who))
        return [each.question for each in found if kind in (None, each.question.kind)]

    def times(self, kind, who=None):
        return [f"{question.header.now:%H:%M}" for question in self.asked(kind, who)]

    def state(self, name):
        return self.town.residents[name].state

    def memories(self, name):
        return [memory for memory in self.history.memories if memory.resident == name]


def hides(matter, *statements):
    return {"secret": matter, "statements": list(statements)}
