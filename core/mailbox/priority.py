"""Who goes first between conversations. Within one, the order is always that of arrival."""

from enum import IntEnum, StrEnum

from sqlalchemy import ColumnElement, Connection, Table, exists, or_, select

from core.db.tables.desk import cases
from core.db.tables.mailbox import accounts, conversations, inbox
from core.db.tables.store import order_links, orders


class Priority(IntEnum):
    """Stored with each message. What a turn sends has the priority of what it answers."""

    URGENT = 0  # staff, a chat that they hold, and a customer who has an order
    NORMAL = 1  # anyone else who is waiting for an answer
    BULK = 2  # notices, reminders and housekeeping, which nobody is waiting for


class Lane(StrEnum):
    """Each has room of its own, so that a jam in one holds up no other."""

    QUICK = "quick"
    HEAVY = "heavy"  # turns that hold customers' files in memory
    BULK = "bulk"

    @classmethod
    def of(cls, priority: Priority) -> "Lane":
        return cls.BULK if priority == Priority.BULK else cls.QUICK

    def condition(self, queue: Table) -> ColumnElement[bool]:
        if self == Lane.HEAVY:
            return inbox.c.heavy
        priority = queue.c.priority
        mine = priority == Priority.BULK if self == Lane.BULK else priority < Priority.BULK
        return mine & ~inbox.c.heavy if queue is inbox else mine

    def topic(self, queue: Table) -> str:
        return f"{queue.name} {self}"


# For use in a query over conversations and their accounts.
HAS_ORDER = or_(
    exists().where(orders.c.phone == accounts.c.phone),
    exists().where(order_links.c.account_id == accounts.c.id),
)
IS_HELD = exists().where(
    cases.c.conversation_id == conversations.c.id,
    cases.c.closed_at.is_(None),
    cases.c.state == "held",
)


def has_order(tx: Connection, account_id: int | None) -> bool:
    return tx.scalar(select(accounts.c.id).filter_by(id=account_id).where(HAS_ORDER)) is not None
