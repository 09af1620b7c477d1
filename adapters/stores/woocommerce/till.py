"""Making a cash order once, in a shop that checks nothing and knows no repeated request.

It starts as a draft, which takes no stock and which nobody sees, so a lost one does no harm.
"""

import html
from collections import Counter
from dataclasses import replace

from adapters.stores.woocommerce import orders
from adapters.stores.woocommerce.api import WooApi
from adapters.stores.woocommerce.cart import Quote
from adapters.stores.woocommerce.records import WooOrder
from core import Json
from core.egypt.phones import dialled
from core.store.basket import Basket
from core.store.sync.live import StoreError
from core.store.sync.till import Cart, GoOn, PriceMoved
from core.wording import live_selling as words


class WooTill:
    def __init__(self, api: WooApi) -> None:
        self._api = api

    async def quote(self, cart: Cart) -> Basket:
        return (await Quote.of(self._api, cart)).basket

    async def sell(self, reference: str, cart: Cart, agreed: Basket, go_on: GoOn) -> str:
        """A checked order is finished rather than replaced: its last write may be on its way."""
        placed, unfinished = await self._tries(reference, cart.phone or "")
        checked = (each for each in unfinished if each.meta(orders.STEP) == orders.CHECKED)
        order = None if placed else next(checked, None)
        for other in unfinished:
            if other is not order:
                await self._discard(other)
        if placed:
            return placed
        if order:
            await Quote.of_goods(self._api, cart)
        else:
            order = await self._checked(reference, cart, agreed)
        await go_on()
        # The stock falls here, once however often it is sent.
        return str((await self._put(order, _step("processing", orders.PLACED))).id)

    async def clear(self, reference: str, phone: str) -> str | None:
        placed, unfinished = await self._tries(reference, phone)
        for order in unfinished:
            await self._discard(order)
        return placed

    async def _checked(self, reference: str, cart: Cart, agreed: Basket) -> WooOrder:
        quote = await Quote.of(self._api, cart)
        if quote.basket != replace(agreed, deposit=None):
            raise PriceMoved(quote.basket)
        draft = WooOrder.read(await self._api.write("POST", "orders", _draft(reference, quote)))
        # Apart, because a coupon that is refused at the start leaves a pending order.
        if codes := [{"code": coupon.code} for coupon in quote.shown.coupons]:
            draft = await self._put(draft, {"coupon_lines": codes})
        _compare(draft, quote)
        await quote.check_again()
        # Straight from a draft to `processing`, the owner would get no mail of it.
        return await self._put(draft, _step("pending", orders.CHECKED))

    async def _tries(self, reference: str, phone: str) -> tuple[str | None, list[WooOrder]]:
        """The id of the sale's order, and whatever it left unfinished."""
        placed, unfinished = None, []
        for row in await self._api.orders_of(phone):
            if (order := WooOrder.read(row)).meta(orders.REFERENCE) != reference:
                continue
            if orders.is_placed(row):
                placed = str(order.id)
            else:
                unfinished.append(order)
        return placed, unfinished

    async def _discard(self, order: WooOrder) -> None:
        if order.coupon_lines:  # deleting alone doesn't give a coupon's use back
            await self._put(order, {"coupon_lines": [], **_step("checkout-draft", orders.DRAFTED)})
        await self._api.write("DELETE", f"orders/{order.id}", {"force": True})

    async def _put(self, order: WooOrder, body: Json) -> WooOrder:
        return WooOrder.read(await self._api.write("PUT", f"orders/{order.id}", body))


def _step(status: str, step: str) -> Json:
    return {"status": status, "meta_data": [{"key": orders.STEP, "value": step}]}


def _draft(reference: str, quote: Quote) -> Json:
    """Never with `set_paid`, which would complete it."""
    cart, pounds = quote.cart, quote.shown.totals.pounds
    first_name, _, last_name = cart.name.partition(" ")
    typed = {"first_name": first_name, "last_name": last_name, "address_1": cart.address}
    address = quote.address | {name: _as_text(value) for name, value in typed.items()}
    address["phone"] = dialled(cart.phone or "")
    body = _step("checkout-draft", orders.DRAFTED)
    body["meta_data"].append({"key": orders.REFERENCE, "value": reference})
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
