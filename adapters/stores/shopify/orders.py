"""Shopify's orders as ours."""

from datetime import datetime
from decimal import Decimal

from adapters.stores import live_orders, tidy
from adapters.stores.shopify import addresses, states
from core import Json
from core.store.order import Item, Order, Status, owners_phones
from core.store.sync.live import LiveOrder, Statuses


def translate(node: Json, statuses: Statuses) -> LiveOrder:
    address, billing = node["shippingAddress"] or {}, node["billingAddress"] or {}
    place = addresses.place_of(address)
    parcel = states.leading_parcel(node, statuses)
    status, setback = states.status_of(node, parcel, statuses)
    tracking: Json = next(iter(parcel.get("trackingInfo", ())), {})
    # The current figures follow edits, but fall to nothing once an order is undone.
    undone = status in (Status.CANCELLED, Status.RETURNED)
    quantity = "quantity" if undone else "currentQuantity"
    items = [
        (tidy.line(item["name"]), item[quantity], _pounds(item["originalUnitPriceSet"]))
        for item in node["lineItems"]
        if item[quantity]
    ]
    # Shopify's own sum of discounts includes free shipping, which is off the fee already.
    subtotal = node["subtotalPriceSet" if undone else "currentSubtotalPriceSet"]
    discount = subtotal and sum(count * price for _, count, price in items) - _pounds(subtotal)
    phone, deposit = phone_of(node), _deposit(node)
    order = Order(
        number=tidy.line(node["name"]).lstrip("# "),
        phone=phone,
        phone2=live_orders.second_phone(phone, _phone_fields(node)),
        status=status,
        setback=setback,
        name=tidy.line(address.get("name") or billing.get("name") or ""),
        place=place.key if place else None,
        address=addresses.text_of(address),
        items=tuple(Item(*item) for item in items),
        discount=discount if discount and discount > 0 else None,
        shipping=_pounds(node["totalShippingPriceSet" if undone else "currentShippingPriceSet"]),
        total=_pounds(node["totalPriceSet" if undone else "currentTotalPriceSet"]),
        paid=_paid(node),
        deposit=deposit,
        remaining=_pounds(node["totalOutstandingSet"]) if deposit else None,
        notes=tidy.description(node["note"] or ""),
        confirmation=node["confirmationNumber"] or "",
        courier=tidy.line(tracking.get("company") or ""),
        tracking=tidy.line(tracking.get("number") or ""),
        placed_at=_moment(node["createdAt"]),
        expected_at=_moment(parcel.get("estimatedDeliveryAt")),
        delivered_at=_moment(parcel.get("deliveredAt")) if status == Status.DELIVERED else None,
    )
    modified_at = datetime.fromisoformat(node["updatedAt"])
    return LiveOrder(node["legacyResourceId"], order, modified_at, states.word_of(node, parcel))


def phone_of(node: Json) -> str | None:
    billing, shipping = node["billingAddress"] or {}, node["shippingAddress"] or {}
    typed = owners_phones(billing.get("phone"), node["phone"], recipient=shipping.get("phone"))
    return tidy.phone(typed)


def _phone_fields(node: Json) -> list[tuple[str, str | None]]:
    """A field that an app adds to the checkout is kept among the order's attributes."""
    holders = node["billingAddress"], node, node["shippingAddress"]
    added = [(each["key"], each["value"]) for each in node["customAttributes"]]
    return [*(("phone", holder.get("phone")) for holder in holders if holder), *added]


def _paid(node: Json) -> bool | None:
    """False says that the courier collects the whole total, so a part-paid order is None."""
    financial, due = node["displayFinancialStatus"], _pounds(node["totalOutstandingSet"])
    if financial in ("PAID", "PARTIALLY_REFUNDED") and due <= 0:
        return True
    is_all_due = due == _pounds(node["currentTotalPriceSet"])
    return False if is_all_due and _awaits_cash(node) else None


def _deposit(node: Json) -> Decimal | None:
    due, total = _pounds(node["totalOutstandingSet"]), _pounds(node["currentTotalPriceSet"])
    rest_is_owed = node["displayFinancialStatus"] == "PARTIALLY_PAID" or _awaits_cash(node)
    return total - due if rest_is_owed and 0 < due < total else None


def _awaits_cash(node: Json) -> bool:
    in_cash = any(map(live_orders.is_on_delivery, node["paymentGatewayNames"]))
    return in_cash and node["displayFinancialStatus"] in ("PENDING", "VOIDED")


def _pounds(money: Json) -> Decimal:
    return Decimal(money["shopMoney"]["amount"])


def _moment(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None
