"""A strict stand-in for Meta's Cloud API."""

import hmac
import json
import time
from collections import defaultdict, deque
from dataclasses import dataclass, field
from itertools import count

import aiohttp
from aiohttp import web

from tests.standins import whatsapp_rules as rules
from tests.standins.server import StandIn
from tests.standins.whatsapp_rules import Rejected, require

TOKEN, APP_SECRET, VERIFY_TOKEN = "EAAstand-in-token", "stand-in-app-secret", "stand-in-verify"
NUMBER, ACCOUNT = "200000000000002", "100000000000001"
MONA = "EG.1000000000000001"
DAY = 24 * 3600


@dataclass(frozen=True)
class Late:
    """A fault: the message is accepted and never shown, and a status will say why."""

    code: int


@dataclass
class ShopMessage:
    id: str
    to: str
    type: str
    tag: str | None
    text: str = ""
    buttons: dict = field(default_factory=dict)  # payloads by label
    template: str | None = None
    reply_to: str | None = None
    asks_for_contact: bool = False
    is_list: bool = False
    file: bytes | None = field(default=None, repr=False)
    failure: int | None = None


class FakeWhatsApp(StandIn):
    """Point the bot at it with `environment()`, and set `webhook_url` to the bot's route.

    Build a message: `text`, `press`, `media`, or `message` for the rest. Its sender's phone is
    shown if `phones` has it, unless she is in `hidden`.
    Deliver: `await deliver(*messages)` as one batch, or `post(body)`.
    Look: `messages[user]` (what was shown), `accepted`, `rejected`, `typing`, `templates`.
    Statuses wait for `await report()`, or with `outrun` go before the send is answered.
    Templates are created with the status `verdict`, and `await review(name, ...)` changes one.
    Break: `fail(*faults)` for the next sends, or set `chaos` to a function from a request to a
    fault or None. A fault is an error code, a `Rejected`, a `Late`, "drop_before" or "drop_after".
    """

    def __init__(self):
        self.clock, self.webhook_url = time.time, None
        self.phones, self.messages = {}, defaultdict(list)
        self.hidden = set()
        self.accepted, self.rejected, self.typing = [], [], []
        self.templates, self.verdict = {}, "APPROVED"
        self.subscribed, self.outrun = True, False
        self.other_apps, self.refuses_lookups = [], False
        self.number = {"status": "CONNECTED", "health_status": {"can_send_message": "AVAILABLE"}}
        self.chaos = lambda body: None
        self.last_wrote = {}
        self.looked_at = False  # the subscription, which is the last thing that a start does
        self._faults, self._ids, self._files = deque(), count(1), {}
        self._unreported, self._received = [], set()

    def environment(self):
        return {
            "WHATSAPP_TOKEN": TOKEN,
            "WHATSAPP_PHONE_NUMBER_ID": NUMBER,
            "WHATSAPP_ACCOUNT_ID": ACCOUNT,
            "WHATSAPP_APP_SECRET": APP_SECRET,
            "WHATSAPP_VERIFY_TOKEN": VERIFY_TOKEN,
            "WHATSAPP_API_URL": f"{self.url}/v26.0",
        }

    def message(self, kind, content, user=MONA, *, ago=0, **more):
        """Written `ago` seconds back, which is when its window began."""
        at, message_id = int(self.clock() - ago), f"wamid.IN{next(self._ids)}=="
        self.last_wrote[user] = max(at, self.last_wrote.get(user, 0))
        self._received.add(message_id)
        sender = {"from_user_id": user} | (
            {"from": self.phones[user]} if user in self.phones.keys() - self.hidden else {}
        )
        return {
            "id": message_id,
            "timestamp": str(at),
            "type": kind,
            kind: content,
            **sender,
            **more,
        }

    def text(self, text, user=MONA, **more):
        return self.message("text", {"body": text}, user, **more)

    def press(self, shown, payload):
        (label,) = [label for label, each in shown.buttons.items() if each == payload]
        user, context = self._user_of(shown.to), {"id": shown.id}
        if shown.template:
            return self.message(
                "button", {"payload": payload, "text": label}, user, context=context
            )
        kind = "list_reply" if shown.is_list else "button_reply"
        choice = {"type": kind, kind: {"id": payload, "title": label}}
        return self.message("interactive", choice, user, context=context)

    def media(self, kind, data, mime_type, user=MONA, **details):
        content = {"id": self._keep(data, mime_type), "mime_type": mime_type, **details}
        return self.message(kind, content, user)

    def batch(self, *messages, statuses=(), number=NUMBER):
        people = [
            {"profile": {"name": "منى علي"}, "user_id": each["from_user_id"]}
            | ({"wa_id": each["from"]} if "from" in each else {})
            for each in messages
            if isinstance(each, dict) and "from_user_id" in each
        ]
        value = {"messaging_product": "whatsapp", "metadata": {"phone_number_id": number}}
        lists = {"contacts": people, "messages": list(messages), "statuses": list(statuses)}
        return _change("messages", value | {name: each for name, each in lists.items() if each})

    def status(self, shown, status, code=None):
        fields = {"id": shown.id, "status": status, "timestamp": str(int(self.clock()))}
        fields["recipient_id" if shown.to.startswith("+") else "recipient_user_id"] = shown.to
        fields |= {"biz_opaque_callback_data": shown.tag} if shown.tag else {}
        if status == "failed":
            return fields | {"errors": [{"code": code, "title": "It failed"}]}
        category = "utility" if shown.template else "service"
        if (user := self._user_of(shown.to)) != shown.to:
            fields |= {"recipient_id": shown.to.removeprefix("+"), "recipient_user_id": user}
        return fields | {"pricing": {"type": "regular", "category": category}}

    async def deliver(self, *messages, statuses=()):
        return await self.post(self.batch(*messages, statuses=statuses))

    async def post(self, body, *, secret=APP_SECRET, url=None):
        raw = body if isinstance(body, bytes) else json.dumps(body).encode()
        signature = {
            "X-Hub-Signature-256": f"sha256={hmac.digest(secret.encode(), raw, 'sha256').hex()}"
        }
        url = url or self.webhook_url
        async with aiohttp.request("POST", url, data=raw, headers=signature) as answer:
            return answer.status

    async def report(self):
        """The statuses that are due, in one batch and the newest first."""
        return await self.deliver(statuses=self.take_statuses())

    def take_statuses(self):
        due, self._unreported = self._unreported, []
        return due[::-1]

    async def review(self, name, *, status=None, category=None):
        self.templates[name] |= {"status": status} if status else {"category": category}
        value = {"message_template_name": name, "message_template_language": "ar_EG"}
        if status:
            return await self.post(
                _change("message_template_status_update", value | {"event": status})
            )
        return await self.post(
            _change("template_category_update", value | {"new_category": category})
        )

    def fail(self, *faults):
        self._faults.extend(faults)

    def routes(self):
        calls = [
            ("POST", f"v26.0/{NUMBER}/messages", self._send),
            ("POST", f"v26.0/{NUMBER}/media", self._upload),
            ("*", f"v26.0/{ACCOUNT}/subscribed_apps", self._subscription),
            ("*", f"v26.0/{ACCOUNT}/message_templates", self._templates),
            ("GET", "v26.0/{id:.*}", self._node),
            ("GET", "files/{id}", self._file),
        ]
        return [web.route(method, f"/{path}", self._guarded(call)) for method, path, call in calls]

    def _guarded(self, call):
        async def handle(request):
            try:
                if request.headers.get("Authorization") != f"Bearer {TOKEN}":
                    raise Rejected(190, status=401)
                require(not (self.refuses_lookups and request.method == "GET"), "unsupported get")
                answer = await call(request)
            except Rejected as rejected:
                error = {"message": str(rejected), "type": "OAuthException", "code": rejected.code}
                return web.json_response({"error": error}, status=rejected.status)
            return answer if isinstance(answer, web.Response) else web.json_response(answer)

        return handle

    async def _send(self, request):
        body = await request.json()
        try:
            rules.check_request(body)
            if body.get("status") == "read":
                require(body["message_id"] in self._received, "not a message to this number")
                self.typing.append(body["message_id"])
                return {"success": True}
            shown = self._as_shown(body)
        except Rejected as rejected:
            if rejected.code not in (132001, 132015):  # only Meta knows these for sure
                self.rejected.append(str(rejected))
            raise
        fault = self._faults.popleft() if self._faults else self.chaos(body)
        if isinstance(fault, int | Rejected):
            raise Rejected(fault) if isinstance(fault, int) else fault
        if fault != "drop_before":
            await self._accept(shown, fault)
        if fault in ("drop_before", "drop_after"):
            request.transport.abort()
        return {"contacts": [{"input": shown.to}], "messages": [{"id": shown.id}]}

    async def _accept(self, shown, fault):
        user = self._user_of(shown.to)
        if isinstance(fault, Late):
            shown.failure = fault.code
        elif not shown.template and self.clock() >= self.last_wrote.get(user, 0) + DAY:
            shown.failure = 131047
        self.accepted.append(shown)
        if shown.failure:
            self._unreported.append(self.status(shown, "failed", shown.failure))
        else:
            self.messages[user].append(shown)
            self._unreported += [self.status(shown, each) for each in ("sent", "delivered")]
        if self.outrun:
            await self.report()

    def _as_shown(self, body):
        kind, to = body["type"], body.get("to") or body["recipient"]
        shown = ShopMessage(
            f"wamid.OUT{next(self._ids)}==", to, kind, body.get("biz_opaque_callback_data")
        )
        shown.reply_to, content = body.get("context", {}).get("message_id"), body[kind]
        if kind == "text":
            shown.text = content["body"]
        elif kind == "interactive":
            shown.text = content["body"]["text"]
            shown.buttons = {each["title"]: each["id"] for each in rules.choices(content)}
            shown.is_list = content["type"] == "list"
            shown.asks_for_contact = content["type"] == "request_contact_info"
        elif kind == "template":
            template = self.templates.get(content["name"], {})
            require(template.get("status") != "PAUSED", "paused", 132015)
            require(template.get("status") == "APPROVED", "not approved", 132001)
            require(template["language"] == content["language"]["code"], "language", 132001)
            shown.template = content["name"]
            shown.text, shown.buttons = rules.filled(template, content)
        else:
            shown.text, (shown.file, _) = content.get("caption", ""), self._files[content["id"]]
            if kind == "image" and not rules.is_photo(shown.file):
                shown.failure = 131053
        return shown

    async def _upload(self, request):
        form = await request.post()
        require(form["messaging_product"] == "whatsapp", "messaging_product")
        require(form["type"] != "application/octet-stream", "a type that it takes")
        return {"id": self._keep(form["file"].file.read(), form["type"])}

    async def _subscription(self, request):
        self.looked_at = True
        if request.method == "POST":
            self.subscribed = True
            return {"success": True}
        apps = [*self.other_apps, *(["1"] if self.subscribed else [])]
        return {"data": [{"whatsapp_business_api_data": {"id": each}} for each in apps]}

    async def _templates(self, request):
        if request.method == "GET":  # in small pages, whatever limit is asked for
            start, every = int(request.query.get("after", 0)), list(self.templates.values())
            more = {"cursors": {"after": str(start + 3)}, "next": "…"} if every[start + 3 :] else {}
            return {"data": every[start : start + 3], "paging": more}
        template = await request.json()
        rules.check_definition(template)
        require(template["name"] not in self.templates, "it exists")
        standing = {"status": self.verdict, "category": template["category"].upper()}
        self.templates[template["name"]] = template | standing
        return {"id": str(next(self._ids)), **standing}

    async def _node(self, request):
        if (node := request.match_info["id"]) == NUMBER:
            return {"id": NUMBER, "display_phone_number": "+20 100 000 0000", **self.number}
        require(node in self._files, "no such object")
        data, mime_type = self._files[node]
        return {
            "url": f"{self.url}/files/{node}",
            "mime_type": mime_type,
            "file_size": str(len(data)),
        }

    async def _file(self, request):
        return web.Response(body=self._files[request.match_info["id"]][0])

    def _keep(self, data, mime_type):
        self._files[media_id := str(next(self._ids))] = data, mime_type
        return media_id

    def _user_of(self, to):
        return next((user for user, phone in self.phones.items() if f"+{phone}" == to), to)


def _change(name, value):
    entry = {"id": ACCOUNT, "changes": [{"field": name, "value": value}]}
    return {"object": "whatsapp_business_account", "entry": [entry]}
