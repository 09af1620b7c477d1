"""The call to Claude."""

import asyncio
import json
import time
from typing import cast

import anthropic
from anthropic.types import CacheControlEphemeralParam, Message, MessageParam, ToolParam, Usage

from core import Json
from core.agent import prices
from core.agent.model import Call, ModelError, Reply, Request, Trouble
from core.db.columns import storable

# The SDK's own retries fit inside it. It leaves time to tell the customer within 30 s.
CALL_SECONDS = 25

_CACHED: CacheControlEphemeralParam = {"type": "ephemeral"}
_ACCOUNT_FAULTS = {401: "key", 402: "billing", 403: "key", 404: "model"}


class Claude:
    def __init__(self, client: anthropic.AsyncAnthropic, name: str) -> None:
        self._client = client
        self.name = name

    async def reply(self, request: Request) -> Reply:
        started = time.monotonic()
        try:
            # The SDK's timeout is for each read, and it obeys a `retry-after` of any length.
            async with asyncio.timeout(request.seconds or CALL_SECONDS):
                message = await self._client.messages.create(
                    model=self.name,
                    max_tokens=request.max_tokens,
                    # `thinking` is left out, which every current model takes as adaptive.
                    output_config={"effort": "low"},
                    # One cache entry that all conversations share, and one that follows this one.
                    system=[{"type": "text", "text": request.system, "cache_control": _CACHED}],
                    cache_control=_CACHED,
                    tools=cast(list[ToolParam], request.tools),
                    messages=cast(list[MessageParam], request.messages),
                )
        except anthropic.APIStatusError as error:
            raise _sort(error) from None
        except (anthropic.APIConnectionError, TimeoutError, json.JSONDecodeError) as error:
            raise ModelError(Trouble.UNAVAILABLE, type(error).__name__) from None
        if not _is_whole(message):
            raise ModelError(Trouble.UNAVAILABLE, "the answer was not a message")
        milliseconds = round((time.monotonic() - started) * 1000)
        return Reply(_blocks(message), self._record(message, milliseconds))

    def _record(self, message: Message, milliseconds: int) -> Call:
        usage = message.usage
        tokens = (
            usage.input_tokens,
            usage.cache_creation_input_tokens or 0,
            usage.cache_read_input_tokens or 0,
            usage.output_tokens,
        )
        cost = prices.microdollars(self.name, *tokens)
        return Call(self.name, message.stop_reason, *tokens, cost, milliseconds)


def _is_whole(answer: object) -> bool:
    """The SDK checks nothing of a 200, and a proxy's page can come as one."""
    match answer:
        case Message(content=list(blocks), usage=Usage(input_tokens=int(), output_tokens=int())):
            return all(getattr(block, "type", None) for block in blocks)
    return False


def _blocks(message: Message) -> list[Json]:
    # The API has been known to return blank text blocks, and refuses to be sent one.
    kept = [b.to_dict() for b in message.content if b.type != "text" or (b.text or "").strip()]
    # JSON can spell half a surrogate pair, which could be neither stored nor sent back.
    blocks: list[Json] = json.loads(storable(json.dumps(kept, ensure_ascii=False)))
    return blocks


def _sort(error: anthropic.APIStatusError) -> ModelError:
    # The API's message can quote the request, so it is matched here and never passed on.
    message = str(error.api_message)
    cause = f"{error.status_code} {error.error_code or error.type}"
    if "usage limits" in message or "spend_limit" in cause:
        return ModelError(Trouble.ACCOUNT, "spend_limit")
    if "credit balance" in message:  # comes as a 400
        return ModelError(Trouble.ACCOUNT, "billing")
    if error.status_code in _ACCOUNT_FAULTS:
        return ModelError(Trouble.ACCOUNT, _ACCOUNT_FAULTS[error.status_code])
    if "bound to a different conversation" in message:
        return ModelError(Trouble.STALE_THINKING, cause)
    if error.status_code in (400, 413):
        return ModelError(Trouble.REJECTED, cause)
    return ModelError(Trouble.UNAVAILABLE, cause)
