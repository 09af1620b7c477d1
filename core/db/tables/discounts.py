"""Discounts, the orders that had them, and the codes that were tried."""

from sqlalchemy import Column, Table

from core.db.columns import JsonText, Str, UtcTime
from core.db.tables.base import metadata, required

discounts = Table(
    "discounts",
    metadata,
    Column("key", Str, primary_key=True),
    required("terms", JsonText),
)

order_discounts = Table(
    "order_discounts",
    metadata,
    Column("order_key", Str, primary_key=True),
    Column("key", Str, primary_key=True, index=True),
    required("terms", JsonText),  # as they were when the order was made
)

# Digests, so that erasure neither resets a count nor leaves a name behind.
code_tries = Table(
    "code_tries",
    metadata,
    Column("customer", Str, primary_key=True),
    Column("code", Str, primary_key=True),
    required("tried_at", UtcTime),
)
