"""Letting a customer see an order that was made with another phone, on staff's word."""

from dataclasses import dataclass

from sqlalchemy import Connection

from core import confirmations
from core.confirmations import Proposal
from core.context import Context, Response, reply
from core.mailbox import conversations, inbox
from core.mailbox.messages import Outgoing
from core.orders import change_text
from core.store import orders
from core.store.order import Order, key_of
from core.support import cases, support_channel
from core.support.cases import Case, State
from core.support.handoff import NewsFromStaff
from core.wording import changes as words


def propose(tx: Connection, context: Context, order: Order, case: Case) -> list[Outgoing]:
    """It shows both sides, so that a wrong case or order number is seen before the press."""
    customer = support_channel.introduce(context, conversations.load(tx, case.conversation_id))
    text = words.LINK.format(
        order=order.number, case=case.id, customer=customer, summary=change_text.summary(order)
    )
    proposal = LinkOrder(order.number, case.id)
    return confirmations.draft(tx, context, f"link:{order.key}", text, proposal)


@dataclass(frozen=True)
class LinkOrder(Proposal, tag="link_order"):
    order: str  # its number
    case: int

    def carry_out(self, tx: Connection, context: Context) -> Response:
        number, case = self.order, cases.numbered(tx, self.case)
        account_id = case and conversations.load(tx, case.conversation_id).account_id
        if not case or case.state == State.CLOSED or not account_id:
            return reply(words.CONFIRMATION_GONE)
        orders.link(tx, account_id, key_of(number), context.person, context.now)
        inbox.post(
            tx,
            case.conversation_id,
            NewsFromStaff(words.LINKED_FOR_CUSTOMER.format(order=number)),
            context.now,
        )
        linked = words.LINKED.format(order=number)
        if case.thread_id != context.conversation.id:
            cases.tell_staff(tx, context, case, Outgoing(linked))
        return reply(linked)
