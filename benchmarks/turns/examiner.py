"""The far side of every turn. It checks that no contender gets away with less work."""

import asyncio
import json
from collections import Counter
from collections.abc import Sequence

from benchmarks.turns import QUESTION
from core import Json
from core.agent.model import text_of
from tests.standins.anthropic import FakeAnthropic, first_example, tool_results
from tests.standins.anthropic import text_of as all_text
from tests.standins.telegram import Call, FakeTelegram

_RESULTS = [{"role": "user", "content": [{"type": "tool_result"}]}]
_ANSWER = text_of(first_example({"messages": _RESULTS}).blocks)
_FACTS = ("BST-7731904", "75")  # one from each tool


class Examiner:
    def __init__(self, model: FakeAnthropic, telegram: FakeTelegram) -> None:
        self.example: Json = {}  # the second request of the first turn, which is always Hader's
        self.calls_a_turn = 2  # with 1, it answers from what was sent ahead
        self._model = model
        self._questions: Counter[int] = Counter()
        self._faults: set[str] = set()
        self._awaited: dict[int, asyncio.Future[str]] = {}
        model.keep_requests = False
        model.responder = self._respond
        telegram.chaos = self._note_send

    def next_answer(self, chat: int) -> asyncio.Future[str]:
        self._awaited[chat] = asyncio.Future()
        return self._awaited[chat]

    def _note_send(self, call: Call) -> None:
        if call.method == "sendMessage" and call.params["chat_id"] in self._awaited:
            self._awaited.pop(call.params["chat_id"]).set_result(call.params["text"])

    def _respond(self, body: Json) -> object:
        self._questions[all_text(body).count(QUESTION)] += 1
        if results := tool_results(body):
            self.example = self.example or body
            if not all(fact in json.dumps([r["content"] for r in results]) for fact in _FACTS):
                self._faults.add("a tool failed")
        if self.example and _instructions(body) != _instructions(self.example):
            self._faults.add("the model, prompt or tools differ from Hader's")
        return first_example(body if self.calls_a_turn == 2 else {"messages": _RESULTS})

    def check(self, answers: Sequence[str], earlier: int | None) -> None:
        """Of the turns since the last check. Each should have sent `earlier` turns, if given."""
        faults = [*self._faults, *self._model.rejected[:1]]
        faults += [f"an answer was {wrong!r}" for wrong in set(answers) - {_ANSWER}]
        if self._questions.total() != self.calls_a_turn * len(answers):
            faults.append(f"{len(answers)} turns made {self._questions.total()} model calls")
        if earlier is not None and set(self._questions) != {earlier + 1}:
            faults.append(f"requests held {set(self._questions)} questions, not {earlier + 1}")
        if faults:
            raise RuntimeError("; ".join(faults))
        self._questions.clear()


def _instructions(body: Json) -> tuple[str, str, Json]:
    tools = {
        tool["name"]: (tool["description"], set(tool["input_schema"]["properties"]))
        for tool in body["tools"]
    }
    return body["model"], text_of(body["system"]), tools
