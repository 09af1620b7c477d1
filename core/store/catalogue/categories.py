"""The store's categories. A product's cell may hold several, with commas between them."""

import re

from sqlalchemy import Connection, func, select

from core.db.tables.catalogue import products
from core.egypt.arabic import normalise
from core.store.catalogue.search import LEAST_FIT, fits

_BETWEEN = re.compile("[,،]")


def names(tx: Connection) -> list[str]:
    """In the owner's order. It reads the whole catalogue."""
    return list(dict.fromkeys(name for cell in _cells(tx) for name in listed_in(cell)))


def cells_meant_by(tx: Connection, loose_name: str) -> list[str]:
    """Those with the categories that fit best: «ملابس» means several, and «ملابس شتوي» one."""
    cells, asked = _cells(tx), normalise(loose_name).split()
    words = {name: set(normalise(name).split()) for cell in cells for name in listed_in(cell)}
    if not (asked and words):
        return []
    fit = dict(zip(words, fits(asked, list(words.values())), strict=True))
    enough = max(LEAST_FIT, *fit.values())
    return [cell for cell in cells if any(fit[name] >= enough for name in listed_in(cell))]


def _cells(tx: Connection) -> list[str]:
    cells = select(products.c.category).group_by("category").order_by(func.min(products.c.id))
    return list(tx.scalars(cells))


def listed_in(cell: str) -> list[str]:
    return [name.strip() for name in _BETWEEN.split(cell) if normalise(name)]
