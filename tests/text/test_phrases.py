"""The catalogue of fixed phrases."""

import ast
import re
from functools import cache
from pathlib import Path
from string import Formatter

import pytest

import graphville
from graphville.lab.questioning.questionnaire import load_questionnaire
from graphville.nodes.learning.informants import ASKING_MORE
from graphville.rules import cues, everyday, gatherings, talk, uses
from graphville.rules.answers import deciding, listening, planning
from graphville.rules.answers import speaking as speech
from graphville.rules.person import as_named
from graphville.rules.reader import FEELINGS
from graphville.text.phrases import catalogue, language_named, reads_as, speaking, worded

SOURCE = Path(graphville.__file__).parent


def fields(phrase):
    return [name for _, name, _, _ in Formatter().parse(phrase) if name is not None]


@cache
def trees():
    return [ast.parse(file.read_text("utf-8")) for file in SOURCE.rglob("*.py")]


def phrases_in_the_code():
    for tree in trees():
        for call in ast.walk(tree):
            name = isinstance(call, ast.Call) and getattr(
                call.func, "id", getattr(call.func, "attr", "")
            )
            if name in ("worded", "told", "drawn") and call.args:
                first = call.args[0]
                options = [first.body, first.orelse] if isinstance(first, ast.IfExp) else [first]
                yield from (option.value for option in options if isinstance(option, ast.Constant))
    tables = [
        *speech.PHRASES.values(),
        FEELINGS.values(),
        planning._SETTING_UP + planning._MINGLING,
        (gatherings.HOSTING, gatherings.PREPARING, gatherings.ATTENDING, gatherings.HELPING),
        (ASKING_MORE, listening.ASKING, speech.KNOWING_NO_MORE),
    ]
    tables += [use for _, use in uses._USES] + [
        row[1:] for row in (*deciding._REMEDIES, *everyday._OUTINGS)
    ]
    tables += load_questionnaire("paper").values()
    yield from (phrase for table in tables for phrase in table if phrase and phrase != "{point}")


def test_every_phrase_has_its_chinese():
    assert set(phrases_in_the_code()) - set(catalogue()) == set()


def test_every_phrase_in_the_catalogue_is_in_use():
    written = {n.value for tree in trees() for n in ast.walk(tree) if isinstance(n, ast.Constant)}
    assert set(catalogue()) - written - set(phrases_in_the_code()) == set()


def test_the_chinese_has_no_english_and_asks_for_no_other_fields():
    for english, chinese in catalogue().items():
        assert not re.search("[A-Za-z]", re.sub(r"\{.*?\}", "", chinese)), chinese
        assert set(fields(chinese)) <= set(fields(english)), chinese
        assert fields(chinese).count("") <= fields(english).count("")


@pytest.mark.parametrize(
    ("name", "language"),
    [
        ("chinese", "Chinese"),
        ("zh-CN", "Chinese"),
        ("中文", "Chinese"),
        ("en-GB", "English"),
        ("French", "French"),
        ("Traditional Chinese", "Traditional Chinese"),
    ],
)
def test_names_of_languages(name, language):
    assert language_named(name) == language


def test_a_phrase_is_written_in_the_language_spoken_and_read_in_any():
    with speaking("zh"):
        text = worded("{name} is {doing}", name="梅", doing="在茶馆喝茶")
    assert text == "梅正在茶馆喝茶"
    assert reads_as("{name} is {doing}", text)["name"] == "梅"
    assert worded("{name} is {doing}", name="Ann", doing="{resting}") == "Ann is {resting}"


def test_no_stock_reply_is_heard_as_news():
    stock = [key for key in catalogue() if re.fullmatch(r"[A-Z][^{]*[.!?]", key)]
    lines = [
        catalogue()[key]
        for key in stock
        if not any(key in g for g in load_questionnaire("paper").values())
    ]
    assert len(lines) > 30
    for line in lines:
        for claim, offered in talk.claims(line, ["林小满"]):
            assert (
                not offered
                and cues.newsworthiness(as_named(claim, "欧阳春生", "林小满")) < cues.NEWS
            ), line
