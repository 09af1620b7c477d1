"""The playground as a program: what it serves, whom it refuses, and what it stays away from."""

import asyncio
import os
import re
import signal
import sys

import pytest
from aiohttp import ClientSession

from bot import playground
from bot.errors import UserError
from bot.settings import Settings
from core.wording import to_do
from tests.core.egypt.test_direction import on_screen
from tests.standins.anthropic import FakeAnthropic, call, say, use
from tests.standins.slack import FakeSlack
from tests.standins.telegram import FakeTelegram
from tests.world import AHMED

HELLO = {"kind": "say", "person": AHMED, "text": "أهلاً"}


@pytest.fixture
async def http():
    settings = Settings.load(port=0, hader_metrics_token="secret")
    async with playground.running(settings) as url, ClientSession(url) as session:
        yield session


async def ask(http, person, text):
    """What the page is told at the start, and the bot's reply."""
    async with http.ws_connect("/board") as socket:
        setup = (await socket.receive_json())["setup"]
        await http.post("/board", json={"kind": "say", "person": person, "text": text})
        while True:
            post = (await socket.receive_json(timeout=30)).get("post")
            if post and post["author"] is None:
                return setup, post["body"]["text"]


async def test_it_has_a_health_check_and_no_metrics(http):
    assert (await http.get("/healthz")).status == 200
    assert (await http.get("/metrics", headers={"Authorization": "Bearer secret"})).status == 404


async def test_a_code_is_sent_to_the_page_in_reading_order(http):
    _, reply = await ask(http, AHMED, "الأوردر 7712-A فين؟")
    assert "7712-A" in on_screen(reply)


async def test_a_products_photo_is_shown_with_its_caption():
    async with FakeAnthropic() as model:
        model.script(use(call("show_products", skus=["NW-123"])), say("اتفضل"))
        settings = Settings.load(port=0, anthropic_api_key=model.KEY, anthropic_base_url=model.url)
        async with (
            playground.running(settings) as url,
            ClientSession(url) as http,
            http.ws_connect("/board") as socket,
        ):
            await http.post("/board", json=HELLO)
            post = {}
            while not post.get("file"):
                post = (await socket.receive_json(timeout=30)).get("post") or {}
            assert post["body"]["text"] == "طرحة شيفون كحلي\n120 جنيه\nمتاح"
            photo = await http.get(f"/board/{post['id']}/file")
            assert (await photo.read()).startswith(b"\xff\xd8")


async def test_staff_write_to_a_customer_and_finish_her_request(tmp_path):
    async def act(person, kind="say", **more):
        assert (await http.post("/board", json={"kind": kind, "person": person, **more})).ok

    async def shown(fits):
        while True:
            post = (await socket.receive_json(timeout=30)).get("post")
            if post and fits(post):
                return post

    async def press(person, action):
        def button(post):
            return next((b for b in post["body"]["buttons"] if b["action"] == action), None)

        post = await shown(button)
        where = {"thread": post["address"], "post": post["id"]}
        await act(person, "press", **where, action=action, value=button(post)["value"])

    (tmp_path / "store.toml").write_text('name = "ليلى"\nquiet_hours = ""', encoding="utf-8")
    (tmp_path / "orders.csv").write_text(f"order,phone,status\n501,{AHMED},confirmed\n")
    async with FakeAnthropic() as model:
        settings = Settings.load(port=0, anthropic_api_key=model.KEY, anthropic_base_url=model.url)
        async with (
            playground.running(settings, tmp_path) as url,
            ClientSession(url) as http,
            http.ws_connect("/board") as socket,
        ):
            model.script(use(call("message_customers", text="آسفين", phone=AHMED)), say("تمام"))
            await act("mona", text="بلّغه")
            await press("mona", "confirm")
            assert "آسفين" in (await shown(lambda post: post["address"] == AHMED))["body"]["text"]

            request = call("request_order_change", order_id="501", details="مقاس أكبر")
            model.script(use(request), say("تمام"))
            await act(AHMED, text="مقاس أكبر")
            await press(AHMED, "confirm")
            await press("mona", "approve")
            card = await shown(lambda post: to_do.OPEN in post["body"]["text"])
            assert not card["heading"]["closed"]
            await press("tarek", "done")
            done = to_do.DONE.format(order="501", agreed="مقاس أكبر")
            assert (await shown(lambda post: done in post["body"]["text"]))["address"] == AHMED


