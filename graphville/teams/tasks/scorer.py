"""A user's own function that marks answers."""

import copy
import runpy
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from graphville.errors import InputError
from graphville.lab.fingerprint import of_code
from graphville.teams.tasks.task import Mark
from graphville.text.words import clip, one_line


@dataclass(frozen=True)
class Scorer:
    name: str
    function: Callable[[dict[str, Any], str], Any]
    digest: str

    def mark(self, row: dict[str, Any], answer: str) -> Mark:
        try:
            result = self.function(copy.deepcopy(row), answer)
        except Exception as error:
            raise InputError(
                f"The scorer {self.name} raised {error!r} on the answer "
                f"'{clip(one_line(answer), 80)}'. Correct it, and run the command again. "
                "To keep the tasks that are done, give their folder as --out."
            ) from None
        score, feedback = result if isinstance(result, tuple) and len(result) == 2 else (result, "")
        if not isinstance(score, Real | np.bool_) or not 0 <= float(score) <= 1:
            raise InputError(
                f"The scorer {self.name} returned {clip(repr(result), 80)}. It should return a "
                "number from 0 to 1, or that and a line of feedback."
            )
        return Mark(score=100 * float(score), feedback=clip(one_line(str(feedback or "")), 500))


def load_scorer(given: str) -> Scorer:
    """`given` is FILE.py, whose function is `score`, or FILE.py:FUNCTION."""
    file, _, name = given.rpartition(":")
    path, name = (Path(file), name) if file and name.isidentifier() else (Path(given), "score")
    if not path.is_file():
        raise InputError(f"There is no file {path}. A scorer is FILE.py or FILE.py:FUNCTION.")
    try:
        function = runpy.run_path(str(path)).get(name)
    except Exception as error:
        raise InputError(f"The scorer {path} could not be loaded: {error!r}.") from None
    if not callable(function):
        raise InputError(f"{path} should define a function {name}(task, answer).")
    return Scorer(f"{path}:{name}", function, " ".join([name, *of_code([path])]))
