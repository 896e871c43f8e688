"""Keeps the Chroma store in step with the log, and reads memory back from either."""

from datetime import datetime

from graphville.memory.evidence import Evidence
from graphville.memory.records import Embed, Memory, Utterance
from graphville.memory.store import Row, Store
from graphville.progress import Progress
from graphville.runs.records import TickRecord
from graphville.runs.storage.log import EVERY_TICK, RunLog

STORE_NAME = "chroma"
# Chroma costs far less by the row in large batches, and the log has everything meanwhile.
TICKS_A_BATCH, ROWS_A_BATCH = 12, 5000


class ChromaSync:
    def __init__(self, log: RunLog, embed: Embed, progress: Progress) -> None:
        self._log = log
        self._embed = embed
        self._store = Store(log.folder / STORE_NAME, log.digest())
        self._new: list[Memory] = []
        self._accessed: dict[str, datetime] = {}
        self._digest: str | None = None
        if not self._store.intact and log.ticks:
            progress.note("Rebuilding the Chroma store from the run log.")
            try:
                self._store.add(rows_in(log, embed, before=log.ticks))
            except BaseException:
                self._store.close(None)
                raise
        self._digest = log.digest()

    def rows(self) -> list[Row]:
        return self._store.rows()

    def follow(self, record: TickRecord) -> None:
        self._new += record.history.memories
        at, steps = self._log.setup.clock.at, record.history.steps
        self._accessed |= {memory: at(step.began) for step in steps for memory in step.accessed}
        self._digest = record.digest
        if (record.tick + 1) % TICKS_A_BATCH == 0 or len(self._new) >= ROWS_A_BATCH:
            self._catch_up()

    def close(self) -> None:
        try:
            if self._digest is not None:
                self._catch_up()
        finally:
            self._store.close(self._digest)

    def _catch_up(self) -> None:
        digest, self._digest = self._digest, None
        vectors = self._embed([memory.text for memory in self._new])
        accessed = [self._accessed.pop(memory.id, memory.created) for memory in self._new]
        self._store.add(list(zip(self._new, vectors, accessed, strict=True)))
        self._store.touch(self._accessed)
        self._new, self._accessed, self._digest = [], {}, digest


def rows_in(
    log: RunLog, embed: Embed, resident: str | None = None, before: int = EVERY_TICK
) -> list[Row]:
    memories, accessed = (
        list(log.memories(resident, before=before)),
        log.last_accesses(resident, before),
    )
    vectors = embed([memory.text for memory in memories])
    return [(m, v, accessed.get(m.id, m.created)) for m, v in zip(memories, vectors, strict=True)]


def utterances_in(log: RunLog, before: int = EVERY_TICK) -> list[Utterance]:
    events = log.events("utterance", "message", before=before)
    return [Utterance.model_validate(event.data) for _, event in events]


def evidence_in(log: RunLog, before: int = EVERY_TICK) -> Evidence:
    evidence = Evidence()
    for _, event in log.events("intervention", "meeting", before=before):
        evidence.add_intervention(event.data["id"])
    for _, event in log.events("deal", before=before):
        evidence.add_deal(event.data["id"], event.data["because"])
    evidence.add([*log.memories(before=before), *utterances_in(log, before)])
    return evidence
