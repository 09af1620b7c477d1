"""A customer is a verified phone, and her accounts are those that proved it.

They always agree on her two switches, muted and stopped. Each account holds them, so that a turn
reads them at no cost, and so that an account that leaves her takes them along.
"""

import hashlib
from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, delete, exists, literal, select, update

from core.db.columns import Str
from core.db.sql import upsert
from core.db.tables.mailbox import accounts, stopped_phones

Account = Row[Any]

# The channel on which the owner tries questions in a customer's name. That must not affect her.
REHEARSAL = "local"


def accounts_with(tx: Connection, account_id: int | None) -> Sequence[Account]:
    """This account and the others of its customer, oldest first."""
    return tx.execute(select(accounts).where(_with(account_id)).order_by(accounts.c.id)).all()


def set_switches(tx: Connection, account_id: int | None, **switches: bool) -> None:
    """For this account and the others of its customer."""
    hers = _locked(tx, _with(account_id))
    tx.execute(update(accounts).where(_with(account_id)).values(switches))
    if switches.get("stopped_news") is False and (phones := {a.phone for a in hers} - {None}):
        tx.execute(delete(stopped_phones).where(stopped_phones.c.digest.in_(map(_digest, phones))))
    if switches.get("muted") is False:
        marks = {each.muted_phone for each in hers} | {_digest(each.phone) for each in hers}
        marked = update(accounts).where(accounts.c.muted_phone.in_(marks - {None}))
        tx.execute(marked.values(muted_phone=None))


def prove_phone(tx: Connection, account_id: int, phone: str) -> None:
    """The account joins this phone's customer. A switch that either had on is then on for both."""
    joined = _with(account_id, phone)
    hers = _locked(tx, joined)
    _leave(tx, accounts.c.id == account_id)
    was_muted, had_stopped = _switches_left(tx, phone)
    muted = was_muted or any(each.muted for each in hers)
    stopped = had_stopped or any(each.stopped_news for each in hers)
    tx.execute(
        update(accounts).where(joined).values(phone=phone, muted=muted, stopped_news=stopped)
    )


def lose_phone(tx: Connection, channel: str, user_id: str) -> None:
    """The platform no longer vouches for this account's phone, so it leaves its customer.

    It keeps its history, its linked orders and its switches. An unknown account is no error.
    """
    _leave(tx, (accounts.c.channel == channel) & (accounts.c.user_id == user_id))


def muted_phone(account: Account) -> str | None:
    """What keeps a phone muted once this account has left it, or has been erased."""
    return (account.muted_phone or _digest(account.phone)) if account.muted else None


def remember_stop(tx: Connection, account: Account) -> None:
    """Before it is erased, or the shop could write to her as if she had never refused."""
    if account.stopped_news and account.phone:
        row = upsert(tx, stopped_phones).values(digest=_digest(account.phone))
        tx.execute(row.on_conflict_do_nothing())


def left_unwilling(tx: Connection, phone: str) -> bool:
    """Whether a phone that no account has now was muted or had stopped notices."""
    return any(_switches_left(tx, phone))


def _switches_left(tx: Connection, phone: str) -> tuple[bool, bool]:
    """Whether accounts that no longer have this phone left it muted, and left it stopped."""
    muted = exists().where(accounts.c.muted_phone == _digest(phone))
    stopped = exists().where(stopped_phones.c.digest == _digest(phone))
    was_muted, had_stopped = tx.execute(select(muted, stopped)).one()
    return bool(was_muted), bool(had_stopped)


def _leave(tx: Connection, which: ColumnElement[bool]) -> None:
    for account in _locked(tx, which):
        left = update(accounts).filter_by(id=account.id)
        tx.execute(left.values(phone=None, muted_phone=muted_phone(account)))


def _with(account_id: int | None, phone: str | None = None) -> ColumnElement[bool]:
    """This account and those on `phone`, by default its own."""
    this = accounts.alias("this")
    shared = select(literal(phone, Str) if phone else this.c.phone).where(
        this.c.id == account_id, this.c.channel != REHEARSAL
    )
    others = (accounts.c.phone == shared.scalar_subquery()) & (accounts.c.channel != REHEARSAL)
    return (accounts.c.id == account_id) | others


def _locked(tx: Connection, which: ColumnElement[bool]) -> Sequence[Account]:
    """Or an account that joins at the moment of a switch could miss it."""
    chosen = select(accounts).where(which).order_by(accounts.c.id)
    return tx.execute(chosen.with_for_update(key_share=True)).all()


def _digest(phone: str | None) -> str | None:
    return phone and hashlib.sha256(f"muted {phone}".encode()).hexdigest()[:24]
