"""A chat that the shop began, with a phone from which nobody has answered.

The phone may be mistyped, so the chat has no account, and no other notice finds it. It becomes
hers once the platform shows that a message of hers comes from that phone.
"""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from sqlalchemy import Connection, delete, exists, select, update

from core.db.sql import upsert
from core.db.tables.mailbox import conversations as conversations_table
from core.db.tables.mailbox import first_contacts
from core.db.tables.mailbox import outbox as outbox_table
from core.mailbox import conversations, inbox, outbox, window
from core.mailbox.inbox import Event
from core.mailbox.messages import Audience, Incoming, Kind


@dataclass(frozen=True)
class WroteFirst(Event, tag="wrote_first"):
    """What she was sent by her phone, for the chat that she already had without it."""

    texts: tuple[str, ...]


def chat_with(tx: Connection, channel: str, phone: str, now: datetime) -> int:
    row = upsert(tx, first_contacts).values(channel=channel, phone=phone, made_at=now)
    locked = row.on_conflict_do_update(index_elements=["phone", "channel"], set_={"made_at": now})
    chat: int | None = tx.scalar(locked.returning(first_contacts.c.conversation_id))
    if chat is None:
        chat = conversations.start_unheard(tx, channel, phone, Audience.CUSTOMER)
        window.renew(tx, chat, now - timedelta(days=1), now)  # closed by every process's clock
        hers = update(first_contacts).filter_by(channel=channel, phone=phone)
        tx.execute(hers.values(conversation_id=chat))
    return chat


def identify(tx: Connection, channel: str, phone: str, user_id: str) -> None:
    """A status has said whose phone it is, which her own messages may not."""
    hers = update(first_contacts).filter_by(channel=channel, phone=phone, user_id=None)
    tx.execute(hers.values(user_id=user_id))


def claim(tx: Connection, message: Incoming, now: datetime) -> Incoming:
    """If this is her answer, give her the chat, and return the message with her phone."""
    hers = first_contacts.c.user_id == message.sender.id
    if message.phone:
        hers = first_contacts.c.phone == message.phone
    elif answered := message.message_id if message.kind == Kind.PRESS else message.replies_to:
        hers |= exists().where(
            outbox_table.c.conversation_id == first_contacts.c.conversation_id,
            outbox.went_as(answered),
        )
    found = select(first_contacts).filter_by(channel=message.channel).where(hers)
    if not (contact := tx.execute(found.with_for_update()).first()):
        return message
    chat = contact.conversation_id
    tx.execute(delete(first_contacts).filter_by(conversation_id=chat))
    account_id = conversations.register(tx, message.channel, message.sender, contact.phone)
    earlier = conversations.find(tx, message.channel, message.address)
    where = {"address": message.address, "listens_at": None if earlier else message.address}
    began = update(conversations_table).filter_by(id=chat)
    tx.execute(began.values(account_id=account_id, **where))
    if earlier and (sent := outbox.cards(tx, chat, "")):
        inbox.post(tx, earlier, WroteFirst(tuple(card.text for card in sent)), now)
    return replace(message, phone=contact.phone)
