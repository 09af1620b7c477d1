"""What the stand-ins do during a run: echo, fail at random, and note each send."""

import asyncio
import re
import time
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from random import Random
from typing import Any

from tests.standins.anthropic import after, call, drop, error, say, text_of, use
from tests.standins.telegram import Call
from tests.standins.whatsapp_rules import Rejected
from tests.world import World

Fault = int | str

SKU, IN_STOCK = "NW-101-M", 24  # in the sample store
TO_BUY = "عايزة اشتري"  # followed by a number of pieces

_WISH = re.compile(rf"{TO_BUY} (\d+)")
_MARK = re.compile(r"\bqq[a-z]+\b")
_LETTERS = str.maketrans("0123456789", "abcdefghij")


def mark(chat: int, position: int) -> str:
    """Names a message. It has no digits, which the fact check would question in a reply."""
    return f"qq{chat}x{position}".translate(_LETTERS)


def marks_in(text: str) -> list[str]:
    return _MARK.findall(text)


@dataclass(frozen=True)
class Send:
    """A request to post a message, as the platform saw it."""

    text: str
    fault: Fault | None
    at: float


class Services:
    def __init__(self, world: World, seed: int, odds: Mapping[Fault, float]) -> None:
        self.sends: defaultdict[str, list[Send]] = defaultdict(list)
        self.injected: Counter[Fault] = Counter()
        self._world, self._seed, self._odds = world, seed, odds
        self._dice: dict[str, Random] = {}
        world.model.keep_requests = False
        world.model.responder = self._model_step
        world.telegram.chaos = self._telegram_fault
        world.whatsapp.chaos = self._whatsapp_fault
        world.slack.choose_fault = self._slack_fault

    def _model_step(self, body: dict[str, Any]) -> object:
        """Calls a tool, and then names every message since the last reply."""
        unanswered = list(takewhile(lambda each: not _is_reply(each), reversed(body["messages"])))
        marks = marks_in(said := text_of({"messages": unanswered[::-1]}))
        if fault := self._roll(f"model {marks[:1]}"):
            return error(fault) if isinstance(fault, int) else drop()
        looked_up = len(unanswered) > 1
        lookup = use(call("shipping_cost", governorate="Aswan", order_total=640))
        if wish := _WISH.search(said):
            to = {"name": "منى", "governorate": "Aswan", "address": "شارع الكورنيش"}
            lookup = use(call("place_order", items=[{"sku": SKU, "quantity": wish[1]}], **to))
        return after(partial(asyncio.sleep, 0.2), say(" ".join(marks)) if looked_up else lookup)

    def _telegram_fault(self, request: Call) -> Fault | None:
        if request.method != "sendMessage":
            return self._roll(request.method)
        return self._note_send(str(request.params["chat_id"]), request.params["text"])

    def _whatsapp_fault(self, body: dict[str, Any]) -> Fault | Rejected | None:
        """Meta names a throttle and an outage by codes of its own."""
        text = body["text"]["body"] if "text" in body else body["interactive"]["body"]["text"]
        match self._note_send(body["recipient"], text):
            case 429:
                return Rejected(130429)
            case int(status):
                return Rejected(131016, status=status)
            case fault:
                return fault

    def _slack_fault(self, method: str) -> Fault | None:
        if method != "chat.postMessage":
            return self._roll(method)
        arguments = self._world.slack.calls[-1].args
        return self._note_send(arguments["channel"], arguments["text"])

    def _note_send(self, address: str, text: str) -> Fault | None:
        fault = self._roll(address)
        self.sends[address].append(Send(text, fault, time.monotonic()))
        return fault

    def _roll(self, subject: str) -> Fault | None:
        """Each subject has its own dice, so its faults don't depend on the others' timing."""
        dice = self._dice.setdefault(subject, Random(f"{self._seed} {subject}"))
        faults: list[Fault | None] = [*self._odds, None]
        (fault,) = dice.choices(faults, [*self._odds.values(), 1 - sum(self._odds.values())])
        if fault:
            self.injected[fault] += 1
        return fault


def _is_reply(message: dict[str, Any]) -> bool:
    kinds = {block["type"] for block in message["content"]}
    return message["role"] == "assistant" and "tool_use" not in kinds
