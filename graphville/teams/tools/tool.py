"""A tool: a typed function or a LangChain tool, run with limits on its time and its result."""

import asyncio
import inspect
import json
import os
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any, get_type_hints

from langchain_core.tools import BaseTool, StructuredTool
from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo
from pydantic_core import to_json

from graphville import keys
from graphville.errors import InputError, RunStopped
from graphville.settings import OPENAI_KEY
from graphville.text.words import clip, one_line

NO_TOOL = "none"
LONGEST_RESULT, LONGEST_ERROR, LONGEST_DESCRIPTION = 20_000, 300, 1_000


class ToolError(Exception):
    """Its message goes to the member as it is."""


class ToolCall(BaseModel, frozen=True):
    """`arguments` is what the member wrote. If the call `failed`, `result` says why."""

    tool: str
    arguments: str
    result: str
    failed: bool = False

    @property
    def request(self) -> str:
        return f"{self.tool}({self.arguments})"

    def shown(self, length: int) -> str:
        cut = f"\n[{len(self.result) - length} more characters]" * (len(self.result) > length)
        return f"{'Error: ' * self.failed}{self.result[:length]}{cut}"


class ToolDescription(BaseModel, frozen=True):
    """What a member is told of a tool. `example` is the arguments of one valid call, if known."""

    name: str
    parameters: str
    purpose: str
    example: str | None = None

    def __str__(self) -> str:
        return f"{self.name}({self.parameters}): {self.purpose}"


@dataclass(frozen=True)
class Tool:
    """`prepare` is awaited before each call, and does not count against the call's time."""

    runnable: BaseTool
    description: ToolDescription
    prepare: Callable[[], Awaitable[None]] | None = None

    @property
    def name(self) -> str:
        return self.description.name

    async def call(self, arguments: str, seconds: float) -> ToolCall:
        """Whatever goes wrong in the tool is a result. Only `RunStopped` is raised."""
        key = os.environ.get(OPENAI_KEY, "").strip()
        try:
            value = await _in_a_thread(lambda: self._run(arguments), seconds)
            result, failed = keys.scrub(_as_text(value), key), False
        except RunStopped:
            raise
        except Exception as error:
            # The error of a web request often quotes its address, and the key in it.
            result, failed = clip(one_line(keys.hide(_problem(error), key)), LONGEST_ERROR), True
        result = result.encode(errors="replace").decode()
        return ToolCall(tool=self.name, arguments=arguments, result=result, failed=failed)

    def _run(self, arguments: str) -> Any:
        tool, given = self.runnable, self._parsed(arguments)
        if getattr(tool, "func", None) or type(tool)._arun is BaseTool._arun:
            return tool.invoke(given)
        return asyncio.run(tool.ainvoke(given))

    def _parsed(self, arguments: str) -> dict[str, Any]:
        """A JSON object by name. A tool with one parameter also takes its bare value."""
        try:
            given = json.loads(arguments or "{}", strict=False)
        except ValueError:
            given = arguments
        parameters = self.runnable.args
        if isinstance(given, dict) and set(given) <= set(parameters):
            return given
        if len(parameters) > 1:
            raise ToolError(f"Give a JSON object with these keys: {self.description.parameters}")
        is_text = isinstance(given, str)
        return {
            name: arguments if parameter.get("type") == "string" and not is_text else given
            for name, parameter in parameters.items()
        }


def as_tool(given: object) -> Tool:
    """From a function, plain or async, or from a LangChain tool."""
    name = getattr(given, "name", None) or getattr(given, "__name__", None)
    if not isinstance(name, str) or not (isinstance(given, BaseTool) or callable(given)):
        raise InputError(f"A tool is a named function or a LangChain tool, not {given!r}.")
    if name == NO_TOOL or "|" in name:
        raise InputError(f"A tool cannot be called '{name}'. Rename it.")
    try:
        runnable = given if isinstance(given, BaseTool) else _from_function(name, given)
        schema = runnable.tool_call_schema
        if not isinstance(schema, dict):
            schema = schema.model_json_schema()  # type: ignore[union-attr]
        example = _example(runnable)
    except Exception as error:
        raise InputError(
            f"The tool '{name}' cannot be described to a model: {clip(one_line(str(error)), 200)} "
            "Give its parameters types that JSON can hold, such as str, int or list[str]."
        ) from None
    parameters = runnable.args
    description = ToolDescription(
        name=name,
        parameters=", ".join(_parameter(key, each, schema) for key, each in parameters.items()),
        purpose=clip(one_line(runnable.description), LONGEST_DESCRIPTION),
        example=example,
    )
    return Tool(runnable, description)


