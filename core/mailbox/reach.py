"""Where to tell a customer something: in one chat, the one where she last wrote."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any, Self

from sqlalchemy import Connection, Row, func, select

from core.db.tables.history import turns
from core.db.tables.mailbox import accounts, conversations
from core.mailbox.customers import REHEARSAL
from core.mailbox.inbox import Event
from core.mailbox.messages import Kind
from core.mailbox.priority import Priority

Chat = Row[Any]  # a conversation's `id`, with its account's facts

_LAST_WROTE = (
    select(turns.c.id)
    .where(turns.c.conversation_id == conversations.c.id, turns.c.kind != Kind.EVENT)
    .order_by(turns.c.number.desc())
    .limit(1)
    .scalar_subquery()
)
_CHATS = (
    select(*conversations.c["id", "account_id"], *accounts.c["phone", "muted", "stopped_news"])
    .join_from(accounts, conversations)
    .order_by(
        accounts.c.channel == REHEARSAL,
        func.coalesce(_LAST_WROTE, 0).desc(),
        conversations.c.id.desc(),
    )
)


@dataclass(frozen=True, kw_only=True)
class Notice(Event):
    """Something that a customer hears once, unasked. It follows her until it is sent."""

    priority = Priority.BULK

    phone: str | None = None  # without one, it is for the chat that it was posted to alone
    refused_in: tuple[int, ...] = ()

    def refused(self, chat_id: int) -> Self:
        return replace(self, refused_in=(*self.refused_in, chat_id))

    def chats_left(self, tx: Connection, here: int) -> list[int]:
        """Where it can still be told, best first."""
        hers = [chat.id for chat in chats_of(tx, [self.phone])] if self.phone else [here]
        return [chat for chat in hers if chat not in self.refused_in]


def where_to_tell(tx: Connection, phones: Collection[str]) -> dict[str, int]:
    """The chat to post a `Notice` to, for each of these phones that somebody has verified."""
    return {chat.phone: chat.id for chat in reversed(chats_of(tx, phones))}


def heard_from(tx: Connection, phones: Collection[str]) -> set[str]:
    """Those of these phones that have a chat, leaving out the owner's rehearsals."""
    theirs = select(accounts.c.phone).join(conversations).where(accounts.c.phone.in_(phones))
    return set(tx.scalars(theirs.where(accounts.c.channel != REHEARSAL)))


def chats_of(
    tx: Connection, phones: Collection[str], account_ids: Collection[int] = ()
) -> list[Chat]:
    """One for each of these customers' accounts, and of these others. The latest is first."""
    theirs = _CHATS.where(accounts.c.phone.in_(phones) | accounts.c.id.in_(account_ids))
    latest: dict[int, Chat] = {}
    for chat in tx.execute(theirs):
        latest.setdefault(chat.account_id, chat)
    return list(latest.values())
