"""What Bosta's plugin leaves on an order."""

from datetime import datetime

from adapters.stores.bosta import codes
from adapters.stores.woocommerce.records import WooOrder
from core.egypt.arabic import normalise
from core.egypt.cairo import CAIRO
from core.store.order import FINISHED, Setback, Status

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
_BY_CODE = {str(code): state.status for code, state in codes.STATES.items() if state.status}
_REASONS = {str(code): reason.value for code, reason in codes.REASONS.items()}
_IN_LABELS = {
    Setback.POSTPONED: "postpone",
    Setback.NO_ANSWER: "not answer",
    Setback.REFUSED: "refuse",
}


def tracking(order: WooOrder) -> str:
    return order.meta("bosta_tracking_number")


def status(order: WooOrder) -> Status | None:
    """None while Bosta doesn't have the parcel."""
    label, code = normalise(order.meta("bosta_status")), order.meta("bosta_state_code")
    by_code = _BY_CODE.get(code, Status.UNKNOWN)
    if by_code in FINISHED:
        return by_code
    if label in _AT_THE_SHOP or not (label or tracking(order)):
        return None
    # Refreshing by hand renews the label alone, so other codes yield to a label that we know.
    found = _STATES.get(label) or by_code
    if _delivery_date(order):
        is_coming_back = found in (Status.SHIPPED, Status.OUT_FOR_DELIVERY)
        return Status.UNKNOWN if is_coming_back else found
    # Bosta labels returned parcels "Delivered" too, but only those that arrived get a date.
    return Status.UNKNOWN if found == Status.DELIVERED and code else found


def setback(order: WooOrder) -> Setback | None:
    code, label = order.meta("bosta_exception_code"), normalise(order.meta("bosta_status"))
    found = (
        each for each, text in _IN_LABELS.items() if _REASONS.get(code) == each or text in label
    )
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
