"""Keeps keys that were written into settings out of everything that is stored or shown.

Settings hold a placeholder for such a key. Only the process that was given it can put it back.
"""

import hashlib
import re
from collections.abc import Callable
from typing import Any

from graphville.errors import InputError

# One too short to be a secret would match ordinary words.
SHORTEST_SCRUBBED = 8

_PLACEHOLDER = re.compile(r"hidden-key-[0-9a-f]{8}")
_NAME_OF_A_KEY = re.compile(
    r"(?i)(?!.*(?:cache|[be]os|pad|stop)_)"
    r".*(?:key|token|secret|password|auth|authorization|credentials?|connection_string)$"
)
_PREFIX_OF_A_KEY = re.compile(r"(?:sk[-_]|gsk_|xai-|hf_|AIza).{8}")
_hidden: dict[str, str] = {}


def hide(value: Any, known: str = "") -> Any:
    """The text or JSON value, with a placeholder for each key in it. `known` is a key that need
    not look like one."""

    def in_word(found: re.Match[str]) -> str:
        return _placeholder(found[0]) if _looks_like_a_key(found[0]) else found[0]

    def in_text(text: str, name: str) -> str:
        if text and _NAME_OF_A_KEY.match(name) and not _PLACEHOLDER.search(text):
            return _placeholder(text)
        if len(known) >= SHORTEST_SCRUBBED and known in text:
            text = text.replace(known, _placeholder(known))
        return re.sub(r"[A-Za-z0-9_-]+", in_word, text)

    return _each_text(value, "", in_text)


def reveal(value: Any, setting: str) -> Any:
    """The value as it was given, for sending."""

    def key_for(placeholder: re.Match[str]) -> str:
        if placeholder[0] not in _hidden:
            raise InputError(
                f"The setting {setting} held a key, and keys are not stored with a run. "
                f"Give {setting} again, with the key in it (--settings FILE takes any setting)."
            )
        return _hidden[placeholder[0]]

    return _each_text(value, "", lambda text, name: _PLACEHOLDER.sub(key_for, text))


def scrub(text: str, key: str) -> str:
    """For what a server says: some echo the request."""
    # Of a header's value such as "Bearer abc", the last word may be echoed alone.
    for secret in (key, *(word for hidden in list(_hidden.values()) for word in hidden.split())):
        if len(secret) >= SHORTEST_SCRUBBED:
            text = text.replace(secret, "[key]")
    return text


def _looks_like_a_key(word: str) -> bool:
    """It has a provider's prefix, or a long run of digits and letters of both cases."""
    longest = max(re.split("[_-]", word), key=len)
    is_mixed = all(re.search(kind, longest) for kind in ("[a-z]", "[A-Z]", "[0-9]"))
    return bool(_PREFIX_OF_A_KEY.match(word)) or (len(longest) >= 32 and is_mixed)


def _placeholder(key: str) -> str:
    digest = hashlib.sha256(key.encode(errors="replace")).hexdigest()
    placeholder = f"hidden-key-{digest[:8]}"
    _hidden[placeholder] = key
    return placeholder


def _each_text(value: Any, name: str, change: Callable[[str, str], str]) -> Any:
    if isinstance(value, dict):
        return {key: _each_text(item, str(key), change) for key, item in value.items()}
    if isinstance(value, list):
        return [_each_text(item, name, change) for item in value]
    return change(value, name) if isinstance(value, str) else value
