"""Replies in the shapes that real providers give them, on a scripted server."""

import time

import numpy as np
import pytest

from benchmarks import scripted
from benchmarks.scripted import Response, completion, error
from graphville.errors import RunStopped
from graphville.minds.embedders.embedder import Embedder
from graphville.minds.endpoints.access import Access
from graphville.minds.endpoints.failures import ErrorInReply, classify
from graphville.runs.starting import amended
from graphville.runs.storage.journal import LogJournal
from graphville.runs.storage.log import RunLog
from graphville.settings import Settings, resolve
from tests.minds.asking import RED, Asked, ColourOf, format_of, in_turn, red, reply, subject


def fault(status, message, **fields):
    return Response({"error": {"message": message, **fields}}, status)


def gemini_limit(quota, wait):
    details = [{"violations": [{"quotaId": quota}]}, {"retryDelay": wait}]
    body = {"code": 429, "message": "You exceeded your current quota", "details": details}
    return Response([{"error": body}], 429)


FILTERS = {
    "Azure": fault(400, "The response was filtered", code="content_filter", param="prompt"),
    "Azure's reply": completion(None, "content_filter"),
    "OpenAI": fault(400, "Your prompt was flagged as violating our usage policy"),
    "OpenRouter": fault(403, "This model requires moderation", metadata={"reasons": ["violence"]}),
    "OpenRouter in a 200": fault(200, "Your input was flagged", code=403),
    "DeepSeek": error(400, "Content Exists Risk"),
    "Gemini": Response({"choices": [{"finish_reason": "content_filter: PROHIBITED_CONTENT"}]}),
}


@pytest.mark.parametrize("provider", FILTERS)
def test_a_filtered_prompt_is_one_fallback_and_changes_nothing_else(server, provider):
    server.script = lambda r: FILTERS[provider] if subject(r) == "thing 0" else red()
    asked = Asked(server, 3, format="json_schema", concurrency=1)
    assert (asked.outcomes, asked.colours) == (["fallback", "ok", "ok"], ["grey", "red", "red"])
    assert "content filter" in asked.calls[0].problem


def test_a_run_with_a_filtered_prompt_finishes_and_counts_it(cli, server):
    server.script = in_turn(completion("Hello"), FILTERS["OpenRouter"], then=scripted.sound)
    flags = ("--base-url", server.url, "--embedder", "lexical", "--patience", 90)
    report = cli("run", "--hours", 0.2, *flags, "--out", "run", "--json").json
    assert (report["finished"], report["model"]["fallbacks"]) == (True, 1)


def test_filtered_prompts_that_are_the_lesser_part_do_not_stop_a_run(server):
    server.script = in_turn(*[red()] * 14, then=lambda request: FILTERS["Azure"])
    assert Asked(server, 26, concurrency=1).outcomes == ["ok"] * 14 + ["fallback"] * 12


@pytest.mark.parametrize("cause", [FILTERS["Azure"], error(403, "No"), completion("Who knows?")])
def test_a_run_that_is_mostly_fallbacks_stops_whatever_the_cause(server, cause):
    server.script = lambda r: cause if int(subject(r).split()[1]) % 3 else red()
    asked = Asked(server, 60, concurrency=1, attempts=1)
    assert "questions got no usable reply" in asked.stop
    assert asked.outcomes.count("fallback") == 10


class Delicate(ColourOf):
    may_be_refused = True


@pytest.mark.parametrize(("cause", "stops"), [(error(403, "No"), True), (FILTERS["Azure"], False)])
def test_a_question_that_may_be_refused_still_stops_for_a_failing_server(server, cause, stops):
    server.script = in_turn(red(), then=lambda request: cause)
    asked = Asked(server, [Delicate(thing=f"thing {n}") for n in range(15)], concurrency=1)
    assert bool(asked.stop) == stops


SPENT_BUDGETS = [
    error(403, "Your account balance is insufficient"),
    fault(403, "Blocked by a guardrail", metadata={"limit_source": "openrouter_guardrail_budget"}),
    error(403, "Budget limit exceeded (monthly limit). Contact your org admin."),
    error(400, "You have reached your specified API usage limits. You will regain access on May 1."),
    error(400, "You have reached your specified workspace API usage limits."),
    fault(429, "No more", details={"error_code": "enforced_spend_limit_reached"}),
    fault(400, "Budget has been exceeded! Current cost: 10.2", type="budget_exceeded"),
    fault(400, "Billing hard limit has been reached", code="billing_hard_limit_reached"),
]  # fmt: skip


