"""A strict, scriptable stand-in for Anthropic's Messages API, without streaming.

For example:

    async with FakeAnthropic() as fake:
        fake.script(use(call("get_order_status", order_id="1024")), say("في الطريق"))
        client = AsyncAnthropic(api_key=fake.KEY, base_url=fake.url)
"""

import inspect
import json
import secrets
import time
from collections import Counter, deque
from http import HTTPStatus
from itertools import takewhile

from aiohttp import web

from tests.standins.anthropic_models import MODELS, describe
from tests.standins.anthropic_rules import check_envelope, check_request
from tests.standins.anthropic_steps import (
    Call,
    Delayed,
    Drop,
    Failure,
    Html,
    Reply,
    after,
    call,
    drop,
    error,
    hang,
    html,
    raw,
    say,
    use,
)
from tests.standins.anthropic_thinking import Transcript
from tests.standins.anthropic_usage import Prompt, PromptCache, estimate_tokens
from tests.standins.anthropic_wire import InvalidRequestError, as_blocks, message_blocks, require
from tests.standins.server import StandIn

__all__ = [
    "FakeAnthropic",
    "after",
    "call",
    "drop",
    "error",
    "first_example",
    "hang",
    "html",
    "raw",
    "say",
    "text_of",
    "tool_results",
    "use",
]

API_VERSION = "2026-10-21"
ERROR_TYPES = {
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    504: "timeout_error",
    529: "overloaded_error",
}


class FakeAnthropic(StandIn):
    KEY = "sk-ant-stand-in"
    KEY_OF_NO_WORKSPACE = "sk-ant-of-no-workspace"  # each of its requests must name one
    WORKSPACE = "wrkspc_01StandIn"

    def __init__(self):
        self.responder = lambda body: say("تمام")
        self.keeps_records = True  # A gateway may pass on messages and nothing else.
        self.cache = PromptCache()
        self.requests = []
        self.usages = []
        self.keep_requests = True  # When off, `requests` and `usages` stop growing.
        self.tokens = Counter()  # The sum of all usages, kept or not.
        self.rejected = []
        self.in_flight = 0
        self.most_in_flight = 0
        self._steps = deque()
        self._scripted_blocks = []
        self._paused = set()
        self.seconds_spent = 0.0  # between having a request and having its answer

    def script(self, *steps):
        """Queue a step, or a function from the request's body to one, for each valid request."""
        self._steps.extend(steps)

    def routes(self):
        return [
            web.post("/v1/messages", self._authenticated(self._create_message)),
            web.get("/v1/models/{id}", self._authenticated(self._retrieve_model)),
        ]

    def _authenticated(self, handler):
        async def handle(request):
            if (refusal := self._refuse_credentials(request.headers)) is not None:
                return refusal
            try:
                version = request.headers.get("anthropic-version")
                require(version == API_VERSION, "anthropic-version", f"expected {API_VERSION}")
                await request.read()
                started = time.perf_counter()
                response = await handler(request)
                self.seconds_spent += time.perf_counter() - started
                return response
            except InvalidRequestError as refusal:
                self.rejected.append(str(refusal))
                return _error_response(400, str(refusal), details=refusal.details)
            except web.HTTPRequestEntityTooLarge:
                return _error_response(413, "Request exceeds the maximum size")

        return handle

    def _refuse_credentials(self, headers):
        key, workspace = headers.get("Authorization"), headers.get("anthropic-workspace-id")
        if key not in (f"Bearer {self.KEY}", f"Bearer {self.KEY_OF_NO_WORKSPACE}"):
            return _error_response(401, "invalid API key")
        if workspace == self.WORKSPACE or (workspace is None and key.endswith(self.KEY)):
            return None
        if workspace is None:
            return _error_response(400, "anthropic-workspace-id is required for this API key")
        if not workspace.startswith("wrkspc_"):
            return _error_response(400, "anthropic-workspace-id is not a valid workspace ID")
        return _error_response(404, f"Workspace `{workspace}` not found.")

    async def _retrieve_model(self, request):
        if not self.keeps_records:
            raise web.HTTPNotFound
        model = request.match_info["id"]
        if model not in MODELS:
            return _error_response(404, f"model: {model}")
        return _json_response(describe(model))

    async def _create_message(self, request):
        try:
            body = json.loads(await request.read())
        except ValueError:
            raise InvalidRequestError("The request body is not valid JSON") from None
        check_envelope(body)
        if body["model"] not in MODELS:
            return _error_response(404, f"model: {body['model']}")
        check_request(body, self._scripted_blocks)
        transcript = Transcript(body, self._scripted_blocks)
        require(
            body["messages"][-1]["role"] == "user" or transcript.fingerprint in self._paused,
            "messages",
            "This model does not support assistant message prefill",
        )
        prompt = Prompt(body)

        match await self._take_step(body):
            case Reply() as reply:
                content = self._content(reply, transcript, MODELS[body["model"]])
                usage = self._usage(prompt, content)
                return _json_response(_message(body["model"], content, reply.stop_reason, usage))
            case Failure(status, message, kind, code, headers):
                details = {"error_code": code} if code else None
                return _error_response(status, message, kind, details, headers)
            case Html():
                return web.Response(text="<html><h1>Sign in</h1></html>", content_type="text/html")
            case Drop():
                request.transport.abort()
                return web.Response()
            case other:
                raise TypeError(f"not a step: {other!r}")

    async def _take_step(self, body):
        """Record the request and follow its step through any functions and waits."""
        if self.keep_requests:
            self.requests.append(body)
        step = self._steps.popleft() if self._steps else self.responder
        self.in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self.in_flight)
        try:
            while True:
                if isinstance(step, Delayed):
                    await step.wait()
                    step = step.step
                elif inspect.isawaitable(step):
                    step = await step
                elif callable(step):
                    step = step(body)
                else:
                    return step
        finally:
            self.in_flight -= 1

    def _content(self, reply, transcript, model):
        blocks = [block.block() if isinstance(block, Call) else block for block in reply.blocks]
        content = [transcript.think(), *blocks] if model.thinking_on == "adaptive" else blocks
        if reply.verbatim:
            self._scripted_blocks += [b for b in blocks if b not in self._scripted_blocks]
        if reply.stop_reason == "pause_turn":
            for block in blocks:
                transcript.add("assistant", block)
            self._paused.add(transcript.fingerprint)
        return content

    def _usage(self, prompt, content):
        usage = self.cache.charge(prompt) | {"output_tokens": sum(map(estimate_tokens, content))}
        self.tokens.update({name: n for name, n in usage.items() if name.endswith("_tokens")})
        self.tokens.update(usage["cache_creation"])
        if self.keep_requests:
            self.usages.append(usage)
        return usage


