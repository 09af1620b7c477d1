"""Lists for staff: orders by status, age and place, and what is running out."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from typing import Literal, Protocol

from sqlalchemy import ColumnElement, Connection, case, func, literal, select

from core.db.tables.catalogue import products
from core.db.tables.store import orders as table
from core.egypt import cairo
from core.store import orders
from core.store.order import FINISHED, WITH_COURIER, Status

Stage = Status | Literal["with_courier"]


@dataclass(frozen=True)
class Wanted:
    text: str = ""
    statuses: tuple[Status, ...] = ()
    place: str | None = None  # a `Place.key`. A governorate includes its towns.
    older_than_days: int | None = None

    @property
    def oldest_first(self) -> bool:
        """Of orders that still need work, the oldest matter most."""
        unfinished = any(status not in FINISHED for status in self.statuses)
        return unfinished or self.older_than_days is not None


@dataclass(frozen=True)
class Age:
    since: datetime | None
    is_of_status: bool  # or else only the order's own date is known


@dataclass(frozen=True)
class Found:
    first: dict[str, Age]  # by the order's key
    count: int
    by_order_date: int  # of `count`, those whose status has no known beginning
    undated: int  # those whose age nobody knows, which a limit on age leaves out


@dataclass(frozen=True)
class Selection:
    """The keys of a list's rows, in its order."""

    orders: tuple[str, ...] = ()
    products: tuple[str, ...] = ()


class Exporter(Protocol):
    """Writes the whole store as a workbook, or `only` a list."""

    async def __call__(self, only: Selection | None = None) -> bytes: ...


_STATUS_SINCE = func.coalesce(
    case((table.c.status == Status.DELIVERED, table.c.delivered_at)), table.c.status_since
)


def find(tx: Connection, wanted: Wanted, now: datetime, most: int) -> Found:
    chosen = [orders.named_by(tx, wanted.text)]
    if wanted.statuses:
        chosen.append(table.c.status.in_(wanted.statuses))
    if place := wanted.place:
        chosen.append((table.c.place == place) | table.c.place.startswith(f"{place}/"))
    of_status: ColumnElement[bool] = literal(False)
    since: ColumnElement[datetime] = table.c.placed_at
    if wanted.statuses:
        of_status, since = _STATUS_SINCE.is_not(None), func.coalesce(_STATUS_SINCE, since)
    old_enough: ColumnElement[bool] = literal(True)
    if wanted.older_than_days is not None:
        day = cairo.local(now).date() - timedelta(days=wanted.older_than_days)
        old_enough = since < cairo.local(datetime.combine(day, time.min))

    kinds = old_enough, old_enough & ~of_status & since.is_not(None), since.is_(None)
    counts = select(*(func.count().filter(kind) for kind in kinds)).select_from(table)
    oldest_first = since.asc().nulls_last(), table.c.key.asc()
    order = oldest_first if wanted.oldest_first else orders.NEWEST_FIRST
    rows = select(table.c.key, since, of_status).where(*chosen, old_enough).order_by(*order)
    first = {key: Age(at, bool(known)) for key, at, known in tx.execute(rows.limit(most))}
    counted: Sequence[int] = tx.execute(counts.where(*chosen)).one()
    return Found(first, *counted)


def running_out(tx: Connection, pieces: int, most: int) -> tuple[list[str], int, int]:
    """The emptiest variants' keys, how many are as low, and how many have no count to go by."""
    left = case((~products.c.in_stock, 0), else_=products.c.stock)
    keys = select(products.c.key).where(left <= pieces).order_by(left, products.c.id).limit(most)
    counts = select(func.count().filter(left <= pieces), func.count().filter(left.is_(None)))
    low, uncounted = tx.execute(counts.select_from(products)).one()
    return list(tx.scalars(keys)), low, uncounted


def statuses_in(stage: Stage | None) -> tuple[Status, ...]:
    return WITH_COURIER if stage == "with_courier" else (Status(stage),) if stage else ()
