"""Files that people sent. They are kept in the database, since a host's disk is wiped."""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import Connection, delete, insert, select

from core.db.tables.mailbox import files
from core.mailbox.messages import File

MOST_BYTES = 10 * 1024**2
MOST_SHEET_BYTES = 50 * 1024**2  # from staff
MOST_FETCHED_BYTES = 20 * 1024**2  # of a customer's file that goes to staff without being stored


def save(tx: Connection, conversation_id: int, turn_id: int, file: File, now: datetime) -> int:
    row = insert(files).values(
        conversation_id=conversation_id, turn_id=turn_id, saved_at=now, **vars(file)
    )
    file_id: int = tx.execute(row.returning(files.c.id)).scalar_one()
    return file_id


def load(tx: Connection, file_id: int) -> File | None:
    row = tx.execute(select(*files.c["kind", "name", "data"]).filter_by(id=file_id)).first()
    return File(*row) if row else None


def names(tx: Connection, file_ids: Collection[int]) -> dict[int, str]:
    named = select(*files.c["id", "name"]).where(files.c.id.in_(file_ids))
    return {row.id: row.name for row in tx.execute(named.order_by(files.c.id))}


def remove(tx: Connection, file_ids: Collection[int]) -> None:
    tx.execute(delete(files).where(files.c.id.in_(file_ids)))
