"""Translating Telegram's updates into neutral messages."""

import re
from dataclasses import replace
from typing import Any

from telegram import Chat, Contact, MaybeInaccessibleMessage, Message, Update, User

from adapters.attachments import kind_of
from adapters.telegram.address import ChatAddress
from core.mailbox.messages import Attachment, Audience, Incoming, Kind, Sender

CHANNEL_NAME = "telegram"
ENOUGH_PIXELS = 1280  # on a photo's longer side: Telegram's standard size, where small print reads

_COMMAND = re.compile(r"/([A-Za-z]\w*)(?:@\w+)?(?:\s+(.*))?", re.ASCII | re.DOTALL)
# What a person can send besides text and contacts. The rest are service messages.
_ATTACHMENTS = (
    "animation", "audio", "checklist", "dice", "document", "game", "live_photo", "location",
    "paid_media", "photo", "poll", "sticker", "story", "venue", "video", "video_note", "voice",
)  # fmt: skip
_RICH_WORDS = ("summary", "label", "text", "expression", "alternative_text")
_RICH_CHILDREN = ("blocks", "items", "cells", "caption")


def translate(update: Update, bot_id: str, bot_username: str | None) -> Incoming | None:
    """The update as the core sees it, or None if it needs no answer."""
    press = update.callback_query
    message = press.message if press else update.message or update.edited_message
    user = update.effective_user
    if message is None or user is None or user.is_bot:
        return None
    incoming = _envelope(f"{bot_id}:{update.update_id}", message, user)

    if message.chat.type != Chat.PRIVATE:
        asked = update.message and _is_addressed_to_bot(update.message, bot_id, bot_username)
        return replace(incoming, kind=Kind.PUBLIC) if asked else None
    if press and press.data:
        action, _, value = press.data.partition(":")
        return replace(incoming, kind=Kind.PRESS, action=action, value=value)
    if (edited := update.edited_message) and (text := _text_of(edited) or edited.caption):
        return replace(incoming, kind=Kind.EDIT, text=text)
    if update.message:
        return _with_content(incoming, update.message, user)
    return None


def _envelope(key: str, message: MaybeInaccessibleMessage, user: User) -> Incoming:
    return Incoming(
        channel=CHANNEL_NAME,
        address=str(ChatAddress.of(message)),
        key=key,
        audience=Audience.CUSTOMER,
        sender=Sender(str(user.id), user.full_name),
        message_id=str(message.message_id),
    )


def _with_content(incoming: Incoming, message: Message, user: User) -> Incoming | None:
    if text := _text_of(message):
        if command := _COMMAND.fullmatch(text):
            name, rest = command.groups(default="")
            return replace(incoming, kind=Kind.COMMAND, action=name.lower(), value=rest)
        return replace(incoming, text=text)
    if contact := message.contact:
        if _is_own(contact, message, user):
            return replace(
                incoming, kind=Kind.CONTACT, value=f"+{contact.phone_number.lstrip('+')}"
            )
        return replace(incoming, kind=Kind.FOREIGN_CONTACT)
    if spot := message.location:  # a venue has one too
        name = message.venue.title if message.venue else ""
        value = f"{spot.latitude},{spot.longitude}"
        return replace(incoming, kind=Kind.LOCATION, text=name, value=value)
    if file := _file_of(message):
        file = replace(file, in_album=bool(message.media_group_id))
        return replace(incoming, text=message.caption or "", attachments=(file,))
    if _has_attachment(message):
        return replace(incoming, kind=Kind.UNREADABLE, text=message.caption or "")
    return None


def _file_of(message: Message) -> Attachment | None:
    if sizes := sorted(message.photo, key=lambda size: size.width):
        enough = (size for size in sizes if max(size.width, size.height) >= ENOUGH_PIXELS)
        return Attachment("image", next(enough, sizes[-1]).file_id, "photo.jpg")
    if voice := message.voice:
        return Attachment("voice", voice.file_id, "voice.ogg")
    if audio := message.audio:
        return Attachment("voice", audio.file_id, audio.file_name or "audio.mp3")
    if (document := message.document) and not message.animation:  # a GIF is both
        return Attachment(kind_of(document.mime_type), document.file_id, document.file_name or "")
    return None


def _is_own(contact: Contact, message: Message, user: User) -> bool:
    # Telegram itself fills in `user_id`. A forwarded card may show a number since given up.
    return contact.user_id == user.id and not message.forward_origin and not message.via_bot


def _has_attachment(message: Message) -> bool:
    return "rich_message" in message.api_kwargs or any(
        getattr(message, kind) for kind in _ATTACHMENTS
    )


def _is_addressed_to_bot(message: Message, bot_id: str, bot_username: str | None) -> bool:
    quoted = message.reply_to_message
    if quoted and quoted.from_user and str(quoted.from_user.id) == bot_id:
        return bool(message.text or _has_attachment(message))
    mentions = re.findall(r"@(\w+)", _text_of(message) or message.caption or "", re.ASCII)
    return bot_username is not None and bot_username.lower() in map(str.lower, mentions)


def _text_of(message: Message) -> str:
    # Rich messages are newer than the SDK, which leaves them as JSON.
    return message.text or _rich_text(message.api_kwargs.get("rich_message", "")).strip()


def _rich_text(node: Any, separator: str = "") -> str:
    """The words of a rich message, a line for each block."""
    if isinstance(node, str):
        return node
    if isinstance(node, list):
        return separator.join(_rich_text(child, separator) for child in node)
    words = [_rich_text(node[name]) for name in _RICH_WORDS if name in node]
    children = [_rich_text(node[name], "\n") for name in _RICH_CHILDREN if name in node]
    return " ".join(words + children)
