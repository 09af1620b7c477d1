"""Staff's replies under a card: passing them to the customer, and marking what became of each."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from sqlalchemy import Connection

from core.agent.transcript import Author
from core.context import Context, Response, ignored, send
from core.mailbox import inbox, outbox
from core.mailbox.inbox import Event, Received
from core.mailbox.messages import Kind, Outgoing
from core.mailbox.outbox import Mark, Receipt, SendOutcome, Withdraw
from core.support import cases
from core.wording import replies as words

_WRITTEN = (Kind.TEXT, Kind.COMMAND, Kind.UNREADABLE)


@dataclass(frozen=True)
class _Reply:
    """Which message of staff's an event is about."""

    case_id: int | None  # None under an approval's card
    message_id: str
    thread_id: int | None = field(default=None, kw_only=True)  # the first release gave only a case


@dataclass(frozen=True)
class Relay(_Reply, Event, tag="relay"):
    text: str
    markdown: bool = False


@dataclass(frozen=True)
class RelayFile(_Reply, Event, tag="relay_file"):
    file_id: int


@dataclass(frozen=True)
class RelaySent(_Reply, Receipt, tag="relay_sent"):
    pass


@dataclass(frozen=True)
class ReplyEdited(_Reply, Event, tag="reply_edited"):
    text: str


@dataclass(frozen=True)
class CorrectionSent(RelaySent, tag="correction_sent"):
    pass


@dataclass(frozen=True)
class ReplyDeleted(_Reply, Event, tag="reply_deleted"):
    pass


@dataclass(frozen=True)
class RelayWithdrawn(_Reply, Receipt, tag="relay_withdrawn"):
    pass


# In the card's thread.


def text_of(reply: Received) -> str:
    """As its writer saw it: their own words, then whatever they forwarded."""
    forwarded = [
        f"{words.FORWARDED.format(author=each.author or words.SOMEONE)}\n{each.text}"
        for each in reply.citations
        if each.text
    ]
    return "\n\n".join(filter(None, (reply.text, *forwarded)))


def obstacle(reply: Received) -> str:
    """Why the reply can't go whole, if it can't. Half of one could mislead, so none goes."""
    for attached in reply.attachments:
        if not attached.file_id:
            why = words.FILE_TROUBLE.get(attached.problem, words.FILE_TROUBLE["broken"])
            return why.format(name=attached.name)
    return words.NOTHING_TO_SEND if reply.kind == Kind.UNREADABLE else ""


def pass_to_customer(
    tx: Connection,
    context: Context,
    reply: Received,
    text: str,
    customer_id: int,
    case_id: int | None = None,
) -> None:
    """`text` and the reply's files go to the customer. Their fate comes to `report_delivery`."""
    origin, here = (case_id, reply.message_id or ""), context.conversation.id
    relays: list[Event] = [Relay(*origin, text, markdown=True, thread_id=here)] if text else []
    for file_id in filter(None, (each.file_id for each in reply.attachments)):
        relays.append(RelayFile(*origin, file_id, thread_id=here))
    for relay in relays:
        inbox.post(tx, customer_id, relay, context.now)


def mark_unsent(
    tx: Connection, context: Context, written: Sequence[Received], response: Response
) -> Response:
    """Ends every turn under a card, so that no way out of one leaves a reply unmarked."""
    replies = [each for each in written if each.kind in _WRITTEN]
    if not replies or response.outcome == "relayed":
        return response
    for each in replies:
        send(tx, context, context.conversation.id, Mark(each.message_id or "", False))
    why = [Outgoing(words.FOR_THE_BOT)] if replies[0].addressed else []
    return replace(response, say=[*response.say, *why])


def amend(
    tx: Connection, context: Context, change: Received, customer_id: int, case_id: int | None = None
) -> Response:
    """An edit or a deletion. Only the customer's conversation knows if the reply went there."""
    origin, here = (case_id, change.message_id or ""), context.conversation.id
    news: Event = ReplyDeleted(*origin, thread_id=here)
    if change.kind == Kind.EDIT:
        news = ReplyEdited(*origin, text_of(change), thread_id=here)
    inbox.post(tx, customer_id, news, context.now)
    return ignored("amended")


# In the customer's conversation.


def pass_on(tx: Connection, context: Context, relay: Relay) -> Response:
    note = "A member of staff wrote the next message."
    if relay.case_id is None:
        note += " It is about a request of the customer's, and staff will read any answer to it."
    return Response(
        [Outgoing(relay.text, markdown=relay.markdown)],
        note=note,
        outcome="relayed",
        author=Author.STAFF,
        receipt=RelaySent(relay.case_id, relay.message_id, thread_id=relay.thread_id),
    )


def pass_on_file(tx: Connection, context: Context, relay: RelayFile) -> Response:
    return Response(
        note="A member of staff sent the customer a file.",
        outcome="relayed",
        uploads=[relay.file_id],
        receipt=RelaySent(relay.case_id, relay.message_id, thread_id=relay.thread_id),
    )


def report_delivery(tx: Connection, context: Context, receipt: RelaySent) -> Response:
    case = None if receipt.thread_id else cases.numbered(tx, receipt.case_id or 0)
    if thread_id := case.thread_id if case else receipt.thread_id:
        delivered = receipt.outcome == SendOutcome.DELIVERED
        send(tx, context, thread_id, Mark(receipt.message_id, delivered))
        if delivered and isinstance(receipt, CorrectionSent):  # the reply had its mark already
            send(tx, context, thread_id, Outgoing(words.EDIT_SENT))
        if not delivered:
            failed = receipt.outcome == SendOutcome.FAILED
            why = words.REFUSED_BY_CHAT if failed else words.MAYBE_DELIVERED
            send(tx, context, thread_id, Outgoing(why))
    return Response()


def correct(tx: Connection, context: Context, edit: ReplyEdited) -> Response:
    """As a new message in place of the old, since nobody would notice a silent change."""
    sent = _sent_for(tx, context, edit)
    if not sent:  # mending a typo must not send a note that was for colleagues
        assert edit.thread_id is not None
        send(tx, context, edit.thread_id, Outgoing(words.EDIT_NOT_SENT))
        return ignored("never_relayed")
    outdated = tuple(each.id for each in sent if isinstance(each.body, Outgoing))
    send(tx, context, context.conversation.id, Withdraw(outdated))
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
    receipt = RelayWithdrawn(deleted.case_id, deleted.message_id, thread_id=deleted.thread_id)
    body = Withdraw(tuple(each.id for each in sent))
    send(tx, context, context.conversation.id, body, receipt=receipt)
    texts = [each.body.text for each in sent if isinstance(each.body, Outgoing)]
    return Response(note=f"Staff took back a message of theirs, so it no longer holds: {texts}")


def report_withdrawal(tx: Connection, context: Context, receipt: RelayWithdrawn) -> Response:
    # A send whose outcome nobody learned may have left a copy, with no id to delete it by.
    in_doubt = any(each.repeats for each in _sent_for(tx, context, receipt))
    gone = receipt.outcome == SendOutcome.DELIVERED and not in_doubt
    assert receipt.thread_id is not None
    line = Outgoing(words.WITHDRAWN if gone else words.NOT_WITHDRAWN)
    send(tx, context, receipt.thread_id, line)
    return Response()


def _sent_for(tx: Connection, context: Context, reply: _Reply) -> list[outbox.Pending]:
    return [
        each
        for each in outbox.with_receipts(tx, context.conversation.id)
        if isinstance(each.receipt, RelaySent) and each.receipt.message_id == reply.message_id
    ]
