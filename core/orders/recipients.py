"""Whom a message about some orders is for, and in which chats they can be reached."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy import Connection, case, select

from core.db.tables.store import order_links, orders
from core.mailbox import reach
from core.mailbox.reach import Chat
from core.store.listing import Stage, statuses_in
from core.store.orders import DISOWNED


class Outcome(StrEnum):
    """From best to worst. An order that is linked to another account counts by its best."""

    DELIVERED = "delivered"
    UNCONFIRMED = "unconfirmed"
    WAITING = "waiting"
    PENDING = "pending"
    REFUSED = "refused"
    STOPPED = "stopped"
    MUTED = "muted"
    NO_CHAT = "no_chat"


@dataclass(frozen=True)
class Recipient:
    order_number: str  # one of the customer's, by which staff know her. Empty if sought by phone.
    conversation_id: int | None
    outcome: Outcome
    phone: str | None = None  # None for a linked account: her other accounts must not hear


def matching(tx: Connection, keys: Collection[str], status: Stage | None, most: int) -> list[str]:
    """The keys of the orders that fit both. No `keys` means any order."""
    query = select(orders.c.key).where(*([orders.c.key.in_(keys)] if keys else []))
    if status:
        query = query.where(orders.c.status.in_(statuses_in(status)))
    return list(tx.scalars(query.limit(most)))


def of_orders(tx: Connection, keys: Collection[str]) -> list[Recipient]:
    """The orders on one phone are one customer's. An account that staff linked hears too."""
    phone = case((~DISOWNED, orders.c.phone)).label("phone")
    chosen = select(*orders.c["key", "number"], phone).where(orders.c.key.in_(keys))
    found = tx.execute(chosen.order_by(orders.c.key)).all()
    links = tx.execute(select(order_links).where(order_links.c.order_key.in_(keys))).all()
    phones = {order.phone for order in found if order.phone}
    chats = reach.chats_of(tx, phones, {link.account_id for link in links})
    # One chat a customer, even if she is both an order's owner and linked to another.
    best = {chat.phone or chat.account_id: chat for chat in reversed(chats)}
    of_account = {chat.account_id: best[chat.phone or chat.account_id] for chat in chats}
    linked: defaultdict[str, set[Chat]] = defaultdict(set)
    for link in links:
        if link.account_id in of_account:
            linked[link.order_key].add(of_account[link.account_id])
    numbers: dict[str, str] = {}
    hearers: defaultdict[str, set[Chat]] = defaultdict(set)
    for order in found:
        number = numbers.setdefault(order.phone or order.key, order.number)
        hearers[number] |= linked[order.key] | (
            {best[order.phone]} if order.phone in best else set()
        )
    return [
        each for number, theirs in hearers.items() for each in _in_chats(number, theirs, phones)
    ]


def of_phone(tx: Connection, phone: str) -> list[Recipient]:
    return _in_chats("", reach.chats_of(tx, [phone])[:1], [phone])


def by_outcome(recipients: Collection[Recipient]) -> dict[Outcome, list[str]]:
    """Each customer once, as her order's number."""
    grouped: defaultdict[Outcome, list[str]] = defaultdict(list)
    counted = set()
    for each in sorted(recipients, key=lambda each: list(Outcome).index(each.outcome)):
        if each.order_number not in counted:
            counted.add(each.order_number)
            grouped[each.outcome].append(each.order_number)
    return dict(grouped)


def obstacle(*, muted: bool | None, stopped_news: bool | None) -> Outcome | None:
    return Outcome.MUTED if muted else Outcome.STOPPED if stopped_news else None


def _in_chats(number: str, chats: Collection[Chat], phones: Collection[str]) -> list[Recipient]:
    reachable = [
        Recipient(
            number,
            chat.id,
            obstacle(muted=chat.muted, stopped_news=chat.stopped_news) or Outcome.PENDING,
            chat.phone if chat.phone in phones else None,
        )
        for chat in chats
    ]
    return reachable or [Recipient(number, None, Outcome.NO_CHAT)]
