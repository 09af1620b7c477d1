"""What a WooCommerce order comes to. Its own figures never change with a refund."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from html import unescape
from math import ceil

from adapters.stores import live_orders, tidy
from adapters.stores.woocommerce.records import DEPOSIT, Refund, WooLine, WooOrder
from core.egypt.arabic import normalise
from core.egypt.money import as_number, rounded
from core.store.order import Item, Order, Status
from core.wording import sources as words

_PART_PAYMENT = re.compile(r"deposit|partial|عربون|الباقي|جزء|جزيي")


def priced(ours: Order, order: WooOrder, refunds: Sequence[Refund]) -> Order:
    """With tax throughout. An order that was undone keeps the figures that it had."""
    refunded = order.refunded
    if ours.status in (Status.CANCELLED, Status.RETURNED):
        refunded, refunds = Decimal(), ()
    kept = [(line, count) for line in order.line_items if (count := _kept(line, refunds)) > 0]
    items = [
        Item(tidy.line(unescape(x.name)), ceil(count), rounded(x.before_discount / x.quantity))
        for x, count in kept
    ]
    if order.currency != "EGP":
        return replace(ours, items=tuple(replace(item, price=None) for item in items))
    total = max(order.total - refunded, Decimal())
    fee = order.fee + sum(line.charged for refund in refunds for line in refund.shipping_lines)
    off_goods = sum((x.before_discount - x.charged) * count / x.quantity for x, count in kept)
    by_hand = sum((-line.charged for line in order.fee_lines if line.charged < 0), Decimal())
    return replace(
        ours,
        items=tuple(items),
        shipping=rounded(min(fee, total)),
        discount=rounded(off_goods + by_hand) or None,
        total=rounded(total),
        notes=f"{ours.notes}\n{_refund_note(order)}".strip(),
    )


def paid(order: WooOrder) -> bool | None:
    """WooCommerce stamps a payment date when the status moves on, whether or not money came."""
    names = order.payment_method, order.payment_method_title
    if _PART_PAYMENT.search(normalise(" ".join(names))):  # it doesn't say how much
        return None
    if any(map(live_orders.is_on_delivery, names)):
        return None if order.meta(DEPOSIT) else False  # the shop has nowhere to say that it came
    # A transfer may be on its way, so no date doesn't mean that cash is due.
    return True if order.payment_method and order.date_paid_gmt else None


def _kept(line: WooLine, refunds: Sequence[Refund]) -> Decimal:
    back = (each for refund in refunds for each in refund.line_items)
    return line.quantity - sum(
        abs(each.quantity) for each in back if each.meta("_refunded_item_id") == str(line.id)
    )


def _refund_note(order: WooOrder) -> str:
    if not order.refunded:
        return ""
    return words.REFUNDED.format(amount=as_number(order.refunded), total=as_number(order.total))
