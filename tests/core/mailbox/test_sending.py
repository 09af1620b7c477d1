"""The rules of delivery, an attempt at a time, through the real Telegram adapter."""

import asyncio

import pytest
from sqlalchemy import select

from adapters.telegram import Telegram, TelegramSettings
from core import telemetry
from core.db.sql import DatabaseTime
from core.db.tables.mailbox import leases as leases_table
from core.db.tables.mailbox import outbox as outbox_table
from core.mailbox import outbox
from core.mailbox.leases import LeaseLost
from core.mailbox.messages import Outgoing
from core.mailbox.sending import Dispatcher
from tests.standins.server import eventually
from tests.standins.telegram import CUSTOMER, FakeTelegram

PARTS = [letter * 4096 for letter in "أبت"]
LONG = "".join(PARTS)


class Post:
    def __init__(self, mailbox, telegram, channel):
        self.mailbox, self.telegram = mailbox, telegram
        self.dispatcher = Dispatcher(mailbox.db, mailbox.clock, channel, asyncio.Event())

    async def queue(self, *texts, chat=CUSTOMER):
        self.telegram.text("أهلاً", chat)
        here = await self.mailbox.accept(str(chat))
        for text in texts:
            await self.mailbox.db.write(outbox.add, here, Outgoing(text), self.mailbox.now)

    async def attempt(self):
        """One attempt for each conversation that needn't wait."""
        due = await self.mailbox.claim(outbox_table)
        for lease in due:
            await self.dispatcher.deliver_next(lease)
        return bool(due)

    async def finish(self):
        for _ in range(20):
            await self.mailbox.expire()
            if not await self.attempt():
                return
        pytest.fail("the outbox never emptied")

    async def longest_wait(self):
        wait = leases_table.c.free_at - DatabaseTime()
        return await self.mailbox.db.read(lambda tx: max(tx.scalars(select(wait))))

    async def record(self):
        return [(row.outcome, row.repeats) for row in await self.mailbox.rows(outbox_table)]


@pytest.fixture
async def post(mailbox, monkeypatch):
    monkeypatch.setattr("adapters.telegram.channel.CHAT_BURST", 1000)
    async with FakeTelegram() as telegram:
        settings = TelegramSettings(telegram.token, telegram.url, sends_per_second=1000)
        async with Telegram(settings) as adapter:
            yield Post(mailbox, telegram, adapter.channel)


def repeats_reported():
    return telemetry.registry.get_sample_value("hader_repeated_sends_total")


async def test_a_429_holds_back_only_its_own_chat_for_as_long_as_it_asks(post):
    post.telegram.retry_after = 3600
    post.telegram.fail("sendMessage", 429)
    await post.queue("واحد", "اتنين")
    await post.attempt()
    await post.queue("تلاتة", chat=CUSTOMER + 1)

    await post.attempt()

    assert (post.telegram.texts(), post.telegram.texts(CUSTOMER + 1)) == ([], ["تلاتة"])
    assert await post.longest_wait() == pytest.approx(3600, abs=100)
    await post.finish()
    assert post.telegram.texts() == ["واحد", "اتنين"]


async def test_a_blocked_bot_ends_the_retries(post):
    post.telegram.fail("sendMessage", 403)
    await post.queue("واحد", "اتنين")

    await post.finish()

    assert post.telegram.texts() == ["اتنين"]
    assert await post.record() == [("failed", 0), ("delivered", 0)]
    assert "blocked" in (await post.mailbox.rows(outbox_table))[0].cause


async def test_an_outage_of_hours_loses_nothing_and_is_retried_every_minute(post):
    await post.queue("واحد", "اتنين")
    pending = await post.mailbox.db.read(outbox.next_pending, 1, post.mailbox.now)
    await post.mailbox.db.write(outbox.note, pending, failures=24 * 60)  # a day of attempts
    post.telegram.fail("sendMessage", 502, 500, 401)

    await post.attempt()
    assert 0 < await post.longest_wait() <= 60
    await post.finish()

    assert post.telegram.texts() == ["واحد", "اتنين"]
    assert await post.record() == [("delivered", 0)] * 2


