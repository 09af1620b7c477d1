"""A customer's messages and files, as staff are shown them."""

from collections.abc import Sequence

from sqlalchemy import Connection

from core.egypt import phones
from core.mailbox import outbox
from core.mailbox.conversations import Conversation
from core.mailbox.inbox import Received
from core.mailbox.messages import Body, Kind, Outgoing, Quote
from core.mailbox.outbox import FetchFile
from core.wording import cases as words
from core.wording.content import CONTACT, file_label


def copy_of(
    tx: Connection, customer: Conversation, heard: Sequence[Received], answers: Sequence[Quote] = ()
) -> list[Body]:
    """One post with all the words, and then each file."""
    quotes = [quote for message in heard for quote in _quotes(tx, customer, message)]
    quotes += answers
    files = [
        FetchFile(customer.channel, each, each.file_id)
        for message in heard
        for each in message.attachments
    ]
    return [Outgoing(words.COPY, quotes=tuple(quotes)), *files] if quotes else []


def _quotes(tx: Connection, customer: Conversation, message: Received) -> list[Quote]:
    """What she cites stands apart from what she says."""
    quotes = [Quote(each.label, each.text) for each in message.citations]
    labels = []
    for file in message.attachments:
        label = f"{file_label(file.kind, file.name)} {file.heard}".strip()
        if not file.cited:
            labels.append(label)
        elif message.citations[-1].kind == "forward":
            quotes[-1] = Quote(quotes[-1].author, f"{quotes[-1].text}\n{label}".strip())
    if own := "\n".join([*labels, _said(tx, customer, message)]).strip():
        quotes.append(Quote(words.AUTHORS["person"], own))
    return quotes


def _said(tx: Connection, customer: Conversation, message: Received) -> str:
    match message.kind:
        case Kind.EDIT:
            return f"{words.EDITED} {message.text}"
        case Kind.COMMAND:
            return f"/{message.action} {message.value}"
        case Kind.PRESS:
            label = outbox.label_of(tx, customer.id, message)
            return words.PRESSED.format(label=label) if label else words.PRESSED_OLD
        case Kind.CONTACT:
            phone = phones.mobile(message.value) or message.value
            return words.SHARED_PHONE.format(phone=phones.dialled(phone))
        case Kind.FOREIGN_CONTACT:
            return message.text or CONTACT
        case Kind.UNREADABLE:
            return message.text or words.UNREADABLE
    return message.text
