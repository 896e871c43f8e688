"""Reads the transcript of an interview into its questions, each with its answer."""

import os
import re
from collections import Counter
from pathlib import Path

from graphville.errors import InputError
from graphville.scenario.tables.table import SUFFIXES, read_table
from graphville.scenario.text_file import read_typed
from graphville.text.words import clip, one_line

_CLOCK = r"[\[(]?\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?[\])]?"
# A speaker's name and a colon, with the time before or after the name. A colon between two digits
# is a time's.
_TURN = re.compile(
    rf"(?:{_CLOCK} *)?[*_]*(?P<who>[^\W\d_][\w .'-]{{0,39}}?)[*_]* *(?:{_CLOCK})?[*_]*"
    r"(?:\uff1a|:(?!(?<=\d:)\d|//)|(?<=[\d\])])(?<!\w\w\w\w)$)[*_]* *(?P<words>.*)"
)
_CAPTION = re.compile(rf"WEBVTT.*|\d+|{_CLOCK} --> .*")
_ASKER = re.compile(r"(?i)(?:q|i|int|question|interviewer|moderator|researcher|问|采访者|访谈者)")
_ANSWERER = re.compile(r"(?i)(?:a|r|p|answer|respondent|participant|interviewee|答|受访者)")

Turn = tuple[str, str]


def read_interview(given: str, folder: Path, is_a_cell: bool = True) -> list[dict[str, str]]:
    """`given` is a transcript, or the name of its file. Anyone may have typed a table's cell, so
    that can name only a file in the table's `folder`."""
    if "\n" in given.strip():
        return _exchanges("The interview", _turns_in(given))
    path = folder / given.strip().replace("\\", "/")
    if is_a_cell and not Path(os.path.realpath(path)).is_relative_to(folder.resolve()):
        raise InputError(
            f"The interview '{clip(given, 200)}' is outside the table's folder. Move its file "
            f"into {folder.resolve()}, or into a folder there."
        )
    if path.suffix.lower() not in SUFFIXES:
        return _exchanges(str(path), _turns_in(read_typed(path)))
    table = read_table(path, ("question", "answer", "speaker", "text"))
    if table.faults:
        raise table.document().refuse(table.faults)
    if {"question", "answer"} <= {*table.columns}:
        turns = [(key, row.get(key, "")) for row in table.rows() for key in ("question", "answer")]
    elif {"speaker", "text"} <= {*table.columns}:
        turns = [(row.get("speaker", ""), row.get("text", "")) for row in table.rows()]
    else:
        raise InputError(
            f"{path} should have the columns question and answer, or speaker and text."
        )
    return _exchanges(str(path), turns)


def _speaker(label: str) -> str:
    """'Q12' is 'Q', but 'Speaker 2' is not 'Speaker 1'."""
    label = one_line(label).lower()
    bare = label.rstrip("0123456789 .")
    return bare if _ASKER.fullmatch(bare) or _ANSWERER.fullmatch(bare) else label


def _turns_in(text: str) -> list[Turn]:
    """A line with no speaker goes on from the last. Whatever comes before the first is a title."""
    lines = [re.sub(r"^([QA]\d*)[.)] ", r"\1: ", line.strip()) for line in text.splitlines()]
    if text.startswith("WEBVTT"):
        lines = [
            re.sub(r"<v ([^>]+)>|</v>", _as_a_label, x) for x in lines if not _CAPTION.fullmatch(x)
        ]
    found = [(line, _TURN.fullmatch(line)) for line in lines if line]
    uses = Counter(_speaker(turn["who"]) for _, turn in found if turn)
    # Once only, it is the start of a sentence, as in 'My advice: save early'.
    speakers = {
        who
        for who, count in uses.items()
        if count > 1 or len(uses) == 2 or _ASKER.fullmatch(who) or _ANSWERER.fullmatch(who)
    }
    turns: list[Turn] = []
    for line, turn in found:
        if turn and (who := _speaker(turn["who"])) in speakers:
            turns.append((who, turn["words"]))
        elif turns:
            turns.append((turns[-1][0], line))
    return turns


def _as_a_label(voice: re.Match[str]) -> str:
    return f"{voice[1]}: " if voice[1] else ""


def _exchanges(source: str, turns: list[Turn]) -> list[dict[str, str]]:
    turns = [(_speaker(who), one_line(words)) for who, words in turns if one_line(words)]
    respondent, exchanges = _respondent(source, turns), list[dict[str, str]]()
    for who, words in turns:
        if who != respondent and (not exchanges or exchanges[-1]["answer"]):
            exchanges.append({"question": "", "answer": ""})
        elif not exchanges:
            exchanges.append({"question": "…", "answer": ""})
        key = "answer" if who == respondent else "question"
        exchanges[-1][key] = f"{exchanges[-1][key]} {words}".lstrip()
    return [each for each in exchanges if each["answer"]]


def _respondent(source: str, turns: list[Turn]) -> str:
    """By its label or else, of two, the one who both says more and asks less."""
    said = {who: " ".join(w for other, w in turns if other == who) for who in dict(turns)}
    if len(said) < 2:
        raise InputError(
            f"{source} should have its speaker before each turn, as in 'Q: Where were you born?' "
            "and 'A: In Leeds.'"
        )
    labelled = [who for who in said if _ANSWERER.fullmatch(who)]
    others = labelled or [who for who in said if not _ASKER.fullmatch(who)]
    if len(others) == 1:
        return others[0]
    if len(said) == 2:
        quiet, talker = sorted(said, key=lambda who: len(said[who]))
        if len(re.findall("[?？]", said[quiet])) > len(re.findall("[?？]", said[talker])):
            return talker
    raise InputError(
        f"{source} does not show who is being interviewed, among: {', '.join(list(said)[:6])}. "
        "Label that person's turns 'A:' or 'Respondent:'."
    )
