"""What a host's own variables change."""

import asyncio
import logging

import aiohttp
import pytest

from bot import serve
from bot.errors import UserError
from bot.settings import Settings
from tests.standins.postgres import free_port
from tests.standins.server import eventually

ON_RENDER = "https://hader.onrender.example"

pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


@pytest.fixture(autouse=True)
def on_a_host(monkeypatch, database_url):
    monkeypatch.setenv("RENDER", "true")


@pytest.mark.parametrize("chosen", ["", "https://bot.shop.example"])
async def test_render_gets_a_webhook_at_its_own_address_unless_one_is_set(
    stopped_world, monkeypatch, chosen
):
    monkeypatch.setenv("RENDER_EXTERNAL_URL", ON_RENDER)

    await stopped_world.start(PUBLIC_URL=chosen)

    assert stopped_world.telegram.webhook["url"] == f"{chosen or ON_RENDER}/telegram"


async def test_real_chats_without_a_database_are_refused_and_told_why(stopped_world, tmp_path):
    with pytest.raises(UserError, match=r"DATABASE_URL is not set\. This host wipes its disk"):
        await stopped_world.start(sample=False, DATABASE_URL="")

    assert not list(tmp_path.glob("hader*.db"))


async def test_the_sample_store_needs_no_database(stopped_world):
    await stopped_world.start(DATABASE_URL="")

    assert [m.text for m in await (await stopped_world.customer()).says("سلام")] == ["تمام"]


async def test_with_nothing_set_it_is_healthy_and_names_what_is_missing(monkeypatch, caplog):
    stop, port = asyncio.Event(), free_port()
    monkeypatch.setattr("bot.server.stop_signal", lambda: stop)
    monkeypatch.setattr("bot.logs.configure", lambda *_, **__: None)
    monkeypatch.setattr("gc.freeze", lambda: None)
    monkeypatch.setenv("RENDER_EXTERNAL_URL", ON_RENDER)
    caplog.set_level(logging.INFO, "bot")
    settings = Settings.load(port=port, hader_host="127.0.0.1")

    async def status_of(path):
        async with aiohttp.request("GET", f"http://127.0.0.1:{port}{path}") as response:
            return response.status

    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(serve.serve(settings, sample=False, sample_phone=None))
        await eventually(lambda: "Listening" in caplog.text)
        assert (await status_of("/healthz"), await status_of("/")) == (200, 404)
        stop.set()

    assert "TELEGRAM_BOT_TOKEN" in caplog.text and "SLACK_BOT_TOKEN" in caplog.text
