"""Orders and products in the shape that WooCommerce answers with."""

from datetime import UTC
from decimal import Decimal

from aiohttp import web

from core.egypt import places
from core.egypt.cairo import CAIRO

OLD_STREET = "١٢ شارع التحرير"
SIZE = "المقاس"

# For each of our statuses, the order's own and the one that Bosta's plugin keeps beside it.
STATES = {
    "new": ("processing", ""),
    "shipped": ("completed", ""),
    "out_for_delivery": ("completed", "Picked up"),
    "delivery_failed": ("completed", "Exception"),
    "delivered": ("completed", "Delivered"),
    "cancelled": ("cancelled", ""),
    "unknown": ("with-the-tailor", ""),
}


class Refusal(Exception):
    def __init__(self, status, code):
        body = {"code": code, "message": "No.", "data": {"status": status}}
        self.response = web.json_response(body, status=status)


def require(condition):
    if not condition:
        raise Refusal(400, "rest_invalid_param")


def money(amount):
    return f"{Decimal(amount):.2f}"


def dated(event, moment):
    """Neither form has an offset."""
    return {
        f"date_{event}{ending}": moment and f"{moment.astimezone(zone):%Y-%m-%dT%H:%M:%S}"
        for ending, zone in (("", CAIRO), ("_gmt", UTC))
    }


def order(ids, now, number, phone, governorate, fee, items):
    address = {
        "first_name": "منى",
        "last_name": "حسن",
        "company": "",
        "address_1": OLD_STREET,
        "address_2": "الدور الثالث",
        "city": places.by_key(governorate).arabic,
        "state": governorate.partition("/")[0].replace("-", ""),
        "postcode": "11511",
        "country": "EG",
    }
    return {
        "id": next(ids),
        "parent_id": 0,
        "number": str(number),
        "status": "processing",
        "currency": "EGP",
        "shipping_tax": "0.00",
        "billing": address | {"email": "", "phone": phone or ""},
        "shipping": address | {"phone": ""},
        "payment_method": "cod",
        "payment_method_title": "الدفع عند الاستلام",
        "needs_payment": False,
        "meta_data": [],
        "customer_note": "",
        "fee_lines": [],
        "coupon_lines": [],
        "refunds": [],
        "line_items": [
            _line(ids, price * quantity)
            | {"name": name, "quantity": quantity, "subtotal": money(price * quantity)}
            for name, quantity, price in items
        ],
        "shipping_lines": [_line(ids, fee) | {"method_id": "flat_rate", "method_title": "شحن"}],
        **dated("created", now),
        **dated("paid", None),
        **dated("completed", None),
    }


def add_up(order, tax_rate=0):
    """Whatever total the order had is lost, and its refunds aren't taken off."""
    lines = [*order["line_items"], *order["fee_lines"], *order["shipping_lines"]]
    for line in lines:
        for amount in line.keys() & {"total", "subtotal"}:
            rate = 0 if line.get("tax_status") == "none" else tax_rate
            line[f"{amount}_tax"] = money(Decimal(line[amount]) * rate)
    order["total"] = money(sum(Decimal(x["total"]) + Decimal(x["total_tax"]) for x in lines))
    for ours, theirs in (("shipping_total", "total"), ("shipping_tax", "total_tax")):
        order[ours] = money(sum(Decimal(line[theirs]) for line in order["shipping_lines"]))


def product(product_id, now, name, sizes):
    return _sold(product_id, now, "", None) | {
        "type": "variable",
        "name": name,
        "short_description": "",
        "catalog_visibility": "visible",
        "images": [],
        "categories": [],
        "tags": [],
        "attributes": [{"id": 0, "name": SIZE, "variation": True, "options": list(sizes)}],
    }


def variation(variation_id, now, parent_id, size, price, stock):
    return _sold(variation_id, now, price, stock) | {
        "type": "variation",
        "name": size,
        "parent_id": parent_id,
        "attributes": [{"id": 0, "name": SIZE, "option": size}],
    }


def _line(ids, total):
    return {"id": next(ids), "total": money(total), "total_tax": "0.00"}


def _sold(record_id, now, price, stock):
    return {
        "id": record_id,
        "parent_id": 0,
        "status": "publish",
        "sku": "",
        "price": str(price),
        "regular_price": str(price),
        "sale_price": "",
        "description": "",
        "permalink": f"https://shop.example/product/{record_id}/",
        "manage_stock": stock is not None,
        "stock_quantity": stock,
        "stock_status": "instock" if stock is None or stock > 0 else "outofstock",
        **dated("created", now),
        **dated("modified", now),
    }
