"""The story, the residents' lives, interventions and forks, as the API gives them."""

import json
import shutil
import zipfile

import pytest

from benchmarks.scripted import completion
from graphville.minds.journal import Call
from graphville.runs.storage.journal import LogJournal
from graphville.runs.storage.log import RunLog
from graphville.viewer import thoughts
from tests.towns import NORA, ROOT, lane, lived
from tests.viewer import eventful as e
from tests.viewer.test_api import get


def of_kind(story, kind):
    return [moment for moment in story if moment["kind"] == kind]


def outcomes(client):
    return [(m["step"], m["outcome"]) for m in of_kind(get(client, "story"), "intervention")]


def test_the_story_has_each_kind_of_moment_at_its_step(api, eventful):
    client = api(eventful)
    story = get(client, "story")
    steps = {
        kind: [m["step"] for m in of_kind(story, kind)] for kind in ("trade", "meeting", "vote")
    }
    assert steps == {"trade": [e.GIFT], "meeting": [0, e.MEETING], "vote": [e.VOTE]}
    assert any("attending the meeting" in m["text"] for m in of_kind(story, "intention"))
    assert any("attending the meeting" in m["text"] for m in of_kind(story, "kept"))
    assert get(client, "story", since=e.VOTE) == [m for m in story if m["step"] >= e.VOTE]


def test_news_is_marked_only_when_it_is_first_told(api, morning):
    with RunLog.open(morning) as log:
        notes = [m for m in log.memories() if m.kind == "note" and "poetry night" in m.text]
    news = [m for m in of_kind(get(api(morning), "story"), "news") if "poetry night" in m["text"]]
    assert len(notes) > 1
    assert [moment["who"] for moment in news] == [[notes[0].speaker, notes[0].resident]]


def test_an_intention_that_lapses_is_broken(api, tmp_path):
    events = [
        {"at": "2024-05-06 08:00", "whisper": "Nora", "text": "You are going to a concert at the Green today at 9am"},
        {"at": "2024-05-06 09:00", "control": "Nora"},
        {"at": "2024-05-06 12:00", "release": "Nora"},
    ]  # fmt: skip
    client = api(lived(tmp_path / "run", lane(events=events), 5, embedder="lexical", stride=60))
    (broken,) = of_kind(get(client, "story"), "broken")
    assert broken["text"].startswith("Nora misses out on ") and "concert" in broken["text"]
    life = get(client, "life", resident="Nora")
    assert [each["change"] for entry in life for each in entry["closed"]] == ["missed"]
    assert life[0]["intentions"] and not life[-1]["intentions"]


def test_a_life_read_in_parts_is_the_life_read_whole(api, eventful):
    client = api(eventful)
    whole = get(client, "life", resident="Piet")
    for since in (1, e.MEETING, e.LAST):
        later = [entry for entry in whole if entry["step"] >= since]
        assert get(client, "life", resident="Piet", since=since) == later


def test_each_intervention_is_waiting_done_or_refused_with_its_reason(api, eventful):
    found = outcomes(api(eventful))
    assert len(found) == len(e.scenario().events)
    assert [(step, o["state"], o["reason"]) for step, o in found if o["state"] != "done"] == [
        (e.GIFT + 1, "refused", "Wim Haas has no coin."),
        (e.LATE_COMER, "refused", "Mill House is private."),
        (e.LAST + 6, "waiting", None),
    ]


def test_a_skipped_intervention_still_says_what_it_was(api, forked):
    skipped = [o for step, o in outcomes(api(forked)) if step == e.LATE_COMER][-1]
    assert skipped["given"]["announce"] and skipped["state"] == "refused"
    assert "Piet" in skipped["reason"]


def test_a_talk_is_done_at_once_with_its_reply_and_a_walk_still_waits(api, eventful, tmp_path):
    client = api(shutil.copytree(eventful, tmp_path / "run"))
    client.post("intervene", json={"move": e.ADA, "to": "Bakery"})
    reply = client.post("talk", json={"speaker": e.ADA, "listener": "Wim", "text": "Hello"}).json()
    client.post("intervene", json={"whisper": "Wim", "text": "Go home"})
    walk, talk, whisper = [o for step, o in outcomes(client) if step == e.LAST + 1]
    assert [each["state"] for each in (walk, talk, whisper)] == ["waiting", "done", "waiting"]
    assert talk["replies"] == [{"speaker": e.WIM, "text": reply["reply"]}]


def test_a_fork_is_compared_with_its_parent_wherever_the_two_are_moved(api, forked, tmp_path):
    moved = shutil.copytree(forked.parent, tmp_path / "moved")
    client = api(moved / forked.name)
    assert get(client, "origin") == {"parent": "run", "step": e.PARTING}
    found = get(client, "comparison")
    assert ["Know of concert", 2, 1] in found["figures"] and found["shared"]
    assert e.IN_THE_FORK in str(found["only_fork"])
    assert e.IN_THE_FORK not in str(found["only_parent"])
    assert get(api(moved / "run"), "origin") is None

    with RunLog.open(moved / "run", write=True) as log:
        log.db.execute("UPDATE ticks SET digest = 'another past'")
    assert get(client, "comparison") is None
    (moved / "run").rename(moved / "elsewhere")
    assert get(client, "comparison") is None


