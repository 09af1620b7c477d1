"""Which staff conversations hold a customer's words, so that erasure can reach them there."""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import Connection, insert, select

from core.db.tables.desk import disclosures
from core.db.tables.mailbox import accounts


def record(
    tx: Connection, account_id: int, conversation_id: int, turn_id: int | None, now: datetime
) -> None:
    """Without `turn_id`, the whole conversation is about the customer."""
    row = {"account_id": account_id, "conversation_id": conversation_id, "turn_id": turn_id}
    tx.execute(insert(disclosures), row | {"made_at": now})


def extend(tx: Connection, thread_id: int, other_thread_id: int, now: datetime) -> None:
    """Whoever one thread is about, the other is about as well."""
    about = select(disclosures.c.account_id).filter_by(conversation_id=thread_id, turn_id=None)
    for account_id in tx.scalars(about).all():
        record(tx, account_id, other_thread_id, None, now)


def all_exist(tx: Connection, account_ids: Collection[int]) -> bool:
    """If they do, none can be erased until `tx` ends."""
    found = select(accounts.c.id).where(accounts.c.id.in_(account_ids))
    return len(tx.scalars(found.with_for_update(read=True)).all()) == len(account_ids)
