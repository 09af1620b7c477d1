"""A person's message, with all that its arrival changes besides the inbox."""

from dataclasses import replace
from datetime import datetime

from sqlalchemy import Connection

from core.mailbox import conversations, first_contact, inbox, outbox, window
from core.mailbox.allowance import Limits
from core.mailbox.messages import Attachment, Citation, Incoming, Outgoing
from core.mailbox.outbox import SendOutcome
from core.wording.content import file_label


def accept(tx: Connection, message: Incoming, now: datetime, limits: Limits) -> None:
    if message.window:  # only a form can begin a chat
        message = first_contact.claim(tx, message, now)
    if message.replies_to:
        message = _with_what_it_answers(tx, message, message.replies_to)
    conversation_id = inbox.accept(tx, message, now, limits)
    if conversation_id and message.window:
        _drop_unwanted(tx, conversation_id, message, now)
        written_at = min(message.written_at or now, now)
        window.renew(tx, conversation_id, written_at + message.window, now)


def _drop_unwanted(tx: Connection, here: int, message: Incoming, now: datetime) -> None:
    """Her message lets out what waited before its turn begins, even if it says to stop."""
    if not (notices := window.notices_waiting(tx, here)):
        return
    chat = conversations.load(tx, here)
    if message.action == "stop" or chat.stopped_news or chat.muted:
        for notice in notices:
            outbox.settle(tx, notice, SendOutcome.FAILED, now, cause="she wants no notices")


def _with_what_it_answers(tx: Connection, message: Incoming, original_id: str) -> Incoming:
    """Only this conversation is searched, and what it no longer holds is left out."""
    here = conversations.find(tx, message.channel, message.address)
    if here is None:
        return message
    photos: list[Attachment] = []
    if (ours := outbox.shown_as(tx, here, original_id)) is not None:
        text = ours.text if isinstance(ours, Outgoing) else file_label("document", "")
        citation = Citation("reply", "", text, "store")
    elif versions := inbox.versions_of(tx, here, original_id):
        files = [file for version in versions for file in version.attachments]
        labels = (file_label(file.kind, file.name) for file in files)
        citation = Citation("reply", "", " ".join([*labels, versions[-1].words]).strip(), "sender")
        images = (file for file in files if file.kind == "image")
        photos = [Attachment("image", file.reference, file.name, cited=True) for file in images]
    else:
        return message
    attachments = (*photos, *message.attachments)
    return replace(message, citations=(citation, *message.citations), attachments=attachments)
