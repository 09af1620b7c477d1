"""Sending a notice that has fallen due: where she is by now, if she wants it, and not at night."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from core import Json
from core.context import Context, Response, ignored
from core.mailbox import inbox
from core.mailbox.outbox import Receipt, SendOutcome
from core.mailbox.priority import Priority
from core.mailbox.reach import Notice


@dataclass(frozen=True)
class NoticeSent(Receipt, tag="notice_sent"):
    priority = Priority.BULK

    notice: Json


def tell(
    tx: Connection, context: Context, notice: Notice, word: Callable[[], Response]
) -> Response:
    """`word` is called only if the notice is to be said here and now."""
    here, chats = context.conversation, notice.chats_left(tx, context.conversation.id)
    if not chats:
        return ignored("no_chat")
    if chats[0] != here.id:
        inbox.post(tx, chats[0], notice, context.now)
        return ignored("wrote_elsewhere")
    if here.muted or here.stopped_news:
        return ignored("not_wanted")
    if morning := context.store.quiet_until(context.now):
        inbox.post(tx, here.id, notice, context.now, due_at=morning)
        return ignored("night")
    response = word()
    if response.receipt or not chats[1:]:  # one costs a turn, so it needs another chat to try
        return response
    return replace(response, receipt=NoticeSent(notice.encode()))


def try_elsewhere(tx: Connection, context: Context, sent: NoticeSent) -> Response:
    """For an account that has blocked the bot, say. One that may have arrived is not repeated."""
    if sent.outcome == SendOutcome.FAILED:
        notice = Notice.decode(sent.notice).refused(context.conversation.id)
        if chats := notice.chats_left(tx, context.conversation.id):
            inbox.post(tx, chats[0], notice, context.now)
    return Response()
