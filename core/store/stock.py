"""The pieces that an order in Hader's book takes from the shelves, and gives back."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from sqlalchemy import Connection

from core.store import basket, edits
from core.store.basket import Wanted
from core.store.catalogue import products
from core.store.order import Item


def move(tx: Connection, *, take: Iterable[Item] = (), give_back: Iterable[Item] = ()) -> None:
    """Raises `NotAllowed`, with nothing changed, if there is too little of something."""
    leaving: Counter[str] = Counter()
    for sign, items in ((1, take), (-1, give_back)):
        for item in items:
            if item.sku:
                leaving[item.sku] += sign * item.quantity
    edits.lock_lists(tx)  # so that the last piece is sold once
    basket.on_sale(tx, [Wanted(sku, pieces) for sku, pieces in leaving.items() if pieces > 0])
    moved = [
        replace(product, stock=product.stock - leaving[sku])
        for sku, product in products.by_skus(tx, leaving).items()
        if product.stock is not None
    ]
    products.save(tx, moved)
