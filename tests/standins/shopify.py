"""A Shopify store on loopback, which runs each GraphQL document against a schema."""

import asyncio
import base64
import hmac
import itertools
import json
import re
from datetime import UTC, datetime
from decimal import Decimal
from functools import cache

import aiohttp
from aiohttp import web
from graphql import execute_sync, parse, validate

from adapters.stores.shopify import Shopify
from core.egypt import places
from tests.standins.server import StandIn
from tests.standins.shopify_schema import SCHEMA, cost

CLIENT_ID, CLIENT_SECRET = "hader-app", "shpss_stand_in"
ZONES = {place.key.removeprefix("EG-") for place in places.governorates()} | {"HU", "SU"}
PARCELS = {
    "shipped": "FULFILLED",
    "out_for_delivery": "OUT_FOR_DELIVERY",
    "delivery_failed": "ATTEMPTED_DELIVERY",
    "delivered": "DELIVERED",
}
TOPICS = {"order": "orders/updated", "product": "products/update"}
NEEDS = {
    "order": "read_orders",
    "orders": "read_orders",
    "product": "read_products",
    "products": "read_products",
    "orderCancel": "write_orders",
    "orderUpdate": "write_orders",
}


class Denied(Exception):
    @property
    def extensions(self):
        return {"code": "ACCESS_DENIED"}


