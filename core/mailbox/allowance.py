"""How much one customer's account may write."""

import hashlib
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from functools import cache

from sqlalchemy import Connection, Executable, bindparam, case

from core.db.sql import Upsert, upsert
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


@cache
def _counting(insert: Upsert) -> Executable:
    old = allowances.c
    same_minute = old.minute_began > bindparam("minute_ago")
    this_minute = case((same_minute, old.this_minute + 1), else_=1)
    counts = {
        "minute_began": case((same_minute, old.minute_began), else_=insert.excluded.minute_began),
        "this_minute": this_minute,
        "today": case((this_minute <= bindparam("per_minute"), old.today + 1), else_=old.today),
    }
    statement = insert.on_conflict_do_update(index_elements=["key"], set_=counts)
    return statement.returning(old.this_minute, old.today)


def count(tx: Connection, message: Incoming, limits: Limits, now: datetime) -> Excess | None:
    # A digest that lasts a day: erasure then neither resets the count nor leaves an id behind.
    account = f"{cairo.local(now).date()} {message.channel} {message.sender.id}"
    key = hashlib.sha256(account.encode()).hexdigest()[:24]
    first = {"key": key, "minute_began": now, "this_minute": 1, "today": 1}
    bounds = {"minute_ago": now - timedelta(minutes=1), "per_minute": limits.per_minute}
    this_minute, today = tx.execute(_counting(upsert(tx, allowances)), first | bounds).one()
    too_many = this_minute - limits.per_minute
    if too_many > 0:
        return Excess.MINUTE if too_many == 1 else Excess.FLOOD
    return Excess.DAY if today > limits.per_day else None
