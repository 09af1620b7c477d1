"""What the loop asks of a model, and what it gets back."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from core import Json, telemetry


class Trouble(StrEnum):
    """Why the model gave no answer."""

    PAUSED = "paused"  # by staff
    BUDGET_SPENT = "budget_spent"
    BUDGET_RESERVED = "budget_reserved"  # what is left is not for strangers
    COST_CAP = "cost_cap"  # this account has cost too much today
    DAILY_CAP = "daily_cap"  # this account has written too much today
    UNAVAILABLE = "unavailable"
    ACCOUNT = "account"  # the key, the bill or a setting: every call fails until it is mended
    REJECTED = "rejected"  # the API found fault with the request
    STALE_THINKING = "stale_thinking"  # the prompt or the tools changed mid-turn
    TOO_LONG = "too_long"
    CUT = "cut"
    EMPTY = "empty"
    GARBLED = "garbled"
    REFUSED = "refused"
    UNKNOWN_STOP = "unknown_stop"
    STEP_CAP = "step_cap"
    DEADLINE = "deadline"
    INVENTED = "invented"  # its reply failed the caller's own check


class ModelError(Exception):
    def __init__(self, trouble: Trouble, cause: str) -> None:
        super().__init__(cause)
        self.trouble = trouble


@dataclass(frozen=True)
class Request:
    system: str
    tools: Sequence[Json]
    messages: Sequence[Json]
    max_tokens: int
    seconds: float | None = None  # for a call that needs longer than the model's usual limit


@dataclass(frozen=True)
class Call:
    """The record of one call to a model."""

    model: str
    stop_reason: str | None
    input_tokens: int = 0
    cache_write_tokens: int = 0
    cache_read_tokens: int = 0
    output_tokens: int = 0
    microdollars: int = 0
    milliseconds: int = 0

    def report(self) -> None:
        for kind in ("input", "cache_write", "cache_read", "output"):
            telemetry.tokens.labels(kind).inc(getattr(self, f"{kind}_tokens"))
        telemetry.cost.inc(self.microdollars / 1e6)


@dataclass(frozen=True)
class Reply:
    blocks: list[Json]
    call: Call

    @property
    def text(self) -> str:
        return text_of(self.blocks)

    @property
    def tool_calls(self) -> list[Json]:
        return [block for block in self.blocks if block["type"] == "tool_use"]


class Model(Protocol):
    name: str

    async def reply(self, request: Request) -> Reply:
        """Raises `ModelError` when there is no reply."""


def text_block(text: str) -> Json:
    return {"type": "text", "text": text}


def text_of(blocks: Sequence[Json]) -> str:
    return "\n\n".join(block["text"].strip() for block in blocks if block["type"] == "text")
