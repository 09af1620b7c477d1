"""Voice notes into text, by any service that speaks OpenAI's transcription API."""

import logging
import re
from http import HTTPStatus
from typing import Any, Self
from urllib.parse import urlsplit

import aiohttp

from adapters.finding import Finding
from core.mailbox.messages import File
from core.wording.importing import Text

log = logging.getLogger(__name__)

TRANSCRIBE_SECONDS = 20
CHECK_SECONDS = 5

OPENAI_HOST = "api.openai.com"

PART = Text("Transcription", "الرسايل الصوتية")
FIX_KEY = Text(
    "Set TRANSCRIPTION_API_KEY to a key of that service.",
    "اعملوا مفتاح جديد عند الخدمة دي، وحطّوه في خانة TRANSCRIPTION_API_KEY.",
)
FIX_MODEL = Text(
    "Set TRANSCRIPTION_MODEL to a speech model of that service, then send a voice note.",
    "جرّبوا تبعتوا للبوت رسالة صوتية. لو مفهمهاش، اكتبوا في خانة TRANSCRIPTION_MODEL اسم موديل "
    "صوت من عند الخدمة دي.",
)
FIX_URL = Text(
    "Check the network, and that TRANSCRIPTION_URL is the API's base, like https://host/v1.",
    "راجعوا العنوان اللي في خانة TRANSCRIPTION_URL. لو هو صح، جرّبوا «فحص» كمان شوية.",
)
WHISPER_ENDS = Finding(
    PART,
    "warning",
    Text(
        "OpenAI's last day for whisper-1 is 2027-02-26.",
        "آخر يوم لموديل whisper-1 عند OpenAI هو 26 فبراير 2027.",
    ),
    Text(
        "Unset TRANSCRIPTION_MODEL, and gpt-transcribe is used.",
        "امسحوا اللي في خانة TRANSCRIPTION_MODEL، والبوت هيستخدم الموديل الأحدث لوحده.",
    ),
)


class _TranscriptionFailed(Exception):
    """Holds nothing of the answer, which may quote the key or the customer."""

    def __init__(self, cause: str, status: int | None = None) -> None:
        super().__init__(cause)
        self.status = status


class Transcriber:
    """`url` is the API's base, like https://api.openai.com/v1. Entering makes no request."""

    def __init__(self, url: str, api_key: str | None, model: str | None) -> None:
        self._url = url.rstrip("/")
        self._headers = {"Authorization": f"Bearer {api_key}"} if api_key else {}
        self._is_openai = (urlsplit(url).hostname or "").endswith(OPENAI_HOST)  # or a region of it
        # Other services copied OpenAI's older name, and may know no other.
        self._model = model or ("gpt-transcribe" if self._is_openai else "whisper-1")

    async def __aenter__(self) -> Self:
        self._session = aiohttp.ClientSession(headers=self._headers)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._session.close()

    async def transcribe(self, file: File) -> str | None:
        """What was said, or None after silence or any failure."""
        language = "languages[]" if "gpt-transcribe" in self._model else "language"
        form = aiohttp.FormData({"model": self._model, language: "ar"})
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
            english = f"Could not list the models: {failure}."
            if failure.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
                detail, fix = Text(english, "خدمة تحويل الصوت لكلام رافضة المفتاح."), FIX_KEY
            else:
                detail, fix = Text(english, "مش قادر أوصل لخدمة تحويل الصوت لكلام."), FIX_URL
            return [Finding(PART, "failed", detail, fix)]
        model = self._model
        if self._is_openai and model == "whisper-1":
            return [WHISPER_ENDS]
        if model in _models_in(answer):
            detail = Text(f"The service offers {model}.", f"الخدمة بترد، وعندها موديل {model}.")
            return [Finding(PART, "ok", detail)]
        detail = Text(f"The service does not list {model}.", f"مش لاقي موديل {model} عند الخدمة.")
        return [Finding(PART, "warning", detail, FIX_MODEL)]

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