@pytest.mark.parametrize("query", ["dragon", "Piet Vos won the lottery", "a murder at the Bakery"])
def test_a_search_for_what_never_happened_finds_nothing(api, eventful, query):
    client = api(eventful)
    assert get(client, "search", query=query) == []
    hits = get(client, "recall", resident="Piet", query=query)["hits"]
    assert hits and not any(hit["matches"] for hit in hits)


def test_a_search_goes_by_meaning_only_when_asked(api, sentence_embedder, tmp_path):
    nora = NORA | {"about": "Nora's shed is on fire; Nora loves poetry"}
    client = api(lived(tmp_path / "run", lane(nora), 0.1))
    assert get(client, "search", query="flames") == get(client, "search", query="try") == []
    assert "fire" in get(client, "search", query="flames", meaning=True)[0]["text"]


def test_a_vote_that_fell_back_in_an_older_version_is_missing(api, cli, eventful, tmp_path):
    folder = shutil.copytree(eventful, tmp_path / "run")
    with RunLog.open(folder, write=True) as log:
        voter = next(log.events("vote"))[1].resident
        call = Call(
            "k", 0, e.VOTE, voter, "", "vote", "m", "", "", "fallback", "", 0, 0, False, 0, 0
        )
        LogJournal(log, write=True).record(call)
    meeting = cli("report", folder, "--json").json["meetings"]["oven"]
    assert meeting["missing"] == [voter] and voter not in meeting["votes"]
    assert sum(meeting["tally"].values()) == len(meeting["came"]) - 1
    client = api(folder)
    assert of_kind(get(client, "story"), "vote")[0]["text"].endswith("(votes missing: 1)")
    (ended,) = of_kind(get(client, "frame", step=e.VOTE)["events"], "meeting")
    assert ended["data"]["tally"] == meeting["tally"]


def test_a_call_has_every_message_that_was_sent(server, tmp_path):
    # The first request only probes the server.
    answer, faults = server.script, iter([None, completion("")])
    server.script = lambda request: next(faults, None) or answer(request)
    settings = {"mind": "openai", "base_url": server.url, "model": "m", "embedder": "lexical"}
    with RunLog.open(lived(tmp_path / "run", lane(), 0.1, **settings)) as log:
        kept = [[tuple(message) for message in call["messages"]] for call in thoughts.calls(log)]
    sent = [[(m["role"], m["content"]) for m in request["messages"]] for request in server.requests]
    assert sorted(kept) == sorted(sent)
    assert any("cannot be used" in chat[-1][1] for chat in kept)


@pytest.mark.parametrize(
    ("route", "body", "said"),
    [
        ("interview", {"resident": "Wim", "question": " "}, "question: It should not be blank."),
        ("live", {"steps": 0}, "steps: It should be 1 or more."),
        ("live", [], 'The request should be a JSON object, like {"steps": 1}.'),
        ("intervene", {"visit": "a|b", "to": "Green"}, "visit: A name needs 1 to 80 characters, and no ':' or '|'."),
        ("intervene", {"visit": "Bo", "to": " "}, "to: It should not be blank."),
    ],
)  # fmt: skip
def test_a_bad_field_gets_a_plain_sentence(api, eventful, route, body, said):
    assert api(eventful).post(route, json=body).json()["detail"] == said


def test_a_run_of_0_1_0_has_a_story_and_lives(api, tmp_path):
    with zipfile.ZipFile(ROOT / "tests/fixtures/0.1.0/conversation.zip") as archive:
        archive.extractall(tmp_path / "run")
    client = api(tmp_path / "run")
    assert "concert" in of_kind(get(client, "story"), "news")[0]["text"]
    assert "concert" in str(get(client, "life", resident="Piet")[-1]["intentions"])
    calls = get(client, "thought", resident="Nora", step=0)["calls"]
    assert calls and all(call["prompt"] and call["messages"] is None for call in calls)


def test_a_plug_ins_channel_shows_in_why_the_export_and_the_frames(api, cli, tmp_path):
    radio = ("--plugin", ROOT / "examples/plugins/radio.py")
    told = cli("run", "--mind", "rules", "--hours", 1.7, "--out", "run", *radio).out
    assert "radio: “The coast road is closed" in told
    why = cli("why", "run", "Klaus", "The coast road is closed", *radio).out
    assert "It came by radio: The coast road is closed" in why
    cli("export", "run", "--format", "jsonl", "--out", "tables")
    first = json.loads((tmp_path / "tables/messages.jsonl").read_text().splitlines()[0])
    assert (first["channel"], first["listener"]) == ("radio", None)
    assert of_kind(get(api(tmp_path / "run"), "frame", step=6)["events"], "message")
