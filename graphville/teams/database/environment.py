"""A run's PostgreSQL: started when first needed, and holding one task's database at a time."""

import asyncio
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path

from graphville.errors import InputError, RunStopped
from graphville.teams.database.faults import WORKLOADS, Script, Workload
from graphville.teams.database.server import SUPERUSER, private_server
from graphville.teams.tasks.task import Database
from graphville.text.words import one_line

# The owner runs the task's own SQL, and has no more rights than an application would.
DATABASE, OWNER, READER = "app", "app", "analyst"
QUERY_SECONDS, SETUP_SECONDS = 3, 60
_ONCE = (
    # Only the application's statements are evidence.
    f"ALTER ROLE {SUPERUSER} SET pg_stat_statements.track = none",
    f"CREATE ROLE {OWNER} LOGIN",
    f"CREATE ROLE {READER} LOGIN IN ROLE pg_read_all_stats",
    f"ALTER ROLE {READER} SET pg_stat_statements.track = none",
    f"ALTER ROLE {READER} SET default_transaction_read_only = on",
    f"ALTER ROLE {READER} SET statement_timeout = '{QUERY_SECONDS}s'",
    "CREATE EXTENSION pg_stat_statements",
    # A procedural block could catch its own time-out.
    "REVOKE USAGE ON LANGUAGE plpgsql FROM PUBLIC",
    f"GRANT USAGE ON LANGUAGE plpgsql TO {OWNER}",
    f"ALTER DEFAULT PRIVILEGES FOR ROLE {OWNER} GRANT SELECT ON TABLES TO {READER}",
    f"ALTER DEFAULT PRIVILEGES FOR ROLE {OWNER} GRANT USAGE ON SCHEMAS TO {READER}",
)
_FOR_EACH_TASK = (
    f"DROP DATABASE IF EXISTS {DATABASE} WITH (FORCE)",
    f"CREATE DATABASE {DATABASE} OWNER {OWNER}",
)
# A connection hands in its counts of rows and scans as it ends.
_UNTIL_COUNTED = f"""DO $$ BEGIN
    WHILE EXISTS (SELECT FROM pg_stat_activity WHERE usename = '{OWNER}') LOOP
        PERFORM pg_sleep(0.01), pg_stat_clear_snapshot();
    END LOOP;
END $$"""


class Environment:
    def __init__(self) -> None:
        self._stack = AsyncExitStack()
        self._socket: Path | None = None
        self._built: Database | None = None

    async def build(self, database: Database) -> None:
        """Makes the schema and causes the faults, unless this database is the one that stands."""
        if database is self._built:
            return
        import psycopg

        self._built = None
        try:
            await self._start()
            async with asyncio.timeout(SETUP_SECONDS):
                await self._build(database)
        except* (psycopg.Error, TimeoutError) as errors:
            cause = one_line(str(errors.exceptions[0])) or f"it took over {SETUP_SECONDS} s"
            problem = f"The database of task {database.task} could not be set up: {cause}"
            if errors.subgroup((psycopg.OperationalError, TimeoutError)):
                raise RunStopped(problem) from None
            raise InputError(f"{problem}\nCorrect the task's environment.init_sql.") from None
        self._built = database

    def reader(self) -> str:
        """The address at which members query."""
        return self._address(READER, DATABASE)

    async def close(self) -> None:
        await self._stack.aclose()

    async def _start(self) -> None:
        if self._socket is None:
            self._socket = await self._stack.enter_async_context(private_server())
            await self._run(SUPERUSER, "template1", _ONCE)

    async def _build(self, database: Database) -> None:
        as_owner = partial(self._run, OWNER, DATABASE)
        await self._run(SUPERUSER, "postgres", _FOR_EACH_TASK)
        await self._run(SUPERUSER, DATABASE, ["SELECT pg_stat_statements_reset()"])
        await as_owner([database.init_sql])
        for fault in database.faults:
            await WORKLOADS[fault.anomaly](Workload(fault, as_owner))
        await self._run(SUPERUSER, DATABASE, [_UNTIL_COUNTED])

    async def _run(self, role: str, database: str, script: Script) -> None:
        import psycopg

        async with await psycopg.AsyncConnection.connect(
            self._address(role, database), autocommit=True, prepare_threshold=None
        ) as connection:
            for step in script:
                if isinstance(step, str):
                    await connection.execute(step.encode())
                else:
                    await asyncio.sleep(step)

    def _address(self, role: str, database: str) -> str:
        """Whole, so that no PG... variable of the user's can lead to another server."""
        from psycopg.conninfo import make_conninfo

        return make_conninfo(
            host=str(self._socket), hostaddr="", port=5432, user=role, dbname=database, options="",
            client_encoding="UTF8", gssencmode="disable", target_session_attrs="any",
        )  # fmt: skip
