"""Which moves of an order its customer should hear about, each once."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Connection

from core.db.sql import upsert
from core.db.tables.live import order_notices
from core.mailbox import inbox, reach
from core.mailbox.reach import Notice
from core.store.order import Order, Setback, Status
from core.store.sync.merge_outcome import Move

_NEWS = (Status.SHIPPED, Status.OUT_FOR_DELIVERY, Status.DELIVERY_FAILED, Status.DELIVERED)
_JUST_NOW = timedelta(days=3)
_TOO_OLD = timedelta(days=30)


@dataclass(frozen=True)
class OrderMoved(Notice, tag="order_news"):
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
    chats = reach.where_to_tell(tx, {order.phone for order in worth_telling if order.phone})
    for order in worth_telling:
        chat = chats.get(order.phone or "")
        told = f"{order.status} {visit}" if visit > 1 else order.status
        notice = upsert(tx, order_notices).values(order_key=order.key, status=told)
        if chat and tx.scalar(notice.on_conflict_do_nothing().returning(order_notices.c.id)):
            inbox.post(tx, chat, OrderMoved(order.key, order.status, visit), now)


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
