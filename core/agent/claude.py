"""The call to Claude."""

import asyncio
import json
import time

import anthropic
from pydantic_core import to_json

from core import Json
from core.agent import prices
from core.agent.model import Call, ModelError, Reply, Request, Trouble
from core.db.columns import storable

# The SDK's own retries fit inside it. It leaves time to tell the customer within 30 s.
CALL_SECONDS = 25

_CACHED = {"type": "ephemeral"}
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
                body = await self._create(request)
            return self._parse(body, milliseconds=round((time.monotonic() - started) * 1000))
        except anthropic.APIStatusError as error:
            raise _sort(error) from None
        except (anthropic.APIConnectionError, TimeoutError) as error:
            raise ModelError(Trouble.UNAVAILABLE, type(error).__name__) from None
        except (ValueError, LookupError, TypeError, AttributeError):
            raise ModelError(Trouble.UNAVAILABLE, "the answer was not a message") from None

    async def _create(self, request: Request) -> Json:
        body = {
            "model": self.name,
            "max_tokens": request.max_tokens,
            # `thinking` is left out, which every current model takes as adaptive.
            "output_config": {"effort": "low"},
            # One cache entry that all conversations share, and one that follows this one.
            "system": [{"type": "text", "text": request.system, "cache_control": _CACHED}],
            "cache_control": _CACHED,
            "tools": request.tools,
            "messages": request.messages,
        }
        # `messages.create` would first copy the whole body, which doubles the CPU of a call.
        answer = await self._client.post("/v1/messages", content=to_json(body), cast_to=bytes)
        # JSON can spell half a surrogate pair, which could be neither stored nor sent back.
        message: Json = json.loads(storable(json.dumps(json.loads(answer), ensure_ascii=False)))
        return message

    def _parse(self, body: Json, milliseconds: int) -> Reply:
        usage = body["usage"]
        tokens = (
            usage["input_tokens"],
            usage.get("cache_creation_input_tokens") or 0,
            usage.get("cache_read_input_tokens") or 0,
            usage["output_tokens"],
        )
        cost = prices.microdollars(self.name, *tokens)
        # The API has been known to return blank text blocks, and refuses to be sent one.
        blocks = [b for b in body["content"] if b["type"] != "text" or b["text"].strip()]
        return Reply(blocks, Call(self.name, body.get("stop_reason"), *tokens, cost, milliseconds))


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
