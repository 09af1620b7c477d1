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

    op.add_column("spending", sa.Column("conversation_id", _ID))
    op.add_column(
        "cases", sa.Column("deferred", sa.Boolean(), nullable=False, server_default=sa.false())
    )

    op.add_column("policy_passages", sa.Column("until", sa.Date()))

    op.add_column("products", sa.Column("sale_price", sa.BigInteger()))
    op.add_column("products", sa.Column("sale_until", sa.Date()))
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
    op.create_index("ix_approvals_thread_id", "approvals", ["thread_id"])
    _add_edits()
    _add_discounts()
    _add_photos_and_waits()
    _add_parcels()
    _add_windows_and_statuses()
    _add_to_dos_and_mailings()
    _add_book()
    _add_suggestions()
    _add_chat_orders()
    _add_writing_first()
    _join_accounts()
    _keep_one_of_each_notice()


def _add_edits() -> None:
    op.create_table(
        "edits",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite")),
        *(
            sa.Column(name, sa.Text(), nullable=False)
            for name in ("kind", "key", "before", "after", "made_by")
        ),
        sa.Column("made_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_edits"),
    )
    op.create_index("ix_edits_key", "edits", ["key"])
    which = "kind", "key", "fact", "source"
    op.create_table(
        "edited_facts",
        *(sa.Column(name, sa.Text()) for name in which),
        sa.Column("last_imported", sa.Text()),
        sa.PrimaryKeyConstraint(*which, name="pk_edited_facts"),
    )


def _add_discounts() -> None:
    op.create_table(
        "discounts",
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("key", "terms")),
        sa.PrimaryKeyConstraint("key", name="pk_discounts"),
    )
    op.create_table(
        "order_discounts",
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("order_key", "key", "terms")),
        sa.PrimaryKeyConstraint("order_key", "key", name="pk_order_discounts"),
    )
    op.create_index("ix_order_discounts_key", "order_discounts", ["key"])
    op.create_table(
        "code_tries",
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("customer", "code")),
        sa.Column("tried_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("customer", "code", name="pk_code_tries"),
    )


