"""Calling Shopify: its expiring tokens, its throttle, and the errors that it puts inside a 200."""

import asyncio
import time
from typing import Any

import aiohttp

from core import Json
from core.store.sync.live import StoreError

VERSION = "2026-10"
TIMEOUT_SECONDS = 20

_ATTEMPTS = 5
_LONGEST_WAIT_SECONDS = 10
_TOKEN_MARGIN_SECONDS = 60


class Denied(StoreError):
    """The credentials are wrong, or the app may not see or do this."""


class Unavailable(StoreError):
    """Shopify is down, or has closed the store. No setting of ours is at fault."""


class ShopifyApi:
    def __init__(
        self, session: aiohttp.ClientSession, url: str, client_id: str, client_secret: str
    ) -> None:
        self._session = session
        self._url = url.rstrip("/")
        self._credentials = {"client_id": client_id, "client_secret": client_secret}
        self._token, self._token_until = "", 0.0
        self._renewing = asyncio.Lock()

    async def query(self, document: str, **variables: object) -> Json:
        """Sent again only when Shopify turned it away without running it."""
        for attempt in range(_ATTEMPTS):
            status, answer = await self._post(
                f"/admin/api/{VERSION}/graphql.json",
                json={"query": document, "variables": variables},
                headers={"X-Shopify-Access-Token": await self._current_token()},
            )
            if status == 401 and not attempt:
                self._token_until = 0
            elif status == 429 or "THROTTLED" in _codes(answer):
                await asyncio.sleep(min(_seconds_to_afford(answer), _LONGEST_WAIT_SECONDS))
            else:
                return _data(status, answer)
        raise StoreError("Shopify keeps refusing requests as too many")

    async def mutate(self, document: str, **variables: object) -> Json:
        result: Json = (await self.query(document, **variables))["result"]
        if result["userErrors"]:
            raise StoreError(f"Shopify refused: {_messages(result['userErrors'])}")
        return result

    async def _current_token(self) -> str:
        async with self._renewing:
            if time.time() >= self._token_until:
                form = self._credentials | {"grant_type": "client_credentials"}
                status, answer = await self._post("/admin/oauth/access_token", data=form)
                if status in (400, 401, 403):
                    raise Denied("Shopify rejects the app's client id or secret")
                if "access_token" not in answer:
                    raise StoreError(f"Shopify gave no token (HTTP {status})")
                self._token = answer["access_token"]
                self._token_until = time.time() + answer["expires_in"] - _TOKEN_MARGIN_SECONDS
            return self._token

    async def _post(self, path: str, **request: Any) -> tuple[int, Json]:
        timeout = aiohttp.ClientTimeout(TIMEOUT_SECONDS)
        try:
            # A redirect would carry the token or the secret to another host.
            async with self._session.post(
                self._url + path, timeout=timeout, allow_redirects=False, **request
            ) as response:
                if why := _why_unavailable(response.status):
                    raise Unavailable(f"{why} (HTTP {response.status})")
                return response.status, await response.json() if response.status == 200 else {}
        except (aiohttp.ClientError, TimeoutError, ValueError) as error:
            raise StoreError(f"No usable answer from Shopify ({type(error).__name__})") from None


def _why_unavailable(status: int) -> str | None:
    closed = {402: "Shopify has frozen the store over a bill", 423: "Shopify has locked the store"}
    return "Shopify is down or overloaded" if status >= 500 else closed.get(status)


def _data(status: int, answer: Json) -> Json:
    """Data that comes with errors is dropped, since a hidden field looks like an empty one."""
    if answer.get("errors"):
        failure = Denied if "ACCESS_DENIED" in _codes(answer) else StoreError
        raise failure(f"Shopify answered: {_messages(answer['errors'])}")
    if not answer.get("data"):
        raise (Denied if status in (401, 403) else StoreError)(f"Shopify answered HTTP {status}")
    return dict(answer["data"])


def _codes(answer: Json) -> set[str]:
    return {error.get("extensions", {}).get("code") for error in answer.get("errors", ())}


def _messages(errors: list[Json]) -> str:
    return "; ".join(dict.fromkeys(error["message"] for error in errors))[:300]


def _seconds_to_afford(answer: Json) -> float:
    if not (cost := answer.get("extensions", {}).get("cost")):
        return 1
    bucket = cost["throttleStatus"]
    lacking = cost["requestedQueryCost"] - bucket["currentlyAvailable"]
    return float(lacking / bucket["restoreRate"])
