"""A workload for each fault of MultiAgentBench. Each does a fixed amount of real work on a scratch
table, which is the benchmark's in shape and far smaller in size."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from dataclasses import dataclass
from typing import Any

from graphville.teams.tasks.task import Fault

MOST_CONNECTIONS, MOST_ROWS, MOST_COLUMNS, WIDEST_COLUMN = 10, 2_000, 20, 100
# Statements, and between them seconds to wait.
Script = Sequence[str | float]


@dataclass(frozen=True)
class Workload:
    """`run` plays a script on a new connection."""

    fault: Fault
    table: str
    run: Callable[[Script], Coroutine[Any, Any, None]]

    @property
    def rows(self) -> int:
        return min(self.fault.nrow, MOST_ROWS)

    @property
    def columns(self) -> list[str]:
        return [f"name{number}" for number in range(min(self.fault.ncolumn, MOST_COLUMNS))]

    @property
    def create(self) -> str:
        columns = ", ".join(f"{name} varchar({self._width})" for name in self.columns)
        return f"CREATE TABLE {self.table} (id int, {columns})"

    @property
    def fill(self) -> str:
        values = ", ".join([f"(SELECT {self._text})"] * len(self.columns))
        return f"INSERT INTO {self.table} SELECT generate_series(1, {self.rows}), {values}"

    def update(self, row: int) -> str:
        return f"UPDATE {self.table} SET name0 = {self._text} WHERE id = {row}"

    async def run_together(self, script: Script) -> None:
        async with asyncio.TaskGroup() as group:
            for _ in range(min(self.fault.threads, MOST_CONNECTIONS)):
                group.create_task(self.run(script))

    @property
    def _width(self) -> int:
        return min(self.fault.colsize, WIDEST_COLUMN)

    @property
    def _text(self) -> str:
        return f"left(md5(random()::text), {self._width})"


async def insert_large_data(work: Workload) -> None:
    await work.run([work.create])
    await work.run_together([work.fill] * 2)


async def lock_contention(work: Workload) -> None:
    """Each transaction holds the same row for a moment, while the others wait for it."""
    await work.run([work.create, work.fill])
    await work.run_together(["BEGIN", work.update(1), 0.01, "COMMIT"] * 5)


async def redundant_index(work: Workload) -> None:
    indexes = [f"CREATE INDEX ON {work.table} ({name})" for name in ["id", *work.columns[:5]]]
    updates = [work.update(row) for row in range(1, 51)]
    await work.run([work.create, work.fill, *indexes * 3, *updates])


async def vacuum(work: Workload) -> None:
    no_autovacuum = f"ALTER TABLE {work.table} SET (autovacuum_enabled = false)"
    delete = f"DELETE FROM {work.table} WHERE id % 10 <> 0"
    vacuums = [f"VACUUM FULL {work.table}"] * 10
    await work.run([work.create, no_autovacuum, work.fill, delete, *vacuums])


async def fetch_large_data(work: Workload) -> None:
    await work.run([work.create, work.fill])
    await work.run_together([f"SELECT * FROM {work.table}"] * 3)


WORKLOADS: dict[str, Callable[[Workload], Awaitable[None]]] = {
    "INSERT_LARGE_DATA": insert_large_data,
    "LOCK_CONTENTION": lock_contention,
    "REDUNDANT_INDEX": redundant_index,
    "VACUUM": vacuum,
    "FETCH_LARGE_DATA": fetch_large_data,
}
