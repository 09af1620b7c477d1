"""Storing the orders and products that a live store gave."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime

from sqlalchemy import Connection, delete, select

from core.db.sql import upsert
from core.db.tables.live import live_products
from core.store import orders
from core.store.catalogue import products
from core.store.catalogue.products import Product
from core.store.changes import NotAllowed
from core.store.order import Order, Status
from core.store.pricing import basket
from core.store.pricing.basket import Wanted
from core.store.sync import merge_orders, not_understood
from core.store.sync.live import LiveOrder, LiveProduct
from core.store.sync.merge_lists import merge_products
from core.wording import live_selling, selling


def take_orders(tx: Connection, batch: Sequence[LiveOrder], now: datetime, quietly: bool) -> None:
    stored = orders.by_live_ids(tx, [live.id for live in batch])
    by_id = {old.live_id: old for old in stored}
    newest = {
        live.id: _completed(live, old)
        for live in batch
        # A page that was fetched before a change, and arrives after it, must not undo it.
        if not ((old := by_id.get(live.id)) and old.modified_at)
        or old.modified_at <= live.modified_at
    }
    for old in stored:
        if old.live_id in newest and old.key != newest[old.live_id].key:  # it was renumbered
            orders.remove_live(tx, old.live_id)
    # Whoever places an order tells its buyer, even if the sync sees it first.
    ours = {e.id for e in batch if e.is_from_the_chat and e.order.status == Status.NEW}
    if told := [newest.pop(live_id) for live_id in ours & newest.keys()]:
        merge_orders.merge(tx, told, now, is_live=True, quietly=True)
    merge_orders.merge(tx, newest.values(), now, is_live=True, quietly=quietly)
    unknown = [live for live in batch if live.order.status == Status.UNKNOWN]
    own = (live.status_word for live in unknown if not live.courier_state)
    not_understood.note(tx, "unknown status", own)
    not_understood.note(tx, "courier state", filter(None, (o.courier_state for o in unknown)))


def take_products(tx: Connection, batch: Sequence[LiveProduct]) -> None:
    theirs = delete(live_products).where(live_products.c.id.in_([each.id for each in batch]))
    before = tx.scalars(theirs.returning(live_products.c.product_key)).all()
    now = {variant.key: variant for each in batch for variant in each.variants}
    old_keys, doubles = _stored_without_ids(tx, now.values())
    merge_products(
        tx, {**dict.fromkeys((*before, *doubles)), **now}, old_keys=old_keys, source=None
    )
    pairs = {(each.id, variant.key) for each in batch for variant in each.variants}
    if pairs:
        rows = [{"id": live_id, "product_key": key} for live_id, key in pairs]
        tx.execute(upsert(tx, live_products).on_conflict_do_nothing(), rows)


def product_ids(tx: Connection) -> set[str]:
    return set(tx.scalars(select(live_products.c.id)))


def is_live(tx: Connection, product: Product) -> bool:
    """A platform's export gives ids too, so those don't tell."""
    listed = select(live_products).filter_by(id=product.product_id)
    return tx.execute(listed).first() is not None


def lines_of(tx: Connection, wanted: Sequence[Wanted]) -> list[tuple[Product, int]]:
    """Raises `NotAllowed` for what isn't the store's. Its stock is for the store to judge."""
    pieces = basket.pieces_of(wanted)
    found = products.by_skus(tx, pieces)
    if len(found) < len(pieces):
        raise NotAllowed(selling.NOT_SOLD)
    for product in found.values():
        if not is_live(tx, product):
            raise NotAllowed(live_selling.NOT_BY_CHAT.format(product=product.label))
    return [(found[sku], quantity) for sku, quantity in pieces.items()]


def _completed(live: LiveOrder, old: Order | None) -> Order:
    """With its ids, and a date of delivery where the platform keeps none."""
    order = replace(live.order, live_id=live.id, modified_at=live.modified_at)
    if order.status == Status.DELIVERED and not order.delivered_at:
        # The change that made it delivered. A later edit must not start the return window again.
        return replace(order, delivered_at=(old and old.delivered_at) or live.modified_at)
    return order


def _stored_without_ids(
    tx: Connection, variants: Collection[Product]
) -> tuple[dict[str, str], list[str]]:
    """The keys under which a sheet or an earlier release stored these variants.

    First by the new key of each that has no row of its own yet, and then those left over.
    """
    old_keys: dict[str, str] = {}
    doubles = []
    taken = set(products.by_keys(tx, [variant.key for variant in variants]))
    heirs = defaultdict(list)
    for variant in variants:
        for sku in {"", variant.sku}:
            heirs[replace(variant, product_id="", sku=sku).key].append(variant)
    for old_key, old in products.by_keys(tx, heirs).items():
        # Of products with one name and no code, only the price tells which the row was.
        price = old.sale_price or old.price
        alike = [each for each in heirs[old_key] if (each.sale_price or each.price) == price]
        if (key := (alike or heirs[old_key])[0].key) in taken or key in old_keys:
            doubles.append(old_key)
        else:
            old_keys[key] = old_key
    return old_keys, doubles
