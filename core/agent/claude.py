"""The call to Claude."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from typing import cast

import anthropic
from anthropic.types import (
    CacheControlEphemeralParam,
    Message,
    MessageParam,
    ModelInfo,
    ToolParam,
    Usage,
)

from core import Json
from core.agent import prices
from core.agent.model import Call, ModelError, Reply, Request, Trouble
from core.db.columns import storable

# The SDK's own retries fit inside them. Together they leave time to tell the customer within 30 s.
CALL_SECONDS = 25
RECORD_SECONDS = 2

_CACHED: CacheControlEphemeralParam = {"type": "ephemeral"}
_CACHED_FOR_AN_HOUR: CacheControlEphemeralParam = {"type": "ephemeral", "ttl": "1h"}
_FAULT_OF_STATUS = {401: "key", 402: "billing", 403: "key", 404: "model"}
# These come as a 400, with no code of their own.
_FAULT_OF_PHRASE = {
    "usage limits": "spend_limit",
    "credit balance": "billing",
    "anthropic-workspace-id": "workspace",
}


class Claude:
    def __init__(self, client: anthropic.AsyncAnthropic, name: str) -> None:
        self._client = client
        self.name = name
        self.record: ModelInfo | None = None
        self._takes_effort: bool | None = None  # until its record or a reply tells

    async def reply(self, request: Request) -> Reply:
        if self._takes_effort is None:
            with suppress(ModelError):
                await self.look_up(RECORD_SECONDS)
        started = time.monotonic()
        async with _calling(request.seconds or CALL_SECONDS, request.messages):
            message = await self._create_as_it_takes(request)
        if not _is_whole(message):
            raise ModelError(Trouble.UNAVAILABLE, "address")
        milliseconds = round((time.monotonic() - started) * 1000)
        return Reply(_blocks(message), self._call_of(message, milliseconds))

    async def look_up(self, seconds: float) -> None:
        """Fetch Anthropic's record of the model, which costs nothing. Raises `ModelError`."""
        async with _calling(seconds):
            record = await self._client.models.retrieve(self.name)
        if not isinstance(record, ModelInfo):
            raise ModelError(Trouble.UNAVAILABLE, "address")
        self.record = record
        if record.capabilities and record.capabilities.effort:
            self._takes_effort = record.capabilities.effort.supported

    async def _create_as_it_takes(self, request: Request) -> Message:
        if self._takes_effort is not None:
            return await self._create(request, with_effort=self._takes_effort)
        try:  # a gateway may keep no records, so the model itself has to tell
            return await self._create(request, with_effort=True)
        except anthropic.BadRequestError:
            return await self._create(request, with_effort=False)

    async def _create(self, request: Request, *, with_effort: bool) -> Message:
        message = await self._client.messages.create(
            model=self.name,
            max_tokens=request.max_tokens,
            # `thinking` is left out, since no value of it suits every model.
            output_config={"effort": "low"} if with_effort else anthropic.omit,
            # One cache entry that all conversations share, and one that follows this one.
            system=[{"type": "text", "text": request.system, "cache_control": _CACHED_FOR_AN_HOUR}],
            cache_control=_CACHED,
            tools=cast(list[ToolParam], request.tools),
            messages=cast(list[MessageParam], request.messages),
        )
        self._takes_effort = with_effort
        return message

    def _call_of(self, message: Message, milliseconds: int) -> Call:
        usage = message.usage
        tokens = (
            usage.input_tokens,
            usage.cache_creation_input_tokens or 0,
            usage.cache_read_input_tokens or 0,
            usage.output_tokens,
        )
        # A gateway may not say how long they were cached for. The dearer price is then counted.
        split = usage.cache_creation
        for_an_hour = tokens[1] - ((split and split.ephemeral_5m_input_tokens) or 0)
        cost = prices.microdollars(self.name, *tokens, for_an_hour=for_an_hour)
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


@asynccontextmanager
async def _calling(seconds: float, sent: Sequence[Json] = ()) -> AsyncIterator[None]:
    """Whatever goes wrong with the API comes out as a `ModelError`."""
    try:
        # The SDK's timeout is for each read, and it obeys a `retry-after` of any length.
        async with asyncio.timeout(seconds):
            yield
    except anthropic.APIStatusError as error:
        raise _sort(error, str(sent)) from None
    except (anthropic.APIConnectionError, TimeoutError, json.JSONDecodeError) as error:
        raise ModelError(Trouble.UNAVAILABLE, type(error).__name__) from None


def _sort(error: anthropic.APIStatusError, sent: str) -> ModelError:
    # The API's message can quote what was sent. So it is never passed on, and a phrase that a
    # customer wrote too proves nothing.
    message, status = str(error.api_message), error.status_code
    cause = f"{status} {error.error_code or error.type}"
    for phrase, fault in _FAULT_OF_PHRASE.items():
        if phrase in message and phrase not in sent:
            return ModelError(Trouble.ACCOUNT, fault)
    match status:
        case _ if "spend_limit" in cause:
            return ModelError(Trouble.ACCOUNT, "spend_limit")
        case 404 if message.startswith("Workspace"):
            return ModelError(Trouble.ACCOUNT, "workspace")
        case 404 if not error.type:
            return ModelError(Trouble.ACCOUNT, "address")
        case _ if status in _FAULT_OF_STATUS:
            return ModelError(Trouble.ACCOUNT, _FAULT_OF_STATUS[status])
        case 400 if "bound to a different conversation" in message:
            return ModelError(Trouble.STALE_THINKING, cause)
        case 400 | 413:
            return ModelError(Trouble.REJECTED, cause)
    return ModelError(Trouble.UNAVAILABLE, "rate_limit" if status == 429 else cause)
