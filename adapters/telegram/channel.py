"""Sending to Telegram."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from http import HTTPStatus
from typing import TypeVar

from telegram import InlineKeyboardMarkup, InputFile, LinkPreviewOptions, Message
from telegram.constants import ChatAction

from adapters.attachments import name_for_upload
from adapters.pace import Pace
from adapters.telegram.address import ChatAddress
from adapters.telegram.api import BotApi, CallFailed, TelegramRefused, Unanswered
from adapters.telegram.parts import TelegramPart, split_message
from adapters.telegram.updates import CHANNEL_NAME
from core.mailbox.channel import Channel, OutcomeUnknown, SendError, TryLater, Undeliverable
from core.mailbox.messages import Attachment, File, Outgoing, Sent
from core.mailbox.priority import Priority

log = logging.getLogger(__name__)

CHAT_SENDS_PER_SECOND = 1
CHAT_BURST = 3
TYPING_SECONDS = 4  # Telegram shows the indicator for five
_TYPING_AT_ONCE = 10  # or a crowd would open a connection each, only to be shown typing

_NO_PREVIEW = LinkPreviewOptions(is_disabled=True)
_NEVER = (HTTPStatus.BAD_REQUEST, HTTPStatus.FORBIDDEN)
_NOT_MODIFIED = "message is not modified"
_ALREADY_GONE = "message to delete not found"

T = TypeVar("T")


class TelegramChannel(Channel[TelegramPart]):
    name = CHANNEL_NAME
    title = "تليجرام"

    def __init__(self, api: BotApi, sends_per_second: float) -> None:
        self._api = api
        self._bot = api.bot
        self._chat_pace = Pace(CHAT_SENDS_PER_SECOND, CHAT_BURST)
        self._overall_pace = Pace(sends_per_second)
        self._typing_calls = asyncio.Semaphore(_TYPING_AT_ONCE)

    def split(self, message: Outgoing) -> Sequence[TelegramPart]:
        return split_message(message)

    async def ready(self, address: str, priority: Priority, *, probe: bool) -> None:
        if probe:
            try:
                await self._bot.get_me()
            except CallFailed as failure:
                raise TryLater(str(failure), _asked_wait(failure)) from None
        # The chat's turn comes first, so that a busy chat holds no slot that others could use.
        await self._chat_pace.wait(str(ChatAddress.parse(address).chat_id))
        await self._overall_pace.wait(priority=priority)

    async def start_link(self, payload: str) -> str | None:
        try:
            return f"https://t.me/{(await self._bot.get_me()).username}?start={payload}"
        except CallFailed:
            return None

    async def send(self, address: str, part: TelegramPart) -> Sent:
        place = ChatAddress.parse(address)
        send = partial(
            self._bot.send_message,
            place.chat_id,
            message_thread_id=place.topic_id,
            reply_parameters=part.reply_to,
            reply_markup=part.keyboard,
        )
        try:
            message = await _with_styles_if_possible(send, part)
        except CallFailed as failure:
            raise _sort(failure) from None
        return Sent(str(message.message_id), address)

    async def rewrite(self, address: str, message_id: str, message: Outgoing) -> None:
        part = split_message(message)[-1]  # the one that carried the buttons
        edit = partial(
            self._bot.edit_message_text,
            chat_id=ChatAddress.parse(address).chat_id,
            message_id=int(message_id),
            reply_markup=part.keyboard if isinstance(part.keyboard, InlineKeyboardMarkup) else None,
        )
        try:
            await _with_styles_if_possible(edit, part)
        except CallFailed as failure:
            if _NOT_MODIFIED not in str(failure):
                raise _sort(failure) from None

    async def upload(self, address: str, file: File) -> Sent:
        try:
            message = await self._send_file(ChatAddress.parse(address), file)
        except CallFailed as failure:
            raise _sort(failure) from None
        return Sent(str(message.message_id), address)

    async def delete(self, address: str, message_id: str) -> None:
        try:
            await self._bot.delete_message(ChatAddress.parse(address).chat_id, int(message_id))
        except CallFailed as failure:
            if _ALREADY_GONE not in str(failure):
                raise _sort(failure) from None

    async def download(self, attachment: Attachment, most_bytes: int) -> bytes:
        return await self._api.download(attachment.reference, most_bytes)

    async def show_working(self, address: str, message_id: str | None) -> None:
        place = ChatAddress.parse(address)
        while True:
            seconds: float = TYPING_SECONDS
            try:
                async with self._typing_calls:
                    await self._bot.send_chat_action(
                        place.chat_id, ChatAction.TYPING, place.topic_id
                    )
            except CallFailed as failure:
                log.debug("Could not show typing: %s", failure)
                seconds = max(seconds, _asked_wait(failure) or 0)
            await asyncio.sleep(seconds)

    async def _send_file(self, place: ChatAddress, file: File) -> Message:
        content = InputFile(file.data, name_for_upload(file))
        if file.caption:  # if it is refused, the core sends the caption alone
            return await self._bot.send_photo(
                place.chat_id, content, file.caption, message_thread_id=place.topic_id
            )
        if file.kind != "document":
            send = self._bot.send_photo if file.kind == "image" else self._bot.send_voice
            try:
                return await send(place.chat_id, content, message_thread_id=place.topic_id)
            except TelegramRefused as refusal:
                # A long screenshot is refused as a photo, and a person can bar voice notes.
                if refusal.status != HTTPStatus.BAD_REQUEST:
                    raise
                log.warning("Trying a file as a document: %s", refusal)
        return await self._bot.send_document(
            place.chat_id, content, message_thread_id=place.topic_id
        )


async def _with_styles_if_possible(call: Callable[..., Awaitable[T]], part: TelegramPart) -> T:
    plain = partial(call, text=part.text, link_preview_options=_NO_PREVIEW)
    if part.entities:
        try:
            return await plain(entities=part.entities)
        except TelegramRefused as refusal:
            # Telegram words its objections to styles in many ways, so any 400 may be one.
            if refusal.status != HTTPStatus.BAD_REQUEST or _NOT_MODIFIED in str(refusal):
                raise
            log.warning("Trying a message without its styles: %s", refusal)
    return await plain()


def _sort(failure: CallFailed) -> SendError:
    status = failure.status if isinstance(failure, TelegramRefused) else None
    if isinstance(failure, Unanswered) or status == HTTPStatus.GATEWAY_TIMEOUT:
        return OutcomeUnknown(str(failure))
    if status in _NEVER:
        return Undeliverable(str(failure))
    # A bad token is among these: the owner can fix it, and the message should be waiting.
    # So is a 502, which seldom follows a delivery: as unknown outcomes, two would lose the message.
    return TryLater(str(failure), _asked_wait(failure))


def _asked_wait(failure: CallFailed) -> float | None:
    return failure.retry_after if isinstance(failure, TelegramRefused) else None
