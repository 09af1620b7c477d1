"""Pricing a basket in a cart of the Store API, which checks all that the REST API doesn't."""

import re
from collections import Counter
from dataclasses import dataclass
from html import unescape
from http import HTTPStatus
from typing import Self
from urllib.parse import quote

from adapters.stores.woocommerce import addresses, coupons, products
from adapters.stores.woocommerce.api import WooApi
from adapters.stores.woocommerce.cart_records import Package, Rate, ShownProduct, WooCart
from adapters.stores.woocommerce.failures import WooFailed
from adapters.stores.woocommerce.records import WooProduct
from core import Json
from core.egypt.money import rounded
from core.egypt.places import Place
from core.store.catalogue.products import Product
from core.store.changes import NotAllowed
from core.store.order import Item
from core.store.pricing.basket import Basket
from core.store.sync.live import StoreError, require_pounds
from core.store.sync.till import Cart
from core.wording import live_selling as words
from core.wording import selling

_COLLECTED = ("local_pickup", "pickup_location")
_ABOUT_A_PRODUCT = re.compile(r"woocommerce_rest_.*(product|variation|add_to_cart|add_item)")


@dataclass
class Quote:
    """One cart in the shop, filled a step at a time. Each step can raise `NotAllowed`."""

    api: WooApi
    cart: Cart
    token: str
    shown: WooCart
    lines: list[Json]  # as an order takes them
    address: Json

    @classmethod
    async def of_goods(cls, api: WooApi, cart: Cart) -> Self:
        empty, token = await api.cart()
        quote = cls(api, cart, token, WooCart.read(empty), [], {})
        require_pounds(quote.shown.totals.currency_code)
        for product, pieces in cart.lines:
            await quote._add(product, pieces)
        quote._check_goods()
        return quote

    @classmethod
    async def of(cls, api: WooApi, cart: Cart) -> Self:
        quote = await cls.of_goods(api, cart)
        if cart.place:
            quote.address = addresses.written(cart.place, "", await api.states())
            both = dict.fromkeys(("shipping_address", "billing_address"), quote.address)
            await quote._step("update-customer", **both)
        if cart.code:  # before the rate is chosen, since it may make shipping free
            await quote._apply_code()
        if cart.place:
            await quote._choose_rates(cart.place)
        return quote

    async def check_again(self) -> None:
        await self._step("")
        self._check_goods()

    @property
    def rates(self) -> list[Rate]:
        offered = (rate for each in self.shown.shipping_rates for rate in each.shipping_rates)
        return [rate for rate in offered if rate.selected]

    @property
    def basket(self) -> Basket:
        """With prices as the shop shows them. Its parts add up to the shop's own total."""
        totals, place = self.shown.totals, self.cart.place
        prices = {item.id: item.prices.price for item in self.shown.items}
        lines = [(p, pieces, prices[products.sold_as(p)[0]]) for p, pieces in self.cart.lines]
        goods = sum(pieces * price for _, pieces, price in lines)
        has_tax = goods != totals.total_items
        discount = totals.total_discount + has_tax * totals.total_discount_tax
        fees = totals.total_fees + has_tax * totals.total_fees_tax
        shipping = totals.total_shipping + has_tax * totals.total_shipping_tax + max(fees, 0)
        total = totals.total_price
        if not place:  # the shop has guessed one
            total, shipping = total - totals.total_shipping - totals.total_shipping_tax, 0
            total -= max(totals.total_fees + totals.total_fees_tax, 0)
        discount -= min(fees, 0)
        rest = total - (goods - discount + shipping)  # tax, or what rounding left
        return Basket(
            tuple(
                Item(
                    product.label, pieces, rounded(totals.pounds(price)), product.lasting_sku or ""
                )
                for product, pieces, price in lines
            ),
            place=place.key if place else None,
            code=self.cart.code,
            offer=self.cart.code,
            discount=rounded(totals.pounds(discount - min(rest, 0))),
            shipping=rounded(totals.pounds(shipping)) if place else None,
            tax=rounded(totals.pounds(max(rest, 0))),
        )

    async def _step(self, step: str, **body: object) -> None:
        self.shown = WooCart.read((await self.api.cart(self.token, step, **body))[0])

    async def _add(self, product: Product, pieces: int) -> None:
        sold_id, choice = products.sold_as(product)
        chosen = await self._as_stored(product, choice) if choice else {}
        before = self._pieces[sold_id]
        try:
            variation = [{"attribute": name, "value": value} for name, value in chosen.items()]
            await self._step("add-item", id=sold_id, quantity=pieces, variation=variation)
        except WooFailed as failure:
            if not _ABOUT_A_PRODUCT.match(failure.code):
                raise
            raise NotAllowed(await self._why_not(product, failure.code)) from None
        if (taken := self._pieces[sold_id] - before) < pieces:  # it is "sold individually"
            raise NotAllowed(words.AT_MOST.format(product=product.label, most=before + taken))
        meta = [{"key": _slug(name), "value": value} for name, value in chosen.items()]
        # Never a `sku`: it outranks the ids, and a variation may show its parent's.
        ids = {"product_id": int(product.product_id), "variation_id": sold_id}
        ids = ids if product.variant_id else {"product_id": sold_id}
        self.lines.append({**ids, "quantity": pieces, "meta_data": meta})

    async def _as_stored(self, product: Product, choice: products.Choice) -> products.Choice:
        """An attribute that the whole shop shares goes by slugs, which only this API gives."""
        chosen = {}
        for each in ShownProduct.read(await self.api.shown(product.product_id)).attributes:
            if value := choice.get(each.name):
                slugs = {term.name: term.slug for term in each.terms if each.taxonomy}
                chosen[each.taxonomy or each.name] = slugs.get(value, unescape(value))
        return chosen

    async def _why_not(self, product: Product, code: str) -> str:
        if "stock" not in code:
            return words.NOT_BY_CHAT.format(product=product.label)
        row = await self.api.find(f"products/{products.sold_as(product)[0]}")
        if row and (left := int(WooProduct.read(row).stock_quantity or 0)) > 0:
            return selling.TOO_FEW.format(product=product.label, stock=left)
        return selling.SOLD_OUT.format(product=product.label)

    async def _apply_code(self) -> None:
        coupon = await coupons.usable(self.api, self.cart)
        try:
            await self._step("apply-coupon", code=coupon.code)
        except WooFailed as failure:
            if failure.status not in (HTTPStatus.BAD_REQUEST, HTTPStatus.NOT_FOUND):
                raise
            raise coupons.refusal(coupon, self.basket.goods) from None

    async def _choose_rates(self, place: Place) -> None:
        if self.shown.needs_shipping and not self.shown.has_calculated_shipping:
            raise StoreError("WooCommerce wants more of an address before it prices shipping.")
        cheapest = {each.package_id: _cheapest(each) for each in self.shown.shipping_rates}
        if self.shown.needs_shipping and not (cheapest and all(cheapest.values())):
            raise NotAllowed(selling.NOT_SERVED.format(place=place.arabic))
        for package, rate in cheapest.items():
            if rate and not rate.selected:  # it selects the first, even when a free one is offered
                await self._step("select-shipping-rate", package_id=package, rate_id=rate.rate_id)
        if "cod" not in self.shown.payment_methods:
            raise NotAllowed(words.NO_CASH)

    def _check_goods(self) -> None:
        """A coupon's error is left out, since our own draft may have taken its last use."""
        wanted: Counter[int] = Counter()
        for product, pieces in self.cart.lines:
            wanted[products.sold_as(product)[0]] += pieces
        if self._pieces != wanted or any("coupon" not in e.code for e in self.shown.errors):
            raise NotAllowed(words.CART_REFUSED)

    @property
    def _pieces(self) -> Counter[int]:
        return sum((Counter({item.id: item.quantity}) for item in self.shown.items), Counter())


def _cheapest(package: Package) -> Rate | None:
    delivered = (rate for rate in package.shipping_rates if rate.method_id not in _COLLECTED)
    return min(delivered, key=lambda rate: rate.price + rate.taxes, default=None)


def _slug(name: str) -> str:
    """As WordPress makes one. Under any other key, the line keeps an empty size beside ours."""
    kept = re.sub(
        r"[^%a-z0-9 ._-]", "", quote(name.lower(), safe=" !\"#$&'()*+,/:;<=>?@[]").lower()
    )
    return re.sub(r"[ .-]+", "-", kept).strip("-")
