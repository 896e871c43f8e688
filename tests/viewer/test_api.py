import json
import socket
import subprocess
import sys
import time
from itertools import pairwise

import httpx
import pytest

from graphville.lab.past import Past
from graphville.lab.reports.report import report
from graphville.runs.storage.log import RunLog
from graphville.viewer import page
from tests.towns import NORA, PIET, ROOT, digest, lane, lived

STOVE = "Hobbs Cafe: cafe: stove"


def get(client, route, **query):
    response = client.get(route, params=query)
    assert response.status_code == 200, response.text
    return response.json()


def settled(client):
    while (status := get(client, "status"))["live"]:
        time.sleep(0.1)
    return status


def test_walks_join_up_from_frame_to_frame_and_never_cross_a_wall(api, morning):
    client = api(morning)
    rows, where, walks = get(client, "town")["rows"], {}, 0
    for step in range(get(client, "status")["steps"]):
        for person in get(client, "frame", step=step)["people"]:
            path = person.get("path", [person["tile"]])
            assert path[0] == where.get(person["name"], path[0]) and path[-1] == person["tile"]
            for (x, y), (i, j) in pairwise(path):
                across, down = range(min(x, i), max(x, i) + 1), range(min(y, j), max(y, j) + 1)
                assert (x == i or y == j) and all(rows[b][a] != "#" for a in across for b in down)
            where[person["name"]], walks = person["tile"], walks + (len(path) > 1)
    assert walks > 5


def test_the_timeline_and_the_society_agree_with_the_report(api, morning):
    client = api(morning)
    with RunLog.open(morning) as log:
        summary = report(Past(log))
    marks, society = get(client, "timeline"), get(client, "society")
    for kind in ("conversations", "reflections"):
        assert sum(mark[kind] for mark in marks) == summary[kind] > 0
    assert [step for step, mark in enumerate(marks) if mark["interventions"]] == [6]
    assert get(client, "timeline", since=16) == marks[16:]
    assert len(society["ties"]) / 3 == pytest.approx(summary["density"]["end"], abs=1e-3)
    knowers = society["topics"][0]["knowers"]
    assert [knower["name"] for knower in knowers] == summary["topics"]["poetry"]["who"]
    assert [knower["source"] for knower in knowers[:2]] == [None, "Isabella Rodriguez"]


def test_a_past_step_shows_nothing_of_what_came_later(api, morning):
    client = api(morning)
    alarms = [
        get(client, "frame", step=s)["objects"].get(STOVE, {}).get("alarming") for s in (5, 6, 9)
    ]
    assert list(map(bool, alarms)) == [False, True, False]
    belief = {"resident": "Maria", "belief": "Isabella is holding a poetry night"}
    assert not get(client, "why", step=0, **belief)["links"]
    assert get(client, "why", step=17, **belief)["links"][-1]["resident"] == "Isabella Rodriguez"
    before, after = (get(client, "search", query="stove on fire", step=step) for step in (5, 6))
    assert "fire" not in str(before) and "on fire" in after[0]["text"]


def test_visitors_and_newcomers_are_there_only_between_coming_and_leaving(api, tmp_path):
    events = [
        {"at": "2024-05-06 08:10", "visit": "Ada", "to": "Green"},
        {"at": "2024-05-06 08:20", "add": PIET},
        {"at": "2024-05-06 08:30", "remove": "Ada"},
        {"at": "2024-05-06 08:30", "control": "Nora Quist"},
    ]
    client = api(lived(tmp_path / "run", lane(NORA, events=events), 0.6, embedder="lexical"))
    frames = [get(client, "frame", step=step)["people"] for step in range(4)]
    assert [[person["standing"] for person in people] for people in frames] == [
        ["resident"],
        ["resident", "visitor"],
        ["resident", "visitor", "resident"],
        ["controlled", "resident"],
    ]
    assert get(client, "profile", resident="piet")["home"] == "Barn"
    assert get(client, "thought", resident="Piet", step=1) is None
    assert get(client, "status")["puppets"] == {"Nora Quist": "controlled"}


@pytest.mark.slow
def test_a_fork_lives_just_the_steps_asked_for_and_ends_as_its_parent_did(api, own_morning):
    made = api(own_morning).post("fork", json={"step": 15}).json()
    fork = own_morning.with_name("run-fork-1")
    assert (made["run"], made["now"]) == (str(fork), "2023-02-13 10:30")
    assert httpx.get(made["url"], trust_env=False).status_code == 200
    client = api(fork)
    for steps, reached in ((1, 16), (2, 18)):
        assert client.post("live", json={"steps": steps}).json()["live"]
        assert client.post("live", json={}).status_code == 400
        status = settled(client)
        assert (status["steps"], status["planned"], status["problem"]) == (reached, 18, None)
    assert digest(fork) == digest(own_morning)


@pytest.mark.slow
def test_living_on_can_be_stopped_and_says_why_it_could_not_start(api, cli, tmp_path):
    plugin = str(ROOT / "examples/plugins/needs.py")
    cli(
        "run",
        "--mind",
        "rules",
        "--embedder",
        "lexical",
        "--hours",
        0.3,
        "--plugin",
        plugin,
        "--out",
        "run",
    )
    client = api(tmp_path / "run")
    assert get(client, "thought", resident="Maria", step=1)["state"]
    assert len(get(client, "profile", resident="Maria")["wiring"]["nodes"]) > 8
    client.post("live", json={})
    assert "--plugin" in settled(client)["problem"]

    client = api(tmp_path / "run", plugins=[plugin])
    client.post("live", json={"steps": 100_000})
    while (status := get(client, "status"))["steps"] == 2:
        assert status["live"], status["problem"]
        time.sleep(0.1)
    client.post("stop")
    status = settled(client)
    assert status["steps"] < status["planned"] == 100_002 and status["problem"] is None


