"""The clock, the upsert and JSON lists, which SQLite and PostgreSQL spell differently."""

from functools import cache
from typing import Any

from sqlalchemy import (
    JSON,
    ColumnElement,
    Connection,
    Double,
    Executable,
    Table,
    TableValuedAlias,
    cast,
    column,
    func,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.expression import FunctionElement

from core import Json

Upsert = sqlite.Insert | postgresql.Insert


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


def upsert(tx: Connection, table: Table) -> Upsert:
    """An INSERT that has `on_conflict_do_nothing` and `on_conflict_do_update`."""
    return _upsert(tx.dialect.name, table)


def insert_new(tx: Connection, table: Table, row: Json) -> int | None:
    """Add a row unless it is there already, and return its id if it was added."""
    row_id: int | None = tx.scalar(_unless_there(upsert(tx, table)), row)
    return row_id


def json_elements(tx: Connection, text: ColumnElement[Any]) -> TableValuedAlias:
    """A row for each element of a `JsonText` list, as the column `value`."""
    value = column("value", JSON)
    if tx.dialect.name == "sqlite":
        return func.json_each(text).table_valued(value)
    return func.jsonb_array_elements(cast(text, postgresql.JSONB)).table_valued(value)


# Building a statement costs more than running it, so those of every turn are built once.
@cache
def _upsert(dialect: str, table: Table) -> Upsert:
    return sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)


@cache
def _unless_there(insert: Upsert) -> Executable:
    return insert.on_conflict_do_nothing().returning(insert.table.c.id)
