"""A town's week: hours by weekday, and what recurs."""

from datetime import datetime, timedelta

import pytest
import yaml

from graphville.errors import InputError
from graphville.runs.storage.log import RunLog
from graphville.scenario.reader import load_scenario
from tests.towns import NORA, PIET, PLACES, advance, digest, events, lane, town_of

# The town starts on Monday, May 6, at 08:00.
START = datetime(2024, 5, 6, 8)
COUNCIL = {"place": "Green", "asked": "everyone", "matter": "The well", "rounds": 0, "vote": "open"}


def written(path, **keys):
    town = {"start": "2024-05-06 08:00", "places": PLACES, "residents": [NORA, PIET], **keys}
    path.write_text(yaml.safe_dump(town, sort_keys=False))
    return path


def logged(folder, kind):
    with RunLog.open(folder) as log:
        return [(f"{log.setup.clock.at(t):%a %H:%M}", e.data) for t, e in log.events(kind)]


@pytest.mark.parametrize(
    ("keys", "first_three"),
    [
        ({"every": "day"}, "05-06 09:00, 05-07 09:00, 05-08 09:00"),
        ({"every": "Daily", "at": "7am"}, "05-07 07:00, 05-08 07:00, 05-09 07:00"),
        ({"every": "Friday", "at": "2024-05-06 19:00"}, "05-10 19:00, 05-17 19:00, 05-24 19:00"),
        ({"every": "每周五"}, "05-10 09:00, 05-17 09:00, 05-24 09:00"),
        ({"every": ["Tue", "Sat"]}, "05-07 09:00, 05-11 09:00, 05-14 09:00"),
        ({"every": "weekday", "at": "2024-05-10 9am"}, "05-10 09:00, 05-13 09:00, 05-14 09:00"),
        ({"every": "other Monday", "at": "07:00"}, "05-13 07:00, 05-27 07:00, 06-10 07:00"),
        ({"every": "fortnight"}, "05-06 09:00, 05-20 09:00, 06-03 09:00"),
        ({"every": "90 minutes"}, "05-06 09:00, 05-06 10:30, 05-06 12:00"),
        ({"every": "month", "at": "2024-05-31 9am"}, "05-31 09:00, 06-30 09:00, 07-31 09:00"),
        ({"every": "last Friday of the month"}, "05-31 09:00, 06-28 09:00, 07-26 09:00"),
        ({"every": "two days", "times": 2}, "05-06 09:00, 05-08 09:00"),
        ({"every": "day", "until": "2024-05-07"}, "05-06 09:00, 05-07 09:00"),
        ({"every": "day", "until": "2024-05-07 08:00"}, "05-06 09:00"),
        ({"every": "hour", "until": "10:00"}, "05-06 09:00, 05-06 10:00"),
        ({"every": "day", "at": "2024-05-04 9am", "times": 3}, "05-06 09:00"),
        ({"at": "2024年5月8日 早上7点"}, "05-08 07:00"),
        ({"at": "晚上7点", "every": "每天", "until": "2024年5月7日"}, "05-06 19:00, 05-07 19:00"),
        ({}, "05-06 09:00"),
    ],
)
def test_when_it_recurs(keys, first_three):
    town = lane(events=[{"at": "09:00", "announce": "Fresh bread", **keys}])
    stored = type(town).model_validate(town.model_dump(mode="json", exclude_defaults=True))
    found = stored.events[0].occurrences(START, START + timedelta(days=100))[:3]
    assert ", ".join(f"{event.at:%m-%d %H:%M}" for event in found) == first_three


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"events": [{"every": "Fryday"}]}, "every: should be like day, Friday"),
        ({"events": [{"every": 60}]}, "every: should be like day, Friday"),
        ({"events": [{"every": "Friday 19:00"}]}, "time of day goes in `at`"),
        ({"events": [{"times": 2}]}, "go with `every`"),
        ({"events": [{"every": "Friday", "until": "2024-05-09"}]}, "until: is before it first"),
        ({"events": [{"every": "day", "announce": None, "add": PIET}]}, "only once"),
        (
            {
                "hours": 168,
                "places": PLACES | {"Green": {"open": "Mon-Fri 08:00-18:00"}},
                "meetings": {"council": COUNCIL | {"at": "09:00", "every": "day"}},
            },
            "Green is closed at 09:00 on Saturday, 2024-05-11",
        ),
    ],
)
def test_a_faulty_recurrence_is_refused_with_its_cause(tmp_path, keys, cause):
    given = [{"at": "09:00", "announce": "Fresh bread"} | e for e in keys.get("events", ())]
    with pytest.raises(InputError, match=cause):
        load_scenario(written(tmp_path / "town.yaml", **keys | {"events": given}))


