"""The tool of the database tasks: one read-only query, with limits on its time and its rows."""

from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from graphville.errors import RunStopped
from graphville.teams.tasks.task import Database
from graphville.teams.tools.tool import LONGEST_RESULT, Tool, ToolError, as_tool
from graphville.text.words import one_line

if TYPE_CHECKING:
    from graphville.teams.database.environment import Environment

NAME, MOST_ROWS = "sql", 200
# The same for every task. It holds no timing, so it gives the same rows on every machine.
EXAMPLE = (
    "SELECT calls, rows, left(query, 40) FROM pg_stat_statements ORDER BY 1 DESC, 2 DESC, 3 LIMIT 6"
)


def sql_tool(environment: "Environment", database: Database) -> Tool:
    def sql(query: Annotated[str, Field(examples=[EXAMPLE])]) -> str:
        """Runs one read-only PostgreSQL query. Long results are cut, so ask for few rows and
        columns. The main columns of the statistics views:
        pg_stat_statements(query, calls, rows, mean_exec_time),
        pg_locks(locktype, mode, granted),
        pg_indexes(schemaname, tablename, indexdef),
        pg_stat_user_indexes(relname, indexrelname, idx_scan),
        pg_stat_user_tables(relname, n_tup_ins, n_tup_upd, n_tup_del, n_dead_tup, seq_tup_read)."""
        return run_query(environment.reader(), query)

    return replace(as_tool(sql), prepare=partial(environment.build, database))


def run_query(address: str, query: str) -> str:
    """Each query has a connection of its own, so nothing that it sets outlasts it."""
    import psycopg
    from psycopg.adapt import AdaptersMap
    from psycopg.types.string import TextLoader

    # Every value stays the text that the server sent.
    as_text = AdaptersMap()
    as_text.register_loader(0, TextLoader)
    try:
        connection = psycopg.connect(address, context=as_text)
    except psycopg.OperationalError as error:
        raise RunStopped(f"The private PostgreSQL has stopped: {one_line(str(error))}") from None
    connection.read_only = True
    lines: list[str] = []
    try:
        # `stream` takes a single statement, and gives its rows one at a time.
        with closing(connection), closing(connection.cursor()) as cursor:
            with closing(cursor.stream(query.encode())) as rows:  # type: ignore[type-var]
                for row in rows:
                    lines = lines or [" | ".join(c.name for c in cursor.description or ())]
                    lines.append(" | ".join("NULL" if value is None else value for value in row))
                    _check_size(lines)
            return "\n".join(map(one_line, lines)) or "No rows."
    except psycopg.Error as error:
        parts = (error.diag.message_primary or str(error), error.diag.message_hint)
        raise ToolError(". ".join(filter(None, parts))) from None


def _check_size(lines: list[str]) -> None:
    if len(lines) - 1 > MOST_ROWS or sum(map(len, lines)) > LONGEST_RESULT:
        raise ToolError(
            f"The result is over the limit of {MOST_ROWS} rows or {LONGEST_RESULT:,} characters. "
            "Use LIMIT, and ask for fewer columns."
        )
