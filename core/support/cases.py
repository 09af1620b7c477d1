"""A case: one customer's conversation, followed by staff in one thread of the support channel."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import Connection, Row, bindparam, exists, or_, select, update

from core.context import Context, send
from core.db.sql import upsert
from core.db.tables.desk import cases
from core.mailbox import conversations
from core.mailbox.conversations import Conversation
from core.mailbox.inbox import Event
from core.mailbox.messages import Body, Button, Outgoing, Quote
from core.mailbox.outbox import Receipt, Rewrite
from core.mailbox.priority import Priority
from core.support import case_card, payment_receipts, support_channel
from core.wording import cases as words


class State(StrEnum):
    WAITING = "waiting"  # the bot still helps
    HELD = "held"  # the bot is silent
    GIVEN_BACK = "given_back"
    CLOSED = "closed"


@dataclass(frozen=True)
class Case:
    id: int
    conversation_id: int
    thread_id: int
    state: State
    reason: str
    by_staff: bool
    summary: list[list[str]]
    holder_id: str | None
    holder_name: str | None
    hinted: bool
    opened_at: datetime
    unanswered_since: datetime | None
    first_reply_at: datetime | None
    closed_at: datetime | None
    deferred: bool  # in a flood: its card is not posted yet, so nothing goes to its thread


@dataclass(frozen=True)
class CasePosted(Receipt, tag="case_posted"):
    case_id: int


@dataclass(frozen=True)
class CaseWaiting(Event, tag="case_waiting"):
    priority = Priority.BULK

    case_id: int


_OF_CUSTOMER = (cases.c.conversation_id == bindparam("id")) & cases.c.closed_at.is_(None)
_OF_THREAD = cases.c.thread_id == bindparam("id")
# Read under a lock, so that a takeover and the bot's answer can't both go ahead.
_LOCKED = select(cases).with_for_update()
_FOR_CUSTOMER, _FOR_THREAD = _LOCKED.where(_OF_CUSTOMER), _LOCKED.where(_OF_THREAD)

EXISTS = or_(exists().where(_OF_CUSTOMER), exists().where(_OF_THREAD))


def of(tx: Connection, conversation: Conversation) -> Case | None:
    """A customer's open case, or the case whose thread this is."""
    query = _FOR_THREAD if conversation.is_staff else _FOR_CUSTOMER
    return _case(tx.execute(query, {"id": conversation.id}).first())


def numbered(tx: Connection, case_id: int) -> Case | None:
    return _case(tx.execute(_LOCKED.filter_by(id=case_id)).first())


def still_open(tx: Connection, most: int) -> list[Case]:
    in_order = select(cases).filter_by(closed_at=None).order_by(cases.c.deferred, cases.c.id)
    rows = tx.execute(in_order.limit(most))
    return [case for row in rows if (case := _case(row))]


def open_for(
    tx: Connection, context: Context, customer: Conversation, reason: str, *, deferred: bool = False
) -> Case | None:
    """None if the customer has an open case already, unless its card was still to be posted."""
    if case := of(tx, customer):
        return post_card(tx, context, case) if case.deferred else None
    row = upsert(tx, cases).values(
        conversation_id=customer.id,
        thread_id=support_channel.new_thread(tx, context, customer),
        state=State.WAITING,
        reason=reason,
        by_staff=context.is_staff,
        summary=[],
        deferred=True,
        opened_at=context.now,
    )
    case = _case(tx.execute(row.on_conflict_do_nothing().returning(cases)).first())
    return post_card(tx, context, case) if case and not deferred else case


def post_card(tx: Connection, context: Context, case: Case) -> Case:
    """With the customer's latest words and files."""
    customer = conversations.load(tx, case.conversation_id)
    said = case_card.last_said(tx, customer)
    summary = _summary(tx, context, customer, case.reason, case_card.fitted(said))
    case = note(tx, case, summary=summary, deferred=False)
    send(tx, context, case.thread_id, _card(case), receipt=CasePosted(case.id))
    case_card.show_what_was_cut(tx, context, case.thread_id, said)
    with_files = support_channel.show_files(tx, context, customer, case.thread_id)
    payment_receipts.offer(tx, context, customer, case.thread_id, with_files)
    raise_later(tx, context, case)
    return case


def raise_later(tx: Connection, context: Context, case: Case) -> None:
    support_channel.nudge_later(tx, context, case.thread_id, CaseWaiting(case.id))


def note(tx: Connection, case: Case, **facts: Any) -> Case:
    tx.execute(update(cases).filter_by(id=case.id).values(facts))
    return replace(case, **facts)


def move(tx: Connection, context: Context, case: Case, state: State, **facts: Any) -> Case:
    """Change the state, and the card with it. Only a held case has a holder."""
    released = {"holder_id": None, "holder_name": None, "unanswered_since": None}
    closed_at = context.now if state == State.CLOSED else None
    case = note(tx, case, state=state, closed_at=closed_at, **released | facts)
    return redraw(tx, context, case)


def redraw(tx: Connection, context: Context, case: Case) -> Case:
    case = note(tx, case, summary=_summary_now(tx, context, case))
    tell_staff(tx, context, case, Rewrite(_card(case)))
    return case


def keep_current(tx: Connection, context: Context, case: Case) -> None:
    """After a customer's turn, which may have verified them, or changed or linked an order."""
    if not case.deferred and _summary_now(tx, context, case) != case.summary:
        redraw(tx, context, case)


def tell_staff(tx: Connection, context: Context, case: Case, body: Body) -> None:
    if not case.deferred:
        send(tx, context, case.thread_id, body)


def _summary_now(tx: Connection, context: Context, case: Case) -> list[list[str]]:
    """The customer and their orders as they are now, above the words that opened the case."""
    customer = conversations.load(tx, case.conversation_id)
    said = case_card.said_in([Quote(*quote) for quote in case.summary])
    return _summary(tx, context, customer, case.reason, said)


def _summary(
    tx: Connection, context: Context, customer: Conversation, reason: str, said: Sequence[Quote]
) -> list[list[str]]:
    quotes = [*case_card.about(tx, context, customer, reason), *said]
    return [[quote.author, quote.text] for quote in quotes]


def _card(case: Case) -> Outgoing:
    # No button ever moves to where another was, or a double click would press both.
    labels = words.CLOSED_BUTTONS if case.state == State.CLOSED else words.BUTTONS
    return Outgoing(
        words.TITLE[case.state].format(case=case.id, name=case.holder_name),
        quotes=tuple(Quote(*quote) for quote in case.summary),
        buttons=tuple(Button(label, action, str(case.id)) for action, label in labels.items()),
        card="case",
    )


def _case(row: Row[Any] | None) -> Case | None:
    return replace(Case(**row._asdict()), state=State(row.state)) if row else None