async def test_a_long_reply_resumes_at_the_part_that_failed(post):
    post.telegram.fail("sendMessage", None, 502, None, 429)
    await post.queue(LONG, "بعدها")

    await post.finish()

    assert post.telegram.texts() == [*PARTS, "بعدها"]
    assert await post.record() == [("delivered", 0)] * 2


@pytest.mark.parametrize(
    ("faults", "copies", "outcome"),
    [
        (["drop_before"], 1, "delivered"),
        (["drop_after", 502, 429], 2, "delivered"),
        (["drop_after", "drop_after"], 2, "unconfirmed"),
        (["504_after"] * 2, 2, "unconfirmed"),
        ([504, *[502] * 5], 1, "delivered"),
        (["drop_before", "drop_before"], 0, "unconfirmed"),
    ],
)
async def test_an_unknown_outcome_is_sent_once_more_and_counted(post, faults, copies, outcome):
    before = repeats_reported()
    post.telegram.fail("sendMessage", *faults)
    await post.queue("واحد", "اتنين")

    await post.finish()

    assert post.telegram.texts() == ["واحد"] * copies + ["اتنين"]
    assert await post.record() == [(outcome, 1), ("delivered", 0)]
    assert repeats_reported() == before + 1


@pytest.mark.parametrize("fault", ["drop_before", 504])
async def test_the_one_repeat_is_not_spent_while_the_platform_is_down(post, fault):
    post.telegram.chaos = lambda _: fault
    await post.queue("واحد")
    for _ in range(4):
        await post.attempt()
        await post.mailbox.expire()

    post.telegram.chaos = lambda _: None
    await post.finish()

    assert post.telegram.texts() == ["واحد"]
    assert len(post.telegram.calls_to("sendMessage")) == 2


async def test_a_reply_with_a_part_in_doubt_is_not_recorded_as_delivered(post):
    post.telegram.fail("sendMessage", None, "drop_before", "drop_before")
    await post.queue(LONG)

    await post.finish()

    assert post.telegram.texts() == [PARTS[0], PARTS[2]]
    assert await post.record() == [("unconfirmed", 1)]


async def test_a_send_cut_off_by_a_crash_is_made_once_more(post):
    post.telegram.fail("sendMessage", "hang_after")
    await post.queue("واحد")
    crashing = asyncio.create_task(post.attempt())
    await eventually(post.telegram.texts)
    crashing.cancel()

    await post.finish()

    assert post.telegram.texts() == ["واحد"] * 2
    assert await post.record() == [("delivered", 1)]


async def test_a_sender_that_lost_its_lease_sends_nothing(post):
    await post.queue("واحد")
    (stale,) = await post.mailbox.claim(outbox_table)
    await post.mailbox.expire()
    await post.mailbox.claim(outbox_table)

    with pytest.raises(LeaseLost):
        await post.dispatcher.deliver_next(stale)

    assert not post.telegram.calls


async def test_a_sender_paused_mid_send_makes_that_one_send_and_writes_nothing(post, monkeypatch):
    channel, paused, woken = post.dispatcher.channel, asyncio.Event(), asyncio.Event()

    async def send_late(address, part):
        monkeypatch.undo()
        paused.set()
        await woken.wait()
        return await channel.send(address, part)

    await post.queue(LONG)
    monkeypatch.setattr(channel, "send", send_late)
    sleeper = asyncio.create_task(post.attempt())
    await paused.wait()
    await post.finish()
    before = await post.mailbox.rows(outbox_table)

    woken.set()
    with pytest.raises(LeaseLost):
        await sleeper

    assert post.telegram.texts() == [*PARTS, PARTS[0]]
    assert await post.mailbox.rows(outbox_table) == before
