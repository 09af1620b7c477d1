"""Erasing one customer. Orders stay, as the store's own records."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Connection, delete, select, update

from core import confirmations
from core.confirmations import Proposal
from core.context import Context, Response
from core.db.tables.desk import disclosures
from core.db.tables.mailbox import accounts, conversations, first_contacts, inbox, leases, outbox
from core.db.tables.store import order_changes, order_links
from core.mailbox import conversations as conversation_list
from core.mailbox import customers
from core.mailbox import inbox as incoming
from core.mailbox import outbox as outgoing
from core.mailbox.customers import Account
from core.mailbox.inbox import Event, Received
from core.mailbox.messages import Audience, Outgoing
from core.mailbox.outbox import Receipt
from core.privacy import wiping
from core.support import support_channel, workbooks
from core.wording import customer as words

_CLOCK_SKEW = timedelta(hours=1)  # between processes, with room to spare


@dataclass(frozen=True)
class EraseNow(Event, tag="forget"):
    """The customer has confirmed."""


@dataclass(frozen=True)
class FarewellSent(Receipt, tag="farewell_sent"):
    """Its address was the last thing that we knew of them."""


EVENTS = (EraseNow.tag, FarewellSent.tag)


def propose(tx: Connection, context: Context, _: Received | None = None) -> Response:
    others = _other_accounts(tx, context)
    text = words.FORGET
    if others:
        hers = customers.accounts_with(tx, context.conversation.account_id)
        named = [
            words.ACCOUNT.format(
                name=support_channel.name_of(a.name), channel=context.title_of(a.channel)
            )
            for a in hers
        ]
        text = "\n".join([text, "", words.ALL_ACCOUNTS, *named])
    proposal = ForgetMe(tuple(account.id for account in others))
    return Response(confirmations.draft(tx, context, "forget", text, proposal))


@dataclass(frozen=True)
class ForgetMe(Proposal, tag="forget"):
    others: tuple[int, ...] = ()  # her other accounts, which the confirmation named

    def carry_out(self, tx: Connection, context: Context) -> Response:
        """In a turn of its own, since this one still has to be written down."""
        if any(account.id not in self.others for account in _other_accounts(tx, context)):
            return propose(tx, context)
        incoming.post(tx, context.conversation.id, EraseNow(), context.now)
        return Response()


def on_event(tx: Connection, context: Context, event: Event) -> None:
    """Erase the customer, this turn included, and tell them. Then erase that farewell too."""
    here = context.conversation
    if isinstance(event, FarewellSent):
        _delete_conversations(tx, [here.id], context.now)
        return
    assert here.account_id is not None
    if here.phone:
        erase_phone(tx, here.phone, context.now)
    erase(tx, here.account_id, context.now)  # it may have no phone, or have just lost it
    farewell = conversation_list.start_unheard(tx, here.channel, here.address, Audience.CUSTOMER)
    done = Outgoing(words.FORGOTTEN, contact_button="hide")
    outgoing.add(tx, farewell, done, context.now, receipt=FarewellSent())


def erase_phone(tx: Connection, phone: str, now: datetime) -> int:
    """Erase every account that verified this phone, and say how many there were.

    It is one transaction, so a crash leaves all of her or nothing.
    """
    hers = select(accounts.c.id).filter_by(phone=phone).order_by(accounts.c.id)
    # Every lease before any account, which is the order in which her turns lock them.
    chats = select(conversations.c.id).where(conversations.c.account_id.in_(hers))
    wiping.interrupt(tx, tx.scalars(chats).all(), inbox)
    unanswered = erase_unanswered(tx, first_contacts.c.phone == phone, now)
    workbooks.withdraw_naming(tx, phone, now)
    account_ids = tx.scalars(hers.with_for_update()).all()
    for account_id in account_ids:
        erase(tx, account_id, now)
    return len(account_ids) + unanswered


def erase_unanswered(tx: Connection, which: ColumnElement[bool], now: datetime) -> int:
    """These chats that the shop began, which have no account."""
    gone = delete(first_contacts).where(which).returning(first_contacts.c.conversation_id)
    chats = list(tx.scalars(gone))
    _delete_conversations(tx, chats, now)
    return len(chats)


def erase(tx: Connection, account_id: int, now: datetime) -> None:
    theirs = select(conversations.c.id).filter_by(account_id=account_id)
    wiping.interrupt(tx, tx.scalars(theirs).all(), inbox)
    account = tx.execute(select(accounts).filter_by(id=account_id).with_for_update()).first()
    if account is None:
        return
    wiping.take_back(tx, disclosures.c.account_id == account_id, now, until=now + _CLOCK_SKEW)
    _delete_conversations(tx, list(tx.scalars(theirs.with_for_update())), now)
    _unsign_changes(tx, f"{account.channel}:{account.user_id}")
    tx.execute(delete(order_links).filter_by(account_id=account_id))
    customers.remember_stop(tx, account)
    tx.execute(delete(accounts).filter_by(id=account_id))
    if account.muted:  # or erasure would be a way out of it
        who = {"channel": account.channel, "user_id": account.user_id, "name": ""}
        kept = {"muted": True, "muted_phone": customers.muted_phone(account)}
        tx.execute(accounts.insert().values(who | kept))


def _other_accounts(tx: Connection, context: Context) -> list[Account]:
    this = context.conversation.account_id
    return [account for account in customers.accounts_with(tx, this) if account.id != this]


def _delete_conversations(tx: Connection, ids: list[int], now: datetime) -> None:
    tx.execute(delete(leases).where(leases.c.conversation_id.in_(ids)))
    wiping.wipe_history(tx, ids, now)
    tx.execute(delete(outbox).where(outbox.c.conversation_id.in_(ids)))
    tx.execute(delete(conversations).where(conversations.c.id.in_(ids)))


def _unsign_changes(tx: Connection, person: str) -> None:
    """What happened to an order stays on record, without who asked or their words."""
    for row in tx.execute(select(order_changes).filter_by(asked_by=person)).all():
        change = {k: "" if k in ("reason", "details") else v for k, v in row.change.items()}
        tx.execute(update(order_changes).filter_by(id=row.id).values(asked_by="", change=change))
