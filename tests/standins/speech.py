"""A strict stand-in for a transcription service with OpenAI's API. It does not listen."""

import asyncio
from collections import deque
from dataclasses import dataclass, field

from aiohttp import web

from tests.standins.server import StandIn

API_KEY = "sk-stand-in-transcription-key"
MODEL = "whisper-1"

_LANGUAGE_FIELDS = {MODEL: "language", "gpt-transcribe": "languages[]"}
_ENDINGS = (".flac", ".m4a", ".mp3", ".mp4", ".mpeg", ".mpga", ".ogg", ".wav", ".webm")


@dataclass
class Recording:
    model: str
    name: str
    language: str | None
    data: bytes = field(repr=False)


class FakeTranscriber(StandIn):
    """Point a `Transcriber` at `url`, or a whole process at `environment()`.

    Every recording is answered with `heard`, and kept in `recordings`. `fail(*faults)` spends one
    fault on each of the next requests: an HTTP status, "drop", "hang", or a dict or bytes to
    answer with status 200.
    """

    def __init__(self):
        self.heard = "الأوردر 1024 فين؟"
        self.recordings = []
        self._faults = deque()

    async def __aenter__(self):
        await super().__aenter__()
        self.url += "/v1"
        return self

    def environment(self):
        return {"TRANSCRIPTION_URL": self.url, "TRANSCRIPTION_API_KEY": API_KEY}

    def fail(self, *faults):
        self._faults.extend(faults)

    def routes(self):
        return [
            web.post("/v1/audio/transcriptions", self._transcribe),
            web.get("/v1/models", self._list_models),
        ]

    async def _list_models(self, request):
        refusal = await self._refusal(request)
        models = [{"id": model} for model in _LANGUAGE_FIELDS]
        return refusal or web.json_response({"object": "list", "data": models})

    async def _transcribe(self, request):
        form = await request.post()
        if refusal := await self._refusal(request):
            return refusal
        if not (language := _LANGUAGE_FIELDS.get(form.get("model"))):
            return _error(404, "No such model.")
        file = form.get("file")
        if not isinstance(file, web.FileField) or form.keys() - {"file", "model", language}:
            return _error(400, "Wrong parameters.")
        if not file.filename.endswith(_ENDINGS) or not (data := file.file.read()):
            return _error(400, "Invalid file format.")
        self.recordings.append(Recording(form["model"], file.filename, form.get(language), data))
        return web.json_response({"text": self.heard})

    async def _refusal(self, request):
        key = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if key != API_KEY:
            return _error(401, f"Incorrect API key: {key}")
        match self._faults.popleft() if self._faults else None:
            case int(status):
                return _error(status, "Something went wrong.")
            case dict(body):
                return web.json_response(body)
            case bytes(body):
                return web.Response(body=body)
            case "drop":
                request.transport.abort()
                await asyncio.Future()  # cancelled when the connection closes
            case "hang":
                await asyncio.Future()
        return None


def _error(status, message):
    return web.json_response({"error": {"message": message}}, status=status)
