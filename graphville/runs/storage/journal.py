"""The journal's tables in the run log."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import astuple

import numpy as np

from graphville.errors import InputError, RunStopped
from graphville.minds.budget import Cost
from graphville.minds.journal import Call, Chat
from graphville.minds.question import Vectors
from graphville.runs.storage.log import RunLog
from graphville.settings import Prices


class LogJournal:
    """Over a log opened for reading, it serves what is there and keeps nothing new."""

    def __init__(self, log: RunLog, write: bool = False) -> None:
        self._log, self._db, self._write = log, log.db, write
        self._unsaved: dict[str, Vectors] = {}
        self._inherits = write and bool(self._db.execute("SELECT 1 FROM inherited").fetchone())

    def calls(self, key: str) -> list[Call]:
        rows = self._db.execute(
            "SELECT * FROM calls WHERE key = ? ORDER BY attempt", [key]
        ).fetchall()
        if not rows and self._inherits:
            query = "INSERT INTO calls SELECT * FROM inherited WHERE key = ? RETURNING *"
            rows = sorted(self._db.execute(query, [key]))
        return [Call(*row) for row in rows]

    def last_tick(self) -> int:
        """The latest in which anything was asked, here or by a fork's parent."""
        latest = "SELECT max(tick) AS tick FROM calls UNION SELECT max(tick) FROM inherited"
        return int(
            self._db.execute(f"SELECT coalesce(max(tick), -1) FROM ({latest})").fetchone()[0]
        )

    def all_calls(self) -> Iterator[Call]:
        return (Call(*row) for row in self._db.execute("SELECT * FROM calls ORDER BY tick, rowid"))

    def probes(self) -> list[Call]:
        """What the run has found out about its servers."""
        query = "SELECT * FROM calls WHERE kind = 'probe' AND outcome = 'ok'"
        return [Call(*row) for row in self._db.execute(query)]

    def record(self, call: Call, chat: Chat = ()) -> None:
        row = astuple(call)
        with self._log.transaction():
            self._db.execute(f"INSERT INTO calls VALUES ({', '.join('?' * len(row))})", row)
            if chat:
                self._keep_chat(call, chat)

    def chat(self, key: str, attempt: int, prompt: str) -> Chat | None:
        """Every message of a call. A call that 0.1.0 made has only its prompt, and gives None."""
        if kept := self._log.get(f"chat {key} {attempt}"):
            return [*self._log.get(kept["opening"]), ("user", prompt), *kept["correction"]]
        return None

    def _keep_chat(self, call: Call, chat: Chat) -> None:
        """Many calls open with the same instruction and examples, which are stored once."""
        at = max(n for n, message in enumerate(chat) if message == ("user", call.prompt))
        opening = json.dumps(chat[:at], ensure_ascii=False)
        name = f"opening {hashlib.sha256(opening.encode()).hexdigest()[:16]}"
        own = json.dumps({"opening": name, "correction": chat[at + 1 :]})
        self._db.execute("INSERT OR IGNORE INTO meta VALUES (?, ?)", [name, opening])
        row = [f"chat {call.key} {call.attempt}", own]
        self._db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", row)

    def price(self, model: str, prices: Prices) -> float:
        if not self._write:
            return 0.0
        before = self.spent().usd
        for table in ("calls", "inherited"):
            self._db.execute(
                f"UPDATE {table} SET cost_usd = prompt_tokens * ? + completion_tokens * ? "
                "WHERE model = ? AND cost_usd IS NULL",
                [prices.of(1, 0), prices.of(0, 1), model],
            )
        return self.spent().usd - before

    def forgive(self, tick: int) -> None:
        """Voids a tick's unusable replies, so that their questions are asked again."""
        which = "tick = ? AND outcome IN ('retry', 'fallback')"
        self._db.execute(f"UPDATE calls SET outcome = 'void' WHERE {which}", [tick])

    def spent(self) -> Cost:
        query = (
            "SELECT count(*), total(prompt_tokens + completion_tokens), total(cost_usd) FROM calls"
        )
        calls, tokens, usd = self._db.execute(query).fetchone()
        return Cost(calls, int(tokens), usd)

    def vector(self, text: str) -> Vectors | None:
        if text in self._unsaved:
            return self._unsaved[text]
        row = self._db.execute("SELECT vector FROM vectors WHERE text = ?", [text]).fetchone()
        return np.frombuffer(row[0], "<f4") if row else None

    def record_vectors(self, vectors: dict[str, Vectors], paid: bool) -> None:
        if paid:
            self._check_width(vectors)
        if self._write:
            self._unsaved |= vectors
            if paid:
                with self._log.transaction():
                    self.save_vectors()

    def save_vectors(self) -> None:
        rows = [(text, vector.astype("<f4").tobytes()) for text, vector in self._unsaved.items()]
        self._db.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
        self._unsaved = {}

    def _check_width(self, vectors: dict[str, Vectors]) -> None:
        """A server may be given another model under the same name."""
        stored = self._db.execute("SELECT length(vector) / 4 FROM vectors LIMIT 1").fetchone()
        for vector in vectors.values():
            if stored and len(vector) != stored[0]:
                raise (RunStopped if self._write else InputError)(
                    f"The embedder now gives vectors of {len(vector)} numbers, but this run's have "
                    f"{stored[0]}. Point --embedder-url at the model that the run began with."
                )
