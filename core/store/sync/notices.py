"""Which moves of an order its customer should hear about, each once."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Connection, func, select

from core.db.sql import upsert
from core.db.tables.live import order_notices
from core.db.tables.mailbox import accounts, conversations
from core.mailbox import inbox
from core.mailbox.inbox import Event
from core.mailbox.priority import Priority
from core.store.order import Order, Setback, Status
from core.store.sync.merge_outcome import Move

_NEWS = (Status.SHIPPED, Status.OUT_FOR_DELIVERY, Status.DELIVERY_FAILED, Status.DELIVERED)
_JUST_NOW = timedelta(days=3)
_TOO_OLD = timedelta(days=30)


@dataclass(frozen=True)
class OrderMoved(Event, tag="order_news"):
    priority = Priority.BULK

    order_key: str
    status: Status
    visit: int = 1


def spread(tx: Connection, moves: Sequence[Move], now: datetime, *, visit: int = 1) -> None:
    """In the transaction that made the moves, so that a crash loses none and repeats none.

    A courier's later `visit` is news again, though its statuses were told before.
    """
    worth_telling = [move.order for move in moves if _is_news(move, now)]
    if not worth_telling:
        return
    chats = _latest_chats(tx, {order.phone for order in worth_telling if order.phone})
    for order in worth_telling:
        theirs = [conversation_id for phone, conversation_id in chats if phone == order.phone]
        told = f"{order.status} {visit}" if visit > 1 else order.status
        notice = upsert(tx, order_notices).values(order_key=order.key, status=told)
        if theirs and tx.scalar(notice.on_conflict_do_nothing().returning(order_notices.c.id)):
            for conversation_id in theirs:
                inbox.post(tx, conversation_id, OrderMoved(order.key, order.status, visit), now)


def awaits_confirmation(order: Order) -> bool:
    return order.status == Status.NEW and order.is_unpaid and order.setback != Setback.POSTPONED


def _is_news(move: Move, now: datetime) -> bool:
    order = move.order
    if any(at and now - at > _JUST_NOW for at in (order.delivered_at, order.modified_at)):
        return False
    if move.was is None:  # new to us, which doesn't make it new to them
        recent = order.placed_at is None or now - order.placed_at <= _JUST_NOW
        return recent and (
            awaits_confirmation(order) or (order.status in _NEWS and bool(order.placed_at))
        )
    return order.status in _NEWS and not (order.placed_at and now - order.placed_at > _TOO_OLD)


def _latest_chats(tx: Connection, phones: set[str]) -> list[tuple[str, int]]:
    """For each account that verified one of these phones, the chat that it started last."""
    query = select(accounts.c.phone, func.max(conversations.c.id)).join_from(
        accounts, conversations
    )
    rows = tx.execute(query.where(accounts.c.phone.in_(phones)).group_by(accounts.c.id))
    return [(phone, conversation_id) for phone, conversation_id in rows]
