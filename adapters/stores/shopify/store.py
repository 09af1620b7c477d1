"""Reading and changing a Shopify store."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import Self, TypeVar

import aiohttp
from aiohttp import web

from adapters.finding import Finding
from adapters.stores.damage import skipped_if_damaged
from adapters.stores.shopify import (
    addresses,
    checkout,
    checks,
    documents,
    orders,
    products,
    webhooks,
)
from adapters.stores.shopify.api import ShopifyApi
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

T = TypeVar("T")

JOB_PAUSES_SECONDS = (0, 0.25, 0.5, 1, 2, 4)


class Shopify:
    name = "shopify"
    # It is 60 days, for an app without `read_all_orders`. One is left as a margin.
    hides_orders_after: timedelta | None = timedelta(days=59)
    till = None  # its draft orders are marked paid by default

    def __init__(self, url: str, client_id: str, client_secret: str) -> None:
        self._url, self._client_id, self._secret = url, client_id, client_secret

    async def __aenter__(self) -> Self:
        self._session = aiohttp.ClientSession()
        self._api = ShopifyApi(self._session, self._url, self._client_id, self._secret)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._session.close()

    def routes(self, mark_stale: MarkStale) -> list[web.RouteDef]:
        return [webhooks.route(self._secret, mark_stale)]

    def admin_link(self, kind: str, live_id: str) -> str:
        return f"{self._url.rstrip('/')}/admin/{kind}s/{live_id or 'new'}"

    def checkout_link(self, cart: Cart) -> str:
        return checkout.link(self._url, cart)

    async def subscribe(self, public_url: str) -> None:
        """Worth repeating, since Shopify deletes a subscription that has failed for some hours."""
        await webhooks.subscribe(self._api, public_url + webhooks.PATH)

    async def check(self) -> list[Finding]:
        return await checks.check(self._api)

    async def orders(self, since: datetime | None, statuses: Statuses) -> AsyncIterator[Page]:
        async for nodes, total in self._pages(documents.ORDERS, since):
            found, unreadable = await _sift(nodes, lambda node: self._order(node, statuses))
            yield Page(orders=found, total=total, unreadable=unreadable)

    async def products(self, since: datetime | None) -> AsyncIterator[Page]:
        async for nodes, total in self._pages(documents.PRODUCTS, since):
            found, unreadable = await _sift(nodes, self._product)
            yield Page(products=found, total=total, unreadable=unreadable)

    async def order(self, order_id: str, statuses: Statuses) -> LiveOrder | None:
        node = (await self._priced(documents.ORDER, id=_gid(order_id)))["order"]
        return await self._order(node, statuses) if node else None

    async def product(self, product_id: str) -> LiveProduct:
        node = (await self._priced(documents.PRODUCT, id=_gid(product_id, "Product")))["product"]
        return await self._product(node) if node else LiveProduct(product_id, ())

    async def cancel(self, order_id: str) -> None:
        job = (await self._api.mutate(documents.CANCEL, id=_gid(order_id)))["job"]
        pauses = iter(JOB_PAUSES_SECONDS)
        while job and not job["done"]:
            if (pause := next(pauses, None)) is None:
                raise StoreError("Shopify accepted the cancellation but has not finished it")
            await asyncio.sleep(pause)
            job = (await self._api.query(documents.JOB, id=job["id"]))["job"]

    async def set_address(self, order_id: str, change: NewAddress) -> None:
        """Shopify replaces the whole address, so the name and phone are sent again."""
        recipient = (await self._existing(documents.RECIPIENT, order_id))["shippingAddress"]
        if not recipient:
            raise StoreError("The order has no shipping address in Shopify")
        await self._update(order_id, shippingAddress=recipient | addresses.written(change))

    async def note(self, order_id: str, text: str) -> None:
        """An order has one note, which Shopify replaces."""
        earlier = (await self._existing(documents.NOTE, order_id))["note"]
        await self._update(order_id, note=f"{earlier}\n\n{text}" if earlier else text)

    async def _order(self, node: Json, statuses: Statuses) -> LiveOrder:
        items = await self._whole(node["lineItems"], documents.MORE_ITEMS, node["id"])
        with _translating("order"):
            return orders.translate(node | {"lineItems": items}, statuses)

    async def _product(self, node: Json) -> LiveProduct:
        variants = await self._whole(node["variants"], documents.MORE_VARIANTS, node["id"])
        with _translating("product"):
            return products.translate(node | {"variants": variants})

    async def _pages(
        self, document: str, since: datetime | None
    ) -> AsyncIterator[tuple[list[Json], int | None]]:
        changed = since and f"updated_at:>='{since.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}'"
        position: Json = {"hasNextPage": True, "endCursor": None}
        while position["hasNextPage"]:
            found = await self._priced(document, filter=changed, after=position["endCursor"])
            yield found["page"]["nodes"], found["total"] and found["total"]["count"]
            position = found["page"]["pageInfo"]

    async def _whole(self, page: Json, document: str, owner_id: str) -> list[Json]:
        """A nested list, of which this is the first page."""
        nodes = list(page["nodes"])
        while page["pageInfo"]["hasNextPage"]:
            found = await self._api.query(
                document, id=owner_id, after=page["pageInfo"]["endCursor"]
            )
            if not found["owner"]:
                raise StoreError(f"{owner_id} was deleted while it was being read")
            page = found["owner"]["page"]
            nodes += page["nodes"]
        return nodes

    async def _priced(self, document: str, **variables: object) -> Json:
        found = await self._api.query(document, **variables)
        require_pounds(found["shop"]["currencyCode"])
        return found

    async def _existing(self, document: str, order_id: str) -> Json:
        if node := (await self._api.query(document, id=_gid(order_id)))["order"]:
            return dict(node)
        raise StoreError("Shopify no longer has the order")

    async def _update(self, order_id: str, **fields: object) -> None:
        await self._api.mutate(documents.UPDATE, input={"id": _gid(order_id), **fields})


@contextmanager
def _translating(kind: str) -> Iterator[None]:
    """Only the error's type is passed on, since its text may quote a customer."""
    try:
        yield
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        why = type(error).__name__
        raise UnreadableRecord(f"Shopify sent an unreadable {kind} ({why}).") from None


async def _sift(
    nodes: list[Json], read: Callable[[Json], Awaitable[T]]
) -> tuple[list[T], list[str]]:
    """The records, and the ids of damaged ones."""
    readable, unreadable = list[T](), list[str]()
    for node in nodes:
        with skipped_if_damaged(node["legacyResourceId"], unreadable):
            readable.append(await read(node))
    return readable, unreadable


def _gid(number: str, kind: str = "Order") -> str:
    return f"gid://shopify/{kind}/{number}"