class FakeShopify(StandIn):
    """A fault is an HTTP status, "drop_before", "drop_after", "hang_after", "throttled", "garbled"
    or a GraphQL error's code. Only `down` reaches the token's endpoint."""

    def __init__(self):
        self.clock = lambda: datetime.now(UTC)
        self.down = False
        self.writes = []  # to orders, as received, whatever then became of them
        self.orders, self.products = {}, {}
        self.subscriptions = []
        self.scopes = {"write_orders", "read_all_orders", "read_products", "read_fulfillments"}
        self.currency = "EGP"
        self.hides_customers = False
        self.tokens, self.token_seconds = [], 86399
        self.job_polls = 0  # how often a cancellation is asked about before it is done
        self._faults, self._write_faults, self._jobs = [], [], {}
        self._ids = itertools.count(5_800_000_000_001)

    def environment(self):
        return {
            "SHOPIFY_URL": self.url,
            "SHOPIFY_CLIENT_ID": CLIENT_ID,
            "SHOPIFY_CLIENT_SECRET": CLIENT_SECRET,
        }

    def connector(self):
        return Shopify(self.url, CLIENT_ID, CLIENT_SECRET)

    def fail(self, *faults):
        self._faults += faults

    def fail_write(self, *faults):
        self._write_faults += faults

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
        id = str(next(self._ids))
        goods = sum(quantity * price for _, quantity, price in items)
        total = money(goods + fee)
        self.orders[id] = {
            "id": f"gid://shopify/Order/{id}",
            "legacyResourceId": id,
            "name": f"#{number}" if str(number).isdecimal() else number,
            "createdAt": self._now(),
            "closed": False,
            "returnStatus": "NO_RETURN",
            "displayFinancialStatus": "PENDING",
            "paymentGatewayNames": ["Paymob" if paid else "Cash on Delivery (COD)"],
            "tags": [],
            "customAttributes": [],
            "subtotalPriceSet": money(goods),
            "currentSubtotalPriceSet": money(goods),
            "totalPriceSet": total,
            "currentTotalPriceSet": total,
            "totalOutstandingSet": total,
            "totalShippingPriceSet": money(fee),
            "currentShippingPriceSet": money(fee),
            "shippingAddress": {
                "name": "منى عادل",
                "firstName": "منى",
                "lastName": "عادل",
                "phone": phone,
                "address1": "12 شارع التحرير",
                "city": places.by_key(governorate).arabic,
                "provinceCode": places.by_key(governorate).governorate.removeprefix("EG-"),
                "countryCodeV2": "EG",
            },
            "fulfillments": [],
            "lineItems": [
                {
                    "name": name,
                    "quantity": n,
                    "currentQuantity": n,
                    "originalUnitPriceSet": money(p),
                }
                for name, n, p in items
            ],
        }
        if paid:
            self.mark_paid(id)
        self.set_state(id, state, tracking)
        return id

    def set_state(self, id, state, tracking=""):
        assert state in (*PARCELS, "new", "cancelled", "unknown")
        order, now = self.orders[id], self._now()
        earlier = [info for each in order["fulfillments"] for info in each["trackingInfo"]]
        order.update(updatedAt=now, cancelledAt=None, fulfillments=[])
        order["displayFulfillmentStatus"] = "ON_HOLD" if state == "unknown" else "UNFULFILLED"
        if state in PARCELS:
            delivered = now if state == "delivered" else None
            sent = parcel(PARCELS[state], tracking, deliveredAt=delivered)
            sent["trackingInfo"] = sent["trackingInfo"] or earlier
            order.update(displayFulfillmentStatus="FULFILLED", fulfillments=[sent])
        elif state == "cancelled":
            order["cancelledAt"] = now

    def mark_paid(self, id):
        self.orders[id].update(
            displayFinancialStatus="PAID", totalOutstandingSet=money(0), updatedAt=self._now()
        )

    def delete_order(self, id):
        del self.orders[id]

    def state_of(self, id):
        order = self.orders[id]
        if order["cancelledAt"]:
            return "cancelled"
        if order["fulfillments"]:
            return {v: k for k, v in PARCELS.items()}[order["fulfillments"][0]["displayStatus"]]
        return "new" if order["displayFulfillmentStatus"] == "UNFULFILLED" else "unknown"

    def address_of(self, id):
        return self.orders[id]["shippingAddress"]["address1"]

    def fee_of(self, id):
        return Decimal(self.orders[id]["currentShippingPriceSet"]["shopMoney"]["amount"])

    def notes_of(self, id):
        note = self.orders[id].get("note")
        return note.split("\n\n") if note else []

    def add_product(self, name, variants=None):
        """A variant named "" is a product with no options, and a stock of None isn't counted."""
        id = str(next(self._ids))
        self.products[id] = {
            "id": f"gid://shopify/Product/{id}",
            "legacyResourceId": id,
            "title": name,
            "descriptionHtml": "",
            "productType": "",
            "tags": [],
            "media": [],
            "metafields": [],
            "status": "ACTIVE",
            "publishedAt": self._now(),
            "updatedAt": self._now(),
            "onlineStoreUrl": f"https://shop.example/products/{id}",
            "variants": [
                {
                    "legacyResourceId": str(next(self._ids)),
                    "media": [],
                    "title": title or "Default Title",
                    "price": f"{price:.2f}",
                    "inventoryQuantity": stock or 0,
                    "inventoryPolicy": "DENY",
                    "inventoryItem": {"tracked": stock is not None},
                }
                for title, (price, stock) in (variants or {"M": (640, 5)}).items()
            ],
        }
        return id

    def put_on_sale(self, id, price):
        for variant in self.products[id]["variants"]:
            variant.update(compareAtPrice=variant["price"], price=f"{price:.2f}")

    def delete_product(self, id):
        del self.products[id]

    async def webhook(self, kind, id, url):
        return await deliver(url, TOPICS[kind], json.dumps({"id": int(id)}).encode())

    def routes(self):
        return [
            web.post("/admin/oauth/access_token", self._grant),
            web.post("/admin/api/2026-10/graphql.json", self._graphql),
        ]

    async def _grant(self, request):
        if self.down:
            return web.Response(status=503)
        expected = {"client_id": CLIENT_ID, "client_secret": CLIENT_SECRET}
        if dict(await request.post()) != expected | {"grant_type": "client_credentials"}:
            return web.json_response({"error": "invalid_client"}, status=400)
        token = f"shpat_{next(self._ids)}"
        self.tokens.append(token)
        return web.json_response({"access_token": token, "expires_in": self.token_seconds})

    async def _graphql(self, request):
        if self.down:
            return web.Response(status=503)
        if request.headers.get("X-Shopify-Access-Token") not in self.tokens:
            return web.json_response({"errors": "Invalid API key or access token"}, status=401)
        body = await request.json()
        faults = self._faults
        if re.search(r"order(Cancel|Update)\(", body["query"]):
            self.writes.append(body)
            faults = self._write_faults or faults
        match fault := faults.pop(0) if faults else None:
            case None:
                return web.json_response(self._run(body))
            case int():
                return web.Response(status=fault, headers={"Retry-After": "0.0"})
            case "garbled":
                return web.Response(text="<html>Back soon</html>", content_type="text/html")
            case "throttled":
                bucket = {"maximumAvailable": 2000, "currentlyAvailable": 99, "restoreRate": 100}
                spent = {"cost": {"requestedQueryCost": 100, "throttleStatus": bucket}}
                return web.json_response(refusal("THROTTLED") | {"extensions": spent})
            case "drop_after" | "hang_after":
                self._run(body)
            case code if code != "drop_before":
                return web.json_response(refusal(code))
        if fault == "hang_after":
            await asyncio.Event().wait()
        request.transport.abort()
        return web.Response()

    def _run(self, body):
        document, errors = checked(body["query"])
        if errors:
            return {"errors": [error.formatted for error in errors]}
        if cost(document) > 1000:
            return refusal("MAX_COST_EXCEEDED")
        variables = body.get("variables")
        result = execute_sync(
            SCHEMA, document, variable_values=variables, field_resolver=self._resolve
        )
        return result.formatted

    def _resolve(self, source, info, **arguments):
        field = info.field_name
        if source is None:
            scope = NEEDS.get(field)
            if scope and not {scope, scope.replace("read", "write")} & self.scopes:
                raise Denied(f"Access denied for {field} field.")
            value = self._root(field, **arguments)
        elif self.hides_customers and field in ("phone", "shippingAddress", "billingAddress"):
            raise Denied(f"This app is not approved to use the {field} field.")
        else:
            value = source.get(field)
        return page(value, **arguments) if "Connection" in str(info.return_type) else value

    def _root(self, field, id=None, query=None, **arguments):
        table = self.orders if field.startswith("order") else self.products
        match field:
            case "shop":
                return {"name": "Nile Shirts", "currencyCode": self.currency}
            case "currentAppInstallation":
                return {"accessScopes": [{"handle": scope} for scope in self.scopes]}
            case "order" | "product":
                return shown(table.get(legacy(id, field.title())))
            case "orders" | "products":
                return [shown(each) for each in matching(table, query)]
            case "ordersCount" | "productsCount":
                return {"count": len(matching(table, query))}
            case "job":
                return self._job(id)
            case "webhookSubscriptions":
                return [each for each in self.subscriptions if each["uri"] == arguments["uri"]]
            case "webhookSubscriptionCreate":
                return self._subscribe(arguments["topic"], arguments["webhookSubscription"]["uri"])
            case "orderCancel":
                return self._cancel(legacy(arguments["orderId"], "Order"))
            case "orderUpdate":
                return self._update(**arguments["input"])

    def _subscribe(self, topic, uri):
        if {"topic": topic, "uri": uri} in self.subscriptions:
            return objection("Address for this topic has already been taken")
        if topic.startswith("FULFILLMENTS") and "read_fulfillments" not in self.scopes:
            return objection("You cannot create a webhook subscription with the specified topic")
        self.subscriptions.append({"topic": topic, "uri": uri})
        return {"userErrors": []}

    def _cancel(self, id):
        order = self.orders.get(id)
        if not order or order["cancelledAt"] or order["fulfillments"]:
            return {"orderCancelUserErrors": [{"message": "Cannot cancel this order"}]}
        job = f"gid://shopify/Job/{next(self._ids)}"
        self._jobs[job] = id, iter(range(self.job_polls))
        self._job(job)
        return {"job": {"id": job, "done": False}, "orderCancelUserErrors": []}

    def _job(self, job):
        id, waits = self._jobs[job]
        if done := next(waits, None) is None:
            self.set_state(id, "cancelled")
        return {"id": job, "done": done}

    def _update(self, id, **changes):
        if not (order := self.orders.get(legacy(id, "Order"))):
            return objection("Order does not exist")
        if len(changes.get("note", "")) > 5000:
            return objection("Note is too long (maximum is 5000 characters)")
        if address := changes.get("shippingAddress"):
            if not all(map(address.get, ("lastName", "address1", "city", "countryCode"))):
                return objection("Enter a last name, an address, a city and a country")
            if address.get("provinceCode") not in ZONES:
                return objection("Select a governorate")
            if any(len(address.get(line) or "") > 255 for line in ("address1", "address2")):
                return objection("Address is too long (maximum is 255 characters)")
            address["name"] = " ".join(filter(None, map(address.get, ("firstName", "lastName"))))
            address["countryCodeV2"] = address["countryCode"]
        order.update(changes, updatedAt=self._now())
        return {"userErrors": []}

    def _now(self):
        return f"{self.clock().astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"


