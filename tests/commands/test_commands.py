import json
import socket
from pathlib import Path
from xml.etree import ElementTree

import pytest

from benchmarks import scripted
from graphville.lab.estimate import cautions
from graphville.questions import QUESTIONS
from graphville.runs.starting import set_up
from graphville.scenario.reader import TOWNS, load_scenario


def test_a_run_tells_its_story_and_what_to_try_next(cli):
    out = cli("run", "--mind", "rules").out
    for passage in (
        "plans the day",
        "breaks down",
        "poetry night",
        "is on fire",
        "thanks to",
        "reflects",
        "no language model",
        "graphville view runs/cafe-1",
    ):
        assert passage in out
    assert "runs/cafe-2" in cli("run", "--mind", "rules", "--hours", 0.01).out


def test_the_report_has_its_keys(cli, cafe):
    report = cli("report", cafe, "--json").json
    assert (report["mind"], report["profile"], report["residents"]) == ("rules", "thrifty", 3)
    assert (report["start"], report["now"]) == ("2023-02-13 08:00", "2023-02-14 22:00")
    assert min(report["memories"][kind] for kind in ("observation", "reflection", "plan")) > 0
    assert report["utterances"] > report["conversations"] > 0 < report["rejected_proposals"]
    usage = {"calls": 0, "prompt_tokens": 0, "completion_tokens": 0, "cost_usd": 0, "fallbacks": 0}
    assert report["model"].items() >= usage.items()


def test_start_stride_and_fractional_hours(cli):
    report = cli(
        "run",
        "--mind",
        "rules",
        "--start",
        "2023-02-13 12:00",
        "--stride",
        15,
        "--hours",
        0.3,
        "--json",
    )
    assert report.json["now"] == "2023-02-13 12:30"
    assert "will not happen" in report.err


def test_a_settings_file_is_obeyed_and_flags_win(cli):
    Path("s.yaml").write_text("mind: rules\nseed: 4\nreflection: {threshold: 9999}")
    report = cli("run", "--settings", "s.yaml", "--seed", 5, "--json").json
    assert (report["mind"], report["seed"], report["reflections"]) == ("rules", 5, 0)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run --mind openai", "OPENAI_API_KEY is not set"),
        ("run --mind magic", "'embedded', 'openai' or 'rules'"),
        ("run smalville", "Did you mean 'smallville'"),
        ("run --mind rules --hours 0", "--hours"),
        ("run --mind rules --hours nan", "--hours"),
        ("run --mind rules --stride 0", "stride"),
        ("run --mind rules --start soon", "2023-02-13 14:00"),
        ("run --mind rules --out mine", "not empty"),
        ("run --mind rules --out mine/notes", "is a file"),
        ("run --base-url localhost:11434", "http://"),
        ("run --base-url http://me:secret@localhost/v1", "may hold no key"),
        ("run --settings mine/notes", "Did you mean 'decay'"),
        ("report mine", "There is no run"),
        ("resume nowhere", "There is no run"),
        ("graph --resident Ann", "needs a run"),
    ],
)
def test_bad_input_gets_a_short_message_and_nothing_is_written(cli, tmp_path, arguments, message):
    Path("mine").mkdir()
    Path("mine/notes").write_text("retrieval: {decy: 1}")
    result = cli(*arguments.split(), expect=2)
    assert message in result.err
    assert len(result.err) < 300
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["mine", "notes"]


def test_an_unreachable_endpoint_is_named(cli):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}/v1"
        assert f"Cannot reach {url}" in cli("run", "--base-url", url, expect=2).err
    assert not Path("runs").exists()


def test_markup_and_control_codes_stay_text(cli):
    name = "[bold]<b>Klaus</b> & Co"
    town = (
        (TOWNS / "cafe.yaml")
        .read_text("utf-8")
        .replace("name: Klaus Mueller", f'name: "{name}\\e"')
    )
    Path("town.yaml").write_text(town, "utf-8")
    out = cli("run", "town.yaml", "--mind", "rules", "--hours", 0.1, "--out", "run").out
    assert f"{name} plans the day" in out
    assert "\x1b" not in out
    drawing = ElementTree.fromstring(cli("graph", "run", "--resident", name, "--format", "svg").out)
    assert f"{name} (rules mind)" in "".join(drawing.itertext())


def test_the_graph_has_the_papers_nodes_and_counts_that_add_up(cli, cafe):
    drawn = cli("graph").out
    for edge in (
        'retrieve -.->|"much to mull"| reflect',
        'react -.->|"change course"| plan',
        'react -.->|"open a talk"| converse',
    ):
        assert edge in drawn
    taken = cli("graph", cafe, "--resident", "maria", "--json").json["taken"]
    assert len(taken) >= 12
    for node in ("perceive", "retrieve", "reflect", "plan", "react", "converse"):
        entered, left = (sum(e["count"] for e in taken if e[end] == node) for end in ("to", "from"))
        assert entered == left > 0


def test_only_a_long_run_is_warned_of():
    assert "will take hours" in cautions(set_up(load_scenario("smallville")))[0]
    assert cautions(set_up(load_scenario("cafe"))) == []
    herding = TOWNS.parents[1] / "lab/experiments/studies/towns/herding.yaml"
    assert cautions(set_up(load_scenario(herding))) == []


def test_an_estimate_counts_calls_and_makes_none(cli, server):
    flags = ("--base-url", server.url, "--prices", "1,2", "--json")
    estimate = cli("estimate", *flags).json
    assert server.requests == []
    assert estimate["cost_usd"] == pytest.approx(
        (estimate["prompt_tokens"] + 2 * estimate["completion_tokens"]) / 1e6
    )
    assert 0.5 < estimate["calls"] / cli("run", *flags).json["model"]["calls"] < 2


def test_the_doctor_sees_that_an_embedder_knows_meaning(cli, sentence_embedder):
    assert cli("doctor", "--mind", "rules", "--json").json["embedder"]["knows_meaning"]


def test_the_doctor_tells_right_from_wrong_and_dead_from_alive(cli, server):
    def repeating_its_facts(request):
        if scripted.kind_of(request) != "summary":
            return scripted.sound(request)
        return scripted.completion(json.dumps({"summary": request["messages"][-1]["content"]}))

    server.script = repeating_its_facts
    kinds = cli("doctor", "--base-url", server.url, "--json").json["models"][0]["questions"]
    assert kinds.keys() == {question.kind for question in QUESTIONS} - {"details"}
    assert (kinds["summary"]["verdict"], kinds["locate"]["verdict"]) == ("trust", "use the rule")
    assert "locate: rule" in cli("doctor", "--base-url", server.url).out
    server.script = scripted.FAULTS["refusal"]
    assert "unusable" in cli("doctor", "--base-url", server.url, expect=2).out


def test_control_codes_in_a_message_do_not_reach_the_terminal(cli):
    assert "called 'to wn'" in cli("run", "to\x1bwn", expect=2).err
