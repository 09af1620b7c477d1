"""A platform may limit how many people are sent a form in any 24 hours."""

from datetime import datetime, timedelta

from sqlalchemy import Connection, delete, func, select

from core.db.sql import upsert
from core.db.tables.mailbox import reached

USED_UP = "the day's limit of people is used up"
_LOCK = 0  # no conversation has this id


def take(tx: Connection, channel: str, conversation_id: int, most: int, now: datetime) -> bool:
    """Count this chat, if it has a place or there is one left."""
    _note(tx, channel, _LOCK, now)
    here = reached.c.channel == channel
    tx.execute(delete(reached).where(here, reached.c.last_at <= now - timedelta(days=1)))
    others = here & reached.c.conversation_id.not_in([_LOCK, conversation_id])
    if tx.execute(select(func.count()).where(others)).scalar_one() >= most:
        return False
    _note(tx, channel, conversation_id, now)
    return True


def _note(tx: Connection, channel: str, conversation_id: int, now: datetime) -> None:
    key = {"channel": channel, "conversation_id": conversation_id}
    row = upsert(tx, reached).values(**key, last_at=now)
    tx.execute(row.on_conflict_do_update(index_elements=list(key), set_={"last_at": now}))
