"""Keeping up with a live store, and what customers were told of their orders."""

from sqlalchemy import Boolean, Column, Table, UniqueConstraint

from core.db.columns import Str, UtcTime
from core.db.tables.base import metadata, numbered_table, required

live_products = Table(
    "live_products",
    metadata,
    Column("id", Str, primary_key=True),
    Column("product_key", Str, primary_key=True),
)

# Records to read again: at once, or if put off, at the next catch-up.
stale_records = numbered_table(
    "touched", required("kind", Str), required("platform_id", Str), required("put_off", Boolean)
)

order_notices = numbered_table(
    "order_notices",
    required("order_key", Str),
    required("status", Str),
    UniqueConstraint("order_key", "status"),
)

cash_confirmations = numbered_table(
    "cash_confirmations",
    required("order_key", Str, unique=True),
    Column("confirmed_at", UtcTime),
    Column("asked_at", UtcTime),  # unprompted
    Column("outcome", Str),  # of that question
    Column("disowned_by", Str, index=True),  # the order's phone, if its holder didn't order
)
