"""Which rooms are for one, private and slept in is the mind's or the scenario's to say."""

import json
import re

import pytest

from benchmarks.scripted import completion, kind_of, sound
from graphville.runs.storage.log import RunLog
from tests.towns import PIET, lane, lived, town_of

# The bathroom comes first, where a resident would start if nothing told the rooms apart.
WORDINGS = [
    {"bathroom": ["tub"], "parlour": ["sofa"], "bedroom": ["chest", "bed"]},
    {"the loo": ["tub"], "den": ["sofa"], "box room": ["chest", "four-poster"]},
    {"Salle de bain": ["baignoire"], "salon": ["canapé"], "chambre": ["coffre", "lit"]},
]


def home(rooms):
    return lane(PIET | {"work": None}, places={"Barn": {"rooms": rooms}})


def furnishing(setup):
    rules = [setup.tree.rules(room) for room in setup.tree.children("Barn")]
    beds = [thing for room in setup.tree.children("Barn") for thing in setup.tree.children(room)]
    return [(each.capacity, each.private, each.bed and beds.index(each.bed)) for each in rules]


FURNISHED = [(1, False, None), (None, False, None), (None, True, 3)]


def knowing(rooms):
    """A mind that understands every wording, but takes the sofa for a bed too."""
    sorts = dict(zip(rooms, ("bathroom", "living room", "bedroom"), strict=True))

    def script(request):
        if kind_of(request) != "rooms":
            return sound(request)
        listed = re.findall(r"(?m)^(\d)\. (.+):", request["messages"][-1]["content"])
        uses = [
            {"number": int(n), "room": name, "sort": sorts[name], "bed": rooms[name][-1]}
            for n, name in listed
        ]
        return completion(json.dumps({"rooms": uses}))

    return script


@pytest.mark.parametrize("rooms", WORDINGS)
def test_a_home_is_furnished_alike_in_any_wording(cli, tmp_path, server, rooms):
    server.script = knowing(rooms)
    run = lived(tmp_path / "run", home(rooms), 0.1, mind="openai", base_url=server.url, model="m")
    cli("resume", run, "--hours", 0.1)
    cli("replay", run)
    assert [kind_of(request) for request in server.requests].count("rooms") == 1
    with RunLog.open(run) as log:
        assert furnishing(log.setup) == FURNISHED
        body = json.loads(log.states(1)["body", PIET["name"]])
    assert body["home"] == f"Barn: {list(rooms)[-1]}"


def test_the_rules_guess_and_the_scenario_may_say():
    said = {
        "Salle de bain": {"kind": "Bathroom", "objects": ["baignoire"]},
        "river bed": {"kind": "other", "objects": ["flower bed"]},
        "chambre": {"objects": ["coffre", "lit"], "bed": "Lit"},
    }
    for rooms in (WORDINGS[0], said):
        assert furnishing(town_of(home(rooms)).setup) == FURNISHED


def test_the_guess_stands_if_no_reply_is_usable(tmp_path, server):
    server.script = lambda r: completion("Sorry!") if kind_of(r) == "rooms" else sound(r)
    town = home(WORDINGS[0])
    run = lived(tmp_path / "run", town, 0.1, mind="openai", base_url=server.url, model="m")
    with RunLog.open(run) as log:
        assert furnishing(log.setup) == FURNISHED
        assert log.db.execute("SELECT kind FROM calls WHERE outcome = 'fallback'").fetchall() == [
            ("rooms",)
        ]


@pytest.mark.parametrize(("model", "capacity"), [("llama:3b", 1), ("large", None)])
def test_only_a_capable_model_overrules_the_guess(tmp_path, server, model, capacity):
    rooms = WORDINGS[0]
    server.script = knowing(dict(reversed(rooms.items())))
    run = lived(tmp_path / "run", home(rooms), 0.1, mind="openai", base_url=server.url, model=model)
    with RunLog.open(run) as log:
        assert log.setup.tree.rules("Barn: bathroom").capacity == capacity
