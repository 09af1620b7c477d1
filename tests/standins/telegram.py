"""A strict stand-in for the Telegram Bot API."""

import asyncio
import contextlib
import inspect
import json
import re
import time
from collections import defaultdict, deque
from dataclasses import dataclass, field
from http import HTTPStatus
from itertools import count
from urllib.parse import urlsplit

import aiohttp
from aiohttp import web

from tests.standins import telegram_rules as rules
from tests.standins.server import StandIn
from tests.standins.telegram_rules import Rejected, require

BOT = {"id": 7000000001, "is_bot": True, "first_name": "Hader", "username": "hader_test_bot"}
CUSTOMER = 5000000001
GROUP = -1001000000001

# Requests are forms, in which every other value is written as JSON.
_STRINGS = {"text", "caption", "url", "secret_token", "action", "callback_query_id", "file_id"}
_DESCRIPTIONS = {
    400: "Bad Request: chat not found",
    403: "Forbidden: bot was blocked by the user",
}


@dataclass
class Call:
    method: str
    params: dict
    fault: int | str | Rejected | None = None
    status: int | None = None  # None if no answer was given
    result: object = None


@dataclass
class Upload:
    name: str
    data: bytes = field(repr=False)


@dataclass
class BotMessage:
    """A message of the bot's, as it now stands in the chat."""

    chat: int
    id: int
    text: str
    entities: list = field(default_factory=list)
    markup: dict = field(default_factory=dict)
    reply_to: int | None = None
    topic: int | None = None
    file: bytes | None = field(default=None, repr=False)

    @property
    def buttons(self):
        """Each inline button's callback data, by label."""
        rows = self.markup.get("inline_keyboard", [])
        return {button["text"]: button["callback_data"] for row in rows for button in row}

    @property
    def asks_for_contact(self):
        return any(b.get("request_contact") for row in self.markup.get("keyboard", []) for b in row)


