"""What was decided, kept until the platform has it."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Row,
    Text,
    bindparam,
    func,
    insert,
    select,
    type_coerce,
    update,
)

from core import Json
from core.db.database import announce
from core.db.tables.mailbox import conversations, outbox
from core.mailbox import first_format, inbox, leases
from core.mailbox.inbox import Event, Received
from core.mailbox.leases import AT_ONCE, Lease
from core.mailbox.messages import Attachment, Body, Outgoing
from core.mailbox.priority import Lane, Priority


@dataclass(frozen=True)
class Rewrite(Body, tag="rewrite"):
    """Replaces every message that was sent as the card `message.card`."""

    message: Outgoing


@dataclass(frozen=True)
class Mark(Body, tag="mark"):
    message_id: str
    delivered: bool


@dataclass(frozen=True)
class Unmark(Body, tag="unmark"):
    message_id: str


@dataclass(frozen=True)
class Upload(Body, tag="upload"):
    file_id: int


@dataclass(frozen=True)
class FetchFile(Body, tag="fetch_file"):
    """Upload a customer's file, or else say which one didn't come."""

    channel: str
    attachment: Attachment
    file_id: int | None = None  # while it is stored, her platform isn't asked


@dataclass(frozen=True)
class Delete(Body, tag="delete"):
    message_ids: tuple[str, ...]


@dataclass(frozen=True)
class Withdraw(Body, tag="withdraw"):
    """Deletes whatever these earlier rows sent, which is known only once they have gone."""

    row_ids: tuple[int, ...]


class SendOutcome(StrEnum):
    DELIVERED = "delivered"
    UNCONFIRMED = "unconfirmed"  # sent twice, and answered neither time
    FAILED = "failed"


@dataclass(frozen=True, kw_only=True)
class Receipt(Event):
    """Comes back to the inbox of a message's conversation, once the outcome is known."""

    outcome: SendOutcome | None = None


@dataclass(frozen=True)
class CutOff(Event, tag="cut_off"):
    """Nothing more can be sent to this conversation: its channel is archived, for one."""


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
    priority: Priority  # of the most urgent message that waits behind it, too
    outcome: SendOutcome | None  # once it is settled


_BEHIND = outbox.alias("behind")
_MOST_URGENT = select(func.min(_BEHIND.c.priority)).where(
    _BEHIND.c.conversation_id == bindparam("conversation"), _BEHIND.c.settled_at.is_(None)
)
_ROWS = (
    select(
        *outbox.c["id", "conversation_id", "body", "receipt", "parts_sent", "message_ids"],
        *outbox.c["unconfirmed", "repeats", "failures", "outcome"],
        conversations.c.address,
        func.coalesce(_MOST_URGENT.scalar_subquery(), outbox.c.priority).label("priority"),
    )
    .join(conversations)
    .where(outbox.c.conversation_id == bindparam("conversation"))
    .order_by(outbox.c.id)
)
_NEXT = _ROWS.where(outbox.c.settled_at.is_(None)).limit(1)
_UPDATE = update(outbox).where(outbox.c.id == bindparam("row"))
_NOTE = _UPDATE.returning(outbox.c.body, outbox.c.created_at)


def add(
    tx: Connection,
    conversation_id: int,
    body: Body,
    now: datetime,
    priority: Priority = Priority.URGENT,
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
        "priority": priority,
        "created_at": now,
        "due_at": AT_ONCE,
    }
    tx.execute(insert(outbox), row)
    announce(tx, Lane.of(priority).topic(outbox))


def next_pending(tx: Connection, conversation_id: int) -> Pending | None:
    row = tx.execute(_NEXT, {"conversation": conversation_id}).first()
    return _pending(row) if row else None


def with_receipts(tx: Connection, conversation_id: int) -> list[Pending]:
    """The messages that asked for a receipt, sent or not, but for those of which nothing left."""
    failed = outbox.c.outcome.is_not_distinct_from(SendOutcome.FAILED)
    nothing_left = failed & (outbox.c.parts_sent == 0) & (outbox.c.repeats == 0)
    chosen = _ROWS.where(outbox.c.receipt.is_not(None), ~nothing_left)
    return [_pending(row) for row in tx.execute(chosen, {"conversation": conversation_id})]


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
            add(tx, conversation_id, Delete(tuple(row.message_ids)), now, Priority.BULK)


def sent_as(tx: Connection, conversation_id: int, card: str | None) -> list[str]:
    """The platform's ids for the messages that showed this card."""
    shown = select(outbox.c.message_ids).filter_by(
        conversation_id=conversation_id, card=card, outcome=SendOutcome.DELIVERED
    )
    return [parts[-1] for parts in tx.scalars(shown)]  # the last part has the buttons


def cards(tx: Connection, conversation_id: int, prefix: str) -> list[Outgoing]:
    """One message, sent or not, for each card whose name starts so."""
    rows = select(outbox.c.body).filter_by(conversation_id=conversation_id)
    stored = tx.scalars(rows.where(outbox.c.card.startswith(prefix, autoescape=True)))
    bodies = map(_body, filter(None, stored))
    return list({body.card: body for body in bodies if isinstance(body, Outgoing)}.values())


def sent_by(tx: Connection, row_ids: Collection[int]) -> list[str]:
    """The platform's ids for every part of these rows."""
    sent = select(outbox.c.message_ids).where(outbox.c.id.in_(row_ids)).order_by(outbox.c.id)
    return [message_id for parts in tx.scalars(sent) for message_id in parts or ()]


def label_of(tx: Connection, conversation_id: int, pressed: Received) -> str:
    """What a button said, if we still have the message that showed it."""
    showed_it = type_coerce(outbox.c.message_ids, Text).contains(f'"{pressed.message_id}"')
    rows = select(outbox.c.body).filter_by(conversation_id=conversation_id).where(showed_it)
    for body in map(_body, filter(None, tx.scalars(rows))):
        for button in body.buttons if isinstance(body, Outgoing) else ():
            if (button.action, button.value) == (pressed.action, pressed.value):
                return button.label
    return ""


def _pending(row: Row[*tuple[Any, ...]]) -> Pending:
    receipt = row.receipt
    if receipt and "action" not in row.body:
        receipt = first_format.event(**receipt)
    return Pending(
        id=row.id,
        conversation_id=row.conversation_id,
        address=row.address,
        body=_body(row.body),
        receipt=receipt and Receipt.decode(receipt),
        parts_sent=row.parts_sent,
        message_ids=row.message_ids or [],
        unconfirmed=row.unconfirmed,
        repeats=row.repeats,
        failures=row.failures,
        priority=Priority(row.priority),
        outcome=row.outcome and SendOutcome(row.outcome),
    )


def _body(stored: Json) -> Body:
    return Body.decode(stored if "action" in stored else first_format.body(stored))
