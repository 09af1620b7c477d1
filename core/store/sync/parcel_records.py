"""Which parcels to ask the courier about, and storing the answers."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection, Select, case, delete, func, or_, select, update

from core.db.sql import upsert
from core.db.tables.parcels import parcels as table
from core.db.tables.store import orders as orders_table
from core.egypt import cairo
from core.store import orders, parcels
from core.store.order import FINISHED, Order, Status
from core.store.parcels import OF_ITS_ORDER, Courier, ParcelState, Reading
from core.store.sync import notices
from core.store.sync.merge_outcome import Move

_FOLLOWED_FOR = timedelta(days=60)
_LATE_IF_STILL_FOR = timedelta(days=4)
_USUALLY = timedelta(minutes=30)
_SELDOM = timedelta(hours=6)
_DEAD_ENDS = (ParcelState.CALLED_OFF, ParcelState.LOST, ParcelState.DAMAGED)
_READ_AGAIN_IN = {
    ParcelState.OUT_FOR_DELIVERY: timedelta(minutes=15),
    **dict.fromkeys(_DEAD_ENDS, _SELDOM),
}
_OPEN = [status for status in Status if status not in FINISHED]


@dataclass(frozen=True)
class Due:
    order_key: str
    tracking: str
    hints: int


def due(
    tx: Connection, courier: Courier, now: datetime, most: int | None, *, early: bool = False
) -> list[Due]:
    """Those that a webhook named come first, even if finished. `early` adds those not yet due."""
    order, hints = orders_table.c, func.coalesce(table.c.hints, 0)
    rows = select(order.key, order.courier, order.tracking, hints)
    hinted = rows.join(table, OF_ITS_ORDER).where(table.c.hints > 0)
    followed = rows.outerjoin(table, OF_ITS_ORDER).where(
        order.status.in_(_OPEN),
        order.tracking != "",
        or_(order.placed_at.is_(None), order.placed_at > now - _FOLLOWED_FOR),
        hints == 0,
    )
    if not early:
        followed = followed.where(or_(table.c.due_at.is_(None), table.c.due_at <= now))
    followed = followed.order_by(table.c.due_at.nulls_first(), order.placed_at.desc(), order.key)
    return [*_carried(tx, courier, hinted, most), *_carried(tx, courier, followed, most)][:most]


def hint(tx: Connection, tracking: str) -> None:
    named = select(orders_table.c.key).filter_by(tracking=tracking).order_by("key")
    for key in tx.scalars(named.with_for_update()).all():
        _put(tx, key, tracking, hints=table.c.hints + 1)


def put_off(tx: Connection, asked: Due, now: datetime) -> None:
    if _locked_order(tx, asked):
        _settle(tx, asked, due_at=now + _USUALLY)


def take(
    tx: Connection, courier: Courier, asked: Due, reading: Reading | None, now: datetime
) -> None:
    order = _locked_order(tx, asked)
    if order is None:
        return
    before = parcels.of_orders(tx, [order]).get(order.key)
    if reading is None or not reading.belongs_to(order):
        # A number that this courier doesn't know is no mistake if it may be another's.
        unknown = "not_found" if courier.is_called(order.courier) else None
        trouble = "not_theirs" if reading else unknown
        _settle(tx, asked, trouble=trouble, due_at=now + (_USUALLY if before else _SELDOM))
        return
    parcel = replace(reading.parcel, read_at=now)
    if before and not parcel.state.status:  # what has left the shop is only being routed again
        parcel = replace(parcel, state=before.state)
    if parcel.state == ParcelState.DELIVERED and not parcel.delivered_at:
        first_known = (before and before.delivered_at) or reading.changed_at or now
        parcel = replace(parcel, delivered_at=first_known)
    _settle(
        tx,
        asked,
        **vars(parcel),
        status=parcel.state.status,
        trouble=_trouble(order, reading, now),
        due_at=now + _READ_AGAIN_IN.get(parcel.state, _USUALLY),
    )
    (moved,) = orders.save(tx, [order], now)
    failed_again = before and parcel.failed_visits > before.failed_visits
    if (moved.status != order.status or failed_again) and parcel.state != ParcelState.RETURNING:
        # Whether it is still news goes by the courier's clock, and not by the store's.
        move = Move(replace(moved, modified_at=reading.changed_at), order.status)
        notices.spread(tx, [move], now, visit=parcel.visit)


def forget_orphans(tx: Connection) -> None:
    its_order = select(orders_table).where(orders_table.c.key == table.c.order_key)
    tx.execute(delete(table).where(~its_order.exists()))


def _carried(
    tx: Connection, courier: Courier, query: Select[*tuple[Any, ...]], most: int | None
) -> list[Due]:
    """Only the courier can tell its parcels from others', so more rows are read if too few were."""
    limit = most
    while True:
        rows = tx.execute(query.limit(limit)).all()
        theirs = [Due(key, code, n) for key, name, code, n in rows if courier.may_carry(name, code)]
        if not (most and limit) or len(theirs) >= most or len(rows) < limit:
            return theirs
        limit *= 10


def _trouble(order: Order, reading: Reading, now: datetime) -> str | None:
    parcel = reading.parcel
    if parcel.state.status in FINISHED:
        return None
    if parcel.state in _DEAD_ENDS:
        return parcel.state
    if reading.waits_for_shop:
        return "waits_for_shop"
    if parcel.state in (ParcelState.HELD, ParcelState.UNCLEAR, ParcelState.RETURNING):
        return parcel.state
    promised = parcel.next_attempt_at or order.expected_at
    if promised:
        return "late" if cairo.days_between(promised, now) > 0 else None
    return "late" if now - (reading.changed_at or now) > _LATE_IF_STILL_FOR else None


def _locked_order(tx: Connection, asked: Due) -> Order | None:
    """None if it was deleted, or given another number, while the courier was being asked."""
    order = orders.by_keys(tx, [asked.order_key], lock=True).get(asked.order_key)
    return order if order and order.tracking == asked.tracking else None


def _settle(tx: Connection, asked: Due, **values: Any) -> None:
    """A webhook that came during the reading stays counted, and brings another."""
    left = case((table.c.hints > asked.hints, table.c.hints - asked.hints), else_=0)
    _put(tx, asked.order_key, asked.tracking, hints=left, **values)


def _put(tx: Connection, key: str, tracking: str, **values: Any) -> None:
    tx.execute(delete(table).filter_by(order_key=key).where(table.c.tracking != tracking))
    tx.execute(upsert(tx, table).on_conflict_do_nothing(), {"order_key": key, "tracking": tracking})
    tx.execute(update(table).filter_by(order_key=key).values(values))