class FakeTelegram(StandIn):
    """Point the bot at `url` with `token`. A private chat's id is its user's.

    Build an update: `text`, `reply`, `edit`, `contact`, `press`, `group_text`, `photo`,
    `document`, `video`, `voice`, `location`, or `message` for the rest.
    Deliver it: `await deliver(update)`, by webhook if one is set and otherwise by polling.
    Most of a group is withheld unless `privacy_mode` is False, as for a bot that is its admin.
    Look: `messages[chat]` (`BotMessage`s, in order), `texts(chat)`, `calls`, `calls_to(method)`,
    `webhook` (the parameters it was set with, or None), `pending` (updates not yet confirmed).
    Break: `fail(method, *faults)` for the next calls, or set `chaos` to a function from a `Call`
    to a fault or None. A fault is an HTTP status (429 asks for `retry_after` seconds), a
    `Rejected`, "drop_before", "drop_after", "hang_before", "hang_after", or a status like
    "504_after". "After" means that the call took effect. The method "download" fetches a file.
    """

    token = f"{BOT['id']}:AAstand-in_token_that_opens_nothing00"

    def __init__(self):
        self.messages = defaultdict(list)
        self.calls = []
        self.pending = []
        self.webhook = None
        self.webhook_error = None
        self.privacy_mode = True
        self.retry_after = 1
        self.clock = time.time  # dates what people write
        self.chaos = lambda call: None
        self._faults = defaultdict(deque)
        self._update_ids = count(1000)
        self._message_ids = count(1)
        self._chats = defaultdict(set)  # the ids of the messages in each
        self._open_presses = set()
        self._files = {}  # the path and the bytes of each, by id
        self._poll = None  # wakes the getUpdates that is waiting

    def message(self, user=CUSTOMER, *, chat=None, topic=None, **content):
        """An update with any fields of a Message, like `sticker=` or `forward_origin=`."""
        message = self._new_message(chat or user, _person(user), topic)
        return self._update(message=message | content)

    def text(self, text, user=CUSTOMER, **fields):
        if command := re.match(r"/[\w@]+", text, re.ASCII):
            fields["entities"] = [{"type": "bot_command", "offset": 0, "length": command.end()}]
        return self.message(user, text=text, **fields)

    def reply(self, message, text):
        """An answer to a `BotMessage`, whose file is taken to be a photo."""
        original = _as_json(message)
        if message.file:
            del original["text"]
            original["photo"] = [self._file(message.file, "photos/{}.jpg", width=1280, height=960)]
        return self.text(text, message.chat, reply_to_message=original)

    def group_text(self, text, user=CUSTOMER, **fields):
        """Start the text with `/start@hader_test_bot` to address the bot."""
        return self.text(text, user, chat=GROUP, **fields)

    def edit(self, update, text):
        edited = "text" if "text" in update["message"] else "caption"
        changes = {edited: text, "edit_date": int(self.clock())}
        return self._update(edited_message=update["message"] | changes)

    def contact(self, phone, user=CUSTOMER, *, owner=None, **fields):
        """The user's own card, unless `owner` is someone else's id."""
        card = {"phone_number": phone, "first_name": "منى", "user_id": owner or user}
        return self.message(user, contact=card, **fields)

    def photo(self, data, user=CUSTOMER, *, caption=None, album=None, **fields):
        """`data` is the size of 1280 pixels, and the photos of one album share `album`."""
        sizes = [
            self._file(b"thumbnail", "photos/{}.jpg", width=90, height=68),
            self._file(data, "photos/{}.jpg", width=1280, height=960),
        ]
        given = {"caption": caption, "media_group_id": album and str(album)}
        return self.message(user, photo=sizes, **{k: v for k, v in given.items() if v}, **fields)

    def document(self, data, name, mime, user=CUSTOMER, **fields):
        document = self._file(data, "documents/{}", file_name=name, mime_type=mime)
        return self.message(user, document=document, **fields)

    def video(self, data, user=CUSTOMER, *, name="IMG_1.mp4", **fields):
        video = self._file(data, "videos/{}.mp4", width=720, height=1280, duration=3)
        return self.message(user, video=video | {"file_name": name}, **fields)

    def voice(self, data, user=CUSTOMER, **fields):
        voice = self._file(data, "voice/{}.oga", duration=3, mime_type="audio/ogg")
        return self.message(user, voice=voice, **fields)

    def location(self, latitude, longitude, user=CUSTOMER, **fields):
        return self.message(user, location={"latitude": latitude, "longitude": longitude}, **fields)

    def press(self, message, data, user=None):
        """A press on a `BotMessage`. `data` is a value of its `buttons`, or a forgery."""
        press = {
            "id": f"press-{next(self._update_ids)}",
            "from": _person(user or message.chat),
            "message": _as_json(message),
            "chat_instance": str(message.chat),
            "data": data,
        }
        self._open_presses.add(press["id"])
        return self._update(callback_query=press)

    async def deliver(self, update, url=None):
        """Post once to the webhook, or to `url` with its secret, and return the status.

        With no webhook, queue the update for polling. The result is None then, when the
        update is withheld, and when the bot's server can't be reached.
        """
        if self.privacy_mode and not rules.passes_privacy_mode(update, BOT):
            return None
        if self.webhook is None:
            assert url is None, "no webhook has been set, so there is no secret to send"
            self.pending.append(update)
            self._wake_poll()
            return None
        url = url or self.webhook["url"]
        assert urlsplit(url).hostname in ("127.0.0.1", "localhost"), "pass a loopback `url`"
        headers = {"X-Telegram-Bot-Api-Secret-Token": self.webhook["secret_token"]}
        try:
            async with aiohttp.request("POST", url, json=update, headers=headers) as response:
                status = response.status
        except aiohttp.ClientError:
            self.webhook_error = "Connection refused"
            return None
        if status >= 300:
            self.webhook_error = f"Wrong response from the webhook: {status}"
        return status

    def texts(self, chat=CUSTOMER):
        return [message.text for message in self.messages[chat]]

    def calls_to(self, method):
        return [call for call in self.calls if call.method == method]

    def fail(self, method, *faults):
        self._faults[method].extend(faults)

    def routes(self):
        return [
            web.post("/bot{token}/{method}", self._serve),
            web.get(f"/file/bot{self.token}/{{path:.+}}", self._serve_file),
        ]

    async def _serve(self, request):
        form = await request.post()
        params = {name: _parameter(name, value) for name, value in form.items()}
        call = Call(request.match_info["method"], params)
        self.calls.append(call)
        call.fault = self._next_fault(call)
        try:
            if request.match_info["token"] != self.token:
                raise Rejected(401, "Unauthorized")
            await self._suffer(call.fault, "before", request)
            call.result = await self._run(call)
            await self._suffer(call.fault, "after", request)
        except Rejected as rejection:
            call.status = rejection.status
            return web.json_response(rejection.body, status=rejection.status)
        call.status = 200
        return web.json_response({"ok": True, "result": call.result})

    async def _serve_file(self, request):
        """Sent in chunks with no length, so that a reader has to count."""
        data = dict(self._files.values()).get(request.match_info["path"])
        fault = 404 if data is None else self._next_fault(Call("download", {}))
        try:
            await self._suffer(fault, "before", request)
        except Rejected as rejection:
            return web.json_response(rejection.body, status=rejection.status)
        response = web.StreamResponse()
        await response.prepare(request)
        await response.write(data)
        await self._suffer(fault, "after", request)
        return response

    def _next_fault(self, call):
        queued = self._faults[call.method]
        return queued.popleft() if queued else self.chaos(call)

    async def _suffer(self, fault, moment, request):
        if isinstance(fault, Rejected):
            raise fault
        if isinstance(fault, int):
            description = _DESCRIPTIONS.get(fault, HTTPStatus(fault).phrase)
            raise Rejected(fault, description, self.retry_after if fault == 429 else None)
        if fault == f"drop_{moment}":
            request.transport.abort()
        if fault in (f"drop_{moment}", f"hang_{moment}"):
            await asyncio.Future()  # cancelled when the connection closes
        if late := re.fullmatch(rf"(\d+)_{moment}", fault or ""):
            await self._suffer(int(late[1]), moment, request)

    async def _run(self, call):
        name = re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", call.method)
        method = getattr(self, f"_api_{name}", None)
        if method is None:
            raise Rejected(404, "Not Found")
        try:
            inspect.signature(method).bind(**call.params)
        except TypeError as error:
            raise Rejected(400, f"Bad Request: {error}") from None
        result = method(**call.params)
        return await result if inspect.isawaitable(result) else result

    def _api_get_me(self):
        return BOT | {"can_read_all_group_messages": not self.privacy_mode}

    def _api_set_my_commands(self, commands):
        rules.check_commands(commands)
        return True

    def _api_set_webhook(self, url, secret_token="", allowed_updates=None):
        rules.check_webhook(url, secret_token)
        self.webhook = {"url": url, "secret_token": secret_token}
        self._wake_poll()
        return True

    def _api_delete_webhook(self):
        self.webhook = self.webhook_error = None
        return True

    def _api_get_webhook_info(self):
        info = {
            "url": self.webhook["url"] if self.webhook else "",
            "has_custom_certificate": False,
            "pending_update_count": len(self.pending),
        }
        if self.webhook_error:
            info |= {"last_error_date": int(time.time()), "last_error_message": self.webhook_error}
        return info

    async def _api_get_updates(self, offset=0, timeout=0, allowed_updates=None):  # noqa: ASYNC109
        if not self.webhook:
            self.pending[:] = [update for update in self.pending if update["update_id"] >= offset]
            self._wake_poll()
            self._poll = poll = asyncio.Event()
            if not self.pending:
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(poll.wait(), timeout)
            if self._poll is not poll:
                raise Rejected(409, "Conflict: terminated by other getUpdates request")
        if self.webhook:
            raise Rejected(409, "Conflict: can't use getUpdates method while webhook is active")
        return self.pending[:100]

    def _api_send_message(
        self,
        chat_id,
        text,
        entities=(),
        message_thread_id=None,
        reply_parameters=None,
        reply_markup=None,
        link_preview_options=None,
    ):
        require(chat_id in self._chats, "chat not found")
        rules.check_text(text, entities)
        rules.check_keyboard(reply_markup or {}, chat_id)
        reply_to = (reply_parameters or {}).get("message_id")
        if reply_to is not None and reply_to not in self._chats[chat_id]:
            allowed = reply_parameters.get("allow_sending_without_reply")
            require(allowed, "message to be replied not found")
            reply_to = None
        message = BotMessage(
            chat=chat_id,
            id=self._new_message(chat_id, BOT, message_thread_id)["message_id"],
            text=text,
            entities=list(entities),
            markup=reply_markup or {},
            reply_to=reply_to,
            topic=message_thread_id,
        )
        self.messages[chat_id].append(message)
        return _as_json(message)

    def _api_edit_message_text(
        self, chat_id, message_id, text, entities=(), reply_markup=None, link_preview_options=None
    ):
        message = next((m for m in self.messages[chat_id] if m.id == message_id), None)
        require(message, "message to edit not found")
        require("keyboard" not in message.markup, "message can't be edited")
        markup = reply_markup or {}
        require(markup.keys() <= {"inline_keyboard"}, "inline keyboard expected")
        rules.check_text(text, entities)
        rules.check_keyboard(markup, chat_id)
        content = text, list(entities), markup
        require(
            content != (message.text, message.entities, message.markup), "message is not modified"
        )
        message.text, message.entities, message.markup = content
        return _as_json(message)

    def _api_send_photo(self, chat_id, photo, caption="", message_thread_id=None):
        rules.check_photo(photo.data)
        require(len(caption.encode("utf-16-le")) <= 2 * 1024, "message caption is too long")
        sent = self._api_send_document(chat_id, photo, message_thread_id)
        self.messages[chat_id][-1].text = caption
        return sent

    def _api_send_voice(self, chat_id, voice, message_thread_id=None):
        return self._api_send_document(chat_id, voice, message_thread_id)

    def _api_send_document(self, chat_id, document, message_thread_id=None):
        require(chat_id in self._chats, "chat not found")
        require(document.data, "file must be non-empty")
        sent = self._new_message(chat_id, BOT, message_thread_id)
        self.messages[chat_id].append(
            BotMessage(chat_id, sent["message_id"], "", topic=message_thread_id, file=document.data)
        )
        return sent

    def _api_delete_message(self, chat_id, message_id):
        require(message_id in self._chats.get(chat_id, ()), "message to delete not found")
        self._chats[chat_id].remove(message_id)
        self.messages[chat_id][:] = [m for m in self.messages[chat_id] if m.id != message_id]
        return True

    def _api_get_file(self, file_id):
        require(file_id in self._files, "invalid file_id")
        path, data = self._files[file_id]
        require(len(data) <= 20 * 1024**2, "file is too big")
        # The size is optional, and left out so that nothing relies on it.
        return {"file_id": file_id, "file_unique_id": file_id, "file_path": path}

    def _api_send_chat_action(self, chat_id, action, message_thread_id=None):
        require(chat_id in self._chats, "chat not found")
        require(action == "typing", "wrong parameter action in request")
        return True

    def _api_answer_callback_query(self, callback_query_id):
        require(callback_query_id in self._open_presses, "query is too old or query ID is invalid")
        self._open_presses.remove(callback_query_id)
        return True

    def _file(self, data, path, **fields):
        file_id = f"file_{len(self._files)}"
        self._files[file_id] = path.format(file_id), data
        return {"file_id": file_id, "file_unique_id": file_id, "file_size": len(data), **fields}

    def _update(self, **content):
        return {"update_id": next(self._update_ids), **content}

    def _new_message(self, chat, sender, topic):
        message_id = next(self._message_ids)
        self._chats[chat].add(message_id)
        return _envelope(message_id, chat, sender, topic) | {"date": int(self.clock())}

    def _wake_poll(self):
        if self._poll:
            self._poll.set()


def _parameter(name, value):
    if isinstance(value, web.FileField):
        return Upload(value.filename, value.file.read())
    return value if name in _STRINGS else json.loads(value)


def _person(user):
    return {"id": user, "is_bot": False, "first_name": "منى", "last_name": "علي"}


def _envelope(message_id, chat, sender, topic):
    message = {
        "message_id": message_id,
        "date": int(time.time()),
        "chat": {"id": chat, "type": "private" if chat > 0 else "supergroup"},
        "from": sender,
    }
    return message | {"message_thread_id": topic, "is_topic_message": True} if topic else message


def _as_json(message):
    return _envelope(message.id, message.chat, BOT, message.topic) | {"text": message.text}
