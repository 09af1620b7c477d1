import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sqlalchemy import Column, Integer, MetaData, Table, select
from sqlalchemy.exc import IntegrityError

from core.db import engines, rows
from core.db.columns import JsonText, Str, storable
from core.db.engines import Mode

tables = MetaData()
notes, tags = (
    Table(
        name,
        tables,
        Column("id", Integer, primary_key=True),
        Column("text", Str, nullable=False),
        Column("extra", JsonText),
    )
    for name in ("notes", "tags")
)

texts = st.text() | st.sampled_from([":v0", "%(v1)s", "'); DROP TABLE notes; --", "$1", "\x00"])
some_rows = st.lists(
    st.fixed_dictionaries({"text": texts, "extra": st.none() | st.lists(st.integers())}), max_size=4
)


@pytest.fixture
def write(database_url):
    engine = engines.create(database_url, 1, 30)
    engines.run(engine, tables.create_all, Mode.WRITE)
    yield lambda change: engines.run(engine, change, Mode.WRITE)
    engine.dispose()


def stored(tx, table):
    return [tuple(row) for row in tx.execute(select(*table.c["text", "extra"]).order_by("id"))]


def as_stored(*batches):
    return [(storable(row["text"]), row["extra"]) for batch in batches for row in batch]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(first=some_rows, other=some_rows, second=some_rows, text=texts)
def test_writes_made_together_all_land_and_keep_their_order(write, first, other, second, text):
    def change(tx):
        for table in (notes, tags):
            tx.execute(table.delete())
        rows.insert(tx, tags, [{"id": -2, "text": "old"}, {"id": -1, "text": "kept"}])
        with rows.together(tx):
            rows.insert(tx, notes, first)
            rows.insert(tx, tags, other)
            rows.update(tx, tags, "id", {"id": -2, "text": text})
            rows.insert(tx, notes, second)
        return stored(tx, notes), stored(tx, tags)

    in_notes, in_tags = write(change)

    assert in_notes == as_stored(first, second)
    assert in_tags == [(storable(text), None), ("kept", None), *as_stored(other)]


def test_a_failure_leaves_nothing_held_for_the_next_transaction(write):
    def change(tx, text, fault=None):
        with rows.together(tx):
            rows.insert(tx, notes, [{"text": text}])
            if fault:
                raise fault

    with pytest.raises(LookupError):
        write(lambda tx: change(tx, "abandoned", LookupError))
    with pytest.raises(IntegrityError):
        write(lambda tx: change(tx, None))
    write(lambda tx: rows.insert(tx, notes, [{"text": "alone"}]))

    assert write(lambda tx: stored(tx, notes)) == [("alone", None)]
