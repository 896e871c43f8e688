"""The database tasks, on a real PostgreSQL that the product starts."""

import asyncio
import os
import re
from pathlib import Path

import pytest

from graphville.errors import InputError
from graphville.teams.database import server
from graphville.teams.database.environment import Environment
from graphville.teams.tasks.task import Database, Fault
from graphville.teams.tools.sql import EXAMPLE, sql_tool
from tests.teams.helpers import (
    LABELS,
    RULES,
    SCHEMA,
    database_task,
    prompt_of,
    prompts,
    rounds,
    write,
)

_STATEMENTS = "SELECT count(*) > 0 FROM pg_stat_statements WHERE"
TELLING = {
    "INSERT_LARGE_DATA": f"{_STATEMENTS} query LIKE 'INSERT%' AND calls > 50 AND rows / calls = 100",
    "LOCK_CONTENTION": f"{_STATEMENTS} query LIKE 'UPDATE%' AND calls > 5 AND max_exec_time > 4",
    "VACUUM": f"{_STATEMENTS} query LIKE 'VACUUM%' AND calls > 5",
    "REDUNDANT_INDEX": f"{_STATEMENTS} query LIKE 'CREATE INDEX%'",
    "FETCH_LARGE_DATA": f"{_STATEMENTS} query LIKE 'SELECT%' AND calls > 50 AND rows / calls = 100",
}
HEALTHY = Database("1", SCHEMA, ())


@pytest.fixture(scope="module")
def query():
    """Calls the members' tool. All of these tests share one server."""

    async def call(database, text):
        tool = sql_tool(environment, database)
        await tool.prepare()
        return await tool.call(text, 30)

    with asyncio.Runner() as runner:
        environment = Environment()
        yield lambda database, text: runner.run(call(database, text))
        runner.run(environment.close())


def found(query, database):
    return {
        label for label, text in TELLING.items() if query(database, text).result.split()[-1] == "t"
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    "causes", [(), *zip(LABELS), ("LOCK_CONTENTION", "REDUNDANT_INDEX")], ids=str
)
def test_each_fault_leaves_the_traces_that_it_leaves_in_the_benchmark(query, causes):
    database = Database("1", SCHEMA, tuple(Fault(anomaly=cause) for cause in causes))
    # The workload for redundant indexes is that for lock contention, with indexes.
    implied = {"LOCK_CONTENTION"} if "REDUNDANT_INDEX" in causes else set()
    assert found(query, database) == {*causes, *implied}
    names = query(
        database, "SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace"
    ).result
    assert "table1" not in names
    assert "boats" in names and not any(
        word in names.upper() for label in LABELS for word in label.split("_")
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("DROP TABLE boats", "read-only"),
        ("COMMIT; DROP TABLE boats", "multiple commands"),
        ("SELECT nextval('boats_id_seq')", "permission denied"),
        ("COPY boats TO PROGRAM 'true'", "pg_execute_server_program"),
        ("COPY boats TO STDOUT", "COPY"),
        ("SELECT pg_read_file('PG_VERSION')", "permission denied"),
        ("SELECT pg_stat_statements_reset()", "permission denied"),
        ("SELECT set_config('statement_timeout', '0', false), pg_sleep(60)", "statement timeout"),
        ("DO $$ BEGIN END $$", "permission denied"),
        ("SELECT generate_series(1, 1000000000)", "over the limit"),
        ("SELECT repeat('x', 1000000)", "over the limit"),
        ("SELECT repeat('x', 1000000000)", "out of memory"),
        ("SELEC 1", "syntax error"),
        ("", "query: Field required"),
    ],
)
def test_a_harmful_query_harms_nothing_and_is_an_error(query, text, said):
    before = query(HEALTHY, EXAMPLE)
    call = query(HEALTHY, text)
    assert call.failed and said in call.result
    assert query(HEALTHY, "SELECT name, NULL AS n FROM boats WHERE name LIKE '%' ORDER BY id;").result == "name | n\nGull | NULL\nSøren | NULL"  # fmt: skip
    assert query(HEALTHY, EXAMPLE) == before


@pytest.mark.slow
def test_the_server_is_private_and_a_tasks_own_sql_has_no_special_rights(query, monkeypatch):
    monkeypatch.setenv("PGOPTIONS", "-c statement_timeout=0")
    settings = (
        "SELECT current_setting('listen_addresses') = '', current_setting('statement_timeout')"
    )
    assert query(HEALTHY, settings).result.endswith("t | 3s")
    with pytest.raises(InputError, match=r"task 7 could not be set up: permission denied"):
        query(Database("7", "SELECT pg_read_file('PG_VERSION')", ()), "SELECT 1")


@pytest.mark.slow
def test_the_rules_mind_answers_from_query_results_and_not_from_the_labels(cli):
    mislabelled = database_task("VACUUM") | {"task": database_task("FETCH_LARGE_DATA")["task"]}
    tasks = write([database_task("VACUUM"), database_task("INSERT_LARGE_DATA"), mislabelled])
    report = cli("team", tasks, *RULES, "--in-order", "--memory", "none", "--out", "team").json
    assert (report["curves"]["score"], report["chance"], report["tool_errors"]) == (
        [100, 100, 0],
        40,
        0,
    )
    assert rounds("team")[2]["turns"][-1]["text"].startswith("VACUUM")


@pytest.mark.slow
def test_until_a_member_reads_the_evidence_no_prompt_depends_on_the_fault(cli, model):
    tasks = write([database_task("VACUUM"), database_task("FETCH_LARGE_DATA")])
    options = ("--memory", "none", "--size", 2, "--rounds", 1, "--json")
    report = cli("team", tasks, "--base-url", model.url, *options).json
    asked = [prompt_of(request) for request in model.requests[1:]]
    assert asked[:7] == asked[7:] and report["tool_errors"] == 4 and "syntax error" in asked[2]


@pytest.mark.slow
def test_each_column_in_the_tools_description_exists(query):
    views = re.findall(r"(pg_\w+)\((.*?)\)", sql_tool(Environment(), HEALTHY).description.purpose)
    assert views
    for view, columns in views:
        assert not query(HEALTHY, f"SELECT {columns} FROM {view} LIMIT 1").failed


@pytest.mark.slow
@pytest.mark.parametrize(
    ("size", "parts"), [(1, [""]), (3, ["14", "2", "3"]), (5, ["1", "2", "3", "4", "1"])]
)
def test_a_smaller_team_shares_out_the_profiles(cli, model, size, parts):
    options = ("--memory", "none", "--size", size, "--rounds", 1)
    cli("team", write([database_task("VACUUM")]), "--base-url", model.url, *options)
    first_round = prompts(model, "use_tool")[:size]
    assert ["".join(re.findall(r"expert (\d)", each)) for each in first_round] == parts


def test_without_postgresql_it_says_how_to_install_it(cli, monkeypatch):
    monkeypatch.setenv("PATH", os.devnull)
    monkeypatch.setattr(server, "USUAL_FOLDERS", ())
    error = cli("team", write([database_task("VACUUM")]), *RULES, "--out", "team", expect=2).err
    assert "apt-get install postgresql" in error and not Path("team").exists()
