"""A change that has been agreed, on its way to the live store."""

from dataclasses import dataclass

from pydantic import TypeAdapter
from sqlalchemy import Connection

from core.context import Context
from core.mailbox import inbox
from core.mailbox.inbox import Event
from core.mailbox.messages import Sender
from core.store.changes import Cancel, NewAddress
from core.store.orders import Order


@dataclass(frozen=True)
class LiveChange:
    order: Order  # as it was when the change was agreed
    change: Cancel | NewAddress
    asker: Sender
    approved_by: str | None
    approval_id: int | None = None


_LIVE_CHANGE = TypeAdapter(LiveChange)


def start(tx: Connection, context: Context, conversation_id: int, agreed: LiveChange) -> None:
    """It takes a turn of the asker's, since no transaction stays open across a network call."""
    event = Event("write_back", text=_LIVE_CHANGE.dump_json(agreed).decode())
    inbox.post(tx, conversation_id, event, context.now)


def decode(text: str) -> LiveChange:
    return _LIVE_CHANGE.validate_json(text)
