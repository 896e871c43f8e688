"""The team command and team sweeps, on the rules mind and on a scripted server."""

import csv
import json
import re
from dataclasses import replace
from pathlib import Path

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.scripted import ScriptedServer, completion
from graphville.memory.store import Store
from graphville.questions import TEAM_KINDS
from graphville.teams.questions import TEAM_QUESTIONS
from graphville.teams.tasks import helpdesk
from graphville.teams.tasks.files import read_tasks
from graphville.teams.tasks.task import matches
from tests.teams.helpers import (
    CODE,
    LEXICAL,
    RULES,
    benchmark_task,
    database_task,
    kind_of,
    prompt_of,
    rounds,
    script,
    write,
)

# With the real embedder, which the lexical one cannot stand in for on varied wordings.
EMBEDDING = ("--mind", "rules", "--json")


@pytest.mark.slow
def test_memory_helps_carries_over_and_is_worthless_under_other_rules(cli):
    first = cli("team", "helpdesk", *EMBEDDING, "--out", "first").json
    assert first["aas"] >= first["baseline_aas"] + 15
    plain = cli("team", "helpdesk", *EMBEDDING, "--memory", "none", "--out", "none").json
    assert plain["aas"] == first["baseline_aas"] and plain["episodes"] == 0
    assert first["cma"] == pytest.approx(40 * (first["as"] - plain["as"]))

    frozen = ("--experience", "first", "--freeze")
    again = cli("team", "helpdesk", *EMBEDDING, *frozen, "--out", "again").json
    assert again["aas"] > first["aas"] + 15 and again["episodes"] == first["episodes"]
    unlike = next(
        s for s in range(1, 99) if not helpdesk.rules(0).items() & helpdesk.rules(s).items()
    )
    other = cli("team", "helpdesk", *EMBEDDING, *frozen, "--seed", unlike, "--out", "other").json
    assert other["aas"] <= other["baseline_aas"]

    evidence = nx.read_graphml("first/evidence.graphml")
    assert len(first["procedures"]) >= 3
    for procedure in first["procedures"]:
        assert sorted(evidence[procedure["id"]]) == sorted(procedure["sources"])
    store = Store(Path("first/chroma"), str(len(evidence)))
    assert store.intact and {memory.id for memory, _, _ in store.rows()} == set(evidence)
    store.close(None)


@pytest.mark.slow
def test_procedures_take_fewer_tokens_than_episodes_or_the_whole_history(cli):
    sizes = [
        cli("team", "helpdesk", *EMBEDDING, "--recall", mode, "--out", mode).json["memory_tokens"]
        for mode in ("procedures", "episodes", "history")
    ]
    assert 0 < sizes[0] < sizes[1] < sizes[2]


@given(st.integers(), st.integers(1, 9))
def test_helpdesk_is_fair_on_any_seed(seed, size):
    tasks = helpdesk.tasks(seed, size, 48)
    assert len({task.brief.text for task in tasks}) == 48
    assert [task.brief for task in helpdesk.tasks(seed, 3, 7)] == [t.brief for t in tasks[:7]]
    for action in helpdesk.ACTIONS:
        assert sum(task.mark(action).score for task in tasks) == 800
    covered = {kind for kinds in helpdesk.clearances(seed, size).values() for kind in kinds}
    assert len(covered) >= min(6, size + 1)


def test_without_memory_no_prompt_depends_on_the_hidden_rules(cli, model, monkeypatch):
    def prompts(out):
        model.requests.clear()
        cli(
            "team",
            "helpdesk",
            "--base-url",
            model.url,
            "--memory",
            "none",
            "--count",
            12,
            "--out",
            out,
        )
        return [request["messages"] for request in model.requests]

    before, others = prompts("a"), helpdesk.rules(1)
    monkeypatch.setattr(helpdesk, "rules", lambda seed: others)
    assert prompts("b") == before and len(before) > 6
    assert rounds("a") != rounds("b")


def test_a_budget_stops_it_and_resuming_pays_for_nothing_twice(cli, model):
    command = (
        "team",
        "helpdesk",
        "--base-url",
        model.url,
        *LEXICAL,
        "--count",
        8,
        "--baseline",
        "--json",
    )
    whole = cli(*command, "--out", "whole").json
    paid = len(model.requests)
    for cap in (0, 5):
        assert "--max-calls" in cli(*command, "--out", "parts", "--max-calls", cap, expect=3).err
        assert len(model.requests) == paid + cap
    parts = cli(*command, "--out", "parts").json
    assert cli(*command, "--out", "parts").json == parts
    for report in (parts, whole):
        del report["files"], report["model"]["seconds"]
    assert parts == whole and rounds("parts") == rounds("whole")
    assert len(model.requests) == 2 * paid == 2 * whole["model"]["calls"]


