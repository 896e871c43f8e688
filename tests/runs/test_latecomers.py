import pytest

from tests.runs.test_groups import heard, lodgers, meeting, minded
from tests.towns import advance, events, town_of


@pytest.mark.parametrize("is_private", [False, True])
def test_a_latecomer_reads_the_minutes_once_and_nothing_that_was_private(is_private):
    late = {"name": "Zed", "home": "Barn", "about": "Zed is a thatcher"}
    script = [
        {"at": "08:00", "add": late},
        {"at": "08:00", "control": "Zed"},
        {"at": "08:00", "move": "Zed", "to": "Green"},
        {"at": "08:20", "move": "Zed", "to": "Barn"},
    ]
    scenario = lodgers(2, events=script, meetings=meeting(rounds=4, private=is_private))
    history = advance(town_of(scenario, minded()), 1)
    lines = [
        line for line in events(history, "utterance") if line["conversation"] == "meeting roof"
    ]
    missed = [
        line["id"] for line in lines if "Zed" not in (line["listener"], *line.get("audience", ()))
    ]
    assert 0 < len(missed) < len(lines)
    assert heard(history, "Zed") == [
        line["id"] for line in lines if not (is_private and line["id"] in missed)
    ]
    told = [m.evidence for m in history.memories if "read its minutes" in m.text]
    assert told == [("meeting roof",)] * (not is_private)
