"""What Bosta's plugin leaves on an order."""

from datetime import datetime

from adapters.stores.woocommerce.records import WooOrder
from core.egypt.arabic import normalise
from core.egypt.cairo import CAIRO
from core.store.orders import Setback, Status

_AT_THE_SHOP = ("created", "pickup requested", "waiting for route", "route assigned")
_STATES = {
    normalise(state): status
    for status, states in {
        Status.SHIPPED: "Picked up from business, Received at warehouse, In transit between Hubs",
        Status.OUT_FOR_DELIVERY: "Picked up, Out for delivery, Heading to customer",
        Status.DELIVERED: "Delivered",
        Status.RETURNED: "Returned to business, Returned to stock",
        Status.DELIVERY_FAILED: "Exception",
        # A cancelled shipment doesn't cancel the order, which may be sent again.
        Status.UNKNOWN: "Canceled, Cancelled, Terminated, Lost, Damaged, Investigation, "
        "Awaiting your action, Archived, On hold",
    }.items()
    for state in states.split(", ")
}
_FINAL_CODES = {"45": Status.DELIVERED, "46": Status.RETURNED, "60": Status.RETURNED}
# Refreshing by hand renews the label alone, so these yield to a label that we know.
_PASSING_CODES = {
    **dict.fromkeys(("21", "24", "30"), Status.SHIPPED),
    "41": Status.OUT_FOR_DELIVERY,
    "47": Status.DELIVERY_FAILED,
}
# Why a visit failed: Bosta's code for the reason, and its words for it.
_REASONS = {
    Setback.POSTPONED: ("3", "postpone"),
    Setback.NO_ANSWER: ("7", "not answer"),
    Setback.REFUSED: ("8", "refuse"),
}


def tracking(order: WooOrder) -> str:
    return order.meta("bosta_tracking_number")


def status(order: WooOrder) -> Status | None:
    """None while Bosta doesn't have the parcel."""
    label, code = normalise(order.meta("bosta_status")), order.meta("bosta_state_code")
    if code in _FINAL_CODES:
        return _FINAL_CODES[code]
    if label in _AT_THE_SHOP or not (label or tracking(order)):
        return None
    found = _STATES.get(label) or _PASSING_CODES.get(code, Status.UNKNOWN)
    if _delivery_date(order):
        is_coming_back = found in (Status.SHIPPED, Status.OUT_FOR_DELIVERY)
        return Status.UNKNOWN if is_coming_back else found
    # Bosta labels returned parcels "Delivered" too, but only those that arrived get a date.
    return Status.UNKNOWN if found == Status.DELIVERED and code else found


def setback(order: WooOrder) -> Setback | None:
    code, label = order.meta("bosta_exception_code"), normalise(order.meta("bosta_status"))
    found = (each for each, (number, text) in _REASONS.items() if code == number or text in label)
    return next(found, None) if status(order) == Status.DELIVERY_FAILED else None


def delivered_at(order: WooOrder) -> datetime | None:
    try:
        return datetime.strptime(_delivery_date(order), "%A, %d/%m/%Y %I:%M%p").replace(
            tzinfo=CAIRO
        )
    except ValueError:
        return None


def _delivery_date(order: WooOrder) -> str:
    return order.meta("bosta_delivery_date")
