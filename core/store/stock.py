"""The pieces that an order in Hader's book takes from the shelves, and gives back."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from sqlalchemy import Connection

from core import Json
from core.store import edits
from core.store.catalogue import products
from core.store.catalogue.products import Product
from core.store.edits import Edit
from core.store.order import Item, Order, Status
from core.store.pricing import basket
from core.store.pricing.basket import Wanted


def move(tx: Connection, *, take: Iterable[Item] = (), give_back: Iterable[Item] = ()) -> None:
    """Raises `NotAllowed`, with nothing changed, if there is too little of something."""
    if not (leaving := _leaving(take, give_back)):
        return
    edits.lock_lists(tx)  # so that the last piece is sold once
    basket.on_sale(tx, [Wanted(sku, pieces) for sku, pieces in leaving.items() if pieces > 0])
    _recount(tx, leaving)


def follow(tx: Connection, before: Order, after: Order, *, dry_run: bool = False) -> set[str]:
    """For a change that can't be refused. Returns the skus that had too few, and now have none."""
    if not (leaving := _leaving(_held_by(after), _held_by(before))):
        return set()
    if not dry_run:
        edits.lock_lists(tx)
    short = {
        sku for sku, count in _counts(products.by_skus(tx, leaving)).items() if count < leaving[sku]
    }
    if not dry_run:
        _recount(tx, leaving)
    return short


def awaits_counting(before: Order, after: Order) -> bool:
    """Whether it has just come back, with pieces that it took from stock."""
    is_back = before.status != after.status == Status.RETURNED
    return is_back and any(item.sku for item in _held_by(after))


def _held_by(order: Order) -> tuple[Item, ...]:
    """A return holds its pieces until staff count them in, since they may not be fit to sell."""
    return () if order.live_id or order.status == Status.CANCELLED else order.items


def _leaving(take: Iterable[Item], give_back: Iterable[Item]) -> dict[str, int]:
    leaving: Counter[str] = Counter()
    for sign, items in ((1, take), (-1, give_back)):
        for item in items:
            leaving[item.sku] += sign * item.quantity
    return {sku: pieces for sku, pieces in leaving.items() if sku and pieces}


def _counts(found: dict[str, Product]) -> dict[str, int]:
    """One that is on sale with none in stock is on back order, which no count limits."""
    return {
        sku: product.stock
        for sku, product in found.items()
        if product.stock is not None and not (product.in_stock and product.stock <= 0)
    }


def _recount(tx: Connection, leaving: dict[str, int]) -> None:
    found, moved = products.by_skus(tx, leaving), []
    for sku, count in _counts(found).items():
        facts: Json = {"stock": max(count - leaving[sku], 0)}
        if found[sku].in_stock and not facts["stock"]:  # or it would seem to be on back order
            facts["in_stock"] = None
        moved.append(product := replace(found[sku], **facts))
        edits.outlast_imports(tx, Edit(found[sku], product, facts.keys()))
    products.save(tx, moved)
