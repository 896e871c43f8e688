import pytest

from graphville.errors import InputError
from graphville.scenario import text_file

WESTERN = "name,home,about\nRenée,Mühle,Renée sells crêpes for £2\n"
CHINESE = "name,home,about\n李梅,茶馆,李梅是面包师\n"
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


@pytest.fixture
def read(tmp_path):
    def text_of(raw):
        (tmp_path / "file").write_bytes(raw)
        return text_file.read_text(tmp_path / "file")

    return text_of


@pytest.mark.parametrize("text", [WESTERN, CHINESE], ids=["en", "zh"])
def test_text_is_read_in_every_form_of_unicode(read, text):
    for encoding in UNICODE:
        assert read(text.encode(encoding)) == text, encoding


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Peña", "cp1252"),
        ("Dvořák", "cp1250"),
        ("Иван", "cp1251"),
        ("陈静", "gbk"),
        ("陳靜", "big5"),
    ],
)
def test_an_older_encoding_is_refused_with_its_line_and_never_guessed(read, name, encoding):
    text = "Ann,Mill,Ann bakes the bread every morning\n" * 50 + f"{name},Mill,{name} bakes\n"
    with pytest.raises(InputError, match=r"line 51: .*older encoding.*Save it as UTF-8"):
        read(text.encode(encoding))


@pytest.mark.parametrize("text", ["", "“x”\n", "name: ł→\n", "name: ß ÀÉÎ\n", "name: a\0b\n"])
def test_utf_8_is_never_taken_for_another_encoding(read, text):
    assert read(text.encode()) == text


@pytest.mark.parametrize(
    ("raw", "message"),
    [
        (b"PK\x03\x04\x14\x00\x9c", "workbook"),
        (bytes(range(256)), "Save it as UTF-8"),
        (
            "name,about\nRenée,Renée is a lodger\n".encode() + "José,x\n".encode("cp1252"),
            "Save it as UTF-8",
        ),
    ],
    ids=["workbook", "binary", "two encodings"],
)
def test_what_is_not_text_is_refused(read, raw, message):
    with pytest.raises(InputError, match=message):
        read(raw)


def test_a_file_over_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(text_file, "MOST_BYTES", 10)
    with pytest.raises(InputError, match="larger than the limit"):
        read(b"x" * 11)