def tool_results(body):
    """The `tool_result` blocks in the last user message."""
    last = next(message for message in reversed(body["messages"]) if message["role"] == "user")
    return [block for block in as_blocks(last["content"]) if block["type"] == "tool_result"]


def text_of(body):
    """The text blocks of all messages, one a line."""
    return "\n".join(block["text"] for *_, block in message_blocks(body) if block["type"] == "text")


def first_example(body):
    """A responder for "where is order 1024, and how much is shipping to Aswan?"."""
    since_reply = takewhile(lambda message: message["role"] == "user", reversed(body["messages"]))
    blocks = (block for message in since_reply for block in as_blocks(message["content"]))
    if any(block["type"] == "tool_result" for block in blocks):
        return say(
            "الأوردر 1024 خرج للتوصيل وهيوصلك النهارده قبل الساعة 9 بالليل، والشحن لأسوان 75 جنيه."
        )
    return use(
        call("get_order_status", order_id="1024"),
        call("shipping_cost", governorate="Aswan", order_total=640),
    )


def _message(model, content, stop_reason, usage):
    refusal = {"type": "refusal", "category": None, "explanation": None}
    return {
        "id": f"msg_{secrets.token_hex(12)}",
        "type": "message",
        "role": "assistant",
        "model": model,
        "content": content,
        "stop_reason": stop_reason,
        "stop_sequence": None,
        "stop_details": refusal if stop_reason == "refusal" else None,
        "usage": usage,
    }


def _request_id():
    return f"req_{secrets.token_hex(12)}"


def _json_response(body):
    return web.json_response(body, headers={"request-id": _request_id()})


def _error_response(status, message, kind=None, details=None, headers=None):
    general = "api_error" if status >= HTTPStatus.INTERNAL_SERVER_ERROR else "invalid_request_error"
    kind = kind or ERROR_TYPES.get(status, general)
    problem = {"type": kind, "message": message or kind} | ({"details": details} if details else {})
    request_id = _request_id()
    return web.json_response(
        {"type": "error", "error": problem, "request_id": request_id},
        status=status,
        headers={"request-id": request_id, **(headers or {})},
    )
