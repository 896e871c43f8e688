"""The team command and team sweeps, on the rules mind and on a scripted server."""

import json
import re
from pathlib import Path

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.scripted import ScriptedServer, completion
from graphville.memory.store import Store
from graphville.teams.questions import TEAM_QUESTIONS
from graphville.teams.tasks import helpdesk
from graphville.teams.tasks.task import matches

RULES = ("--mind", "rules", "--json")
LEXICAL = ("--embedder", "lexical")
CODE = (
    'def f():\n    open("ran", "w")\n\n    return {"a": 1}\n\nf()\n' + "# padding\n" * 100 + "# end"
)


def kind_of(request):
    system = request["messages"][0]["content"]
    return next((q.kind for q in TEAM_QUESTIONS if system.startswith(q.instruction)), "probe")


def prompt_of(request):
    return request["messages"][-1]["content"]


def script(request):
    """Depends only on the prompt. Each lesson is signed with a mark that no other has."""
    prompt, mark = prompt_of(request), f"mark{request.get('seed')}"
    match kind_of(request):
        case "choose":
            noted = re.findall(r"the answer is (.*)", prompt)
            reply = {"choice": next(iter(noted), re.findall(r"Options: ([^,]*)", prompt)[0])}
        case "solve":
            reply = {"reason": "It is plain", "answer": "4"}
        case "write":
            reply = {
                "text": CODE if re.search("You are the (solver|reviewer)", prompt) else "A plan."
            }
        case "rate":
            criteria = prompt.rpartition("Criteria: ")[2].split("; ")
            marks = {"planning": 3, "communication": 2, "the part of agent3": 1}
            reply = {"marks": [{"criterion": c, "mark": marks.get(c, 5)} for c in criteria]}
        case "lesson":
            reply = {"lesson": f"Keep it simple, lesson {mark}."}
        case "distil":
            reply = {"title": "Such tasks", "strategy": f"Be brief, procedure {mark}."}
        case _:
            reply = {"word": "hello"}
    return completion(json.dumps(reply))


@pytest.fixture
def server():
    with ScriptedServer(script) as scripted:
        yield scripted


def write(rows, name="tasks.jsonl"):
    Path(name).write_text("\n".join(json.dumps(row) for row in rows))
    return name


def rounds(folder):
    return [json.loads(line) for line in Path(folder, "tasks.jsonl").read_text().splitlines()]


def benchmark_task(scenario, number=1):
    agents = [{"agent_id": f"agent{n}", "profile": f"I am expert {n}."} for n in (1, 2, 3, 4)]
    task = {"content": f"Write a program that sorts {number} lists.", "output_format": ""}
    return {"scenario": scenario, "task_id": number, "agents": agents, "task": task, "llm": ""}


def test_memory_helps_carries_over_and_is_worthless_under_other_rules(cli):
    first = cli("team", "helpdesk", *RULES, "--out", "first").json
    assert first["aas"] >= first["baseline_aas"] + 15
    plain = cli("team", "helpdesk", *RULES, "--memory", "none", "--out", "none").json
    assert plain["aas"] == first["baseline_aas"] and plain["episodes"] == 0
    assert first["cma"] == pytest.approx(40 * (first["as"] - plain["as"]))

    frozen = ("--experience", "first", "--freeze")
    again = cli("team", "helpdesk", *RULES, *frozen, "--out", "again").json
    assert again["aas"] > first["aas"] + 15 and again["episodes"] == first["episodes"]
    unlike = next(
        s for s in range(1, 99) if not helpdesk.rules(0).items() & helpdesk.rules(s).items()
    )
    other = cli("team", "helpdesk", *RULES, *frozen, "--seed", unlike, "--out", "other").json
    assert other["aas"] <= other["baseline_aas"]

    evidence = nx.read_graphml("first/evidence.graphml")
    assert len(first["procedures"]) >= 3
    for procedure in first["procedures"]:
        assert sorted(evidence[procedure["id"]]) == sorted(procedure["sources"])
    store = Store(Path("first/chroma"), str(len(evidence)))
    assert store.intact and {memory.id for memory, _, _ in store.rows()} == set(evidence)
    store.close(None)


