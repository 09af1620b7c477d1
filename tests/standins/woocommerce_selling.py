"""The stand-in's two ways to sell: a cart that checks everything, and orders that check coupons."""

from datetime import UTC, datetime
from decimal import Decimal
from urllib.parse import quote

from aiohttp import web

from tests.standins import woocommerce_records as records
from tests.standins.woocommerce_records import SIZE, Refusal, money, require

SIZE_SLUG = quote(SIZE).lower()
_TAKES_STOCK = ("processing", "on-hold", "completed")


class Selling:
    """A part of `FakeWooCommerce`. `rates` holds each state's shipping methods and their fees."""

    def open_for_sale(self):
        self.coupons, self.carts, self.mails = {}, {}, []
        self.takes_cash = self.has_store_api = True
        self.taxes_shipping = True  # in a cart. An order taxes it either way.
        self.rates = {"EGC": {"local_pickup": 0, "flat_rate": 45}, "EGASN": {"flat_rate": 75}}
        self.free_from = 2000

    def add_coupon(self, code, percent=10, **terms):
        self.coupons[code.lower()] = {
            "id": next(self._ids),
            "status": "publish",
            "code": code.lower(),
            "amount": money(percent),
            "minimum_amount": "0.00",
            "date_expires_gmt": None,
            "usage_count": 0,
            "usage_limit": None,
            "usage_limit_per_user": None,  # which it applies only to a buyer with an email
            **terms,
        }

    def _coupon(self, code, goods, error):
        coupon = self.coupons.get(code.lower())
        if (
            not coupon
            or goods < Decimal(coupon["minimum_amount"])
            or coupon["usage_count"] >= (coupon["usage_limit"] or float("inf"))
            or (coupon["date_expires_gmt"] or "9") < datetime.now(UTC).isoformat()
        ):
            raise Refusal(400, error)
        return coupon

    def _create(self, _, body):
        require(body["billing"].get("email") != "")
        require(all(isinstance(line["quantity"], int) for line in body["line_items"]))
        for line in body["shipping_lines"]:
            require(isinstance(line["total"], str) and isinstance(line["instance_id"], str))
        order = records.order(self._ids, self.clock(), "", "", "EG-C", 0, ())
        order |= {name: body[name] for name in ("payment_method", "payment_method_title")}
        order["customer_note"] = body.get("customer_note", "")
        order |= {kind: order[kind] | body[kind] for kind in ("billing", "shipping")}
        order |= {"number": str(order["id"]), "status": "pending", "meta_data": body["meta_data"]}
        order["line_items"] = list(map(self._line, body["line_items"]))
        order["shipping_lines"] = [{"id": next(self._ids), **x} for x in body["shipping_lines"]]
        self.orders[str(order["id"])] = order
        records.add_up(order, self.tax_rate)
        self._stamp(order, "modified")
        self._set_coupons(order, body.get("coupon_lines", []))  # a refusal leaves it pending
        self._set_status(order, "completed" if body.get("set_paid") else body["status"])
        return web.json_response(order, status=201)

    def _line(self, asked):
        sold = None if "sku" in asked else self.variations.get(str(asked.get("variation_id")))
        total = money(Decimal(sold["price"]) * asked["quantity"] if sold else 0)
        name = f"{self.products[str(sold['parent_id'])]['name']} - {sold['name']}" if sold else ""
        ids = {} if sold else {"product_id": 0, "variation_id": 0}
        return (
            asked | ids | {"id": next(self._ids), "name": name, "subtotal": total, "total": total}
        )

    def _set_coupons(self, order, lines):
        goods = sum(Decimal(line["subtotal"]) for line in order["line_items"])
        new = [self._coupon(x["code"], goods, "woocommerce_rest_invalid_coupon") for x in lines]
        for line in order["coupon_lines"]:
            self.coupons[line["code"]]["usage_count"] -= 1
        for coupon in new:  # a draft's counts too
            coupon["usage_count"] += 1
        order["coupon_lines"] = [{"code": coupon["code"]} for coupon in new]
        kept = 1 - sum(Decimal(coupon["amount"]) for coupon in new) / Decimal(100)
        for line in order["line_items"]:
            line["total"] = money(Decimal(line["subtotal"]) * kept)
        records.add_up(order, self.tax_rate)

    def _delete(self, request, body):
        """For good, which gives back neither stock nor a coupon's use."""
        require(body == {"force": True})
        return self.orders.pop(str(self._order(request, 404)["id"]))

    def _follow_status(self, order, status):
        if (order["status"], status) == ("pending", "processing"):
            self.mails.append(order["id"])
        direction = (order["status"] in _TAKES_STOCK) - (status in _TAKES_STOCK)
        for line in order["line_items"]:
            sold = self.variations.get(str(line.get("variation_id")))
            if sold and sold["manage_stock"]:
                sold["stock_quantity"] += direction * line["quantity"]  # even below zero
                sold["stock_status"] = "instock" if sold["stock_quantity"] > 0 else "outofstock"

    def _shown_product(self, request):
        (size,) = self.products[request.match_info["id"]]["attributes"]
        terms = [{"name": option, "slug": option} for option in size["options"]]
        return {"attributes": [{"name": SIZE, "taxonomy": None, "terms": terms}]}

    def _cart(self, request, body=None):
        if not self.has_store_api:
            raise Refusal(401, "rest_not_logged_in")
        token = request.headers.get("Cart-Token")
        if body and token not in self.carts:
            raise Refusal(401, "woocommerce_rest_missing_nonce")
        token = token or str(next(self._ids))
        cart = self.carts.setdefault(token, {"items": {}, "coupons": [], "state": "EGC"})
        match request.match_info.get("step"):
            case "add-item":
                self._add_item(cart, body)
            case "update-customer":
                cart["state"] = body["shipping_address"]["state"]
            case "select-shipping-rate":
                cart["rate"] = body["rate_id"].partition(":")[0]
            case "apply-coupon":
                error = "woocommerce_rest_cart_coupon_error"
                cart["coupons"].append(self._coupon(body["code"], self._goods(cart), error))
        return web.json_response(self._shown_cart(cart), headers={"Cart-Token": token})

    def _add_item(self, cart, body):
        sold = self.variations.get(str(body["id"]))
        parent = sold and self.products[str(sold["parent_id"])]
        if not parent or parent["status"] != "publish":
            raise Refusal(400, "woocommerce_rest_product_not_purchasable")
        sizes = [each["value"] for each in body["variation"] if each["attribute"] == SIZE]
        if not sold["attributes"] and not set(sizes) & set(parent["attributes"][0]["options"]):
            raise Refusal(400, "woocommerce_rest_missing_variation_data")
        pieces = cart["items"].get(body["id"], 0) + body["quantity"]
        pieces = 1 if parent.get("sold_individually") else pieces  # with no error
        if self._is_short(body["id"], pieces):
            raise Refusal(400, "woocommerce_rest_product_partially_out_of_stock")
        cart["items"][body["id"]] = pieces

    def _is_short(self, sold_id, pieces):
        stock = self.variations[str(sold_id)]["stock_quantity"]
        return stock is not None and stock < pieces

    def _coins(self, sold_id):
        return int(Decimal(self.variations[str(sold_id)]["price"]) * 100)

    def _goods(self, cart):
        return sum(self._coins(each) * n for each, n in cart["items"].items()) / Decimal(100)

    def _shown_cart(self, cart):
        goods = int(self._goods(cart) * 100)
        off = round(goods * sum(Decimal(each["amount"]) for each in cart["coupons"]) / 100)
        rates = dict(self.rates.get(cart["state"], {})) if cart["items"] else {}
        rates |= {"free_shipping": 0} if rates and goods >= self.free_from * 100 else {}
        chosen = cart.get("rate") or next(iter(rates), None)
        fee = rates.get(chosen, 0) * 100
        fee_tax = round(fee * self.tax_rate * self.taxes_shipping)
        totals = {
            "total_items": goods,
            "total_discount": off,
            "total_shipping": fee,
            "total_shipping_tax": fee_tax,
            "total_price": round((goods - off) * (1 + self.tax_rate)) + fee + fee_tax,
        }
        offered = [
            {"rate_id": f"{method}:1", "method_id": method, "instance_id": 1, "name": "شحن"}
            | {"price": str(cost * 100), "selected": method == chosen}
            for method, cost in rates.items()
        ]
        short = [each for each, n in cart["items"].items() if self._is_short(each, n)]
        return {
            "items": [
                {"id": each, "quantity": pieces, "prices": {"price": str(self._coins(each))}}
                for each, pieces in cart["items"].items()
            ],
            "coupons": [{"code": coupon["code"]} for coupon in cart["coupons"]],
            "totals": {name: str(coins) for name, coins in totals.items()}
            | {"currency_code": self.currency, "currency_minor_unit": 2},
            "needs_shipping": bool(cart["items"]),
            "has_calculated_shipping": bool(cart["items"]),
            "shipping_rates": [{"package_id": 0, "shipping_rates": offered}],
            "payment_methods": ["bacs", "cod"] if self.takes_cash else ["bacs"],
            "errors": [{"code": "woocommerce_rest_product_out_of_stock"} for _ in short],
        }
