"""Translating Telegram's updates into neutral messages."""

import re
from dataclasses import replace

from telegram import Chat, MaybeInaccessibleMessage, Message, Update, User

from adapters.telegram import citations, content
from adapters.telegram.address import ChatAddress
from core import Json
from core.mailbox.messages import Audience, Incoming, Kind, Sender

CHANNEL_NAME = "telegram"

_COMMAND = re.compile(r"/([A-Za-z]\w*)(?:@\w+)?(?:\s+(.*))?", re.ASCII | re.DOTALL)


def translate(update: Update, bot_id: str, bot_username: str | None) -> Incoming | None:
    """The update as the core sees it, or None if it needs no answer."""
    press = update.callback_query
    message = press.message if press else update.message or update.edited_message
    user = update.effective_user
    if message is None or user is None or user.is_bot:
        return None
    incoming = _envelope(f"{bot_id}:{update.update_id}", message, user)
    if written := update.message or update.edited_message:  # a press has no time of its own
        incoming = replace(incoming, written_at=written.edit_date or written.date)

    if message.chat.type != Chat.PRIVATE:
        asked = update.message and _is_addressed_to_bot(update.message, bot_id, bot_username)
        return replace(incoming, kind=Kind.PUBLIC) if asked else None
    if press and press.data:
        action, _, value = press.data.partition(":")
        return replace(incoming, kind=Kind.PRESS, action=action, value=value)
    if update.edited_message:
        return _as_edit(incoming, update.edited_message.to_dict())
    if update.message:
        return _as_message(incoming, update.message.to_dict())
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


def _as_edit(envelope: Incoming, message: Json) -> Incoming | None:
    """A live location is edited every few seconds, and counts once."""
    said = _with_content(envelope, message)
    is_news = (said.text or said.attachments) and "location" not in message
    return replace(said, kind=Kind.EDIT) if is_news else None


def _as_message(envelope: Incoming, message: Json) -> Incoming | None:
    said = _with_content(envelope, message)
    if contact := message.get("contact"):
        if _is_own(contact, message):
            return replace(envelope, kind=Kind.CONTACT, value=_phone_of(contact))
        return replace(said, kind=Kind.FOREIGN_CONTACT)
    if forward := citations.forwarded(message):
        return said if forward.text or said.attachments else replace(said, kind=Kind.UNREADABLE)
    if "text" in message and (command := _COMMAND.fullmatch(said.text)):
        name, rest = command.groups(default="")
        return replace(said, kind=Kind.COMMAND, text="", action=name.lower(), value=rest)
    if spot := message.get("location"):  # a venue has one too
        name = content.venue_name(message.get("venue", {}))
        return replace(said, kind=Kind.LOCATION, text=name, value=content.coordinates(spot))
    if "dice" in message:  # it asks nothing
        return replace(said, kind=Kind.UNREADABLE)
    if said.text or any(not file.cited for file in said.attachments):
        return said
    # The rest are service messages, which no person wrote.
    return replace(said, kind=Kind.UNREADABLE) if "rich_message" in message else None


def _with_content(envelope: Incoming, message: Json) -> Incoming:
    cited, cited_photos = citations.replied_to(message)
    forward = citations.forwarded(message)
    files = (
        replace(file, in_album="media_group_id" in message, cited=bool(forward))
        for file in content.files_of(message)
    )
    return replace(
        envelope,
        text="" if forward else content.words_of(message),
        attachments=(*cited_photos, *files),
        citations=(*cited, forward) if forward else tuple(cited),
    )


def _is_own(contact: Json, message: Json) -> bool:
    # Telegram itself fills in `user_id`. A forwarded card may show a number since given up.
    is_relayed = "forward_origin" in message or "via_bot" in message
    return contact.get("user_id") == message["from"]["id"] and not is_relayed


def _phone_of(contact: Json) -> str:
    """The button gives an international number, with or without its plus. A saved card needn't."""
    phone: str = contact["phone_number"].strip()
    return phone if phone.startswith(("+", "0")) else f"+{phone}"


def _is_addressed_to_bot(message: Message, bot_id: str, bot_username: str | None) -> bool:
    quoted, fields = message.reply_to_message, message.to_dict()
    if quoted and quoted.from_user and str(quoted.from_user.id) == bot_id:
        return bool(content.words_of(fields) or content.files_of(fields))
    mentions = re.findall(r"@(\w+)", content.typed(fields), re.ASCII)
    return bot_username is not None and bot_username.lower() in map(str.lower, mentions)
