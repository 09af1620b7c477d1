"""How much one customer's account may write."""

import hashlib
from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum
from functools import cache

from sqlalchemy import Connection, Executable, update

from core.db.sql import Upsert, upsert
from core.db.tables.mailbox import allowances
from core.egypt import cairo
from core.mailbox.messages import Incoming

# Messages that are still answered past the day's limit. This bounds an account's stored text.
MOST_WITHOUT_MODEL = 200


@dataclass(frozen=True)
class Limits:
    per_minute: int
    per_day: int


class Excess(StrEnum):
    DAY = "day"  # still answered, but not by the model
    MINUTE = "minute"  # the first one too many, which gets a notice
    LAST = "last"  # one too many even without the model, which gets a notice too
    FLOOD = "flood"  # the rest of that minute's, or of that day's


def digest(period: date | int, channel: str, sender_id: str) -> str:
    """Names an account for a while. Erasure then neither resets a count nor leaves an id behind."""
    return hashlib.sha256(f"{period} {channel} {sender_id}".encode()).hexdigest()[:24]


def count(tx: Connection, message: Incoming, limits: Limits, now: datetime) -> Excess | None:
    """Each minute of writing has a row, so it doesn't matter when or in what order they arrive."""
    written_at, sender = min(message.written_at or now, now), (message.channel, message.sender.id)
    minute = digest(int(written_at.timestamp() // 60), *sender)
    day = digest(cairo.local(now).date(), *sender)
    rows = [
        {"key": day, "minute_began": now, "this_minute": 0, "today": 1},
        {"key": minute, "minute_began": now, "this_minute": 1, "today": 0},
    ]
    counts = {row.key: row for row in tx.execute(_counting(upsert(tx, allowances)), rows)}
    if (too_many := counts[day].today - limits.per_day - MOST_WITHOUT_MODEL) > 0:
        return Excess.LAST if too_many == 1 else Excess.FLOOD
    too_many = counts[minute].this_minute - limits.per_minute
    if too_many > 0:  # it won't be answered, so it takes nothing from the day
        tx.execute(update(allowances).filter_by(key=day).values(today=allowances.c.today - 1))
        return Excess.MINUTE if too_many == 1 else Excess.FLOOD
    return Excess.DAY if counts[day].today > limits.per_day else None


@cache
def _counting(insert: Upsert) -> Executable:
    added = {name: allowances.c[name] + insert.excluded[name] for name in ("this_minute", "today")}
    statement = insert.on_conflict_do_update(index_elements=["key"], set_=added)
    return statement.returning(*allowances.c["key", "this_minute", "today"])
