"""Copying a conversation that Hader really had, which is far quicker than having it again."""

from typing import Any

from sqlalchemy import ColumnElement, Connection, String, Table, cast, insert, select

from core.db.columns import Id
from core.db.tables.history import entries, model_calls, turns
from core.db.tables.mailbox import accounts, conversations, inbox, leases, outbox

# A copy's ids are the original's plus this much a chat, clear of those that the database gives.
_STRIDE = 1_000_000
_IDS = ("id", "account_id", "conversation_id", "turn_id")
_NAMES = ("user_id", "sender_id", "address", "listens_at")


def copy(tx: Connection, original: int, chats: range) -> None:
    """`original` must be older than every copy, so that its ids are small."""
    first = select(cast(chats[0], Id).label("chat")).cte(recursive=True)
    chat = first.union_all(select(first.c.chat + 1).where(first.c.chat < chats[-1])).c.chat

    def copied(table: Table, name: str) -> ColumnElement[Any]:
        column = table.c[name]
        if name in _IDS:
            return column + chat * _STRIDE
        if name in _NAMES:
            return cast(chat, String)
        if name == "key":
            return cast(chat, String) + ":" + column
        return column

    source = tx.execute(select(conversations).filter_by(address=str(original))).one()
    its_turns = tx.scalars(select(turns.c.id).filter_by(conversation_id=source.id)).all()
    its_rows = {
        accounts: accounts.c.id == source.account_id,
        conversations: conversations.c.id == source.id,
        **{table: table.c.conversation_id == source.id for table in (leases, turns, inbox, outbox)},
        **{table: table.c.turn_id.in_(its_turns) for table in (entries, model_calls)},
    }
    if tx.dialect.name == "postgresql":  # checking the foreign keys would take most of the time
        tx.exec_driver_sql("SET LOCAL session_replication_role = replica")
    for table, condition in its_rows.items():
        names = table.c.keys()
        rows = select(*(copied(table, name) for name in names)).join_from(
            chat.table, table, condition
        )
        tx.execute(insert(table).from_select(names, rows))
