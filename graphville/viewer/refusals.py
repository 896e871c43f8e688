"""Says in plain words what is wrong with a request's fields."""

from collections.abc import Mapping, Sequence
from typing import Any

from graphville.text.words import capitalised, clip

# By how the validator's name for the fault begins.
_PROBLEMS = {
    "missing": "is required.",
    "extra_forbidden": "is not a field of this request.",
    "string_too_short": "should not be blank.",
    "string_too_long": "should have at most {max_length:,} characters.",
    "string_": "should be text.",
    "int_": "should be a whole number, in digits.",
    "bool_": "should be true or false.",
    "greater_than_equal": "should be {ge:,} or more.",
    "less_than_equal": "should be {le:,} or less.",
    "list_": "should be a list.",
}
_NOT_AN_OBJECT = 'The request should be a JSON object, like {"steps": 1}.'


def refusal_of(faults: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """`fields` has a sentence for each field, so that a form can name the field in its own way."""
    fields: dict[str, str] = {}
    for fault in faults:
        field = ".".join(part for part in fault["loc"][1:] if isinstance(part, str))
        if not field and fault["type"] != "value_error":
            return {"detail": _NOT_AN_OBJECT, "fields": {}}
        fields.setdefault(clip(field, 80), _sentence(fault))
    detail = " ".join(f"{field}: {said}" if field else said for field, said in fields.items())
    return {"detail": detail, "fields": {field: said for field, said in fields.items() if field}}


def _sentence(fault: Mapping[str, Any]) -> str:
    if fault["type"] == "value_error":
        own = fault["msg"].removeprefix("Value error, ")
        return f"It {own}" if own.startswith(("should ", "is ", "has ")) else capitalised(own)
    known = (said for kind, said in _PROBLEMS.items() if fault["type"].startswith(kind))
    return "It " + next(known, "has the wrong form.").format_map(fault.get("ctx", {}))
