"""Products that share an id, a code or a name, and so must be matched together."""

from collections.abc import Iterable, Mapping
from decimal import Decimal

from sqlalchemy import Connection, select

from core.db.tables.catalogue import products
from core.store.catalogue.products import Product

Batch = tuple[list[str], list[str]]  # the keys of stored products, and those of listed ones

_STORED = select(*products.c["key", "name_key", "sku"]).order_by(products.c.id)


def in_batches(tx: Connection, listed: Mapping[str, Product | None], size: int) -> list[Batch]:
    """Whole families, `size` to a batch. Those of which nothing is listed are left out."""
    heads: dict[str, str] = {}

    def head_of(label: str) -> str:
        while (above := heads.get(label, label)) != label:
            heads[label] = label = heads.get(above, above)
        return label

    def join(key: str, labels: Iterable[str]) -> None:
        head = head_of(_label(key))
        for label in filter(None, labels):
            if (other := head_of(label)) != head:
                heads[other] = head

    for key, product in listed.items():
        join(key, (product.name_key, product.code_key) if product else ())
    stored = []
    for key, name_key, sku in tx.execute(_STORED):
        join(key, (name_key, Product("", Decimal(), sku=sku).code_key))
        stored.append(key)

    batches: list[Batch] = []
    batch_of: dict[str, Batch] = {}
    for key in listed:
        if (head := head_of(_label(key))) not in batch_of:
            if len(batch_of) % size == 0:
                batches.append(([], []))
            batch_of[head] = batches[-1]
        batch_of[head][1].append(key)
    for key in stored:
        if batch := batch_of.get(head_of(_label(key))):
            batch[0].append(key)
    return batches


def _label(key: str) -> str:
    """A key starts with the product's id, or failing that its code or its name."""
    return key.partition("|")[0]
