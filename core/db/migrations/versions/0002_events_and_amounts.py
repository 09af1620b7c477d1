"""Typed events, and what else a shop knows of its products, orders and offers.

Every new column may be null or has a default, since the old release writes until it is replaced.
"""

import json

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("inbox", sa.Column("event", sa.Text()))
    op.add_column("inbox", sa.Column("citations", sa.Text()))
    op.add_column(
        "inbox", sa.Column("heavy", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    for queue in ("inbox", "outbox"):
        op.add_column(
            queue, sa.Column("priority", sa.SmallInteger(), nullable=False, server_default="1")
        )
        waiting = sa.text("settled_at IS NULL")
        op.drop_index(f"{queue}_due")
        op.create_index(
            f"{queue}_due",
            queue,
            ["priority", "due_at", "id"],
            sqlite_where=waiting,
            postgresql_where=waiting,
        )

    op.add_column("policy_passages", sa.Column("until", sa.Date()))

    op.add_column("products", sa.Column("sale_price", sa.BigInteger()))
    op.add_column("products", sa.Column("lasting_sku", sa.Text()))
    op.create_index("ix_products_lasting_sku", "products", ["lasting_sku"])
    _add_text("products", "", "category", "details", "product_id", "variant_id")
    _add_text("products", "[]", "images", "extras")
    # A code of its own where it has one, or else one from its row, which no other has had.
    op.execute(
        "UPDATE products SET lasting_sku = CASE"
        " WHEN sku IN (SELECT sku FROM products WHERE sku <> '' GROUP BY sku HAVING count(*) = 1)"
        " THEN sku ELSE coalesce(nullif(sku, ''), 'H') || '-R' || id END"
    )

    for name in ("goods", "discount", "remaining"):
        op.add_column("orders", sa.Column(name, sa.BigInteger()))
    for name in ("phone2", "setback"):
        op.add_column("orders", sa.Column(name, sa.Text()))
    _add_text("orders", "", "notes")
    _add_text("orders", "[]", "extras")

    op.add_column("approvals", sa.Column("unsent_replies", sa.Text()))
    op.add_column("approvals", sa.Column("questioned_at", sa.DateTime()))

    _add_book()


def _add_book() -> None:
    op.add_column("orders", sa.Column("status_since", sa.DateTime()))
    op.add_column(
        "orders",
        sa.Column("figures_disagree", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
    _mark_disagreeing_orders()
    op.create_table(
        "workbooks",
        sa.Column("id", _ID, nullable=False),
        sa.Column("conversation_id", _ID, nullable=False),
        sa.Column("turn_id", _ID, nullable=False),
        sa.Column("asked_by", sa.Text(), nullable=False),
        sa.Column("is_whole_store", sa.Boolean(), nullable=False),
        sa.Column("phones", sa.Text()),
        sa.Column("made_at", sa.DateTime(), nullable=False),
        sa.Column("withdrawn_at", sa.DateTime()),
        sa.PrimaryKeyConstraint("id", name="pk_workbooks"),
        sqlite_autoincrement=True,
    )


def _mark_disagreeing_orders() -> None:
    """`Order.figures_disagree`, for the few amounts that the first release stored."""
    op.execute("UPDATE orders SET figures_disagree = TRUE WHERE deposit > total")
    tx, short = op.get_bind(), []
    of_sheets = sa.text(
        "SELECT key, items, shipping, total, deposit FROM orders"
        " WHERE live_id IS NULL AND shipping IS NOT NULL AND total IS NOT NULL"
    )
    for key, stored, shipping, total, deposit in tx.execute(of_sheets):
        items = json.loads(stored)
        if items and all(price is not None for *_, price in items):
            gap = sum(quantity * price for _, quantity, price in items) + shipping - total
            if gap > 0 and gap in (shipping, deposit):
                short.append({"key": key})
    if short:
        tx.execute(sa.text("UPDATE orders SET figures_disagree = TRUE WHERE key = :key"), short)


def _add_text(table: str, default: str, *names: str) -> None:
    for name in names:
        op.add_column(table, sa.Column(name, sa.Text(), nullable=False, server_default=default))
