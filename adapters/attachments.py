"""What the chat platforms' files have in common."""

import mimetypes
from http import HTTPStatus
from typing import Literal

import aiohttp

from core.mailbox.channel import DownloadFailed, TooLarge
from core.mailbox.messages import File

DOWNLOAD_SECONDS = 20


def kind_of(mime_type: str | None, name: str = "") -> Literal["image", "voice", "document"]:
    if mime_type in (None, "application/octet-stream"):  # the sender's device didn't know it
        mime_type, _ = mimetypes.guess_type(name)
    match (mime_type or "").lower().partition("/")[0]:
        case "image":
            return "image"
        case "audio":
            return "voice"
    return "document"


def name_for_upload(file: File) -> str:
    """It goes into a header."""
    return "".join(filter(str.isprintable, file.name)) or file.kind


async def fetch(
    session: aiohttp.ClientSession, url: str, most_bytes: int, token: str | None = None
) -> bytes:
    """Fails as `Channel.download` does. A redirect to another host doesn't get the token."""
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    timeout = aiohttp.ClientTimeout(total=DOWNLOAD_SECONDS)
    try:
        async with session.get(url, headers=headers, timeout=timeout) as response:
            return await read_file(response, most_bytes)
    except (aiohttp.ClientError, TimeoutError) as error:
        cause = type(error).__name__
    # Raised out here so that it isn't chained to aiohttp's error, whose URL may hold a token.
    raise DownloadFailed(f"the file did not arrive ({cause})")


async def read_file(response: aiohttp.ClientResponse, most_bytes: int) -> bytes:
    if response.status != HTTPStatus.OK:
        raise DownloadFailed(f"the file's host answered {response.status}")
    if response.content_type == "text/html":
        raise DownloadFailed("a web page came instead of the file, as when a token may not read it")
    data = bytearray()
    async for chunk in response.content.iter_any():
        data += chunk
        if max(len(data), response.content_length or 0) > most_bytes:
            raise TooLarge(f"the file is over {most_bytes} bytes")
    return bytes(data)
