"""Sending to WhatsApp. An address is a business-scoped id, or else a phone with its plus."""

import asyncio
import logging
import mimetypes
from collections.abc import Awaitable, Callable, Sequence
from copy import copy
from http import HTTPStatus

from adapters.attachments import name_for_upload
from adapters.pace import Pace
from adapters.whatsapp import errors, parts
from adapters.whatsapp.api import CloudApi
from adapters.whatsapp.errors import CallFailed, Refused
from adapters.whatsapp.settings import CHANNEL_NAME
from adapters.whatsapp.templates import Templates
from core import Json
from core.mailbox.channel import Channel, OutcomeUnknown, SendError, TryLater
from core.mailbox.messages import Attachment, File, Outgoing, Sent
from core.mailbox.priority import Priority

log = logging.getLogger(__name__)

CHAT_SENDS_PER_SECOND = 1 / 6
CHAT_BURST = 45
SENDS_PER_SECOND = 40  # of the number's 80, which what customers send counts towards too
TYPING_SECONDS = 20  # WhatsApp shows the indicator for 25
_TYPING_AT_ONCE = 10
_PAIR_WAITS = (1, 4, 16, 64)

_PHOTOS = {b"\xff\xd8\xff": "image/jpeg", b"\x89PN": "image/png"}  # any other fails, and late
_LARGEST_PHOTO = 5_000_000
_RECORDINGS = {"audio/aac", "audio/amr", "audio/mp4", "audio/mpeg", "audio/ogg"}


class WhatsAppChannel(Channel[Json]):
    name = CHANNEL_NAME
    title = "واتساب"
    has_commands = False
    can_rewrite = False
    status_seconds = 10

    def __init__(
        self, api: CloudApi, templates: Templates, on_refusal: Callable[[Refused], Awaitable[None]]
    ) -> None:
        self._api, self._templates, self._on_refusal = api, templates, on_refusal
        self._chat_pace = Pace(CHAT_SENDS_PER_SECOND, CHAT_BURST)
        self._overall_pace = Pace(SENDS_PER_SECOND)
        self._typing_calls = asyncio.Semaphore(_TYPING_AT_ONCE)
        self._throttled: dict[str, int] = {}  # times running, for each chat that is
        self._tag: Json = {}

    def tagging(self, tag: str) -> "WhatsAppChannel":
        tagged = copy(self)
        tagged._tag = {"biz_opaque_callback_data": tag}
        return tagged

    def split(self, message: Outgoing) -> Sequence[Json]:
        return parts.split_message(message)

    def join(self, first: Outgoing, second: Outgoing) -> Outgoing | None:
        return parts.join(first, second)

    def as_form(self, message: Outgoing) -> Json:
        return self._templates.fill(message)

    async def ready(self, address: str, priority: Priority, *, probe: bool) -> None:
        if probe:
            try:
                await self._api.number()
            except CallFailed as failure:
                # A refusal shows that Meta is up, and says nothing of what a send would meet.
                if (
                    not isinstance(failure, Refused)
                    or failure.status >= HTTPStatus.INTERNAL_SERVER_ERROR
                ):
                    raise TryLater(str(failure)) from None
        await self._chat_pace.wait(address)
        await self._overall_pace.wait(priority=priority)

    async def send(self, address: str, part: Json) -> Sent:
        # An id that is sent in `to` is accepted, and goes nowhere.
        whom = {"to" if address.startswith("+") else "recipient": address}
        throttled = self._throttled.pop(address, 0)
        try:
            return Sent(await self._api.send(whom | part | self._tag), address)
        except CallFailed as failure:
            if isinstance(failure, Refused) and failure.code == errors.PAIR_RATE:
                self._throttled[address] = min(throttled + 1, len(_PAIR_WAITS) - 1)
                raise TryLater(str(failure), _PAIR_WAITS[throttled]) from None
            raise await self._sorted(failure) from None

    async def upload(self, address: str, file: File) -> Sent:
        name = name_for_upload(file)
        kind, mime_type = _kind_of(file)
        try:
            media: Json = {"id": await self._api.upload(name, mime_type, file.data)}
        except CallFailed as failure:
            error = await self._sorted(failure)
            # Whatever its outcome, no customer has seen it yet.
            raise (TryLater(str(error)) if isinstance(error, OutcomeUnknown) else error) from None
        if kind == "document":
            media["filename"] = name
        if file.caption and kind != "audio":
            media["caption"] = parts.cut(file.caption, parts.LONGEST_BODY)
        return await self.send(address, {"type": kind, kind: media})

    async def download(self, attachment: Attachment, most_bytes: int) -> bytes:
        return await self._api.download(attachment.reference, most_bytes)

    async def show_working(self, address: str, message_id: str | None) -> None:
        """It also marks the message as read."""
        while message_id:
            try:
                async with self._typing_calls:
                    await self._api.show_typing(message_id)
            except CallFailed as failure:
                log.debug("Could not show typing: %s", failure)
            await asyncio.sleep(TYPING_SECONDS)

    async def _sorted(self, failure: CallFailed) -> SendError:
        if isinstance(failure, Refused):
            await self._on_refusal(failure)
        return errors.sort(failure)


def _kind_of(file: File) -> tuple[str, str]:
    """What WhatsApp won't show or play still goes, as a document."""
    photo = _PHOTOS.get(file.data[:3])
    if file.kind == "image" and photo and len(file.data) <= _LARGEST_PHOTO:
        return "image", photo
    mime_type = mimetypes.guess_type(file.name)[0] or "application/octet-stream"
    return "audio" if file.kind == "voice" and mime_type in _RECORDINGS else "document", mime_type
