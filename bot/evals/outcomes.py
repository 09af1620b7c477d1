"""What a step expected of the store, against what the store holds."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, TypeVar

from sqlalchemy import Connection, Row, select

from bot.evals.checks import found
from bot.evals.scenario import OrderFacts, RequestFacts, ScenarioStep
from core import Json
from core.db.tables.catalogue import products as product_rows
from core.db.tables.catalogue import stock_waits
from core.db.tables.desk import approvals, confirmations, reminders
from core.egypt import cairo, places
from core.egypt.money import as_number
from core.store import changes, orders, profile, shipping
from core.store.catalogue import policies, products
from core.store.order import Order, key_of
from core.support import cases

A = TypeVar("A")
B = TypeVar("B")
Pieces = list[tuple[str, int]]  # each product's name, and how many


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


@dataclass(frozen=True)
class _Request:
    order_key: str
    change: Json
    back: Pieces

    @property
    def name(self) -> str:
        pieces = f" ({_counted(self.back)})" if self.back else ""
        return f"{self.change['kind']} of {self.order_key}{pieces}"


def faults(tx: Connection, step: ScenarioStep, start: Book, now: datetime) -> list[str]:
    """A sentence for each expectation that failed. `start` is from before the first step."""
    book = Book.read(tx)
    return [*_of_book(step, start, book), *_of_stock(tx, step), *_of_desk(tx, step, book, now)]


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
    held = [(item.product, item.quantity) for item in order.items]
    if wanted.items and not _pair_up(list(wanted.items.items()), held, _is_item):
        yield f"Order {order.number} holds: {_counted(held)}."


def _of_stock(tx: Connection, step: ScenarioStep) -> Iterator[str]:
    for sku, product in products.by_skus(tx, step.stock).items():
        if product.stock != step.stock[sku]:
            yield f"The stock of {sku} is {product.stock}, not {step.stock[sku]}."
    if step.waits is not None:
        awaited = set(tx.scalars(select(stock_waits.c.sku)))
        if awaited != set(step.waits):
            yield f"The products that are waited for are: {_listed(sorted(awaited))}."


def _of_desk(tx: Connection, step: ScenarioStep, book: Book, now: datetime) -> Iterator[str]:
    if step.case is not None and bool(cases.still_open(tx, 1)) != step.case:
        yield "No case was opened." if step.case else "A case was opened."
    if step.reminder:
        times = tx.scalars(select(reminders.c.due_at))
        if not any(abs(time - step.reminder) < timedelta(minutes=1) for time in times):
            yield f"No reminder is set for {cairo.local(step.reminder):%Y-%m-%d %H:%M}."
    if step.requests is not None:
        rows = tx.execute(select(approvals).filter_by(state="waiting"))
        waiting = [_Request(row.order_key, row.change, _going_back(row, book)) for row in rows]
        if not _pair_up(step.requests, waiting, _is_request):
            named = [each.name for each in waiting]
            yield f"The requests that wait for staff are: {_listed(named)}."
    if step.confirmations is not None:
        shown = select(confirmations.c.text).filter_by(state="open")
        live = tx.scalars(shown.where(confirmations.c.expires_at > now)).all()
        if not _pair_up(step.confirmations, live, lambda fact, text: bool(found(fact, [text]))):
            named = [text.partition("\n")[0] for text in live]
            yield f"The live confirmations are: {_listed(named)}."


def _going_back(request: Row[Any], book: Book) -> Pieces:
    change = changes.decode(request.change)
    if not isinstance(change, changes.Return | changes.Exchange):
        return []
    return list(changes.sent_back(book.orders[request.order_key], change).items())


def _is_item(wanted: tuple[str, int], held: tuple[str, int]) -> bool:
    return bool(found(wanted[0], [held[0]])) and wanted[1] == held[1]


def _is_request(wanted: RequestFacts, request: _Request) -> bool:
    return (
        (not wanted.order or key_of(wanted.order) == request.order_key)
        and wanted.kind in (None, request.change["kind"])
        and (not wanted.says or bool(found(wanted.says, [str(request.change)])))
        and (not wanted.back or _pair_up(list(wanted.back.items()), request.back, _is_item))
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


def _counted(pieces: Pieces) -> str:
    return _listed([f"{count} × {product}" for product, count in pieces])
