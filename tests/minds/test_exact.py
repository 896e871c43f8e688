"""An answer is read exactly, or it is unusable."""

import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel

from graphville.minds import forms
from graphville.minds.question import Question, Unusable

SCALE = [str(point) for point in range(-3, 4)]


class Picked(BaseModel):
    answer: str


class Pick(Question[Picked]):
    kind = "pick"
    answer = Picked
    instruction = "Pick one."

    options: list[str]

    def choices(self):
        return {"answer": self.options}


class Amount(BaseModel):
    answer: float


class HowMuch(Question[Amount]):
    kind = "how_much"
    answer = Amount
    instruction = "Give a number."


def picked(options, written):
    with suppress(Unusable):
        return forms.read(Pick(options=options), json.dumps({"answer": written})).answer


@pytest.mark.parametrize(
    ("options", "written", "meant"),
    [
        (SCALE, "+2", "2"), (SCALE, "3.", "3"), (SCALE, "\u22122", "-2"), (SCALE, "-2.0", "-2"),
        (SCALE, 2, "2"), (SCALE, -1.0, "-1"), (SCALE, "**1**", "1"), (SCALE, "2.5", None),
        (SCALE, "2-3", None), (SCALE, "±2", None), (SCALE, ">2", None), (SCALE, True, None),
        (["1", "2"], "-2", None), (["-1", "+1"], "1", "+1"), (["1", "1000"], "1.000", None),
        (["<10", ">10"], "> 10", ">10"), (["<10", ">10"], "10", None), (["<10", "≥10"], "≤10", None),
        (["$5", "5%"], "5 %", "5%"), (["1.5 m", "15 m", "1-5 m"], "1 - 5 M", "1-5 m"),
        (["A-", "A", "A+"], "a+", "A+"), (["C", "C#", "C++"], "c++.", "C++"),
        (["👍", "👎"], "👎 ", "👎"), (["👍", "👎"], "🙂", None), (["?", "yes"], "?", "?"),
        (["*", "**", "***"], " ** ", "**"), (["US", "us"], "Us", None), (["sí", "si"], "SI", None),
        (["Old Café", "Mill"], "the old cafe.", "Old Café"), (["part-time", "no"], "Part time", "part-time"),
        (["はい", "ばい"], "ばい。", "ばい"),
    ],
)  # fmt: skip
def test_a_choice_is_the_one_that_was_written(options, written, meant):
    assert picked(options, written) == meant


@given(st.integers(-3, 3), st.sampled_from(["{}", "{:+}", "{}.", " {} ", "{}.0", "'{}'", "{:+}!"]))
def test_a_point_on_a_scale_keeps_its_sign(point, spelling):
    assert picked(SCALE, spelling.format(point)) == str(point)


@pytest.mark.parametrize(
    ("written", "meant"),
    [("+2", 2), ("3.", 3), (".5", 0.5), ("-2,", -2), ("'-2'", -2), ("\u22122", None), (">10", None),
     ("10%", None), ("2 or 3", None), ("1 000", None), ("1,500", None), ('1, "answer": 2', None),
     ('1} or {"answer": 2', None), ('1} so {"answer": 1', 1)],
)  # fmt: skip
def test_broken_json_is_not_repaired_into_another_answer(written, meant):
    reply, read = f'Here it is: {{"answer": {written}}}', None
    with suppress(Unusable):
        read = forms.read(HowMuch(), reply).answer
    assert read == meant
