"""A table as people save it gives the same people, or else a message that names the cause."""

import csv
import io
import sys
from collections import Counter

import pandas
import pyreadstat
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphville.errors import InputError
from graphville.lab.authoring.respondents import by_rows
from graphville.scenario.tables.numbers import ages_in
from graphville.scenario.tables.personal import is_personal

CLEAN = "age,tenure,rooms\n30,owns,4\n52,rents,2\n47,owns,3\n"
PEOPLE = [
    (30, {"tenure": "owns", "rooms": "4"}),
    (52, {"tenure": "rents", "rooms": "2"}),
    (47, {"tenure": "owns", "rooms": "3"}),
]


@pytest.fixture
def read(tmp_path):
    def population(text, residents=None, **keys):
        (tmp_path / "table.csv").write_text(text, "utf-8")
        return by_rows(tmp_path / "table.csv", residents, 0, **keys)

    return population


def people(population):
    return [(person.age, person.attributes) for person in population.people]


SAVED = {
    "by pandas": ",age,tenure,rooms\n0,30.0,owns,4.0\n1,52.0,rents,2.0\n2,47.0,owns,3.0\n",
    "by pandas twice": "Unnamed: 0,age,tenure,rooms\n0,30,owns,4\n1,52,rents,2\n2,47,owns,3\n",
    "by R": '"","age","tenure","rooms"\n"1",30,"owns",4\n"2",52,"rents",2\n"3",47,"owns",3\n',
    "a remark": CLEAN.replace("rents,2", "rents,2,moved"),
    "a remark, padded": "age,tenure,rooms,\n30,owns,4,\n52,rents,2,9\n47,owns,3,\n",
    "titles": "Panel, wave 2, final\nExported,2024-05-06\n\n" + CLEAN,
    "grouped headers": "Person,Home,\n" + CLEAN,
    "units": CLEAN.replace("rooms\n", "rooms\n(years),,-\n"),
    "the header again": CLEAN.replace("47,", "age,tenure,rooms\n47,"),
    "a total": CLEAN + ",Total,9\n",
    "a total, first": CLEAN + "TOTAL,,9\n",
    "a total, bare": CLEAN + ",,9\n",
    "subtotals": CLEAN.replace("47,", ",Subtotal,6\n47,") + ",Subtotal,3\n,Grand total,9\n",
    "a mean": CLEAN + "Mean,,3\n",
    "a footnote": CLEAN + "-----,-----,-----\nSource: our own panel\n",
    "keywords": CLEAN.replace("47,owns", "47,OWNS."),
    "semicolons": "sep=;\n" + CLEAN.replace(",", ";").replace(";4", ";4,0").replace(";2", ";2,0").replace(";3", ";3,0"),
}  # fmt: skip


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_a_table_as_people_save_it_gives_the_same_people(read, text):
    assert people(read(text)) == PEOPLE
    without_known_names = read(text.replace("age", "years").removeprefix("Panel, wave 2, final\n"))
    assert [p.attributes["tenure"] for p in without_known_names.people] == ["owns", "rents", "owns"]


@pytest.mark.parametrize("answer", ["Total", "All", "Average", "Total agreement"])
@pytest.mark.parametrize("row", [1, 3])
def test_an_answer_that_reads_like_a_total_is_a_person(read, answer, row):
    rows = [[30, "Some", 2], [41, "None", 2], [52, "Some", 1], [63, "None", 5]]
    rows[row][1] = answer
    text = "age,trust,visits\n" + "\n".join(",".join(map(str, cells)) for cells in rows)
    assert [age for age, _ in people(read(text))] == [30, 41, 52, 63]


