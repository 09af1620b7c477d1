"""Every table. A change here needs a migration, and a test says so when one is missing."""

from core.db.tables import catalogue, desk, discounts, history, live, mailbox, parcels, store
from core.db.tables.base import metadata

__all__ = [
    "catalogue",
    "desk",
    "discounts",
    "history",
    "live",
    "mailbox",
    "metadata",
    "parcels",
    "store",
]
