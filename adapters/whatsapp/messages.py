"""Translating what customers send into neutral messages."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from adapters.attachments import kind_of
from adapters.whatsapp.commands import command_in
from adapters.whatsapp.settings import CHANNEL_NAME
from adapters.whatsapp.shapes import Card, Content, Message, Person, System
from core.egypt import phones
from core.mailbox.messages import Attachment, Audience, Citation, Incoming, Kind, Sender
from core.mailbox.news import Renumbered
from core.wording import content as words

WINDOW = timedelta(hours=24)

_SAY_NOTHING = ("reaction", "revoke", "request_welcome")
_NEW_NUMBER = ("user_changed_number", "user_changed_user_id")


def translate(message: Message, people: Sequence[Person]) -> Incoming | Renumbered | None:
    """None if it needs no answer. `people` are those that its batch names."""
    if message.system:
        return _renumbered(message, message.system) if message.system.type in _NEW_NUMBER else None
    if message.type in _SAY_NOTHING:
        return None
    envelope = _envelope(message, _writer(message, people))
    if edit := message.edit:
        said = _with_content(envelope, edit.message)
        return replace(said, kind=Kind.EDIT, message_id=edit.original_message_id)
    choice = message.interactive.button_reply or message.interactive.list_reply
    if pressed := (choice and choice.id) or (message.button and message.button.payload):
        action, _, value = pressed.partition(":")
        shown_in = message.context.id
        return replace(envelope, kind=Kind.PRESS, action=action, value=value, message_id=shown_in)
    if own := _own_phone(message):
        return replace(envelope, kind=Kind.CONTACT, value=own)
    said = _with_content(envelope, message)
    if message.contacts:
        return replace(said, kind=Kind.FOREIGN_CONTACT)
    if spot := message.location:
        name = "، ".join(filter(None, (spot.name, spot.address)))
        where = f"{spot.latitude:.6f},{spot.longitude:.6f}"
        return replace(said, kind=Kind.LOCATION, text=name, value=where)
    if message.text and (command := command_in(said.text)):
        return replace(envelope, kind=Kind.COMMAND, action=command)
    if _words_of(message) or said.attachments:
        return said
    # Its content may follow under the same id, as an ad's first message does.
    return replace(said, kind=Kind.UNREADABLE, key=f"{said.key} unreadable")


def _writer(message: Message, people: Sequence[Person]) -> Person:
    """The message's own word comes first, and the batch's fills in what it leaves out."""
    user_id, phone = message.from_user_id, message.phone
    for person in people:
        if person.user_id == user_id if user_id and person.user_id else person.wa_id == phone != "":
            known = {"user_id": user_id or person.user_id, "wa_id": phone or person.wa_id}
            return person.model_copy(update=known)
    if user_id or phone:
        return Person(user_id=user_id, wa_id=phone)
    (only,) = (person for person in people if person.user_id)
    return only


def _envelope(message: Message, writer: Person) -> Incoming:
    phone = international(writer.wa_id)
    address = writer.user_id or phone
    return Incoming(
        channel=CHANNEL_NAME,
        address=address,
        # A key outlives erasure, and a message's id holds its sender's phone.
        key=hashlib.sha256(message.id.encode()).hexdigest()[:32],
        audience=Audience.CUSTOMER,
        sender=Sender(address, writer.profile.name),
        message_id=message.id,
        written_at=message.timestamp,
        phone=phone,
        window=WINDOW,
    )


def _renumbered(message: Message, system: System) -> Renumbered:
    old_phone, new_phone = international(message.phone), international(system.wa_id)
    return Renumbered(CHANNEL_NAME, system.previous_user_id, old_phone, system.user_id, new_phone)


def _with_content(envelope: Incoming, content: Content) -> Incoming:
    text, context, forwarded = _words_of(content), content.context, _is_forwarded(content)
    citations = []
    if ad := content.referral:
        citations.append(Citation("reply", words.AD, f"{ad.headline}\n{ad.body}".strip()))
    if product := context.referred_product:
        citations.append(Citation("reply", words.CATALOGUE, product.product_retailer_id))
    if forwarded:
        citations.append(Citation("forward", "", text))
    return replace(
        envelope,
        text="" if forwarded else text,
        attachments=tuple(replace(file, cited=forwarded) for file in _files_of(content)),
        citations=tuple(citations),
        replies_to=context.id,
    )


def _words_of(content: Content) -> str:
    if content.text:
        return content.text.body
    if basket := content.order:
        lines = (f"{item.quantity} × {item.product_retailer_id}" for item in basket.product_items)
        return "\n".join([words.BASKET, *lines, basket.text]).strip()
    if content.type == "sticker":
        return words.STICKER
    media = content.image or content.video or content.document
    return media.caption if media else "\n".join(map(_card, content.contacts))


def _files_of(content: Content) -> list[Attachment]:
    if not (media := content.image or content.audio or content.video or content.document):
        return []
    file = Attachment("document", media.id, media.filename, fingerprint=media.sha256)
    if content.image:  # nothing marks an album, so any photo may be the first of one
        return [replace(file, kind="image", in_album=True)]
    if content.audio:
        is_note = "ogg" in (media.mime_type or "ogg")
        return [replace(file, kind="voice", name="voice.ogg" if is_note else "voice.m4a")]
    if content.video:
        return [replace(file, name="video.mp4")]
    return [replace(file, kind=kind_of(media.mime_type, media.filename))]


def _card(card: Card) -> str:
    details = (card.name.formatted_name, *(each.phone for each in card.phones))
    return " ".join([words.CONTACT, *filter(None, details)])


def _own_phone(message: Message) -> str:
    """Only the button that asks for it makes such a card. A forwarded one is anybody's."""
    match message.contacts:
        case [Card(origin="contact_request", phones=[own, *_])] if not _is_forwarded(message):
            return international(own.wa_id or own.phone)
    return ""


def _is_forwarded(content: Content) -> bool:
    return content.context.forwarded or content.context.frequently_forwarded


def international(digits: str) -> str:
    plus = f"+{digits.removeprefix('+')}"
    return (phones.mobile(plus) or plus) if digits else ""
