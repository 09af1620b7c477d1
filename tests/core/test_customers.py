"""One customer with an account on each of two channels."""

import asyncio
from itertools import count

import pytest

from adapters.local import LocalChannel
from core.mailbox import conversations, customers, reach
from core.mailbox.channel import Unreachable
from core.mailbox.messages import Audience, Incoming, Kind, Sender
from core.privacy import erasure
from core.store import orders
from core.turn.media import Media
from core.turn.worker import Worker
from core.wording import customer as words
from core.wording import mailings, notices
from tests.core.orders.test_notices import load
from tests.core.steps import press, told_to_the_model
from tests.standins.server import eventually
from tests.world import AHMED, SALMA


class Pigeon(LocalChannel):
    """A second channel, with one person on it."""

    name, title = "pigeon", "الحمام الزاجل"
    has_blocked = False

    def __init__(self, world):
        super().__init__()
        self.world, self._keys = world, count()

    async def send(self, address, part):
        if self.has_blocked:
            raise Unreachable("blocked")
        return await super().send(address, part)

    async def types(self, kind=Kind.TEXT, **content):
        key, sender = str(next(self._keys)), Sender("7", "أم\nيوسف")
        message = Incoming(self.name, "7", key, Audience.CUSTOMER, sender, kind, **content)
        await self.world.program.engine.accept(message)

    async def does(self, kind=Kind.TEXT, **content):
        before = len(self.sent)
        await self.types(kind, **content)
        await self.world.idle()
        return self.sent[before:]

    async def proves(self, phone):
        return await self.does(Kind.CONTACT, value=phone)


@pytest.fixture
def pigeon(stopped_world, monkeypatch):
    channel = Pigeon(stopped_world)

    def with_pigeon(services, *rest):
        services.channels[channel.name] = channel
        return Worker(services, *rest)

    monkeypatch.setattr("bot.wiring.Worker", with_pigeon)
    return channel


async def heard(action, telegram, pigeon):
    """How many messages each account gets of it."""
    before = len(telegram.messages), len(pigeon.sent)
    await action
    return len(telegram.messages) - before[0], len(pigeon.sent) - before[1]


async def mail(world, **whom):
    """The last thing that staff are told."""
    (confirmation,) = (await world.staff_use("message_customers", text="هنتأخر يوم", **whom)).sent
    return (await press(world, confirmation, "confirm"))[-1].visible


async def mute(world, phone, *, muted=True):
    (confirmation,) = (await world.staff_use("mute_customer", phone=phone, muted=muted)).sent
    await press(world, confirmation, "confirm")


async def test_she_hears_each_notice_once_where_she_last_wrote(stopped_world, pigeon):
    world = stopped_world
    await world.start(sample=False)
    await load(world, f"1,{AHMED},confirmed,2026-12-21")
    ahmed = await world.customer(AHMED)
    await pigeon.proves(AHMED)

    def moves(number, status):
        return heard(load(world, f"{number},{AHMED},{status},2026-12-21"), ahmed, pigeon)

    assert await moves(2, "new") == (0, 1)
    assert notices.PLEASE_CONFIRM in pigeon.sent[-1].text
    await ahmed.says("/help")
    assert await moves(1, "shipped") == (1, 0)

    await world.wait(hours=9)
    assert await moves(1, "out_for_delivery") == (0, 0)
    await mail(world, phone=AHMED)
    await pigeon.does(Kind.COMMAND, action="help")
    assert await heard(world.wait(hours=10), ahmed, pigeon) == (0, 2)
    reached = mailings.REACHED.format(reached=1, all=1)
    assert world.slack.posted[-1].visible == reached

    pigeon.has_blocked = True
    assert await moves(1, "delivered") == (1, 0)
    assert await mail(world, order_ids=["1", "2"]) == reached
    assert "هنتأخر يوم" in ahmed.messages[-1].text
    world.telegram.fail("sendMessage", 403)
    assert mailings.WHY["refused"] in await mail(world, phone=AHMED)

    pigeon.has_blocked = False
    await world.wait(hours=14)
    assert await moves(2, "shipped") == (0, 0)
    await world.program.db.write(customers.lose_phone, "pigeon", "7")
    assert await heard(world.wait(hours=10), ahmed, pigeon) == (1, 0)


