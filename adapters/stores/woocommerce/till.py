"""Making a cash order once, in a shop that checks nothing and knows no repeated request.

It starts as a draft, which takes no stock and which nobody sees, so a lost one does no harm.
"""

import html
from collections import Counter
from dataclasses import dataclass, replace
from decimal import Decimal

from adapters.stores.woocommerce import orders
from adapters.stores.woocommerce.api import WooApi
from adapters.stores.woocommerce.cart import Quote
from adapters.stores.woocommerce.records import DEPOSIT, IS_SHIPPING, WooOrder
from core import Json
from core.egypt.money import as_number
from core.egypt.phones import dialled
from core.store.pricing.basket import Basket
from core.store.sync.live import StoreError
from core.store.sync.till import Cart, GoOn, PriceMoved
from core.wording import live_selling as words


class WooTill:
    def __init__(self, api: WooApi) -> None:
        self._api = api

    async def quote(self, cart: Cart) -> Basket:
        return (await Quote.of(self._api, cart)).basket

    async def sell(self, reference: str, cart: Cart, agreed: Basket, go_on: GoOn) -> str:
        return await _Sale(self._api, reference, go_on).place(cart, agreed)

    async def clear(self, reference: str, phone: str, go_on: GoOn) -> str | None:
        return await _Sale(self._api, reference, go_on).clear(phone)


@dataclass(frozen=True)
class _Sale:
    api: WooApi
    reference: str
    go_on: GoOn

    async def place(self, cart: Cart, agreed: Basket) -> str:
        """A checked order is finished rather than replaced: its last write may be on its way."""
        placed, unfinished = await self._tries(cart.phone or "")
        checked = (each for each in unfinished if each.meta(orders.STEP) == orders.CHECKED)
        order = None if placed else next(checked, None)
        for other in unfinished:
            if other is not order:
                await self._discard(other)
        if placed:
            return placed
        if order:
            await Quote.of_goods(self.api, cart)
        else:
            order = await self._checked(cart, agreed)
        # The stock falls here, once however often it is sent.
        return str((await self._put(order, _step("processing", orders.PLACED))).id)

    async def clear(self, phone: str) -> str | None:
        placed, unfinished = await self._tries(phone)
        for order in unfinished:
            await self._discard(order)
        return placed

    async def _checked(self, cart: Cart, agreed: Basket) -> WooOrder:
        quote = await Quote.of(self.api, cart)
        if quote.basket != replace(agreed, deposit=None):
            raise PriceMoved(quote.basket)
        body = _draft(self.reference, quote, agreed.deposit)
        draft = WooOrder.read(await self._write("POST", "orders", body))
        if draft.shipping_tax and not quote.shown.totals.total_shipping_tax:
            draft = await self._put(draft, _untaxed_shipping(draft))
        # Apart, because a coupon that is refused at the start leaves a pending order.
        if codes := [{"code": coupon.code} for coupon in quote.shown.coupons]:
            draft = await self._put(draft, {"coupon_lines": codes})
        _compare(draft, quote)
        await quote.check_again()
        # Straight from a draft to `processing`, the owner would get no mail of it.
        return await self._put(draft, _step("pending", orders.CHECKED))

    async def _tries(self, phone: str) -> tuple[str | None, list[WooOrder]]:
        """The id of the sale's order, and whatever it left unfinished."""
        placed, unfinished = None, []
        for row in await self.api.orders_of(phone):
            if (order := WooOrder.read(row)).meta(orders.REFERENCE) != self.reference:
                continue
            if orders.is_placed(row):
                placed = str(order.id)
            else:
                unfinished.append(order)
        return placed, unfinished

    async def _discard(self, order: WooOrder) -> None:
        if order.coupon_lines:  # deleting alone doesn't give a coupon's use back
            await self._put(order, {"coupon_lines": [], **_step("checkout-draft", orders.DRAFTED)})
        await self._write("DELETE", f"orders/{order.id}", {"force": True})

    async def _put(self, order: WooOrder, body: Json) -> WooOrder:
        return WooOrder.read(await self._write("PUT", f"orders/{order.id}", body))

    async def _write(self, method: str, path: str, body: Json) -> Json:
        await self.go_on()  # or what looked left over may be another process's order by now
        return await self.api.write(method, path, body)


def _step(status: str, step: str) -> Json:
    return {"status": status, "meta_data": [{"key": orders.STEP, "value": step}]}


def _draft(reference: str, quote: Quote, deposit: Decimal | None) -> Json:
    """Never with `set_paid`, which would complete it."""
    cart, pounds = quote.cart, quote.shown.totals.pounds
    first_name, _, last_name = cart.name.partition(" ")
    typed = {"first_name": first_name, "last_name": last_name, "address_1": cart.address}
    address = quote.address | {name: _as_text(value) for name, value in typed.items()}
    address["phone"] = dialled(cart.phone or "")
    body = _step("checkout-draft", orders.DRAFTED)
    body["meta_data"].append({"key": orders.REFERENCE, "value": reference})
    if deposit:
        body["meta_data"].append({"key": DEPOSIT, "value": str(deposit)})
        body["customer_note"] = words.DEPOSIT_NOTE.format(amount=as_number(deposit))
    return body | {
        "payment_method": "cod",
        "payment_method_title": words.CASH_ON_DELIVERY,
        "billing": address,
        "shipping": address,
        "line_items": quote.lines,
        "shipping_lines": [
            {
                "method_id": rate.method_id,
                "instance_id": rate.instance_id,
                "method_title": html.unescape(rate.name),
                "total": str(pounds(rate.price)),
            }
            for rate in quote.rates
        ],
        "fee_lines": [
            {
                "name": fee.name,
                "total": str(pounds(fee.totals.total)),
                "tax_status": "taxable" if fee.totals.total_tax else "none",
            }
            for fee in quote.shown.fees
        ],
    }


def _untaxed_shipping(draft: WooOrder) -> Json:
    """An order taxes its shipping even if the method is exempt. Only a fee can be left untaxed."""
    return {
        "shipping_lines": [{"id": line.id, "total": "0.00"} for line in draft.shipping_lines],
        "fee_lines": [
            {
                "name": words.SHIPPING_FEE,
                "total": str(draft.shipping_total),
                "tax_status": "none",
                "meta_data": [{"key": IS_SHIPPING, "value": "yes"}],
            }
        ],
    }


def _as_text(typed: str) -> str:
    """The API cleans nothing that it stores, and a theme or a plugin may print it as it is."""
    return typed.translate(str.maketrans("<>", "‹›"))


def _compare(draft: WooOrder, quote: Quote) -> None:
    """An order rounds each line's tax by itself, so it may be a coin a line from its cart."""
    made = Counter(
        (line.variation_id or line.product_id, int(line.quantity)) for line in draft.line_items
    )
    asked = Counter(
        (line.get("variation_id", line["product_id"]), line["quantity"]) for line in quote.lines
    )
    totals = quote.shown.totals
    gap = abs(draft.total - totals.pounds(totals.total_price))
    if made != asked or gap > totals.pounds(len(quote.lines)):
        raise StoreError("WooCommerce's order has other lines or another total than its own cart.")
