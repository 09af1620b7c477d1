"""What was decided, kept until the platform has it."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from typing import Any, NamedTuple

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
from core.mailbox.news import Fate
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
    delivered: bool = False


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
    WAITING = "waiting"  # set aside until the customer writes
    STALLED = "stalled"  # tried again now and then, until the owner has put something right


@dataclass(frozen=True, kw_only=True)
class Receipt(Event):
    """Comes back to the inbox of a message's conversation, whenever the outcome changes."""

    outcome: SendOutcome | None = None
    was: SendOutcome | None = None  # what an earlier receipt said


@dataclass(frozen=True)
class CutOff(Event, tag="cut_off"):
    """Nothing more can be sent to this conversation: its channel is archived, for one."""


class Heard(NamedTuple):
    """What the statuses of one of a row's messages come to."""

    part: int
    fate: Fate
    cause: str = ""
    resent: bool = False  # so it is no longer this part's copy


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
    outcome: SendOutcome | None  # the latest, which it keeps if it has to go again
    is_settled: bool
    created_at: datetime
    statuses: dict[str, Heard]  # by the platform's id
    open_until: datetime | None  # of its conversation


_BEHIND = outbox.alias("behind")
_MOST_URGENT = select(func.min(_BEHIND.c.priority)).where(
    _BEHIND.c.conversation_id == bindparam("conversation"), _BEHIND.c.settled_at.is_(None)
)
_ROWS = (
    select(
        *outbox.c["id", "conversation_id", "body", "receipt", "parts_sent", "message_ids"],
        *outbox.c["unconfirmed", "repeats", "failures", "outcome"],
        *outbox.c["settled_at", "created_at", "statuses"],
        *conversations.c["address", "open_until"],
        func.coalesce(_MOST_URGENT.scalar_subquery(), outbox.c.priority).label("priority"),
    )
    .join(conversations)
    .where(outbox.c.conversation_id == bindparam("conversation"))
    .order_by(outbox.c.id)
)
_IS_STALLED = outbox.c.outcome.is_not_distinct_from(SendOutcome.STALLED)
_NEXT = _ROWS.where(
    outbox.c.settled_at.is_(None), ~_IS_STALLED | (outbox.c.due_at <= bindparam("now"))
).limit(1)
_IS_WAITING = (outbox.c.outcome == SendOutcome.WAITING) & outbox.c.settled_at.is_not(None)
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


def next_pending(tx: Connection, conversation_id: int, now: datetime) -> Pending | None:
    """One that is stalled holds up no other."""
    row = tx.execute(_NEXT, {"conversation": conversation_id, "now": now}).first()
    return _pending(row) if row else None


def locked(tx: Connection, conversation_id: int, row_id: int) -> Pending | None:
    """None if it has been erased."""
    chosen = _ROWS.where(outbox.c.id == row_id, outbox.c.body.is_not(None))
    row = tx.execute(chosen.with_for_update(of=outbox), {"conversation": conversation_id}).first()
    return _pending(row) if row else None


def waiting(tx: Connection, conversation_id: int) -> list[Pending]:
    return _which(tx, conversation_id, _IS_WAITING)


def unsent(tx: Connection, conversation_id: int, priority: Priority) -> list[Pending]:
    """Those that wait for her, for the owner or for their turn, but none that may be on its way."""
    queued = outbox.c.settled_at.is_(None) & (outbox.c.unconfirmed == 0)
    return _which(tx, conversation_id, _IS_WAITING | queued, outbox.c.priority == priority)


def _which(tx: Connection, conversation_id: int, *which: ColumnElement[bool]) -> list[Pending]:
    chosen = _ROWS.where(outbox.c.body.is_not(None), *which)
    return [_pending(row) for row in tx.execute(chosen, {"conversation": conversation_id})]


def call_off(tx: Connection, row_ids: Collection[int], now: datetime) -> None:
    """Those of these rows that are waiting or stalled will never go."""
    chosen = update(outbox).where(outbox.c.id.in_(row_ids), _IS_WAITING | _IS_STALLED)
    tx.execute(chosen.values(outcome=SendOutcome.FAILED, cause="it was withdrawn", settled_at=now))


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
    if pending.receipt and outcome != pending.outcome:
        receipt = replace(pending.receipt, outcome=outcome, was=pending.outcome)
        inbox.post(tx, pending.conversation_id, receipt, now)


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


def shown_as(tx: Connection, conversation_id: int, message_id: str | None) -> Body | None:
    """What the platform's message was sent for, if we still have it."""
    rows = select(outbox.c.body).filter_by(conversation_id=conversation_id)
    return next(map(_body, filter(None, tx.scalars(rows.where(went_as(message_id))).all())), None)


def went_as(message_id: str | None) -> ColumnElement[bool]:
    """Whether one of a row's parts is this message of the platform's."""
    return type_coerce(outbox.c.message_ids, Text).contains(f'"{message_id}"', autoescape=True)


def label_of(tx: Connection, conversation_id: int, pressed: Received) -> str:
    """What a button said, if we still have the message that showed it."""
    body = shown_as(tx, conversation_id, pressed.message_id)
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
        is_settled=row.settled_at is not None,
        created_at=row.created_at,
        statuses={
            message_id: Heard(part, Fate(fate), *rest)
            for message_id, (part, fate, *rest) in (row.statuses or {}).items()
        },
        open_until=row.open_until,
    )


def _body(stored: Json) -> Body:
    return Body.decode(stored if "action" in stored else first_format.body(stored))
