"""Acting on what a platform tells us that no person wrote."""

from datetime import datetime

from sqlalchemy import Connection, select, update

from core.context import Desk
from core.db.tables.desk import reminders
from core.db.tables.mailbox import accounts
from core.db.tables.mailbox import conversations as conversations_table
from core.db.tables.store import order_changes
from core.egypt import cairo
from core.mailbox import customers, first_contact, statuses
from core.mailbox.news import Fault, News, Renumbered, Status
from core.support import support_channel


def take(tx: Connection, desk: Desk, news: News, now: datetime) -> None:
    match news:
        case Status():
            if news.phone and news.user_id:
                first_contact.identify(tx, news.channel, news.phone, news.user_id)
            statuses.take(tx, news, now)
        case Renumbered():
            _follow(tx, news)
        case Fault(subject, text, daily):
            kind = f"{cairo.local(now).date()} {text}" if daily else text
            alert = support_channel.Alert(kind, text) if text else None
            support_channel.alert_on_change(tx, desk, subject, alert, now)


def _follow(tx: Connection, news: Renumbered) -> None:
    """She keeps her chat, but not her old phone, which may soon be a stranger's."""
    here = select(*accounts.c["id", "user_id"]).filter_by(channel=news.channel)
    known_by = {"user_id": news.old_id} if news.old_id else {"phone": news.old_phone}
    for account_id, old_id in tx.execute(here.filter_by(**known_by)).all():
        customers.lose_phone(tx, news.channel, old_id)
        # If she has already written under her new id, that chat is the one to go on.
        if news.new_id and not tx.execute(here.filter_by(user_id=news.new_id)).first():
            _rename(tx, news.channel, old_id, news.new_id)
            if news.new_phone:
                customers.prove_phone(tx, account_id, news.new_phone)


def _rename(tx: Connection, channel: str, old_id: str, new_id: str) -> None:
    """Give an account and its chat an id that nobody has yet."""
    chat = update(conversations_table).filter_by(channel=channel, listens_at=old_id)
    tx.execute(chat.values(address=new_id, listens_at=new_id))
    tx.execute(update(accounts).filter_by(channel=channel, user_id=old_id).values(user_id=new_id))
    for person in (reminders.c.owner, order_changes.c.asked_by):
        hers = update(person.table).where(person == f"{channel}:{old_id}")
        tx.execute(hers.values({person: f"{channel}:{new_id}"}))
