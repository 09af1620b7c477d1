"""Requests that wait in the support channel for an approver's press."""

from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Connection, Row, bindparam, insert, select, update

from core.context import Context, Response, ignored, reply
from core.db.tables.desk import approvals
from core.mailbox import inbox, outbox
from core.mailbox.inbox import Event, Received
from core.mailbox.messages import Button, Outgoing, Quote, Sender
from core.mailbox.outbox import Receipt, Rewrite, SendOutcome
from core.orders import change_text
from core.store import changes, orders
from core.store.changes import Cancel, Change, LiveChange, NewAddress, NotAllowed, Other, Return
from core.store.orders import Order
from core.support import ratings, support_channel
from core.support.handoff import NewsFromStaff
from core.wording import changes as words

_MOST_WAITING = 3  # for one order
_OF_ORDER = (
    select(*approvals.c["change", "state"])
    .where(approvals.c.order_key == bindparam("key"), approvals.c.state != "lapsed")
    .order_by(approvals.c.id)
)


@dataclass(frozen=True)
class ApprovalPosted(Receipt, tag="approval_posted"):
    approval_id: int


@dataclass(frozen=True)
class ApprovalWaiting(Event, tag="approval_waiting"):
    approval_id: int
    order_number: str


def of_order(tx: Connection, order: Order) -> list[tuple[Change, str]]:
    """Each request that staff have or had, with its state: waiting, approved or declined."""
    rows = tx.execute(_OF_ORDER, {"key": order.key})
    return [(changes.decode(row.change), row.state) for row in rows]


def repeats_one(tx: Connection, order: Order, change: Change) -> bool:
    requests = of_order(tx, order)
    if isinstance(change, Return):
        returns = [c for c, state in requests if isinstance(c, Return) and state != "declined"]
        return any(earlier.overlaps(change) for earlier in returns)
    waiting = [earlier for earlier, state in requests if state == "waiting"]
    if isinstance(change, Other):
        return change in waiting or len(waiting) >= _MOST_WAITING
    return any(earlier.kind == change.kind for earlier in waiting)


def ask(tx: Connection, context: Context, order: Order, change: Change) -> Response:
    if not context.desk.support_channel:
        return reply(words.NOBODY_TO_ASK.format(call_us=context.call_us))
    thread_id = support_channel.new_thread(tx, context)
    quotes = (
        Quote(words.THE_REQUEST, change_text.asked(order, change)),
        asker(context),
        Quote(words.THE_ORDER, change_text.summary(order)),
    )
    text = f"{words.APPROVAL_TITLE}\n{change_text.advice(order, change)}"
    card = Outgoing(text, quotes=quotes, card="approval")
    row = insert(approvals).values(
        conversation_id=context.conversation.id,
        thread_id=thread_id,
        order_key=order.key,
        change=changes.encode(change),
        asked_by=context.person,
        card=card.encode(),
        state="waiting",
        asked_at=context.now,
    )
    number = tx.execute(row.returning(approvals.c.id)).scalar_one()
    buttons = (
        Button(words.APPROVE_BUTTON, "approve", str(number)),
        Button(words.DECLINE_BUTTON, "decline", str(number)),
    )
    receipt = ApprovalPosted(number)
    outbox.add(tx, thread_id, replace(card, buttons=buttons), context.now, receipt=receipt)
    if isinstance(change, Return | Other) and not context.is_staff:
        support_channel.show_files(tx, context, context.conversation, thread_id)
    support_channel.nudge_later(tx, context, thread_id, ApprovalWaiting(number, order.number))
    return reply(words.REQUESTED.format(order=order.number))


