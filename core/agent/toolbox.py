"""Turning typed, documented functions into tools, and running them safely."""

import asyncio
import inspect
import json
import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model
from sqlalchemy import Connection

from core import Json
from core.agent.transcript import unmarked
from core.db.database import DatabaseUnavailable
from core.mailbox.messages import Outgoing

log = logging.getLogger(__name__)

TOOL_SECONDS = 10
MOST_CALLS_A_STEP = 20
_LONGEST_RESULT = 30_000

ToolFunction = Callable[..., Any]
# The turn calls it with the step's transaction and the context, and says at its end the messages
# that come back. It may raise `ToolError`, before it has written anything, to fail the call.
Effect = Callable[[Connection, Any], Sequence[Outgoing]]


class ToolError(Exception):
    """A failure that the model should read. Any other exception is hidden from it."""

    def __init__(self, message: str, effect: Effect | None = None) -> None:
        super().__init__(message)
        self.effect = effect


@dataclass(frozen=True)
class WithEffect:
    """Tools only read. One that wants something done returns it, to be committed with the step."""

    data: Any
    effect: Effect
    for_staff: bool = False  # it shows the customer none of the call's arguments, now or later


@dataclass(frozen=True)
class ToolResult:
    call_id: str
    content: str
    is_error: bool = False
    effect: Effect | None = None
    for_staff: bool = False

    def block(self) -> Json:
        content = unmarked(self.content)  # it may hold what a buyer typed
        block: Json = {"type": "tool_result", "tool_use_id": self.call_id, "content": content}
        return block | {"is_error": True} if self.is_error else block


class Tool:
    """The docstring describes it, and the signature gives its schema and checks its arguments.

    A parameter named `context` is ours to fill: the model neither sees nor sets it.
    """

    def __init__(self, function: ToolFunction) -> None:
        self.name = function.__name__
        self._function = function
        parameters = dict(inspect.signature(function, eval_str=True).parameters)
        self._takes_context = parameters.pop("context", None) is not None
        description = inspect.getdoc(function)
        if not description or any(p.annotation is p.empty for p in parameters.values()):
            raise TypeError(f"The tool {self.name} needs a docstring and typed parameters.")
        self._arguments = _arguments_model(self.name, parameters.values())
        self.schema: Json = {
            "name": self.name,
            "description": " ".join(description.split()),
            "input_schema": _without_titles(self._arguments.model_json_schema()),
        }

    async def __call__(self, given: Any, context: object) -> Any:
        try:
            arguments = dict(self._arguments.model_validate(given))
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
            raise ToolError(f"Bad arguments. {'; '.join(faults)}") from None
        if self._takes_context:
            arguments["context"] = context
        if inspect.iscoroutinefunction(self._function):
            return await self._function(**arguments)
        return await asyncio.to_thread(self._function, **arguments)


_tool = cache(Tool)  # `hader eval` wires the program for each run, and schemas are slow to build


class Toolbox:
    def __init__(self, functions: Iterable[ToolFunction]) -> None:
        self._tools = {tool.name: tool for tool in map(_tool, functions)}
        self.schemas = [tool.schema for tool in self._tools.values()]

    async def run_all(self, calls: Sequence[Json], context: object) -> list[ToolResult]:
        """One result for each call, whatever happens to it."""
        allowed, excess = calls[:MOST_CALLS_A_STEP], calls[MOST_CALLS_A_STEP:]
        results = await asyncio.gather(*(self.run(call, context) for call in allowed))
        refusal = f"Not run: one step takes at most {MOST_CALLS_A_STEP} calls."
        return results + [ToolResult(call["id"], refusal, is_error=True) for call in excess]

    async def run(self, call: Json, context: object) -> ToolResult:
        try:
            value = await self._invoke(call, context)
            if not isinstance(value, WithEffect):
                return ToolResult(call["id"], _compact(value))
            content = _compact(value.data)
            return ToolResult(call["id"], content, effect=value.effect, for_staff=value.for_staff)
        except ToolError as error:
            return ToolResult(call["id"], str(error) or "It failed.", True, error.effect)
        except TimeoutError:
            log.warning("The tool %s timed out", call["name"])
            return ToolResult(call["id"], "The tool timed out. Try once more; don't guess.", True)
        except DatabaseUnavailable:
            raise  # the turn resumes when it is back, which beats telling the customer "it failed"
        except Exception:
            log.exception("The tool %s failed", call["name"])
            return ToolResult(call["id"], "The tool failed on our side. Say so; don't guess.", True)

    async def _invoke(self, call: Json, context: object) -> Any:
        tool = self._tools.get(call["name"])
        if tool is None:
            raise ToolError(f"There is no such tool. The tools are: {', '.join(self._tools)}.")
        async with asyncio.timeout(TOOL_SECONDS):
            return await tool(call["input"], context)


def _compact(data: Any) -> str:
    content = json.dumps(data, ensure_ascii=False, separators=(",", ":"), default=str)
    if len(content) > _LONGEST_RESULT:
        raise ToolError("The result is too long. Ask for less.")
    return content


def _arguments_model(name: str, parameters: Iterable[inspect.Parameter]) -> type[BaseModel]:
    fields: dict[str, Any] = {}
    for parameter in parameters:
        kind = parameter.annotation
        notes = get_args(kind)[1:] if get_origin(kind) is Annotated else ()
        description = " ".join(note for note in notes if isinstance(note, str)) or None
        default = ... if parameter.default is parameter.empty else parameter.default
        fields[parameter.name] = (kind, Field(default, description=description))
    config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)
    return create_model(name, __config__=config, **fields)


def _without_titles(schema: Json) -> Json:
    """Pydantic's titles only repeat the names, and every call would pay for them."""
    for model in (schema, *schema.get("$defs", {}).values()):
        for part in (model, *model.get("properties", {}).values()):
            part.pop("title", None)
    return schema