def test_stock_grows_every_day():
    pond = {"stock": {"fish": {"count": 1, "grows": {"every": "day", "by": 2}}}}
    assert lane(places=PLACES | {"Pond": pond}).places["Pond"].stock["fish"].grows.every == 1440


def test_nobody_works_or_is_let_in_on_a_closed_day_and_nobody_works_on_a_day_off():
    ida = PIET | {"work": "Green", "about": "Piet works from 9am to 3pm on Sundays and Mondays"}
    town = lane(
        NORA,
        ida,
        start="2024-05-04 06:00",
        places=PLACES | {"Bakery": {"open": "Mon-Sat 08:00-11:00, 14:00-16:00"}},
        events=[{"at": "10:00", "visit": "Sam", "to": "Bakery"}],
    )
    town, at_work, refusals = town_of(town, stride=60), set(), []
    for _ in range(36):
        now = town.now
        refusals += [(f"{now:%a %H}", r["reason"]) for r in events(advance(town, 1), "rejection")]
        working = (n for n, body in town.world.bodies.items() if body.act.activity == "working")
        at_work |= {f"{name[0]} {now:%a %H}" for name in working}
    assert {"N Sat 09", "N Sat 14", "P Sun 10"} <= at_work
    assert not {each for each in at_work if each.startswith(("N Sun", "P Sat", "N Sat 12"))}
    assert refusals[0] == ("Sat 11", "Bakery is closed (open Mon-Sat 08:00-11:00, 14:00-16:00)")


@pytest.mark.slow
def test_what_recurs_goes_on_in_a_run_that_is_extended_and_in_its_forks(cli, tmp_path):
    bell = {"at": "09:00", "every": "day", "announce": "Bread", "to": ["Nora", "Piet"]}
    keys = {
        "events": [bell, {"at": "2024-05-07 12:00", "remove": "Piet"}],
        "meetings": {"council": COUNCIL | {"at": "17:00", "every": "day", "asked_at": "15:00"}},
    }
    town = written(tmp_path / "town.yaml", **keys)
    cli("run", town, "--mind", "rules", "--hours", 60, "--stride", 60, "--out", "whole")
    cli("run", town, "--mind", "rules", "--hours", 8, "--stride", 60, "--out", "parts")
    cli("resume", "parts", "--hours", 52)
    cli("fork", "whole", "fork", "--at", "2024-05-07 16:00")
    cli("resume", "fork")
    cli("replay", "parts")
    assert digest("parts") == digest("whole") == digest("fork")
    rung = [(at, d["to"]) for at, d in logged(tmp_path / "parts", "intervention") if "to" in d]
    both = [NORA["name"], PIET["name"]]
    assert rung == [("Mon 09:00", both), ("Tue 09:00", both), ("Wed 09:00", both[:1])]
    called = [(at, d["meeting"]) for at, d in logged(tmp_path / "parts", "meeting") if "asked" in d]
    assert called == [
        (f"{day} 15:00", f"council 2024-05-0{date} 17:00")
        for day, date in (("Mon", 6), ("Tue", 7), ("Wed", 8))
    ]
    reported = cli("report", "parts", "--json").json["meetings"]
    assert {name: len(each["votes"]) for name, each in reported.items()} == {
        name: voters for (_, name), voters in zip(called, (2, 1, 1), strict=True)
    }


def test_a_time_of_day_moves_with_the_start(cli, tmp_path):
    town = written(tmp_path / "t.yaml", events=[{"at": "09:00", "every": "day", "announce": "Up"}])
    cli("run", town, "--mind", "rules", "--start", "2024-05-01 08:50", "--hours", 1, "--out", "r")
    assert [at for at, _ in logged(tmp_path / "r", "intervention")] == ["Wed 09:00"]


def test_a_meeting_that_recurs_is_still_reported_after_its_namesake_is_renamed(cli, tmp_path):
    meetings = {"Nora Quist's circle": COUNCIL | {"at": "09:00", "every": "2 hours"}}
    town = written(tmp_path / "t.yaml", meetings=meetings, hours=4)
    cli("run", town, "--mind", "rules", "--stride", 60, "--out", "r")
    cli("fork", "r", "renamed", "--rename", "Nora Quist=Ada Roe")
    reported = cli("report", "renamed", "--json").json["meetings"]
    assert [each["held"] for each in reported.values()] == [True, True]
