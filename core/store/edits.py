"""Staff's changes to orders, products, rates and discounts: saving one, and who made it."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, get_args

from pydantic import TypeAdapter
from sqlalchemy import Connection, insert

from core import Json
from core.db.sql import upsert
from core.db.tables.store import edited_facts, edits
from core.store import orders, settings, shipping
from core.store.catalogue import products
from core.store.catalogue.products import Product
from core.store.order import Order, Setback, Status
from core.store.pricing import discounts
from core.store.pricing.discount import Discount
from core.store.shipping import Rate
from core.store.sync import notices
from core.store.sync.merge_outcome import Move

Record = Order | Product | Rate | Discount
Kind = Literal["orders", "products", "shipping", "discounts"]
# Each has its own last word, since the linked sheet stays as it was whatever file is loaded.
Source = Literal["files", "linked"]

# In place of a fact, for a record that staff added. True if it is no news that a sheet leaves it
# out or calls it not served.
ADDED = "added"
SHAPES: dict[Kind, TypeAdapter[Any]] = {
    "orders": orders.SHAPE,
    "products": TypeAdapter(Product),
    "shipping": TypeAdapter(Rate),
    "discounts": discounts.SHAPE,
}


@dataclass(frozen=True)
class Edit:
    before: Record | None  # for a place with no row yet, the wider rate that it had
    after: Record
    facts: Collection[str]  # those that it sets, changed or not
    is_new: bool = False

    @property
    def kind(self) -> Kind:
        if isinstance(self.after, Rate):
            return "shipping"
        if isinstance(self.after, Discount):
            return "discounts"
        return "orders" if isinstance(self.after, Order) else "products"

    @property
    def key(self) -> str:
        return self.after.place if isinstance(self.after, Rate) else self.after.key

    @property
    def moves_money(self) -> bool:
        match self.before, self.after:
            case Order() as before, Order(status=status):
                return move_is_money(before, status)
        return False


def move_is_money(order: Order, to: Status | Setback | None) -> bool:
    """A delivered order was paid at the door, if not before."""
    if to in (None, order.status):
        return False
    is_undone = to in (Status.CANCELLED, Status.RETURNED)
    is_settled = order.status in (Status.DELIVERED, Status.RETURNED)
    return is_settled or (is_undone and not order.is_unpaid)


def lock_lists(tx: Connection) -> None:
    """Before reading products or rates to change them: a press and an import must take turns."""
    settings.lock(tx, "lists_lock")


def make(tx: Connection, edit: Edit, made_by: str, now: datetime) -> None:
    before, after = (_written(edit, each) for each in (edit.before, edit.after))
    which = {"kind": edit.kind, "key": edit.key}
    tx.execute(
        insert(edits).values(**which, before=before, after=after, made_by=made_by, made_at=now)
    )
    outlast_imports(tx, edit)

    match edit.before, edit.after:
        case Order(status=was), Order() as order:
            orders.save(tx, [order], now)
            notices.spread(tx, [Move(order, was)] if order.status != was else [], now)
        case _, Product() as product:
            products.save(tx, [product])
        case _, Rate() as rate:
            shipping.save(tx, rate)
        case _, Discount() as discount:
            discounts.save(tx, [discount])


def outlast_imports(tx: Connection, edit: Edit) -> None:
    """Remember what the sheets said, so that only a sheet that has changed can undo the edit."""
    before = _written(edit, edit.before)
    if edit.is_new:
        before = {ADDED: edit.kind != "shipping" or edit.key in shipping.all_rates(tx)}
    # Only the first edit of a fact finds there what a sheet said.
    said = [
        {"kind": edit.kind, "key": edit.key, "source": source, "fact": fact, "last_imported": value}
        for source in get_args(Source)
        for fact, value in before.items()
    ]
    tx.execute(upsert(tx, edited_facts).on_conflict_do_nothing(), said)


def _written(edit: Edit, record: Record | None) -> Json:
    if record is None:
        return {}
    facts: Json = SHAPES[edit.kind].dump_python(record, mode="json", include=set(edit.facts))
    return facts
