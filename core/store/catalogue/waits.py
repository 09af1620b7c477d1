"""Who is waiting for a variant that is sold out."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, delete, func, insert, select, update

from core.db.tables.catalogue import stock_waits as waits
from core.db.tables.mailbox import conversations
from core.egypt.cairo import system_clock
from core.mailbox import inbox
from core.mailbox.reach import Notice

MOST_A_CUSTOMER = 10


@dataclass(frozen=True)
class BackInStock(Notice, tag="back_in_stock"):
    """Something that this conversation waits for was on sale a moment ago."""


def of_account(tx: Connection, account_id: int | None) -> list[str]:
    hers = select(waits.c.sku).join(conversations).where(conversations.c.account_id == account_id)
    return list(tx.scalars(hers))


def add(tx: Connection, conversation_id: int, sku: str, now: datetime) -> None:
    tx.execute(insert(waits).values(conversation_id=conversation_id, sku=sku, asked_at=now))


def renew(tx: Connection, account_id: int | None, sku: str, now: datetime) -> None:
    hers = waits.c.conversation_id.in_(select(conversations.c.id).filter_by(account_id=account_id))
    tx.execute(update(waits).where(hers).filter_by(sku=sku).values(asked_at=now))


def counts(tx: Connection, most: int) -> dict[str, int]:
    """By sku, the most wanted first."""
    wanted = select(waits.c.sku, func.count()).group_by("sku").order_by(func.count().desc(), "sku")
    return dict(tx.execute(wanted.limit(most)).all())


def wake(tx: Connection, skus_on_sale: Collection[str]) -> None:
    """In the transaction that saves the stock, so that a crash loses no news."""
    asleep = update(waits).where(waits.c.sku.in_(skus_on_sale), ~waits.c.is_due)
    woken = tx.scalars(asleep.values(is_due=True).returning(waits.c.conversation_id)).all()
    # The time only tells how long the event has been queued.
    inbox.post_to_all(tx, set(woken), BackInStock(), system_clock())


def due(tx: Connection, conversation_id: int) -> list[str]:
    hers = select(waits.c.sku).filter_by(conversation_id=conversation_id, is_due=True)
    return list(tx.scalars(hers.order_by(waits.c.id)))


def settle(tx: Connection, conversation_id: int, sku: str, *, is_over: bool) -> None:
    change = delete(waits) if is_over else update(waits).values(is_due=False)
    tx.execute(change.filter_by(conversation_id=conversation_id, sku=sku))
