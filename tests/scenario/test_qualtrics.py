"""A Qualtrics export reads as it comes, in codes or in labels."""

import csv
import json

import pandas
import pytest

from graphville.errors import InputError
from graphville.lab.authoring.respondents import by_rows


def question(number, tag, text, kind="MC", selector="SAVR", choices=(), answers=(), **more):
    def shown(options):
        return {str(n): {"Display": option} for n, option in enumerate(options, 1)} or []

    payload = {"QuestionID": f"QID{number}", "DataExportTag": tag, "QuestionText": text}
    payload |= {"QuestionType": kind, "Selector": selector}
    payload |= {"Choices": shown(choices), "Answers": shown(answers), **more}
    return {"Element": "SQ", "Payload": payload}


SURVEY = [
    {"Element": "BL", "Payload": []},
    question(1, "bus", "Do you take the <b>bus</b> in ${e://Field/town}?", choices=["Yes", "No", "Don&rsquo;t know"], RecodeValues={"1": "1", "2": "0", "3": "8"}),
    question(2, "cars", "How many cars?", choices=["0", "1", "2"]),
    question(3, "pets", "Which pets?", selector="MAVR", choices=["Cat", "Dog", "Other"]),
    question(4, "Q4", "How good are these?", "Matrix", "Likert", ["Roads", "Parks"], ["Poor", "Fine"]),
    question(5, "Q5", "Timing", "Timing", "PageTimer"),
    question(6, "Q6", "Your email, for the prize", "TE", "SL"),
]  # fmt: skip
# A column's tag, wording and id, and then two people's cells in codes, and in labels if they differ.
COLUMNS = [
    ("StartDate", "Start Date", "startDate", ["2025-01-02 10:00", "2025-01-02 11:00"]),
    ("Status", "Response Type", "status", ["0", "0"], ["IP Address", "IP Address"]),
    ("IPAddress", "IP Address", "ipAddress", ["192.0.2.1", "192.0.2.2"]),
    ("RecordedDate", "Recorded Date", "recordedDate", ["2025-01-02 10:09", "2025-01-02 11:09"]),
    ("ResponseId", "Response ID", "_recordId", ["R_1aB", "R_2cD"]),
    ("bus", "Do you take the bus in [Field-town]?", "QID1", ["0", "8"], ["No", "Don't know"]),
    ("cars", "How many cars?", "QID2", ["1", "3"], ["0", "2"]),
    ("pets", "Which pets? - Selected Choice", "QID3", ["1,3", "-99"], ["Cat,Other", "-99"]),
    ("pets_3_TEXT", "Which pets? - Other - Text", "QID3_3_TEXT", ["a newt", ""]),
    ("Q4_1", "How good are these? - Roads", "QID4_1", ["1", "2"], ["Poor", "Fine"]),
    ("Q4_2", "How good are these? - Parks", "QID4_2", ["2", ""], ["Fine", ""]),
    ("Q5_Page Submit", "Timing - Page Submit", "QID5_PAGE_SUBMIT", ["4.2", "9.1"]),
    ("Q6", "Your email, for the prize", "QID6_TEXT", ["jo@example.org", ""]),
    ("FL_3_DO", "FL_3 - Block Randomizer - Display Order", "FL_3_DO", ["A|B", "B|A"]),
    ("arm", "arm", "arm", ["control", "treated"]),
]
FIRST = {"responseid": "R_1aB", "bus": "No", "cars": "0", "pets": "Cat; Other", "pets_3_text": "a newt", "q4_1": "Poor", "q4_2": "Fine", "q6": "jo@example.org", "arm": "control"}  # fmt: skip
SECOND = {"responseid": "R_2cD", "bus": "Don't know", "cars": "2", "q4_1": "Fine", "arm": "treated"}


@pytest.fixture
def export(tmp_path):
    def written(labels=False, survey=SURVEY, suffix="csv", more=(), encoding="utf-8"):
        columns = [[t, w, json.dumps({"ImportId": i}), *cells[-labels]] for t, w, i, *cells in COLUMNS]  # fmt: skip
        rows, path = [*zip(*columns, strict=True), *more], tmp_path / f"answers.{suffix}"
        if suffix == "xlsx":
            pandas.DataFrame([*rows[:2], *rows[3:]]).to_excel(path, header=False, index=False)
        else:
            with path.open("w", newline="", encoding=encoding) as file:
                csv.writer(file, delimiter="\t" if suffix == "tsv" else ",").writerows(rows)
        if survey:
            (tmp_path / "survey.qsf").write_text(json.dumps({"SurveyElements": survey}))
        return path

    return written


@pytest.mark.parametrize(
    "form",
    [{}, {"labels": True}, {"suffix": "tsv", "encoding": "utf-16"}, {"suffix": "xlsx"}],
    ids=["codes", "labels", "tsv", "xlsx"],
)
def test_every_form_gives_the_same_answers_and_no_bookkeeping(export, form):
    population = by_rows(export(**form), None, 0)
    first = FIRST | {"pets": "Cat,Other"} if "labels" in form else FIRST
    assert [person.attributes for person in population.people] == [first, SECOND]
    assert sorted(population.hold_out) == ["arm", "q6", "responseid"]
    assert population.wording["q4_2"] == "How good are these? - Parks"
    assert population.wording["cars"] == "How many cars? (from 0 to 2)"
    assert population.wording["bus"].startswith("Do you take the bus in [")


def test_a_tag_holds_out_all_of_its_columns_and_embedded_data_can_be_included(export):
    population = by_rows(export(), None, 0, hold_out=["Q4,PETS"], include=["arm"])
    assert sorted(population.hold_out) == [
        "pets",
        "pets_3_text",
        "q4_1",
        "q4_2",
        "q6",
        "responseid",
    ]
    with pytest.raises(InputError, match=r"no column called 'buss'\. Did you mean 'bus'"):
        by_rows(export(), None, 0, hold_out=["buss"])


def test_a_preview_is_nobody(export):
    preview = ["2025-01-01 09:00", "1", "", "2025-01-01 09:01", "R_0zZ", "1", *[""] * 9]
    assert len(by_rows(export(more=[preview]), None, 0).people) == 2


def test_without_its_survey_it_has_the_wording_and_says_that_codes_stay(export):
    population = by_rows(export(survey=None), None, 0)
    assert (population.wording["cars"], population.people[0].attributes["bus"]) == ("How many cars?", "0")  # fmt: skip
    assert "q5_page submit" not in population.people[0].attributes
    assert "codes stay numbers" in population.notes[0]


@pytest.mark.parametrize(
    ("survey", "message"),
    [
        (SURVEY[:2], "does not match .*the column 'cars'"),
        ([question(1, "Q1", "Do you smoke?", choices="AB"), *SURVEY[2:]], "does not match .*the column 'bus'"),
        ([question(1, "bus", "Do you take the bus?", choices="AB"), *SURVEY[2:]], "no choice with the code '0' of line 4"),
        ([{"Element": "SQ", "Payload": {}}], "survey.qsf cannot be imported: .*QuestionID is missing"),
    ],
)  # fmt: skip
def test_another_survey_is_refused(export, survey, message):
    with pytest.raises(InputError, match=message):
        by_rows(export(survey=survey), None, 0)
