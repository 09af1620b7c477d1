"""Parcels that need staff: listing them, and telling of each trouble once."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, select, update

from core.context import Desk
from core.db.tables.parcels import parcels
from core.db.tables.store import orders
from core.store.orders import FINISHED
from core.store.parcels import OF_ITS_ORDER
from core.support import support_channel
from core.wording import parcels as words

_MOST_NAMED = 20

_TROUBLED = (
    select(parcels, orders.c.number)
    .join(orders, OF_ITS_ORDER)
    .where(parcels.c.trouble.is_not(None), orders.c.status.not_in(FINISHED))
    .order_by(parcels.c.trouble == "late", orders.c.placed_at.nulls_last(), orders.c.key)
)


@dataclass(frozen=True)
class TroubledParcel:
    order_number: str
    tracking: str
    trouble: str  # a key of `words.TROUBLES`
    link: str | None  # None if the number is not known to be this order's

    @property
    def line(self) -> str:
        trouble = words.TROUBLES[self.trouble]
        return words.TROUBLED.format(order=self.order_number, tracking=self.tracking, why=trouble)


def current(tx: Connection) -> list[TroubledParcel]:
    """The oldest first, but those that are merely late after the rest."""
    return [
        TroubledParcel(row.number, row.tracking, row.trouble, row.link)
        for row in tx.execute(_TROUBLED)
    ]


def tell_staff(tx: Connection, desk: Desk, courier: str, now: datetime) -> None:
    """In one message, however many there are."""
    untold = [row for row in tx.execute(_TROUBLED) if row.trouble not in row.told]
    if not untold or not desk.support_channel:
        return
    for row in untold:
        told = (*row.told, row.trouble)
        tx.execute(update(parcels).filter_by(order_key=row.order_key).values(told=told))
    lines = [words.NEED_STAFF.format(courier=courier)]
    for row in untold[:_MOST_NAMED]:
        lines.append(f"• {TroubledParcel(row.number, row.tracking, row.trouble, row.link).line}")
    if unnamed := untold[_MOST_NAMED:]:
        lines.append(words.AND_MORE.format(count=len(unnamed)))
    support_channel.alert(tx, desk, "\n".join(lines), now)