def function_of(tool: BaseTool) -> Any:
    """The function that a tool wraps, or else its class."""
    return getattr(tool, "func", None) or getattr(tool, "coroutine", None) or type(tool)


def _from_function(name: str, function: Callable[..., Any]) -> BaseTool:
    role = "coroutine" if inspect.iscoroutinefunction(function) else "func"
    given: dict[str, Any] = {role: function, "description": inspect.getdoc(function) or name}
    return StructuredTool.from_function(name=name, **given)


def _parameter(name: str, parameter: dict[str, Any], schema: dict[str, Any]) -> str:
    default = f" = {json.dumps(parameter['default'])}" if "default" in parameter else ""
    meaning = f" ({one_line(parameter['description'])})" if "description" in parameter else ""
    return f"{name}: {_type(parameter, schema.get('$defs', {}))}{default}{meaning}"


def _type(schema: dict[str, Any], definitions: dict[str, Any]) -> str:
    """A JSON schema in few tokens. A definition is spelt out once, as it may refer to itself."""
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        others = {key: each for key, each in definitions.items() if key != name}
        return _type(definitions.get(name, {}), others)
    if "enum" in schema:
        return " or ".join(json.dumps(value, ensure_ascii=False) for value in schema["enum"])
    if "anyOf" in schema:
        return " or ".join(_type(option, definitions) for option in schema["anyOf"])
    if isinstance(schema.get("items"), dict):
        return f"[{_type(schema['items'], definitions)}]"
    if fields := schema.get("properties"):
        typed = (f"{key}: {_type(each, definitions)}" for key, each in fields.items())
        return f"{{{', '.join(typed)}}}"
    return str(schema.get("type", "any"))


def _example(tool: BaseTool) -> str | None:
    """From `Annotated[..., Field(examples=...)]`, which LangChain leaves out of its schema."""
    function = function_of(tool)
    hints = get_type_hints(function, include_extras=True) if inspect.isroutine(function) else {}
    needed = [name for name, parameter in tool.args.items() if "default" not in parameter]
    found = {name: FieldInfo.from_annotation(hints.get(name, str)).examples for name in needed}
    values = {name: examples[0] for name, examples in found.items() if examples}
    if len(values) < len(needed):
        return None
    if len(tool.args) == 1 and values and isinstance(values[needed[0]], str):
        return str(values[needed[0]])
    return to_json(values).decode() if values else ""


async def _in_a_thread(function: Callable[[], Any], seconds: float) -> Any:
    """A daemon thread, unlike a pool's, lets the process end while a tool still hangs."""
    result: Future[Any] = Future()

    def run() -> None:
        try:
            result.set_result(function())
        except BaseException as error:
            # Neither sys.exit nor a stray StopIteration may reach the event loop.
            is_own = isinstance(error, RunStopped)
            result.set_exception(error if is_own else ToolError(_problem(error)))

    result.set_running_or_notify_cancel()
    threading.Thread(target=run, daemon=True).start()
    try:
        return await asyncio.wait_for(asyncio.wrap_future(result), seconds)
    except TimeoutError:
        raise ToolError(f"The tool did not answer within {seconds:g} s.") from None


def _as_text(value: Any) -> str:
    text = value if isinstance(value, str) else to_json(value, fallback=str).decode()
    if len(text) > LONGEST_RESULT:
        raise ToolError(f"The result is over the limit of {LONGEST_RESULT:,} characters.")
    return text


def _problem(error: BaseException) -> str:
    if isinstance(error, ValidationError):
        return " ".join(f"{'.'.join(map(str, e['loc']))}: {e['msg']}." for e in error.errors())
    return str(error) if isinstance(error, ToolError) else f"{type(error).__name__}: {error}"
