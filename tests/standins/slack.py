"""A strict Slack on loopback: its Web API, its signed requests and Socket Mode."""

import asyncio
import hmac
import json
import re
import time
import uuid
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urlencode

import aiohttp
from aiohttp import web

from adapters.slack.manifest import BOT_SCOPES, manifest
from tests.standins.server import StandIn
from tests.standins.slack_rules import Json, SlackError, check_home, check_message, require
from tests.standins.slack_workspace import (
    BOT,
    BOT_ID,
    SITE,
    SUPPORT,
    TEAM,
    Event,
    Message,
    Workspace,
)

BOT_TOKEN = "xoxb-stand-in-bot-token"
APP_TOKEN = "xapp-stand-in-app-token"
SIGNING_SECRET = "stand-in-signing-secret"

Fault = int | str


@dataclass(frozen=True)
class Call:
    method: str
    args: Json


@dataclass
class Upload:
    name: str
    length: int
    data: bytes | None = None


class FakeSlack(StandIn, Workspace):
    """`async with FakeSlack() as slack`. Ids of users and channels are in `slack_workspace`.

    Set-up: `api_url` and the tokens above, or `environment()` for a whole process. `users`,
    `channels` and `scopes` can be changed at any time.

    People: `mention(text)`, `say(text)`, `dm(text)`, `reply(to, text)`, `edit(event, text)`,
    `delete(event)` and `press(message, action)` each build an `Event`. The first four take `user=`,
    `files=[(name, mime, data)]` and `attachments=[forward(text)]`, and the first two `channel=`
    and `thread=`. `press` takes `user=`.
    `open_home(user)` builds one too, and `homes` has the views that were published.
    `await deliver(event)` sends it, signed, to `request_url`, or through the socket if that is
    None, and says whether it was acknowledged. To retry, deliver it again.

    Results: `posted` holds the bot's `Message`s (`channel`, `ts`, `thread`, `visible`, `actions`,
    `buttons`, `broadcast`, `file`) until they are deleted, and `answers(to)` those in one thread
    or direct message. A person's message has its reactions in `event.message.reactions`.
    `statuses` holds each thread's current status, and `calls` every call to the Web API.

    Trouble: `fail(method, *faults)` spends one fault on each of the next calls, and
    `choose_fault = lambda method: fault or None` decides for the rest. A fault is an HTTP status
    (429 asks for `retry_after` seconds), one of Slack's error names, "drop_before", "drop_after"
    (the work is done), "hang_before", "hang_after", or a status like "504_after".
    `await disconnect()` ends the sockets.
    """

    def __init__(self) -> None:
        Workspace.__init__(self)
        self.scopes = set(BOT_SCOPES)
        self.request_url: str | None = None
        self.file_redirect: str | None = None  # where downloads are sent on to
        self.ack_seconds = 3.0
        self.retry_after = 1
        self.choose_fault: Callable[[str], Fault | None] = lambda method: None
        self.calls: list[Call] = []
        self.posted: list[Message] = []
        self.statuses: dict[tuple[str, str], str] = {}
        self.sockets: dict[web.WebSocketResponse, web.Request] = {}
        self._faults: defaultdict[str, deque[Fault]] = defaultdict(deque)
        self._uploads: dict[str, Upload] = {}
        self._tickets: set[str] = set()
        self._acks: dict[str, asyncio.Event] = {}

    @property
    def api_url(self) -> str:
        return f"{self.url}/api/"

    def environment(self, *, socket_mode: bool = False) -> dict[str, str]:
        return {
            "SLACK_API_URL": self.api_url,
            "SLACK_BOT_TOKEN": BOT_TOKEN,
            "SLACK_SIGNING_SECRET": SIGNING_SECRET,
            "SLACK_SUPPORT_CHANNEL": SUPPORT,
            **({"SLACK_APP_TOKEN": APP_TOKEN} if socket_mode else {}),
        }

    def answers(self, to: Event | Message) -> list[Message]:
        asked = to.message if isinstance(to, Event) else to
        here = [message for message in self.posted if message.channel == asked.channel]
        if self.channels[asked.channel].get("is_im"):
            return here
        return [message for message in here if message.thread == (asked.thread or asked.ts)]

    def calls_to(self, method: str) -> list[Json]:
        return [call.args for call in self.calls if call.method == method]

    def fail(self, method: str, *faults: Fault) -> None:
        """Any fault refuses "socket" (the WebSocket's handshake), "upload" and "download"."""
        self._faults[method].extend(faults)

    async def deliver(self, event: Event, url: str | None = None) -> bool:
        url = url or self.request_url
        acks = [
            await (self._request(url, payload) if url else self._push(payload))
            for payload in event.payloads
        ]
        return all(acks)

    async def disconnect(self, *, abruptly: bool = False) -> None:
        while self.sockets:
            socket, request = self.sockets.popitem()
            if abruptly:
                _drop(request)
            else:
                await socket.send_json({"type": "disconnect", "reason": "refresh_requested"})

    def routes(self) -> list[web.RouteDef]:
        return [
            web.route("*", "/api/{method}", self._serve_call),
            web.get("/link", self._link),
            web.get("/files-pri/{id}", self._serve_file),
            web.post("/upload/{id}", self._take_file),
        ]

    async def _serve_file(self, request: web.Request) -> web.Response:
        if fault := self._next_fault("download"):
            return _refuse(request, fault)
        signed_in = request.headers.get("Authorization") == f"Bearer {BOT_TOKEN}"
        if not signed_in or "files:read" not in self.scopes:
            return web.Response(text="<h1>Sign in to Store</h1>", content_type="text/html")
        if request.match_info["id"] not in self.files:
            return web.Response(status=404)
        if self.file_redirect:
            raise web.HTTPFound(self.file_redirect)
        mime, data = self.files[request.match_info["id"]]
        return web.Response(body=data, content_type=mime)

    async def _take_file(self, request: web.Request) -> web.Response:
        if fault := self._next_fault("upload"):
            return _refuse(request, fault)
        upload, data = self._uploads.get(request.match_info["id"]), await request.read()
        if upload is None or len(data) != upload.length:
            return web.Response(status=400)
        upload.data = data
        return web.Response(text=f"OK - {len(data)}")

    async def _request(self, url: str, payload: Json) -> bool:
        timeout = aiohttp.ClientTimeout(total=self.ack_seconds)
        try:
            async with aiohttp.request("POST", url, timeout=timeout, **signed(payload)) as response:
                return response.status == 200
        except (aiohttp.ClientError, TimeoutError):
            return False

    async def _push(self, payload: Json) -> bool:
        envelope_id = str(uuid.uuid4())
        kind = "events_api" if payload["type"] == "event_callback" else "interactive"
        self._acks[envelope_id] = asyncio.Event()
        try:
            async with asyncio.timeout(self.ack_seconds):
                while not self.sockets:  # noqa: ASYNC110
                    await asyncio.sleep(0.01)
                socket = list(self.sockets)[len(self.messages) % len(self.sockets)]
                envelope = {"type": kind, "envelope_id": envelope_id, "payload": payload}
                await socket.send_json(envelope)
                return await self._acks[envelope_id].wait()
        except (ConnectionError, TimeoutError):
            return False
        finally:
            del self._acks[envelope_id]

    async def _link(self, request: web.Request) -> web.StreamResponse:
        ticket = request.query.get("ticket", "")
        is_fresh = ticket in self._tickets
        self._tickets.discard(ticket)
        if self._next_fault("socket") or not is_fresh:
            return web.Response(status=403)
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"type": "hello"})
        self.sockets[socket] = request
        try:
            async for frame in socket:
                if ack := self._acks.get(frame.json()["envelope_id"]):
                    ack.set()
        finally:
            self.sockets.pop(socket, None)
        return socket

    def _next_fault(self, method: str) -> Fault | None:
        return self._faults[method].popleft() if self._faults[method] else self.choose_fault(method)

    async def _serve_call(self, request: web.Request) -> web.Response:
        method = request.match_info["method"]
        is_json = request.content_type == "application/json"
        args = {**request.query, **(await request.json() if is_json else await request.post())}
        self.calls.append(Call(method, args))
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        fault = self._next_fault(method)
        if late := re.fullmatch(r"(\d+)_after", str(fault)):
            self._answer(method, token, args)
            fault = int(late[1])
        match fault:
            case None:
                scopes = {"x-oauth-scopes": ",".join(sorted(self.scopes))}
                return web.json_response(self._answer(method, token, args), headers=scopes)
            case 429:
                wait = {"Retry-After": str(self.retry_after)}
                return web.json_response(_error("ratelimited"), status=429, headers=wait)
            case int(status):
                return web.Response(status=status, text="<h1>Error</h1>", content_type="text/html")
            case "drop_before" | "drop_after" | "hang_before" | "hang_after":
                if fault.endswith("after"):
                    self._answer(method, token, args)
                if fault.startswith("hang"):
                    await asyncio.Event().wait()
                _drop(request)
                return web.Response()
            case _:
                return web.json_response(_error(fault))

    def _answer(self, method: str, token: str, args: Json) -> Json:
        methods = {
            "apps.connections.open": (self._open_connection, None),
            "assistant.threads.setStatus": (self._set_status, "chat:write"),
            "auth.test": (self._identify, None),
            "chat.delete": (self._delete, "chat:write"),
            "chat.postMessage": (self._post, "chat:write"),
            "chat.update": (self._update, "chat:write"),
            "conversations.info": (self._describe_channel, "channels:read"),
            "files.completeUploadExternal": (self._complete_upload, "files:write"),
            "files.delete": (self._delete_file, "files:write"),
            "files.getUploadURLExternal": (self._start_upload, "files:write"),
            "reactions.add": (self._react, "reactions:write"),
            "reactions.remove": (self._unreact, "reactions:write"),
            "users.info": (self._describe_user, "users:read"),
            "views.publish": (self._publish, None),
        }
        try:
            require(method in methods, "unknown_method")
            handler, scope = methods[method]
            require(token in (APP_TOKEN, BOT_TOKEN), "invalid_auth" if token else "not_authed")
            needed = APP_TOKEN if method == "apps.connections.open" else BOT_TOKEN
            require(token == needed, "not_allowed_token_type")
            require(scope is None or scope in self.scopes, "missing_scope")
            return {"ok": True, **handler(args)}
        except SlackError as error:
            return _error(str(error))
        except KeyError:
            return _error("invalid_arguments")

    def _open_connection(self, args: Json) -> Json:
        self._tickets.add(ticket := f"ticket-{uuid.uuid4()}")
        return {"url": f"{self.url.replace('http', 'ws')}/link?ticket={ticket}"}

    def _identify(self, args: Json) -> Json:
        bot = {"user": "hader", "user_id": BOT, "bot_id": BOT_ID}
        return {"url": SITE, "team": "Store", "team_id": TEAM, **bot}

    def _publish(self, args: Json) -> Json:
        require(manifest(None)["features"]["app_home"]["home_tab_enabled"], "not_enabled")
        require(args["user_id"] in self.users, "invalid_arguments")
        check_home(args["view"])
        self.homes[args["user_id"]] = args["view"]
        return {"view": args["view"]}

    def _describe_user(self, args: Json) -> Json:
        require(args["user"] in self.users, "user_not_found")
        return {"user": self.users[args["user"]]}

    def _describe_channel(self, args: Json) -> Json:
        require(args["channel"] in self.channels, "channel_not_found")
        return {"channel": self.channels[args["channel"]]}

    def _post(self, args: Json) -> Json:
        channel, thread = args["channel"], args.get("thread_ts")
        self._require_writable(channel)
        check_message(args, text_bytes=40_000)
        if thread:
            parent = self._find(channel, thread, "cannot_reply_to_message")
            require(parent.thread is None, "cannot_reply_to_message")
            self.statuses.pop((channel, thread), None)
        text, blocks = args.get("text") or args.get("markdown_text", ""), args.get("blocks", [])
        broadcast = bool(args.get("reply_broadcast"))
        message = Message(channel, self._next_ts(), thread, BOT, text, blocks, broadcast)
        self.posted.append(self._keep(message))
        return {"channel": channel, "ts": message.ts}

    def _update(self, args: Json) -> Json:
        message = self._find(args["channel"], args["ts"], "message_not_found")
        require(message.user == BOT, "cant_update_message")
        check_message(args, text_bytes=4_000)
        message.text, message.blocks = args.get("text", ""), args.get("blocks", message.blocks)
        text = {"text": message.text}
        return {"channel": message.channel, "ts": message.ts, **text, "message": text}

    def _delete(self, args: Json) -> Json:
        message = self._find(args["channel"], args["ts"], "message_not_found")
        require(message.user == BOT, "cant_delete_message")
        self._remove(message)
        return {"channel": message.channel, "ts": message.ts}

    def _start_upload(self, args: Json) -> Json:
        require(args["filename"] and int(args["length"]), "missing_argument")
        file_id = f"F{next(self._microseconds)}"
        self._uploads[file_id] = Upload(args["filename"], int(args["length"]))
        return {"file_id": file_id, "upload_url": f"{self.url}/upload/{file_id}"}

    def _complete_upload(self, args: Json) -> Json:
        channel, thread = args["channel_id"], args.get("thread_ts")
        self._require_writable(channel)
        [file] = json.loads(args["files"])
        upload = self._uploads.pop(file["id"], None)
        require(upload and upload.data, "file_not_found")
        message = Message(channel, self._next_ts(), thread, BOT, "", file=upload.data)
        message.files = [{"id": file["id"], "name": upload.name}]
        self.posted.append(self._keep(message))
        return {"files": [{"id": file["id"], "title": upload.name}]}

    def _delete_file(self, args: Json) -> Json:
        shares = [m for m in self.posted if m.files and m.files[0]["id"] == args["file"]]
        require(shares, "file_deleted")
        self._remove(*shares)
        return {}

    def _remove(self, message: Message) -> None:
        self.posted.remove(message)
        # A parent leaves a tombstone, so its thread can still be written to.
        if not any(other.thread == message.ts for other in self.messages.values()):
            del self.messages[message.channel, message.ts]

    def _react(self, args: Json) -> Json:
        message = self._find(args["channel"], args["timestamp"], "message_not_found")
        require(args["name"] not in message.reactions, "already_reacted")
        message.reactions.append(args["name"])
        return {}

    def _unreact(self, args: Json) -> Json:
        message = self._find(args["channel"], args["timestamp"], "message_not_found")
        require(args["name"] in message.reactions, "no_reaction")
        message.reactions.remove(args["name"])
        return {}

    def _set_status(self, args: Json) -> Json:
        parent = self._find(args["channel_id"], args["thread_ts"], "invalid_thread_ts")
        require(parent.thread is None, "invalid_thread_ts")
        self.statuses.pop((parent.channel, parent.ts), None)
        if args["status"]:
            self.statuses[parent.channel, parent.ts] = args["status"]
        return {}

    def _require_writable(self, channel_id: str) -> None:
        require(channel_id in self.channels, "channel_not_found")
        require(not self.channels[channel_id].get("is_archived"), "is_archived")
        require(self.channels[channel_id]["is_member"], "not_in_channel")

    def _find(self, channel_id: str, ts: str, error: str) -> Message:
        self._require_writable(channel_id)
        require((channel_id, ts) in self.messages, error)
        return self.messages[channel_id, ts]


def signed(payload: Json, *, secret: str = SIGNING_SECRET, age: int = 0) -> Json:
    """The `data` and `headers` of the HTTP request that carries this payload."""
    body, content_type = json.dumps(payload), "application/json"
    if payload["type"] == "block_actions":
        body, content_type = urlencode({"payload": body}), "application/x-www-form-urlencoded"
    return signed_body(body, content_type, secret=secret, age=age)


def signed_body(
    body: str, content_type: str = "application/json", *, secret: str = SIGNING_SECRET, age: int = 0
) -> Json:
    timestamp = str(int(time.time()) - age)
    digest = hmac.new(secret.encode(), f"v0:{timestamp}:{body}".encode(), "sha256").hexdigest()
    headers = {
        "Content-Type": content_type,
        "X-Slack-Request-Timestamp": timestamp,
        "X-Slack-Signature": f"v0={digest}",
    }
    return {"data": body, "headers": headers}


def _drop(request: web.Request) -> None:
    if request.transport:
        request.transport.abort()


def _refuse(request: web.Request, fault: Fault) -> web.Response:
    if isinstance(fault, int):
        return web.Response(status=fault)
    _drop(request)
    return web.Response()


def _error(name: str) -> Json:
    return {"ok": False, "error": name}
