"""Finding products. The index names them, and their prices and stock are read afresh."""

import asyncio
from collections.abc import Iterator

from sqlalchemy import Connection

from core.db.database import Database
from core.egypt.arabic import normalise
from core.store.catalogue import products
from core.store.catalogue.products import Product, Within
from core.store.catalogue.search_cache import IndexCache

_MOST_INDEXED = 400  # characters of any one cell, which bounds the index's memory


async def find(db: Database, query: str, within: Within) -> list[list[Product]]:
    """The best products first, each with the variants that the query names first."""
    index = await INDEX.current(db)
    only = await db.read(products.names_within, within) if within.conditions else None
    names = await asyncio.to_thread(index.search, query, lambda n: only is None or n in only)
    return await db.read(_variants, names, query, within)


async def browse(db: Database, within: Within, most: int) -> list[list[Product]]:
    names = await db.read(products.available, within, most)
    return await db.read(_variants, names, "", within)


def _variants(tx: Connection, names: list[str], query: str, within: Within) -> list[list[Product]]:
    ceiling, day = within.ceiling, within.day
    words = set(normalise(query).split())

    def relevance(row: Product) -> tuple[int, bool]:
        named = words.intersection(normalise(f"{row.variant} {row.sku}").split())
        return len(named), row.available is not False

    affordable = (
        [row for row in rows if ceiling is None or row.price_on(day) <= ceiling]
        for rows in products.variants_of(tx, names)
    )
    return [sorted(rows, key=relevance, reverse=True) for rows in affordable if rows]


def _documents(tx: Connection) -> Iterator[tuple[str, str, str]]:
    for rows in products.each_with_variants(tx):
        yield (
            rows[0].name_key,
            _joined(cell for row in rows for cell in (row.name, row.aliases)),
            _joined(cell for row in rows for cell in _described_by(row)),
        )


def _described_by(row: Product) -> tuple[str, ...]:
    return row.variant, row.sku, row.category, row.description, row.details


def _joined(cells: Iterator[str]) -> str:
    """Variants repeat their product's cells, which should count once."""
    return " ".join(dict.fromkeys(cell[:_MOST_INDEXED] for cell in cells))


INDEX = IndexCache("products", _documents)
