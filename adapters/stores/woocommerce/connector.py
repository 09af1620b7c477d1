"""WooCommerce as a `LiveStore`."""

import html
import logging
from collections.abc import AsyncIterator, Sequence
from datetime import UTC, datetime, timedelta
from http import HTTPStatus
from typing import Self, TypeVar

from aiohttp import web

from adapters.finding import Finding
from adapters.stores.damage import skipped_if_damaged
from adapters.stores.woocommerce import addresses, checks, orders, products, webhook
from adapters.stores.woocommerce.api import PAGE_SIZE, Query, WooApi
from adapters.stores.woocommerce.failures import WooFailed
from adapters.stores.woocommerce.records import Record, Refund, Term, WooOrder, WooProduct
from adapters.stores.woocommerce.till import WooTill
from core import Json
from core.store.changes import NewAddress
from core.store.sync.live import (
    LiveOrder,
    LiveProduct,
    MarkStale,
    Page,
    Statuses,
    StoreError,
    UnreadableRecord,
    require_pounds,
)
from core.store.sync.till import Cart

log = logging.getLogger(__name__)

R = TypeVar("R", bound=Record)


class WooCommerce:
    """`url` is the site's address. Entering makes no request."""

    name = "woocommerce"
    hides_orders_after: timedelta | None = None

    def __init__(self, url: str, key: str, secret: str, webhook_secret: str | None) -> None:
        self._login = url, key, secret
        self._admin = f"{url.rstrip('/')}/wp-admin"
        self._webhook_secret = webhook_secret

    async def __aenter__(self) -> Self:
        self._api = WooApi(*self._login)
        self.till = WooTill(self._api)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._api.close()

    def routes(self, mark_stale: MarkStale) -> list[web.RouteDef]:
        return [webhook.route(self._webhook_secret, mark_stale)] if self._webhook_secret else []

    def admin_link(self, kind: str, live_id: str) -> str:
        if live_id:  # a store that keeps orders in their own tables redirects this
            return f"{self._admin}/post.php?post={live_id}&action=edit"
        return f"{self._admin}/post-new.php?post_type={kind}"

    def checkout_link(self, cart: Cart) -> str:
        return ""

    async def subscribe(self, public_url: str) -> None:
        """The owner adds its webhooks by hand, and the doctor checks them."""

    async def check(self) -> list[Finding]:
        return await checks.check(self._api, bool(self._webhook_secret))

    async def orders(self, since: datetime | None, statuses: Statuses) -> AsyncIterator[Page]:
        async for page in self._api.pages("orders", _modified(since)):
            placed = [row for row in page.rows if orders.is_placed(row)]
            readable, unreadable = _sift(WooOrder, placed)
            found = await self._translate(readable, statuses)
            yield Page(orders=found, total=page.total, unreadable=unreadable)

    async def products(self, since: datetime | None) -> AsyncIterator[Page]:
        require_pounds(await self._api.currency())
        async for page in self._api.pages("products", _modified(since)):
            readable, unreadable = _sift(WooProduct, page.rows)
            found, failed = [], []
            for product in readable:
                try:
                    variations, damaged = await self._variations(product)
                except WooFailed as failure:
                    if failure.status != HTTPStatus.INTERNAL_SERVER_ERROR:
                        raise  # the whole store's trouble, which the next product would meet too
                    log.warning("%s Put off the product with id %d", failure, product.id)
                    failed.append(str(product.id))
                    continue
                found.append(products.translate(product, variations))
                unreadable += damaged
            yield Page(products=found, total=page.total, unreadable=unreadable, failed=failed)

    async def order(self, order_id: str, statuses: Statuses) -> LiveOrder | None:
        order = await self._find_order(order_id)
        return (await self._translate([order], statuses))[0] if order else None

    async def product(self, product_id: str) -> LiveProduct:
        row = await self._api.find(f"products/{product_id}")
        if row is None:
            return LiveProduct(product_id, [])
        require_pounds(await self._api.currency())
        product = WooProduct.read(row)
        variations, _ = await self._variations(product)  # the next listing reports the rest
        return products.translate(product, variations)

    async def cancel(self, order_id: str) -> None:
        await self._existing_order(order_id)  # or the write would bring it back from the trash
        await self._api.write("PUT", f"orders/{order_id}", {"status": "cancelled"})

    async def set_address(self, order_id: str, change: NewAddress) -> None:
        order = await self._existing_order(order_id)
        body = addresses.rewritten(order, change, await self._api.states())
        await self._api.write("PUT", f"orders/{order_id}", body)

    async def note(self, order_id: str, text: str) -> None:
        body = {"note": html.escape(text, quote=False), "customer_note": False}
        await self._api.write("POST", f"orders/{order_id}/notes", body)

    async def _find_order(self, order_id: str) -> WooOrder | None:
        row = await self._api.find(f"orders/{order_id}")
        return WooOrder.read(row) if row and orders.is_placed(row) else None

    async def _existing_order(self, order_id: str) -> WooOrder:
        if order := await self._find_order(order_id):
            return order
        raise StoreError(f"WooCommerce no longer has the order with id {order_id}.")

    async def _translate(self, batch: Sequence[WooOrder], statuses: Statuses) -> list[LiveOrder]:
        states = await self._api.states() if any(map(addresses.needs_states, batch)) else {}
        names = await self._status_names() if any(map(orders.has_custom_status, batch)) else {}
        return [
            orders.translate(order, statuses, names, states, await self._refunds(order))
            for order in batch
        ]

    async def _status_names(self) -> dict[str, str]:
        listed = await self._if_given(Term, "reports/orders/totals")  # only this report has them
        return {status.slug: status.name for status in listed}

    async def _refunds(self, order: WooOrder) -> list[Refund]:
        is_partial = 0 < order.refunded < order.total
        return await self._if_given(Refund, f"orders/{order.id}/refunds") if is_partial else []

    async def _if_given(self, kind: type[R], path: str) -> list[R]:
        """A list that only adds detail must not keep the orders out."""
        try:
            return [kind.read(row) for row in await self._api.get(path, per_page=PAGE_SIZE)]
        except UnreadableRecord:
            return []
        except WooFailed as failure:
            if failure.status in (403, 404, 500):
                return []
            raise

    async def _variations(self, product: WooProduct) -> tuple[list[WooProduct], list[str]]:
        rows: list[Json] = []
        if products.has_variations(product):
            async for page in self._api.pages(f"products/{product.id}/variations", {}):
                rows += page.rows
        return _sift(WooProduct, rows)


def _modified(since: datetime | None) -> Query:
    if since is None:
        return {}
    # It counts whole seconds and leaves out the one given. WordPress would move a time with an
    # offset to the site's zone, and then compare that with GMT.
    after = since.astimezone(UTC) - timedelta(seconds=1)
    return {"modified_after": f"{after:%Y-%m-%dT%H:%M:%S}", "dates_are_gmt": "true"}


def _sift(kind: type[R], rows: Sequence[Json]) -> tuple[list[R], list[str]]:
    """The records, and the ids of damaged ones."""
    readable, unreadable = list[R](), list[str]()
    for row in rows:
        with skipped_if_damaged(row["id"], unreadable):
            readable.append(kind.read(row))
    return readable, unreadable