@pytest.mark.parametrize("spent", SPENT_BUDGETS)
def test_a_spent_budget_stops_the_run_at_once(server, spent):
    server.script = in_turn(red(), then=lambda request: spent)
    asked = Asked(server, 3, concurrency=1)
    assert "out of credit" in asked.stop
    assert asked.outcomes == ["ok", "error"]


def test_a_filter_that_quotes_talk_of_a_budget_is_still_a_filter(server):
    quoted = {"flagged_input": "The town's budget limit is a crime"}
    server.script = lambda request: fault(403, "This needs moderation", metadata=quoted)
    assert Asked(server).outcomes == ["fallback"]


def test_credit_that_is_held_for_other_requests_is_waited_for(server):
    held = fault(402, "Too many requests", metadata={"reason": "in_flight_budget_exhausted"})
    held.headers["Retry-After"] = "0.2"
    server.script = in_turn(held)
    assert Asked(server).outcomes == ["error", "ok"]
    assert server.requests[1]["received"] - server.requests[0]["received"] >= 0.2


@pytest.mark.parametrize(
    "refusal",
    [
        error(400, "System role not supported"),
        error(500, "Conversation roles must alternate user/assistant/user/assistant/..."),
        error(400, "Developer instruction is not enabled for models/gemma-3-27b-it"),
    ],
)
@pytest.mark.parametrize("reply_format", [None, "json_schema"])
def test_a_template_without_a_system_role_still_gets_the_instruction(
    server, tmp_path, refusal, reply_format
):
    server.script = lambda r: refusal if r["messages"][0]["role"] == "system" else red()
    with RunLog.create(tmp_path / "log") as log:
        asked = Asked(server, 3, LogJournal(log, write=True), format=reply_format)
    assert asked.colours == ["red"] * 3
    [message] = server.requests[-1]["messages"]
    assert message["content"].startswith("Name the colour")


def test_a_terse_answer_that_was_filed_as_reasoning_is_found(server):
    server.script = in_turn(*[reply("", reasoning_content=said) for said in ("graphville", "red")])
    asked = Asked(server, format=None)
    assert (asked.colours, asked.outcomes) == (["red"], ["ok", "ok"])
    assert "grammar" in server.requests[1]


@pytest.mark.parametrize(("window", "memories"), [(1024, 280), (2048, 280), (2048, 210)])
def test_a_prompt_that_the_server_cut_is_shortened_and_asked_again(server, window, memories):
    def tokens(request):
        return sum(len(message["content"]) for message in request["messages"]) // 4

    def cutting(request):
        said = RED if tokens(request) <= window else '{"colour": "grey"}'
        counts = {"prompt_tokens": min(window, tokens(request)), "completion_tokens": 5}
        return reply(said, usage=counts)

    server.script = cutting
    known = tuple(f"This was memory number {n:03}, of so many." for n in range(memories))
    asked = Asked(server, [ColourOf(thing="a rose", memories=known)])
    assert (asked.colours, asked.outcomes) == (["red"], ["error", "ok"])
    assert window * 0.75 < tokens(server.requests[-1]) < window


def negotiating(server, script, questions):
    """Asks one at a time, of a server whose format is left to be found out."""
    server.script = in_turn(error(400, "Unknown parameter: grammar"), then=script)
    return Asked(server, questions, format=None, concurrency=1)


@pytest.mark.parametrize("sound_before", [0, 2])
@pytest.mark.parametrize("words", ["Bad request", "The response_format is not valid"])
def test_one_stray_400_does_not_turn_structured_output_off(server, sound_before, words):
    asked = negotiating(server, in_turn(*[red()] * sound_before, error(400, words)), 5)
    assert asked.colours == ["red"] * 5
    assert sum(format_of(request) != "json_schema" for request in server.requests[1:]) <= 1


@pytest.mark.parametrize("status", [400, 403])
def test_a_prompt_that_is_rejected_for_no_stated_reason_is_a_fallback(server, status):
    asked = negotiating(
        server, lambda r: error(status, "No") if subject(r) == "thing 1" else red(), 4
    )
    assert asked.colours == ["red", "grey", "red", "red"]
    assert {format_of(r) for r in server.requests[1:] if subject(r) != "thing 1"} == {"json_schema"}


