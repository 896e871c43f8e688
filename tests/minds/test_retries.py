"""A retry tells the model what was wrong."""

from benchmarks.scripted import completion
from graphville.minds.endpoints.chat import most_tokens
from tests.minds.asking import Asked, ColourOf, in_turn

PURPLE = '{"colour": "purple"}'


def chat(request):
    return [(message["role"], message["content"]) for message in request["messages"]]


def test_a_retry_quotes_the_reply_and_names_the_problem(server):
    server.script = in_turn(completion(f"<think>Hm.</think>{PURPLE}"))
    asked = Asked(server)
    first, second = map(chat, server.requests)
    assert second[:-1] == [*first, ("assistant", PURPLE)]
    assert second[-1][0] == "user"
    assert asked.calls[0].problem in second[-1][1]
    assert asked.colours == ["red"]
    assert {call.prompt for call in asked.calls} == {first[-1][1]}


def test_a_resumed_retry_is_corrected_from_the_journal(server):
    server.script = in_turn(completion(PURPLE))
    stopped = Asked(server, max_calls=1)
    assert stopped.stop
    assert Asked(server, journal=stopped.journal).colours == ["red"]
    assert chat(server.requests[1])[-2] == ("assistant", PURPLE)


def test_a_correction_fits_the_context(server):
    server.script = in_turn(completion("very " * 3000))
    memories = tuple(f"Memory number {number} of many." for number in range(100))
    Asked(server, [ColourOf(thing="a rose", memories=memories)], context=512)
    retry = server.requests[1]
    assert chat(retry)[-2][1].startswith("very very")
    assert most_tokens(chat(retry)) + retry["max_tokens"] <= 512


def test_a_reply_that_copies_the_correction_is_unusable(server):
    def script(request):
        last = request["messages"][-1]["content"]
        is_second = len(server.requests) == 2
        return completion(f'{last} {{"colour": "blue"}}' if is_second else PURPLE)

    server.script = script
    calls = Asked(server).calls
    assert [call.outcome for call in calls] == ["retry", "retry", "fallback"]
    assert "copies the request" in calls[1].problem
