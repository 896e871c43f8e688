"""Reads a Qualtrics export as it comes, with the wording and the labels of its survey."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from graphville.errors import InputError
from graphville.scenario.tables.qsf import NO_ANSWERS, Question, plain, read_qsf
from graphville.scenario.tables.sheet import Record, Sheet, Source, column_name, squashed, with_ends

_BOOKKEEPING = frozenset(
    """startdate enddate status ipaddress progress durationinseconds finished recordeddate
    recipientlastname recipientfirstname recipientemail externalreference locationlatitude
    locationlongitude distributionchannel userlanguage""".split()
)
# Display orders, page timers, browsers and Qualtrics' own checks.
_MACHINERY = re.compile(
    r"(?i)^q_(?:recaptcha|relevantid|duplicate|ballotbox|dataPolicy|totalduration|url)|_DO(?:_|$)"
    r"|_(?:(?:first|last)[ _]click|page[ _]submit|click[ _]count|browser|version|os"
    r"|operating[ _]system|resolution)$"
)
_TRIALS = ("1", "2", "Survey Preview", "Survey Test")
_SEEN_BUT_UNANSWERED = "-99"
_IMPORT_ID = re.compile(r"(?:\w+?_)?(QID\d+)(?:_(x?\d+))?(.*)")


class OtherSurvey(InputError):
    """The table does not hold the answers to that survey."""


@dataclass
class _Column:
    """`item` is a row of a matrix or a slider. With a `choice`, the cells say who ticked it."""

    tag: str
    wording: str
    import_id: str
    choice: str
    cells: list[str]
    question: Question | None = None
    item: str = ""

    @property
    def labels(self) -> dict[str, str]:
        is_typed = re.search(r"(?i)_TEXT$|#", self.import_id or self.tag)
        return self.question.labels() if self.question and not is_typed else {}


def translate(path: Path, sheet: Sheet, questions: Path | None) -> list[str]:
    """Makes an export into a table with one header. Returns the columns of embedded data.
    The survey is the `questions`, or else the one file of its kind beside the export."""
    columns, lines = _columns(sheet)
    if not questions and not _is_an_export(columns):
        return []
    beside = sorted(path.parent.glob("*.[qQ][sS][fF]"))
    if source := questions or (beside[0] if len(beside) == 1 and not sheet.wording else None):
        _match(path, columns, source)
    standing = {squashed(column.tag): column.cells for column in columns}
    kept = [column for column in columns if not _is_bookkeeping(column)]
    if source:
        has_labels = _has_labels(kept, standing.get("finished", []))
        for column in kept:
            column.cells = _labelled(path, column, lines, has_labels, source)
        sheet.notes.append(f"The wording and the labels are from {source}.")
    elif not sheet.wording:
        sheet.notes.append(
            "The survey's .qsf file is not at hand, so any codes stay numbers, which tell a "
            "resident nothing. Put it beside the table, as the only .qsf file there."
        )
    names = _names(kept)
    for name, column in zip(names, kept, strict=True):
        if wording := _wording(column):
            sheet.wording[name] = wording
        if column.question:
            sheet.sources[name] = _source(column, column.question)
    for randomiser, cells in _display_orders(columns).items():
        sheet.orders[randomiser] = dict(zip(lines, cells, strict=True))
    rows = zip(lines, *(column.cells for column in kept), strict=True)
    trials = {n for n, s in zip(lines, standing.get("status", ()), strict=False) if s in _TRIALS}
    if trials:
        sheet.notes.append(f"Previews and tests of the survey are left out: {len(trials)}.")
    sheet.separator, sheet.is_tidy = "", True
    sheet.records = [
        Record(sheet.records[0].line, names),
        *(
            Record(line, ["" if cell == _SEEN_BUT_UNANSWERED else cell for cell in cells])
            for line, *cells in rows
            if line not in trials
        ),
    ]
    return [name for name, column in zip(names, kept, strict=True) if _is_embedded(column)]


def _columns(sheet: Sheet) -> tuple[list[_Column], list[int]]:
    """Under the tags there may be a row of wording, and a row of ids. A workbook has no ids."""
    if not sheet.records:
        return [], []
    tags, *rows = ([*r.cells, *[""] * len(sheet.records[0].cells)] for r in sheet.records)
    tags = sheet.records[0].cells
    ids = next((n for n, row in enumerate(rows[:2]) if '{"ImportId":' in "".join(row)), None)
    repeats_a_tag = bool(rows) and any(
        squashed(tag) == squashed(cell) != "" for tag, cell in zip(tags, rows[0], strict=False)
    )
    is_worded = ids == 1 or (ids is None and repeats_a_tag)
    first = is_worded + (ids is not None)
    columns = []
    for n, tag in enumerate(tags):
        marks: dict[str, str] = {}
        with suppress(ValueError, TypeError):
            marks = {
                k: str(v)
                for k, v in dict(json.loads(rows[ids][n] if ids is not None else "")).items()
            }
        wording, cells = plain(rows[0][n]) if is_worded else "", [row[n] for row in rows[first:]]
        columns.append(
            _Column(tag, wording, marks.get("ImportId", ""), marks.get("choiceId", ""), cells)
        )
    return columns, [record.line for record in sheet.records[1 + first :]]


def _is_an_export(columns: list[_Column]) -> bool:
    names = {squashed(column.tag) for column in columns}
    has_its_own = "recordeddate" in names and len(names & _BOOKKEEPING) > 2
    return has_its_own or any(column.import_id for column in columns)


def _is_bookkeeping(column: _Column) -> bool:
    if column.question:
        is_order = re.search(r"_DO(?:_|$)", column.import_id or column.tag)
        return column.question.kind in NO_ANSWERS or bool(is_order)
    is_asked = column.import_id.startswith("QID")
    is_own = squashed(column.tag) in _BOOKKEEPING and not is_asked
    return is_own or bool(_MACHINERY.search(column.import_id or column.tag))


def _is_embedded(column: _Column) -> bool:
    """Such as the condition that someone was put in."""
    if column.import_id:
        return not _IMPORT_ID.fullmatch(column.import_id)
    return not column.question and squashed(column.wording) == squashed(column.tag)


def _match(path: Path, columns: list[_Column], source: Path) -> None:
    """By id, or else by tag. Any two surveys share ids, so the tag or the words must fit too."""
    survey = read_qsf(source).questions
    by_tag = {question.tag.lower(): question for question in survey.values()}
    for column in columns:
        if found := _IMPORT_ID.fullmatch(column.import_id):
            question, column.item = survey.get(found[1]), found[2] or ""
            if not (question and _fits(column, question)):
                raise _mismatch(path, source, f"it lacks the question of the column '{column.tag}'")
            column.question = question
        elif not column.import_id:
            stem = re.sub(r"(?:_\d+)*(?:_text)?$", "", column.tag.lower())
            question = by_tag.get(column.tag.lower()) or by_tag.get(stem)
            column.question = question if question and _fits(column, question) else None
    if not any(column.question for column in columns):
        raise _mismatch(path, source, "it has the question of no column")


def _fits(column: _Column, question: Question) -> bool:
    shown, asked = squashed(column.wording), squashed(question.text.partition("[")[0])
    if not shown or asked[:40] in shown or shown[:40] in asked:
        return True
    # A question may be exported under a label, and its wording may have been edited since.
    return question.tag.lower() in column.tag.lower() and not re.fullmatch(r"Q\d+", question.tag)


def _has_labels(columns: list[_Column], finished: list[str]) -> bool:
    """An export has codes throughout or labels throughout, and a label may be a number."""
    chosen = [column for column in columns if column.labels]
    has_words = any(
        re.search(r"[^\W\d]", cell) and cell in column.labels.values()
        for column in chosen
        for cell in set(map(plain, set(column.cells)))
    )
    return has_words or any(cell.lower() in ("true", "false") for cell in finished)


def _labelled(
    path: Path, column: _Column, lines: list[int], has_labels: bool, source: Path
) -> list[str]:
    labels, question = column.labels, column.question
    if has_labels or not (labels and question):
        return column.cells
    is_split = question.is_multiple and not column.import_id and column.tag != question.tag
    cells = []
    for line, cell in zip(lines, column.cells, strict=True):
        codes = [code.strip().removesuffix(".0") for code in cell.split(",")]
        if cell in ("", _SEEN_BUT_UNANSWERED):
            cells.append("")
        elif column.choice or is_split:
            cells.append("No" if codes == ["0"] else "Yes")
        elif unknown := [code for code in codes if code not in labels]:
            problem = f"'{column.tag}' has no choice with the code '{unknown[0]}' of line {line}"
            raise _mismatch(path, source, problem)
        else:
            cells.append("; ".join(labels[code] for code in codes))
    return cells


def _wording(column: _Column) -> str:
    if not (question := column.question):
        return "" if _is_embedded(column) else column.wording
    if column.wording and (not column.import_id or re.search(r"#|^\w+_QID", column.import_id)):
        return with_ends(column.wording, question.scale())
    parts = [question.text, question.display(column.item), question.option(column.choice)]
    return with_ends(" - ".join(filter(None, parts)), question.scale())


def _source(column: _Column, question: Question) -> Source:
    """A workbook has no ids, so there the tag says which row or choice a column is for."""
    loop = re.match(r"(x?\d+_)QID", column.import_id)
    numbers = re.findall(r"_(\d+)", column.tag[len(question.tag) :]) if not column.import_id else []
    item, choice = (column.item, column.choice) if column.import_id else [*numbers, "", ""][:2]
    name = (loop[1] if loop else "") + question.name
    is_aside = question.kind != "TE" and column.tag.upper().endswith("_TEXT")
    if question.kind in ("MC", "RO"):
        option = question.display(choice or item)
    else:
        name, option = f"{name}_{item}" if item else name, question.option(choice)
    is_derived = bool(loop or question.carried_forward)
    return Source(name, option, is_aside, bool(column.labels), is_derived)


def _display_orders(columns: list[_Column]) -> dict[str, list[str]]:
    """By randomiser, what it showed to each person. That is one column, with bars between the
    names, or a column for each name, with its place in the order."""
    parts: dict[str, dict[str, list[str]]] = {}
    for column in columns:
        if found := re.fullmatch(r"(.+?)_DO(?:_(.+))?", column.import_id or column.tag):
            parts.setdefault(found[1].lower(), {})[column.choice or found[2] or ""] = column.cells

    def in_order(names: list[str], places: tuple[str, ...]) -> str:
        shown = [(place.zfill(9), name) for name, place in zip(names, places, strict=True) if place]
        return "|".join(name for _, name in sorted(shown))

    return {
        randomiser: own.get("")
        or [in_order([*own], row) for row in zip(*own.values(), strict=True)]
        for randomiser, own in parts.items()
    }


def _names(columns: list[_Column]) -> list[str]:
    """Qualtrics lets two questions have one tag."""
    names: list[str] = []
    for column in columns:
        name = column_name(column.tag)
        names.append(column_name(f"{name} {column.import_id}") if name in names else name)
    return names


def _mismatch(path: Path, source: Path, problem: str) -> OtherSurvey:
    return OtherSurvey(
        f"{source} does not match {path}: {problem}. Export both from the same survey."
    )
