"""The limit on guessing discount codes."""

from datetime import datetime, timedelta
from hashlib import sha256

from sqlalchemy import Connection, delete, insert, select

from core.db.tables.discounts import code_tries
from core.store import settings
from core.store.pricing.discount import code_key

MOST_UNKNOWN = 5  # different codes, for each customer
PERIOD = timedelta(hours=1)


def take(tx: Connection, customer: str, code: str, now: datetime) -> bool:
    """Whether she may try it. It counts from now, so that calls made together can't all pass."""
    settings.lock(tx, "code_tries_lock")
    forget_old(tx, now)
    row = _row(customer, code)
    tried = tx.scalars(select(code_tries.c.code).filter_by(customer=row["customer"])).all()
    if row["code"] in tried:
        return True
    if len(tried) >= MOST_UNKNOWN:
        return False
    tx.execute(insert(code_tries).values(**row, tried_at=now))
    return True


def give_back(tx: Connection, customer: str, code: str) -> None:
    tx.execute(delete(code_tries).filter_by(**_row(customer, code)))


def forget_old(tx: Connection, now: datetime) -> None:
    tx.execute(delete(code_tries).where(code_tries.c.tried_at <= now - PERIOD))


def _row(customer: str, code: str) -> dict[str, str]:
    named = {"customer": customer, "code": customer + code_key(code)}
    return {name: sha256(text.encode()).hexdigest()[:24] for name, text in named.items()}
