"""Letting a customer see an order that was made with another phone, on staff's word."""

from typing import Any

from sqlalchemy import Connection

from core import confirmations
from core.context import Context, Response, reply
from core.mailbox import conversations
from core.mailbox.messages import Outgoing
from core.orders import change_text
from core.store import orders
from core.store.orders import Order
from core.support import cases, notices, support_channel
from core.support.cases import Case, State
from core.wording import changes as words


def propose(tx: Connection, context: Context, order: Order, case: Case) -> list[Outgoing]:
    """It shows both sides, so that a wrong case or order number is seen before the press."""
    customer = support_channel.introduce(conversations.load(tx, case.conversation_id))
    text = words.LINK.format(
        order=order.number, case=case.id, customer=customer, summary=change_text.summary(order)
    )
    proposal = {"action": "link_order", "order": order.number, "case": case.id}
    return confirmations.make(tx, context, f"link:{order.key}", text, proposal)


def confirm(tx: Connection, context: Context, proposal: Any) -> Response:
    number, case = proposal["order"], cases.numbered(tx, proposal["case"])
    account_id = case and conversations.load(tx, case.conversation_id).account_id
    if not case or case.state == State.CLOSED or not account_id:
        return reply(words.CONFIRMATION_GONE)
    orders.link(tx, account_id, orders.key_of(number), context.person, context.now)
    notices.send(tx, context, case.conversation_id, words.LINKED_FOR_CUSTOMER.format(order=number))
    linked = words.LINKED.format(order=number)
    if case.thread_id != context.conversation.id:
        cases.tell_staff(tx, context, case, Outgoing(linked))
    return reply(linked)
