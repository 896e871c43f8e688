"""Scenarios as people really name and write them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphville.scenario.reader import load_scenario
from graphville.scenario.values import statements
from graphville.text.segmenting import sentences


def test_a_bundled_town_is_found_in_any_letter_case():
    assert load_scenario("CAFE") == load_scenario("cafe")


@pytest.mark.parametrize(
    "marked",
    [
        "Dr. Lee is a vet.|She works with Prof. Okoye and Mx. Hall.",
        "Rev. Green and Capt. Hook met Sgt. Pepper at Mt. Hope.|It rained.",
        "J. K. Rowling met John F. Kennedy.|They talked.",
        "She sells fruit, e.g. Bramley apples.|A kilo costs 3.50 now.",
        "The fair starts at 6 p.m.|Everyone is invited.",
        "He shuts at 5 p.m.|Nora opens at six.",
        "The fair starts at 6 p.m. Friday at the hall.",
        "It opens at 9 A.M. Monday, and at 9 a.m. February 14th.",
        "At 5 a.m. Nora lights the oven.",
        "The show is Sat. Feb. 14 at noon.",
        "Ann has a Ph.D. in maths.|She is from the U.S. and writes ASP.NET pages.",
        "She is 34.|Émile is 40.",
        "La Sra. García es médica.|¿Vienes mañana?|¡Claro!|Él no viene.",
        "La Dra. Paz vive en EE. UU. desde 2019.|Ángel abre a las 9 a. m.|Luego cierra.",
        "M. Dupont et Mme. Roux sont là.|Élodie vient.|Tu viens ?|Oui !|À demain.",
        "田中さんは医者です。|明日来ますか？|はい！",
        "彼は「行きます。」と言った。|そうです。",
        "他说：“好。”|价格是3.5元。|你来吗？",
        'He said, "Come at six. Bring cake."|She came.',
        "Он врач.|Она поёт.",
    ],
)
def test_sentences_end_only_where_a_reader_would_end_them(marked):
    expected = marked.split("|")
    assert sentences(("" if "。" in marked else " ").join(expected)) == expected


@given(st.text("aAé. !?。\"'()「」と\n1"))
def test_splitting_into_sentences_loses_nothing(text):
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())


def test_a_description_keeps_its_abbreviations_whole():
    about = "Ann helps Prof. Ito from 9 A.M. Monday. Ann shuts at 5 p.m. Ángel is her son."
    assert statements(about) == [
        "Ann helps Prof. Ito from 9 A.M. Monday",
        "Ann shuts at 5 p.m.",
        "Ángel is her son",
    ]


def test_a_long_description_in_quotes_is_still_split():
    about = '"' + " ".join(f"Ann has read book {n} twice." for n in range(60)) + '"'
    assert len(statements(about)) == 60
