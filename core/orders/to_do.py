"""A request that only staff can carry out stays open after its approval, until they say so.

Of a change that the bot made, what is left to them is the refund.
"""

from typing import Any

from sqlalchemy import Connection, Row, select, update

from core.context import Context, Response, reply, send
from core.db.tables.desk import approvals
from core.mailbox import conversations, inbox
from core.mailbox.inbox import Received
from core.mailbox.messages import Button, Outgoing
from core.mailbox.outbox import Rewrite
from core.orders import approval_card, change_text, mailings, recipients
from core.store import changes, orders
from core.store.changes import Change, Other
from core.support import ratings
from core.support.handoff import NewsFromStaff
from core.wording import to_do as words
from core.wording.changes import APPROVERS_ONLY

_CARD = "to_do"  # every message that has the buttons


def with_buttons(text: str, approval_id: int, *, loud: bool = False) -> Outgoing:
    """Apart from the request's card, where a double click on Approve would land on Done."""
    done = Button(words.DONE_BUTTON, "done", str(approval_id))
    call_off = Button(words.CALL_OFF_BUTTON, "call_off", str(approval_id))
    return Outgoing(text, buttons=(done, call_off), card=_CARD, loud=loud)


def still_open(tx: Connection, approval_id: int) -> Row[Any] | None:
    query = select(approvals).filter_by(id=approval_id, to_do=True)
    return tx.execute(query.with_for_update()).first()


def close(tx: Connection, context: Context, pressed: Received) -> Response:
    """Anyone may say that it is done, but only an approver may take the approval back."""
    is_done = pressed.action == "done"
    if not (is_done or context.is_approver):
        return reply(APPROVERS_ONLY)
    approval = still_open(tx, pressed.number)
    if not approval:
        return reply(words.ALREADY_CLOSED)
    order = orders.find(tx, context.viewer, approval.order_key)
    number = order.number if order else approval.order_key
    change = changes.decode(approval.change)

    facts: dict[str, Any] = {}
    if is_done:
        facts, title = {"done_by": context.person, "done_at": context.now}, words.DONE_BY
        news = _done(number, change, change_text.agreed(change))
        ratings.ask_next(tx, context, approval.conversation_id)
        if order and conversations.load(tx, approval.conversation_id).is_staff:
            # She didn't ask the bot, so it is a notice. Staff's own wording wasn't meant for her.
            hers = _done(
                number, change, "" if isinstance(change, Other) else change_text.agreed(change)
            )
            mailings.start(tx, context, recipients.of_orders(tx, [order.key]), hers)
    elif not change.by_staff:  # the change itself stands
        title = words.REFUND_CALLED_OFF_BY
        news = words.REFUND_CALLED_OFF.format(order=number, call_us=context.call_us)
    else:
        facts = {"state": "declined", "decided_by": context.person, "decided_at": context.now}
        title = words.CALLED_OFF_BY
        news = words.CALLED_OFF.format(order=number, call_us=context.call_us)
    tx.execute(update(approvals).filter_by(id=approval.id).values(to_do=False, **facts))
    inbox.post(tx, approval.conversation_id, NewsFromStaff(news), context.now)
    title = title.format(order=number, name=context.sender.name)
    send(tx, context, approval.thread_id, approval_card.retitled(approval, title))
    send(tx, context, approval.thread_id, Rewrite(Outgoing(title, card=_CARD)))
    return Response()


def _done(number: str, change: Change, details: str) -> str:
    wording = words.DONE if change.by_staff else words.REFUNDED
    return wording.format(order=number, agreed=details).strip()
