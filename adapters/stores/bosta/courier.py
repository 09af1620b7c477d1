"""Asking Bosta about a parcel, hearing its webhooks, and checking the key."""

import hmac
import re
from collections.abc import Awaitable, Callable
from datetime import timedelta
from http import HTTPStatus
from typing import Any, Self

import aiohttp
from aiohttp import web
from pydantic import ValidationError

from adapters import payloads
from adapters.finding import Finding, try_later
from adapters.stores.bosta import deliveries
from core.egypt.arabic import normalise
from core.store.parcels import Reading, TooManyRequests
from core.store.sync.live import StoreError, UnreadableRecord
from core.wording.importing import Text

PATH = "/bosta"

_REQUEST_SECONDS = 20
_LONGEST_WAIT_SECONDS = 3600
_NAMES = tuple(map(normalise, ("bosta", "بوسطة", "بوسطا", "بوستا", "بوسته")))
_UNNAMED = ("", "other")  # Shopify's word for a courier that it doesn't list
_NUMBER = re.compile(r"[0-9]{5,15}")
_CODE = re.compile(r"[A-Za-z0-9-]{1,40}")  # safe in a path and in a link
_NO_SUCH_PARCEL = "1"

_PART = Text("Bosta", "بوسطة")
_FIX_KEY = Text(
    "Make a key in Bosta under Settings, API Integration, and put it in BOSTA_API_KEY.",
    "اعملوا مفتاح جديد في بوسطة من Settings وبعدها API Integration، وحطّوه في خانة BOSTA_API_KEY.",
)
_FIX_LATER = try_later("Check BOSTA_API_URL and this machine's network, and try again.")


class KeyRefused(StoreError):
    pass


class Bosta:
    name = "Bosta"

    def __init__(self, url: str, key: str, webhook_secret: str | None) -> None:
        self._url, self._key, self._webhook_secret = url, key, webhook_secret

    async def __aenter__(self) -> Self:
        timeout = aiohttp.ClientTimeout(total=_REQUEST_SECONDS)
        self._session = aiohttp.ClientSession(headers={"Authorization": self._key}, timeout=timeout)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._session.close()

    def is_called(self, name: str) -> bool:
        written = normalise(name)
        return any(each in written for each in _NAMES)

    def may_carry(self, courier: str, tracking: str) -> bool:
        if self.is_called(courier):
            return bool(_CODE.fullmatch(tracking))
        return courier.lower() in _UNNAMED and bool(_NUMBER.fullmatch(tracking))

    async def read(self, tracking: str) -> Reading | None:
        status, answer = await self._get(f"deliveries/business/{tracking}")
        match status, answer:
            case HTTPStatus.OK, {"data": data}:
                return _reading(data, tracking)
            case HTTPStatus.BAD_REQUEST, {"success": False}:
                return None
            case HTTPStatus.INTERNAL_SERVER_ERROR, _:
                raise UnreadableRecord("Bosta answered 500.")
        raise StoreError(f"Bosta answered {status}, with no parcel.")

    def routes(self, hint: Callable[[str], Awaitable[None]]) -> list[web.RouteDef]:
        """Bosta signs nothing, so a webhook is believed only in which parcel to read again."""
        secret = (self._webhook_secret or "").encode()

        async def receive(request: web.Request) -> web.Response:
            given = request.headers.get("Authorization", "").removeprefix("Bearer ")
            if not hmac.compare_digest(given.encode(errors="replace"), secret):
                raise web.HTTPUnauthorized
            match payloads.parse(await request.read()):
                case {"trackingNumber": str(number) | int(number)} if _CODE.fullmatch(str(number)):
                    await hint(str(number))
                    return web.Response()
            raise web.HTTPBadRequest(text="The body must be JSON with a trackingNumber.\n")

        return [web.post(PATH, receive)] if secret else []

    async def check(self) -> list[Finding]:
        """Asks for a parcel that doesn't exist, which the weakest kind of key may do."""
        try:
            await self.read(_NO_SUCH_PARCEL)
        except KeyRefused as error:
            return [Finding(_PART, "failed", Text(str(error), "المفتاح اترفض."), _FIX_KEY)]
        except TooManyRequests as error:
            detail = Text(str(error), "الطلبات كترت عليهم، فالمتابعة هتكمّل لوحدها كمان شوية.")
            return [Finding(_PART, "warning", detail)]
        except StoreError as error:
            return [Finding(_PART, "failed", Text(str(error), "مش قادر أوصل لها."), _FIX_LATER)]
        return [Finding(_PART, "ok", Text("The key is accepted.", "المفتاح شغال."))]

    async def _get(self, path: str) -> tuple[int, Any]:
        try:
            async with self._session.get(f"{self._url}/{path}", allow_redirects=False) as response:
                body = await response.read()
        except (aiohttp.ClientError, TimeoutError) as error:
            raise StoreError(f"Bosta didn't answer ({type(error).__name__}).") from None
        if response.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            raise KeyRefused(f"Bosta refused BOSTA_API_KEY ({response.status}).")
        if response.status == HTTPStatus.TOO_MANY_REQUESTS:
            named = response.headers.get("Retry-After", "")
            seconds = min(float(named), _LONGEST_WAIT_SECONDS) if named.isdecimal() else 0
            raise TooManyRequests(self.name, timedelta(seconds=seconds))
        return response.status, payloads.parse(body)


def _reading(data: Any, tracking: str) -> Reading:
    try:
        delivery = deliveries.Delivery.model_validate(data)
    except ValidationError as error:  # its own text would quote the customer's details
        field = ".".join(map(str, error.errors()[0]["loc"])) or "data"
        raise UnreadableRecord(f"Bosta's answer has no usable {field}.") from None
    if delivery.tracking_number != tracking:
        raise UnreadableRecord("Bosta answered with another parcel.")
    return deliveries.reading(delivery)
