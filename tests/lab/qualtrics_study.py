"""A small made-up Qualtrics study: its .qsf file, and its export."""

import csv
import json
from pathlib import Path

from tests.scenario.test_qualtrics import question

AGREE = ["Strongly agree", "Agree", "Disagree", "Strongly disagree", "Don't know"]


def selected(locator, operator="Selected", **more):
    return {"LogicType": "Question", "LeftOperand": f"q://{locator}", "Operator": operator, **more}


def logic(*tests):
    return {"0": {**{str(n): test for n, test in enumerate(tests)}, "Type": "If"}, "Type": "BooleanExpression"}  # fmt: skip


def block(name, *numbers, skips=None, **options):
    elements = [
        {"Type": "Question", "QuestionID": f"QID{n}", "SkipLogic": (skips or {}).get(n)}
        for n in numbers
    ]
    return {"ID": f"BL_{name}", "Description": name, "BlockElements": elements, "Options": options}


def shows(name):
    return {"Type": "Standard", "ID": f"BL_{name}"}


def sets(flow_id, **fields):
    data = [{"Field": key, "Type": "Custom", "Value": value} for key, value in fields.items()]
    return {"Type": "EmbeddedData", "FlowID": flow_id, "EmbeddedData": data}


def write_qsf(questions, blocks, flow=None, path="survey.qsf"):
    flow = flow or [shows(each["Description"]) for each in blocks]
    elements = [{"Element": "BL", "Payload": blocks}, {"Element": "FL", "Payload": {"Flow": flow}}]
    Path(path).write_text(json.dumps({"SurveyElements": [*elements, *questions]}))
    return path


QUESTIONS = [
    question(1, "intro", "Welcome to the harbour survey.", "DB", "TB"),
    question(2, "Boat", "Do you own a boat?", choices=["Yes", "No"]),
    question(3, "Quay", "The quay should be rebuilt.", choices=AGREE, RecodeValues={"5": "98"}),
    question(4, "why", "What is wrong with rebuilding it?", "TE", "SL", DisplayLogic=logic(selected("QID3/SelectableChoice/4"))),
    question(5, "story", "A berth will cost <b>${e://Field/fee}</b> a year.", "DB", "TB"),
    question(6, "Fair", "How fair is that?", choices=["1 Unfair", "2", "3 Fair"]),
    question(7, "Sites", "Where on TikTok or Twitter", choices=["Nowhere", "In groups"]),
]  # fmt: skip
COLUMNS = {"Boat": "QID2", "Quay": "QID3", "why": "QID4_TEXT", "Fair": "QID6", "Sites": "QID7"}


def person(n):
    """Owners want the quay. Every other pair pays more, and finds that unfair."""
    owns, is_dear = n % 2 == 0, n % 4 > 1
    quay = 98 if n == 5 else (1 + n % 3 // 2) if owns else 4 - n % 3 // 2
    cells = [2 - owns, quay, "It spoils the view" * (quay == 4), 1 if is_dear else 3 - n % 3 // 2]
    return [*cells, 1, ["ten crowns", "ninety crowns"][is_dear], f"FL_{2 + is_dear}"]


def write_study(count=24, columns=7):
    arms = [sets("FL_2", fee="ten crowns"), sets("FL_3", fee="ninety crowns")]
    randomiser = {"Type": "BlockRandomizer", "FlowID": "FL_1", "SubSet": "1", "Flow": arms}
    blocks = [block("first", 1, 2, 3, 4, 7), block("second", 5, 6)]
    write_qsf(QUESTIONS, blocks, [shows("first"), randomiser, shows("second")])
    ids = COLUMNS | {"fee": "fee", "FL_1_DO": "FL_1_DO"}
    texts = {q["Payload"]["DataExportTag"]: q["Payload"]["QuestionText"] for q in QUESTIONS}
    header = [[*ids], [texts.get(t, t) for t in ids], [json.dumps({"ImportId": i}) for i in ids.values()]]  # fmt: skip
    with Path("people.csv").open("w", newline="") as file:
        csv.writer(file).writerows(row[:columns] for row in [*header, *map(person, range(count))])
    return "survey.qsf", "people.csv"
