"""Staff's replies under a card: passing them on, or marking those that stay among staff."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from sqlalchemy import Connection

from core.context import Context, Response, ignored, send
from core.mailbox import inbox
from core.mailbox.inbox import Event, Received
from core.mailbox.messages import Kind, Outgoing
from core.mailbox.outbox import Mark, Receipt
from core.wording import replies as words

_WRITTEN = (Kind.TEXT, Kind.COMMAND, Kind.UNREADABLE, Kind.BY_APP)


@dataclass(frozen=True)
class Reply:
    """Which message of staff's an event is about."""

    case_id: int | None  # None under an approval's card
    message_id: str
    thread_id: int | None = field(default=None, kw_only=True)  # the first release gave only a case
    # Its words and each file go apart. The last one says how many there were, and the rest say 0.
    parts: int = field(default=1, kw_only=True)


@dataclass(frozen=True)
class Relay(Reply, Event, tag="relay"):
    text: str
    markdown: bool = False


@dataclass(frozen=True)
class RelayFile(Reply, Event, tag="relay_file"):
    file_id: int


@dataclass(frozen=True)
class RelaySent(Reply, Receipt, tag="relay_sent"):
    pass


@dataclass(frozen=True)
class ReplyEdited(Reply, Event, tag="reply_edited"):
    text: str


@dataclass(frozen=True)
class CorrectionSent(RelaySent, tag="correction_sent"):
    pass


@dataclass(frozen=True)
class ReplyDeleted(Reply, Event, tag="reply_deleted"):
    pass


@dataclass(frozen=True)
class RelayWithdrawn(Reply, Receipt, tag="relay_withdrawn"):
    pass


def text_of(reply: Received) -> str:
    """As its writer saw it: their own words, then whatever they forwarded."""
    forwarded = [
        f"{words.FORWARDED.format(author=each.author or words.SOMEONE)}\n{each.text}"
        for each in reply.citations
        if each.text
    ]
    return "\n\n".join(filter(None, (reply.text, *forwarded)))


def own_words(relayed: str) -> str:
    """Of a `text_of`, without what was forwarded."""
    return relayed.partition(words.FORWARDED.partition("{")[0])[0].strip()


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
    """`text` and the reply's files go to the customer. `delivery` marks what came of them."""
    origin, here = (case_id, reply.message_id or ""), context.conversation.id
    relays: list[Relay | RelayFile] = (
        [Relay(*origin, text, markdown=True, thread_id=here)] if text else []
    )
    for file_id in filter(None, (each.file_id for each in reply.attachments)):
        relays.append(RelayFile(*origin, file_id, thread_id=here))
    for relay in relays:
        parts = len(relays) if relay is relays[-1] else 0
        inbox.post(tx, customer_id, replace(relay, parts=parts), context.now)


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