def test_what_is_left_out_is_said(read):
    notes = " ".join(read(CLEAN.replace("rents,2", "rents,2,moved") + ",Total,9\n").notes)
    assert "Line 3: 'moved'" in notes
    assert "Line 5 is taken for a total" in notes


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("30,owns\n52,rents\n", "line 1: this should be the header"),
        ("owns,green\nrents,blue\nowns,red\n", "line 1: this should be the header"),
        ("age,income\n30,900\n52,25,000\n41,700\n", "line 3: .*more cells than the header"),
        ("age,town\n30,Ely\n52,Paris, Texas\n41,Rye\n", "line 3: .*more cells than the header"),
        ("q1,q2\nHow many?,How often?\n1,2\n3,4\n5,6\n", "line 2: .*second header"),
        ("age,weight\n30,0.02\n52,\n", "line 3: weight: is blank"),
        ("age;weight\n30;1,250\n52;980\n", "line 2: weight: '1,250' could be"),
        ("age;weight\n30;1,5\n52;2.5\n", "another decimal mark"),
        ("age,weight\n30,-1\n52,2\n", "line 2: weight: should be a number, 0 or more"),
        ("age,weight\n30,0\n", "is 0 in every row"),
        ("age,party\n1,green\n4,blue\n", "like codes"),
        ("age,party\n30,green\n999,blue\n", "line 3: age: .*not '999'"),
        ("party,Party\ngreen,blue\n", "'party' appears twice"),
        ("", "is empty"),
    ],
)
def test_a_doubtful_table_is_refused_with_its_line(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text, 4)


@pytest.mark.parametrize(
    "weights",
    ["0.5;1.5", "0,5;1,5", "25%;75%", "0,250;0,750", "1,250;3,750", "500,5;1.501,5", "1 000;3 000", "5E-1;1.5"],
)  # fmt: skip
def test_weights_are_read_in_any_style_and_met(read, weights):
    light, heavy = weights.split(";")
    drawn = read(f"age;weight\n30;{light}\n52;{heavy}\n", 40)
    assert Counter(age for age, _ in people(drawn)) == {30: 10, 52: 30}


def test_nobody_is_drawn_twice_while_the_weights_do_not_ask_for_it(read):
    table = "age\n" + "\n".join(map(str, range(20, 60)))
    assert len({age for age, _ in people(read(table, 25))}) == 25
    assert [age for age, _ in people(read(table))] == list(range(20, 60))


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("65+", 65, 89), ("90 or older", 90, 95), ("Over 64", 65, 89), ("18 to 24 years", 18, 24),
        ("25\u201334", 25, 34), ("Under 25", 18, 24), ("<=29", 18, 29), ("41.0", 41, 41),
    ],
)  # fmt: skip
def test_an_age_may_be_a_band(read, text, first, last):
    assert ages_in(text) == range(first, last + 1)
    [(age, attributes)] = people(read(f"age\n{text}\n"))
    assert first <= age <= last
    assert attributes == ({"age group": text} if first < last else {})


