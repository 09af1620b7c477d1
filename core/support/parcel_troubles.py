"""Parcels that need staff: listing them, and telling of each trouble once."""

from datetime import datetime, time
from typing import Any

from sqlalchemy import Connection, Select, func, select, update

from core.context import Desk
from core.db.tables.parcels import parcels
from core.db.tables.store import orders
from core.egypt import cairo
from core.store.order import FINISHED, WITH_COURIER
from core.store.parcels import OF_ITS_ORDER
from core.support import support_channel
from core.wording import parcels as words

_MOST_NAMED = 20

_TROUBLE = func.coalesce(parcels.c.trouble, "late")
_PROMISED = func.coalesce(parcels.c.next_attempt_at, orders.c.expected_at)
_GRAVEST_FIRST = (_TROUBLE == "late", orders.c.placed_at.nulls_last(), orders.c.key)
_FLAGGED = parcels.c.trouble.is_not(None) & orders.c.status.not_in(FINISHED)


def current(now: datetime) -> Select[Any]:
    """Those that the courier's word has flagged, and any whose promised day is over.

    The oldest come first, but the merely late after the rest. `link` is null unless the parcel
    is known to be the order's own.
    """
    today = cairo.local(datetime.combine(cairo.local(now).date(), time.min))
    is_overdue = orders.c.status.in_(WITH_COURIER) & (today > _PROMISED)
    return (
        select(*orders.c["number", "name", "courier", "tracking"], parcels.c.link)
        .add_columns(_TROUBLE.label("trouble"), _PROMISED.label("promised"))
        .outerjoin_from(orders, parcels, OF_ITS_ORDER)
        .where(_FLAGGED | is_overdue)
        .order_by(*_GRAVEST_FIRST)
    )


def tell_staff(tx: Connection, desk: Desk, courier: str, now: datetime) -> None:
    """In one message, however many there are."""
    flagged = select(parcels, orders.c.number).join(orders, OF_ITS_ORDER).where(_FLAGGED)
    untold = [
        row for row in tx.execute(flagged.order_by(*_GRAVEST_FIRST)) if row.trouble not in row.told
    ]
    if not untold or not desk.support_channel:
        return
    for row in untold:
        told = (*row.told, row.trouble)
        tx.execute(update(parcels).filter_by(order_key=row.order_key).values(told=told))
    lines = [words.NEED_STAFF.format(courier=courier)]
    for row in untold[:_MOST_NAMED]:
        why = words.TROUBLES[row.trouble]
        lines.append(words.TROUBLED.format(order=row.number, tracking=row.tracking, why=why))
    if unnamed := untold[_MOST_NAMED:]:
        lines.append(words.AND_MORE.format(count=len(unnamed)))
    support_channel.alert(tx, desk, "\n".join(lines), now)