async def test_only_its_own_page_is_answered(http):
    strangers = [
        {"Host": "shop.example"},
        {"Host": "localhost.shop.example", "Origin": "http://localhost.shop.example"},
        {"Origin": "https://shop.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ]
    for headers in strangers:
        for method, path in [("GET", "/"), ("GET", "/board"), ("POST", "/board")]:
            response = await http.request(method, path, headers=headers, json=HELLO)
            assert response.status == 403, (headers, path)
    forwarded = {"Host": "localhost:9000", "Origin": "http://localhost:9000"}
    assert (await http.post("/board", headers=forwarded, json=HELLO)).status == 204


async def test_neither_the_page_nor_a_file_can_bring_in_a_script(http):
    policy = (await http.get("/")).headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert set(re.findall(r" ('[^ ;]+)", policy)) == {"'none'", "'self'"}

    async with http.ws_connect("/board") as socket:
        for name, claimed, served in [
            ("a.svg", "image/svg+xml", "image/jpeg"),
            ("a.html", "text/html", "application/octet-stream"),
            ("a.mp4", "text/html", "video/mp4"),
        ]:
            sent = {"params": {"name": name}, "headers": {"Content-Type": claimed}}
            key = await (await http.post("/board/attached", data=b"<html>", **sent)).text()
            await http.post("/board", json=HELLO | {"file": key})
            post = {}
            while not (post.get("author") and post["file"]["name"] == name):
                post = (await socket.receive_json(timeout=30)).get("post", {})
            file = await http.get(f"/board/{post['id']}/file")
            assert (file.content_type, file.headers["X-Content-Type-Options"]) == (
                served,
                "nosniff",
            )


async def test_a_bad_request_is_told_its_fault(http):
    for body, status, cause in [
        ({"data": b"{"}, 400, "Invalid JSON"),
        ({"data": b'{"text":' + b"[" * 5_000}, 400, "recursion limit"),
        ({"json": HELLO | {"kind": "dance"}}, 400, "kind"),
        ({"json": HELLO | {"text": "ا" * 40_001}}, 400, "40000"),
    ]:
        response = await http.post("/board", **body)
        assert response.status == status
        assert cause in await response.text()


async def test_a_folder_gives_the_store_and_the_customers(tmp_path, capsys):
    (tmp_path / "store.toml").write_text('name = "بوتيك ليلى"', encoding="utf-8")
    (tmp_path / "orders.csv").write_text(
        "order,phone,status,name,tracking\n501,01112345678,shipped,ليلى,TRK-501\n,01112345679,new,,\n",
        encoding="utf-8",
    )
    async with (
        playground.running(Settings.load(port=0), tmp_path) as url,
        ClientSession(url) as http,
    ):
        setup, reply = await ask(http, "01112345678", "501")
    assert setup["store"] == "بوتيك ليلى"
    assert [customer["name"] for customer in setup["customers"]] == ["ليلى"]
    assert "TRK-501" in reply
    assert "without what was refused" in capsys.readouterr().out


async def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(UserError, match="nowhere"):
        async with playground.running(Settings.load(port=0), tmp_path / "nowhere"):
            pass


async def test_with_live_settings_it_touches_nothing_live_and_leaves_nothing_behind(tmp_path):
    async with FakeTelegram() as telegram, FakeSlack() as slack:
        live = slack.environment() | {
            "TELEGRAM_BOT_TOKEN": telegram.token,
            "TELEGRAM_API_URL": telegram.url,
            "DATABASE_URL": f"sqlite:///{tmp_path}/live.db",
            "HADER_HOST": "127.0.0.2",
            "PORT": "0",
            "TMPDIR": str(tmp_path),
        }
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "bot", "playground"),
            env=os.environ | live,
            stdout=asyncio.subprocess.PIPE,
        )
        try:
            (url,) = re.findall(
                r"http://127\.0\.0\.1:\d+", (await process.stdout.readline()).decode()
            )
            async with ClientSession(url) as http:
                # The set-up check calls every platform that is configured.
                _, reply = await ask(http, "mona", "فحص")
            assert list(tmp_path.glob("hader-*/hader.db"))
        finally:
            process.send_signal(signal.SIGTERM)
            code = await process.wait()
    assert "TELEGRAM_BOT_TOKEN" in reply
    assert (code, telegram.calls, slack.calls) == (0, [], [])
    assert not list(tmp_path.iterdir())
