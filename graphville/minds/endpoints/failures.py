"""Sorts what can go wrong with a request into: try again, ask differently, or stop."""

import json
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Literal

import openai

from graphville.text.words import clip, one_line

LONGEST_RETRY_AFTER = 120.0
_NO_SUCH_MODEL = re.compile(r"(?i)model.{0,80}(?:not.found|not.exist)|(?:unknown|invalid).model")


@dataclass
class Failure(Exception):
    """passing: worth retrying. rejected: the server dislikes the request. fatal: stop now."""

    nature: Literal["passing", "rejected", "fatal"]
    problem: str
    overloaded: bool = False
    retry_after: float | None = None


def classify(error: Exception, model: str, key: str, key_name: str) -> Failure:
    if isinstance(error, TimeoutError | openai.APITimeoutError):
        return Failure("passing", "no reply in time (a slow model needs --timeout)", True)
    if isinstance(error, openai.APIConnectionError):
        return Failure("passing", "the connection failed")
    if not isinstance(error, openai.APIStatusError):
        return Failure("passing", "the reply is not what the API sends (is the /v1 missing?)")

    status, said = error.status_code, _message(error, key)
    problem = f"HTTP {status}: {said}"
    if status in (401, 403):
        return Failure("fatal", f"the key was refused ({problem}). Set {key_name} to a valid key")
    if status == 402 or "insufficient_quota" in str(error.body):
        return Failure("fatal", f"the account is out of credit ({problem}). Top it up")
    if status == 404 or (status < 500 and _NO_SUCH_MODEL.search(said)):
        remedy = "Check --model, and that --base-url ends where the API begins, usually in /v1"
        return Failure("fatal", f"it has no model '{model}' ({problem}). {remedy}")
    if status < 500 and status not in (408, 409, 429):
        return Failure("rejected", problem)
    wait = _retry_after(error.response.headers.get("retry-after", ""))
    if wait and wait > LONGEST_RETRY_AFTER:
        return Failure("fatal", f"it asks for a wait of {wait / 60:.0f} minutes ({problem})")
    return Failure("passing", problem, overloaded=status in (429, 503), retry_after=wait)


def scrub(text: str, key: str) -> str:
    """Some servers echo the key. One too short to be a secret would match ordinary words."""
    return text.replace(key, "[key]") if len(key) >= 8 else text


def _message(error: openai.APIStatusError, key: str) -> str:
    body = error.body
    said = body.get("message") or json.dumps(body) if isinstance(body, dict) else body or ""
    if re.search(r"(?i)<html|<!doctype|<body", str(said)):
        return "an HTML page"
    return clip(one_line(scrub(str(said), key)), 300).rstrip(".")


def _retry_after(header: str) -> float | None:
    """The header holds seconds or a date."""
    if re.fullmatch(r"\d+(\.\d+)?", header.strip()):
        return float(header)
    try:
        return max(0.0, (parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds())
    except (TypeError, ValueError):
        return None
