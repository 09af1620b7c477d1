"""Asking Shopify to say when an order or a product changes, and hearing it."""

import logging

from aiohttp import web

from adapters import payloads
from adapters.stores.shopify import documents
from adapters.stores.shopify.api import ShopifyApi
from adapters.stores.signature import is_signed
from core.store.sync.live import MarkStale, StoreError

log = logging.getLogger(__name__)

PATH = "/shopify"

_TOPICS = (
    "ORDERS_CREATE",
    "ORDERS_UPDATED",
    "ORDERS_DELETE",
    "FULFILLMENTS_CREATE",
    "FULFILLMENTS_UPDATE",
    "PRODUCTS_CREATE",
    "PRODUCTS_UPDATE",
    "PRODUCTS_DELETE",
)


async def subscribe(api: ShopifyApi, url: str) -> None:
    """A topic that is refused doesn't cost the others."""
    refusals = []
    for topic in await _missing(api, url):
        try:
            await api.mutate(documents.SUBSCRIBE, topic=topic, uri=url)
        except StoreError as error:
            refusals.append(error)
    # Another process may have got there first.
    if refusals and (missing := await _missing(api, url)):
        raise StoreError(f"No webhook for {', '.join(missing)}. {refusals[-1]}")


async def _missing(api: ShopifyApi, url: str) -> list[str]:
    found = await api.query(documents.SUBSCRIPTIONS, uri=url)
    have = {node["topic"] for node in found["webhookSubscriptions"]["nodes"]}
    return [topic for topic in _TOPICS if topic not in have]


def route(secret: str, mark_stale: MarkStale) -> web.RouteDef:
    async def receive(request: web.Request) -> web.Response:
        body = await request.read()
        if not is_signed(secret, body, request.headers.get("X-Shopify-Hmac-SHA256", "")):
            return web.Response(status=401)
        subject = request.headers.get("X-Shopify-Topic", "").partition("/")[0]
        try:
            changed = int(payloads.parse(body)["order_id" if subject == "fulfillments" else "id"])
        except (ValueError, LookupError, TypeError):
            # Acknowledged, since Shopify deletes a subscription that keeps failing.
            log.warning("Ignored a Shopify webhook that names nothing")
            return web.Response()
        if subject in ("orders", "fulfillments", "products"):
            # If this raises, the 500 makes Shopify send it again.
            await mark_stale("product" if subject == "products" else "order", str(changed))
        return web.Response()

    return web.post(PATH, receive)
