"""JSON that is nested too deeply, at each door."""

import json
import random

import aiohttp
import pytest
from aiohttp import web

from adapters import payloads
from adapters.stores.shopify import webhooks as shopify_webhooks
from adapters.stores.woocommerce import webhook as woocommerce_webhook
from adapters.telegram.api import BotApi
from adapters.telegram.settings import TelegramSettings
from tests.adapters.telegram.conftest import Host
from tests.standins import shopify, woocommerce
from tests.standins.server import eventually
from tests.standins.slack import signed_body

DEEP = "[" * 5_000 + "]" * 5_000

only_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


def test_only_what_is_too_deep_is_lost():
    chance = random.Random(1)
    for _ in range(50):
        text = "".join(chance.choices('[[[{{]}"\\ا', k=600))
        whole, kept = text, None
        for _ in range(99):
            whole, kept = [whole], [kept]
        body = f'{{"whole": {json.dumps(whole)}, "deep": {DEEP}, "id": 7}}'
        assert payloads.parse(body) == {"whole": whole, "deep": kept, "id": 7}
    assert payloads.parse("[" * 5_000) is payloads.parse(b"\xff") is None


async def test_the_stores_webhooks_skip_it():
    async def mark_stale(*what):
        stale.append(what)

    stale = []
    routes = [
        shopify_webhooks.route(shopify.CLIENT_SECRET, mark_stale),
        woocommerce_webhook.route(woocommerce.WEBHOOK_SECRET, mark_stale),
    ]
    async with Host(routes) as host:
        for body in (DEEP.encode(), f'{{"note": {DEEP}, "id": 7}}'.encode()):
            assert await shopify.deliver(f"{host.url}/shopify", "orders/updated", body) == 200
            assert (
                await woocommerce.deliver(f"{host.url}/woocommerce", "order.updated", body) == 200
            )
    assert stale == [("order", "7")] * 2


async def test_polling_keeps_the_rest_of_the_batch():
    async def updates(_):
        return web.Response(
            text=f'{{"result": [{{"message": {DEEP}, "update_id": 1}}, {{"update_id": 2}}]}}'
        )

    async with Host([web.post("/{bot}/getUpdates", updates)]) as host:
        settings = TelegramSettings("1:token", api_url=host.url, sends_per_second=30)
        async with BotApi(settings) as api:
            assert [each["update_id"] for each in await api.get_raw_updates(None)] == [1, 2]


@only_sqlite
async def test_the_chats_webhooks_skip_it(world):
    async def post(path, **request):
        async with aiohttp.request("POST", f"{world.url}{path}", **request) as answer:
            return answer.status

    secret = {"X-Telegram-Bot-Api-Secret-Token": world.telegram.webhook["secret_token"]}
    assert await post("/telegram", data=DEEP, headers=secret) == 200
    assert await post("/slack/events", **signed_body(DEEP)) == 400
    # Shallow enough for Slack's SDK to parse, and too deep to walk.
    lists = '{"type": "rich_text_list", "elements": [' * 400 + "]}" * 400
    (event,) = world.slack.dm("سلام").payloads
    event["event"]["blocks"] = [{"type": "rich_text", "elements": ["LISTS"]}]
    body = json.dumps(event).replace('"LISTS"', lists)
    assert await post("/slack/events", **signed_body(body)) == 200


@only_sqlite
async def test_slack_s_socket_skips_it_and_stays_open(stopped_world):
    world, slack = stopped_world, stopped_world.slack
    await world.start(**slack.environment(socket_mode=True))
    slack.request_url = None
    await eventually(lambda: slack.sockets)
    (socket,) = slack.sockets

    for frame in (DEEP, f'{{"envelope_id": "deep", "payload": {{"event": {DEEP}}}}}'):
        await socket.send_str(frame)

    assert [message.visible for message in await world.in_slack(slack.dm("سلام"))] == ["تمام"]
    assert list(slack.sockets) == [socket]
