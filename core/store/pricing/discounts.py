"""The stored discounts, and the orders that had them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from itertools import chain

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Connection, exists, func, select, true

from core import Json
from core.db.sql import upsert
from core.db.tables.discounts import discounts, order_discounts
from core.db.tables.store import orders
from core.egypt.arabic import normalise
from core.store.catalogue import categories, products
from core.store.catalogue.products import Product
from core.store.order import Item, Order, Status
from core.store.pricing.discount import Discount, Saving, code_key, saving

SHAPE = TypeAdapter(Discount)
_COUNTS = orders.c.status != Status.CANCELLED


def everything(tx: Connection) -> list[Discount]:
    return _where(tx, true())


def by_key(tx: Connection, key: str) -> Discount | None:
    return next(iter(_where(tx, discounts.c.key == key)), None)


def by_code(tx: Connection, code: str) -> Discount | None:
    return by_key(tx, code_key(code))


def running(tx: Connection, today: date) -> list[Discount]:
    return _running(tx, everything(tx), today)


def automatic(tx: Connection, today: date) -> list[Discount]:
    """Those that are running. They are no secret, unlike codes."""
    return _running(tx, _where(tx, ~discounts.c.key.startswith(code_key(""))), today)


def ships_free_from(tx: Connection, phone: str | None, today: date) -> Decimal | None:
    """What her goods must cost for an automatic offer to ship them free, whatever they are."""
    minimums = (
        each.minimum or Decimal()
        for each in automatic(tx, today)
        if each.free_shipping and not (each.skus or each.quantity)
        if not each.first_order_only or (phone and is_for(tx, each, phone))
    )
    return min(minimums, default=None)


def aimed_at(tx: Connection, items: Sequence[Item], batch: Collection[Discount]) -> list[Discount]:
    """Each with the skus of those items that it names in another way, such as by category."""
    is_needed = any(each.skus for each in batch)
    found = products.by_skus(tx, [item.sku for item in items]) if is_needed else {}
    names = {sku: _names(product) for sku, product in found.items()}

    def aimed(discount: Discount) -> Discount:
        wanted = set(map(normalise, discount.skus))
        more = (sku for sku in sorted(names) if names[sku] & wanted and sku not in discount.skus)
        return replace(discount, skus=(*discount.skus, *more))

    return list(map(aimed, batch))


def unmatched(tx: Connection, skus: Iterable[str], new: Iterable[Product] = ()) -> list[str]:
    """Those that name no product, stored or `new`."""
    left = {normalise(each): each for each in skus}
    for product in chain(new, chain.from_iterable(products.each_with_variants(tx))):
        if not left:
            break
        for name in _names(product):
            left.pop(name, None)
    return list(left.values())


def save(tx: Connection, batch: Collection[Discount]) -> None:
    """Add these, or replace the ones with their keys."""
    if batch:
        row = upsert(tx, discounts)
        row = row.on_conflict_do_update(index_elements=["key"], set_={"terms": row.excluded.terms})
        tx.execute(row, [_row(each) for each in batch])


def record(tx: Connection, order_key: str, given: Iterable[Discount]) -> None:
    """Call it when an order is made, with `Basket.discounts`."""
    if rows := [_row(each) | {"order_key": order_key} for each in given]:
        tx.execute(upsert(tx, order_discounts).on_conflict_do_nothing(), rows)


def of_order(tx: Connection, order_key: str) -> list[Discount]:
    """On the terms that they had when it was made."""
    terms = select(order_discounts.c.terms).filter_by(order_key=order_key).order_by("key")
    return [SHAPE.validate_python(each) for each in tx.scalars(terms)]


def after_change(tx: Connection, order: Order, items: Sequence[Item], today: date) -> Saving | None:
    """What the order saves once it holds `items`. None if it has a discount of unknown terms.

    It keeps its own discounts, even ended ones, while its items still earn them, and may gain an
    offer that is open to everyone.
    """
    own = {each.key: each for each in of_order(tx, order.key)}
    if order.discount and not own:
        return None
    offers = automatic(tx, today)
    for_all = {d.key: d for d in offers if not d.first_order_only and not d.most_uses}
    return saving(items, aimed_at(tx, items, (for_all | own).values()))


def uses(tx: Connection, discount: Discount) -> int:
    """Cancelling an order gives its use back."""
    theirs = order_discounts.join(orders, orders.c.key == order_discounts.c.order_key)
    count = select(func.count()).select_from(theirs)
    return tx.execute(count.where(order_discounts.c.key == discount.key, _COUNTS)).scalar_one()


def is_used_up(tx: Connection, discount: Discount) -> bool:
    return discount.most_uses is not None and uses(tx, discount) >= discount.most_uses


def is_for(tx: Connection, discount: Discount, phone: str | None) -> bool:
    """With no phone yet she is taken for a new customer. An order always has one."""
    if not discount.first_order_only or phone is None:
        return True
    return not tx.scalar(select(exists().where(orders.c.phone == phone, _COUNTS)))


def _running(tx: Connection, found: list[Discount], today: date) -> list[Discount]:
    return [each for each in found if not each.has_ended(today) and not is_used_up(tx, each)]


def _names(product: Product) -> set[str]:
    own = product.lasting_sku or "", product.sku, product.name, product.label
    return set(map(normalise, (*own, *categories.listed_in(product.category)))) - {""}


def _where(tx: Connection, condition: ColumnElement[bool]) -> list[Discount]:
    terms = select(discounts.c.terms).where(condition).order_by(discounts.c.key)
    return [SHAPE.validate_python(each) for each in tx.scalars(terms)]


def _row(discount: Discount) -> Json:
    terms = SHAPE.dump_python(discount, mode="json", exclude_defaults=True)
    return {"key": discount.key, "terms": terms}