def decide(tx: Connection, context: Context, pressed: Received) -> Response:
    if not context.is_approver:
        return reply(words.APPROVERS_ONLY)
    approval = _waiting(tx, pressed.number)
    if not approval:
        return reply(words.ALREADY_DECIDED)
    order = orders.find(tx, context.viewer, approval.order_key, lock=True)
    if not order:
        return _lapse(tx, context, approval, approval.order_key, words.NOT_FOUND)

    if pressed.action == "decline":
        news = words.DECLINED.format(order=order.number, call_us=context.call_us)
        _end(
            tx,
            context,
            approval,
            "declined",
            words.DECLINED_BY.format(name=context.sender.name),
            news,
        )
        return Response()
    change = changes.decode(approval.change)
    try:
        changes.check(tx, order, change, context.store, approval.asked_at)
    except NotAllowed as why:
        return _lapse(tx, context, approval, order.number, str(why))
    title = words.APPROVED_BY.format(name=context.sender.name)
    if order.live_id and isinstance(change, Cancel | NewAddress):
        _end(tx, context, approval, "approved", title, news="")
        agreed = LiveChange(order, change, _who_asked(approval), context.person, approval.id)
        inbox.post(tx, approval.conversation_id, agreed, context.now)
        return Response()
    after = changes.carry_out(tx, order, change, context.now, approval.asked_by, context.person)
    _end(tx, context, approval, "approved", title, change_text.done(order, change, context.store))
    return Response([replace(record_of(order, after), loud=True)] if after != order else [])


def not_carried_out(tx: Connection, context: Context, approval_id: int | None, why: str) -> None:
    """It was approved, and then the live store's own state or a failure stood in the way."""
    if approval := tx.execute(select(approvals).filter_by(id=approval_id)).first():
        card = replace(
            Outgoing.decode(approval.card), text=words.NO_LONGER_POSSIBLE.format(why=why)
        )
        tx.execute(update(approvals).filter_by(id=approval.id).values(state="lapsed"))
        outbox.add(tx, approval.thread_id, Rewrite(card), context.now)


def posted(tx: Connection, context: Context, receipt: ApprovalPosted) -> Response:
    """A request whose card isn't known to be up might wait for ever, so its asker is told."""
    if receipt.outcome != SendOutcome.DELIVERED and (approval := _waiting(tx, receipt.approval_id)):
        _end(
            tx, context, approval, "lapsed", "", words.NOBODY_TO_ASK.format(call_us=context.call_us)
        )
    return Response()


def nudge(tx: Connection, context: Context, timer: ApprovalWaiting) -> Response:
    if not _waiting(tx, timer.approval_id):
        return ignored("already_decided")
    support_channel.nudge_later(tx, context, context.conversation.id, timer, again=True)
    return Response([Outgoing(words.STILL_WAITING.format(order=timer.order_number), loud=True)])


def asker(context: Context) -> Quote:
    conversation = context.conversation
    name = context.sender.name if conversation.is_staff else support_channel.introduce(conversation)
    return Quote(words.ASKED_BY, name)


def record_of(before: Order, after: Order, *more: Quote) -> Outgoing:
    """For whoever packs the parcel."""
    quotes = (
        Quote(words.BEFORE, change_text.summary(before)),
        Quote(words.AFTER, change_text.summary(after)),
    )
    return Outgoing(words.CHANGE_TITLE.format(order=before.number), quotes=quotes + more)


def _waiting(tx: Connection, approval_id: int) -> Row[Any] | None:
    waiting = select(approvals).filter_by(id=approval_id, state="waiting")
    return tx.execute(waiting.with_for_update()).first()


def _who_asked(approval: Row[Any]) -> Sender:
    _request, asker, _order = Outgoing.decode(approval.card).quotes
    return Sender(approval.asked_by.partition(":")[2], asker.text)


def _lapse(tx: Connection, context: Context, approval: Row[Any], number: str, why: str) -> Response:
    news = words.CANNOT.format(order=number, why=why)
    _end(tx, context, approval, "lapsed", words.NO_LONGER_POSSIBLE.format(why=why), news)
    return Response()


def _end(
    tx: Connection, context: Context, approval: Row[Any], state: str, title: str, news: str
) -> None:
    decision = {"state": state, "decided_by": context.person, "decided_at": context.now}
    tx.execute(update(approvals).filter_by(id=approval.id).values(decision))
    card = replace(Outgoing.decode(approval.card), text=title)
    outbox.add(tx, approval.thread_id, Rewrite(card), context.now)
    if news:
        inbox.post(tx, approval.conversation_id, NewsFromStaff(news), context.now)
    if news and state != "lapsed":
        ratings.ask_next(tx, context, approval.conversation_id)
