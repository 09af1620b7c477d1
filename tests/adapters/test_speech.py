import pytest
from aiohttp.test_utils import unused_port

from adapters import speech
from adapters.speech import Transcriber
from bot import clients
from bot.settings import Settings
from core.mailbox.messages import File
from tests.standins.speech import API_KEY, MODEL, FakeTranscriber, Recording

NOTE = File("voice", "voice.ogg", b"OggS")


@pytest.fixture
async def service():
    async with FakeTranscriber() as service:
        yield service


@pytest.fixture
async def transcriber(service):
    async with Transcriber(f"{service.url}/", API_KEY, MODEL) as transcriber:
        yield transcriber


@pytest.mark.parametrize(
    ("name", "sent_as"),
    [
        ("file_7.oga", "voice.ogg"),
        ("PTT-1.opus", "voice.ogg"),
        ("", "voice.ogg"),
        ("a.b\r\nc", "voice.ogg"),
        ("منى علي.M4A", "voice.m4a"),
    ],
)
async def test_a_recording_goes_as_arabic_under_a_plain_name(service, transcriber, name, sent_as):
    service.heard = " عايزة أرجع الفستان\n"
    assert await transcriber.transcribe(File("voice", name, b"OggS")) == "عايزة أرجع الفستان"
    assert service.recordings == [Recording(MODEL, sent_as, "ar", b"OggS")]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (429, "429"),
        (500, "500"),
        ("drop", "no readable answer"),
        ("hang", "TimeoutError"),
        ({"error": "سر", "text": "سر"}, "200 with an error"),
        ({"text": ["سر"]}, "no words"),
        ({"text": " ... "}, "no words"),
        ("<h1>سر</h1>".encode(), "no readable answer"),
        (b"\xff", "no readable answer"),
    ],
)
async def test_a_failure_or_silence_is_none_with_only_its_cause_logged(
    service, transcriber, monkeypatch, caplog, fault, cause
):
    monkeypatch.setattr(speech, "TRANSCRIBE_SECONDS", 0.2 if fault == "hang" else 20)
    service.fail(fault)
    assert await transcriber.transcribe(NOTE) is None
    assert cause in caplog.text
    assert "سر" not in caplog.text


@pytest.mark.parametrize(
    ("is_openai", "named", "used", "status"),
    [
        (True, None, "gpt-transcribe", "ok"),
        (True, "whisper-1", "whisper-1", "warning"),
        (False, None, "whisper-1", "ok"),
        (False, "gpt-transcribe", "gpt-transcribe", "ok"),
    ],
)
async def test_openai_has_its_own_default_and_each_model_is_told_the_language_its_way(
    service, monkeypatch, is_openai, named, used, status
):
    if is_openai:
        monkeypatch.setattr(speech, "OPENAI_HOST", "127.0.0.1")
    settings = Settings.load(
        transcription_url=service.url, transcription_api_key=API_KEY, transcription_model=named
    )
    async with clients.transcriber(settings) as transcriber:
        assert await transcriber.transcribe(NOTE) == service.heard
        assert [finding.status for finding in await transcriber.check()] == [status]
    assert service.recordings == [Recording(used, "voice.ogg", "ar", b"OggS")]


async def test_the_check_of_a_sound_set_up_transcribes_nothing(service, transcriber):
    assert [finding.status for finding in await transcriber.check()] == ["ok"]
    assert service.recordings == []


@pytest.mark.parametrize(
    ("mistake", "status", "fix"),
    [
        (lambda url: (url, "sk-mistyped", MODEL), "failed", "TRANSCRIPTION_API_KEY"),
        (lambda url: (url, None, MODEL), "failed", "TRANSCRIPTION_API_KEY"),
        (lambda url: (url, API_KEY, "whisper-2"), "warning", "TRANSCRIPTION_MODEL"),
        (lambda url: (url.removesuffix("/v1"), API_KEY, MODEL), "failed", "TRANSCRIPTION_URL"),
        (lambda url: (f"http://127.0.0.1:{unused_port()}", None, MODEL), "failed", "network"),
    ],
)
async def test_each_mistake_is_found_with_its_fix(service, caplog, mistake, status, fix):
    async with Transcriber(*mistake(service.url)) as transcriber:
        [finding] = await transcriber.check()
        assert await transcriber.transcribe(NOTE) is None
    assert finding.status == status
    assert fix in finding.fix.english
    assert fix == "network" or fix in finding.fix.arabic
    assert "mistyped" not in f"{finding!r}{caplog.text}"
