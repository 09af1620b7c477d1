"""A flood of strangers' cases: one summary stands for their cards, which follow a few at a time."""

from dataclasses import dataclass, replace
from datetime import timedelta

from sqlalchemy import Connection, func, select

from core.context import Context, Response, reply, send
from core.db.tables.desk import cases as cases_table
from core.db.tables.mailbox import accounts
from core.db.tables.mailbox import conversations as conversations_table
from core.mailbox import inbox
from core.mailbox.inbox import Event, Received
from core.mailbox.messages import Button, Outgoing
from core.mailbox.outbox import Rewrite
from core.mailbox.priority import HAS_ORDER, Priority, has_order
from core.store import settings
from core.support import cases, support_channel
from core.support.cases import Case
from core.wording import flood as words

MOST_CARDS = 10
WINDOW = timedelta(minutes=5)
CARDS_A_PRESS = 5
TICK = timedelta(seconds=15)

# The summary's conversation, while any case is deferred. It is read under a lock, so that no case
# can be deferred just as the summary ends.
_SUMMARY = "flood summary"
_CUSTOMERS = select(conversations_table.c.id).join(accounts)
_DEFERRED = select(cases_table.c.id).filter_by(deferred=True, closed_at=None)


@dataclass(frozen=True)
class FloodTick(Event, tag="flood_tick"):
    priority = Priority.NORMAL


def open_case(tx: Connection, context: Context, reason: str) -> Case | None:
    """For this context's customer, who has no open case. In a flood, a stranger's is deferred."""
    if context.priority == Priority.URGENT or has_order(tx, context.conversation.account_id):
        return cases.open_for(tx, _urgent(context), context.conversation, reason)
    # A crowd shares the lock, or its turns would hold every connection while they queued for it.
    summary_id = settings.share(tx, _SUMMARY) or settings.lock(tx, _SUMMARY)
    deferred = _is_on(tx, context)
    case = cases.open_for(tx, context, context.conversation, reason, deferred=deferred)
    if deferred and not summary_id:
        _post_summary(tx, context)
    return case


def tell_customer(context: Context) -> Outgoing:
    in_line = words.IN_LINE.format(call_us=context.call_us)
    if context.phone:
        return Outgoing(in_line)
    return Outgoing(f"{in_line}\n\n{words.BUYERS_GO_FIRST}", contact_button="show")


def let_buyer_through(tx: Connection, context: Context, case: Case) -> Case:
    """After a customer's turn, which may have shown that they have an order."""
    if case.deferred and has_order(tx, context.conversation.account_id):
        return cases.post_card(tx, _urgent(context), case)
    return case


def show_next(tx: Connection, context: Context, _: Received) -> Response:
    summary_id = settings.share(tx, _SUMMARY)
    if not summary_id or not _post_oldest(tx, context, CARDS_A_PRESS):
        return reply(words.NONE_LEFT)
    send(tx, context, int(summary_id), Rewrite(_summary(_waiting(tx))))
    return Response()


def tick(tx: Connection, context: Context, timer: FloodTick) -> Response:
    """Keeps the summary current. Once the flood is over, it also posts one card each time."""
    here, now = context.conversation.id, context.now
    if not _is_on(tx, context):
        _post_oldest(tx, context, 1)
    if not (waiting := _waiting(tx)):
        settings.lock(tx, _SUMMARY)
        waiting = _waiting(tx)
    send(tx, context, here, Rewrite(_summary(waiting)))
    if waiting:
        inbox.post(tx, here, timer, now, due_at=now + TICK)
    else:
        settings.put(tx, _SUMMARY, "")
    return Response()


def outlive(tx: Connection, context: Context, crashed: Event) -> None:
    """Each tick sets the next, so one that is set aside would leave cases deferred for good."""
    if isinstance(crashed, FloodTick):
        inbox.post(tx, context.conversation.id, crashed, context.now, due_at=context.now + TICK)


def _is_on(tx: Connection, context: Context) -> bool:
    lately = (cases_table.c.opened_at > context.now - WINDOW) & ~cases_table.c.by_staff
    strangers = _CUSTOMERS.join(
        cases_table, cases_table.c.conversation_id == conversations_table.c.id
    ).where(lately, ~HAS_ORDER)
    return len(tx.execute(strangers.limit(MOST_CARDS)).all()) == MOST_CARDS


def _post_summary(tx: Connection, context: Context) -> None:
    """Its thread is about no customer, so nobody's erasure takes it away."""
    desk, now = context.desk, context.now
    thread_id = support_channel.thread_about(tx, desk, [], now)
    settings.put(tx, _SUMMARY, str(thread_id))
    send(tx, _urgent(context), thread_id, _summary(_waiting(tx)))
    inbox.post(tx, thread_id, FloodTick(), now, due_at=now + TICK)


def _post_oldest(tx: Connection, context: Context, most: int) -> int:
    # Even after a press, these cards and their files must not hold up a chat with staff.
    context = replace(context, priority=Priority.NORMAL)
    oldest = _DEFERRED.order_by(cases_table.c.id).limit(most).with_for_update(skip_locked=True)
    case_ids = tx.scalars(oldest).all()
    for case in filter(None, [cases.numbered(tx, each) for each in case_ids]):
        cases.post_card(tx, context, case)
    return len(case_ids)


def _waiting(tx: Connection) -> int:
    return tx.execute(_DEFERRED.with_only_columns(func.count(cases_table.c.id))).scalar_one()


def _summary(waiting: int) -> Outgoing:
    if not waiting:
        return Outgoing(words.OVER, card="flood")
    button = Button(words.SHOW_NEXT.format(number=CARDS_A_PRESS), "next_cards")
    return Outgoing(words.SUMMARY.format(waiting=waiting), buttons=(button,), card="flood")


def _urgent(context: Context) -> Context:
    return replace(context, priority=Priority.URGENT)
