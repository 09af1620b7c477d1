"""Messages that were accepted, kept until a turn settles them."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from typing import Any, ClassVar

from sqlalchemy import Connection, Row, bindparam, delete, insert, select, update

from core import Json
from core.db.columns import storable
from core.db.database import announce
from core.db.sql import insert_new
from core.db.tables.mailbox import accounts, inbox
from core.db.tables.mailbox import conversations as conversations_table
from core.db.tagged import Tagged
from core.mailbox import allowance, conversations, first_format, trimming
from core.mailbox.allowance import Excess, Limits
from core.mailbox.leases import AT_ONCE
from core.mailbox.messages import Attachment, Audience, Citation, Incoming, Kind, Sender
from core.mailbox.priority import HAS_ORDER, IS_HELD, Lane, Priority, has_order

_BATCH = 20
SAY = "say"  # the action of a button that saves staff typing its value


class Event(Tagged):
    """What the core tells a conversation: a timer, a receipt or news from another one."""

    priority: ClassVar[Priority] = Priority.URGENT


@dataclass(frozen=True)
class Attached(Attachment):
    """An attachment, and what came of fetching it."""

    file_id: int | None = None
    heard: str = ""  # a recording's words
    problem: str = ""

    @property
    def is_fetched(self) -> bool:
        return bool(self.file_id or self.heard or self.problem)


@dataclass(frozen=True)
class Received:
    id: int
    kind: Kind
    sender: Sender
    text: str
    message_id: str | None
    action: str  # of an event, its tag
    value: str
    attachments: tuple[Attached, ...]
    addressed: bool
    excess: Excess | None
    arrived_at: datetime
    citations: tuple[Citation, ...]
    stored_event: Json | None
    priority: Priority

    @property
    def event(self) -> Event:
        """Read on demand, so that an event that can't be read can still be set aside."""
        stored = self.stored_event or first_format.event(self.action, self.value, self.text)
        return Event.decode(stored)

    @property
    def words(self) -> str:
        """What was typed, and what was heard."""
        return "\n".join(filter(None, (self.text, *(each.heard for each in self.attachments))))

    @property
    def number(self) -> int:
        """`value` as a row's id. No row has the id 0, which is what a forged value gives."""
        return int(self.value) if self.value.isdecimal() and len(self.value) < 16 else 0


_SEEN = select(inbox.c.id).filter_by(channel=bindparam("channel"), key=bindparam("key"))
_IS_URGENT = conversations.ID_AT_ADDRESS.join(accounts).where(HAS_ORDER | IS_HELD).exists()
_KNOWN = select(conversations.ID_AT_ADDRESS.scalar_subquery(), _SEEN.exists(), _IS_URGENT)
_RECEIVED = select(
    *inbox.c["id", "kind", "sender_id", "sender_name", "text", "message_id", "action", "value"],
    *inbox.c["attachments", "addressed", "excess", "created_at", "citations", "event"],
    inbox.c.priority,
)
_DUE = (
    _RECEIVED.where(
        inbox.c.conversation_id == bindparam("conversation"), inbox.c.settled_at.is_(None)
    )
    .where(inbox.c.due_at <= bindparam("now"), inbox.c.turn_id.is_(None))
    .order_by(inbox.c.due_at, inbox.c.id)
    .limit(_BATCH)
)
_TAKE = update(inbox).where(inbox.c.id == bindparam("row")).values(turn_id=bindparam("turn"))
_SETTLE = update(inbox).where(inbox.c.turn_id == bindparam("turn"))


