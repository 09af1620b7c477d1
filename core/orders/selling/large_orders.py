"""An unusually large order waits for an approver, as a request like any other.

It has no number and holds no stock until then.
"""

from dataclasses import dataclass

from pydantic import TypeAdapter
from sqlalchemy import Connection, select

from core.context import Context, Response, reply
from core.db.tables.desk import approvals as requests
from core.egypt.money import as_number
from core.mailbox import inbox
from core.mailbox.inbox import Event, Received
from core.mailbox.messages import Outgoing, Quote, Sender
from core.orders import approvals
from core.orders.selling import sale_text
from core.store.changes import NotAllowed
from core.store.sales import Sale
from core.wording import changes
from core.wording import placing as words

_KIND = "purchase"  # stored where other requests have their change's kind
_SALE = TypeAdapter(Sale)


@dataclass(frozen=True)
class SaleApproved(Event, tag="sale_approved"):
    """To be checked again and placed, in a turn of the asker's."""

    sale: Sale
    asker: Sender
    approval_id: int


def must_wait(context: Context, sale: Sale) -> bool:
    return sale.basket.total > context.store.selling.staff_approve_above and not context.is_approver


def check(tx: Connection, context: Context, sale: Sale) -> None:
    """Raises `NotAllowed`. One waits at a time, or a buyer could fill the channel."""
    if not context.desk.support_channel:
        raise NotAllowed(changes.NOBODY_TO_ASK.format(call_us=context.call_us))
    waiting = tx.scalars(select(requests.c.change).filter_by(state="waiting")).all()
    if any(each["kind"] == _KIND and each["sale"]["phone"] == sale.phone for each in waiting):
        raise NotAllowed(words.ALREADY_WAITING)


def ask(tx: Connection, context: Context, sale: Sale) -> Response:
    name = words.UNNUMBERED.format(amount=as_number(sale.basket.total))
    why = words.LARGE.format(amount=as_number(context.store.selling.staff_approve_above))
    quotes = (
        Quote(changes.THE_REQUEST, words.REQUEST.format(order=name)),
        approvals.asker(context),
        Quote(changes.THE_ORDER, sale_text.summary(sale)),
    )
    card = Outgoing(f"{changes.APPROVAL_TITLE}\n{why}", quotes=quotes, card="approval")
    asked = {"kind": _KIND, "sale": _SALE.dump_python(sale, mode="json")}
    approvals.post(tx, context, name, name, asked, card)
    sent = changes.STAFF_REQUESTED if context.is_staff else words.SENT_TO_STAFF
    return reply(sent.format(order=name))


def decide(tx: Connection, context: Context, pressed: Received) -> Response:
    """The buttons are those of every request, so any other kind is passed on."""
    approval = approvals.waiting(tx, pressed.number)
    if not (approval and approval.change["kind"] == _KIND and context.is_approver):
        return approvals.decide(tx, context, pressed)
    if pressed.action == "decline":
        approvals.decline(tx, context, approval, approval.order_key)
        return Response()
    title = changes.APPROVED_BY.format(name=context.sender.name)
    approvals.end(tx, context, approval, "approved", title, news="")
    sale = _SALE.validate_python(approval.change["sale"])
    agreed = SaleApproved(sale, approvals.who_asked(approval), approval.id)
    inbox.post(tx, approval.conversation_id, agreed, context.now)
    return Response()
