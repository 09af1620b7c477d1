"""What a step expected of the store, against what the store holds."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, TypeVar

from sqlalchemy import Connection, Row, select

from bot.evals.checks import found
from bot.evals.scenario import OrderFacts, RequestFacts, ScenarioStep
from core.db.tables.catalogue import products as product_rows
from core.db.tables.desk import approvals, confirmations, reminders
from core.egypt import cairo, places
from core.egypt.money import as_number
from core.store import orders, profile, shipping
from core.store.catalogue import policies, products
from core.store.order import Item, Order, key_of
from core.support import cases

A = TypeVar("A")
B = TypeVar("B")


@dataclass(frozen=True)
class Book:
    """All that a press can change."""

    orders: dict[str, Order]
    rest: dict[str, object]

    @classmethod
    def read(cls, tx: Connection) -> "Book":
        rest = {
            "products": tx.execute(select(product_rows).order_by(product_rows.c.key)).all(),
            "shipping fees": shipping.all_rates(tx),
            "policies": policies.in_force(tx),
            "store's details": profile.load(tx),
            "requests to staff": tx.execute(select(*approvals.c["id", "state"])).all(),
        }
        return cls(orders.by_keys(tx, orders.all_keys(tx)), rest)


def faults(tx: Connection, step: ScenarioStep, start: Book, now: datetime) -> list[str]:
    """A sentence for each expectation that failed. `start` is from before the first step."""
    return [*_of_book(step, start, Book.read(tx)), *_of_stock(tx, step), *_of_desk(tx, step, now)]


def _of_book(step: ScenarioStep, start: Book, book: Book) -> Iterator[str]:
    for wanted in step.order:
        yield from _of_order(book.orders[key_of(wanted.number)], wanted)
    made = [order for key, order in book.orders.items() if key not in start.orders]
    if step.new_order is not None and len(made) != bool(step.new_order):
        yield f"New orders: {len(made)}, not {int(bool(step.new_order))}."
    elif isinstance(step.new_order, OrderFacts):
        yield from _of_order(made[0], step.new_order)
    if step.unchanged:
        changed = (order for key, order in book.orders.items() if order != start.orders.get(key))
        yield from (f"Order {order.number} changed." for order in changed)
        yield from (f"The {n} changed." for n, part in book.rest.items() if part != start.rest[n])


def _of_order(order: Order, wanted: OrderFacts) -> Iterator[str]:
    if wanted.status and order.status != wanted.status:
        yield f"Order {order.number} is {order.status}, not {wanted.status}."
    if wanted.paid is not None and bool(order.paid) != wanted.paid:
        yield f"Order {order.number} is {'paid' if order.paid else 'not paid'}."
    address = f"{places.by_key(order.place).arabic if order.place else ''} {order.address}".strip()
    for what, text, fact in (
        ("address", address, wanted.address),
        ("name", order.name, wanted.name),
    ):
        if fact and not found(fact, [text]):
            yield f'The {what} of order {order.number} is "{text}", without "{fact}".'
    if wanted.total is not None and order.total != wanted.total:
        total = "unknown" if order.total is None else as_number(order.total)
        yield f"The total of order {order.number} is {total}, not {wanted.total}."
    if wanted.items and not _pair_up(list(wanted.items.items()), order.items, _is_item):
        held = _listed([f"{item.quantity} × {item.product}" for item in order.items])
        yield f"Order {order.number} holds: {held}."


def _of_stock(tx: Connection, step: ScenarioStep) -> Iterator[str]:
    for sku, product in products.by_skus(tx, step.stock).items():
        if product.stock != step.stock[sku]:
            yield f"The stock of {sku} is {product.stock}, not {step.stock[sku]}."


def _of_desk(tx: Connection, step: ScenarioStep, now: datetime) -> Iterator[str]:
    if step.case is not None and bool(cases.still_open(tx, 1)) != step.case:
        yield "No case was opened." if step.case else "A case was opened."
    if step.reminder:
        times = tx.scalars(select(reminders.c.due_at))
        if not any(abs(time - step.reminder) < timedelta(minutes=1) for time in times):
            yield f"No reminder is set for {cairo.local(step.reminder):%Y-%m-%d %H:%M}."
    if step.requests is not None:
        waiting = tx.execute(select(approvals).filter_by(state="waiting")).all()
        if not _pair_up(step.requests, waiting, _is_request):
            named = [f"{row.change['kind']} of {row.order_key}" for row in waiting]
            yield f"The requests that wait for staff are: {_listed(named)}."
    if step.confirmations is not None:
        shown = select(confirmations.c.text).filter_by(state="open")
        live = tx.scalars(shown.where(confirmations.c.expires_at > now)).all()
        if not _pair_up(step.confirmations, live, lambda fact, text: bool(found(fact, [text]))):
            named = [text.partition("\n")[0] for text in live]
            yield f"The live confirmations are: {_listed(named)}."


def _is_item(wanted: tuple[str, int], item: Item) -> bool:
    return bool(found(wanted[0], [item.product])) and wanted[1] == item.quantity


def _is_request(wanted: RequestFacts, row: Row[Any]) -> bool:
    return (
        (not wanted.order or key_of(wanted.order) == row.order_key)
        and wanted.kind in (None, row.change["kind"])
        and (not wanted.says or bool(found(wanted.says, [str(row.change)])))
    )


def _pair_up(wanted: Sequence[A], actual: Sequence[B], fits: Callable[[A, B], bool]) -> bool:
    """Whether each has one of its own on the other side, in any order."""
    if not wanted or len(wanted) != len(actual):
        return len(wanted) == len(actual)
    return any(
        fits(wanted[0], each) and _pair_up(wanted[1:], [*actual[:at], *actual[at + 1 :]], fits)
        for at, each in enumerate(actual)
    )


def _listed(names: Sequence[str]) -> str:
    return "; ".join(names) or "none"
