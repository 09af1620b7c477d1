"""What a live store said that we can't make out. Staff hear of each thing once."""

from collections.abc import Iterable
from typing import Literal

from sqlalchemy import Connection, Select, select, update

from core.db.tables.store import settings as table
from core.store import settings

Puzzle = Literal["unknown status", "courier state", "unreadable record"]


def note(tx: Connection, kind: Puzzle, names: Iterable[str]) -> None:
    for name in sorted(set(names)):
        settings.put_once(tx, f"{kind} {name}", "untold")


def noted(tx: Connection, kind: Puzzle) -> list[str]:
    return [name.removeprefix(f"{kind} ") for name in tx.scalars(_names(kind))]


def take_untold(tx: Connection, kind: Puzzle, most: int | None = None) -> list[str]:
    """Those past `most` wait for the next time."""
    is_untold = table.c.value == "untold"
    first = _names(kind).where(is_untold).order_by(table.c.name).limit(most).correlate(None)
    untold = update(table).where(table.c.name.in_(first), is_untold)
    names = tx.scalars(untold.values(value="told").returning(table.c.name))
    return sorted(name.removeprefix(f"{kind} ") for name in names)


def _names(kind: Puzzle) -> Select[str]:
    return select(table.c.name).where(table.c.name.startswith(kind))
