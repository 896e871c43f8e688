"""A workload for each fault of MultiAgentBench. Each sends the kinds of statement that the
benchmark's does, but a fixed number of them, where the benchmark goes on for a minute."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from graphville.chance import pick
from graphville.teams.tasks.task import Fault

MOST_CONNECTIONS, MOST_COLUMNS, WIDEST_COLUMN = 10, 20, 100
# The benchmark never passes a task's `nrow` on, so its tables have their default size.
TABLE, ROWS = "table1", 100
# For each connection. An update is held for a moment, or so few connections would never meet.
TRANSACTIONS, SECONDS_HELD = 40, 0.005
# Statements, and between them seconds to wait.
Script = Sequence[str | float]


@dataclass(frozen=True)
class Workload:
    """`run` plays a script on a new connection."""

    fault: Fault
    run: Callable[[Script], Coroutine[Any, Any, None]]

    @property
    def connections(self) -> int:
        return min(self.fault.threads, MOST_CONNECTIONS)

    @property
    def columns(self) -> list[str]:
        return [f"name{number}" for number in range(min(self.fault.ncolumn, MOST_COLUMNS))]

    @property
    def fill(self) -> str:
        values = ", ".join([self._text] * len(self.columns))
        return f"INSERT INTO {TABLE} SELECT generate_series(1, {ROWS}), {values}, now()"

    async def create(self, *then: str) -> None:
        columns = ", ".join(f"{name} varchar({self._width})" for name in self.columns)
        await self.run([f"CREATE TABLE {TABLE} (id int, {columns}, time timestamp)", *then])

    async def drop(self, *first: str) -> None:
        await self.run([*first, f"DROP TABLE {TABLE}"])

    async def repeat(self, statement: str) -> None:
        script = ["BEGIN", statement, "COMMIT"] * TRANSACTIONS
        await self._run_together([script] * self.connections)

    async def update(self) -> None:
        """Any column of any row, among as many rows as connections, as in the benchmark."""

        def transaction(*when: int) -> Script:
            column = pick(self.columns, "column", *when)
            row = pick(range(1, self.connections + 1), "row", *when)
            statement = f"UPDATE {TABLE} SET {column} = {self._text} WHERE id = {row}"
            return ["BEGIN", statement, SECONDS_HELD, "COMMIT"]

        await self._run_together(
            [step for turn in range(TRANSACTIONS) for step in transaction(connection, turn)]
            for connection in range(self.connections)
        )

    async def _run_together(self, scripts: Iterable[Script]) -> None:
        async with asyncio.TaskGroup() as group:
            for script in scripts:
                group.create_task(self.run(script))

    @property
    def _width(self) -> int:
        return min(self.fault.colsize, WIDEST_COLUMN)

    @property
    def _text(self) -> str:
        return f"(SELECT left(md5(random()::text), {self._width}))"


async def insert_large_data(work: Workload) -> None:
    await work.create()
    await work.repeat(work.fill)
    await work.drop()


async def lock_contention(work: Workload) -> None:
    await work.create(work.fill)
    await work.update()
    await work.drop()


async def redundant_index(work: Workload) -> None:
    indexes = {f"{TABLE}_{c}": c for c in [*work.columns[: len(work.columns) // 2], "id"]}
    await work.create(
        work.fill, *(f"CREATE INDEX {i} ON {TABLE} ({c})" for i, c in indexes.items())
    )
    await work.update()
    await work.drop(*(f"DROP INDEX {index}" for index in indexes))


async def vacuum(work: Workload) -> None:
    await work.create(f"ALTER TABLE {TABLE} SET (autovacuum_enabled = false)", work.fill)
    delete = f"DELETE FROM {TABLE} WHERE id < {ROWS * 9 // 10}"
    await work.drop(delete, *[f"VACUUM FULL {TABLE}"] * work.connections)


async def fetch_large_data(work: Workload) -> None:
    """This is the one table that the benchmark leaves standing."""
    create = "CREATE TABLE IF NOT EXISTS table2 (id int, label varchar(15), day date)"
    fill = "INSERT INTO table2 SELECT generate_series(1, 10000), 'ordinary', current_date"
    await work.run([create, *[fill] * 3])
    await work.repeat("SELECT * FROM table2 LIMIT 100")


WORKLOADS: dict[str, Callable[[Workload], Awaitable[None]]] = {
    "INSERT_LARGE_DATA": insert_large_data,
    "LOCK_CONTENTION": lock_contention,
    "REDUNDANT_INDEX": redundant_index,
    "VACUUM": vacuum,
    "FETCH_LARGE_DATA": fetch_large_data,
}
