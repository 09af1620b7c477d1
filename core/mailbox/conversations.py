"""Conversations, and the customers' accounts that they belong to."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from functools import cache
from typing import Any

from sqlalchemy import Connection, Executable, bindparam, insert, select, update
from sqlalchemy.exc import IntegrityError

from core.db.sql import Upsert, insert_new, upsert
from core.db.tables.mailbox import accounts, conversations, inbox, leases, outbox
from core.mailbox import customers
from core.mailbox.messages import Audience, Incoming, Kind, Sender


@dataclass(frozen=True)
class Conversation:
    id: int
    channel: str
    address: str
    audience: Audience
    account_id: int | None
    name: str | None
    phone: str | None  # verified
    turn_awaiting_phone: int | None
    muted: bool | None = None
    stopped_news: bool | None = None
    open_until: datetime | None = None  # None where a chat can always be answered

    @property
    def is_staff(self) -> bool:
        return self.audience == Audience.STAFF


BY_ID = (
    select(
        *conversations.c["id", "channel", "address", "audience", "account_id"],
        *accounts.c["name", "phone"],
        conversations.c.turn_awaiting_phone,
        *accounts.c["muted", "stopped_news"],
        conversations.c.open_until,
    )
    .join_from(conversations, accounts, isouter=True)
    .where(conversations.c.id == bindparam("id"))
)
ID_AT_ADDRESS = select(conversations.c.id).where(
    conversations.c.channel == bindparam("channel"),
    conversations.c.listens_at == bindparam("address"),
)


def load(tx: Connection, conversation_id: int) -> Conversation:
    return from_row(tx.execute(BY_ID, {"id": conversation_id}).one())


def from_row(row: Sequence[Any]) -> Conversation:
    """`row` starts with the columns of `BY_ID`."""
    row_id, channel, address, audience, *rest = row[: len(fields(Conversation))]
    return Conversation(row_id, channel, address, Audience(audience), *rest)


def find(tx: Connection, channel: str, address: str) -> int | None:
    found: int | None = tx.scalar(ID_AT_ADDRESS, {"channel": channel, "address": address})
    return found


def start(tx: Connection, first: Incoming) -> int:
    """The conversation of `first`, which another process may be starting at the same moment."""
    private = first.audience == Audience.CUSTOMER and first.kind != Kind.PUBLIC
    account_id = register(tx, first.channel, first.sender) if private else None
    where = {"channel": first.channel, "address": first.address, "listens_at": first.address}
    started = _create(tx, **where, audience=first.audience, account_id=account_id)
    conversation_id = started or find(tx, first.channel, first.address)
    assert conversation_id is not None
    return conversation_id


def start_unheard(tx: Connection, channel: str, address: str, audience: Audience) -> int:
    """A conversation that only sends, until its first post gives it a thread of its own."""
    conversation_id = _create(tx, channel=channel, address=address, audience=audience)
    assert conversation_id is not None
    return conversation_id


def move(tx: Connection, conversation_id: int, address: str) -> None:
    """A quick press or reply in the new thread may have started a conversation there."""
    try:
        with tx.begin_nested():
            _take_address(tx, conversation_id, address)
    except IntegrityError:  # it was started at this very moment, and can be seen now
        _take_address(tx, conversation_id, address)


def _take_address(tx: Connection, conversation_id: int, address: str) -> None:
    squatter = find(tx, load(tx, conversation_id).channel, address)
    tx.execute(update(conversations).filter_by(id=squatter).values(listens_at=None))
    moved = update(conversations).filter_by(id=conversation_id)
    tx.execute(moved.values(address=address, listens_at=address))


def register(tx: Connection, channel: str, sender: Sender, phone: str | None = None) -> int:
    """Make or refresh a customer's account. Pass `phone` only when it is proved to be theirs."""
    row = {"channel": channel, "user_id": sender.id, "name": sender.name}
    account = tx.execute(_registering(upsert(tx, accounts)), row).one()
    if phone and phone != account.phone:
        customers.prove_phone(tx, account.id, phone)
    return int(account.id)


def await_phone(tx: Connection, conversation_id: int, turn_id: int | None) -> None:
    """Note which turn's question to answer once the customer has shared their phone."""
    conversation = update(conversations).filter_by(id=conversation_id)
    tx.execute(conversation.values(turn_awaiting_phone=turn_id))


@cache
def _registering(row: Upsert) -> Executable:
    known = {"name": row.excluded.name}
    statement = row.on_conflict_do_update(index_elements=["channel", "user_id"], set_=known)
    return statement.returning(accounts.c.id, accounts.c.phone)


def _create(tx: Connection, **row: object) -> int | None:
    conversation_id = insert_new(tx, conversations, row)
    if conversation_id is not None:
        both = [{"conversation_id": conversation_id, "queue": q.name} for q in (inbox, outbox)]
        tx.execute(insert(leases), both)
    return conversation_id