def test_procedures_take_fewer_tokens_than_episodes_or_the_whole_history(cli):
    sizes = [
        cli("team", "helpdesk", *RULES, "--recall", mode, "--out", mode).json["memory_tokens"]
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


def test_without_memory_no_prompt_depends_on_the_hidden_rules(cli, server, monkeypatch):
    def prompts(out):
        server.requests.clear()
        cli(
            "team",
            "helpdesk",
            "--base-url",
            server.url,
            "--memory",
            "none",
            "--count",
            12,
            "--out",
            out,
        )
        return [request["messages"] for request in server.requests]

    before, others = prompts("a"), helpdesk.rules(1)
    monkeypatch.setattr(helpdesk, "rules", lambda seed: others)
    assert prompts("b") == before and len(before) > 6
    assert rounds("a") != rounds("b")


def test_a_budget_stops_it_and_resuming_pays_for_nothing_twice(cli, server):
    command = (
        "team",
        "helpdesk",
        "--base-url",
        server.url,
        *LEXICAL,
        "--count",
        18,
        "--baseline",
        "--json",
    )
    whole = cli(*command, "--out", "whole").json
    paid = len(server.requests)
    for cap in (0, 4, 11):
        assert "--max-calls" in cli(*command, "--out", "parts", "--max-calls", cap, expect=3).err
        assert len(server.requests) == paid + cap
    parts = cli(*command, "--out", "parts").json
    assert parts | {"files": 0} == whole | {"files": 0} and rounds("parts") == rounds("whole")
    assert cli(*command, "--out", "parts").json == parts
    assert len(server.requests) == 2 * paid == 2 * whole["model"]["calls"]


@pytest.mark.parametrize(
    ("topology", "shared"),
    [("local", set()), ("hybrid", {"procedure"}), ("shared", {"lesson", "procedure"})],
)
def test_no_prompt_holds_what_the_topology_keeps_private(cli, server, topology, shared):
    tasks = write(benchmark_task("coding", number) for number in range(6))
    options = ("--memory", topology, "--consolidate-every", 3, "--out", "team")
    cli("team", tasks, "--base-url", server.url, *LEXICAL, *options)
    authors = {}
    for done in rounds("team"):
        authors |= {episode["lesson"]: episode["agent"] for episode in done["episodes"]}
        authors |= {d["procedure"]["strategy"]: d["procedure"]["agent"] for d in done["drawn"]}
    own, crossed = set(), set()
    for prompt in (prompt_of(r) for r in server.requests if kind_of(r) == "write"):
        reader = "agent" + re.findall(r"I am expert (\d)", prompt)[0]
        for text, author in authors.items():
            if text in prompt:
                (own if author == reader else crossed).add(text.split()[-2])
    assert crossed == shared and own


@pytest.mark.parametrize("scenario", ["coding", "research"])
def test_a_benchmark_task_is_judged_and_its_code_is_kept_whole_and_never_run(cli, server, scenario):
    tasks = write([benchmark_task(scenario)])
    report = cli("team", tasks, "--base-url", server.url, *LEXICAL, "--out", "team", "--json").json
    assert (report["ts"], report["cs"], report["aas"], report["cma"]) == (100, 37.5, 68.75, None)
    (done,) = rounds("team")
    assert [turn["role"] for turn in done["turns"]] == ["planner", "adviser", "solver", "reviewer"]
    assert done["turns"][-1]["text"] == CODE and not Path("ran").exists()
    assert [episode["credit"] for episode in done["episodes"]] == [50, 100, 100, 100]


def test_another_model_can_judge(cli, server):
    tasks = write([{"task": "Describe a cloud.", "criteria": ["imagery"]}])
    judge = ("--judge-url", server.url, "--judge-model", "critic")
    report = cli("team", tasks, *RULES, *LEXICAL, *judge, "--out", "team").json
    assert (report["judge"], report["tokens"], report["ts"]) == ("critic", 0, 100)
    assert {(kind_of(r), r["model"]) for r in server.requests[1:]} == {("rate", "critic")}


def test_own_tasks_exact_and_by_choice(cli, server):
    rows = [
        {"id": "sum", "task": "2+2?", "answer": 4.0},
        {"id": "other", "question": "2+3?", "answer": ["5", "five"]},
        {"id": "letter", "task": "A colour?", "choices": ["red", "dog"], "answer": "A"},
        {"id": "text", "task": "A pet?", "choices": {"x": "red", "y": "dog"}, "answer": "dog"},
    ]
    options = ("--in-order", "--memory", "none", "--json", "--out", "team")
    report = cli("team", write(rows), "--base-url", server.url, *options).json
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
    scores = cli("team", tasks, *RULES, *LEXICAL, *options).json["curves"]["score"]
    assert scores[0] == 0 and scores[-4:] == [100] * 4


@pytest.mark.parametrize(
    ("rows", "options", "said"),
    [
        ([benchmark_task("database")], (), "live PostgreSQL"),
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
    command = ("team", "helpdesk", *RULES, *LEXICAL, "--count", 3)
    cli(*command, "--out", "team")
    assert "differs in seed" in cli(*command, "--out", "team", "--seed", 1, expect=2).err
    assert "other than a team" in cli(*command, "--out", ".", expect=2).err
    opened_up = ("--experience", "team", "--memory", "shared", "--out", "later")
    assert "is local" in cli(*command, *opened_up, expect=2).err
    assert cli(*command, "--out", "team", "--count", 5).json["tasks"] == 5


def test_a_sweep_compares_every_team_with_no_memory_and_resumes(cli):
    Path("sweep.yaml").write_text(
        "tasks: helpdesk\ncount: 10\nsettings: {mind: rules}\nsize: [1, 3]\nmemory: shared\n"
        "consolidate_every: [2, 20]\n"
    )
    result = cli("experiment", "sweep.yaml", "--json").json
    cells = [(c["size"], c["memory"], c["consolidate_every"]) for c in result["cells"]]
    assert cells == [
        (s, *m) for s in (1, 3) for m in [("none", None), ("shared", 2), ("shared", 20)]
    ]
    alone = ("--count", 10, "--memory", "shared", "--consolidate-every", 20, "--out", "alone")
    single = cli("team", "helpdesk", *RULES, *alone).json
    assert (result["cells"][-1]["aas"], result["cells"][-1]["cma"]) == (
        single["aas"],
        single["cma"],
    )
    assert Path("runs/sweep/size-against-time.png").stat().st_size > 10_000
    assert cli("experiment", "sweep.yaml", "--json").json == result
    Path("bad.yaml").write_text("tasks: helpdesk\nsizes: [1]\n")
    assert (
        "line 2: sizes: is not a key here. Did you mean 'size'?"
        in cli("experiment", "bad.yaml", expect=2).err
    )
