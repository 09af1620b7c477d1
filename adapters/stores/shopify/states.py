"""One status from the many that Shopify keeps for an order and its parcels."""

from adapters.stores import live_orders
from adapters.stores.vocabulary import MONEY_GONE
from core import Json
from core.egypt.arabic import normalise
from core.store.order import Setback, Status
from core.store.sync.live import Statuses

# Fulfilled means sent. What is left out, such as "on hold", is for the owner to explain.
_KNOWN = {
    name: status
    for status, names in {
        Status.NEW: "UNFULFILLED OPEN",
        Status.SHIPPED: "FULFILLED PARTIALLY_FULFILLED SUBMITTED CONFIRMED LABEL_PURCHASED "
        "LABEL_PRINTED CARRIER_PICKED_UP IN_TRANSIT DELAYED",
        Status.OUT_FOR_DELIVERY: "OUT_FOR_DELIVERY",
        Status.DELIVERY_FAILED: "ATTEMPTED_DELIVERY NOT_DELIVERED FAILURE",
        Status.DELIVERED: "DELIVERED",
    }.items()
    for name in names.split()
}
_MOST_PRESSING_FIRST = (
    Status.UNKNOWN,
    Status.DELIVERY_FAILED,
    Status.OUT_FOR_DELIVERY,
    Status.SHIPPED,
    Status.CONFIRMED,
    Status.NEW,
    Status.DELIVERED,
    Status.RETURNED,
    Status.CANCELLED,
)
_NEVER_SENT = ("CANCELLED", "ERROR", "FAILURE")


def leading_parcel(order: Json, own: Statuses) -> Json:
    """The one that the customer most needs to hear of, or the newest of equals. Empty if none."""
    sent = [each for each in reversed(order["fulfillments"]) if each["status"] not in _NEVER_SENT]
    return min(sent, key=lambda each: _MOST_PRESSING_FIRST.index(_of_parcel(each, own)), default={})


def status_of(order: Json, parcel: Json, own: Statuses) -> tuple[Status, Setback | None]:
    """Shopify has no state for a setback, so shops keep one in the order's tags."""
    meanings = [own.get(normalise(word_of(order, parcel)))]
    meanings += (live_orders.meaning(own, tag) for tag in order["tags"])
    setbacks = [each for each in meanings if isinstance(each, Setback)]
    setback = Setback.REFUSED if Setback.REFUSED in setbacks else next(iter(setbacks), None)
    return live_orders.held_up(_status(order, parcel, own), setback)


def word_of(order: Json, parcel: Json) -> str:
    """The one of Shopify's words that decides the status of an order that still stands."""
    if parcel:
        return _parcel_word(parcel)
    if order["displayFinancialStatus"] in MONEY_GONE:
        return str(order["displayFinancialStatus"])
    return "ARCHIVED" if order["closed"] else str(order["displayFulfillmentStatus"])


def _status(order: Json, parcel: Json, own: Statuses) -> Status:
    if order["cancelledAt"]:
        return Status.CANCELLED
    kept_any = any(item["currentQuantity"] for item in order["lineItems"])
    if order["returnStatus"] == "RETURNED" and not kept_any:
        return Status.RETURNED
    status = _meaning(word_of(order, parcel), own, has_left=bool(parcel))
    more_to_come = parcel and order["displayFulfillmentStatus"] != "FULFILLED"
    return Status.SHIPPED if status == Status.DELIVERED and more_to_come else status


def _of_parcel(parcel: Json, own: Statuses) -> Status:
    return _meaning(_parcel_word(parcel), own, has_left=True)


def _parcel_word(parcel: Json) -> str:
    return str(parcel["displayStatus"] or "FULFILLED").removeprefix("MARKED_AS_")


def _meaning(name: str, own: Statuses, *, has_left: bool) -> Status:
    meaning = own.get(normalise(name)) or _KNOWN.get(name, Status.UNKNOWN)
    return meaning.status(has_left=has_left) if isinstance(meaning, Setback) else meaning
