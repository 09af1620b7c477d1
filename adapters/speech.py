"""Voice notes into text, by any service that speaks OpenAI's transcription API."""

import logging
import re
from http import HTTPStatus
from typing import Any, Self

import aiohttp

from adapters.finding import Finding
from core.mailbox.messages import File

log = logging.getLogger(__name__)

TRANSCRIBE_SECONDS = 20
CHECK_SECONDS = 5

PART = "Transcription"
FIX_KEY = "Set TRANSCRIPTION_API_KEY to a key of that service."
FIX_MODEL = "Set TRANSCRIPTION_MODEL to a speech model of that service, then send a voice note."
FIX_URL = "Check the network, and that TRANSCRIPTION_URL is the API's base, like https://host/v1."


class _TranscriptionFailed(Exception):
    """Holds nothing of the answer, which may quote the key or the customer."""

    def __init__(self, cause: str, status: int | None = None) -> None:
        super().__init__(cause)
        self.status = status


class Transcriber:
    """`url` is the API's base, like https://api.openai.com/v1. Entering makes no request."""

    def __init__(self, url: str, api_key: str | None, model: str) -> None:
        self._url = url.rstrip("/")
        self._headers = {"Authorization": f"Bearer {api_key}"} if api_key else {}
        self._model = model

    async def __aenter__(self) -> Self:
        self._session = aiohttp.ClientSession(headers=self._headers)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._session.close()

    async def transcribe(self, file: File) -> str | None:
        """What was said, or None after silence or any failure."""
        form = aiohttp.FormData({"model": self._model, "language": "ar"})
        form.add_field("file", file.data, filename=f"voice.{_format_of(file.name)}")
        try:
            answer = await self._ask("POST", "audio/transcriptions", TRANSCRIBE_SECONDS, form)
            return _words_in(answer)
        except _TranscriptionFailed as failure:
            log.warning("Could not transcribe a voice note: %s", failure)
            return None

    async def check(self) -> list[Finding]:
        """Only lists the models, which costs nothing."""
        try:
            answer = await self._ask("GET", "models", CHECK_SECONDS)
        except _TranscriptionFailed as failure:
            refused = failure.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)
            fix = FIX_KEY if refused else FIX_URL
            return [Finding(PART, "failed", f"Could not list the models: {failure}.", fix)]
        if self._model in _models_in(answer):
            return [Finding(PART, "ok", f"The service offers {self._model}.")]
        return [Finding(PART, "warning", f"The service does not list {self._model}.", FIX_MODEL)]

    async def _ask(
        self, method: str, path: str, seconds: float, form: aiohttp.FormData | None = None
    ) -> Any:
        try:
            async with self._session.request(
                method,
                f"{self._url}/{path}",
                data=form,
                timeout=aiohttp.ClientTimeout(total=seconds),
                allow_redirects=False,
            ) as response:
                if response.status != HTTPStatus.OK:
                    raise _TranscriptionFailed(
                        f"the service answered {response.status}", response.status
                    )
                return await response.json(content_type=None)
        except (aiohttp.ClientError, TimeoutError, ValueError) as error:
            raise _TranscriptionFailed(f"no readable answer ({type(error).__name__})") from None


def _format_of(name: str) -> str:
    """Services go by a file's ending, and know Ogg by only one of its names."""
    ending = re.search(r"\.([a-z0-9]{1,5})\Z", name.lower())
    return ending[1] if ending and ending[1] not in ("oga", "opus") else "ogg"


def _words_in(answer: Any) -> str:
    match answer:
        case {"error": error} if error:
            raise _TranscriptionFailed("the service answered 200 with an error")
        case {"text": str(text)} if any(map(str.isalnum, text)):
            return text.strip()
    raise _TranscriptionFailed("the answer has no words")


def _models_in(answer: Any) -> list[object]:
    match answer:
        case {"data": [*models]}:
            return [model.get("id") for model in models if isinstance(model, dict)]
    return []
