"""Finding the customers who have written, for staff."""

import re

from sqlalchemy import Connection, func, select

from core.db.tables.history import turns
from core.db.tables.mailbox import conversations
from core.egypt import phones
from core.mailbox import reach
from core.mailbox.conversations import Conversation, load

_RECENT_TURNS = 2_000


def chat_id(conversation_id: int) -> str:
    """How staff name a customer whose phone they don't know."""
    return f"chat-{conversation_id}"


def find(tx: Connection, phone_or_chat_id: str) -> Conversation | None:
    if chat := re.fullmatch(r"chat-(\d{1,15})", phone_or_chat_id.strip()):
        return _numbered(tx, int(chat[1]))
    hers = reach.chats_of(tx, [phones.mobile(phone_or_chat_id) or ""])
    return load(tx, hers[0].id) if hers else None


def recent(tx: Connection, most: int) -> list[Conversation]:
    last = select(turns).order_by(turns.c.id.desc()).limit(_RECENT_TURNS).subquery()
    ids = tx.scalars(
        select(conversations.c.id)
        .join(last, last.c.conversation_id == conversations.c.id)
        .where(conversations.c.account_id.is_not(None))
        .group_by(conversations.c.id)
        .order_by(func.max(last.c.id).desc())
        .limit(most)
    )
    return [load(tx, conversation_id) for conversation_id in ids.all()]


def other_chats(tx: Connection, chat: Conversation) -> list[Conversation]:
    """The latest of each of the customer's other accounts."""
    hers = reach.chats_of(tx, [chat.phone]) if chat.phone else []
    return [load(tx, each.id) for each in hers if each.account_id != chat.account_id]


def _numbered(tx: Connection, conversation_id: int) -> Conversation | None:
    account_id = tx.scalar(select(conversations.c.account_id).filter_by(id=conversation_id))
    return None if account_id is None else load(tx, conversation_id)
