"""The store's own facts."""

from sqlalchemy import Boolean, Column, Table, false

from core.db.columns import JsonText, Money, Str, Tuples, UtcTime
from core.db.tables.base import metadata, reference, required, row_id

settings = Table(
    "settings",
    metadata,
    Column("name", Str, primary_key=True),
    required("value", Str),
)

orders = Table(
    "orders",
    metadata,
    Column("key", Str, primary_key=True),  # the number, normalised
    required("number", Str),
    Column("phone", Str, index=True),
    required("status", Str, index=True),
    required("name", Str),
    required("name_key", Str),
    Column("place", Str),
    required("address", Str),
    required("items", JsonText),
    Column("shipping", Money),
    Column("total", Money),
    Column("paid", Boolean),
    Column("deposit", Money),
    required("confirmation", Str, index=True),
    required("courier", Str),
    required("tracking", Str, index=True),
    Column("placed_at", UtcTime, index=True),
    Column("expected_at", UtcTime),
    Column("delivered_at", UtcTime),
    Column("as_of", UtcTime),
    Column("live_id", Str, index=True),
    Column("modified_at", UtcTime),
    Column("goods", Money),
    Column("discount", Money),
    Column("remaining", Money),
    Column("phone2", Str),
    Column("setback", Str),
    Column("parcel_state", Str),
    required("notes", Str, server_default=""),
    required("extras", Tuples, server_default="[]"),
    Column("status_since", UtcTime),  # null until its status is seen to change
    required("figures_disagree", Boolean, server_default=false()),  # so that SQL can add up sales
)

# Which orders were sold through the chat, in the book or in a live store.
chat_orders = Table(
    "chat_orders",
    metadata,
    Column("order_key", Str, primary_key=True),
    required("placed_at", UtcTime, index=True),
    Column("deposit_asked", Money),
)

order_links = Table(
    "order_links",
    metadata,
    reference("account_id", "accounts", primary_key=True),
    Column("order_key", Str, primary_key=True),
    required("linked_by", Str),
    required("linked_at", UtcTime),
)

order_changes = Table(
    "order_changes",
    metadata,
    row_id(),
    required("order_key", Str, index=True),
    required("change", JsonText),
    required("asked_by", Str),
    Column("approved_by", Str),
    required("made_at", UtcTime),
    required("before", JsonText),
    required("after", JsonText),
)

shipping_rates = Table(
    "shipping_rates",
    metadata,
    Column("place", Str, primary_key=True),
    Column("fee", Money),  # null where the store doesn't deliver
    Column("free_from", Money),
    required("days", Str),
)

# What staff changed by hand. `before` and `after` hold only the facts that were set.
edits = Table(
    "edits",
    metadata,
    row_id(),
    required("kind", Str),
    required("key", Str, index=True),
    required("before", JsonText),
    required("after", JsonText),
    required("made_by", Str),
    required("made_at", UtcTime),
)

edited_facts = Table(
    "edited_facts",
    metadata,
    Column("kind", Str, primary_key=True),
    Column("key", Str, primary_key=True),
    Column("fact", Str, primary_key=True),
    Column("source", Str, primary_key=True),
    Column("last_imported", JsonText),
)
