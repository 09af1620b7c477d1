"""What a platform says of a message after accepting it, which may be before it has answered us.

Each part leaves with a tag that names its row, and its statuses are kept on that row. They are
judged once the row is settled, whichever of the two comes last.
"""

import hashlib
import re
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection

from core.db.database import announce
from core.db.sql import upsert
from core.db.tables.mailbox import bills
from core.db.tables.mailbox import outbox as outbox_table
from core.mailbox import conversations, outbox, window
from core.mailbox.leases import AT_ONCE
from core.mailbox.messages import Sent
from core.mailbox.news import Fate, Status
from core.mailbox.outbox import Heard, Pending, SendOutcome
from core.mailbox.priority import Lane

_TAG = re.compile(r"(\d{1,15})\.(\d{1,15})\.(\d{1,4})\.(\d{1,12})", re.ASCII)
_MOST_RESENDS = 3
_ROUND = timedelta(minutes=10)
_MOST_ROUNDS = timedelta(days=1) // _ROUND


def tag_of(pending: Pending) -> str:
    """For its next part."""
    seen = window.stamp(pending.open_until)
    return f"{pending.conversation_id}.{pending.id}.{pending.parts_sent}.{seen}"


def vouched_for(pending: Pending) -> Sent | None:
    """The part in doubt, if a status has shown that the platform took it."""
    for message_id, heard in pending.statuses.items() if pending.unconfirmed else ():
        if heard.part == pending.parts_sent and not heard.resent:
            return Sent(message_id, pending.address)
    return None


def refusal_of_form(pending: Pending) -> Heard | None:
    return next(
        (each for each in pending.statuses.values() if each.fate == Fate.FORM_REFUSED), None
    )


def take(tx: Connection, status: Status, now: datetime) -> None:
    """One that is about no message of ours is skipped."""
    _count(tx, status, now)
    if not (tag := _TAG.fullmatch(status.tag)):
        return
    conversation_id, row_id, part, window_as_seen = map(int, tag.groups())
    if status.fate == Fate.WINDOW_CLOSED:
        window.lock(tx, conversation_id)  # before the row, as everywhere
    row = outbox.locked(tx, conversation_id, row_id)
    if row is None or conversations.load(tx, conversation_id).channel != status.channel:
        return
    before = row.statuses.get(status.message_id)
    if before and (before.resent or before.fate >= status.fate):
        return
    if status.fate == Fate.WINDOW_CLOSED:
        window.close(tx, conversation_id, window_as_seen, now)
    heard = Heard(part, status.fate, status.cause)
    row = replace(row, statuses=row.statuses | {status.message_id: heard})
    outbox.note(tx, row, statuses=row.statuses)
    if not row.is_settled:
        return
    if row.outcome == SendOutcome.UNCONFIRMED and not row.parts_sent:
        settle(tx, row, SendOutcome.DELIVERED, now, message_ids=[status.message_id])
    elif row.outcome in (SendOutcome.DELIVERED, SendOutcome.STALLED):
        settle(tx, row, SendOutcome.DELIVERED, now)


def settle(
    tx: Connection, pending: Pending, outcome: SendOutcome, now: datetime, **progress: Any
) -> None:
    """As `outbox.settle`, unless a status has said that a part of it failed."""
    row = outbox.locked(tx, pending.conversation_id, pending.id) or pending
    ids = progress.get("message_ids", row.message_ids)
    heard = [row.statuses[each] for each in ids if each in row.statuses]
    if outcome != SendOutcome.FAILED and (failures := [h for h in heard if h.fate.is_failure]):
        worst = max(failures, key=lambda each: each.fate)
        if _send_again(tx, row, worst, now):
            return
        outcome, progress["cause"] = SendOutcome.FAILED, worst.cause
    elif (row.outcome, outcome) == (SendOutcome.STALLED, SendOutcome.DELIVERED):
        has_arrived = any(each.fate == Fate.DELIVERED for each in heard)
        outcome = outcome if has_arrived else SendOutcome.STALLED  # it was accepted last time too
    if not row.is_settled or outcome != row.outcome:
        outbox.settle(tx, pending, outcome, now, **progress)


def _send_again(tx: Connection, row: Pending, failure: Heard, now: datetime) -> bool:
    """From its first part, so that it reads in order. False if it has had all its tries."""
    resends = sum(
        each.resent and (each.part, each.fate) == (failure.part, failure.fate)
        for each in row.statuses.values()
    )
    most = _MOST_ROUNDS if failure.fate == Fate.STALLED else _MOST_RESENDS
    if failure.fate == Fate.FAILED or resends >= most:
        return False
    if failure.fate == Fate.TRY_LATER:
        outbox.note(tx, row, due_at=now + timedelta(seconds=4**resends))
    elif failure.fate == Fate.STALLED:  # all fall due together, and so keep their order
        next_round = now + _ROUND - (now - AT_ONCE) % _ROUND
        outbox.settle(tx, row, SendOutcome.STALLED, now, due_at=next_round)
    spent = {key: heard._replace(resent=True) for key, heard in row.statuses.items()}
    anew = {"parts_sent": 0, "unconfirmed": 0, "message_ids": [], "settled_at": None}
    outbox.note(tx, row, statuses=spent, cause=failure.cause, **anew)
    announce(tx, Lane.of(row.priority).topic(outbox_table))
    return True


def _count(tx: Connection, status: Status, now: datetime) -> None:
    """A message that fails is not billed, whatever an earlier or a later status says."""
    failed = status.fate.is_failure
    if status.billed or failed:
        key = hashlib.sha256(f"{status.channel} {status.message_id}".encode()).hexdigest()[:24]
        row = upsert(tx, bills).values(key=key, billed=not failed, made_at=now)
        still = {"billed": bills.c.billed & row.excluded.billed}
        tx.execute(row.on_conflict_do_update(index_elements=["key"], set_=still))
