import logging
from dataclasses import replace

import pytest

from adapters.whatsapp import WhatsApp, WhatsAppSettings
from adapters.whatsapp.channel import WhatsAppChannel
from tests.adapters.telegram.conftest import Host
from tests.standins import whatsapp as meta


def settings_for(fake, **changes):
    secrets = meta.APP_SECRET, meta.VERIFY_TOKEN
    settings = WhatsAppSettings(
        meta.TOKEN, meta.NUMBER, meta.ACCOUNT, *secrets, f"{fake.url}/v26.0"
    )
    return replace(settings, **changes)


class Inbox(list):
    """An `accept` that keeps what it is given, but for a message whose text is `refused`."""

    refused = None

    async def __call__(self, event):
        if self.refused and event.text == self.refused:
            raise OSError(event.text)
        self.append(event)


@pytest.fixture(autouse=True)
def no_secret_is_logged(caplog):
    caplog.set_level(logging.INFO)
    yield
    logged = "\n".join(map(logging.Formatter().format, caplog.get_records("call")))
    assert meta.TOKEN not in logged and meta.APP_SECRET not in logged and "سري جداً" not in logged


@pytest.fixture
def inbox():
    return Inbox()


@pytest.fixture
async def fake():
    async with meta.FakeWhatsApp() as fake:
        yield fake
    assert not fake.rejected


@pytest.fixture
async def adapter(fake, inbox):
    async with WhatsApp(settings_for(fake)) as adapter, Host(adapter.routes(inbox)) as host:
        fake.webhook_url = f"{host.url}/whatsapp"
        yield adapter


@pytest.fixture
async def shop(stopped_world, monkeypatch):
    """The whole bot, with WhatsApp and no Telegram."""
    monkeypatch.setattr(WhatsAppChannel, "status_seconds", 0.2)
    await stopped_world.start(**stopped_world.whatsapp.environment(), TELEGRAM_BOT_TOKEN="")
    return stopped_world
