"""Deleting what is older than the store keeps, a short transaction at a time."""

from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Connection, Table, delete, select, update

from core.db.database import Database
from core.db.tables.catalogue import stock_waits
from core.db.tables.desk import (
    approvals,
    cases,
    confirmations,
    disclosures,
    mailing_recipients,
    mailings,
    suggestions,
)
from core.db.tables.history import spending, turns
from core.db.tables.live import cash_confirmations
from core.db.tables.mailbox import (
    accounts,
    allowances,
    conversations,
    files,
    first_contacts,
    inbox,
    outbox,
)
from core.db.tables.store import orders
from core.egypt import cairo
from core.privacy import erasure, wiping
from core.store.orders import DISOWNED
from core.store.pricing import code_tries
from core.store.sync import parcel_records
from core.support import workbooks

_BATCH = 200
# Platforms redeliver for up to a week, so a key must outlive that whatever the setting.
_KEYS_KEPT = timedelta(days=8)
_MAILINGS_KEPT = timedelta(days=3)


async def sweep(db: Database, now: datetime, days: int) -> None:
    cutoff = now - timedelta(days=days)
    await db.write(workbooks.withdraw_older, now - timedelta(days=1), now)
    # In this order: a disclosure needs its outbox rows, and an idle account has no turns left.
    for step in (_old_disclosures, _old_turns, _old_mail, _idle_accounts, _unanswered):
        while await db.write(step, cutoff, now):
            pass
    await db.write(_leftovers, cutoff, now)
    await db.scrub()


def _old_disclosures(tx: Connection, cutoff: datetime, now: datetime) -> int:
    open_cases = select(cases.c.thread_id).filter_by(closed_at=None)
    waiting = select(approvals.c.thread_id).where(
        (approvals.c.state == "waiting") | approvals.c.to_do
    )
    thread = disclosures.c.conversation_id
    lately = select(outbox).where(outbox.c.conversation_id == thread, outbox.c.created_at >= cutoff)
    # A thread goes whole, so it is as old as its last post.
    done_with = thread.not_in(open_cases.union(waiting)) & ~lately.exists()
    done_with |= thread.in_(select(suggestions.c.thread_id))  # or repeats would keep it for ever
    one_turn = disclosures.c.turn_id.is_not(None)
    ids = _batch(tx, disclosures, disclosures.c.made_at < cutoff, one_turn | done_with)
    wiping.take_back(tx, disclosures.c.id.in_(ids), now, until=cutoff)
    return len(ids)


def _old_turns(tx: Connection, cutoff: datetime, now: datetime) -> int:
    ids = _batch(tx, turns, turns.c.started_at < cutoff, turns.c.finished_at.is_not(None))
    wiping.empty_turns(tx, ids)
    tx.execute(delete(turns).where(turns.c.id.in_(ids)))
    return len(ids)


def _old_mail(tx: Connection, cutoff: datetime, now: datetime) -> int:
    still_disclosed = select(disclosures.c.conversation_id).filter_by(turn_id=None)
    received = _batch(tx, inbox, inbox.c.settled_at < min(cutoff, now - _KEYS_KEPT))
    sent = _batch(
        tx, outbox, outbox.c.settled_at < cutoff, outbox.c.conversation_id.not_in(still_disclosed)
    )
    tx.execute(delete(inbox).where(inbox.c.id.in_(received)))
    tx.execute(delete(outbox).where(outbox.c.id.in_(sent)))
    return len(received) + len(sent)


def _idle_accounts(tx: Connection, cutoff: datetime, now: datetime) -> int:
    theirs = select(conversations.c.id).where(conversations.c.account_id == accounts.c.id)
    in_use = [
        theirs.join(turns).exists(),
        theirs.join(inbox).where(inbox.c.settled_at.is_(None)).exists(),
        select(disclosures).where(disclosures.c.account_id == accounts.c.id).exists(),
    ]
    idle = [theirs.exists(), *(~use for use in in_use)]
    ids = _batch(tx, accounts, *idle)
    # Locked and looked at again: a message that arrived meanwhile has been acknowledged.
    tx.execute(select(conversations).where(conversations.c.account_id.in_(ids)).with_for_update())
    for account_id in _batch(tx, accounts, accounts.c.id.in_(ids), *idle):
        erasure.erase(tx, account_id, now)
    return len(ids)


def _unanswered(tx: Connection, cutoff: datetime, now: datetime) -> int:
    chat, is_old = first_contacts.c.conversation_id, first_contacts.c.made_at < cutoff
    batch = tx.scalars(select(chat).where(is_old).limit(_BATCH)).all()
    return erasure.erase_unanswered(tx, is_old & chat.in_(batch), now)


def _leftovers(tx: Connection, cutoff: datetime, now: datetime) -> None:
    yesterday = now - timedelta(days=1)
    tx.execute(delete(confirmations).where(confirmations.c.expires_at < cutoff))
    tx.execute(delete(allowances).where(allowances.c.minute_began < yesterday - timedelta(hours=1)))
    tx.execute(delete(spending).where(spending.c.day < cairo.local(now).date()))
    tx.execute(delete(stock_waits).where(stock_waits.c.asked_at < cutoff))
    # A mistyped phone is kept for as long as its order still has it.
    key, phone, asked_at = cash_confirmations.c["order_key", "disowned_by", "asked_at"]
    still_wrong = select(orders.c.key).where(DISOWNED.correlate(orders))
    mended = update(cash_confirmations).where(phone.is_not(None), key.not_in(still_wrong))
    tx.execute(mended.where(asked_at < cutoff).values(disowned_by=None))
    parcel_records.forget_orphans(tx)
    code_tries.forget_old(tx, now)
    # A report deletes its own mailing, unless the thread that should have had it was erased.
    unreported = select(mailings.c.id).where(mailings.c.made_at < now - _MAILINGS_KEPT)
    tx.execute(delete(mailing_recipients).where(mailing_recipients.c.mailing_id.in_(unreported)))
    tx.execute(delete(mailings).where(mailings.c.id.in_(unreported)))
    # Sheets that staff sent and never confirmed hold every customer's details.
    staff = select(conversations.c.id).filter_by(audience="staff")
    unconfirmed = delete(files).filter_by(kind="document").where(files.c.saved_at < yesterday)
    tx.execute(unconfirmed.where(files.c.conversation_id.in_(staff)))


def _batch(tx: Connection, table: Table, *conditions: ColumnElement[bool]) -> list[int]:
    return list(tx.scalars(select(table.c.id).where(*conditions).limit(_BATCH)))
