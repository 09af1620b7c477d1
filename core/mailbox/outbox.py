"""What was decided, kept until the platform has it."""

from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, Connection, Text, bindparam, cast, insert, select, update

from core import Json
from core.db.database import announce
from core.db.tables.mailbox import conversations, outbox
from core.mailbox import first_format, inbox, leases
from core.mailbox.inbox import Event
from core.mailbox.leases import AT_ONCE, Lease
from core.mailbox.messages import Attachment, Body, Outgoing


@dataclass(frozen=True)
class Rewrite(Body, tag="rewrite"):
    """Replaces every message that was sent as the card `message.card`."""

    message: Outgoing


@dataclass(frozen=True)
class Mark(Body, tag="mark"):
    message_id: str
    delivered: bool


@dataclass(frozen=True)
class Upload(Body, tag="upload"):
    file_id: int


@dataclass(frozen=True)
class FetchFile(Body, tag="fetch_file"):
    """Upload a file that is still on another platform, or else say which one didn't come."""

    channel: str
    attachment: Attachment


@dataclass(frozen=True)
class Delete(Body, tag="delete"):
    message_ids: tuple[str, ...]


class SendOutcome(StrEnum):
    DELIVERED = "delivered"
    UNCONFIRMED = "unconfirmed"  # sent twice, and answered neither time
    FAILED = "failed"


@dataclass(frozen=True, kw_only=True)
class Receipt(Event):
    """Comes back to the inbox of a message's conversation, once the outcome is known."""

    outcome: SendOutcome | None = None


@dataclass(frozen=True)
class Pending:
    id: int
    conversation_id: int
    address: str
    body: Body
    receipt: Receipt | None
    parts_sent: int
    message_ids: list[str]
    unconfirmed: int
    repeats: int
    failures: int


_NEXT = (
    select(
        *outbox.c["id", "body", "receipt", "parts_sent", "message_ids"],
        *outbox.c["unconfirmed", "repeats", "failures"],
        conversations.c.address,
    )
    .join(conversations)
    .where(outbox.c.conversation_id == bindparam("conversation"), outbox.c.settled_at.is_(None))
    .order_by(outbox.c.id)
    .limit(1)
)
_UPDATE = update(outbox).where(outbox.c.id == bindparam("row"))
_NOTE = _UPDATE.returning(outbox.c.body, outbox.c.created_at)


def add(
    tx: Connection,
    conversation_id: int,
    body: Body,
    now: datetime,
    *,
    receipt: Receipt | None = None,
    turn_id: int | None = None,
) -> None:
    row = {
        "conversation_id": conversation_id,
        "turn_id": turn_id,
        "body": body.encode(),
        "card": body.card if isinstance(body, Outgoing) else None,
        "receipt": receipt and receipt.encode(),
        "created_at": now,
        "due_at": AT_ONCE,
    }
    tx.execute(insert(outbox), row)
    announce(tx, outbox.name)


def next_pending(tx: Connection, conversation_id: int) -> Pending | None:
    row = tx.execute(_NEXT, {"conversation": conversation_id}).first()
    if row is None:
        return None
    receipt = row.receipt
    if receipt and "action" not in row.body:
        receipt = first_format.event(**receipt)
    return Pending(
        id=row.id,
        conversation_id=conversation_id,
        address=row.address,
        body=_body(row.body),
        receipt=receipt and Receipt.decode(receipt),
        parts_sent=row.parts_sent,
        message_ids=row.message_ids or [],
        unconfirmed=row.unconfirmed,
        repeats=row.repeats,
        failures=row.failures,
    )


def begin(tx: Connection, lease: Lease, pending: Pending) -> None:
    """Note a send before it leaves. It repeats any earlier one whose outcome is unknown."""
    before = pending.unconfirmed
    counts = {"unconfirmed": before + 1, "repeats": pending.repeats + before}
    leases.check(tx, lease)
    tx.execute(_UPDATE, {"row": pending.id, **counts})


def note(tx: Connection, pending: Pending, **progress: Any) -> None:
    row = tx.execute(_NOTE, {"row": pending.id, **progress}).first()
    if "message_ids" in progress and row and row.body is None:  # it was erased on its way out
        add(tx, pending.conversation_id, Delete(tuple(progress["message_ids"])), row.created_at)


def settle(
    tx: Connection, pending: Pending, outcome: SendOutcome, now: datetime, **progress: Any
) -> None:
    note(tx, pending, outcome=outcome, settled_at=now, **progress)
    if pending.receipt:
        inbox.post(tx, pending.conversation_id, replace(pending.receipt, outcome=outcome), now)


def retract(
    tx: Connection, conversation_id: int, which: ColumnElement[bool], now: datetime
) -> None:
    """Erase these messages here, and delete from the platform those that reached it."""
    chosen = (outbox.c.conversation_id == conversation_id, outbox.c.body.is_not(None), which)
    for row in tx.execute(select(outbox).where(*chosen).with_for_update()).all():
        if isinstance(_body(row.body), Delete):
            continue  # an earlier erasure's
        erased = {"body": None, "card": None, "receipt": None, "settled_at": row.settled_at or now}
        tx.execute(update(outbox).filter_by(id=row.id).values(erased))
        if row.message_ids:
            add(tx, conversation_id, Delete(tuple(row.message_ids)), now)


def sent_as(tx: Connection, conversation_id: int, card: str | None) -> list[str]:
    """The platform's ids for the messages that showed this card."""
    shown = select(outbox.c.message_ids).filter_by(
        conversation_id=conversation_id, card=card, outcome=SendOutcome.DELIVERED
    )
    return [parts[-1] for parts in tx.scalars(shown)]  # the last part has the buttons


def button_label(tx: Connection, conversation_id: int, action: str) -> str | None:
    """What the latest button with this action said, if one was ever sent here."""
    sent = select(outbox.c.body).filter_by(conversation_id=conversation_id)
    sent = sent.where(cast(outbox.c.body, Text).contains('"buttons"'))
    bodies = map(_body, tx.scalars(sent.order_by(outbox.c.id.desc())).all())
    buttons = (button for body in bodies if isinstance(body, Outgoing) for button in body.buttons)
    return next((button.label for button in buttons if button.action == action), None)


def _body(stored: Json) -> Body:
    return Body.decode(stored if "action" in stored else first_format.body(stored))
