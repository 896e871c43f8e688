import asyncio
from pathlib import Path

import pytest

from graphville.rules.gatherings import read_gathering
from graphville.runs.run import Watcher, live
from graphville.runs.storage import inbox
from graphville.runs.storage.log import RunLog
from graphville.scenario.schema import Intervention
from tests.towns import NORA, PIET, advance, digest, events, lane, lived, town_of

RUMOUR = "The ferry will stop running in June"


def at(clock, **keys):
    return {"at": f"2024-05-06 {clock}", **keys}


def texts(history, resident):
    return [memory.text for memory in history.memories if memory.resident == resident]


def test_a_visitor_is_seen_answered_remembered_and_kept_out_like_anyone():
    script = [
        at("09:00", visit="Zed Moor", to="Bakery"),
        at("09:20", speak="Zed Moor", to="Nora Quist", text=f"Did you hear that {RUMOUR}?"),
        at("09:40", move="Zed Moor", to="Mill House"),
    ]
    town = town_of(lane(events=script))
    history = advance(town, hours=8)
    assert "Zed Moor is looking around at Bakery" in texts(history, "Nora Quist")
    assert any(
        line["listener"] == "Zed Moor" for line in events(history, "utterance", "Nora Quist")
    )
    rules = [rejection["rule"] for rejection in events(history, "rejection", "Zed Moor")]
    assert rules == ["private", "closed"]
    assert town.world.area_of("Zed Moor") == ""
    heard = next(m for m in history.memories if m.resident == "Nora Quist" and "ferry" in m.text)
    assert "intervention 8.0" in town.evidence.origins(heard.id)


def test_a_tale_of_a_shared_past_is_doubted_and_goes_no_further():
    tale = at(
        "09:20", speak="Zed Moor", to="Nora Quist", text="You and I sailed to Lisbon last summer."
    )
    history = advance(town_of(lane(events=[at("09:00", visit="Zed Moor", to="Bakery"), tale])), 8)
    memory, *overheard = (
        m for m in history.memories if "Lisbon" in m.text and m.kind == "dialogue"
    )
    assert all(each.evidence == memory.evidence for each in overheard)
    assert memory.hearsay
    assert memory.text.startswith("Zed Moor said")
    assert any("I don't remember that" in line["text"] for line in events(history, "utterance"))


def test_a_controlled_resident_does_only_as_told_until_released():
    script = [
        at("09:00", control="Piet Vos"),
        at("09:10", speak="Piet Vos", to="Nora Quist", text="I quit."),
        at("09:30", move="Piet Vos", to="Green", doing="sulking"),
        at("14:00", release="Piet Vos"),
    ]
    town = town_of(lane(events=script))
    advance(town, hours=1)
    history = advance(town, hours=5)
    assert [line["text"] for line in events(history, "utterance", "Piet Vos")] == ["I quit."]
    assert events(history, "act", "Piet Vos")[-1]["activity"] == "sulking"
    assert 'Piet Vos said to Nora: "I quit."' in texts(history, "Piet Vos")
    assert events(advance(town, hours=0.5), "act", "Piet Vos")[0]["activity"] == "working"


def test_residents_come_and_go_and_what_cannot_be_done_is_logged_as_skipped():
    ada = {
        "name": "Ada Roe",
        "home": "Mill House",
        "work": "Bakery",
        "about": "Ada is an apprentice",
    }
    script = [
        at("09:00", add=ada),
        at("09:00", remove="Piet Vos"),
        at("10:00", whisper="Piet Vos", text="Hello"),
    ]
    town = town_of(lane(events=script))
    history = advance(town, hours=16)
    assert list(town.world.bodies) == ["Nora Quist", "Ada Roe"]
    assert any(text.startswith("Ada Roe is working") for text in texts(history, "Nora Quist"))
    assert town.world.area_of("Ada Roe") == "Mill House: bedroom"
    assert "left town" in events(history, "intervention")[-1]["skipped"]


@pytest.mark.parametrize(
    ("faculty", "kinds"),
    [
        ("observation", {"observation", "dialogue", "note", "episode"}),
        ("reflection", {"reflection"}),
        ("planning", {"plan", "episode"}),
    ],
)
def test_a_town_lives_without_a_faculty_and_makes_none_of_its_memories(faculty, kinds):
    host = NORA | {
        "about": "Nora is holding a picnic at the Green today at 4pm; Piet is Nora's friend"
    }
    fire = at("09:00", set="Bakery: shop: table", to="on fire")
    history = advance(
        town_of(lane(host, PIET, events=[fire]), without=[faculty], reflection={"threshold": 5}), 12
    )
    assert {m.kind for m in history.memories} == {
        "seed",
        "observation",
        "dialogue",
        "note",
        "reflection",
        "plan",
        "episode",
    } - kinds
    assert events(history, "utterance")


