"""Finding the customers who have written, for staff."""

import re
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, Text, cast, func, select

from core.db.tables.history import turns
from core.db.tables.mailbox import accounts, conversations
from core.egypt import phones
from core.mailbox import reach
from core.mailbox.conversations import Conversation, load
from core.mailbox.customers import REHEARSAL
from core.store import settings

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


def is_customer_chat(tx: Connection, chat_id: ColumnElement[int]) -> ColumnElement[bool]:
    """Only a customer's private chat has an account: staff and groups have none."""
    return _account_of(tx, chat_id).scalar_subquery().is_not(None)


def customer_of(tx: Connection, chat_id: ColumnElement[int]) -> ColumnElement[str]:
    """One name for all the accounts that proved a phone. Null if the chat is no customer's."""
    name = func.coalesce(accounts.c.phone, "#" + cast(accounts.c.id, Text))
    return _account_of(tx, chat_id).join(accounts).with_only_columns(name).scalar_subquery()


def _account_of(tx: Connection, chat_id: ColumnElement[int]) -> Select[Any]:
    # Given a join instead, PostgreSQL reads every chat there has ever been, for each day.
    account = select(conversations.c.account_id).where(conversations.c.id == chat_id)
    # The owner's trials would skew a real store's figures, but they are all that the sample has.
    if settings.get(tx, "contents") != "sample":
        account = account.where(conversations.c.channel != REHEARSAL)
    return account
