"""A request, from its thread in the support channel.

Staff talk freely under the card, so a reply goes to the customer only on its writer's press.
"""

from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, Row

from core.context import Context, Response, ignored, reply, send
from core.mailbox import conversations, inbox
from core.mailbox.inbox import Received
from core.mailbox.messages import Button, Kind, Outgoing
from core.mailbox.outbox import Rewrite, SendOutcome, Unmark
from core.orders import approvals, to_do
from core.orders.approvals import ApprovalPosted, ApprovalWaiting
from core.store import orders
from core.store.changes import decode
from core.support import relays, support_channel
from core.wording import changes, replies
from core.wording.to_do import REFUND_STILL_OWED, STILL_OPEN


def overhear(tx: Connection, context: Context, message: Received) -> Response:
    """A reply that doesn't mention the bot."""
    approval = approvals.of_thread(tx, context.conversation.id)
    assert approval is not None
    message_id = message.message_id or ""
    was_unsent = message_id in (approval.unsent_replies or {})
    if was_unsent:
        _close_offer(tx, context, approval, message_id, replies.CHANGED_SINCE)
    if message.kind == Kind.DELETE or (message.kind == Kind.EDIT and not was_unsent):
        return relays.amend(tx, context, message, approval.conversation_id)
    if why := relays.obstacle(message):
        return ignored("internal", why)

    by_customer = not conversations.load(tx, approval.conversation_id).is_staff
    buttons = [Button(replies.SEND_BUTTON, "send_reply", message_id)] if by_customer else []
    if approval.state == "waiting" and context.is_approver:
        buttons.append(Button(replies.REASON_BUTTON, "give_reason", message_id))
    unsent = (approval.unsent_replies or {}) | {message_id: context.turn_id}
    approvals.note(tx, approval, unsent_replies=unsent)
    why = replies.UNDER_REQUEST if by_customer else replies.ASKED_BY_STAFF
    offer = Outgoing(why, buttons=tuple(buttons), card=_offer_for(message_id))
    return Response([offer], outcome="ignored", cause="internal")


def send_reply(tx: Connection, context: Context, pressed: Received) -> Response:
    """As it is, or as the reason for declining."""
    approval = approvals.of_thread(tx, context.conversation.id)
    turn_id = approval and (approval.unsent_replies or {}).get(pressed.value)
    if not approval or not turn_id:
        return ignored("already_pressed")
    written = next(iter(inbox.taken_by(tx, turn_id)), None)
    if written is None:  # it has outlived what the store keeps
        return reply(replies.NOTHING_TO_SEND)
    if written.sender.id != context.sender.id:
        return reply(replies.WRITER_ONLY)

    files = inbox.attached_to(tx, approval.thread_id, pressed.value)
    written = replace(written, attachments=files)
    text, line = relays.text_of(written), replies.SENT_ON
    if pressed.action == "send_reply":
        approvals.note(tx, approval, questioned_at=context.now)
    elif not context.is_approver:
        return reply(changes.APPROVERS_ONLY)
    elif approval.state != "waiting":
        return reply(changes.ALREADY_DECIDED)
    else:
        order = orders.find(tx, context.viewer, approval.order_key)
        approvals.decline(tx, context, approval, order.number if order else approval.order_key)
        # Apart from the decision, which must outlast an edit or a deletion of the reason.
        text = text and replies.AS_REASON.format(text=text)
        line = replies.SENT_AS_REASON
    _close_offer(tx, context, approval, pressed.value, line.format(name=context.sender.name))
    send(tx, context, approval.thread_id, Unmark(pressed.value))
    relays.pass_to_customer(tx, context, written, text, approval.conversation_id)
    return Response(outcome="relayed")


def posted(tx: Connection, context: Context, receipt: ApprovalPosted) -> Response:
    if receipt.outcome != SendOutcome.DELIVERED:
        abandon(tx, context)
    return Response()


def abandon(tx: Connection, context: Context) -> None:
    """A request whose card staff may not see might wait for ever, so its asker is told."""
    approval = approvals.of_thread(tx, context.conversation.id)
    if approval and approval.state == "waiting":
        news = changes.NOBODY_TO_ASK.format(call_us=context.call_us)
        approvals.end(tx, context, approval, "lapsed", changes.NEVER_SEEN, news)


def nudge(tx: Connection, context: Context, timer: ApprovalWaiting) -> Response:
    request, order = timer.approval_id, timer.order_number
    if approvals.waiting(tx, request):
        line = Outgoing(changes.STILL_WAITING.format(order=order), loud=True)
    elif approval := to_do.still_open(tx, request):
        wording = STILL_OPEN if decode(approval.change).by_staff else REFUND_STILL_OWED
        line = to_do.with_buttons(wording.format(order=order), request, loud=True)
    else:
        return ignored("already_decided")
    support_channel.nudge_later(tx, context, context.conversation.id, timer, again=True)
    return Response([line])


def _offer_for(message_id: str) -> str:
    return f"reply:{message_id}"


def _close_offer(
    tx: Connection, context: Context, approval: Row[Any], message_id: str, line: str
) -> None:
    others = {key: turn for key, turn in approval.unsent_replies.items() if key != message_id}
    approvals.note(tx, approval, unsent_replies=others)
    without_buttons = Outgoing(line, card=_offer_for(message_id))
    send(tx, context, approval.thread_id, Rewrite(without_buttons))
