"""Plain inserts and updates, which can share a round trip to PostgreSQL.

They are built as text, since SQLAlchemy compiles a many-row INSERT again each time that it is run.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import Any, NamedTuple

from sqlalchemy import BindParameter, ColumnDefault, Connection, Table, TextClause, bindparam, text

Row = Mapping[str, Any]


class _Shape(NamedTuple):
    table: Table
    columns: tuple[str, ...]
    by: str | None = None  # the column by which an update finds its rows


_Writes = dict[_Shape, list[Row]]


def insert(tx: Connection, table: Table, rows: Sequence[Row]) -> None:
    """For a few rows, which all give the same columns."""
    if rows:
        rows = [{**_defaults(table), **row} for row in rows]
        _write(tx, _Shape(table, tuple(sorted(rows[0]))), rows)


def update(tx: Connection, table: Table, by: str, row: Row) -> None:
    """Set `row`'s other values wherever the column `by` has its value."""
    _write(tx, _Shape(table, tuple(row), by), [row])


@contextmanager
def together(tx: Connection) -> Iterator[None]:
    """Hold this module's writes back until the block ends. Run no other statement within it.

    They don't see each other, so none may rely on another, and no row may be written twice.
    """
    held: _Writes = {}
    if tx.dialect.name == "postgresql":  # SQLite has no round trips, and no writes within WITH
        tx.info["held"] = held
    try:
        yield
    finally:
        tx.info.pop("held", None)
    if held:
        _send(tx, held)


@cache
def _defaults(table: Table) -> Row:
    return {c.name: c.default.arg for c in table.c if isinstance(c.default, ColumnDefault)}


def _write(tx: Connection, shape: _Shape, rows: Sequence[Row]) -> None:
    if "held" in tx.info:  # inserts of one shape stay one INSERT, which numbers them in order
        tx.info["held"].setdefault(shape, []).extend(rows)
    else:
        _send(tx, {shape: [*rows]})


def _send(tx: Connection, writes: _Writes) -> None:
    statement = _statement(*((shape, len(rows)) for shape, rows in writes.items()))
    values = (row[c] for shape, rows in writes.items() for row in rows for c in shape.columns)
    tx.execute(statement, {f"v{number}": value for number, value in enumerate(values)})


@lru_cache(maxsize=128)
def _statement(*writes: tuple[_Shape, int]) -> TextClause:
    binds: list[BindParameter[Any]] = []
    parts: list[str] = []

    def placeholder(table: Table, column: str) -> str:
        binds.append(bindparam(f"v{len(binds)}", type_=table.c[column].type))
        return f":{binds[-1].key}"

    for (table, columns, by), count in writes:
        rows = [{c: placeholder(table, c) for c in columns} for _ in range(count)]
        parts += [_update(table, by, row) for row in rows] if by else [_insert(table, rows)]
    *earlier, last = parts
    steps = ", ".join(f"step{number} AS ({part})" for number, part in enumerate(earlier))
    return text(f"WITH {steps} {last}" if steps else last).bindparams(*binds)


def _insert(table: Table, rows: list[dict[str, str]]) -> str:
    values = ", ".join(f"({', '.join(row.values())})" for row in rows)
    return f"INSERT INTO {table.name} ({', '.join(rows[0])}) VALUES {values}"


def _update(table: Table, by: str, row: dict[str, str]) -> str:
    changes = ", ".join(f"{column} = {value}" for column, value in row.items() if column != by)
    return f"UPDATE {table.name} SET {changes} WHERE {by} = {row[by]}"
