"""The stored orders, and who may see them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import (
    ColumnElement,
    Connection,
    Row,
    and_,
    bindparam,
    case,
    exists,
    literal,
    or_,
    select,
    true,
    update,
)

from core.db.columns import UtcTime
from core.db.sql import upsert
from core.db.tables.live import cash_confirmations
from core.db.tables.parcels import parcels
from core.db.tables.store import chat_orders, order_links, orders
from core.egypt import phones
from core.egypt.arabic import normalise
from core.egypt.money import from_piastres, to_piastres
from core.store.extras import headers_of
from core.store.order import (
    FACTS,
    FINISHED,
    WITH_COURIER,
    Item,
    Order,
    Setback,
    Status,
    chat_key_of,
    key_of,
)

SHAPE = TypeAdapter(Order)


@dataclass(frozen=True)
class Viewer:
    is_staff: bool = False
    phone: str | None = None  # verified
    account_id: int | None = None


# The ownership rule. A NULL phone equals nothing, so an order without one is for staff alone.
_LINKED = select(order_links.c.order_key).where(order_links.c.account_id == bindparam("account"))
DISOWNED = exists().where(  # its phone's holder has said that it is somebody else's
    cash_confirmations.c.order_key == orders.c.key,
    cash_confirmations.c.disowned_by == orders.c.phone,
)
_ON_HER_PHONE = and_(orders.c.phone == bindparam("phone"), ~DISOWNED)
_OWN = or_(_ON_HER_PHONE, orders.c.key.in_(_LINKED))
_ANY_BY_KEY = select(orders).where(orders.c.key == bindparam("key"))
_OWN_BY_KEY = _ANY_BY_KEY.where(_OWN)
NEWEST_FIRST = (orders.c.placed_at.desc().nulls_last(), orders.c.key.desc())


def find(tx: Connection, viewer: Viewer, number: str, *, lock: bool = False) -> Order | None:
    """None alike for an order that doesn't exist and for one that isn't theirs."""
    query = _ANY_BY_KEY if viewer.is_staff else _OWN_BY_KEY
    values = {"key": key_of(number), "phone": viewer.phone, "account": viewer.account_id}
    row = tx.execute(query.with_for_update() if lock else query, values).first()
    if not row and (meant := chat_key_of(number)):
        return find(tx, viewer, meant, lock=lock)
    return _order(row) if row else None


def find_by_reference(tx: Connection, viewer: Viewer, reference: str) -> Order | None:
    """The newest with this tracking or confirmation number, since neither need be unique."""
    query = select(orders).where(_has_reference(reference)).order_by(*NEWEST_FIRST).limit(1)
    values = {"phone": viewer.phone, "account": viewer.account_id}
    row = tx.execute(query if viewer.is_staff else query.where(_OWN), values).first()
    return _order(row) if row else None


def by_keys(tx: Connection, keys: Collection[str], *, lock: bool = False) -> dict[str, Order]:
    query = select(orders).where(orders.c.key.in_(keys)).order_by(orders.c.key)
    return {row.key: _order(row) for row in tx.execute(query.with_for_update() if lock else query)}


def owned_by(tx: Connection, viewer: Viewer, most: int) -> list[Order]:
    # Two lookups by index: PostgreSQL would answer `_OWN` here by reading the whole table.
    keys = select(orders.c.key).where(_ON_HER_PHONE).union(_LINKED)
    query = select(orders).where(orders.c.key.in_(keys)).order_by(*NEWEST_FIRST).limit(most)
    rows = tx.execute(query, {"phone": viewer.phone, "account": viewer.account_id})
    return [_order(row) for row in rows]


def newest(tx: Connection, most: int) -> list[Order]:
    return [_order(row) for row in tx.execute(select(orders).order_by(*NEWEST_FIRST).limit(most))]


def named_by(tx: Connection, text: str) -> ColumnElement[bool]:
    """For staff: by number, phone or reference, and failing those by name."""
    exact = or_(
        orders.c.key.in_([key_of(text), chat_key_of(text) or key_of(text)]),
        orders.c.phone == (phones.mobile(text) or ""),
        _has_reference(text),
    )
    words = normalise(text).split()
    if words and tx.scalar(select(exists().where(exact))):
        return exact
    return and_(true(), *(orders.c.name_key.contains(word) for word in words))


def all_keys(tx: Connection) -> Sequence[str]:
    return tx.scalars(select(orders.c.key).order_by(*NEWEST_FIRST)).all()


def extra_headers(tx: Connection, keys: Collection[str] | None) -> list[str]:
    """Of these orders, or of all."""
    query = select(orders.c.extras)
    return headers_of(tx.scalars(query.where(orders.c.key.in_(keys)) if keys else query))


def save(tx: Connection, batch: Collection[Order], now: datetime) -> list[Order]:
    """Add these orders, or replace the ones with their numbers. Returns them as stored."""
    if not batch:
        return []
    said = couriers_words(tx, [o.key for o in batch if o.tracking or o.parcel_state])
    batch = [following_courier(order, said.get(order.key)) for order in batch]
    statement = upsert(tx, orders)
    changes: dict[str, Any] = {c.name: c for c in statement.excluded if c.name != "key"}
    stays = _stage(orders.c.status) == _stage(statement.excluded.status)
    changes["status_since"] = case((stays, orders.c.status_since), else_=literal(now, UtcTime))
    statement = statement.on_conflict_do_update(index_elements=["key"], set_=changes)
    tx.execute(statement, [_row(order) for order in batch])
    return batch


def couriers_words(tx: Connection, keys: Collection[str]) -> dict[str, Row[Any]]:
    said = select(parcels).where(parcels.c.order_key.in_(keys), parcels.c.status.is_not(None))
    return {row.order_key: row for row in tx.execute(said)} if keys else {}


def following_courier(order: Order, said: Row[Any] | None) -> Order:
    """The courier knows where a parcel is. Only the shop can cancel an order or take it back."""
    if said is None:
        return order
    own = replace(order, parcel_state=None)
    if said.tracking != order.tracking:
        if order.parcel_state and order.status == said.status:  # that was the old parcel's
            return replace(own, status=Status.SHIPPED, setback=None, delivered_at=None)
        return own
    status = Status(said.status)
    if order.status in (Status.CANCELLED, Status.RETURNED) and order.status != status:
        return own
    if order.status == Status.DELIVERED and status == Status.UNKNOWN:  # it went another way
        return own
    is_setback = status == Status.DELIVERY_FAILED and said.reason in tuple(Setback)
    return replace(
        order,
        status=status,
        parcel_state=said.state,
        setback=Setback(said.reason) if is_setback else None,
        delivered_at=said.delivered_at if status == Status.DELIVERED else None,
    )


def mark_current(tx: Connection, keys: Collection[str], now: datetime) -> None:
    tx.execute(update(orders).where(orders.c.key.in_(keys)).values(as_of=now))


def has_live(tx: Connection, live_id: str) -> bool:
    return tx.scalar(select(orders.c.key).filter_by(live_id=live_id)) is not None


def remove_live(tx: Connection, live_id: str) -> None:
    tx.execute(orders.delete().filter_by(live_id=live_id))


def by_live_ids(tx: Connection, live_ids: Collection[str]) -> list[Order]:
    query = select(orders).where(orders.c.live_id.in_(live_ids)).order_by(orders.c.key)
    return [_order(row) for row in tx.execute(query.with_for_update())]


def open_live_ids(tx: Connection, placed_after: datetime | None) -> set[str]:
    query = select(orders.c.live_id).where(
        orders.c.live_id.is_not(None), orders.c.status.not_in(FINISHED)
    )
    if placed_after:
        query = query.where(orders.c.placed_at > placed_after)
    return set(tx.scalars(query))


def any_imported(tx: Connection) -> bool:
    from_elsewhere = orders.c.key.not_in(select(chat_orders.c.order_key))
    return tx.execute(select(orders.c.key).where(from_elsewhere).limit(1)).first() is not None


def any_exist(tx: Connection) -> bool:
    return tx.execute(select(orders.c.key).limit(1)).first() is not None


def set_phone(tx: Connection, numbers: Collection[str], phone: str) -> None:
    tx.execute(update(orders).where(orders.c.key.in_(map(key_of, numbers))).values(phone=phone))


def link(tx: Connection, account_id: int, order_key: str, by: str, now: datetime) -> None:
    """Let a customer whom staff have checked see an order that was made with another phone."""
    row = {"account_id": account_id, "order_key": order_key, "linked_by": by, "linked_at": now}
    tx.execute(upsert(tx, order_links).on_conflict_do_nothing(), row)


def _stage(status: ColumnElement[str]) -> ColumnElement[str]:
    """A parcel is as late as the day that it left, however often the courier has tried since."""
    return case(dict.fromkeys(WITH_COURIER, Status.SHIPPED), value=status, else_=status)


def _has_reference(text: str) -> ColumnElement[bool]:
    spellings = {text.strip(), text.strip().upper(), key_of(text).upper()} - {""}
    return or_(orders.c.tracking.in_(spellings), orders.c.confirmation.in_(spellings))


def _row(order: Order) -> dict[str, Any]:
    items = [
        [i.product, i.quantity, None if i.price is None else to_piastres(i.price)]
        + ([i.sku] if i.sku else [])
        for i in order.items
    ]
    derived = {"name_key": normalise(order.name), "figures_disagree": order.figures_disagree}
    return vars(order) | derived | {"key": order.key, "items": items}


def _order(row: Row[Any]) -> Order:
    stored = row._asdict()
    values = {name: stored[name] for name in FACTS}
    items = tuple(
        Item(product, quantity, None if price is None else from_piastres(price), *sku)
        for product, quantity, price, *sku in values["items"]
    )
    values.update(status=Status(row.status), items=items)
    values.update(setback=row.setback and Setback(row.setback))
    return Order(**values)
