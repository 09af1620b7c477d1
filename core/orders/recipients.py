"""Whom a message about some orders is for, and in which chats they can be reached."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, Connection, func, select

from core.db.tables.mailbox import accounts, conversations
from core.db.tables.store import order_links, orders
from core.store.listing import Stage, statuses_in


class Outcome(StrEnum):
    """From best to worst. A customer with several chats counts by her best."""

    DELIVERED = "delivered"
    UNCONFIRMED = "unconfirmed"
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


def matching(tx: Connection, keys: Collection[str], status: Stage | None, most: int) -> list[str]:
    """The keys of the orders that fit both. No `keys` means any order."""
    query = select(orders.c.key).where(*([orders.c.key.in_(keys)] if keys else []))
    if status:
        query = query.where(orders.c.status.in_(statuses_in(status)))
    return list(tx.scalars(query.limit(most)))


def of_orders(tx: Connection, keys: Collection[str]) -> list[Recipient]:
    """The orders on one phone are one customer's. An account that staff linked hears too."""
    chosen = select(*orders.c["key", "number", "phone"]).where(orders.c.key.in_(keys))
    found = tx.execute(chosen.order_by(orders.c.key)).all()
    by_phone = _chats(tx, accounts.c.phone, {order.phone for order in found if order.phone})
    by_link = _chats(tx, order_links.c.order_key, keys)
    numbers: dict[str, str] = {}
    chats: defaultdict[str, dict[int, Outcome]] = defaultdict(dict)
    for order in found:
        number = numbers.setdefault(order.phone or order.key, order.number)
        chats[number] |= by_phone[order.phone] | by_link[order.key]
    return [each for number, theirs in chats.items() for each in _in_chats(number, theirs)]


def of_phone(tx: Connection, phone: str) -> list[Recipient]:
    return _in_chats("", _chats(tx, accounts.c.phone, [phone])[phone])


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


def _chats(
    tx: Connection, sought: ColumnElement[Any], values: Collection[str]
) -> defaultdict[str, dict[int, Outcome]]:
    """For each value, the chat that each of its accounts started last."""
    facts = (sought, accounts.c.muted, accounts.c.stopped_news)
    query = select(*facts, func.max(conversations.c.id)).join_from(accounts, conversations)
    if order_links.c.contains_column(sought):
        query = query.join(order_links)
    found: defaultdict[str, dict[int, Outcome]] = defaultdict(dict)
    rows = tx.execute(query.where(sought.in_(values)).group_by(accounts.c.id, *facts))
    for value, muted, stopped_news, chat in rows:
        found[value][chat] = obstacle(muted=muted, stopped_news=stopped_news) or Outcome.PENDING
    return found


def _in_chats(number: str, chats: dict[int, Outcome]) -> list[Recipient]:
    reachable = [Recipient(number, chat, outcome) for chat, outcome in chats.items()]
    return reachable or [Recipient(number, None, Outcome.NO_CHAT)]
