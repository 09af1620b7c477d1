"""How much one customer's account may write."""

import hashlib
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from sqlalchemy import Connection, case

from core.db.sql import upsert
from core.db.tables.mailbox import allowances
from core.egypt import cairo
from core.mailbox.messages import Incoming


@dataclass(frozen=True)
class Limits:
    per_minute: int
    per_day: int


class Excess(StrEnum):
    DAY = "day"  # still answered, but not by the model
    MINUTE = "minute"  # the first one too many, which gets a notice
    FLOOD = "flood"  # the rest of that minute's


def count(tx: Connection, message: Incoming, limits: Limits, now: datetime) -> Excess | None:
    # A digest that lasts a day: erasure then neither resets the count nor leaves an id behind.
    account = f"{cairo.local(now).date()} {message.channel} {message.sender.id}"
    key = hashlib.sha256(account.encode()).hexdigest()[:24]
    old = allowances.c
    same_minute = old.minute_began > now - timedelta(minutes=1)
    in_minute = case((same_minute, old.this_minute + 1), else_=1)
    first = upsert(tx, allowances).values(key=key, minute_began=now, this_minute=1, today=1)
    later = {
        "minute_began": case((same_minute, old.minute_began), else_=first.excluded.minute_began),
        "this_minute": in_minute,
        "today": case((in_minute <= limits.per_minute, old.today + 1), else_=old.today),
    }
    counting = first.on_conflict_do_update(index_elements=["key"], set_=later)
    this_minute, today = tx.execute(counting.returning(old.this_minute, old.today)).one()
    too_many = this_minute - limits.per_minute
    if too_many > 0:
        return Excess.MINUTE if too_many == 1 else Excess.FLOOD
    return Excess.DAY if today > limits.per_day else None
