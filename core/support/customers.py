"""Finding the customers who have written, for staff."""

import re

from sqlalchemy import Connection, func, select

from core.db.tables.history import turns
from core.db.tables.mailbox import accounts, conversations
from core.egypt import phones
from core.mailbox.conversations import Conversation, load

_RECENT_TURNS = 2_000


def chat_id(conversation_id: int) -> str:
    """How staff name a customer whose phone they don't know."""
    return f"chat-{conversation_id}"


def find(tx: Connection, phone_or_chat_id: str) -> Conversation | None:
    if chat := re.fullmatch(r"chat-(\d{1,15})", phone_or_chat_id.strip()):
        return _numbered(tx, int(chat[1]))
    return _latest_with_phone(tx, phones.mobile(phone_or_chat_id) or "")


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


def _latest_with_phone(tx: Connection, phone: str) -> Conversation | None:
    """Several accounts can verify one phone, and one account can have several conversations."""
    conversation_id = tx.scalar(
        select(turns.c.conversation_id)
        .join_from(turns, conversations)
        .join_from(conversations, accounts)
        .where(accounts.c.phone == phone)
        .order_by(turns.c.id.desc())
        .limit(1)
    )
    return None if conversation_id is None else load(tx, conversation_id)


def _numbered(tx: Connection, conversation_id: int) -> Conversation | None:
    account_id = tx.scalar(select(conversations.c.account_id).filter_by(id=conversation_id))
    return None if account_id is None else load(tx, conversation_id)
