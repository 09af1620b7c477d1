"""A reply of staff's, from the customer's conversation: sending it, and saying how that went."""

from sqlalchemy import Connection

from core.agent.transcript import Author
from core.context import Context, Response, ignored, send
from core.mailbox import outbox
from core.mailbox.inbox import Event
from core.mailbox.messages import Outgoing
from core.mailbox.outbox import Mark, SendOutcome, Unmark, Withdraw
from core.mailbox.window import Knocked
from core.support import cases
from core.support.relays import (
    CorrectionSent,
    Relay,
    RelayFile,
    RelaySent,
    RelayWithdrawn,
    Reply,
    ReplyDeleted,
    ReplyEdited,
)
from core.wording import replies as words

_ARRIVED_LATE: dict[SendOutcome | None, str] = {
    SendOutcome.WAITING: words.WAIT_OVER,
    SendOutcome.STALLED: words.STALL_OVER,
}


def pass_on(tx: Connection, context: Context, relay: Relay) -> Response:
    note = "A member of staff wrote the next message."
    if relay.case_id is None:
        note += " It is about a request of the customer's, and staff will read any answer to it."
    return Response(
        [Outgoing(relay.text, markdown=relay.markdown)],
        note=note,
        outcome="relayed",
        author=Author.STAFF,
        receipt=_receipt_for(relay),
    )


def pass_on_file(tx: Connection, context: Context, relay: RelayFile) -> Response:
    return Response(
        note="A member of staff sent the customer a file.",
        outcome="relayed",
        uploads=[relay.file_id],
        receipt=_receipt_for(relay),
    )


def report_delivery(tx: Connection, context: Context, receipt: RelaySent) -> Response:
    """For the whole reply when the outcome of its last part is known, and if any fails later."""
    had_a_mark = receipt.was in (
        SendOutcome.DELIVERED,
        SendOutcome.UNCONFIRMED,
        SendOutcome.STALLED,
    )
    thread_id = _thread_of(tx, receipt)
    has_failed = receipt.outcome in (SendOutcome.FAILED, SendOutcome.STALLED)
    if thread_id and had_a_mark and (receipt.parts or has_failed):
        was_delivered = receipt.was == SendOutcome.DELIVERED
        send(tx, context, thread_id, Unmark(receipt.message_id, was_delivered))
    if receipt.outcome == SendOutcome.STALLED:
        _mark(tx, context, receipt, words.STALLED, delivered=False)
        return Response()
    if had_a_mark and has_failed:
        _mark(tx, context, receipt, words.FAILED_LATER, delivered=False)
        return Response()
    if not receipt.parts:
        return Response()
    if receipt.outcome == SendOutcome.WAITING:
        if thread_id:
            send(tx, context, thread_id, Outgoing(words.WAITING))
        return Response()
    outcomes: list[SendOutcome | None] = [receipt.outcome]
    if receipt.parts > 1:
        outcomes = [each.outcome for each in _sent_for(tx, context, receipt)]
    arrived = outcomes.count(SendOutcome.DELIVERED)
    if arrived >= receipt.parts:
        # A corrected reply had its mark already.
        line = words.EDIT_SENT if isinstance(receipt, CorrectionSent) else ""
        line = _ARRIVED_LATE.get(receipt.was, line)
    elif SendOutcome.UNCONFIRMED in outcomes:
        line = words.MAYBE_DELIVERED
    else:
        line = words.PARTLY_DELIVERED if arrived else words.REFUSED_BY_CHAT
    _mark(tx, context, receipt, line, delivered=arrived >= receipt.parts)
    return Response()


def report_knock(tx: Connection, context: Context, receipt: Knocked) -> Response:
    """Staff were told that she would be asked to answer."""
    if receipt.outcome == SendOutcome.FAILED:
        receipts = (each.receipt for each in outbox.waiting(tx, context.conversation.id))
        threads = {_thread_of(tx, each) for each in receipts if isinstance(each, RelaySent)}
        for thread_id in filter(None, threads):
            send(tx, context, thread_id, Outgoing(words.NOT_KNOCKED))
    return Response()


def give_up(tx: Connection, context: Context, crashed: Event) -> None:
    """Staff must not take an event that was set aside for one that worked."""
    if isinstance(crashed, Reply):
        _mark(tx, context, crashed, words.CRASHED, delivered=False)


def correct(tx: Connection, context: Context, edit: ReplyEdited) -> Response:
    """As a new message in place of the old, since nobody would notice a silent change."""
    sent = _sent_for(tx, context, edit)
    if not sent:  # mending a typo must not send a note that was for colleagues
        assert edit.thread_id is not None
        send(tx, context, edit.thread_id, Outgoing(words.EDIT_NOT_SENT))
        return ignored("never_relayed")
    outdated = [each for each in sent if isinstance(each.body, Outgoing)]
    if not edit.text:  # only its files are left
        return _take_back(tx, context, edit, outdated)
    send(tx, context, context.conversation.id, Withdraw(tuple(each.id for each in outdated)))
    return Response(
        [Outgoing(words.CORRECTION.format(text=edit.text), markdown=True)],
        note="A member of staff corrected an earlier message of theirs with the next one.",
        outcome="relayed",
        author=Author.STAFF,
        receipt=CorrectionSent(edit.case_id, edit.message_id, thread_id=edit.thread_id),
    )


def withdraw(tx: Connection, context: Context, deleted: ReplyDeleted) -> Response:
    sent = _sent_for(tx, context, deleted)
    if not sent:
        return ignored("never_relayed")
    return _take_back(tx, context, deleted, sent)


def report_withdrawal(tx: Connection, context: Context, receipt: RelayWithdrawn) -> Response:
    # A send whose outcome nobody learned may have left a copy, with no id to delete it by.
    in_doubt = any(each.repeats for each in _sent_for(tx, context, receipt))
    gone = receipt.outcome == SendOutcome.DELIVERED and not in_doubt
    assert receipt.thread_id is not None
    line = Outgoing(words.WITHDRAWN if gone else words.NOT_WITHDRAWN)
    send(tx, context, receipt.thread_id, line)
    return Response()


def _take_back(
    tx: Connection, context: Context, reply: Reply, sent: list[outbox.Pending]
) -> Response:
    receipt = RelayWithdrawn(reply.case_id, reply.message_id, thread_id=reply.thread_id)
    body = Withdraw(tuple(each.id for each in sent))
    send(tx, context, context.conversation.id, body, receipt=receipt)
    texts = [each.body.text for each in sent if isinstance(each.body, Outgoing)]
    return Response(note=f"Staff took back a message of theirs, so it no longer holds: {texts}")


def _receipt_for(relay: Reply) -> RelaySent:
    return RelaySent(relay.case_id, relay.message_id, thread_id=relay.thread_id, parts=relay.parts)


def _thread_of(tx: Connection, reply: Reply) -> int | None:
    case = None if reply.thread_id else cases.numbered(tx, reply.case_id or 0)
    return case.thread_id if case else reply.thread_id


def _mark(tx: Connection, context: Context, reply: Reply, line: str, *, delivered: bool) -> None:
    if thread_id := _thread_of(tx, reply):
        if not isinstance(reply, ReplyDeleted | RelayWithdrawn):
            send(tx, context, thread_id, Mark(reply.message_id, delivered))
        if line:
            send(tx, context, thread_id, Outgoing(line))


def _sent_for(tx: Connection, context: Context, reply: Reply) -> list[outbox.Pending]:
    return [
        each
        for each in outbox.with_receipts(tx, context.conversation.id)
        if isinstance(each.receipt, RelaySent) and each.receipt.message_id == reply.message_id
    ]
