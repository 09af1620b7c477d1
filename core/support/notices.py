"""Saying something in another conversation, in its own order and on its own record."""

from sqlalchemy import Connection

from core.context import Context, Response, reply
from core.mailbox import inbox
from core.mailbox.inbox import Event, Received


def send(tx: Connection, context: Context, conversation_id: int, text: str) -> None:
    inbox.post(tx, conversation_id, Event("notice", text=text), context.now)


def deliver(tx: Connection, context: Context, notice: Received) -> Response:
    return reply(notice.text, "News arrived from the store's staff.")
