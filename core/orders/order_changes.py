"""The way of a change to an order: proposed, confirmed by a press, then made or sent to staff."""

from dataclasses import dataclass

from sqlalchemy import Connection

from core import confirmations
from core.confirmations import Proposal
from core.context import Context, Response, reply
from core.mailbox import inbox
from core.mailbox.messages import Outgoing
from core.orders import approvals, change_text
from core.store import change_rules, changes, item_changes, orders
from core.store.changes import Change, Exchange, LiveChange, NotAllowed, Return
from core.store.order import Order
from core.support import ratings, support_channel
from core.wording import changes as words

_MOST_WAITING = 3  # for one order


def check(tx: Connection, context: Context, order: Order, change: Change) -> None:
    """The rules, and what staff already have for this order. Raises `NotAllowed`."""
    change_rules.check(tx, order, change, context.store, context.now)
    requests = approvals.standing(tx, order)
    earlier = [each.change for each in requests]
    if isinstance(change, Return | Exchange):
        change_rules.check_pieces(order, change, earlier)
    elif _repeats_one(change, requests):
        raise NotAllowed(words.ALREADY_REQUESTED)
    if isinstance(change, Exchange) and change != item_changes.with_fee(
        change, context.store.returns, earlier
    ):
        raise NotAllowed(words.FIGURES_CHANGED)


def _repeats_one(change: Change, requests: list[approvals.Request]) -> bool:
    undecided = [each.change for each in requests if each.state == "waiting"]
    if change.by_staff:
        undone = [each.change for each in requests if each.to_do]
        return change in undecided + undone or len(undecided) >= _MOST_WAITING
    return any(earlier.kind == change.kind for earlier in undecided)


def waits_for_staff(context: Context, order: Order, change: Change) -> bool:
    # An approver's own press is approval. The other kinds need their card as staff's to-do.
    if context.is_approver and not change.by_staff:
        return False
    return change_rules.needs_approval(order, change, context.store)


def propose(tx: Connection, context: Context, order: Order, change: Change) -> list[Outgoing]:
    waits = waits_for_staff(context, order, change)
    question = change_text.question(needs_approval=waits, to_staff=context.is_staff)
    text = f"{change_text.to_confirm(order, change, context.store)}\n{question}"
    proposal = ChangeOrder(order.number, change)
    # In one turn, a second address corrects the first, but a second request to staff adds to it.
    subject = text if change.by_staff else change.kind
    return confirmations.draft(tx, context, f"order:{order.key}:{subject}", text, proposal)


@dataclass(frozen=True)
class ChangeOrder(Proposal, tag="change_order"):
    order: str  # its number
    change: Change

    def carry_out(self, tx: Connection, context: Context) -> Response:
        try:
            if order := orders.find(tx, context.viewer, self.order, lock=True):
                return _make(tx, context, order, self.change)
            raise NotAllowed(words.NOT_FOUND)
        except NotAllowed as why:
            return reply(words.CANNOT.format(order=self.order, why=why))


def _make(tx: Connection, context: Context, order: Order, change: Change) -> Response:
    check(tx, context, order, change)
    if waits_for_staff(context, order, change):
        return approvals.ask(tx, context, order, change)
    here, approver = context.conversation.id, context.person if context.is_approver else None
    if changes.goes_to_live_store(change, order):
        inbox.post(tx, here, LiveChange(order, change, context.sender, approver), context.now)
        return Response()
    after = change_rules.carry_out(tx, order, change, context.now, context.person, approver)
    support_channel.post(tx, context, approvals.record_of(order, after, approvals.asker(context)))
    approvals.follow_refund(tx, context, order, change)
    ratings.ask_next(tx, context, here)
    return reply(change_text.done(order, change, context.store, to_staff=context.is_staff))
