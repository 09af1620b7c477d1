"""What was sold in a span of days, by the date of each order."""

from collections import Counter
from collections.abc import Iterable
from decimal import Decimal

from sqlalchemy import ColumnElement, Connection, case, func, select, true

from core import Json
from core.db.sql import json_elements
from core.db.tables.catalogue import products
from core.db.tables.store import chat_orders, orders
from core.egypt.money import as_number, rounded
from core.report.span import Span
from core.store.catalogue.products import Product
from core.store.order import Status

_NOT_SOLD = (Status.CANCELLED, Status.RETURNED)
_BEST_SELLERS = 10
_DAYS_BY_INDEX = 31


def figures(tx: Connection, span: Span) -> Json:
    placed = _placed_in(span)
    is_sure = ~orders.c.figures_disagree & orders.c.total.is_not(None)
    sums = select(
        orders.c.status,
        func.count().label("orders"),
        func.count().filter(orders.c.figures_disagree).label("disagreeing"),
        func.count().filter(orders.c.total.is_(None)).label("without_total"),
        func.sum(case((is_sure, orders.c.total))).label("total"),
        func.sum(case((is_sure, orders.c.shipping))).label("shipping"),
    )
    rows = tx.execute(sums.where(placed).group_by(orders.c.status).order_by(orders.c.status)).all()

    def added(*statuses: Status) -> Json:
        theirs = [row for row in rows if row.status in statuses]
        apart = {
            "figures_disagree": sum(row.disagreeing for row in theirs),
            "no_total": sum(row.without_total for row in theirs),
        }
        count = sum(row.orders for row in theirs)
        total = _sum(row.total for row in theirs)
        result: Json = {"orders": count, "total": as_number(total)}
        if summed := count - sum(apart.values()):
            result["average"] = as_number(rounded(total / summed))
            result["shipping_in_total"] = as_number(_sum(row.shipping for row in theirs))
        return result | ({"not_in_total": apart} if summed < count else {})

    undated = select(func.count()).select_from(orders).filter_by(placed_at=None)
    return {
        "first_day": span.first,
        "last_day": span.last,
        "sales": added(*(status for status in Status if status not in _NOT_SOLD)),
        "delivered": added(Status.DELIVERED),
        "returned": added(Status.RETURNED),
        "cancelled": added(Status.CANCELLED),
        "orders_by_status": {row.status: row.orders for row in rows},
        "undated_orders_left_out": tx.scalar(undated),
    }


def through_the_chat(tx: Connection, span: Span) -> tuple[int, Decimal]:
    """How many of the sales were made in the chat, and their total."""
    query = (
        select(func.count(), func.sum(case((~orders.c.figures_disagree, orders.c.total))))
        .join_from(chat_orders, orders, orders.c.key == chat_orders.c.order_key)
        .where(span.holds(chat_orders.c.placed_at), orders.c.status.not_in(_NOT_SOLD))
    )
    count, total = tx.execute(query).one()
    return count, total or Decimal()


def _placed_in(span: Span) -> ColumnElement[bool]:
    """IS TRUE keeps a long span off the index, by which SQLite reads it three times as slowly."""
    placed = span.holds(orders.c.placed_at)
    return placed.is_(True) if (span.last - span.first).days > _DAYS_BY_INDEX else placed


def _sum(amounts: Iterable[Decimal | None]) -> Decimal:
    return sum(filter(None, amounts), Decimal())


def best_sellers(tx: Connection, span: Span) -> list[Json]:
    """Variants count together where an order names them as the catalogue does."""
    variants = tx.execute(select(*products.c["name", "variant"]))
    names = {Product(name, Decimal(), variant).label: name for name, variant in variants}
    item = json_elements(tx, orders.c["items"])
    sold = (
        select(item.c.value, func.count())
        .join_from(orders, item, true())
        .where(_placed_in(span), orders.c.status.not_in(_NOT_SOLD))
        .group_by(item.c.value)
    )
    pieces = Counter[str]()
    for (name, quantity, *_), times in tx.execute(sold):
        pieces[names.get(name, name)] += quantity * times
    best = sorted(pieces, key=lambda name: (-pieces[name], name))[:_BEST_SELLERS]
    return [{"product": name, "pieces": pieces[name]} for name in best]
