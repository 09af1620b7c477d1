"""What a live store said that we can't make out. Staff hear of each thing once."""

from collections.abc import Iterable
from typing import Literal

from sqlalchemy import Connection, update

from core.db.tables.store import settings as table
from core.store import settings

Puzzle = Literal["unknown status", "unreadable record"]


def note(tx: Connection, kind: Puzzle, names: Iterable[str]) -> None:
    for name in sorted(set(names)):
        settings.put_once(tx, f"{kind} {name}", "untold")


def take_untold(tx: Connection, kind: Puzzle) -> list[str]:
    untold = update(table).where(table.c.name.startswith(kind), table.c.value == "untold")
    names = tx.scalars(untold.values(value="told").returning(table.c.name))
    return sorted(name.removeprefix(f"{kind} ") for name in names)
