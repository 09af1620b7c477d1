"""What is done in the page, translated. A customer acts as on Telegram, and staff as in Slack."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal
from uuid import uuid4

from pydantic import BaseModel

from adapters.playground import cast
from adapters.playground.board import SUPPORT_CHANNEL, Board
from adapters.playground.channel import PlaygroundChannel
from core.egypt import phones
from core.mailbox.messages import Attachment, Audience, Incoming, Kind, Outgoing, Sender
from core.wording import playground as wording

_LONGEST_TEXT = 40_000  # as in Slack
_MENTION = "@حاضر"
_COMMAND = re.compile(r"/([A-Za-z]+)(?:\s+(.*))?", re.DOTALL)


class BadAction(Exception):
    """The page shows its text."""


class Action(BaseModel):
    kind: Literal["say", "press", "share_phone"]
    person: str
    thread: str | None = None  # where staff act; without it, in the support channel itself
    text: str = ""
    file: str | None = None  # its key in `Board.attached`
    post: str = ""  # the one whose button was pressed
    action: str = ""
    value: str = ""


def perform(action: Action, board: Board, customers: Sequence[Sender]) -> Incoming:
    """Show the action on the board, and return it as the core sees it."""
    envelope = _envelope(action, board, customers)
    match action.kind:
        case "say":
            return _say(action, board, envelope)
        case "press":
            pressed = replace(envelope, kind=Kind.PRESS, message_id=action.post)
            return replace(pressed, action=action.action, value=action.value)
        case "share_phone":
            return _share_phone(action, board, envelope)


def _envelope(action: Action, board: Board, customers: Sequence[Sender]) -> Incoming:
    known = {person.id: person for person in (*cast.STAFF, *customers)}
    sender = known.get(action.person) or cast.guest(action.person)
    if sender is None:
        raise BadAction(wording.NO_SUCH_PERSON)
    envelope = Incoming(PlaygroundChannel.name, sender.id, uuid4().hex, Audience.CUSTOMER, sender)
    if sender not in cast.STAFF:
        return envelope
    if action.thread is None and action.kind == "say":
        return replace(envelope, audience=Audience.STAFF, address=SUPPORT_CHANNEL)
    first = board.posts.get((action.thread or "").removeprefix(f"{SUPPORT_CHANNEL}:"))
    if first is None or first.address != action.thread:
        raise BadAction(wording.NO_SUCH_THREAD)
    return replace(envelope, audience=Audience.STAFF, address=first.address)


def _say(action: Action, board: Board, envelope: Incoming) -> Incoming:
    text = action.text.strip()
    if not text and not action.file:
        raise BadAction(wording.NOTHING_WRITTEN)
    if len(text) > _LONGEST_TEXT:
        raise BadAction(wording.TOO_LONG.format(most=_LONGEST_TEXT))
    file = board.attached.pop(action.file or "", None)
    if action.file and not file:
        raise BadAction(wording.NO_SUCH_FILE)
    post = board.add(envelope.address, Outgoing(text), author=envelope.sender.name, file=file)
    files = (Attachment(file.kind, post.id, file.name),) if file else ()
    said = replace(envelope, address=post.address, message_id=post.id, attachments=files)

    if said.audience == Audience.STAFF:
        words = text.replace(_MENTION, "").strip()
        if not words and not file:
            return replace(said, kind=Kind.COMMAND, action="help")
        return replace(said, text=words, addressed=action.thread is None or words != text)
    if not file and (command := _COMMAND.fullmatch(text)):
        return replace(said, kind=Kind.COMMAND, action=command[1].lower(), value=command[2] or "")
    return replace(said, text=text)


def _share_phone(action: Action, board: Board, envelope: Incoming) -> Incoming:
    """Telegram vouches for a number. Here any will do, so that every case can be tried."""
    if envelope.audience == Audience.STAFF:
        raise BadAction(wording.ONLY_CUSTOMERS_SHARE)
    phone = phones.mobile(action.text)
    if phone is None:
        raise BadAction(wording.NOT_A_MOBILE)
    card = Outgoing(f"📱 {phones.dialled(phone)}", contact_button="hide")
    post = board.add(envelope.address, card, author=envelope.sender.name)
    return replace(envelope, kind=Kind.CONTACT, value=phone, message_id=post.id)
