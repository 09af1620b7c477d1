"""Strangers who spend the budget, messages that come late, and JSON that is nested too deeply."""

import asyncio
import random
import signal
import time
from typing import Any

import aiohttp
from sqlalchemy import func, select

from benchmarks.stress.shop import Shop
from core.db.tables.history import model_calls
from core.db.tables.mailbox import inbox
from core.wording.customer import SLOW_DOWN
from core.wording.limited import NOTICE
from tests.standins import shopify, woocommerce
from tests.standins.anthropic import call, say, tool_results, use
from tests.standins.slack import signed_body

_LONG = "كلام كتير " * 790


async def five_spenders(shop: Shop) -> None:
    """Five unverified accounts write long messages until they are stopped"""
    await shop.open(HADER_MESSAGES_PER_MINUTE="1000")  # which only saves time
    chats = shop.world.telegram.messages

    async def spend(user: int) -> None:
        while not (chats[user] and NOTICE in chats[user][-1].text):
            await shop.answer_to(shop.world.telegram.text(_LONG, user), user)

    await asyncio.gather(*(spend(shop.stranger()) for _ in range(5)))
    spent = await _dollars(shop)
    shop.judge(f"They spent ${spent:.2f} of $20, with a cap of $2 each", met=spent <= 11)
    await _judge_model(shop, "Another stranger", shop.stranger())


async def many_spenders(shop: Shop) -> None:
    """100 unverified accounts write long messages at once, until they are stopped"""
    await shop.open()
    world, users = shop.world, [shop.stranger() for _ in range(100)]
    chats = world.telegram.messages
    while users := [each for each in users if not any(NOTICE in m.text for m in chats[each])]:
        await shop.deliver_all([world.telegram.text(_LONG, each) for each in users * 3])
        await shop.caught_up()
    spent = await _dollars(shop)
    shop.judge(f"They spent ${spent:.2f} of the $14 that is open to them", met=spent <= 14 * 1.05)
    await _judge_model(shop, "A customer with an order", await shop.customer())
    asked = world.slack.mention("الشحن بكام؟")
    await world.slack.deliver(asked)
    await shop.caught_up()
    has_it = [each.visible for each in world.slack.answers(asked)] == ["تمام"]
    shop.judge(f"Staff {'get' if has_it else 'lose'} the model", met=has_it)
    buttons = [len(card.buttons) for card in world.cards]
    shop.judge(f"Alerts: {len(buttons)}, with {sum(buttons)} buttons to mute", met=buttons == [5])


async def long_conversation(shop: Shop) -> None:
    """A shopper asks 40 questions, each with a search, and the cache expires before each one"""
    await shop.open(HADER_MESSAGES_PER_MINUTE="1000")
    model, user = shop.world.model, shop.stranger()
    model.cache.clock = lambda: 3_600 * len(shop.world.telegram.messages[user])
    search = use(call("search_policies", query="الاستبدال والاسترجاع"))
    model.responder = lambda request: say("تمام " * 40) if tool_results(request) else search
    for _ in range(39):
        await shop.question_of(user)
    await _judge_model(shop, "The last question", user)
    spent = await _dollars(shop)
    shop.judge(f"It cost ${spent:.2f} of the cap of $2", met=spent < 2)


async def late_messages(shop: Shop) -> None:
    """A day's downtime held 30 messages of one customer and a flood of 200, out of order"""
    await shop.open()
    telegram, customer, flooder = shop.world.telegram, shop.stranger(), shop.stranger()
    minute = int(time.time()) // 60 * 60
    updates = [telegram.text("سؤال", customer, date=minute - 2_700 * n) for n in range(1, 31)]
    updates += [telegram.text("زحمة", flooder, date=minute - 3_600 + n % 60) for n in range(200)]
    random.Random(1).shuffle(updates)
    await shop.deliver_all(updates)
    await shop.caught_up()
    taken = select(inbox.c.text).where(inbox.c.turn_id.is_not(None), inbox.c.excess.is_(None))
    texts = await shop.db.read(lambda tx: tx.scalars(taken).all())
    asked, flood = texts.count("سؤال"), texts.count("زحمة")
    notices = sum(each.text == SLOW_DOWN for each in telegram.messages[flooder])
    shop.judge(f"{asked} of the 30 were answered", met=asked == 30)
    shop.judge(f"Of the flood {flood} were, with {notices} notice", met=(flood, notices) == (20, 1))


async def nested_json(shop: Shop) -> None:
    """JSON nested 100,000 deep, correctly signed, in each webhook"""
    deep, statuses = "[" * 100_000 + "]" * 100_000, {}
    stores: tuple[tuple[str, Any, Any, str], ...] = (
        ("Shopify", shopify.FakeShopify(), shopify, "orders/updated"),
        ("WooCommerce", woocommerce.FakeWooCommerce(), woocommerce, "order.updated"),
    )
    for name, store, standin, topic in stores:
        await shop.stack.enter_async_context(store)
        await shop.open(sample=False, **store.environment())
        url = f"{shop.hader.url}/{name.lower()}"
        statuses[name] = await standin.deliver(url, topic, deep.encode())
        if standin is shopify:  # a service has one store
            await shop.hader.stop(signal.SIGTERM)
    secret = {"X-Telegram-Bot-Api-Secret-Token": shop.world.telegram.webhook["secret_token"]}
    for name, path, request in (
        ("Telegram", "telegram", {"data": deep, "headers": secret}),
        ("Slack", "slack/events", signed_body(deep)),
    ):
        async with aiohttp.request("POST", f"{shop.hader.url}/{path}", **request) as answer:
            statuses[name] = answer.status
    finding = ", ".join(f"{name}: {status}" for name, status in statuses.items())
    shop.judge(finding, met=set(statuses.values()) <= {200, 400})
    shop.judge_wait("The next answer", await shop.question_of(shop.stranger()), most=3)


async def _dollars(shop: Shop) -> float:
    spent = await shop.db.read(lambda tx: tx.scalar(select(func.sum(model_calls.c.microdollars))))
    return int(spent or 0) / 1e6


async def _judge_model(shop: Shop, who: str, user: int) -> None:
    await shop.question_of(user)
    has_it = shop.world.telegram.messages[user][-1].text.startswith("تمام")
    shop.judge(f"{who} {'gets' if has_it else 'loses'} the model", met=has_it)


SCENARIOS = (five_spenders, many_spenders, long_conversation, late_messages, nested_json)