def money(amount):
    return {"shopMoney": {"amount": str(float(amount))}}


def parcel(shown_as, tracking="", **fields):
    info = [{"company": "Bosta", "number": tracking}] if tracking else []
    return {"status": "SUCCESS", "displayStatus": shown_as, "trackingInfo": info} | fields


async def deliver(url, topic, body, secret=CLIENT_SECRET):
    signature = base64.b64encode(hmac.digest(secret.encode(), body, "sha256")).decode()
    headers = {"X-Shopify-Topic": topic, "X-Shopify-Hmac-SHA256": signature}
    async with aiohttp.request("POST", url, data=body, headers=headers) as response:
        return response.status


@cache
def checked(text):
    document = parse(text)
    return document, validate(SCHEMA, document)


def shown(record):
    """Cancelling takes everything off an order's current figures."""
    if not record or not record.get("cancelledAt"):
        return record
    emptied = [name for name in record if name.startswith("current")] + ["totalOutstandingSet"]
    items = [item | {"currentQuantity": 0} for item in record["lineItems"]]
    return record | dict.fromkeys(emptied, money(0)) | {"lineItems": items}


def legacy(gid, kind):
    if not (match := re.fullmatch(rf"gid://shopify/{kind}/(\d+)", gid)):
        raise ValueError(f"Invalid global id '{gid}'")
    return match[1]


def matching(table, query):
    since = re.fullmatch(r"updated_at:>='([\d-]{10}T[\d:]{8}Z)'", query)[1] if query else ""
    return [record for record in table.values() if record["updatedAt"] >= since]


def page(records, first, after=None, sortKey=None, reverse=False, **_):
    """A cursor holds its record's sort key, so it keeps its place while others change."""
    if first > 250:
        raise ValueError("first cannot exceed 250")
    field = {"CREATED_AT": "createdAt", "UPDATED_AT": "updatedAt"}.get(sortKey)
    keyed = {f"{r[field]} {r['id']}" if field else f"{n:09}": r for n, r in enumerate(records)}
    keys = [key for key in sorted(keyed, reverse=reverse) if not after or key > after]
    info = {"hasNextPage": len(keys) > first, "endCursor": keys[:first][-1] if keys else None}
    return {"nodes": [keyed[key] for key in keys[:first]], "pageInfo": info}


def refusal(code):
    return {"errors": [{"message": code.capitalize(), "extensions": {"code": code}}]}


def objection(message):
    return {"userErrors": [{"message": message}]}
