"""How a turn came to its answer, read back from its history."""

from dataclasses import dataclass

from sqlalchemy import Connection, select

from core import Json
from core.agent import history
from core.agent.model import Call
from core.agent.transcript import Author, facts_in
from core.db.tables.history import turns


@dataclass(frozen=True)
class ToolUse:
    name: str
    arguments: Json
    result: str
    is_error: bool


@dataclass(frozen=True)
class Step:
    call: Call | None  # None when plain code chose the tools
    tools: list[ToolUse]


@dataclass(frozen=True)
class Trace:
    outcome: str
    cause: str | None
    stopped_drafts: int  # by the fact check
    milliseconds: int
    steps: list[Step]
    ahead: Json  # the facts that went with the message


def of_turn(tx: Connection, turn_id: int) -> Trace:
    turn = tx.execute(select(turns).filter_by(id=turn_id)).one()
    entries = history.entries_of(tx, turn_id)
    results = {b["tool_use_id"]: b for e in entries if e.author == Author.TOOLS for b in e.blocks}
    rounds: dict[Author, list[list[ToolUse]]] = {Author.MODEL: [], Author.CODE: []}
    for entry in entries:
        if calls := [block for block in entry.blocks if block["type"] == "tool_use"]:
            rounds[entry.author].append([_use(call, results[call["id"]]) for call in calls])
    by_model = iter(rounds[Author.MODEL])
    steps = [
        Step(call, next(by_model, []) if call.stop_reason == "tool_use" else [])
        for call in history.calls_of(tx, turn_id)
    ]
    steps += [Step(None, tools) for tools in rounds[Author.CODE]]
    elapsed = round((turn.finished_at - turn.started_at).total_seconds() * 1000)
    return Trace(turn.outcome, turn.cause, turn.stopped_drafts, elapsed, steps, facts_in(entries))


def _use(call: Json, result: Json) -> ToolUse:
    return ToolUse(call["name"], call["input"], result["content"], result.get("is_error", False))
