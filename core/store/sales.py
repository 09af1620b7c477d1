"""A sale made in the chat: what was agreed, its order in Hader's book, and the record of it."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal
from itertools import chain

from sqlalchemy import Connection, insert, select, update

from core.db.sql import upsert
from core.db.tables.store import chat_orders
from core.db.tables.store import orders as orders_table
from core.mailbox.inbox import Event
from core.mailbox.messages import Quote
from core.store import orders, profile, settings, stock
from core.store.catalogue import products
from core.store.order import (
    CHANGEABLE,
    CHAT_PREFIX,
    FINISHED,
    FIRST_CHAT_NUMBER,
    Item,
    Order,
    Status,
    chat_key_of,
    key_of,
)
from core.store.pricing import discounts
from core.store.pricing.basket import Basket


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


def adopt(tx: Connection, batch: Collection[Order], now: datetime) -> list[Order]:
    """For an empty book's first load, in which a number of ours comes from an export.

    Such an order is the chat's again, and holds the pieces that the export's counts allow for.
    """
    ours = {each.key: each for each in batch if chat_key_of(each.key[1:]) == each.key}
    if not ours:
        return list(batch)
    skus: dict[str, str] = {}
    for product in chain.from_iterable(products.each_with_variants(tx)):
        skus[product.label] = "" if product.label in skus else product.lasting_sku or ""
    for key, order in ours.items():
        items = tuple(replace(item, sku=skus.get(item.product, "")) for item in order.items)
        ours[key] = replace(order, items=items)
    rows = [{"order_key": key, "placed_at": each.placed_at or now} for key, each in ours.items()]
    tx.execute(upsert(tx, chat_orders).on_conflict_do_nothing(), rows)
    return [ours.get(each.key, each) for each in batch]


def deposits_owed(tx: Connection, batch: Iterable[Order]) -> dict[str, Decimal | None]:
    """By key, what each buyer was asked to pay first, while nothing is recorded as paid."""
    keys = [each.key for each in batch if each.is_unpaid and each.status in CHANGEABLE]
    asked = select(chat_orders).where(chat_orders.c.order_key.in_(keys))
    return {row.order_key: row.deposit_asked for row in tx.execute(asked)} if keys else {}


def follow_deposit(tx: Connection, order: Order, total: Decimal) -> None:
    """A new total may bring a deposit, or end the need for one."""
    rules = profile.load(tx).selling
    if (deposit := rules.deposit_on(total)) != rules.deposit_on(order.total or Decimal()):
        hers = update(chat_orders).filter_by(order_key=order.key)
        tx.execute(hers.values(deposit_asked=deposit))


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