def accept(
    tx: Connection, message: Incoming, now: datetime, limits: Limits | None = None
) -> int | None:
    """Store a platform's event, once however often it is delivered. If new, say in which chat."""
    where = {"channel": message.channel, "address": message.address, "key": message.key}
    conversation_id, seen, is_urgent = tx.execute(_KNOWN, where).one()
    # Checked first, since a redelivery must not bring an erased customer's account back.
    if seen or not (conversation_id or message.addressed):
        return None
    conversation_id = conversation_id or conversations.start(tx, message)
    if message.phone:
        account_id = conversations.register(tx, message.channel, message.sender, message.phone)
        is_urgent = is_urgent or has_order(tx, account_id)
    if (message.kind, message.action, message.audience) == (Kind.PRESS, SAY, Audience.STAFF):
        message = replace(message, kind=Kind.TEXT, text=message.value, action="", value="")
    kept = trimming.as_kept(message)
    if message.kind == Kind.EDIT:
        if (changes := _changes(tx, conversation_id, kept)) is None:
            return None
        kept = changes
    is_urgent |= message.audience == Audience.STAFF
    row = {
        "conversation_id": conversation_id,
        "channel": message.channel,
        "key": message.key,
        "kind": kept.kind,
        "sender_id": kept.sender.id,
        "sender_name": kept.sender.name,
        "text": kept.text,
        "message_id": message.message_id,
        "action": message.action,
        "value": kept.value,
        "attachments": [asdict(each) for each in kept.attachments] or None,
        "citations": [asdict(each) for each in kept.citations] or None,
        "addressed": message.addressed,
        "priority": Priority.URGENT if is_urgent else Priority.NORMAL,
        "created_at": now,
        "due_at": AT_ONCE,
    }
    row_id = insert_new(tx, inbox, row)
    if row_id is None:
        return None
    announce(tx, Lane.QUICK.topic(inbox))
    limited = message.audience == Audience.CUSTOMER
    if limits and limited and (excess := allowance.count(tx, message, limits, now)):
        dropped = {"text": "", "attachments": None, "citations": None, "settled_at": now}
        marks = {"excess": excess, **(dropped if excess == Excess.FLOOD else {})}
        tx.execute(update(inbox).filter_by(id=row_id).values(marks))
    return int(conversation_id)


def post(
    tx: Connection,
    conversation_id: int,
    event: Event,
    now: datetime,
    *,
    due_at: datetime = AT_ONCE,
    sender_id: str = "",
) -> None:
    """The one way to affect another conversation, or this one later.

    Its turn can offer a confirmation only to `sender_id`.
    """
    post_to_all(tx, [conversation_id], event, now, due_at=due_at, sender_id=sender_id)


def post_to_all(
    tx: Connection,
    conversation_ids: Collection[int],
    event: Event,
    now: datetime,
    *,
    due_at: datetime = AT_ONCE,
    sender_id: str = "",
) -> None:
    if not conversation_ids:
        return
    channel = select(conversations_table.c.channel).filter_by(id=bindparam("conversation"))
    statement = insert(inbox).values(
        conversation_id=bindparam("conversation"),
        channel=channel.scalar_subquery(),
        kind=Kind.EVENT,
        sender_id=sender_id,
        sender_name="",
        text="",
        action="",  # the first release then fails on it, and leaves it to this one
        value="",
        event=event.encode(),
        addressed=True,
        priority=event.priority,
        created_at=now,
        due_at=due_at,
    )
    tx.execute(statement, [{"conversation": each} for each in sorted(conversation_ids)])
    announce(tx, Lane.of(event.priority).topic(inbox))


def withdraw(tx: Connection, conversation_id: int, kind: type[Event], now: datetime) -> None:
    """Drop the timers of one kind that have not fallen due."""
    later = _RECEIVED.filter_by(conversation_id=conversation_id, turn_id=None, settled_at=None)
    timers = map(_received, tx.execute(later.where(inbox.c.due_at > now)))
    tx.execute(delete(inbox).where(inbox.c.id.in_([t.id for t in timers if t.action == kind.tag])))


def due(tx: Connection, conversation_id: int, now: datetime) -> list[Received]:
    """The next few that no turn has taken, in the order in which they must be settled."""
    rows = tx.execute(_DUE, {"conversation": conversation_id, "now": now})
    return [_received(row) for row in rows]