@pytest.mark.parametrize("words", ["Bad request", "This response_format type is unavailable"])
@pytest.mark.parametrize("taken", ["json_object", "text"])
def test_a_format_that_never_works_is_given_up(server, words, taken):
    asked = negotiating(server, lambda r: red() if format_of(r) == taken else error(400, words), 12)
    assert asked.colours == ["red"] * 12
    assert asked.mind._callers["model"].endpoint.dialect.format == taken


@pytest.mark.parametrize(("status", "why"), [(400, "HTTP 400"), (403, "key was refused")])
def test_a_server_that_rejects_everything_stops_the_run(server, status, why):
    server.script = lambda request: error(status, "No")
    assert why in Asked(server).stop


def test_json_that_groq_withholds_is_an_unusable_reply(server):
    server.script = in_turn(fault(400, "Failed to generate JSON", code="json_validate_failed"))
    assert Asked(server).outcomes == ["retry", "ok"]


HIDDEN = {"prompt_tokens": 50, "completion_tokens": 3, "total_tokens": 110}
OUT_OF_TOKENS = {
    "hidden": reply("", "length"),
    "hidden, with half an answer": reply('{"col', "length", HIDDEN),
    "think block": reply("<think>A rose is", "length"),
    "own field": reply('{"col', "length", reasoning_content="A rose is"),
    "Ollama's field": reply(None, "length", reasoning="A rose is"),
    "OpenAI's 400": error(400, "Could not finish: max_tokens or model output limit was reached."),
}


@pytest.mark.parametrize("style", OUT_OF_TOKENS)
def test_reasoning_gets_the_tokens_that_it_needs(server, style):
    server.script = lambda r: red() if r["max_tokens"] > 6000 else OUT_OF_TOKENS[style]
    asked = Asked(server, 12)
    assert asked.colours == ["red"] * 12
    assert all(len(request["messages"]) == 2 for request in server.requests)


@pytest.mark.parametrize("given", [{}, {"context": 2048}, {"extra_body": {"max_tokens": 50}}])
def test_endless_reasoning_ends_in_a_fallback(server, given):
    server.script = lambda request: OUT_OF_TOKENS["think block"]
    asked = Asked(server, **given)
    assert (asked.colours, asked.calls[-1].problem) == (["grey"], "reasoning used up the tokens")
    assert len(server.requests) <= 6
    assert server.requests[-1]["max_tokens"] < given.get("context", 17_000)


def test_reasoning_in_its_own_field_is_counted_and_not_taken_for_the_answer(server):
    thoughtful = reply(reasoning_content='Maybe {"colour": "grey"}? ' * 5)
    del thoughtful.body["usage"]
    server.script = lambda request: thoughtful
    asked = Asked(server)
    assert asked.colours == ["red"]
    assert asked.calls[0].completion_tokens > 30


def test_an_answer_that_was_filed_as_reasoning_is_found(server):
    server.script = lambda request: reply(None, reasoning_content=RED)
    assert Asked(server).outcomes == ["ok"]


def test_a_rate_limit_that_outlasts_patience_only_slows_the_run(server):
    def limited(request):
        waited = time.monotonic() - server.requests[0]["received"]
        return red() if waited > 0.6 else gemini_limit("RequestsPerMinute-FreeTier", "0.1s")

    server.script = limited
    assert Asked(server, 4, patience=0.2).colours == ["red"] * 4
    assert len(server.requests) < 25


def test_a_rate_limit_that_never_lifts_names_the_flag(server):
    server.script = lambda request: error(429, "Slow down")
    assert "--patience" in Asked(server, patience=0.01).stop


@pytest.mark.parametrize(
    ("words", "seconds"),
    [
        ("Please try again in 4.77s. Need more tokens?", 4.77),
        ("Please try again in 1m38.5s.", 98.5),
        ("Please try again in 20ms.", 0.02),
        ("Please retry after 6 seconds.", 6),
        ("Please retry in 11.5s.", 11.5),
        ("Please try again in a while.", None),
    ],
)
def test_a_wait_is_read_from_the_message(words, seconds):
    failure = classify(ErrorInReply({"code": 429, "message": words}), "m", Access("", ""))
    assert (failure.nature, failure.retry_after) == ("limited", seconds)


