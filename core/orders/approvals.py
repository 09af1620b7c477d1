"""Requests that wait in the support channel for an approver's press."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, bindparam, func, insert, select, update

from core import Json
from core.context import Context, Response, reply, send
from core.db.tables.desk import approvals
from core.mailbox import conversations, inbox
from core.mailbox.inbox import Event, Received
from core.mailbox.messages import Outgoing, Quote, Sender
from core.mailbox.outbox import Receipt, Rewrite
from core.mailbox.priority import Priority
from core.orders import approval_card, change_text, to_do
from core.store import change_rules, changes, orders
from core.store.changes import Change, LiveChange, NotAllowed
from core.store.order import Order
from core.support import case_card, ratings, support_channel
from core.support.handoff import NewsFromStaff
from core.wording import changes as words
from core.wording.to_do import OPEN, PRESS_WHEN_DONE, REFUND_OPEN, REFUND_OWED

_OF_ORDERS = (
    select(*approvals.c["order_key", "change", "state", "to_do", "done_at"])
    .where(approvals.c.order_key.in_(bindparam("keys")), approvals.c.state != "lapsed")
    .order_by(approvals.c.id)
)


@dataclass(frozen=True)
class ApprovalPosted(Receipt, tag="approval_posted"):
    approval_id: int


@dataclass(frozen=True)
class ApprovalWaiting(Event, tag="approval_waiting"):
    priority = Priority.BULK

    approval_id: int
    order_number: str


class Request(NamedTuple):
    order_key: str
    change: Change
    state: str  # waiting, approved or declined
    to_do: bool
    is_done: bool  # by staff, who said so


def of_orders(tx: Connection, keys: Collection[str]) -> list[Request]:
    """Each request that staff have or had."""
    return [
        Request(row.order_key, changes.decode(row.change), row.state, row.to_do, bool(row.done_at))
        for row in tx.execute(_OF_ORDERS, {"keys": list(keys)})
    ]


def oldest(tx: Connection, most: int, **state: object) -> Sequence[Row[Any]]:
    """Each row also has the `total` of those in that state."""
    query = select(approvals, func.count().over().label("total")).filter_by(**state)
    return tx.execute(query.order_by(approvals.c.id).limit(most)).all()


def standing(tx: Connection, order: Order) -> list[Request]:
    return [each for each in of_orders(tx, [order.key]) if each.state != "declined"]


def ask(tx: Connection, context: Context, order: Order, change: Change) -> Response:
    if not context.desk.support_channel:
        return reply(words.NOBODY_TO_ASK.format(call_us=context.call_us))
    card = approval_card.drawn(tx, context, order, change, asker(context))
    thread_id = post(tx, context, order.key, order.number, changes.encode(change), card)
    if context.is_staff:
        return reply(words.STAFF_REQUESTED.format(order=order.number))
    said = case_card.last_said(tx, context.conversation)
    case_card.show_what_was_cut(tx, context, thread_id, said)
    if change.by_staff:
        support_channel.show_files(tx, context, context.conversation, thread_id)
    return reply(words.REQUESTED.format(order=order.number))


def post(
    tx: Connection, context: Context, order_key: str, number: str, asked: Json, card: Outgoing
) -> int:
    """Puts a request before staff, and returns its thread."""
    approval = _add(tx, context, order_key, asked, card)
    thread_id: int = approval.thread_id
    shown = approval_card.with_buttons(card, approval.id)
    send(tx, context, thread_id, shown, receipt=ApprovalPosted(approval.id))
    support_channel.nudge_later(tx, context, thread_id, ApprovalWaiting(approval.id, number))
    return thread_id


def decide(tx: Connection, context: Context, pressed: Received) -> Response:
    if not context.is_approver:
        return reply(words.APPROVERS_ONLY)
    approval = waiting(tx, pressed.number)
    if not approval:
        return reply(words.ALREADY_DECIDED)
    order = orders.find(tx, context.viewer, approval.order_key, lock=True)
    if not order:
        return _lapse(tx, context, approval, approval.order_key, words.NOT_FOUND)

    if pressed.action == "decline":
        decline(tx, context, approval, order.number)
        return Response()
    change = changes.decode(approval.change)
    title, approver = _approved(context, order, change), context.person
    try:
        change_rules.check(tx, order, change, context.store, approval.asked_at)
        if changes.goes_to_live_store(change, order):
            end(tx, context, approval, "approved", title, news="")
            agreed = LiveChange(order, change, who_asked(approval), approver, approval.id)
            inbox.post(tx, approval.conversation_id, agreed, context.now)
            return Response()
        after = change_rules.carry_out(tx, order, change, context.now, approval.asked_by, approver)
    except NotAllowed as why:
        return _lapse(tx, context, approval, order.number, str(why))
    news = change_text.done(order, change, context.store, to_staff=_is_staffs(tx, approval))
    end(tx, context, approval, "approved", title, news)
    if change.by_staff:
        _leave_to_staff(tx, context, approval, order.number, PRESS_WHEN_DONE)
        return Response()
    follow_refund(tx, context, order, change, approval.id)
    ratings.ask_next(tx, context, approval.conversation_id)
    return Response([replace(record_of(order, after), loud=True)] if after != order else [])


def follow_refund(
    tx: Connection, context: Context, order: Order, change: Change, approval_id: int | None = None
) -> None:
    """After a change was made to `order`. An approver's own had no card, so it gets one now."""
    if not (changes.owes_refund(order, change) and context.desk.support_channel):
        return
    approval = tx.execute(select(approvals).filter_by(id=approval_id)).first()
    if not approval:
        card = approval_card.drawn(tx, context, order, change, asker(context))
        card = replace(card, text=_approved(context, order, change))
        approval = _add(tx, context, order.key, changes.encode(change), card)
        note(tx, approval, state="approved", decided_by=context.person, decided_at=context.now)
        send(tx, context, approval.thread_id, card)
    _leave_to_staff(tx, context, approval, order.number, REFUND_OWED)


