"""The live store's records that are waiting to be read again."""

from collections import defaultdict
from collections.abc import Collection

from sqlalchemy import Connection, delete, insert, select, update

from core.db.database import announce
from core.db.tables.live import stale_records

TOPIC = "stale"

_AT_A_TIME = 20


def add(tx: Connection, kind: str, platform_ids: Collection[str], *, put_off: bool) -> None:
    if platform_ids:
        rows = [{"kind": kind, "platform_id": each, "put_off": put_off} for each in platform_ids]
        tx.execute(insert(stale_records), rows)
        announce(tx, TOPIC)


def waiting(tx: Connection, *, put_off: bool) -> dict[tuple[str, str], list[int]]:
    """The oldest few, by kind and platform id, each with the rows that name it."""
    query = (
        select(stale_records)
        .filter_by(put_off=put_off)
        .order_by(stale_records.c.id)
        .limit(_AT_A_TIME)
    )
    row_ids = defaultdict(list)
    for row in tx.execute(query):
        row_ids[row.kind, row.platform_id].append(row.id)
    return row_ids


def put_off(tx: Connection, row_ids: list[int]) -> None:
    tx.execute(update(stale_records).where(stale_records.c.id.in_(row_ids)).values(put_off=True))


def remove(tx: Connection, row_ids: list[int]) -> None:
    tx.execute(delete(stale_records).where(stale_records.c.id.in_(row_ids)))
