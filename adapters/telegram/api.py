"""The connection to the Bot API, and failures that are safe to log."""

import json
import logging
import re
from http import HTTPStatus
from typing import Any

import aiohttp
from telegram import Bot
from telegram.error import TelegramError
from telegram.request import BaseRequest, RequestData

from adapters import payloads
from adapters.attachments import fetch
from adapters.telegram.settings import TelegramSettings
from core.mailbox.channel import DownloadFailed, TooLarge

CONNECT_SECONDS = 5
# Generous, because giving up on a send leaves its outcome unknown.
ANSWER_SECONDS = 20
LONG_POLL_SECONDS = 25
UPDATE_KINDS = ["message", "edited_message", "callback_query"]

_NEVER_LEFT = (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError, aiohttp.InvalidURL)


class CallFailed(TelegramError):
    """Holds no token and no message. As a `TelegramError`, it passes through the SDK unwrapped."""


class NotReached(CallFailed):
    """The request never left."""


class Unanswered(CallFailed):
    """The request left, and no readable answer came."""


class TelegramRefused(CallFailed):
    def __init__(self, status: int, reason: str, retry_after: float | None = None) -> None:
        super().__init__(f"Telegram answered {status}: {reason}")
        self.status = status
        self.retry_after = retry_after

    @property
    def is_about_token(self) -> bool:
        # A revoked token gets 401, and a malformed one 404.
        return self.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.NOT_FOUND)


class BotApi(BaseRequest):
    """Carries the requests of `bot` over aiohttp, which costs less CPU than the SDK's httpx."""

    def __init__(self, settings: TelegramSettings) -> None:
        # At DEBUG the SDK logs the token and every message.
        logging.getLogger("telegram.Bot").setLevel(logging.WARNING)
        self._token = settings.token
        url = settings.api_url.rstrip("/")
        self.bot = Bot(
            settings.token, f"{url}/bot", f"{url}/file/bot", request=self, get_updates_request=self
        )

    async def initialize(self) -> None:
        # With no cap on connections, a reply never queues behind a slow call.
        self._session = aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0))

    async def shutdown(self) -> None:
        await self._session.close()

    @property
    def read_timeout(self) -> float:
        return ANSWER_SECONDS

    async def do_request(
        self, url: str, method: str, request_data: RequestData | None = None, *_: Any, **__: Any
    ) -> tuple[int, bytes]:
        form = aiohttp.FormData(request_data.json_parameters if request_data else {})
        files = request_data.multipart_data if request_data else {}
        for field, (name, data, mime_type) in files.items():
            form.add_field(field, data, filename=name, content_type=mime_type)
        return HTTPStatus.OK, await self._post(url, form, ANSWER_SECONDS)

    async def get_raw_updates(self, offset: int | None) -> list[dict[str, Any]]:
        """Unlike `Bot.get_updates`, which loses a whole batch to one update that it can't parse."""
        form = {"timeout": str(LONG_POLL_SECONDS), "allowed_updates": json.dumps(UPDATE_KINDS)}
        if offset is not None:
            form["offset"] = str(offset)
        url = f"{self.bot.base_url}/getUpdates"
        body = await self._post(url, aiohttp.FormData(form), LONG_POLL_SECONDS + ANSWER_SECONDS)
        return list(_parse(body)["result"])

    async def download(self, file_id: str, most_bytes: int) -> bytes:
        """Unlike the SDK's download, which has no cap."""
        try:
            file = await self.bot.get_file(file_id)
        except CallFailed as failure:
            error = TooLarge if "file is too big" in str(failure) else DownloadFailed
            raise error(str(failure)) from None
        return await fetch(self._session, file.file_path or "", most_bytes)

    async def _post(self, url: str, form: aiohttp.FormData, seconds: float) -> bytes:
        timeout = aiohttp.ClientTimeout(total=seconds, connect=CONNECT_SECONDS)
        failure: CallFailed
        try:
            async with self._session.post(
                url, data=form, timeout=timeout, allow_redirects=False
            ) as response:
                body = await response.read()
        except _NEVER_LEFT as error:
            failure = NotReached(f"Could not connect to Telegram ({type(error).__name__})")
        except (aiohttp.ClientError, TimeoutError) as error:
            failure = Unanswered(f"Telegram did not answer ({type(error).__name__})")
        else:
            answer = _parse(body)
            if response.status != HTTPStatus.OK:
                failure = self._refusal(response.status, answer)
            elif "result" not in answer:
                failure = Unanswered("Telegram's answer was unreadable")
            else:
                return body
        # Raised out here so that it isn't chained to aiohttp's error, whose URL holds the token.
        raise failure

    def _refusal(self, status: int, answer: dict[str, Any]) -> TelegramRefused:
        description = str(answer.get("description", "no reason given"))
        # Telegram quotes the part of a request that it objects to.
        reason = re.sub(r"(?s)\s['\"].*", "", description).replace(self._token, "<token>")
        return TelegramRefused(status, reason, answer.get("parameters", {}).get("retry_after"))


def _parse(body: bytes) -> dict[str, Any]:
    """The answer, or an empty one for a body like a proxy's error page."""
    answer = payloads.parse(body)
    return answer if isinstance(answer, dict) else {}
