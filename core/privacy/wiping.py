"""The deletions that erasure and retention are made of."""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, Table, delete, func, literal, select, true, update

from core.agent.history import FEWEST_TURNS, WINDOW_STEP
from core.db.columns import UtcTime
from core.db.tables.catalogue import stock_waits, unanswered_questions
from core.db.tables.desk import (
    approvals,
    cases,
    confirmations,
    disclosures,
    ratings,
    reminders,
    suggestions,
)
from core.db.tables.history import entries, turns
from core.db.tables.mailbox import conversations, files, inbox, leases, outbox
from core.mailbox.outbox import retract

_NO_WORDS = {"text": "", "value": "", "attachments": None, "citations": None, "event": None}
# What is left is the key, which still stops a redelivery.
_ONLY_THE_KEY = _NO_WORDS | {
    "conversation_id": None,
    "sender_id": "",
    "sender_name": "",
    "message_id": None,
    "turn_id": None,
}


def interrupt(tx: Connection, conversation_ids: Collection[int], queue: Table) -> None:
    """Take the lease from work in flight, so that it can't write back what is being erased."""
    held = update(leases).where(leases.c.conversation_id.in_(conversation_ids))
    tx.execute(held.filter_by(queue=queue.name).values(epoch=leases.c.epoch + 1, free_at=0))


def wipe_history(tx: Connection, conversation_ids: Collection[int], now: datetime) -> None:
    """Everything that was said or is waiting in these conversations, the outbox aside."""
    theirs = select(turns.c.id).where(turns.c.conversation_id.in_(conversation_ids))
    tx.execute(delete(entries).where(entries.c.turn_id.in_(theirs)))
    for table in (unanswered_questions, files, confirmations, ratings, reminders, turns):
        tx.execute(delete(table).where(table.c.conversation_id.in_(conversation_ids)))
    tx.execute(delete(stock_waits).where(stock_waits.c.conversation_id.in_(conversation_ids)))
    received = update(inbox).where(inbox.c.conversation_id.in_(conversation_ids))
    tx.execute(
        received.values(
            settled_at=func.coalesce(inbox.c.settled_at, literal(now, UtcTime)), **_ONLY_THE_KEY
        )
    )


def empty_turns(tx: Connection, turn_ids: Collection[int]) -> None:
    """Drop what these turns hold. One that is unfinished starts again from its messages."""
    for table in (entries, files, unanswered_questions):
        tx.execute(delete(table).where(table.c.turn_id.in_(turn_ids)))
    settled = update(inbox).where(inbox.c.turn_id.in_(turn_ids), inbox.c.settled_at.is_not(None))
    tx.execute(settled.values(_NO_WORDS))


def take_back(
    tx: Connection, which: ColumnElement[bool], now: datetime, *, until: datetime
) -> None:
    """Erase what these disclosures showed to staff.

    In a conversation that is about other things too, turns after `until` are left alone.
    """
    for disclosure in tx.execute(delete(disclosures).where(which).returning(disclosures)).all():
        interrupt(tx, [disclosure.conversation_id], inbox)
        if disclosure.turn_id is None:
            _erase_thread(tx, disclosure.conversation_id, now)
        else:
            _erase_turns(tx, disclosure.conversation_id, disclosure.turn_id, now, until)


def _erase_thread(tx: Connection, thread_id: int, now: datetime) -> None:
    for table in (cases, approvals, suggestions):
        tx.execute(delete(table).filter_by(thread_id=thread_id))
    retract(tx, thread_id, true(), now)
    wipe_history(tx, [thread_id], now)
    tx.execute(update(conversations).filter_by(id=thread_id).values(listens_at=None))


def _erase_turns(
    tx: Connection, conversation_id: int, first: int, now: datetime, until: datetime
) -> None:
    """The turn that read the words, and the later ones in which the model could repeat them."""
    from_first = select(turns.c.id).filter_by(conversation_id=conversation_id)
    from_first = from_first.where(turns.c.id >= first, turns.c.started_at <= until).order_by(
        turns.c.id
    )
    turn_ids = tx.scalars(from_first.limit(FEWEST_TURNS + WINDOW_STEP)).all()
    retract(tx, conversation_id, outbox.c.turn_id.in_(turn_ids), now)
    tx.execute(delete(confirmations).where(confirmations.c.shown_in_turn.in_(turn_ids)))
    empty_turns(tx, turn_ids)
