"""Sorts what can go wrong with a request by what to do about it."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, Literal

import openai

from graphville.keys import scrub
from graphville.minds.endpoints.access import Access
from graphville.minds.endpoints.dialect import NO_SYSTEM_ROLE
from graphville.text.words import clip, one_line

# passing: worth sending again. limited: the same, after a rate limit's wait.
# rejected: the server dislikes the request's form. filtered: it dislikes this prompt's content.
# unusable, cut off: the model did answer, and the server withheld the answer. fatal: stop now.
Nature = Literal["passing", "limited", "rejected", "filtered", "unusable", "cut off", "fatal"]

# Providers share status codes between unlike faults, so their own words must tell them apart.
_FILTERED = re.compile(
    r"(?i)content.(?:filter|policy|management|exists risk)|ResponsibleAI|moderation|flagged"
    r"|usage polic|inappropriate content|data.?inspection|prohibited.content|guardrail"
    r"|request blocked|safety (?:system|filter|reason|check)"
)
_BAD_KEY = re.compile(r"(?i)api.?key (?:not valid|expired)|(?:valid|incorrect) api.?key")
_ABOUT_ACCESS = re.compile(r"(?i)\bkey\b|auth|permission|credential|access|region|country")
_NO_CREDIT = re.compile(
    r"(?i)insufficient_quota|credit balance|key limit exceeded|reached your .{0,30}usage limit"
    r"|guardrail_budget|budget.(?:limit|exceeded|has been exceeded)|exceeded.?budget"
    r"|spend(?:ing)?.limit|billing.(?:hard.)?limit"
    r"|insufficient.(?:balance|credit)|balance is insuff"
)
# OpenRouter holds credit for the requests in flight, and frees it when they end.
_CREDIT_HELD = re.compile(r"(?i)in.flight.(?:budget|request)")
# A filter's refusal may quote the prompt, in which residents can speak of budgets too.
_QUOTED_PROMPT = re.compile(r"""'flagged_input': (['"])(?:\\.|(?!\1).)*""")
_QUOTA_SPENT = re.compile(r"(?i)per.?(?:day|month)|daily|monthly|limit: 0\b")
_NO_SUCH_MODEL = re.compile(r"(?i)model.{0,80}(?:not.found|not.exist)|(?:unknown|invalid).model")
_CUT_OFF = re.compile(r"(?i)output limit was reached|max completion tokens reached")
# llama.cpp's slots share one context, which too many requests at once can fill.
_CROWDED = re.compile(r"(?i)context size has been exceeded|\bslots?\b|KV cache")
_WAIT = re.compile(
    r"(?i)(?:try again in|retry in|retry after|retryDelay\W+) ?((?:[\d.]+ ?[a-z]+)+)"
)
_SECONDS_IN = {"ms": 0.001, "mil": 0.001, "m": 60, "min": 60, "h": 3600, "hou": 3600}


@dataclass
class Failure(Exception):
    """`billed` means that the model may have done the work, though no reply came."""

    nature: Nature
    problem: str
    overloaded: bool = False
    retry_after: float | None = None
    billed: bool = False


@dataclass
class ErrorInReply(Exception):
    """A gateway that has already sent its status 200 reports an error in the body."""

    body: Any

    @property
    def status(self) -> int:
        code = str(self.body.get("code")) if isinstance(self.body, dict) else ""
        if re.fullmatch(r"[45]\d\d", code):
            return int(code)
        return 429 if re.search(r"(?i)rate.?limit", str(self.body)) else 502


def classify(error: Exception, model: str, access: Access, key_works: bool = False) -> Failure:
    """`key_works` says that the endpoint has accepted this key before."""
    if isinstance(error, TimeoutError | openai.APITimeoutError):
        problem = "no reply in time (a slow model needs --timeout)"
        return Failure("passing", problem, overloaded=True, billed=True)
    if isinstance(error, openai.APIConnectionError):
        return Failure("passing", "the connection failed")
    if isinstance(error, ErrorInReply):
        return _by_status(error.status, error.body, {}, model, access, key_works)
    if isinstance(error, openai.APIStatusError):
        headers = error.response.headers
        return _by_status(error.status_code, error.body, headers, model, access, key_works)
    return Failure("passing", "the reply is not what the API sends (is the /v1 missing?)")


def _by_status(
    status: int, body: Any, headers: Mapping[str, str], model: str, access: Access, key_works: bool
) -> Failure:
    said, whole = _message(body, access.key), _QUOTED_PROMPT.sub("flagged", str(body))
    problem = f"HTTP {status}: {said}"
    if status < 400:
        return Failure("fatal", f"it has moved (HTTP {status}). Give --base-url its new address")
    if status == 400 and _CUT_OFF.search(whole):
        return Failure("cut off", problem, billed=True)
    if status == 400 and "json_validate_failed" in whole:
        return Failure("unusable", "the reply is not valid JSON of that form", billed=True)
    wait = _retry_after(headers, whole)
    if status == 402 and (wait is not None or _CREDIT_HELD.search(whole)):
        return Failure("limited", problem, overloaded=True, retry_after=wait)
    if status == 402 or _NO_CREDIT.search(whole):
        remedy = "Top it up, or raise its spending limit"
        return Failure("fatal", f"the account is out of credit ({problem}). {remedy}")
    if status in (400, 403, 422, 451, 502) and _FILTERED.search(whole):
        return Failure("filtered", f"a content filter refused the prompt ({problem})")
    if status == 403 and key_works and not _ABOUT_ACCESS.search(said):
        return Failure("rejected", problem)
    if status in (401, 403) or (status == 400 and _BAD_KEY.search(said)):
        remedy = f"Set {access.key_name} to a valid key"
        return Failure("fatal", f"the key was refused ({problem}). {remedy}")
    if status == 404 or (status < 500 and _NO_SUCH_MODEL.search(said)):
        remedy = "Check --model, and that --base-url ends where the API begins, usually in /v1"
        return Failure("fatal", f"it has no model '{model}' ({problem}). {remedy}")
    if status == 429 and "request too large" not in said.lower():
        if _QUOTA_SPENT.search(whole):
            return Failure("fatal", f"its quota is spent ({problem}). Resume when it is renewed")
        return Failure("limited", problem, overloaded=True, retry_after=wait)
    if (status < 500 and status not in (408, 409)) or NO_SYSTEM_ROLE.search(said):
        return Failure("rejected", problem)
    overloaded = status in (503, 529) or bool(_CROWDED.search(said))
    return Failure("passing", problem, overloaded, wait, billed=status in (504, 524))


def _message(body: Any, key: str) -> str:
    if isinstance(body, list) and body:  # Gemini wraps its error in a list.
        body = body[0]
    if isinstance(body, dict):
        body = body.get("error", body)
    said = body.get("message") or json.dumps(body) if isinstance(body, dict) else body or ""
    if re.search(r"(?i)<html|<!doctype|<body", str(said)):
        return "an HTML page"
    return clip(one_line(scrub(str(said), key)), 300).rstrip(".")


def _retry_after(headers: Mapping[str, str], said: str) -> float | None:
    """A header holds seconds or a date. Gemini has none, and says "retry in 11.6s"."""
    header = headers.get("retry-after", "").strip()
    if re.fullmatch(r"\d+(\.\d+)?", header):
        return float(header)
    try:
        return max(0.0, (parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds())
    except (TypeError, ValueError):
        parts = (
            re.findall(r"(\d+\.?\d*) ?([a-z]+)", found[1]) if (found := _WAIT.search(said)) else []
        )
        return sum(float(count) * _SECONDS_IN.get(unit[:3], 1) for count, unit in parts) or None
