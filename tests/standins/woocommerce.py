"""A strict stand-in for WooCommerce's REST API. Like the real one, it guards no order."""

import asyncio
import base64
import hmac
import html
import json
import re
from collections import defaultdict, deque
from datetime import datetime
from decimal import Decimal
from inspect import isfunction
from itertools import count
from math import ceil

import aiohttp
from aiohttp import web

from adapters.stores.woocommerce import WooCommerce
from core.egypt import places
from core.egypt.cairo import CAIRO, system_clock
from tests.standins import woocommerce_records as records
from tests.standins.server import StandIn
from tests.standins.woocommerce_records import Refusal, require
from tests.standins.woocommerce_selling import Selling

KEY, SECRET, WEBHOOK_SECRET = "ck_stand_in", "cs_stand_in", "stand-in-webhook-secret"

_STATUSES = ("pending", "processing", "on-hold", "completed", "cancelled", "refunded", "failed")
_PARAMETERS = {"page", "per_page", "orderby", "order", "modified_after", "dates_are_gmt", "_fields"}
_PARAMETERS |= {"search", "code"}
_CHARGES = {"shipping_lines": "method_id", "fee_lines": "name"}  # and what a new line needs
_WRITABLE = {"status", "billing", "shipping", "coupon_lines", "meta_data", *_CHARGES}


