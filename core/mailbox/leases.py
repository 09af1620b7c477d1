"""Leases give each conversation one writer a queue, among any number of processes.

Every claim and release moves the lease's epoch on. A writer shows its epoch in each
transaction, so one that was paused past its lease can't write again.
"""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import (
    ColumnElement,
    Connection,
    Table,
    Update,
    bindparam,
    func,
    literal_column,
    select,
    tuple_,
    update,
)

from core.db.sql import DatabaseTime
from core.db.tables.mailbox import conversations, leases
from core.mailbox.priority import Lane, Priority

# The due time of what needn't wait. Its order then depends on no process's clock.
AT_ONCE = datetime(1970, 1, 1, tzinfo=UTC)


class LeaseLost(Exception):
    pass


class Postponed(Exception):
    """The work gives its lease up unfinished, to be resumed after `seconds`. It is no crash."""

    def __init__(self, seconds: float = 0) -> None:
        self.seconds = seconds


@dataclass(frozen=True)
class Lease:
    id: int
    conversation_id: int
    epoch: int
    attempts: int  # this one included
    priority: int = Priority.URGENT  # of the most urgent message that was due
    lane: Lane = Lane.QUICK


_LATER = DatabaseTime() + bindparam("seconds")
_OURS = (leases.c.id == bindparam("lease")) & (leases.c.epoch == bindparam("held"))
_CHECK = select(leases.c.id).where(_OURS).with_for_update()
_RELEASE = (
    update(leases)
    .where(_OURS)
    .values(epoch=leases.c.epoch + 1, free_at=_LATER, attempts=bindparam("tries"))
)


def claim_statement(queue: Table, scope: ColumnElement[bool]) -> Update:
    """Takes free conversations with something due in `queue`, by priority and then by age."""
    free = leases.alias("free")
    due = (
        select(free.c.id)
        .join_from(queue, free, queue.c.conversation_id == free.c.conversation_id)
        .join(conversations, conversations.c.id == queue.c.conversation_id)
        .where(queue.c.settled_at.is_(None), queue.c.due_at <= bindparam("now"), scope)
        .where(free.c.queue == queue.name, free.c.free_at <= DatabaseTime())
        .order_by(queue.c.priority, queue.c.due_at, queue.c.id)
        .limit(bindparam("most"))
        .with_for_update(of=free, skip_locked=True)
        .cte("due")  # PostgreSQL may run a subquery once a row, and so pass the limit
    )
    priority = select(func.coalesce(func.min(queue.c.priority), Priority.URGENT.value)).where(
        # Spelt out, since SQLAlchemy leaves tables' names out of SQLite's RETURNING.
        queue.c.conversation_id == literal_column("leases.conversation_id"),
        queue.c.settled_at.is_(None),
        queue.c.due_at <= bindparam("now"),
    )
    return (
        update(leases)
        .where(leases.c.id.in_(select(due.c.id)))
        .values(epoch=leases.c.epoch + 1, attempts=leases.c.attempts + 1, free_at=_LATER)
        .returning(
            *leases.c["id", "conversation_id", "epoch", "attempts"], priority.scalar_subquery()
        )
    )


def claim(
    tx: Connection, statement: Update, now: datetime, most: int, seconds: float
) -> list[Lease]:
    rows = tx.execute(statement, {"now": now, "most": most, "seconds": seconds})
    return [Lease(*row) for row in rows]


def renew(tx: Connection, held: Collection[Lease], seconds: float) -> None:
    ours = tuple_(leases.c.id, leases.c.epoch).in_([(lease.id, lease.epoch) for lease in held])
    tx.execute(update(leases).where(ours).values(free_at=_LATER), {"seconds": seconds})


def check(tx: Connection, lease: Lease) -> None:
    """Keep the lease from changing hands until `tx` ends, or raise if it already has."""
    if tx.scalar(_CHECK, {"lease": lease.id, "held": lease.epoch}) is None:
        raise LeaseLost


def release(tx: Connection, lease: Lease, *, wait: float = 0, attempts: int = 0) -> None:
    """Like `check`, and once `tx` ends the conversation is free again after `wait` seconds."""
    values = {"lease": lease.id, "held": lease.epoch, "seconds": wait, "tries": attempts}
    if not tx.execute(_RELEASE, values).rowcount:
        raise LeaseLost