def _add_photos_and_waits() -> None:
    op.create_table(
        "photos",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text()),
        sa.Column("fetch_at", sa.DateTime()),
        sa.Column("data", sa.LargeBinary()),
        sa.PrimaryKeyConstraint("key", name="pk_photos"),
    )
    op.create_table(
        "staff_photos",
        sa.Column("id", _ID, nullable=False),
        sa.Column("sku", sa.Text(), nullable=False, index=True),
        sa.Column("photo", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_staff_photos"),
    )
    op.create_table(
        "stock_waits",
        sa.Column("id", _ID, nullable=False),
        sa.Column("conversation_id", _ID, nullable=False, index=True),
        sa.Column("sku", sa.Text(), nullable=False, index=True),
        sa.Column("asked_at", sa.DateTime(), nullable=False),
        sa.Column("is_due", sa.Boolean(), nullable=False, server_default=sa.false()),
        sa.PrimaryKeyConstraint("id", name="pk_stock_waits"),
        sa.ForeignKeyConstraint(
            ["conversation_id"], ["conversations.id"], name="fk_stock_waits_conversation_id"
        ),
    )


def _add_parcels() -> None:
    op.add_column("orders", sa.Column("parcel_state", sa.Text()))
    op.create_table(
        "parcels",
        sa.Column("order_key", sa.Text(), nullable=False),
        sa.Column("tracking", sa.Text(), nullable=False),
        *(sa.Column(name, sa.Text()) for name in ("state", "status", "reason", "link", "trouble")),
        *(
            sa.Column(name, sa.DateTime())
            for name in ("next_attempt_at", "delivered_at", "read_at", "due_at")
        ),
        sa.Column("failed_visits", sa.Integer(), nullable=False, server_default="0"),
        sa.Column("hints", sa.Integer(), nullable=False, server_default="0"),
        sa.Column("told", sa.Text(), nullable=False, server_default="[]"),
        sa.PrimaryKeyConstraint("order_key", name="pk_parcels"),
    )


def _add_windows_and_statuses() -> None:
    op.add_column("conversations", sa.Column("open_until", sa.DateTime()))
    op.add_column("outbox", sa.Column("statuses", sa.Text()))
    op.create_table(
        "bills",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("billed", sa.Boolean(), nullable=False),
        sa.Column("made_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("key", name="pk_bills"),
    )
    op.create_index("ix_bills_made_at", "bills", ["made_at"])


def _add_to_dos_and_mailings() -> None:
    # False for what was approved before, which staff may have carried out long ago.
    op.add_column(
        "approvals", sa.Column("to_do", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.add_column("approvals", sa.Column("done_by", sa.Text()))
    op.add_column("approvals", sa.Column("done_at", sa.DateTime()))

    op.create_table(
        "mailings",
        sa.Column("id", _ID, nullable=False),
        sa.Column("thread_id", _ID, nullable=False),
        sa.Column("made_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_mailings"),
        sa.ForeignKeyConstraint(["thread_id"], ["conversations.id"], name="fk_mailings_thread_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "mailing_recipients",
        sa.Column("id", _ID, nullable=False),
        sa.Column("mailing_id", _ID, nullable=False),
        sa.Column("order_number", sa.Text(), nullable=False),
        sa.Column("conversation_id", _ID),
        sa.Column("outcome", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_mailing_recipients"),
        sa.ForeignKeyConstraint(
            ["mailing_id"], ["mailings.id"], name="fk_mailing_recipients_mailing_id"
        ),
        sqlite_autoincrement=True,
    )
    op.create_index(
        "ix_mailing_recipients_mailing_id_conversation_id",
        "mailing_recipients",
        ["mailing_id", "conversation_id"],
    )


def _add_suggestions() -> None:
    texts = ("question", "answer", "differs_from", "case_ids", "state")
    op.create_table(
        "suggestions",
        sa.Column("id", _ID, nullable=False),
        sa.Column("thread_id", _ID, nullable=False),
        *(sa.Column(name, sa.Text(), nullable=False) for name in texts),
        sa.Column("times", sa.Integer(), nullable=False),
        sa.Column("made_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_suggestions"),
        sa.UniqueConstraint("thread_id", name="uq_suggestions_thread_id"),
        sa.ForeignKeyConstraint(
            ["thread_id"], ["conversations.id"], name="fk_suggestions_thread_id"
        ),
        sqlite_autoincrement=True,
    )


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


def _join_accounts() -> None:
    """The accounts on one phone become one customer, with every switch that any of them had on."""
    op.add_column("accounts", sa.Column("muted_phone", sa.Text()))
    op.create_index("ix_accounts_muted_phone", "accounts", ["muted_phone"])
    for switch in ("muted", "stopped_news"):
        op.execute(
            f"UPDATE accounts SET {switch} = TRUE"
            " WHERE channel <> 'local'"
            f" AND phone IN (SELECT phone FROM accounts WHERE {switch} AND channel <> 'local')"
        )


def _add_writing_first() -> None:
    op.add_column("cash_confirmations", sa.Column("asked_at", sa.DateTime()))
    op.add_column("cash_confirmations", sa.Column("outcome", sa.Text()))
    op.add_column("cash_confirmations", sa.Column("disowned_by", sa.Text()))
    op.create_index("ix_cash_confirmations_disowned_by", "cash_confirmations", ["disowned_by"])
    op.create_table(
        "first_contacts",
        sa.Column("phone", sa.Text(), nullable=False),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("conversation_id", _ID),
        sa.Column("user_id", sa.Text()),
        sa.Column("made_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("phone", "channel", name="pk_first_contacts"),
        sa.ForeignKeyConstraint(
            ["conversation_id"], ["conversations.id"], name="fk_first_contacts_conversation_id"
        ),
    )
    for column in ("conversation_id", "user_id"):
        op.create_index(f"ix_first_contacts_{column}", "first_contacts", [column])
    op.create_table(
        "stopped_phones",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name="pk_stopped_phones"),
    )
    op.create_table(
        "reached",
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("conversation_id", _ID, nullable=False),
        sa.Column("last_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("channel", "conversation_id", name="pk_reached"),
    )


def _add_chat_orders() -> None:
    op.create_table(
        "chat_orders",
        sa.Column("order_key", sa.Text(), nullable=False),
        sa.Column("placed_at", sa.DateTime(), nullable=False),
        sa.Column("deposit_asked", sa.BigInteger()),
        sa.PrimaryKeyConstraint("order_key", name="pk_chat_orders"),
    )
    op.create_index("ix_chat_orders_placed_at", "chat_orders", ["placed_at"])


def _keep_one_of_each_notice() -> None:
    """Each account had a copy of its own, and now every copy would find its way to one chat."""
    op.execute(
        "DELETE FROM inbox WHERE action = 'order_news' AND turn_id IS NULL"
        " AND channel = 'local'"  # where `hader ask` left them unread
    )
    op.execute(
        "DELETE FROM inbox WHERE turn_id IS NULL AND id IN (SELECT id FROM ("
        " SELECT inbox.id, row_number() OVER ("
        "  PARTITION BY inbox.value, inbox.text ORDER BY inbox.turn_id IS NULL, inbox.id) AS place"
        " FROM inbox LEFT JOIN turns ON turns.id = inbox.turn_id"
        " WHERE inbox.kind = 'event' AND inbox.action = 'order_news'"
        " AND (inbox.settled_at IS NULL OR turns.outcome = 'handled')"
        ") AS copies WHERE place > 1)"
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
