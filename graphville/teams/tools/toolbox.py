"""A task's tools, behind the journal: a call that was recorded is never made again."""

import asyncio
import json
import sqlite3
from collections.abc import Sequence

from graphville.teams.tools.tool import Tool, ToolCall


class Toolbox:
    def __init__(self, tools: Sequence[Tool], db: sqlite3.Connection, seconds: float) -> None:
        self.descriptions = [tool.description for tool in tools]
        self._tools = {tool.name: tool for tool in tools}
        self._db, self._seconds = db, seconds
        db.execute("CREATE TABLE IF NOT EXISTS tool_calls (key TEXT PRIMARY KEY, data TEXT)")

    async def call(self, name: str, arguments: str, *when: object) -> ToolCall:
        """`when` tells this call from the same call by another member or in another round."""
        key = json.dumps([*when, name, arguments])
        if row := self._db.execute("SELECT data FROM tool_calls WHERE key = ?", [key]).fetchone():
            return ToolCall.model_validate_json(row[0])
        tool = self._tools[name]
        if tool.prepare:
            await tool.prepare()
        recording = asyncio.create_task(self._record(key, tool, arguments))
        try:
            return await asyncio.shield(recording)
        except asyncio.CancelledError:
            # The tool has begun, so its result must reach the journal before the run stops.
            await recording
            raise

    async def _record(self, key: str, tool: Tool, arguments: str) -> ToolCall:
        call = await tool.call(arguments, self._seconds)
        self._db.execute("INSERT INTO tool_calls VALUES (?, ?)", [key, call.model_dump_json()])
        return call
