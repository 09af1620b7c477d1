"""A sale made in the chat: what was agreed, its order in Hader's book, and the record of it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal

from sqlalchemy import Connection, insert, select

from core.db.tables.store import chat_orders
from core.db.tables.store import orders as orders_table
from core.mailbox.inbox import Event
from core.mailbox.messages import Quote
from core.store import discounts, orders, settings, stock
from core.store.basket import Basket
from core.store.order import (
    CHANGEABLE,
    CHAT_PREFIX,
    FINISHED,
    FIRST_CHAT_NUMBER,
    Item,
    Order,
    Status,
    key_of,
)


@dataclass(frozen=True)
class Sale:
    basket: Basket  # priced with its place
    name: str
    phone: str  # in international form
    address: str

    def as_order(self, number: str, now: datetime) -> Order:
        basket = self.basket
        return Order(
            number,
            self.phone,
            Status.NEW,
            self.name,
            basket.place,
            self.address,
            basket.items,
            basket.shipping,
            basket.total,
            paid=False,
            placed_at=now.replace(second=0, microsecond=0),  # as a sheet has it
            discount=basket.discount or None,
        )

    def repeats(self, order: Order) -> bool:
        """A live store names a line more briefly than its product: "M" for "Size: M"."""

        def is_same(ours: Item, its: Item) -> bool:
            if order.live_id and _words(its.product) <= _words(ours.product):
                its = replace(its, product=ours.product)
            return (ours.product, ours.quantity) == (its.product, its.quantity)

        return len(order.items) == len(self.basket.items) and all(
            any(is_same(ours, its) for its in order.items) for ours in self.basket.items
        )


@dataclass(frozen=True)
class LiveSale(Event, tag="live_sale"):
    """Agreed, and to be placed in the live store in a turn of the asker's."""

    sale: Sale
    reference: str  # which its order carries there
    asker: Quote
    approval_id: int | None = None
    looks: int = 0  # once it was given up with its outcome unknown, it is only looked for
    shown: str = ""  # the summary that was pressed, unless it has waited for an approver since


def book(tx: Connection, sale: Sale, now: datetime) -> Order:
    """For a shop with no platform. Raises `NotAllowed`, with nothing changed."""
    stock.move(tx, take=sale.basket.items)
    return orders.save(tx, [sale.as_order(_next_number(tx), now)], now)[0]


def record(tx: Connection, order: Order, basket: Basket, now: datetime) -> None:
    """That the chat sold this order, whether it is in the book or in a live store."""
    row = {"order_key": order.key, "placed_at": now, "deposit_asked": basket.deposit}
    tx.execute(insert(chat_orders), row)
    discounts.record(tx, order.key, basket.discounts)


def deposit_owed(tx: Connection, order: Order) -> Decimal | None:
    """What its buyer was asked to pay first, while nothing is recorded as paid."""
    asked = select(chat_orders.c.deposit_asked).filter_by(order_key=order.key)
    return tx.scalar(asked) if order.is_unpaid and order.status in CHANGEABLE else None


def open_on(tx: Connection, phone: str) -> list[Order]:
    """Those sold through the chat that have yet to arrive."""
    keys = (
        select(orders_table.c.key)
        .join(chat_orders, chat_orders.c.order_key == orders_table.c.key)
        .where(orders_table.c.phone == phone, orders_table.c.status.not_in(FINISHED))
        .where(~orders.DISOWNED)
    )
    return list(orders.by_keys(tx, tx.scalars(keys).all()).values())


def numbered_here(tx: Connection, keys: Iterable[str]) -> set[str]:
    """Of these keys, those of the book's own orders."""
    alike = [key for key in keys if key.startswith(key_of(CHAT_PREFIX))]
    ours = select(chat_orders.c.order_key).where(chat_orders.c.order_key.in_(alike))
    return set(tx.scalars(ours)) if alike else set()


def _words(name: str) -> set[str]:
    return set(re.findall(r"\w+", name))


def _next_number(tx: Connection) -> str:
    last = int(settings.lock(tx, "last_chat_order") or FIRST_CHAT_NUMBER - 1)
    while True:
        last += 1
        number = f"{CHAT_PREFIX}{last}"
        if not orders.by_keys(tx, [key_of(number), str(last)]):
            settings.put(tx, "last_chat_order", str(last))
            return number