class FakeWooCommerce(Selling, StandIn):
    """`orders`, `products` and `variations` hold its records by id, for a test to edit.

    `fail` spends a fault on each of the next requests, and `fail_write` on each of the next
    writes: a status, "drop_before", "drop_after", "hang_after", or a whole `web.Response`.
    None lets a request pass, and so does a function, which is called first.
    """

    def __init__(self):
        self.clock = system_clock
        self.down = False
        self.broken = set()  # paths, such as "orders/7", that always answer 500
        self.read_only = False
        self.sees_https = True
        self.currency = "EGP"
        self.tax_rate = 0  # on goods and shipping alike
        self.status_names = {slug: slug.title() for slug in _STATUSES}
        self.writes = []
        self.orders, self.products, self.variations = {}, {}, {}
        self.states = {g.key.replace("-", ""): g.english for g in places.governorates()}
        self.webhooks = [
            {"topic": f"{kind}.{event}", "status": "active"}
            for kind in ("order", "product")
            for event in ("created", "updated", "deleted")
        ]
        self._notes, self._refunds = defaultdict(list), defaultdict(list)
        self._ids = count(7001)
        self._faults, self._write_faults = deque(), deque()
        self.open_for_sale()

    def environment(self):
        return {
            "WOOCOMMERCE_URL": self.url,
            "WOOCOMMERCE_KEY": KEY,
            "WOOCOMMERCE_SECRET": SECRET,
            "WOOCOMMERCE_WEBHOOK_SECRET": WEBHOOK_SECRET,
        }

    def connector(self):
        return WooCommerce(self.url, KEY, SECRET, WEBHOOK_SECRET)

    def fail(self, *faults):
        self._faults.extend(faults)

    def fail_write(self, *faults):
        self._write_faults.extend(faults)

    def add_order(
        self,
        number,
        phone,
        *,
        state="new",
        paid=False,
        governorate="EG-C",
        fee=45,
        items=(("قميص", 1, 640),),
        tracking="",
    ):
        order = records.order(self._ids, self.clock(), number, phone, governorate, fee, items)
        records.add_up(order, self.tax_rate)
        self.orders[order_id := str(order["id"])] = order
        if paid:
            self.mark_paid(order_id)
        self.set_state(order_id, state, tracking)
        return order_id

    def set_state(self, order_id, state, tracking=""):
        order = self.orders[order_id]
        status, courier_status = records.STATES[state]
        self._set_status(order, status)
        if tracking := tracking or self.meta_of(order_id).get("bosta_tracking_number"):
            self.set_meta(order_id, bosta_tracking_number=tracking)
            courier_status = courier_status or (
                "Received at warehouse" if state == "shipped" else "Created"
            )
        if courier_status or "bosta_status" in self.meta_of(order_id):
            self.set_meta(order_id, bosta_status=courier_status)
        if state == "delivered":
            when = self.clock().astimezone(CAIRO)
            date = f"{when:%A, %d/%m/%Y %I:%M}{'am' if when.hour < 12 else 'pm'}"
            self.set_meta(order_id, bosta_delivery_date=date)
        elif "bosta_delivery_date" in self.meta_of(order_id):
            self.set_meta(order_id, bosta_delivery_date="")

    def set_meta(self, order_id, **values):
        self.orders[order_id]["meta_data"] = [
            {"id": next(self._ids), "key": key, "value": value}
            for key, value in (self.meta_of(order_id) | values).items()
        ]

    def mark_paid(self, order_id):
        order = self.orders[order_id]
        order.update(payment_method="paymob", payment_method_title="بطاقة")
        self._stamp(order, "paid", "modified")

    def refund(self, order_id, amount, *, line=None, shipping=0):
        """Of an amount, which may be for one piece of the order's nth line, or for shipping."""
        order, refund = self.orders[order_id], {"line_items": [], "shipping_lines": []}
        if line is not None:
            meta = [{"key": "_refunded_item_id", "value": str(order["line_items"][line]["id"])}]
            refund["line_items"] = [{"id": next(self._ids), "quantity": -1, "meta_data": meta}]
        if shipping:
            refund["shipping_lines"] = [{"id": next(self._ids), "total": records.money(-shipping)}]
        self._refunds[order_id].append(refund)
        order["refunds"].insert(0, {"id": next(self._ids), "total": records.money(-amount)})
        left = Decimal(order["total"]) + sum(Decimal(each["total"]) for each in order["refunds"])
        self._set_status(order, order["status"] if left else "refunded")

    def put_on_sale(self, product_id, price):
        for variation in self.variations.values():
            if variation["parent_id"] == int(product_id):
                variation.update(price=str(price), sale_price=str(price))

    def delete_order(self, order_id):
        self._set_status(self.orders[order_id], "trash")

    def state_of(self, order_id):
        status, courier = (
            self.orders[order_id]["status"],
            self.meta_of(order_id).get("bosta_status"),
        )
        states = {pair: state for state, pair in records.STATES.items()}
        return states.get((status, courier)) or states.get((status, ""), "unknown")

    def address_of(self, order_id):
        address = self.orders[order_id]["shipping"]
        return "، ".join(filter(None, (address["address_1"], address["address_2"])))

    def fee_of(self, order_id):
        return Decimal(self.orders[order_id]["shipping_total"])

    def meta_of(self, order_id):
        return {meta["key"]: meta["value"] for meta in self.orders[order_id]["meta_data"]}

    def notes_of(self, order_id):
        """The private ones, as staff see them."""
        notes = self._notes[order_id]
        return [html.unescape(note["note"]) for note in notes if not note.get("customer_note")]

    def add_product(self, name, variants=None):
        variants, now = variants or {"M": (640, 5)}, self.clock()
        parent = next(self._ids)
        self.products[str(parent)] = records.product(parent, now, name, variants)
        for size, (price, stock) in variants.items():
            variation = records.variation(next(self._ids), now, parent, size, price, stock)
            self.variations[str(variation["id"])] = variation
        return str(parent)

    def delete_product(self, product_id):
        self.products[product_id]["status"] = "trash"
        self._stamp(self.products[product_id], "modified")

    async def webhook(self, kind, record_id, url):
        record = (self.orders if kind == "order" else self.products | self.variations).get(
            record_id
        )
        is_gone = record is None or record["status"] == "trash"
        body = json.dumps({"id": int(record_id)} if is_gone else record).encode()
        return await deliver(url, f"{kind}.{'deleted' if is_gone else 'updated'}", body)

    def routes(self):
        handlers = {
            ("GET", "orders"): lambda request: _page(request, self.orders.values()),
            ("GET", "products"): lambda request: _page(request, self.products.values()),
            ("GET", r"orders/{id:\d+}"): lambda request: self._order(request, 404),
            ("PUT", r"orders/{id:\d+}"): self._update,
            ("GET", r"orders/{id:\d+}/refunds"): lambda get: self._refunds[get.match_info["id"]],
            ("POST", r"orders/{id:\d+}/notes"): self._add_note,
            ("GET", r"products/{id:\d+}"): self._product,
            ("GET", r"products/{id:\d+}/variations"): self._variations,
            ("GET", "data/countries/eg"): self._egypt,
            ("GET", "data/currencies/current"): lambda _: {"code": self.currency},
            ("GET", "reports/orders/totals"): self._totals,
            ("GET", "webhooks"): self._webhooks,
            ("POST", "orders"): self._create,
            ("DELETE", r"orders/{id:\d+}"): self._delete,
            ("GET", "coupons"): lambda request: _page(request, self.coupons.values()),
            ("GET", "payment_gateways/cod"): lambda _: {"id": "cod", "enabled": self.takes_cash},
        }
        for_anybody = {
            ("GET", "cart"): self._cart,
            ("POST", "cart/{step}"): self._cart,
            ("GET", r"products/{id:\d+}"): self._shown_product,
        }
        return [web.get("/wp-json/", self._index)] + [
            web.route(method, f"/wp-json/wc/{api}/{path}", self._serving(handler))
            for api, routes in (("v3", handlers), ("store/v1", for_anybody))
            for (method, path), handler in routes.items()
        ]

    async def _index(self, _):
        ways = {"application-passwords": {"endpoints": {}}} if self.sees_https else []
        return web.json_response({"authentication": ways})

    def _totals(self, _):
        return [{"slug": slug, "name": name} for slug, name in self.status_names.items()]

    def _serving(self, handler):
        async def serve(request):
            body = await request.json() if request.can_read_body else None
            is_write = request.method != "GET" and request.match_info.get("id") != "0"
            is_write = is_write and "/store/" not in request.path
            if is_write and not self.down:
                self.writes.append((request.method, request.path, body))
            faults = self._write_faults if is_write and self._write_faults else self._faults
            fault = "drop_before" if self.down else faults.popleft() if faults else None
            if request.path.removeprefix("/wp-json/wc/v3/") in self.broken:
                fault = 500
            if isfunction(fault):
                fault()
                fault = None
            if isinstance(fault, web.Response):
                return fault
            if isinstance(fault, int):
                return web.Response(status=fault, text="<h1>Error</h1>", content_type="text/html")
            answer = None if fault == "drop_before" else self._answer(handler, request, body)
            if fault in ("drop_before", "drop_after"):
                request.transport.abort()
            if fault:
                await asyncio.Future()  # cancelled when the connection closes
            return answer

        return serve

    def _answer(self, handler, request, body):
        login = base64.b64encode(f"{KEY}:{SECRET}".encode()).decode()
        try:
            if "/store/" in request.path:
                require("Authorization" not in request.headers)  # it would be the owner's cart
            elif request.headers.get("Authorization") != f"Basic {login}" or not self.sees_https:
                raise Refusal(401, "woocommerce_rest_cannot_view")
            elif self.read_only and request.method != "GET":
                raise Refusal(401, "woocommerce_rest_authentication_error")
            answer = handler(request) if request.method == "GET" else handler(request, body)
        except Refusal as refusal:
            return refusal.response
        return answer if isinstance(answer, web.Response) else web.json_response(answer)

    def _order(self, request, status_if_missing):
        if order := self.orders.get(request.match_info["id"]):
            return order
        raise Refusal(status_if_missing, "woocommerce_rest_shop_order_invalid_id")

    def _update(self, request, body):
        order = self._order(request, 400)
        require(body.keys() <= _WRITABLE)
        require(body.get("status", "pending") in (*_STATUSES, "checkout-draft"))
        if "coupon_lines" in body:
            self._set_coupons(order, body["coupon_lines"])
        for kind in ("billing", "shipping"):
            fields = body.get(kind, {})
            require(all(name in order[kind] and isinstance(fields[name], str) for name in fields))
            order[kind] |= fields
        for kind, needed in _CHARGES.items():
            lines = {line["id"]: line for line in order[kind]}
            for line in body.get(kind, []):
                require(isinstance(line["total"], str))
                require(line["id"] in lines if "id" in line else line.get(needed))
                line_id = line.get("id") or next(self._ids)
                lines[line_id] = lines.get(line_id, {"id": line_id, "total_tax": "0.00"}) | line
            order[kind] = list(lines.values())
        self.set_meta(str(order["id"]), **{m["key"]: m["value"] for m in body.get("meta_data", [])})
        self._set_status(order, body.get("status", order["status"]))
        if body.keys() & {"billing", "shipping", *_CHARGES}:
            records.add_up(order, self.tax_rate)
        return order

    def _add_note(self, request, body):
        self._order(request, 404)
        require(body.get("note"))
        self._notes[request.match_info["id"]].append(body)
        return web.json_response({"id": next(self._ids), **body}, status=201)

    def _product(self, request):
        if product := (self.products | self.variations).get(request.match_info["id"]):
            return product
        raise Refusal(404, "woocommerce_rest_product_invalid_id")

    def _variations(self, request):
        parent = int(request.match_info["id"])
        return _page(request, (v for v in self.variations.values() if v["parent_id"] == parent))

    def _egypt(self, _):
        states = [{"code": code, "name": name} for code, name in self.states.items()]
        return {"code": "EG", "name": "Egypt", "states": states}

    def _webhooks(self, request):
        address = {"delivery_url": "https://bot.example/woocommerce"}
        return _page(request, ({"id": n} | address | w for n, w in enumerate(self.webhooks, 1)))

    def _set_status(self, order, status):
        if status == "completed" and order["status"] != status:
            self._stamp(order, "completed", *(() if order["date_paid"] else ("paid",)))
        self._follow_status(order, status)
        order["status"] = status
        self._stamp(order, "modified")

    def _stamp(self, record, *events):
        for event in events:
            record |= records.dated(event, self.clock())


