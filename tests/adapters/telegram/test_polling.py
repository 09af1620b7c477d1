import asyncio

import pytest

from adapters.telegram import api, retry
from core.mailbox.channel import Unreachable
from tests.standins.server import eventually

PRODUCTION = {"url": "https://shop.example/private-path", "secret_token": "s"}


async def test_updates_arrive_in_order_and_are_confirmed(poll, fake, inbox):
    await poll()
    for text in "abc":
        await fake.deliver(fake.text(text))
    await eventually(lambda: not fake.pending)
    assert [incoming.text for incoming in inbox] == ["a", "b", "c"]


async def test_an_update_is_confirmed_only_once_it_is_stored(poll, fake, inbox):
    inbox.failures = 3
    for text in "ab":
        await fake.deliver(fake.text(text))
    await poll()
    await eventually(lambda: not fake.pending)
    assert [incoming.text for incoming in inbox] == ["a", "b"]


async def test_an_unreadable_update_does_not_block_its_batch(poll, fake, inbox):
    await fake.deliver({"update_id": 1, "message": {"text": "no chat"}})
    await fake.deliver(fake.text("أهلا"))
    await poll()
    await eventually(lambda: not fake.pending)
    assert len(inbox) == 1


async def test_ids_that_restart_lower_after_a_quiet_time_are_not_missed(
    poll, fake, inbox, monkeypatch
):
    monkeypatch.setattr(api, "LONG_POLL_SECONDS", 0)
    await fake.deliver(fake.text("before"))
    await poll()
    await eventually(lambda: len(fake.calls_to("getUpdates")) >= 3)
    await fake.deliver(fake.text("after") | {"update_id": 5})
    await eventually(lambda: len(inbox) == 2)


@pytest.mark.parametrize("fault", [401, 409, 500, "drop_before", "drop_after"])
async def test_polling_carries_on_after_trouble(poll, fake, inbox, fault):
    fake.fail("getUpdates", fault, fault)
    await fake.deliver(fake.text("أهلا"))
    await poll()
    await eventually(lambda: not fake.pending)
    assert len(inbox) == 1


async def test_two_pollers_log_the_cause_and_carry_on(poll, fake, inbox, caplog):
    await poll()
    await poll()
    await eventually(lambda: "another process is polling" in caplog.text)
    await fake.deliver(fake.text("أهلا"))
    await eventually(lambda: inbox)


async def test_a_laptop_does_not_take_over_production(poll, fake, inbox, caplog):
    fake.webhook = PRODUCTION
    await poll()
    await eventually(lambda: "HADER_TELEGRAM_TAKE_OVER" in caplog.text)
    assert fake.webhook == PRODUCTION
    assert not fake.calls_to("getUpdates")
    assert "private-path" not in caplog.text

    fake.webhook = None
    await fake.deliver(fake.text("أهلا"))
    await eventually(lambda: inbox)


async def test_taking_over_deletes_the_webhook_but_not_a_later_one(
    poll, connect, fake, inbox, caplog
):
    fake.webhook = PRODUCTION
    await poll(take_over_webhook=True)
    await eventually(lambda: fake.calls_to("getUpdates"))
    assert fake.webhook is None

    await (await connect(webhook_url=PRODUCTION["url"])).listen(inbox)
    await eventually(lambda: "shop.example" in caplog.text)
    assert fake.webhook["url"] == PRODUCTION["url"]


async def test_waits_double_up_to_a_limit_and_obey_telegram(monkeypatch):
    failures = [Unreachable("down")] * 4 + [api.TelegramRefused(429, "slow down", retry_after=60)]
    waits = []

    async def attempt():
        if failures:
            raise failures.pop(0)

    async def sleep(seconds):
        waits.append(seconds)

    monkeypatch.setattr(retry, "FIRST_WAIT_SECONDS", 5)
    monkeypatch.setattr(asyncio, "sleep", sleep)
    await retry.keep_trying("poll", attempt)
    assert waits == [5, 10, 20, 30, 60]
