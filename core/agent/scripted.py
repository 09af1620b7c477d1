"""A stand-in for Claude that follows a script, for demos and for testing a tool with no key."""

import re
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any
from uuid import uuid4

from core import Json
from core.agent.model import Call, ModelError, Reply, Request, Trouble, text_block

ScriptStep = str | Sequence[Json] | Callable[[list[str]], str]
_FACTS = re.compile(r"<hader>(\{.*\})</hader>")


def tool_call(name: str, /, **arguments: Any) -> Json:
    return {"type": "tool_use", "id": f"toolu_{uuid4().hex[:24]}", "name": name, "input": arguments}


class ScriptedModel:
    """Plays its steps in order. It understands nothing.

    A step is a list of `tool_call`s, a final text, or a function that words the final text from
    the results of the step before, or with none from the facts that came with the message.
    """

    name = "scripted"

    def __init__(self, *steps: ScriptStep) -> None:
        self._steps = deque(steps)

    async def reply(self, request: Request) -> Reply:
        if not self._steps:
            raise ModelError(Trouble.UNAVAILABLE, "the script has ended")
        step = self._steps.popleft()
        if callable(step):
            blocks = request.messages[-1]["content"]
            results = [block["content"] for block in blocks if block["type"] == "tool_result"]
            notes = (_FACTS.fullmatch(block.get("text", "")) for block in blocks)
            step = step(results or [note[1] for note in notes if note])
        if isinstance(step, str):
            return Reply([text_block(step)], Call(self.name, "end_turn"))
        return Reply(list(step), Call(self.name, "tool_use"))
