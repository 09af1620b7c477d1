"""The clock and the upsert, which SQLite and PostgreSQL spell differently."""

from typing import Any

from sqlalchemy import Connection, Double, Table
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.expression import FunctionElement

from core import Json


class DatabaseTime(FunctionElement[float]):
    """Seconds since 1970 by the database's clock, the one clock that all processes share."""

    type = Double()
    inherit_cache = True


@compiles(DatabaseTime, "sqlite")
def _sqlite_time(*_: Any, **__: Any) -> str:
    return "((julianday('now') - 2440587.5) * 86400.0)"


@compiles(DatabaseTime, "postgresql")
def _postgresql_time(*_: Any, **__: Any) -> str:
    return "date_part('epoch', clock_timestamp())"


def upsert(tx: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that has `on_conflict_do_nothing` and `on_conflict_do_update`."""
    return sqlite.insert(table) if tx.dialect.name == "sqlite" else postgresql.insert(table)


def insert_new(tx: Connection, table: Table, row: Json) -> int | None:
    """Add a row unless it is there already, and return its id if it was added."""
    unless_there = upsert(tx, table).on_conflict_do_nothing().returning(table.c.id)
    row_id: int | None = tx.scalar(unless_there, row)
    return row_id
