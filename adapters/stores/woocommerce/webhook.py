"""Receiving WooCommerce's word that an order or a product changed."""

import logging
import re
from http import HTTPStatus

from aiohttp import web

from adapters import payloads
from adapters.stores.signature import is_signed
from core.store.sync.live import MarkStale

log = logging.getLogger(__name__)

PATH = "/woocommerce"

_PING = re.compile(rb"webhook_id=\d+")


def route(secret: str, mark_stale: MarkStale) -> web.RouteDef:
    async def receive(request: web.Request) -> web.Response:
        body = await request.read()
        if _PING.fullmatch(body):  # sent unsigned when a webhook is saved
            return web.Response()
        if not is_signed(secret, body, request.headers.get("X-WC-Webhook-Signature", "")):
            return web.Response(status=HTTPStatus.UNAUTHORIZED)
        try:
            await _pass_on(request.headers.get("X-WC-Webhook-Topic", ""), body, mark_stale)
        except Exception as error:
            # Acknowledged, or WooCommerce would switch the webhook off. The catch-up covers it.
            log.error("Could not record a WooCommerce webhook (%s)", type(error).__name__)
        return web.Response()

    return web.post(PATH, receive)


async def _pass_on(topic: str, body: bytes, mark_stale: MarkStale) -> None:
    """What we have no use for is accepted too: refusals get a webhook switched off."""
    match topic.partition(".")[0], payloads.parse(body):
        case "order", {"id": int(order_id)}:
            await mark_stale("order", str(order_id))
        case "product", {"type": "variation", "parent_id": int(product_id)}:
            await mark_stale("product", str(product_id))
        case "product", {"id": int(product_id)}:
            await mark_stale("product", str(product_id))