@given(st.lists(st.text('ab ,;|\t"', min_size=1).map(lambda t: f"x{t}x"), min_size=1, max_size=5), st.sampled_from(",;\t"))  # fmt: skip
def test_whatever_a_csv_writer_wrote_is_read_back(tmp_path_factory, cells, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([["age", "says"], *([40, c] for c in cells)])
    path = tmp_path_factory.getbasetemp() / "written.csv"
    path.write_text(text.getvalue(), newline="")
    assert people(by_rows(path, None, 0)) == [(40, {"says": cell}) for cell in cells]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("e-mail", ["a@example.org"]), ("v7", ["", "write to jo.b@example.org please"]),
        ("tel", ["5550143"]), ("x", ["+44 20 7946 0018"]), ("x", ["(202) 555-0143"]),
        ("x", ["07700 900123"]), ("x", ["078-05-1120"]), ("x", ["192.0.2.17"]),
        ("home address", ["Rose Cottage, Ely"]), ("x", ["12 Mill Lane"]), ("postcode", ["CB7 4DL"]),
        ("first_name", ["Jo"]), ("surname", ["Lind"]), ("date of birth", ["1980-02-01"]),
        ("id", ["1", "2"]), ("case_id", ["1", "2"]), ("workerid", ["A1", "B2"]),
        ("x", ["R_3fGhT", "R_9kLmQ"]), ("x", ["5f3a9c01d2", "60b1e77fa4"]), ("x", ["@jo_lind"]),
        ("email", ["ann at example.org"]), ("ip", ["2001:db8::1"]), ("phone", ["555 142"]),
        ("twitter", ["annlee"]), ("mrn", ["48372"]), ("national insurance", ["QQ 12 34 56 C"]),
        ("emergency contact", ["Jo Lee", "Jo Lee"]), ("código postal", ["28001"]),
        ("geburtsdatum", ["01.02.1980"]), ("work_email_2", ["ann"]), ("x", ["ring me on 555 0143"]),
        ("手机", ["13800138000"]), ("who", ["Jo Lind", "Ann B. Lee", "Roth, Ines", "Bo Day", "Éva Nagy"]),
    ],
)  # fmt: skip
def test_contact_details_and_identifiers_are_found(name, cells):
    assert is_personal(name, "", cells)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("party id", ["Democrat", "Republican"]), ("party_id", ["1", "7", "1"]),
        ("uses email", ["yes", "no"]), ("email", ["Yes", "No"]), ("party name", ["Green"]),
        ("income", ["25000-49999", "$1,250,000", "120000000"]), ("joined", ["01-02-2024", "2024-02-01"]),
        ("occupation", ["Bus Driver", "Head Teacher", "Staff Nurse", "Civil Engineer", "Shop Keeper"]),
        ("How often do you read Twitter?", ["Most days"]), ("sent", ["01-02-2024 10:30"]),
        ("score", ["0.1234567890123", "-3.5"]), ("band", ["18to24", "25to34"]), ("latin", ["yes"]),
    ],
)  # fmt: skip
def test_other_columns_are_not(name, cells):
    assert not is_personal(name, "", cells)


FRAME = pandas.DataFrame({"age": [30, 52], "tenure": [1, 2], "left": [3.0, None]})
LABELS = {"tenure": {1: "owns", 2: "rents"}, "left": {1: "far left", 9: "far right"}}


@pytest.mark.parametrize("suffix", ["sav", "dta"])
def test_spss_and_stata_give_labels_and_wording(tmp_path, suffix):
    path, titles = tmp_path / f"data.{suffix}", [None, "Do you own your home?", "Your politics"]
    write = getattr(pyreadstat, f"write_{suffix}")
    write(FRAME, str(path), column_labels=titles, variable_value_labels=LABELS)
    population = by_rows(path, None, 0)
    assert people(population) == [(30, {"tenure": "owns", "left": "3"}), (52, {"tenure": "rents"})]
    assert population.wording == {
        "tenure": "Do you own your home?",
        "left": "Your politics (from 1: far left to 9: far right)",
    }


@pytest.mark.filterwarnings("error::DeprecationWarning:graphville")
def test_a_workbook_gives_the_people_of_its_sheet_of_data(tmp_path):
    with pandas.ExcelWriter(tmp_path / "data.xlsx") as book:
        pandas.DataFrame({"Read me": list("abcdefgh")}).to_excel(book, sheet_name="About")
        pandas.read_csv(io.StringIO(CLEAN)).to_excel(book, sheet_name="Panel", startrow=2)
    population = by_rows(tmp_path / "data.xlsx", None, 0)
    assert (people(population), population.notes) == (PEOPLE, ["Only the sheet 'Panel' is read."])


@pytest.mark.parametrize("suffix", ["xlsx", "sav", "dta"])
def test_a_damaged_file_and_a_missing_library_are_named(tmp_path, monkeypatch, suffix):
    (path := tmp_path / f"data.{suffix}").write_text(CLEAN)
    with pytest.raises(InputError, match=f"cannot be read as a .{suffix} file"):
        by_rows(path, None, 0)
    for library in ("python_calamine", "pyreadstat"):
        monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(InputError, match="needs the `tables` extra"):
        by_rows(path, None, 0)
