"""A real shop's workbook, from a customer's wish to her order. The model is scripted."""

import json

import pytest
from aiohttp import ClientSession

from bot import playground
from bot.settings import Settings
from core.wording import placing as words
from tests.core.steps import order
from tests.standins.anthropic import FakeAnthropic, call, say, tool_results, use

WISH = "عايزة اطلب 2 روج مات نود وماسكارا ووتر بروف"
WHERE = "منى عادل، القاهرة، 5 شارع النصر"
TOTAL = 2 * 150 + 200 + 65  # by her tabs of products and of shipping


@pytest.fixture
def nour(outside_data):
    return outside_data / "samples" / "nour"


def shop_assistant(model):
    """It knows no sku but those that the searches return."""
    items = []

    def pick(body):
        for result, shade, pieces in zip(tool_results(body), ("نود", "ووتر"), (2, 1), strict=True):
            variants = json.loads(result["content"])["products"][0]["variants"]
            (sku,) = (each["sku"] for each in variants if shade in each["variant"])
            items.append({"sku": sku, "quantity": pieces})
        return say("محتاج الاسم والعنوان.")

    def place(_):
        to = {"name": "منى عادل", "governorate": "القاهرة", "address": "5 شارع النصر"}
        return use(call("place_order", items=items, **to))

    searches = [call("search_products", query=q) for q in ("روج مات نود", "ماسكارا ووتر بروف")]
    steps = iter([lambda _: use(*searches), pick, place, lambda _: say("ده ملخص الأوردر.")])
    model.responder = lambda body: next(steps)(body)


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
async def test_on_telegram(stopped_world, nour):
    world = stopped_world
    await world.start(sample=False)
    files = [(p.name, "application/octet-stream", p.read_bytes()) for p in nour.iterdir()]
    *_, confirmation = await world.in_slack(world.slack.dm("", files=files))
    await world.in_slack(world.slack.press(confirmation, "confirm"))
    mona = await world.customer("01012345678")
    shop_assistant(world.model)

    await mona.says(WISH)
    (summary,) = await mona.says(WHERE)
    await mona.presses(summary, "confirm")

    placed = await order(world, "H90001")
    assert placed.cash_due == TOTAL
    assert [(item.sku, item.quantity) for item in placed.items] == [("N13-1", 2), ("N18-2", 1)]


async def test_in_the_playground(nour):
    async def act(kind="say", **more):
        assert (await http.post("/board", json={"kind": kind, "person": her, **more})).ok

    async def shown(text):
        while True:
            post = (await socket.receive_json(timeout=30)).get("post")
            if post and text in post["body"]["text"]:
                return post

    async with FakeAnthropic() as model:
        settings = Settings.load(port=0, anthropic_api_key=model.KEY, anthropic_base_url=model.url)
        async with (
            playground.running(settings, nour) as url,
            ClientSession(url) as http,
            http.ws_connect("/board") as socket,
        ):
            her = (await socket.receive_json())["setup"]["customers"][0]["id"]
            shop_assistant(model)
            await act(text=WISH)
            await shown("محتاج الاسم")
            await act(text=WHERE)
            summary = await shown("ده ملخص")
            yes = summary["body"]["buttons"][0]
            where = {"thread": summary["address"], "post": summary["id"]}
            await act("press", **where, action=yes["action"], value=yes["value"])

            placed = await shown("H90001")
            assert words.TOTAL.format(amount=TOTAL) in json.dumps(placed, ensure_ascii=False)
