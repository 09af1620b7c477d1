import json
from contextlib import closing
from itertools import product

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import text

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
