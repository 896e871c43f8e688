"""Reads other tools' files, and says which one is wrong."""

import json
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from graphville.errors import InputError
from graphville.scenario.text_file import read_text

T = TypeVar("T")


def read_json(path: Path, shape: type[T]) -> T:
    try:
        data = json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: this is not JSON ({error.msg}).") from None
    except (RecursionError, ValueError):
        raise InputError(f"{path} is nested too deeply, or holds too long a number.") from None
    return validated_as(path, data, shape)


def validated_as(path: Path, data: Any, shape: type[T]) -> T:
    try:
        return TypeAdapter(shape).validate_python(data)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"][:8])) or "its content"
        problem = (
            "is missing" if first["type"] == "missing" else first["msg"].removeprefix("Input ")
        )
        raise InputError(f"{path} cannot be imported: {where} {problem}.") from None
