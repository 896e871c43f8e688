"""A town in which news goes from a feed to a talk."""

from graphville.scenario.schema import Scenario
from tests.towns import PLACES

START = "2024-05-06 16:00"
CRIER, RUMOUR = "Town <b>Crier", "The harbour bridge collapsed in a fire"
MARKUP = '=1+1 <img src=x onerror="console.error(1)"> is for sale'
LABEL = "<i>Disputed</i>"
NAMES = ["Ada Roe", "Ben Ito", "Cas Ney", "Dot Fry", "Eli Kay", "Fay Orr", "Gil Pym", "Hal Uz"]
# Nobody follows the last two, and they follow nobody.
ONLINE = NAMES[:6]
PAIRS = [(a, b) for a in ONLINE for b in ONLINE if a != b]


def keys(alone=False):
    residents = [
        {"name": name, "about": f"{name[:3]} is a baker", "attributes": {"side": "ab"[n % 2]}}
        | ({} if alone else {"home": "Mill House"})
        for n, name in enumerate(NAMES)
    ]
    at = {"at": START, "feed": "chirp"}
    return ({} if alone else {"places": PLACES}) | {
        "start": START,
        "hours": 2.5,
        "residents": residents,
        "network": [NAMES[:2], NAMES[1:3], [NAMES[0], NAMES[7], "cousin"]],
        "feeds": {"chirp": {"accounts": [CRIER], "follows": PAIRS, "looks": 30}},
        "events": [
            at | {"post": RUMOUR, "by": CRIER, "called": "bridge", "to": NAMES[:4]},
            at | {"post": MARKUP, "by": CRIER},
            at | {"like": "bridge", "count": 7, "to": NAMES[:1]},
            at | {"label": "bridge", "text": LABEL, "to": NAMES[:1]},
        ],
        "topics": {"fire": {"statement": RUMOUR}},
        "surveys": {
            "calm": {"ask": "Is the bridge safe?", "scale": [1, 7], "at": [START, "18:30"]}
        },
    }


def scenario(alone=False):
    return Scenario.model_validate(keys(alone))