@pytest.mark.parametrize(
    "spent",
    [
        gemini_limit("GenerateRequestsPerDayPerProjectPerModel-FreeTier", "0.1s"),
        error(429, "Rate limit reached on tokens per day (TPD). Please try again in 9m38s."),
        error(429, "Rate limit exceeded: free-models-per-day"),
    ],
)
def test_a_spent_quota_stops_the_run_at_once(server, spent):
    server.script = lambda request: spent
    assert "quota is spent" in Asked(server, patience=0.01).stop
    assert len(server.requests) == 1


def test_an_error_inside_a_200_is_treated_as_its_own_code_says(server):
    halfway = reply(finish="error")
    halfway.body["choices"][0]["error"] = {"code": 502, "message": "Provider disconnected"}
    server.script = in_turn(fault(200, "Upstream is busy", code=429), halfway)
    assert [call.problem for call in Asked(server).calls] == [
        "HTTP 429: Upstream is busy",
        "HTTP 502: Provider disconnected",
        None,
    ]
    server.script = lambda request: fault(200, "Add more credits", code=402)
    assert "out of credit" in Asked(server, patience=0.01).stop


@pytest.mark.parametrize("pasted", ["", "/", "/chat/completions"])
def test_azure_gets_its_api_version_and_its_key(server, monkeypatch, pasted):
    seen, post = [], scripted._Handler.do_POST

    def noting(handler):
        seen.append((handler.path, handler.headers["api-key"]))
        post(handler)

    monkeypatch.setattr(scripted._Handler, "do_POST", noting)
    monkeypatch.setenv("OPENAI_API_KEY", "azure-key")
    server.script = red
    Asked(server, base_url=f"{server.url}/deployments/d{pasted}?api-version=2024-10-21")
    assert seen == [("/v1/deployments/d/chat/completions?api-version=2024-10-21", "azure-key")]


def test_llama_cpp_is_sent_no_more_requests_than_it_has_slots(server, monkeypatch):
    def props(handler):
        handler._send(Response({"total_slots": 1} if handler.path == "/props" else {}))

    monkeypatch.setattr(scripted._Handler, "do_GET", props)
    server.script, server.latency = red, 0.02
    assert Asked(server, 8).colours == ["red"] * 8
    assert server.busiest == 1


def test_slots_that_share_a_full_context_get_fewer_requests(server):
    full = error(500, "Context size has been exceeded.")
    server.script = in_turn(*[red()] * 8, *[full] * 4)
    server.latency = 0.03
    asked = Asked(server, 14)
    assert asked.colours == ["red"] * 14
    assert asked.mind._callers["model"]._pacing._strained


def remote(server):
    return resolve({"mind": "rules", "embedder": "e", "embedder_url": server.url})


@pytest.mark.parametrize("status", [400, 413, 422, 500])
def test_an_embedding_servers_batch_limit_is_found_out(server, status):
    texts = [f"text {number}" for number in range(45)]
    whole, respond = Embedder(remote(server)).compute(texts), server.respond
    too_many = error(status, "batch size > maximum allowed batch size 10")
    server.respond = lambda path, r: too_many if len(r["input"]) > 10 else respond(path, r)
    assert np.array_equal(Embedder(remote(server)).compute(texts), whole)


def test_an_embedding_server_that_rejects_every_text_stops_the_run(server):
    server.respond = lambda path, request: error(400, "This model cannot embed")
    with pytest.raises(RunStopped, match="cannot embed"):
        Embedder(remote(server)).compute(["a", "b", "c"])


def test_vectors_of_another_width_never_enter_a_run(server, tmp_path):
    with RunLog.create(tmp_path / "log") as log:
        Embedder(remote(server), LogJournal(log, write=True))(["a"])
        server.respond = lambda path, r: Response({"data": [{"embedding": [1.0, 2.0]}]})
        with pytest.raises(RunStopped, match=r"of 2 numbers, but this run's have 32"):
            Embedder(remote(server), LogJournal(log, write=True))(["b"])
        assert LogJournal(log).vector("b") is None


def test_a_mind_is_named_in_any_letter_case(cli):
    assert Settings(mind="Rules").mind == "rules"
    assert resolve({"mind": "OpenAI"}) == resolve({"mind": "openai"})
    assert amended(resolve({"mind": "openai", "model": "m"}), {"mind": "OPENAI"}).model == "m"
    flags = ("--mind", "Rules", "--embedder", "lexical", "--steps", 1, "--json")
    assert cli("run", *flags).json["mind"] == "rules"