@pytest.mark.parametrize(
    ("topology", "shared"),
    [("local", set()), ("hybrid", {"procedure"}), ("shared", {"lesson", "procedure"})],
)
def test_no_prompt_holds_what_the_topology_keeps_private(cli, model, topology, shared):
    tasks = write(benchmark_task("coding", number) for number in range(6))
    options = ("--memory", topology, "--consolidate-every", 3, "--out", "team")
    cli("team", tasks, "--base-url", model.url, *LEXICAL, *options)
    authors = {}
    for done in rounds("team"):
        authors |= {episode["lesson"]: episode["agent"] for episode in done["episodes"]}
        authors |= {d["procedure"]["strategy"]: d["procedure"]["agent"] for d in done["drawn"]}
    own, crossed = set(), set()
    for prompt in (prompt_of(r) for r in model.requests if kind_of(r) == "write"):
        reader = "agent" + re.findall(r"I am expert (\d)", prompt)[0]
        for text, author in authors.items():
            if text in prompt:
                (own if author == reader else crossed).add(text.split()[-2])
    assert crossed == shared and own


@pytest.mark.parametrize("scenario", ["coding", "research"])
def test_a_benchmark_task_is_judged_and_its_code_is_kept_whole_and_never_run(cli, model, scenario):
    tasks = write([benchmark_task(scenario)])
    report = cli("team", tasks, "--base-url", model.url, *LEXICAL, "--out", "team", "--json").json
    assert (report["ts"], report["cs"], report["aas"], report["cma"]) == (100, 37.5, 68.75, None)
    (done,) = rounds("team")
    assert [turn["role"] for turn in done["turns"]] == ["planner", "adviser", "solver", "reviewer"]
    assert done["turns"][-1]["text"] == CODE and not Path("ran").exists()
    assert [episode["credit"] for episode in done["episodes"]] == [50, 100, 100, 100]


