"""A customer's photo or file may be a receipt, so in her case it brings a way to record payment."""

from collections.abc import Sequence
from decimal import Decimal
from hashlib import sha256

from sqlalchemy import Connection

from core.context import Context, send
from core.egypt.money import as_number
from core.mailbox import conversations
from core.mailbox.conversations import Conversation
from core.mailbox.inbox import Received
from core.mailbox.messages import Button, Outgoing
from core.store import orders, sales
from core.store.order import Order
from core.store.orders import Viewer
from core.wording import edits as words

_LATEST_ORDERS = 5


def offer(
    tx: Connection,
    context: Context,
    customer: Conversation,
    thread_id: int,
    sent: Sequence[Received],
) -> None:
    if all(file.kind == "voice" for message in sent for file in message.attachments):
        return
    lines, buttons = [], []
    for order in filter(_awaits_payment, _orders_of(tx, customer)):
        if order.live_id:
            link = context.admin_link("order", order.live_id)
            lines.append(words.RECEIPT_IN_THE_STORE.format(order=order.number, link=link))
        elif total := order.total:
            paid, number = order.deposit or 0, order.number
            facts = {"total": as_number(total), "left": as_number(total - paid)}
            lines.append(words.RECEIPT_LINE.format(order=number, **facts))
            for mark, amount in _payments(tx, order).items():
                label = words.RECEIPT_BUTTON.format(order=number, left=as_number(amount - paid))
                buttons.append(Button(label, "record_payment", mark))
    if lines:
        text = "\n".join([words.RECEIPT, *lines])
        send(tx, context, thread_id, Outgoing(text, buttons=tuple(buttons)))


def payment_on(tx: Connection, customer_id: int, button_value: str) -> tuple[Order, Decimal] | None:
    """The order, locked, if it is still hers and its figures are still those on the button."""
    theirs = _orders_of(tx, conversations.load(tx, customer_id))
    for order in orders.by_keys(tx, [each.key for each in theirs], lock=True).values():
        if _awaits_payment(order) and (amount := _payments(tx, order).get(button_value)):
            return order, amount
    return None


def _payments(tx: Connection, order: Order) -> dict[str, Decimal]:
    """By button, all that will then have been paid: a deposit that was asked for, or the total."""
    mark, total = _mark(order), order.total or Decimal()
    deposit = sales.deposits_owed(tx, [order]).get(order.key)
    return ({f"{mark}d": deposit} if deposit and deposit < total else {}) | {mark: total}


def _orders_of(tx: Connection, customer: Conversation) -> list[Order]:
    return orders.owned_by(tx, Viewer(False, customer.phone, customer.account_id), _LATEST_ORDERS)


def _awaits_payment(order: Order) -> bool:
    return order.cash_due != 0 and bool(order.sure_total)


def _mark(order: Order) -> str:
    """An order's number may be too long for a button, or not ASCII."""
    figures = order.key, order.total, order.deposit, order.live_id
    return sha256(repr(figures).encode()).hexdigest()[:32]