async def deliver(url, topic, body, secret=WEBHOOK_SECRET):
    headers = {
        "Content-Type": "application/json",
        "X-WC-Webhook-Topic": topic,
        "X-WC-Webhook-Resource": topic.partition(".")[0],
        "X-WC-Webhook-Signature": base64.b64encode(
            hmac.digest(secret.encode(), body, "sha256")
        ).decode(),
    }
    async with aiohttp.request("POST", url, data=body, headers=headers) as response:
        return response.status


def _page(request, rows):
    query = request.query
    number, size = int(query.get("page", 1)), int(query.get("per_page", 10))
    require(query.keys() <= _PARAMETERS and number >= 1 and 1 <= size <= 100)
    require(query.get("orderby", "id") == "id")
    rows = [row for row in rows if row["status"] != "trash"]
    if "search" in query:
        rows = [row for row in rows if query["search"] in row["billing"]["phone"]]
    if code := re.sub("<.*?>", "", query.get("code", "")):
        rows = [row for row in rows if row["code"] == code.lower()]
    if "modified_after" in query:
        after = datetime.fromisoformat(query["modified_after"])
        after = after.astimezone(CAIRO) if after.tzinfo else after  # as WordPress does
        column = "date_modified_gmt" if query.get("dates_are_gmt") == "true" else "date_modified"
        rows = [row for row in rows if row[column] > f"{after:%Y-%m-%dT%H:%M:%S}"]
    rows.sort(key=lambda row: row["id"], reverse=query.get("order") != "asc")
    shown = rows[(number - 1) * size : number * size]
    if "_fields" in query:
        shown = [{name: row[name] for name in query["_fields"].split(",")} for row in shown]
    headers = {"X-WP-Total": str(len(rows)), "X-WP-TotalPages": str(ceil(len(rows) / size))}
    return web.json_response(shown, headers=headers)
