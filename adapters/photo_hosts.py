"""Downloading a product's photo. Its address comes from a sheet, so it may point anywhere."""

import asyncio
import re
import socket
from ipaddress import IPv6Address, ip_address, ip_network

import aiohttp
from aiohttp.abc import ResolveResult
from yarl import URL

from adapters.attachments import read_file
from core.mailbox.channel import DownloadFailed

MOST_BYTES = 5 * 1024**2
SECONDS = 15
_MOST_REDIRECTS = 3
_REDIRECTS = (301, 302, 303, 307, 308)
_HEADERS = {"Accept": "image/jpeg, image/png, image/webp", "Accept-Encoding": "identity"}
# aiohttp takes any other host for a numeric one, and connects without asking the resolver.
_NAME = re.compile(r"[\w.-]*[a-z][\w.-]*", re.ASCII)
# Outside this block, IPv6 has several ways to wrap a private IPv4 address.
_IPV6_UNICAST = ip_network("2000::/3")


async def download(address: str, *, store_url: str | None) -> bytes:
    """Raises `DownloadFailed`. The linked store is the owner's own, wherever it is hosted."""
    try:
        async with asyncio.timeout(SECONDS):
            url = URL(address)
            for _ in range(1 + _MOST_REDIRECTS):
                async with (
                    _session_for(url, URL(store_url or "")) as session,
                    session.get(url, allow_redirects=False) as response,
                ):
                    if response.status not in _REDIRECTS:
                        return await read_file(response, MOST_BYTES)
                    url = url.join(URL(response.headers.get("Location", "")))
    except (aiohttp.ClientError, TimeoutError, ValueError) as error:
        # Only its kind, since an address may hold a token.
        raise DownloadFailed(f"the photo did not arrive ({type(error).__name__})") from None
    raise DownloadFailed("the photo's address redirects too often")


def may_be_public(url: URL) -> bool:
    return url.scheme == "https" and bool(_NAME.fullmatch(url.raw_host or "")) and not url.user


def is_public(host: str) -> bool:
    ip = ip_address(host)
    if isinstance(ip, IPv6Address) and (ip not in _IPV6_UNICAST or ip.sixtofour):
        return False
    return ip.is_global and not ip.is_multicast


class PublicResolver(aiohttp.ThreadedResolver):
    """The answer that is checked is the one that is connected to, so it can't change in between."""

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        answers = await super().resolve(host, port, family)
        if not all(is_public(answer["host"]) for answer in answers):
            raise DownloadFailed("the photo's host is not public")
        return answers


def _session_for(url: URL, store: URL) -> aiohttp.ClientSession:
    is_store = (url.scheme, url.raw_host, url.port) == (store.scheme, store.raw_host, store.port)
    if not (is_store or may_be_public(url)):
        raise DownloadFailed("the photo's address is not HTTPS to a named host")
    connector = aiohttp.TCPConnector(resolver=None if is_store else PublicResolver())
    return aiohttp.ClientSession(connector=connector, headers=_HEADERS, auto_decompress=False)
