import json
from contextlib import closing
from datetime import datetime
from itertools import product

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import MetaData, text

from core.db import migrate
from core.db.database import Database
from core.db.tables import metadata
from core.store import orders


async def test_the_migrations_build_exactly_the_tables_that_the_code_uses(database_url):
    with closing(Database(database_url)) as db:
        await db.write(migrate.upgrade)
        assert (
            await db.read(lambda tx: compare_metadata(MigrationContext.configure(tx), metadata))
            == []
        )


def test_the_migrations_file_names_give_their_revisions_in_order():
    newest_first = ScriptDirectory.from_config(migrate.alembic_config(None)).walk_revisions()

    assert [script.revision for script in newest_first] == migrate.revisions()[::-1]


async def test_a_database_from_a_newer_release_is_refused_untouched(database_url):
    with closing(Database(database_url)) as db:
        await db.write(migrate.upgrade)
        await db.write(
            lambda tx: tx.exec_driver_sql("update alembic_version set version_num = 'x'")
        )

        with pytest.raises(migrate.NewerDatabase, match="newer Hader"):
            await db.write(migrate.upgrade)


async def test_released_orders_whose_figures_disagree_are_marked(database_url):
    amounts = product(
        (None, 0, 50), (None, 150, 200, 250), (None, 50, 300), (None, 100), (None, "7")
    )
    rows = [
        {"key": str(n), "fee": fee, "total": total, "deposit": deposit, "live": live}
        | {"items": json.dumps([["شال", 2, price]])}
        for n, (fee, total, deposit, price, live) in enumerate(amounts)
    ]
    released = text(
        "INSERT INTO orders (key, number, items, shipping, total, deposit, live_id, status, name,"
        " name_key, address, confirmation, courier, tracking) VALUES"
        " (:key, :key, :items, :fee, :total, :deposit, :live, 'new', '', '', '', '', '', '')"
    )
    with closing(Database(database_url)) as db:
        await db.write(lambda tx: command.upgrade(migrate.alembic_config(tx), "0001"))
        await db.write(lambda tx: tx.execute(released, rows).close())
        await db.write(migrate.upgrade)

        stored = await db.read(orders.by_keys, [row["key"] for row in rows])
        marked = text("SELECT key FROM orders WHERE figures_disagree")
        expected = {key for key, order in stored.items() if order.figures_disagree}
        assert expected and await db.read(lambda tx: set(tx.scalars(marked))) == expected


async def test_released_accounts_on_one_phone_become_one_customer(database_url):
    """Account n has conversation n. Her first two accounts each have a copy of every notice."""
    accounts = [
        ("telegram", "+201", True, False),
        ("telegram", "+201", False, True),
        ("local", "+201", False, False),
        ("telegram", "+202", False, False),
        ("telegram", None, True, True),
        ("telegram", None, False, False),
    ]
    turns = [(1, "handled"), (2, "ignored"), (3, None)]
    notices = [  # the chat, the order, and the turn that took it
        *((3, "waits", None), (1, "waits", 2), (1, "waits", None), (2, "waits", None)),
        *((2, "told", None), (1, "told", 1)),
        *((2, "being told", None), (1, "being told", 3)),
        (4, "another's", None),
    ]

    def as_released(tx):
        command.upgrade(migrate.alembic_config(tx), "0001")
        released, at = MetaData(), datetime(2026, 12, 21)  # noqa: DTZ001
        released.reflect(tx)

        def add(table, **row):
            blanks = {str: "", int: 0, bool: False, datetime: at}
            needed = [c for c in released.tables[table].c if not (c.nullable or c.primary_key)]
            row = {c.name: blanks[c.type.python_type] for c in needed} | row
            tx.execute(released.tables[table].insert(), row)

        for n, (channel, phone, muted, stopped) in enumerate(accounts, 1):
            who = {"channel": channel, "user_id": str(n), "phone": phone}
            add("accounts", **who, muted=muted, stopped_news=stopped)
            add("conversations", channel=channel, account_id=n)
        for n, outcome in turns:
            add("turns", conversation_id=1, number=n, outcome=outcome)
        for chat, order, turn in notices:
            news = {"kind": "event", "action": "order_news", "value": order, "text": "shipped"}
            state = {"turn_id": turn, "settled_at": at if turn in (1, 2) else None}
            add("inbox", conversation_id=chat, channel=accounts[chat - 1][0], **news, **state)

    with closing(Database(database_url)) as db:
        await db.write(as_released)
        await db.write(migrate.upgrade)

        def rows(query):
            return db.read(lambda tx: [tuple(row) for row in tx.execute(text(query))])

        on, off = (True, True), (False, False)
        switches = await rows("SELECT muted, stopped_news FROM accounts ORDER BY id")
        assert switches == [on, on, off, off, on, off]
        waiting = "SELECT conversation_id, value FROM inbox WHERE settled_at IS NULL ORDER BY id"
        assert await rows(waiting) == [(1, "waits"), (1, "being told"), (4, "another's")]
