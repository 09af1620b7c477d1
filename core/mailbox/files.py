"""Files that people sent. They are kept in the database, since a host's disk is wiped."""

from collections.abc import Collection
from datetime import datetime, timedelta
from io import BytesIO

from sqlalchemy import ColumnElement, Connection, LargeBinary, delete, func, insert, select

from core.db.tables.catalogue import photos
from core.db.tables.mailbox import conversations, files
from core.mailbox.messages import File

MOST_BYTES = 10 * 1024**2
MOST_SHEET_BYTES = 32 * 1024**2  # from staff: one file, or all those of an import
MOST_FETCHED_BYTES = 20 * 1024**2  # of a customer's file that goes to staff without being stored

_PIECE = 1024**2
_STAFF_FILES_SAFE_FOR = timedelta(days=1)  # they may be waiting to be loaded or passed on


def save(tx: Connection, conversation_id: int, turn_id: int, file: File, now: datetime) -> int:
    # Not in the statement, whose cached copy would hold the first file for ever.
    row = {"conversation_id": conversation_id, "turn_id": turn_id, "saved_at": now, **vars(file)}
    file_id: int = tx.execute(insert(files).returning(files.c.id), row).scalar_one()
    if len(file.data) > _PIECE:
        tx.detach()  # a connection never gives back the buffer that it grew, so this one is closed
    return file_id


def load(tx: Connection, file_id: int) -> File | None:
    """In pieces, since the driver holds several copies of whatever it reads."""
    data = BytesIO()
    while True:
        piece = func.substr(files.c.data, data.tell() + 1, _PIECE, type_=LargeBinary)
        query = select(*files.c["kind", "name"], piece.label("piece")).filter_by(id=file_id)
        if not (row := tx.execute(query).first()):
            return None
        if data.write(row.piece or b"") < _PIECE:
            return File(row.kind, row.name, data.getvalue())


def product_photo(tx: Connection, key: str, caption: str) -> File | None:
    data = tx.scalar(select(photos.c.data).filter_by(key=key))
    return File("image", "photo.jpg", data, caption) if data else None


def contents(tx: Connection, file_ids: Collection[int]) -> list[tuple[str, bytes]]:
    """Of those that are still stored, with their names."""
    return [(file.name, file.data) for each in file_ids if (file := load(tx, each))]


def size(tx: Connection, file_ids: Collection[int]) -> int:
    total = select(func.sum(func.length(files.c.data))).where(files.c.id.in_(file_ids))
    return tx.scalar(total) or 0


def names(tx: Connection, file_ids: Collection[int]) -> dict[int, str]:
    named = select(*files.c["id", "name"]).where(files.c.id.in_(file_ids))
    return {row.id: row.name for row in tx.execute(named.order_by(files.c.id))}


def remove(tx: Connection, file_ids: Collection[int]) -> None:
    tx.execute(delete(files).where(files.c.id.in_(file_ids)))


def trim_account(tx: Connection, account_id: int, most_bytes: int) -> bool:
    return _trim(tx, conversations.c.account_id == account_id, most_bytes)


def trim_all(tx: Connection, most_bytes: int, now: datetime) -> bool:
    is_old = files.c.saved_at < now - _STAFF_FILES_SAFE_FOR
    return _trim(tx, conversations.c.account_id.is_not(None) | is_old, most_bytes)


def _trim(tx: Connection, which: ColumnElement[bool], most_bytes: int) -> bool:
    """Delete the oldest of these files until the rest fit, and say whether any had to go."""
    with_newer = func.sum(func.length(files.c.data)).over(order_by=files.c.id.desc())
    sizes = (
        select(files.c.id, with_newer.label("total")).join(conversations).where(which).subquery()
    )
    too_old = select(sizes.c.id).where(sizes.c.total > most_bytes)
    return bool(tx.execute(delete(files).where(files.c.id.in_(too_old))).rowcount)