@pytest.mark.parametrize("route", ["interview", "intervene", "live", "stop", "fork"])
def test_nothing_is_changed_or_spent_without_the_token(api, own_morning, route):
    client = api(own_morning)
    assert f"/api/v1/{route}" in get(client, "openapi.json")["paths"]
    body = {"intervene": {"control": "Maria"}, "fork": {"step": 1}}.get(route, {})
    for given in ("", "Bearer wrong"):
        assert client.post(route, json=body, headers={"Authorization": given}).status_code == 401
    status = get(client, "status")
    assert (
        not (status["waiting"] or status["live"]) and len(list(own_morning.parent.iterdir())) == 1
    )


def test_no_route_answers_without_the_token(api, morning):
    client = api(morning)
    paths = get(client, "openapi.json")["paths"]
    assert len(paths) > 20
    for path, methods in paths.items():
        route, (method,) = path.removeprefix("/api/v1/"), methods
        assert client.request(method, route, headers={"Authorization": ""}).status_code == 401


def test_the_address_that_a_browser_is_started_with_works_once(serve, morning):
    viewer = serve(morning)
    first, second = (httpx.get(viewer.launch_url, trust_env=False) for _ in range(2))
    assert viewer.token not in viewer.launch_url
    assert (first.headers["location"], second.headers["location"]) == (
        f"/?token={viewer.token}",
        "/",
    )


@pytest.mark.parametrize(
    "headers",
    [{"Host": "town.example"}, {"Host": "127.0.0.1.example"}, {"Origin": "http://town.example"}, {"Origin": "null"}, {"Origin": "http://127.0.0.1:1"}],
)  # fmt: skip
def test_foreign_hosts_and_origins_are_refused(api, morning, headers):
    client = api(morning)
    own = str(client.base_url).removesuffix("/api/v1/")
    assert client.get("town", headers={"Origin": own}).status_code == 200
    for response in (
        client.get("town", headers=headers),
        client.get(own, headers=headers),
        client.post("stop", headers=headers),
    ):
        assert response.status_code == 403


def test_bad_requests_are_answered_in_words(api, own_morning):
    client = api(own_morning)
    for response, said in [
        (client.get("frame?step=18"), "steps 0 to 17"),
        (client.get("frame?step=soon"), "step: "),
        (client.get("memories?resident=Marla Lopez"), "Did you mean 'Maria Lopez'"),
        (client.get(f"recall?resident=Maria&query=a&step={10**30}"), "steps 0 to 17"),
        (client.get("search?query= "), "query: "),
        (client.get("evidence?memory=x"), "no memory 'x'"),
        (client.post("intervene", json={"whisper": "Maria"}), "goes with `text`"),
        (client.post("intervene", json={"set": "Hobbs Cafe: cafe: stov", "to": "hot"}), STOVE),
        (client.post("fork", json={"step": 19}), "steps 0 to 17"),
    ]:
        assert response.status_code in (400, 422) and said in response.json()["detail"]


def test_a_spoilt_inbox_does_not_stop_the_watching(api, own_morning):
    (own_morning / "inbox").mkdir(exist_ok=True)
    (own_morning / "inbox/note.json").write_text("{")
    assert "note.json is not an intervention" in get(api(own_morning), "status")["problem"]


def test_the_command_names_what_stops_it(cli, morning):
    assert "no run in" in cli("view", "nowhere", expect=2).err
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert (
            "another --port" in cli("view", morning, "--port", taken.getsockname()[1], expect=2).err
        )


def test_an_export_overwrites_nothing_and_has_a_limit(cli, morning, tmp_path, monkeypatch):
    (tmp_path / "mine.html").write_text("mine")
    assert (
        "already there"
        in cli("export", morning, "--format", "html", "--out", "mine.html", expect=2).err
    )
    assert (tmp_path / "mine.html").read_text() == "mine"
    monkeypatch.setattr(page, "MOST_RESIDENT_STEPS", 50)
    assert (
        "graphville view"
        in cli("export", morning, "--format", "html", "--out", "a.html", expect=2).err
    )


@pytest.mark.slow
def test_run_with_view_serves_the_run_until_it_is_closed(morning, tmp_path, monkeypatch):
    for screen in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"):
        monkeypatch.delenv(screen, raising=False)
    flags = [
        "--mind",
        "rules",
        "--embedder",
        "lexical",
        "--view",
        "--json",
        "--out",
        tmp_path / "run",
    ]
    command = [sys.executable, "-m", "graphville", "run", *flags]
    with subprocess.Popen(
        command, cwd=ROOT, text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as run:
        try:
            url = next(line for line in run.stderr if line.startswith("Still showing")).split()[-1]
            status = url.replace("?", "api/v1/status?")
            assert httpx.get(status, trust_env=False).json()["steps"] == 18
        finally:
            run.terminate()
        assert json.loads(run.stdout.read())["digest"] == digest(morning)
    assert run.returncode == 0
    with pytest.raises(httpx.ConnectError):
        httpx.get(status, trust_env=False)


def test_the_page_has_a_security_policy_and_a_large_request_is_refused(api, morning):
    client = api(morning)
    page_headers = client.get(str(client.base_url).removesuffix("api/v1/")).headers
    assert "default-src 'none'" in page_headers["Content-Security-Policy"]
    assert client.post("interview", json={"question": "?" * 300_000}).status_code == 413


def test_the_timeline_counts_who_is_awake(api, tmp_path):
    night = lived(tmp_path / "run", lane(start="2024-05-06 21:00"), 4, stride=60)
    first, *_, last = get(api(night), "timeline")
    assert [(mark["present"], mark["awake"]) for mark in (first, last)] == [(2, 2), (2, 0)]
