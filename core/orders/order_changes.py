"""The way of a change to an order: proposed, confirmed by a press, then made or sent to staff."""

from dataclasses import dataclass

from sqlalchemy import Connection

from core import confirmations
from core.confirmations import Proposal
from core.context import Context, Response, reply
from core.mailbox import inbox
from core.mailbox.messages import Outgoing
from core.orders import approvals, change_text
from core.store import changes, orders
from core.store.changes import Cancel, Change, LiveChange, NewAddress, NotAllowed
from core.store.order import Order
from core.support import ratings, support_channel
from core.wording import changes as words


def check(tx: Connection, context: Context, order: Order, change: Change) -> None:
    changes.check(tx, order, change, context.store, context.now)
    if approvals.repeats_one(tx, order, change):
        raise NotAllowed(words.ALREADY_REQUESTED)


def waits_for_staff(context: Context, order: Order, change: Change) -> bool:
    # An approver's own press is approval. The other kinds need their card as staff's to-do.
    if context.is_approver and isinstance(change, Cancel | NewAddress):
        return False
    return changes.needs_approval(order, change, context.store)


def propose(tx: Connection, context: Context, order: Order, change: Change) -> list[Outgoing]:
    question = words.ASK_TO_REQUEST if waits_for_staff(context, order, change) else words.ASK
    text = f"{change_text.asked(order, change)}\n{question}"
    proposal = ChangeOrder(order.number, change)
    # In one turn, a second address corrects the first, but a second request to staff adds to it.
    subject = change.kind if isinstance(change, Cancel | NewAddress) else text
    return confirmations.draft(tx, context, f"order:{order.key}:{subject}", text, proposal)


@dataclass(frozen=True)
class ChangeOrder(Proposal, tag="change_order"):
    order: str  # its number
    change: Change

    def carry_out(self, tx: Connection, context: Context) -> Response:
        change = self.change
        order = orders.find(tx, context.viewer, self.order, lock=True)
        try:
            if order is None:
                raise NotAllowed(words.NOT_FOUND)
            check(tx, context, order, change)
        except NotAllowed as why:
            return reply(words.CANNOT.format(order=self.order, why=why))

        if waits_for_staff(context, order, change):
            return approvals.ask(tx, context, order, change)
        here, approver = context.conversation.id, context.person if context.is_approver else None
        if order.live_id and isinstance(change, Cancel | NewAddress):
            inbox.post(tx, here, LiveChange(order, change, context.sender, approver), context.now)
            return Response()
        after = changes.carry_out(tx, order, change, context.now, context.person, approver)
        support_channel.post(
            tx, context, approvals.record_of(order, after, approvals.asker(context))
        )
        approvals.follow_refund(tx, context, order, change)
        ratings.ask_next(tx, context, here)
        return reply(change_text.done(order, change, context.store))
