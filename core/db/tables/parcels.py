"""What the courier says, apart from the orders so that no source can overwrite it."""

from sqlalchemy import Column, Integer, Table

from core.db.columns import Str, Tuples, UtcTime
from core.db.tables.base import metadata, required

parcels = Table(
    "parcels",
    metadata,
    Column("order_key", Str, primary_key=True),
    required("tracking", Str),  # the row counts only while the order has this number
    Column("state", Str),  # null until the parcel is known to be this order's
    Column("status", Str),  # the order's, or null while the courier doesn't have the parcel
    Column("reason", Str),
    required("failed_visits", Integer, server_default="0"),
    Column("next_attempt_at", UtcTime),
    Column("delivered_at", UtcTime),
    Column("link", Str),
    Column("read_at", UtcTime),
    Column("due_at", UtcTime),
    required("hints", Integer, server_default="0"),  # webhooks that no reading has followed yet
    Column("trouble", Str),
    required("told", Tuples, server_default="[]"),  # the troubles that staff have heard of
)
