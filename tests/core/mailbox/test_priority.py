"""Who goes first when there is more to do than room to do it."""

import asyncio
import io
import threading

from PIL import Image

from adapters.pace import Pace
from core.db import threads
from core.db.tables.mailbox import inbox as inbox_table
from core.mailbox import inbox
from core.mailbox.outbox import CutOff
from core.mailbox.priority import Priority
from core.privacy import retention
from core.reminders import ReminderDue
from core.turn import engine, handlers
from tests.core.steps import press
from tests.standins.anthropic import after, say
from tests.standins.server import eventually
from tests.world import AHMED


async def test_staff_a_held_chat_and_a_buyer_go_before_strangers_who_wrote_first(stopped_world):
    world, go_on = stopped_world, asyncio.Event()
    await world.start(HADER_CONCURRENT_TURNS="1")
    buyer, held = await world.customer(AHMED), await world.customer()
    busy, stranger = await world.customer(), await world.customer("01099999999")
    await held.says("/human")
    await press(world, world.cards[0], "take_over")
    world.model.responder = lambda _: after(go_on, say("تمام"))
    await busy.types("أولاً")
    await eventually(lambda: world.model.requests)

    await stranger.types("غريب")
    await buyer.types("مشتري")
    await held.types("مع الفريق")
    assert await world.slack.deliver(world.slack.mention("فريق"))
    go_on.set()
    await world.idle()

    order = await world.rows("SELECT text FROM inbox WHERE kind = 'text' ORDER BY turn_id")
    assert [text for (text,) in order] == ["أولاً", "مشتري", "مع الفريق", "فريق", "غريب"]


async def test_a_question_is_answered_while_reminders_are_jammed_and_follows_its_own(
    world, monkeypatch
):
    customers = [await world.customer() for _ in range(engine._BULK_TURNS + 2)]
    for customer in customers:
        await customer.says("/start")
    asker, jam, jammed, on_event = customers[-1], asyncio.Event(), [], handlers.on_event

    async def slowly(context, event):
        if context.conversation.address != str(asker.id):
            jammed.append(context)
            await jam.wait()
        return await on_event(context, event)

    def remind_all(tx):
        for conversation_id in range(1, len(customers) + 1):
            inbox.post(tx, conversation_id, ReminderDue(0), world.now)

    monkeypatch.setattr(handlers, "on_event", slowly)
    await world.program.db.write(remind_all)
    await eventually(lambda: len(jammed) == engine._BULK_TURNS)
    await asker.types("/help")
    await eventually(lambda: len(asker.messages) == 2)

    assert len(jammed) == engine._BULK_TURNS
    hers = f"SELECT kind FROM turns WHERE conversation_id = {len(customers)} ORDER BY number"
    assert await world.rows(hers) == [("command",), ("event",), ("command",)]
    jam.set()
    await world.idle()
    assert len(jammed) == len(customers) - 1


async def test_text_does_not_wait_behind_photos(stopped_world):
    world, go_on, picture = stopped_world, asyncio.Event(), io.BytesIO()
    await world.start(HADER_CONCURRENT_TURNS="2")
    Image.new("RGB", (8, 8)).save(picture, "JPEG")
    world.model.responder = lambda _: after(go_on, say("تمام"))
    senders = [await world.customer() for _ in range(engine._HEAVY_TURNS + 3)]
    for each in senders:
        await each.deliver(world.telegram.photo(picture.getvalue(), each.id))
        await each.types("وده كمان")
    await eventually(lambda: len(world.model.requests) == engine._HEAVY_TURNS)

    writer = await world.customer()
    await writer.types("/help")
    await eventually(lambda: writer.messages)

    assert len(world.telegram.calls_to("getFile")) == engine._HEAVY_TURNS
    go_on.set()
    await world.idle()
    assert all(each.messages for each in senders)


async def test_an_urgent_send_passes_a_crowd_at_the_platforms_pace():
    pace, left = Pace(per_second=0.01, burst=5), []

    async def send(priority):
        await pace.wait("support", priority)
        left.append(priority)

    crowd = [asyncio.create_task(send(each)) for each in [Priority.BULK, Priority.NORMAL] * 300]
    await asyncio.sleep(0.01)
    await asyncio.wait_for(send(Priority.URGENT), 30)

    assert left == [Priority.BULK, Priority.URGENT]
    for each in crowd:
        each.cancel()


async def test_a_busy_database_serves_the_urgent_conversation_first(mailbox):
    await mailbox.accept("stranger")
    for event in (ReminderDue(0), CutOff()):
        chat = await mailbox.accept(event.tag)
        await mailbox.db.write(inbox.post, chat, event, mailbox.now)
    claimed = sorted(await mailbox.claim(inbox_table), key=lambda lease: lease.conversation_id)
    assert [lease.priority for lease in claimed] == [Priority.NORMAL] * 2 + [Priority.URGENT]

    one, busy, served = threads.Threads(1, "test"), threading.Event(), []

    async def transact(lease):
        threads.rank.set(lease.priority)
        await asyncio.wrap_future(one.submit(lambda: served.append(lease)))

    one.submit(busy.wait)
    waiting = asyncio.gather(*map(transact, claimed))
    await asyncio.sleep(0)
    busy.set()
    await waiting
    one.close()
    assert served == [claimed[2], *claimed[:2]]


async def test_a_card_is_posted_while_old_threads_wait_to_be_deleted(world, monkeypatch):
    for _ in range(3):
        await (await world.customer()).says("/human")
        await press(world, world.cards[-1], "close")
    old, paced, go_on = world.cards, [], asyncio.Event()

    async def jammed_for_bulk(_, key="", priority=Priority.URGENT):
        if priority == Priority.BULK:
            paced.append(key)
            await go_on.wait()

    monkeypatch.setattr(Pace, "wait", jammed_for_bulk)
    await retention.sweep(world.program.db, world.now.replace(year=2028), 30)
    await eventually(lambda: len(paced) == len(old))
    await (await world.customer()).types("/human")
    await eventually(lambda: len(world.cards) == len(old) + 1)

    go_on.set()
    await world.idle()
    assert len(world.cards) == 1 and world.cards[0] not in old