def test_a_judge_on_another_host_gets_its_own_key(cli, model, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for-the-team")
    monkeypatch.setenv("GRAPHVILLE_JUDGE_KEY", "for-the-judge")
    with ScriptedServer(script) as judge:
        urls = ("--base-url", model.url, "--judge-url", judge.url)
        cli("team", write([benchmark_task("coding")]), *urls, "--memory", "none", "--size", 1)
    assert (model.keys, judge.keys) == ({"Bearer for-the-team"}, {"Bearer for-the-judge"})


def test_another_model_can_judge(cli, model):
    tasks = write([{"task": "Describe a cloud.", "criteria": ["imagery"]}])
    judge = ("--judge-url", model.url, "--judge-model", "critic")
    report = cli("team", tasks, *RULES, *judge, "--out", "team").json
    assert (report["judge"], report["tokens"], report["ts"]) == ("critic", 0, 100)
    assert {(kind_of(r), r["model"]) for r in model.requests[1:]} == {("rate", "critic")}


def test_a_task_that_the_judge_could_not_mark_has_no_score_and_teaches_nothing(cli, model):
    model.script = lambda r: completion("No idea.") if "cloud" in prompt_of(r) else script(r)
    tasks = write(
        [{"task": f"Describe a {it}.", "criteria": ["imagery"]} for it in ("cloud", "cat")]
    )
    command = ("team", tasks, *RULES, "--judge-url", model.url, "--in-order", "--size", 1)
    report = cli(*command, "--out", "team").json
    assert report["curves"]["score"] == [None, report["as"]]
    assert (report["ts"], report["unmarked"], report["episodes"]) == (100, 1, 1)
    shown = [word for word in command if word != "--json"]
    assert "gave no marks: 1 task" in cli(*shown, "--count", 1, "--out", "first").out
    assert cli(*command, "--memory", "local,a-mem").json["cells"][1]["unmarked"] == 1


def test_a_report_on_fewer_tasks_leaves_the_files_of_all(cli):
    cli("team", "helpdesk", *RULES, "--count", 3, "--out", "team")
    whole = Path("team/tasks.jsonl").read_bytes()
    assert cli("team", "helpdesk", *RULES, "--count", 1, "--out", "team").json["tasks"] == 1
    assert Path("team/tasks.jsonl").read_bytes() == whole


@pytest.mark.parametrize(("memory", "kind"), [("local", "lesson"), ("a-mem", "annotate")])
def test_members_learn_at_the_same_time(cli, model, memory, kind):
    model.script = lambda r: replace(script(r), delay=0.5 * (kind_of(r) == kind))
    tasks = write([{"task": "What is 2 and 2?", "answer": "4"}])
    cli("team", tasks, "--base-url", model.url, *LEXICAL, "--memory", memory, "--out", "team")
    assert model.busiest == 3


@pytest.mark.slow
def test_one_cap_covers_a_whole_comparison(cli, model):
    command = ("team", "helpdesk", "--count", 2, "--base-url", model.url, *LEXICAL)
    cli(*command, "--memory", "local,shared", "--out", "whole")
    needed, model.requests = len(model.requests), []
    cli(*command, "--memory", "local,shared", "--out", "part", "--max-calls", needed - 1, expect=3)
    assert len(model.requests) == needed - 1


def test_own_tasks_exact_and_by_choice(cli, model):
    rows = [
        {"id": "sum", "task": "2+2?", "answer": 4.0},
        {"id": "other", "question": "2+3?", "answer": ["5", "five"]},
        {"id": "letter", "task": "A colour?", "choices": ["red", "dog"], "answer": "A"},
        {"id": "text", "task": "A pet?", "choices": {"x": "red", "y": "dog"}, "answer": "dog"},
    ]
    options = ("--in-order", "--memory", "none", "--json", "--out", "team")
    report = cli("team", write(rows), "--base-url", model.url, *options).json
    assert report["curves"]["score"] == [100, 0, 100, 0] and report["cs"] is None
    assert report["model"]["calls"] == 1 + 3 * 4


@pytest.mark.parametrize(
    ("answer", "right", "same"),
    [("The Nile.", "nile", True), ("1,000.0", "1000", True), ("-4", "4", False), ("0.5", ".5", True),
     ("C++", "C#", False), ("red, green, blue", "red", False), ("1.5", "15", False), ("...", "!", False)],
)  # fmt: skip
def test_exact_answers(answer, right, same):
    assert matches(answer, right) == same


def test_a_team_learns_from_a_scorer_that_only_says_no(cli):
    Path("marks.py").write_text("def check(task, answer):\n    return answer == task['secret']\n")
    tasks = write([{"task": "Pick a door", "choices": list("abcdef"), "secret": "e"}] * 12)
    options = ("--scorer", "marks.py:check", "--size", 1, "--out", "team")
    scores = cli("team", tasks, *RULES, *options).json["curves"]["score"]
    assert scores[0] == 0 and scores[-4:] == [100] * 4


@pytest.mark.parametrize(
    ("rows", "options", "said"),
    [
        ([benchmark_task("database")], (), "environment: is required"),
        ([benchmark_task("minecraft")], (), "coding, research and database"),
        ([database_task("MISSING_INDEXES")], (), "MISSING_INDEXES is not one of"),
        (
            [
                database_task("VACUUM")
                | {"task": database_task("VACUUM")["task"] | {"number_of_labels_pred": 5}}
            ],
            (),
            "less than",
        ),
        ([{"task": "a", "answer": "b"}], ("--rounds", 0), "rounds"),
        ([{"task": "a", "answer": "b"}, [1]], (), "line 2: each line should be a JSON object"),
        ([], (), "0 tasks"),
        ([{"task": "a"}], (), "give it an answer"),
        ([{"answer": "a"}], (), "task should be text"),
        ([{"task": "a", "choices": ["x", "y"], "answer": 1}], (), "not among the choices"),
        ([{"task": "a", "answer": "b"}], ("--size", 0), "size"),
        ([{"task": "a", "answer": "b"}], ("--memory", "lcoal"), "'local'"),
        ([{"task": "a", "answer": "b"}], ("--scorer", "nope.py"), "no file nope.py"),
        ([{"task": "a", "answer": "b"}], ("--experience", "nowhere"), "no team in nowhere"),
    ],
)
def test_bad_input_is_refused_and_leaves_nothing(cli, rows, options, said):
    assert said in cli("team", write(rows), *RULES, *options, "--out", "team", expect=2).err
    assert not Path("team").exists()


def test_a_folder_is_never_mixed_or_overwritten(cli):
    command = ("team", "helpdesk", *RULES, "--count", 3)
    cli(*command, "--out", "team")
    assert "differs in seed" in cli(*command, "--out", "team", "--seed", 1, expect=2).err
    assert "other than a team" in cli(*command, "--out", ".", expect=2).err
    opened_up = ("--experience", "team", "--memory", "shared", "--out", "later")
    assert "is local" in cli(*command, *opened_up, expect=2).err
    assert cli(*command, "--out", "team", "--count", 5).json["tasks"] == 5


@pytest.mark.slow
def test_a_sweep_compares_every_team_with_no_memory_and_resumes(cli):
    Path("sweep.yaml").write_text(
        "tasks: helpdesk\ncount: 6\nsettings: {mind: rules, embedder: lexical}\nsize: [1, 3]\nmemory: shared\n"
        "consolidate_every: [2, 20]\n"
    )
    result = cli("experiment", "sweep.yaml", "--json").json
    cells = [(c["size"], c["memory"], c["consolidate_every"]) for c in result["cells"]]
    assert cells == [
        (s, *m) for s in (1, 3) for m in [("none", None), ("shared", 2), ("shared", 20)]
    ]
    alone = ("--count", 6, "--memory", "shared", "--consolidate-every", 20, "--out", "alone")
    single = cli("team", "helpdesk", *RULES, *alone).json
    assert (result["cells"][-1]["aas"], result["cells"][-1]["cma"]) == (
        single["aas"],
        single["cma"],
    )
    assert Path("runs/sweep/size-against-time.png").stat().st_size > 10_000
    assert cli("experiment", "sweep.yaml", "--json").json == result
    summary = cli("experiment", "sweep.yaml", "--seeds", 2, "--json").json["summary"]
    last = next(r for r in reversed(summary) if r["measure"] == "aas")
    with Path("runs/sweep/results.csv").open() as file:
        gains = [
            float(r["gain"]) for r in csv.DictReader(file) if r["condition"] == last["condition"]
        ]
    assert (last["condition"], last["size"], len(gains)) == ("size 3, shared, every 20", 3, 2)
    assert last["difference"] == pytest.approx(sum(gains) / 2)
    assert 0 <= last["low"] < last["high"] <= 100
    Path("bad.yaml").write_text("tasks: helpdesk\nsizes: [1]\n")
    assert (
        "line 2: sizes: is not a key here. Did you mean 'size'?"
        in cli("experiment", "bad.yaml", expect=2).err
    )


@pytest.mark.parametrize(
    "saved",
    [
        lambda rows: json.dumps(rows),
        lambda rows: "\ufeff" + json.dumps(rows, indent=2).replace("\n", "\r\n"),
        lambda rows: "\r".join(map(json.dumps, rows)) + "\r",
    ],
)
def test_tasks_load_alike_from_an_array_and_with_any_line_ends(tmp_path, saved):
    rows = [
        {"task": "One\r\ntwo?", "answer": "3"},
        {"task": "Pick", "choices": ["a", "b"], "answer": "b"},
    ]
    (tmp_path / "other.json").write_bytes(saved(rows).encode())
    clean, other = (
        read_tasks(Path(p), None)
        for p in (write(rows, tmp_path / "clean"), tmp_path / "other.json")
    )
    assert [task.brief for task in other] == [task.brief for task in clean] and len(clean) == 2
    assert other[1].mark("b").score == 100


@pytest.mark.parametrize(
    ("text", "said"),
    [('[{"task": "a", "answer": 1}, 2]', "item 2: each item"), ("[{},\n{", "line 2")],
)
def test_a_broken_array_is_refused_with_the_place(cli, text, said):
    Path("tasks.json").write_text(text)
    assert said in cli("team", "tasks.json", *RULES, expect=2).err


@pytest.mark.parametrize(
    ("causes", "answer", "score"),
    [(["VACUUM"], "LOCK_CONTENTION; VACUUM", 100), (["VACUUM"], "LOCK_CONTENTION; REDUNDANT_INDEX; VACUUM", 0),
     (["VACUUM", "LOCK_CONTENTION"], "VACUUM; VACUUM; FETCH_LARGE_DATA", 50),
     (["VACUUM", "LOCK_CONTENTION"], "FETCH_LARGE_DATA; VACUUM; LOCK_CONTENTION", 50)],
)  # fmt: skip
def test_a_database_task_scores_the_share_of_true_causes_among_the_first_two(
    tmp_path, causes, answer, score
):
    (task,) = read_tasks(write([database_task(*causes)], tmp_path / "tasks"), None)
    mark = task.mark(answer)
    assert task.chance == 40
    assert mark.score == score and not any(cause in mark.model_dump_json() for cause in causes)


def test_every_kind_of_team_question_can_be_routed():
    assert {question.kind for question in TEAM_QUESTIONS} == set(TEAM_KINDS)
