"""Which moves of an order its customer should hear about, each once."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Connection

from core.db.sql import upsert
from core.db.tables.live import order_notices
from core.egypt import phones
from core.mailbox import first_contact, inbox, reach
from core.mailbox.reach import Notice
from core.store import settings
from core.store.order import Order, Setback, Status
from core.store.sync.merge_outcome import Move

_NEWS = (Status.SHIPPED, Status.OUT_FOR_DELIVERY, Status.DELIVERY_FAILED, Status.DELIVERED)
_JUST_NOW = timedelta(days=3)
_TOO_OLD = timedelta(days=30)
_WRITES_FIRST = "writes_first_on"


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
    first_chats = _first_chats(tx, worth_telling, now)
    for order in worth_telling:
        chat = first_chats.get(order.key) or chats.get(order.phone or "")
        told = f"{order.status} {visit}" if visit > 1 else order.status
        notice = upsert(tx, order_notices).values(order_key=order.key, status=told)
        if chat and tx.scalar(notice.on_conflict_do_nothing().returning(order_notices.c.id)):
            inbox.post(tx, chat, OrderMoved(order.key, order.status, visit), now)


def write_first_on(tx: Connection, channel: str) -> None:
    """Or with "", on none. It is stored, since a process with no channels may load the orders."""
    settings.put(tx, _WRITES_FIRST, channel)


def awaits_confirmation(order: Order) -> bool:
    return order.status == Status.NEW and order.is_unpaid and order.setback != Setback.POSTPONED


def _first_chats(tx: Connection, news: Sequence[Order], now: datetime) -> dict[str, int]:
    """By the key of each new cash order whose buyer never wrote. An undated one may be old."""
    new = {
        order.key: order.phone
        for order in news
        if order.status == Status.NEW and order.placed_at and order.phone
    }
    if not (new and (channel := settings.get(tx, _WRITES_FIRST))):
        return {}
    strangers = set(filter(phones.mobile, new.values())) - reach.heard_from(tx, set(new.values()))
    chats = {each: first_contact.chat_with(tx, channel, each, now) for each in sorted(strangers)}
    return {key: chats[phone] for key, phone in new.items() if phone in chats}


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
