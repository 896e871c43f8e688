"""Parts of a log that earlier versions wrote in another form."""

import json

from graphville.runs.records import Chatting, Thinking
from graphville.runs.storage.migration import stored_job, stored_settings


def test_routes_for_questions_that_are_gone_are_dropped():
    routes = dict.fromkeys(["rsvp", "discuss", "recap", "speak"], "rule")
    assert stored_settings({"routes": routes}).routes == {"speak": "rule"}


def test_a_late_job_of_format_2_gets_its_kind():
    job = {
        "id": "j", "tick": 3, "prefix": "3", "stances": {}, "percepts": [], "deliveries": [],
        "talk": None, "joining": [], "sitting": None, "exchange": [], "overheard": [],
    }  # fmt: skip
    talks = {
        "talk": {"resident": "A", "partner": "B"},
        "joining": [{"resident": "C", "partner": "A"}],
    }
    thinking, chat = (stored_job(json.dumps(job | more)) for more in ({}, talks))
    assert (type(thinking), type(chat)) == (Thinking, Chatting)
    assert [talk.resident for talk in chat.talks] == ["A", "C"]
    assert stored_job(chat.model_dump_json()) == chat
