"""Checking the WooCommerce set-up, for `hader doctor`."""

import asyncio
from collections.abc import Awaitable
from itertools import chain
from urllib.parse import urlsplit

from adapters.finding import Finding
from adapters.stores.woocommerce import orders, webhook
from adapters.stores.woocommerce.api import PAGE_SIZE, WooApi
from adapters.stores.woocommerce.failures import FIX_DOWN, WooFailed
from adapters.stores.woocommerce.records import WooOrder
from core.store.sync.live import StoreError

PATIENCE_SECONDS = 7
TOPICS = [
    f"{kind}.{event}"
    for kind in ("order", "product")
    for event in ("created", "updated", "deleted")
]

_ORDERS_SAMPLED = 20
_CONNECTION = "WooCommerce"
_PHONES = "WooCommerce phones"
_CURRENCY = "WooCommerce currency"
_WRITING = "WooCommerce write access"
_WEBHOOKS = "WooCommerce webhooks"
_SETTINGS = "In WooCommerce > Settings > Advanced"


async def check(api: WooApi, has_webhook_secret: bool) -> list[Finding]:
    reading, *others = await asyncio.gather(
        _guarded(_CONNECTION, _reading(api)),
        _guarded(_CURRENCY, _currency(api)),
        _guarded(_WRITING, _writing(api)),
        _guarded(_WEBHOOKS, _webhooks(api, has_webhook_secret)),
    )
    return reading if reading[0].status == "failed" else list(chain(reading, *others))


async def _guarded(part: str, findings: Awaitable[list[Finding]]) -> list[Finding]:
    try:
        return await asyncio.wait_for(findings, PATIENCE_SECONDS)
    except WooFailed as failure:
        return [Finding(part, "failed", failure.what, failure.fix)]
    except StoreError as error:
        return [Finding(part, "failed", str(error), "Look for a plugin that alters the REST API.")]
    except TimeoutError:
        detail = f"No answer in {PATIENCE_SECONDS} seconds."
        return [Finding(part, "failed", detail, FIX_DOWN)]


async def _reading(api: WooApi) -> list[Finding]:
    page = await api.page("orders", {}, 1, _ORDERS_SAMPLED)
    newest = [WooOrder.read(row) for row in page.rows if row.get("status") not in orders.NOT_ORDERS]
    return [Finding(_CONNECTION, "ok", "The key can read orders."), _phones(newest)]


def _phones(newest: list[WooOrder]) -> Finding:
    if not newest:
        return Finding(_PHONES, "warning", "There are no orders yet.", "Place one and check again.")
    readable = sum(1 for order in newest if orders.phone_of(order))
    detail = f"{readable} of the newest {len(newest)} orders have a mobile number."
    if readable * 2 > len(newest):
        return Finding(_PHONES, "ok", detail)
    fix = "Make the phone a required field at checkout: customers are matched to orders by it."
    return Finding(_PHONES, "warning" if readable else "failed", detail, fix)


async def _currency(api: WooApi) -> list[Finding]:
    if (currency := await api.currency()) != "EGP":
        detail = f"Prices are in {currency}, so no product is loaded."
        return [Finding(_CURRENCY, "failed", detail, "Connect a store whose currency is EGP.")]
    return [Finding(_CURRENCY, "ok", "Prices are in EGP.")]


async def _writing(api: WooApi) -> list[Finding]:
    """No order has the id 0, and the key's rights are checked before the id is."""
    try:
        await api.write("PUT", "orders/0", {})
    except WooFailed as failure:
        if failure.status == 401:
            fix = f"{_SETTINGS} > REST API, give the key Read/Write permissions."
            return [Finding(_WRITING, "failed", "The key may not change orders.", fix)]
        if not failure.is_unknown_id:
            raise
    return [Finding(_WRITING, "ok", "The key may change orders.")]


async def _webhooks(api: WooApi, has_secret: bool) -> list[Finding]:
    if not has_secret:
        detail = "There is no secret, so changes arrive only with the periodic catch-up."
        return [Finding(_WEBHOOKS, "warning", detail, "Set WOOCOMMERCE_WEBHOOK_SECRET.")]
    active = {
        hook.get("topic")
        for hook in (await api.page("webhooks", {}, 1, PAGE_SIZE)).rows
        if hook.get("status") == "active"
        and urlsplit(str(hook.get("delivery_url"))).path.endswith(webhook.PATH)
    }
    if missing := [topic for topic in TOPICS if topic not in active]:
        detail = f"Missing or switched off: {', '.join(missing)}."
        fix = f"{_SETTINGS} > Webhooks, send each to PUBLIC_URL{webhook.PATH} and make it Active."
        return [Finding(_WEBHOOKS, "warning", detail, fix)]
    return [Finding(_WEBHOOKS, "ok", "Orders and products have active webhooks.")]