def taken_by(tx: Connection, turn_id: int) -> list[Received]:
    rows = tx.execute(_RECEIVED.filter_by(turn_id=turn_id).order_by(inbox.c.id))
    return [_received(row) for row in rows]


def attached_to(tx: Connection, conversation_id: int, message_id: str) -> tuple[Attached, ...]:
    """All of a message's files. An edit has only those that it added."""
    versions = versions_of(tx, conversation_id, message_id)
    return tuple(file for version in versions for file in version.attachments)


def versions_of(tx: Connection, conversation_id: int, message_id: str) -> list[Received]:
    """A message, and then its edits."""
    versions = _RECEIVED.filter_by(conversation_id=conversation_id, message_id=message_id)
    return [_received(row) for row in tx.execute(versions.order_by(inbox.c.id))]


def with_files(tx: Connection, conversation_id: int, since: datetime, most: int) -> list[Received]:
    """The latest messages whose files a turn has looked at, oldest first."""
    recent = _RECEIVED.filter_by(conversation_id=conversation_id)
    recent = recent.where(inbox.c.created_at >= since, inbox.c.attachments.is_not(None))
    rows = tx.execute(recent.order_by(inbox.c.id.desc()).limit(most)).all()
    messages = map(_received, reversed(rows))
    return [each for each in messages if all(file.is_fetched for file in each.attachments)]


def take(tx: Connection, messages: Collection[Received], turn_id: int) -> None:
    tx.execute(_TAKE, [{"row": message.id, "turn": turn_id} for message in messages])


def mark_heavy(tx: Connection, conversation_id: int, now: datetime) -> None:
    """All that is due, since any of it would bring the conversation back to another lane."""
    waiting = update(inbox).filter_by(conversation_id=conversation_id, settled_at=None)
    tx.execute(waiting.where(inbox.c.due_at <= now).values(heavy=True))


def note_fetched(tx: Connection, message: Received) -> None:
    attachments = [asdict(each) for each in message.attachments]
    tx.execute(update(inbox).filter_by(id=message.id).values(attachments=attachments))


def settle(tx: Connection, turn_id: int, now: datetime) -> None:
    tx.execute(_SETTLE, {"turn": turn_id, "settled_at": now})


def _changes(tx: Connection, conversation_id: int, edit: Incoming) -> Incoming | None:
    """The edit without the files that it kept, or None if only a preview or a reaction changed."""
    versions = select(*inbox.c["text", "attachments"]).where(
        inbox.c.conversation_id == conversation_id,
        inbox.c.message_id == edit.message_id,
        inbox.c.kind != Kind.PRESS,
    )
    earlier = tx.execute(versions.order_by(inbox.c.id)).all()
    had = {file.get("fingerprint") for row in earlier for file in row.attachments or ()}
    new_files = tuple(file for file in edit.attachments if file.fingerprint not in had)
    if earlier and earlier[-1].text == storable(edit.text) and not new_files:
        return None
    # A reply in a thread may have reached a customer, so even emptying it is news.
    is_news = edit.text or new_files or not edit.addressed
    return replace(edit, attachments=new_files) if is_news else None


def _received(row: Row[*tuple[Any, ...]]) -> Received:
    return Received(
        id=row.id,
        kind=Kind(row.kind),
        sender=Sender(row.sender_id, row.sender_name),
        text=row.text,
        message_id=row.message_id,
        action=row.event["action"] if row.event else row.action,
        value=row.value,
        attachments=tuple(Attached(**each) for each in row.attachments or ()),
        addressed=row.addressed,
        excess=row.excess and Excess(row.excess),
        arrived_at=row.created_at,
        citations=tuple(Citation(**each) for each in row.citations or ()),
        stored_event=row.event,
        priority=Priority(row.priority),
    )