@pytest.mark.slow
def test_interventions_in_a_stopped_run_hold_through_resume_fork_and_replay(cli):
    cli("run", "--mind", "rules", "--hours", 0.5, "--out", "run")
    rounds = [
        [("whisper", "maria", RUMOUR), ("visit", "Zed", "hobbs cafe"), ("control", "Klaus")],
        [
            ("speak", "Zed", "Isabella", "Hello."),
            ("add", "Ada", "--home", "Student House", "--about", "Ada sews"),
        ],
        [
            ("set", "Hobbs Cafe: cafe: piano", "broken"),
            ("move", "Klaus", "Hobbs Cafe"),
            ("remove", "Zed"),
        ],
        [("release", "Klaus")],
    ]
    for commands in rounds:
        for command, *arguments in commands:
            cli(command, "run", *arguments)
        cli("resume", "run", "--hours", 0.5)
    with RunLog.open(Path("run")) as log:
        done = [event.data for _, event in log.events("intervention")]
    assert len(done) == 10
    assert not any("skipped" in data for data in done)
    assert cli("replay", "run", "--json").json["matches"]
    cli("fork", "run", "fork", "--at", "2023-02-13 08:50")
    assert cli("resume", "fork", "--json").json["digest"] == digest("run")


def test_a_live_run_takes_an_intervention_at_its_next_tick(cli):
    class Meddler(Watcher):
        def ticked(self, run):
            if run.town.ticks == 3:
                inbox.send(Path("run"), Intervention(whisper="Klaus", text=RUMOUR))

    cli("run", "--mind", "rules", "--hours", 0.1, "--out", "run")
    asyncio.run(live(Path("run"), Meddler(), {}, hours=0.7))
    found = cli("why", "run", "Klaus", "ferry", "--json").json
    assert [(link["kind"], link["time"][11:]) for link in found["tree"]] == [
        ("whisper", "08:30"),
        ("intervention", "08:30"),
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("whisper", "Klaas Mueller", "Hi"), "Did you mean 'Klaus Mueller'"),
        (("set", "Hobbs Cafe: stove", "hot"), "Did you mean 'Hobbs Cafe: cafe: stove'"),
        (("move", "Maria", "Hobbs Cafe"), "not under your control"),
        (("visit", "maria lopez", "Hobbs Cafe"), "is taken"),
        (("whisper", "Maria", " \x1b "), "blank"),
        (("whisper", "Maria", "x" * 2000), "limit of 1,000"),
    ],
)
def test_an_impossible_intervention_is_refused_at_once(cli, cafe, arguments, message):
    assert message in cli(arguments[0], cafe, *arguments[1:], expect=2).err
    assert not (cafe / "inbox").exists()


def test_a_line_that_cannot_be_said_is_reported_and_a_leading_question_gets_no_yes():
    lines = [
        at("09:20", speak="Zed", to=name, text="Are you still selling the silver?")
        for name in ("Nora", "Piet")
    ]
    history = advance(town_of(lane(events=[at("09:00", visit="Zed", to="Bakery"), *lines])), 1.5)
    assert events(history, "utterance", "Nora Quist")[-1]["text"].startswith("I couldn't say.")
    assert "no chance to tell Piet Vos" in events(history, "rejection", "Zed")[-1]["reason"]


@pytest.mark.parametrize(
    ("lines", "starts"),
    [
        (["How is work today?", "I'd love to join the quiz night at Green."], []),
        (["How is work today? I'd love to join the quiz night at Green."], []),
        (["I am holding a quiz night at Green.", "It is tomorrow at 7pm."], ["2024-05-07 19:00"]),
    ],
)
def test_a_greeting_gives_no_gathering_its_time(lines, starts):
    said = [at("09:20", speak="Zed Moor", to="Nora Quist", text=line) for line in lines]
    town = town_of(lane(NORA, events=[at("09:00", visit="Zed Moor", to="Bakery"), *said]))
    notes = [m.text for m in advance(town, hours=1.5).memories if m.kind == "note"]
    read = (
        read_gathering(text, town.now, town.roster.people, town.roster.places) for text in notes
    )
    assert [f"{gathering.start:%Y-%m-%d %H:%M}" for gathering in read if gathering] == starts


def test_the_inbox_counts_what_is_waiting_and_hands_each_item_over_once(cli):
    run = lived(Path("run"), lane(), 0.1)
    cli("visit", run, "Zed", "Green")
    cli("move", run, "Zed", "Bakery")
    files = {path: path.read_bytes() for path in (run / "inbox").iterdir()}
    with RunLog.open(run, write=True) as log:
        inbox.collect(log)
        # As if the process had been killed between logging the files and deleting them.
        for path, content in files.items():
            path.write_bytes(content)
        inbox.collect(log)
        assert [item.kind for item in log.interventions(1)] == ["visit", "move"]
    assert not any((run / "inbox").iterdir())
