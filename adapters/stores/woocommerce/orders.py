"""WooCommerce's orders as ours."""

from datetime import datetime
from html import unescape
from math import ceil

from adapters.stores import tidy
from adapters.stores.vocabulary import is_cash
from adapters.stores.woocommerce import addresses, bosta
from adapters.stores.woocommerce.records import WooLine, WooOrder
from core.egypt.arabic import normalise
from core.egypt.money import rounded
from core.store.orders import FINISHED, Item, Order, Status, owners_phones
from core.store.sync.live import LiveOrder, Statuses

NOT_ORDERS = ("trash", "draft", "auto-draft", "checkout-draft")

_USUAL = {
    "pending": Status.NEW,
    "on-hold": Status.NEW,
    "processing": Status.NEW,  # where a cash order starts, before anybody has confirmed it
    "completed": Status.SHIPPED,  # many stores press it when the parcel leaves
    "cancelled": Status.CANCELLED,
}


def translate(order: WooOrder, statuses: Statuses, states: addresses.States) -> LiveOrder:
    status = _status(order, statuses)
    place = addresses.place_of(order.destination, states)
    in_pounds = order.currency == "EGP"
    ours = Order(
        number=order.number.lstrip("# "),
        phone=phone_of(order),
        status=status,
        name=tidy.line(order.billing.name or order.shipping.name),
        place=place.key if place else None,
        address=addresses.street_of(order.destination, place),
        items=tuple(_item(line, in_pounds) for line in order.line_items if line.quantity > 0),
        shipping=rounded(order.fee) if in_pounds else None,
        total=rounded(order.total) if in_pounds else None,
        paid=_paid(order),
        courier="Bosta" if bosta.tracking(order) else "",
        tracking=bosta.tracking(order),
        placed_at=order.date_created_gmt,
        delivered_at=_delivered_at(order, statuses) if status == Status.DELIVERED else None,
    )
    return LiveOrder(str(order.id), ours, order.date_modified_gmt, _status_word(order))


def phone_of(order: WooOrder) -> str | None:
    return tidy.phone(owners_phones(order.billing.phone, recipient=order.shipping.phone))


def _status(order: WooOrder, statuses: Statuses) -> Status:
    """The courier knows better than the store, until the store calls the order finished."""
    own = statuses.get(normalise(order.status)) or _USUAL.get(order.status, Status.UNKNOWN)
    return own if own in FINISHED else bosta.status(order) or own


def _status_word(order: WooOrder) -> str:
    if bosta.status(order) == Status.UNKNOWN:
        return f"Bosta {order.meta('bosta_status')}".strip()
    return order.status


def _delivered_at(order: WooOrder, statuses: Statuses) -> datetime | None:
    completed_on_arrival = statuses.get("completed") == Status.DELIVERED
    return bosta.delivered_at(order) or (order.date_completed_gmt if completed_on_arrival else None)


def _paid(order: WooOrder) -> bool | None:
    """WooCommerce stamps a payment date when the status moves on, whether or not money came."""
    if order.payment_method == "cod":
        return bool(order.date_paid_gmt and not order.date_completed_gmt)
    if is_cash(order.payment_method_title):  # a plugin's own cash method
        return False
    # A transfer may be on its way, so no date doesn't mean that cash is due.
    return True if order.payment_method and order.date_paid_gmt else None


def _item(line: WooLine, in_pounds: bool) -> Item:
    price = rounded((line.total + line.total_tax) / line.quantity) if in_pounds else None
    return Item(tidy.line(unescape(line.name)), ceil(line.quantity), price)