def not_carried_out(tx: Connection, context: Context, approval_id: int | None, why: str) -> None:
    """It was approved, and then the live store's own state or a failure stood in the way."""
    if approval := tx.execute(select(approvals).filter_by(id=approval_id)).first():
        note(tx, approval, state="lapsed")
        title = words.NO_LONGER_POSSIBLE.format(why=why)
        send(tx, context, approval.thread_id, approval_card.retitled(approval, title))


def keep_current(tx: Connection, context: Context) -> None:
    """After a customer's turn, their waiting cards show them and the order as they now are."""
    theirs = select(approvals).filter_by(conversation_id=context.conversation.id, state="waiting")
    # An approver locks the request and then the order, and this turn may hold the order.
    for approval in tx.execute(theirs.with_for_update(skip_locked=True)).all():
        old = Outgoing.decode(approval.card)
        order = orders.find(tx, context.viewer, approval.order_key)
        card = approval_card.updated(old, asker(context), order)
        if card != old:
            note(tx, approval, card=card.encode())
            shown = approval_card.with_buttons(card, approval.id)
            send(tx, context, approval.thread_id, Rewrite(shown))


def asker(context: Context) -> Quote:
    conversation = context.conversation
    name = (
        context.sender.name
        if conversation.is_staff
        else support_channel.introduce(context, conversation)
    )
    return Quote(words.ASKED_BY, name)


def record_of(before: Order, after: Order, *more: Quote) -> Outgoing:
    """For whoever packs the parcel."""
    shown = change_text.summary if before.items == after.items else change_text.details
    quotes = (
        Quote(words.BEFORE, shown(before)),
        Quote(words.AFTER, shown(after)),
    )
    return Outgoing(words.CHANGE_TITLE.format(order=before.number), quotes=quotes + more)


def waiting(tx: Connection, approval_id: int) -> Row[Any] | None:
    query = select(approvals).filter_by(id=approval_id, state="waiting")
    return tx.execute(query.with_for_update()).first()


def of_thread(tx: Connection, thread_id: int) -> Row[Any] | None:
    return tx.execute(select(approvals).filter_by(thread_id=thread_id).with_for_update()).first()


def note(tx: Connection, approval: Row[Any], **facts: Any) -> None:
    tx.execute(update(approvals).filter_by(id=approval.id).values(facts))


def decline(tx: Connection, context: Context, approval: Row[Any], number: str) -> None:
    wording = words.STAFF_DECLINED if _is_staffs(tx, approval) else words.DECLINED
    news = wording.format(order=number, call_us=context.call_us)
    end(tx, context, approval, "declined", words.DECLINED_BY.format(name=context.sender.name), news)


def end(
    tx: Connection, context: Context, approval: Row[Any], state: str, title: str, news: str
) -> None:
    decision = {"state": state, "decided_by": context.person, "decided_at": context.now}
    note(tx, approval, questioned_at=None, **decision)
    send(tx, context, approval.thread_id, approval_card.retitled(approval, title))
    if news:
        inbox.post(tx, approval.conversation_id, NewsFromStaff(news), context.now)


def _is_staffs(tx: Connection, approval: Row[Any]) -> bool:
    return conversations.load(tx, approval.conversation_id).is_staff


def _approved(context: Context, order: Order, change: Change) -> str:
    """The card's title, with what is still left to staff."""
    title = words.APPROVED_BY.format(name=context.sender.name)
    if change.by_staff:
        return f"{title}\n{OPEN}"
    return f"{title}\n{REFUND_OPEN}" if changes.owes_refund(order, change) else title


def _add(tx: Connection, context: Context, order_key: str, asked: Json, card: Outgoing) -> Row[Any]:
    row = insert(approvals).values(
        conversation_id=context.conversation.id,
        thread_id=support_channel.new_thread(tx, context),
        order_key=order_key,
        change=asked,
        asked_by=context.person,
        card=card.encode(),
        state="waiting",
        asked_at=context.now,
    )
    return tx.execute(row.returning(approvals)).one()


def _leave_to_staff(
    tx: Connection, context: Context, approval: Row[Any], number: str, wording: str
) -> None:
    note(tx, approval, to_do=True)
    buttons = to_do.with_buttons(wording.format(order=number), approval.id)
    send(tx, context, approval.thread_id, buttons)
    timer = ApprovalWaiting(approval.id, number)
    support_channel.nudge_later(tx, context, approval.thread_id, timer, again=True)


def who_asked(approval: Row[Any]) -> Sender:
    name = approval_card.asker_on(Outgoing.decode(approval.card))
    return Sender(approval.asked_by.partition(":")[2], name)


def _lapse(tx: Connection, context: Context, approval: Row[Any], number: str, why: str) -> Response:
    news = words.CANNOT.format(order=number, why=why)
    end(tx, context, approval, "lapsed", words.NO_LONGER_POSSIBLE.format(why=why), news)
    return Response()
