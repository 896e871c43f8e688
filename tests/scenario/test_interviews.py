"""An interview grounds a resident, with each question beside its answer."""

import re
from pathlib import Path

import pytest

import graphville
from benchmarks.scripted import kind_of
from graphville.errors import InputError
from graphville.scenario.interviews import read_interview

BORN, RULE = "Where were you born?", "Have you a rule in life?"
EXCHANGES = [
    {"question": BORN, "answer": "In Leeds. We left at 6:30 one morning, and never went back."},
    {"question": RULE, "answer": "Just one. My advice: save early. Who would not?"},
]
FORMS = {
    "plain.txt": "Interview of 3 May\n\nQ: {q1}\nA: {a1}\n\nQ: {q2}\nA: {a2}",
    "numbered.txt": "Q1. {q1}\nA1. {a1}\nQ2. {q2}\nA2. {a2}\nQ3. That is all, thank you.",
    "names.txt": "[00:01] Dr Ames: {q1}\n[00:05] Jo Lind: {a1}\n[00:20] Dr Ames: {q2}\n[00:24] Jo Lind: {a2}",
    "own lines.txt": "Speaker 1  0:01\n{q1}\n\nSpeaker 2  0:05\n{a1}\n\nSpeaker 1  0:20\n{q2}\n\nSpeaker 2  0:24\n{a2}",
    "bold.md": "**Interviewer:** {q1}\n\n**Jo:** {a1}\n\n**Interviewer:** {q2}\n\n**Jo:** Just one.\n\nMy advice: save early. Who would not?",
    "call.vtt": "WEBVTT\n\n1\n00:00:01.000 --> 00:00:04.000\nAmes: {q1}\n\n2\n00:00:05.000 --> 00:00:19.000\nJo: {a1}\n\n00:20.000 --> 00:23.000\n<v Ames>{q2}</v>\n\n00:24.000 --> 00:30.000\n<v Jo>{a2}</v>",
    "pairs.csv": 'Question,Answer\n{q1},"{a1}"\n{q2},"{a2}"',
    "turns.csv": 'speaker;text\nInterviewer;{q1}\nP07;{a1}\nInterviewer;{q2}\nP07;{a2}',
}  # fmt: skip


@pytest.mark.parametrize("name", FORMS)
def test_a_transcript_as_people_save_it_gives_the_same_exchanges(tmp_path, name):
    (q1, a1), (q2, a2) = (each.values() for each in EXCHANGES)
    (tmp_path / name).write_text(FORMS[name].format(q1=q1, a1=a1, q2=q2, a2=a2))
    assert read_interview(name, tmp_path) == EXCHANGES


@pytest.mark.parametrize("text", ["Q:Age?\nA:45\nQ:2 sons?\nA:No", "问：Age?\n答：45\n问：2 sons?\n答：No"])  # fmt: skip
def test_a_turn_may_begin_with_a_number_right_after_its_colon(text):
    said = [(each["question"], each["answer"]) for each in read_interview(text, Path())]
    assert said == [("Age?", "45"), ("2 sons?", "No")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("I was born in Leeds.\nWe left early.", "speaker before each turn"),
        ("Ann: Hello.\nBo: Hello there.\nAnn: Bye.\nBo: Bye now.", "who is being interviewed"),
    ],
)
def test_a_transcript_that_does_not_show_who_answers_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read_interview(text, tmp_path)


def town(residents):
    Path("town.yaml").write_text(f"start: 2024-05-06 09:00\nplaces: [Barn]\nresidents: {residents}")
    return "town.yaml"


def test_a_missing_transcript_is_named_with_its_line(cli):
    file = town("\n- {name: Jo, home: Barn, about: Jo farms, interview: jo.txt}")
    assert re.search(r"line 4: .*Cannot read jo.txt", cli("check", file, expect=2).err)


def test_twenty_thousand_words_are_all_kept_and_a_prompt_has_the_answer_with_its_question(cli, server):  # fmt: skip
    turns = {
        f"What happened in year {year}?": " ".join(
            f"On day {day} of year {year} we mended the fence and talked." for day in range(42)
        )
        for year in range(40)
    }
    asked = "Many people keep animals, for all sorts of reasons. " * 6 + "Did you keep a tortoise?"
    turns[asked] = "Yes, a tortoise called Gideon."
    assert sum(len(answer.split()) for answer in turns.values()) > 20_000
    Path("jo.txt").write_text("\n".join(f"Q: {q}\nA: {a}" for q, a in turns.items()))
    Path("people.csv").write_text("name,home,about,interview\nJo,Barn,Jo farms,jo.txt\n")
    graphville.load(town("people.csv"), mind="rules", out="run").close()
    Path("jo.txt").unlink()
    cli("interview", "run", "Jo", "What was your tortoise called?", "--base-url", server.url)
    [prompt] = [r["messages"][-1]["content"] for r in server.requests if kind_of(r) == "interview"]
    assert f'Asked "{asked}", Jo answered: "{turns[asked]}"' in prompt

    with graphville.load("run") as run:
        run.step()
        texts, kept = [memory.text for memory in run.memories("Jo")], {}
    for found in filter(
        None, (re.fullmatch(r'Asked "(.*)", Jo answered: "(.*)"', t) for t in texts)
    ):
        kept.setdefault(found[1], []).append(found[2])
    assert {question: " ".join(parts) for question, parts in kept.items()} == turns
    assert max(map(len, texts)) <= 1000


@pytest.mark.parametrize("cell", ["../jo.txt", "..\\jo.txt", "{here}/jo.txt", "link.txt"])
def test_a_cell_cannot_name_a_file_outside_its_tables_folder(cli, cell):
    Path("jo.txt").write_text("Q: Born?\nA: In Leeds.")
    Path("data").mkdir()
    Path("data/link.txt").symlink_to(Path("jo.txt").resolve())
    row = f"Jo,Barn,Jo farms,{cell.format(here=Path.cwd())}"
    Path("data/people.csv").write_text(f"name,home,about,interview\n{row}\n")
    for command in (
        ("check", town("data/people.csv")),
        ("new", "--population", "data/people.csv", "--mind", "rules", "--out", "new.yaml"),
        ("survey", "data/people.csv", "Tea?", "--scale", "1,4", "--mind", "rules"),
    ):
        assert "outside the table's folder" in cli(*command, expect=2).err


def test_a_scenario_names_a_transcript_anywhere(cli):
    Path("jo.txt").write_text("Q: Born?\nA: In Leeds.")
    Path("data").mkdir()
    file = town("[{name: Jo, home: Barn, about: Jo farms, interview: ../jo.txt}]")
    cli("check", Path(file).rename("data/town.yaml"))
