"""The few calls that Hader makes to the Cloud API."""

from http import HTTPStatus
from typing import Any
from urllib.parse import quote

import aiohttp

from adapters import attachments, payloads
from adapters.whatsapp.errors import CallFailed, NotReached, Refused, Unanswered
from adapters.whatsapp.settings import WhatsAppSettings
from core import Json
from core.mailbox.channel import DownloadFailed, TooLarge

SECONDS = 15
_CONNECT_SECONDS = 5
_UPLOAD_SECONDS = 60
_NEVER_LEFT = (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError)


class CloudApi:
    """Each call fails with a `CallFailed`, and none is retried."""

    def __init__(self, settings: WhatsAppSettings) -> None:
        self._settings = settings
        self._number, self._account = settings.phone_number_id, settings.account_id

    def open(self) -> None:
        self._session = aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0))

    async def close(self) -> None:
        await self._session.close()

    async def send(self, body: Json) -> str:
        """The message's id. It has been accepted, which is not to say delivered."""
        match await self._post_message(body):
            case {"messages": [{"id": str(message_id)}, *_]}:
                return message_id
        raise Unanswered("Meta's answer names no message")

    async def show_typing(self, message_id: str) -> None:
        read = {"status": "read", "message_id": message_id}
        await self._post_message(read | {"typing_indicator": {"type": "text"}})

    async def upload(self, name: str, mime_type: str, data: bytes) -> str:
        form = aiohttp.FormData({"messaging_product": "whatsapp", "type": mime_type})
        form.add_field("file", data, filename=name, content_type=mime_type)
        match await self._call("POST", f"{self._number}/media", _UPLOAD_SECONDS, data=form):
            case {"id": str(media_id)}:
                return media_id
        raise Unanswered("Meta's answer names no file")

    async def download(self, media_id: str, most_bytes: int) -> bytes:
        """Its address lasts five minutes, so it is asked for each time."""
        try:
            file = await self._call("GET", quote(media_id, safe=""))
        except CallFailed as failure:
            raise DownloadFailed(str(failure)) from None
        if (size := str(file.get("file_size"))).isdecimal() and int(size) > most_bytes:
            raise TooLarge(f"the file is over {most_bytes} bytes")
        url, token = str(file.get("url")), self._settings.token
        return await attachments.fetch(self._session, url, most_bytes, token)

    async def number(self) -> Json:
        fields = "display_phone_number,status,health_status"
        return await self._call("GET", self._number, params={"fields": fields})

    async def is_subscribed(self) -> bool:
        """Without it Meta's test webhooks arrive, and customers' messages don't."""
        return bool((await self._call("GET", f"{self._account}/subscribed_apps")).get("data"))

    async def subscribe(self) -> None:
        await self._call("POST", f"{self._account}/subscribed_apps")

    async def templates(self) -> list[Json]:
        found: list[Json] = []
        query = {"fields": "name,language,status,category", "limit": "250"}
        while True:
            page = await self._call("GET", f"{self._account}/message_templates", params=query)
            found += page.get("data", [])
            if "next" not in page.get("paging", {}):
                return found
            query["after"] = page["paging"]["cursors"]["after"]

    async def create_template(self, template: Json) -> Json:
        return await self._call("POST", f"{self._account}/message_templates", json=template)

    async def _post_message(self, body: Json) -> Json:
        body = {"messaging_product": "whatsapp", **body}
        return await self._call("POST", f"{self._number}/messages", json=body)

    async def _call(self, method: str, path: str, seconds: float = 0, **content: Any) -> Json:
        try:
            async with self._session.request(
                method,
                f"{self._settings.api_url}/{path}",
                headers={"Authorization": f"Bearer {self._settings.token}"},
                timeout=aiohttp.ClientTimeout(seconds or SECONDS, connect=_CONNECT_SECONDS),
                allow_redirects=False,
                **content,
            ) as response:
                answer = payloads.parse(await response.read())
        except _NEVER_LEFT as error:
            raise NotReached(f"Meta can't be reached ({type(error).__name__})") from None
        except (aiohttp.ClientError, TimeoutError) as error:
            raise Unanswered(f"Meta did not answer ({type(error).__name__})") from None
        match answer:
            case {"error": {"code": int(code)}}:
                raise Refused(response.status, code)
            case _ if response.status != HTTPStatus.OK:
                raise Refused(response.status, None)
            case dict():
                return answer
        raise Unanswered("Meta's answer can't be read")
