"""A stream matches words by the rules of its own language."""

from datetime import datetime

import numpy as np
import pytest

from graphville.memory.answering import Answers
from graphville.memory.records import Memory
from graphville.memory.scoring import search
from graphville.memory.stream import Stream
from graphville.settings import Retrieval
from graphville.text.languages import code_of

NOW = datetime(2024, 5, 6)


def blind(texts):
    return np.ones((len(texts), 1), np.float32)


@pytest.mark.parametrize(
    ("language", "wanted", "other", "query"),
    [
        ("French", "Luc vend des chevaux", "Luc lit un livre", "cheval"),
        ("fr-CA", "Luc est arrivé", "Luc lit un livre", "son arrivée"),
        ("français", "Luc attend son arrivée", "Luc lit un livre", "arrivee"),
        # In English, these are words that carry no meaning.
        ("French", "Luc boit du thé", "Luc lit un livre", "thé"),
        ("French", "Luc cherche de l'or", "Luc lit un livre", "or"),
        ("Deutsch", "Uwe baut Häuser", "Uwe liest gern", "Haus"),
        ("Mexican Spanish", "Eva cantaba", "Eva lee mucho", "cantar"),
        ("Russian", "Оля купила книгу", "Оля пьёт чай", "книги"),
        ("Polish", "Ola ma most", "Ola ma dom", "most"),
        ("Hindi", "राम को किताब मिली", "राम को कुतुब मिला", "किताब"),
        ("Japanese", "猫が好きです", "犬が好きです", "猫"),
    ],
)
def test_both_scorers_find_a_word_in_another_form(language, wanted, other, query):
    fields = {"resident": "A", "kind": "seed", "created": NOW, "importance": 5, "source": "seed"}
    stream, texts = Stream(language), [wanted, other]
    stream.extend(
        [Memory(id=f"A#{n}", text=t, **fields) for n, t in enumerate(texts)], blind(texts)
    )
    daily = search([stream], query, blind([query])[0], NOW, Retrieval(), 2)
    asked = Answers(stream, blind).search(query, NOW, Retrieval(), 2)
    for first, second in (daily, asked):
        assert first.memory.text == wanted
        assert first.relevance > second.relevance


def test_a_language_that_is_not_listed_has_no_code():
    assert [code_of(name) for name in ("Klingon", "pt_BR", "Norwegian", "no")] == [None, "pt", "nb", "nb"]  # fmt: skip
