"""Shopify's order and product exports, rewritten with the template's columns."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime

from adapters.stores import tidy
from adapters.stores.sheets import cells
from adapters.stores.sheets.layouts import DETAILS
from adapters.stores.sheets.problems import Unreadable
from adapters.stores.sheets.sheet import Layout, Row
from adapters.stores.vocabulary import MONEY_GONE, is_cash
from core.egypt import places
from core.store.order import owners_phones

_BUYERS = ("billing_phone", "customer_phone")
_OPTIONS = ("option1", "option2", "option3")


def _orders(rows: Iterator[Row], now: datetime) -> Iterator[Row]:
    """An order's first row has its facts, and the rest only their items."""
    for row in rows:
        if row["financial"] or row["status"] or row["cancelled"]:
            buyers = (row[column] for column in _BUYERS)
            place = places.town_within(row["city"], row["governorate"])
            facts = {
                "status": _status(row),
                "phone": owners_phones(*buyers, recipient=row["phone"]),
                "owners_column": next((c for c in _BUYERS if row[c]), ""),
                "phone2": row["phone"],
                "name": row["name"] or row["billing_name"],
                "governorate": place.key if place else row["governorate"],
                "address": "، ".join(filter(None, (row["address"], row["city"]))),
            }
            try:
                row.rewrite(facts | _amounts(row))
            except Unreadable as error:
                row.rewrite(facts)
                row.fault = row.fault or error
        yield row


def _status(row: Row) -> str:
    """Fulfilled means sent: the export never learns of delivery."""
    fulfilment, financial = row["status"].lower() or "unfulfilled", row["financial"].lower()
    if row["cancelled"]:
        return "cancelled"
    if fulfilment == "unfulfilled" and financial.upper() in MONEY_GONE:
        return financial
    return "shipped" if fulfilment == "partial" else fulfilment


def _amounts(row: Row) -> dict[str, str]:
    """The balance of a transfer that is pending says nothing of whether it has been sent."""
    financial, amounts = row["financial"].lower(), {"payment": "", "remaining": ""}
    total, refunded, owed = (row.read(c, cells.money) for c in ("total", "refunded", "remaining"))
    if total and refunded and refunded < total:
        amounts["total"] = str(total - refunded)
    if financial == "paid" or (financial == "partially_refunded" and owed == 0):
        amounts["payment"] = "paid"
    elif financial == "pending" and is_cash(row["payment"]):
        # Nothing was paid, so a balance short of the total means that the order was edited.
        amounts |= {"payment": "cash", "deposit": "0", "remaining": row["remaining"]}
    elif financial in ("partially_paid", "partially_refunded"):
        amounts |= {"payment": "online", "remaining": row["remaining"]}
    return amounts


def _products(rows: Iterator[Row], now: datetime) -> Iterator[Row]:
    """A product's first row has its title, and rows with neither option nor price are pictures."""
    listed = list(rows)
    photos = defaultdict(list)
    for row in listed:
        photos[row["handle"]].append(row["image"])
    shared: dict[str, dict[str, str]] = {}
    for row in listed:
        if row["product"]:
            hidden = row["published"].lower() == "false"
            shared[row["handle"]] = {
                "product": row["product"],
                "description": tidy.plain_text(row["description"]),
                "details": row["details"],
                "category": row["type"] or row["category"].rpartition(">")[2],
                "aliases": ", ".join(filter(None, (row["type"], row["aliases"]))),
                "withdrawn": "yes" if hidden or row["state"].lower() not in ("", "active") else "",
            }
        elif not (row["price"] or row["option1"]):
            continue
        options = (row[option] for option in _OPTIONS if row[option] not in ("", "Default Title"))
        untracked = "tracker" in row.sheet.headers and not row["tracker"]
        facts = {
            "variant": " / ".join(options),
            "stock": "" if untracked else row["stock"],
            "in_stock": "yes" if untracked or row["policy"].lower() in ("continue", "true") else "",
            "image": "\n".join(filter(None, (row["own_image"], *photos[row["handle"]]))),
        }
        row.rewrite(shared.get(row["handle"], {}) | facts)
        yield row


ORDERS = Layout(
    "orders",
    {
        "order": "Name",
        "financial": "Financial Status",
        "status": "Fulfillment Status",
        "cancelled": "Cancelled at",
        "currency": "Currency",
        "shipping": "Shipping",
        "total": "Total",
        "discount": "Discount Amount",
        "refunded": "Refunded Amount",
        "remaining": "Outstanding Balance",
        "notes": "Notes",
        "date": "Created at",
        "quantity": "Lineitem quantity",
        "product": "Lineitem name",
        "price": "Lineitem price",
        "name": "Shipping Name",
        "billing_name": "Billing Name",
        "address": "Shipping Street, Shipping Address1",
        "city": "Shipping City",
        "governorate": "Shipping Province, Shipping Province Name",
        "phone": "Shipping Phone",
        "customer_phone": "Phone",
        "billing_phone": "Billing Phone",
        "payment": "Payment Method",
    },
    required=("order", "financial", "status", "cancelled", "product", "phone"),
    translate=_orders,
    mark="financial",
)

PRODUCTS = Layout(
    "products",
    {
        "handle": "Handle, URL handle",
        "product": "Title",
        "description": "Body (HTML), Body, Description",
        "type": "Type",
        "aliases": "Tags",
        "published": "Published, Published on online store",
        "state": "Status",
        **{option: f"{option} value" for option in _OPTIONS},
        "sku": "Variant SKU, SKU",
        "tracker": "Variant Inventory Tracker, Inventory tracker",
        "stock": "Variant Inventory Qty, Inventory quantity",
        "policy": "Variant Inventory Policy, Continue selling when out of stock",
        "price": "Variant Price, Price",
        "regular_price": "Variant Compare At Price, Compare-at price",
        "category": "Product Category",
        "details": DETAILS,
        "image": "Image Src, Product image URL",
        "own_image": "Variant Image, Variant image URL",
    },
    required=("handle", "product", "option1", "price"),
    joined=("details",),
    translate=_products,
    mark="handle",
)
