"""A turn's steps, for a terminal."""

import json
from collections.abc import Sequence

from core import Json
from core.agent.model import Call
from core.turn.trace import Step


def steps(taken: Sequence[Step], ahead: Json) -> str:
    lines = ["Sent with the message:"] if ahead else []
    lines += [f"  {name} {json.dumps(fact, ensure_ascii=False)}" for name, fact in ahead.items()]
    for number, step in enumerate(taken, start=1):
        lines.append(
            f"Step {number}: {_call(step.call) if step.call else 'limited mode, no model'}"
        )
        for tool in step.tools:
            lines.append(f"  call   {tool.name} {json.dumps(tool.arguments, ensure_ascii=False)}")
            lines.append(f"  {'error ' if tool.is_error else 'result'} {tool.result}")
    return "\n".join(lines)


def _call(call: Call) -> str:
    line = f"{call.model}, stop_reason={call.stop_reason}"
    if not call.output_tokens:
        return line
    read = call.input_tokens + call.cache_write_tokens + call.cache_read_tokens
    return (
        f"{line}, {read} tokens in ({call.cache_read_tokens} cached), {call.output_tokens} out, "
        f"${call.microdollars / 1e6:.4f}, {call.milliseconds} ms"
    )