async def test_a_linked_order_and_a_history_belong_to_one_account(stopped_world, pigeon):
    world = stopped_world
    await world.start()
    ahmed = await world.customer(AHMED)
    await world.program.db.write(orders.link, 1, "2050", "slack:U1", world.now)
    await pigeon.proves(AHMED)
    await pigeon.does(text="كلام على القناة التانية")
    await pigeon.does(Kind.COMMAND, action="human")

    assert "الحمام الزاجل" in world.cards[-1].visible and "2050" not in world.cards[-1].visible
    found = (await world.staff_use("read_conversation", phone=AHMED)).data
    assert found["channel"] == "pigeon"
    assert [chat["channel"] for chat in found["their_other_chats"]] == ["telegram"]
    assert await heard(mail(world, order_ids=["2050"]), ahmed, pigeon) == (1, 0)
    assert await heard(mail(world, order_ids=["2050", "1024"]), ahmed, pigeon) == (0, 1)
    assert "القناة التانية" not in await told_to_the_model(ahmed)


async def test_her_switches_cover_every_account_and_a_mute_has_no_way_out(stopped_world, pigeon):
    world = stopped_world
    await world.start()
    ahmed = await world.customer(AHMED)
    await ahmed.says("/stop")
    await pigeon.proves(AHMED)
    assert await world.rows("select stopped_news from accounts") == [(True,), (True,)]
    await pigeon.does(Kind.COMMAND, action="start")
    assert await world.rows("select stopped_news from accounts") == [(False,), (False,)]

    await mute(world, AHMED)
    later = await world.customer(AHMED)
    assert not later.messages and not await ahmed.says("/help")
    await world.program.db.write(conversations.register, "pigeon", Sender("7"), f"+2{SALMA}")
    await world.program.db.write(customers.lose_phone, "pigeon", "7")
    assert not await pigeon.does(Kind.COMMAND, action="help")

    assert await world.program.db.write(erasure.erase_phone, f"+2{AHMED}", world.now) == 2
    after_erasure = await world.customer(AHMED)
    assert not after_erasure.messages
    await mute(world, AHMED, muted=False)
    assert await after_erasure.says("/help") and (await world.customer(AHMED)).messages


async def test_erasure_names_her_accounts_and_takes_all_or_none(stopped_world, pigeon, monkeypatch):
    world = stopped_world
    await world.start()
    ahmed, salma = await world.customer(AHMED), await world.customer(SALMA)
    (alone,) = await ahmed.says("/forget")
    await pigeon.proves(AHMED)
    (both,) = await ahmed.presses(alone, "confirm")
    assert "أم يوسف، على الحمام الزاجل" in both.text and "منى علي، على تليجرام" in both.text

    # Her other account is in the middle of a turn, and the first attempt dies halfway.
    asking, answer, erased = asyncio.Event(), asyncio.Event(), []
    really_erase, really_hear = erasure.erase, Media.hear

    async def slowly(*arguments):
        await really_hear(*arguments)
        asking.set()
        await answer.wait()

    def dies_once(tx, account_id, now):
        really_erase(tx, account_id, now)
        erased.append(account_id)
        if len(erased) == 1:
            raise RuntimeError("the power went")

    monkeypatch.setattr(erasure, "erase", dies_once)
    monkeypatch.setattr(Media, "hear", slowly)
    await pigeon.types(text="سر")
    await asking.wait()
    told = len(pigeon.sent)
    await ahmed.deliver(world.telegram.press(both, next(iter(both.buttons.values()))))
    await eventually(lambda: ahmed.messages[-1].text == words.FORGOTTEN)
    answer.set()
    await world.idle()
    await world.stop()
    await world.start()

    assert erased[:2] == [1, 1] and len(pigeon.sent) == told
    assert await world.rows("select user_id from accounts") == [(str(salma.id),)]
    assert await world.rows("select count(*) from turns") == [(1,)]
    assert await world.rows("select id from inbox where text = 'سر'") == []


async def test_the_owners_trial_in_her_name_takes_neither_her_notices_nor_her_switches(world):
    await world.customer(AHMED)
    db, phone = world.program.db, f"+2{AHMED}"
    hers = await db.read(reach.where_to_tell, [phone])
    trial = Incoming(LocalChannel.name, "x", "1", Audience.CUSTOMER, Sender(phone))
    account = await db.write(conversations.register, trial.channel, trial.sender, phone)
    chat = await db.write(conversations.start, trial)
    await world.execute(f"UPDATE turns SET conversation_id = {chat}")
    await db.write(customers.set_switches, account, stopped_news=True)

    assert await db.read(reach.where_to_tell, [phone]) == hers
    assert await world.rows("select channel from accounts where stopped_news") == [("local",)]
