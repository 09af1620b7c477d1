"""Requests to WooCommerce: retries, paging, and answers that only look like success."""

import asyncio
import json
import re
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass
from http import HTTPStatus
from itertools import count
from secrets import token_hex
from typing import Any
from urllib.parse import quote

import aiohttp

from adapters.stores.woocommerce.failures import FIX_HTTPS, NoAnswer, WooFailed
from adapters.stores.woocommerce.records import Coded, Country
from core import Json
from core.store.sync.live import StoreError

REQUEST_SECONDS = 30
PAGE_SIZE = 100  # the most that it allows
PAUSES = (0.1, 0.3, 0.9)  # before each repeat of a read, unless the store names a time
LONGEST_PAUSE = 30

_MOST_STEPS_BACK = 50
_CONNECTIONS = 4  # many stores share a small host
_PASSING = (429, 500, 502, 503, 504)

Query = Mapping[str, str | int]


class _Dropped(NoAnswer):
    pass


@dataclass(frozen=True)
class WooPage:
    rows: list[Json]
    total: int | None
    has_more: bool


class WooApi:
    def __init__(self, url: str, key: str, secret: str) -> None:
        self._index = f"{url.rstrip('/')}/wp-json/"
        # A colon in a mispasted key would raise here. Quoted, it is refused like any wrong key.
        self._login = {"Authorization": aiohttp.encode_basic_auth(quote(key), secret)}
        self._session = aiohttp.ClientSession(
            headers={"Cache-Control": "no-cache"},
            cookie_jar=aiohttp.DummyCookieJar(),  # or one customer's cart would be the next one's
            timeout=aiohttp.ClientTimeout(total=REQUEST_SECONDS),
            connector=aiohttp.TCPConnector(limit=_CONNECTIONS),
            middlewares=[_send_once],
        )

    async def close(self) -> None:
        await self._session.close()

    async def get(self, path: str, **query: str | int) -> Any:
        return (await self._read(path, query))[0]

    async def currency(self) -> str:
        """That of the products' prices, which don't name it."""
        return Coded.read(await self.get("data/currencies/current")).code

    async def find(self, path: str) -> Json | None:
        try:
            return _record(await self.get(path))
        except WooFailed as failure:
            if failure.is_unknown_id:
                return None
            raise

    async def write(self, method: str, path: str, body: Json) -> Json:
        return _record((await self._send(method, path, {}, body))[0])

    async def cart(self, token: str = "", step: str = "", **body: object) -> tuple[Any, str]:
        """A cart of the Store API after a step, and its token. No token starts a new cart.

        It goes without the key, which would make this the owner's own cart.
        """
        path = f"wc/store/v1/cart/{step}".rstrip("/")
        query = {} if step else {"_": token_hex(8)}  # a cached answer would share its token
        sent = {"Cart-Token": token} if token else {}
        answer, headers = await self._request(
            "POST" if step else "GET", path, query, body or None, sent
        )
        if not (token := token or headers.get("Cart-Token", "")):
            raise WooFailed("gave no token for its cart")
        return answer, token

    async def shown(self, product_id: str) -> Any:
        """A product as the Store API shows it to anybody."""
        return (await self._request("GET", f"wc/store/v1/products/{product_id}", {}, None, {}))[0]

    async def orders_of(self, phone: str) -> list[Json]:
        """Drafts too, and any other with these digits. It can't search by an order's meta."""
        pages = self.pages("orders", {"search": phone[-10:]})
        return [row async for page in pages for row in page.rows]

    async def states(self) -> dict[str, str]:
        try:
            egypt = Country.read(await self.get("data/countries/eg"))
        except WooFailed as failure:
            if failure.status == HTTPStatus.NOT_FOUND:
                return {}
            raise
        return {state.code: state.name for state in egypt.states}

    async def page(self, path: str, query: Query, number: int, size: int) -> WooPage:
        answer, headers = await self._read(path, {**query, "page": number, "per_page": size})
        if not isinstance(answer, list):
            raise WooFailed("answered with something that is not a list")
        pages = _number(headers.get("X-WP-TotalPages"))
        has_more = len(answer) == size if pages is None else number < pages
        return WooPage(list(map(_record, answer)), _number(headers.get("X-WP-Total")), has_more)

    async def pages(self, path: str, query: Query) -> AsyncIterator[WooPage]:
        """Every row once. They come by id, so that an edit moves none of them."""
        query = {**query, "orderby": "id", "order": "asc"}
        number, size, last_id, steps_back = 1, PAGE_SIZE, 0, count(1)
        while True:
            page = await self.page(path, query, number, PAGE_SIZE)
            if number == 1:
                size = len(page.rows)
            elif await self._slid_back(path, query, (number - 1) * size, last_id):
                if next(steps_back) > _MOST_STEPS_BACK:
                    raise StoreError(f"WooCommerce's {path} kept moving while they were read.")
                number -= 1
                continue
            if fresh := [row for row in page.rows if row["id"] > last_id]:
                last_id = max(row["id"] for row in fresh)
                yield WooPage(fresh, page.total, page.has_more)
            if not page.has_more:
                return
            number += 1

    async def _slid_back(self, path: str, query: Query, position: int, last_id: int) -> bool:
        """A deletion pulls an unread row into a page that was read, and there is no cursor."""
        probe = await self.page(path, {**query, "_fields": "id"}, position, size=1)
        return not probe.rows or probe.rows[0]["id"] > last_id

    async def _read(self, path: str, query: Query) -> tuple[Any, Mapping[str, str]]:
        for pause in PAUSES:
            try:
                return await self._send("GET", path, query)
            except WooFailed as failure:
                may_pass = isinstance(failure, _Dropped) or failure.status in _PASSING
                if not may_pass or failure.pause > LONGEST_PAUSE:
                    raise
                await asyncio.sleep(failure.pause or pause)
        return await self._send("GET", path, query)

    async def _send(
        self, method: str, path: str, query: Query, body: Json | None = None
    ) -> tuple[Any, Mapping[str, str]]:
        try:
            return await self._request(method, f"wc/v3/{path}", query, body, self._login)
        except WooFailed as failure:
            is_stranger = failure.status == HTTPStatus.UNAUTHORIZED and "_cannot_" in failure.code
            if is_stranger and await self._misses_https():
                what = "refused the key, since WordPress doesn't see that it is reached by HTTPS"
                raise WooFailed(what, failure.status, fix=FIX_HTTPS) from None
            raise

    async def _misses_https(self) -> bool:
        """The refusal is that of an unknown key, but WordPress then offers no way to log in."""
        try:
            index, _ = await self._request(
                "GET", "", {"_fields": "authentication"}, None, self._login
            )
        except WooFailed:
            return False
        return bool(index == {"authentication": []})

    async def _request(
        self, method: str, path: str, query: Query, body: Json | None, headers: Mapping[str, str]
    ) -> tuple[Any, Mapping[str, str]]:
        try:
            async with self._session.request(
                method,
                self._index + path,
                params=query,
                json=body,
                headers=headers,
                allow_redirects=False,
            ) as response:
                return _answer(response, await response.read()), response.headers
        except (aiohttp.ClientError, TimeoutError) as error:
            raise NoAnswer(error) from None


async def _send_once(
    request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """On seeing these errors, aiohttp would send a PUT again."""
    try:
        return await send(request)
    except (aiohttp.ClientOSError, aiohttp.ServerDisconnectedError) as error:
        raise _Dropped(error) from None


def _answer(response: aiohttp.ClientResponse, body: bytes) -> Any:
    try:
        answer = json.loads(body)
    except ValueError:
        answer = None
    match answer:
        case {"code": str(code), "message": _}:
            code = code if re.fullmatch(r"[a-z_]{1,80}", code) else ""
        case list() | dict() if response.status < HTTPStatus.MULTIPLE_CHOICES:
            return answer
        case _:
            code = ""
    what = f"answered {response.status}" + (" without its data" if response.status == 200 else "")
    raise WooFailed(what, response.status, code, _number(response.headers.get("Retry-After")) or 0)


def _record(answer: Any) -> Json:
    if isinstance(answer, dict) and isinstance(answer.get("id"), int):
        return answer
    raise WooFailed("answered with something that has no id")


def _number(header: str | None) -> int | None:
    return int(header) if header and header.isdecimal() else None
