"""WooCommerce's orders as ours."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from html import unescape
from urllib.parse import unquote

from adapters.stores import live_orders, tidy
from adapters.stores.woocommerce import addresses, amounts, bosta
from adapters.stores.woocommerce.records import Refund, WithMeta, WooOrder
from core import Json
from core.egypt.arabic import normalise
from core.store.order import FINISHED, Order, Setback, Status, owners_phones
from core.store.sync.live import LiveOrder, Statuses, UnreadableRecord

# In the meta of an order that we make: the sale's reference, and how far it has got.
REFERENCE, STEP = "_hader_reference", "_hader_step"
DRAFTED, CHECKED, PLACED = "drafted", "checked", "placed"

_NOT_ORDERS = ("trash", "draft", "auto-draft", "checkout-draft")

_USUAL = {
    "pending": Status.NEW,
    "on-hold": Status.NEW,
    "processing": Status.NEW,  # where a cash order starts, before anybody has confirmed it
    "completed": Status.SHIPPED,  # many stores press it when the parcel leaves
    "cancelled": Status.CANCELLED,
    "refunded": Status.UNKNOWN,  # these two are of the payment, and say nothing of the parcel
    "failed": Status.UNKNOWN,
}


def is_placed(row: Json) -> bool:
    """One of ours passes through `pending` while it is being made."""
    if row.get("status") == "pending":
        with suppress(UnreadableRecord):  # which is reported when the order is read
            return WithMeta.read(row).meta(STEP) not in (DRAFTED, CHECKED)
    return row.get("status") not in _NOT_ORDERS


def has_custom_status(order: WooOrder) -> bool:
    return order.status not in _USUAL


def translate(
    order: WooOrder,
    statuses: Statuses,
    names: Mapping[str, str],
    states: addresses.States,
    refunds: Sequence[Refund],
) -> LiveOrder:
    """`names` are what the store's admin calls its statuses, by their slugs."""
    status, setback = _status(order, _meaning(order, statuses, names))
    place = addresses.place_of(order.destination, states)
    phone = phone_of(order)
    ours = Order(
        number=order.number.lstrip("# "),
        phone=phone,
        phone2=live_orders.second_phone(phone, _phone_fields(order)),
        status=status,
        setback=setback,
        name=tidy.line(order.billing.name or order.shipping.name),
        place=place.key if place else None,
        address=addresses.street_of(order.destination, place),
        paid=amounts.paid(order),
        notes=tidy.description(unescape(order.customer_note)),
        courier="Bosta" if bosta.tracking(order) else "",
        tracking=bosta.tracking(order),
        placed_at=order.date_created_gmt,
        delivered_at=_delivered_at(order, statuses) if status == Status.DELIVERED else None,
    )
    ours = amounts.priced(ours, order, refunds)
    word = unquote(order.status)
    modified, from_chat = order.date_modified_gmt, bool(order.meta(REFERENCE))
    return LiveOrder(str(order.id), ours, modified, word, _unread_state(order), from_chat)


def phone_of(order: WooOrder) -> str | None:
    return tidy.phone(owners_phones(order.billing.phone, recipient=order.shipping.phone))


def _phone_fields(order: WooOrder) -> list[tuple[str, str]]:
    """A field that a plugin adds to the checkout is kept among the order's meta."""
    added = [(meta.key, order.meta(meta.key)) for meta in order.meta_data]
    return [("phone", order.billing.phone), *added, ("phone", order.shipping.phone)]


def _meaning(order: WooOrder, statuses: Statuses, names: Mapping[str, str]) -> Status | Setback:
    if not has_custom_status(order):
        return statuses.get(normalise(order.status)) or _USUAL[order.status]
    name = names.get(order.status, order.status)
    return live_orders.meaning(statuses, unquote(order.status), name) or Status.UNKNOWN


def _status(order: WooOrder, own: Status | Setback) -> tuple[Status, Setback | None]:
    """The courier knows better than the store, until the store calls the order finished."""
    if isinstance(own, Setback):
        status = bosta.status(order) or own.status(has_left=bool(order.date_completed_gmt))
        return live_orders.held_up(status, bosta.setback(order) or own)
    status = own if own in FINISHED else bosta.status(order) or own
    return live_orders.held_up(status, bosta.setback(order))


def _unread_state(order: WooOrder) -> str:
    if bosta.status(order) == Status.UNKNOWN:
        return f"Bosta {order.meta('bosta_status')}".strip()
    return ""


def _delivered_at(order: WooOrder, statuses: Statuses) -> datetime | None:
    completed_on_arrival = statuses.get("completed") == Status.DELIVERED
    return bosta.delivered_at(order) or (order.date_completed_gmt if completed_on_arrival else None)
