"""The queues at work in the whole bot."""

import asyncio
from functools import partial

from adapters.pace import Pace
from core.mailbox import leases
from core.mailbox.priority import Lane
from core.turn import engine, routing
from core.wording.customer import SORRY
from tests.standins.anthropic import after, call, hang, say, text_of, use
from tests.standins.server import eventually
from tests.standins.slack_workspace import GENERAL


async def test_model_calls_are_capped_and_slow_chats_leave_the_rest_to_others(stopped_world):
    world, done = stopped_world, asyncio.Event()
    quick = after(partial(asyncio.sleep, 0.02), say("تمام"))
    world.model.responder = lambda body: after(done, quick) if "بطيء" in text_of(body) else quick
    await world.start(HADER_CONCURRENT_TURNS="3")
    slow = [await world.customer() for _ in range(2)]
    others = [await world.customer() for _ in range(5)]

    for customer in slow * 4:
        await customer.types("بطيء")
    await asyncio.gather(*(customer.types("سريع") for customer in others))
    await eventually(lambda: all(customer.messages for customer in others))

    assert not any(customer.messages for customer in slow)
    done.set()
    await world.idle()
    assert all(customer.messages for customer in slow)
    assert world.model.most_in_flight == 3


async def test_a_backlog_on_slack_holds_up_no_customer(stopped_world, monkeypatch):
    world, waiting = stopped_world, []

    async def slack_is_busy(_, key="", priority=None):
        if key == GENERAL:
            waiting.append(key)
            await asyncio.Future()

    monkeypatch.setattr(Pace, "wait", slack_is_busy)
    monkeypatch.setitem(engine._SENDS, Lane.QUICK, 2)
    await world.start()
    for _ in range(3):
        assert await world.slack.deliver(world.slack.mention("سؤال"))
    await eventually(lambda: len(waiting) == 2)
    customer = await world.customer()

    await customer.types("سؤال")

    await eventually(lambda: customer.messages)
    assert not world.slack.posted


async def test_a_message_that_keeps_crashing_is_set_aside_and_the_chat_goes_on(world, monkeypatch):
    route, release, crashes = routing.route, leases.release, []

    async def crash_on_poison(turn):
        if turn.first.text == "سم":
            crashes.append(turn.context.turn_id)
            raise RuntimeError
        return await route(turn)

    def release_at_once(tx, lease, *, wait=0, attempts=0):
        release(tx, lease, attempts=attempts)

    monkeypatch.setattr(routing, "route", crash_on_poison)
    monkeypatch.setattr(leases, "release", release_at_once)
    customer = await world.customer()
    await customer.types("سم")
    await eventually(lambda: crashes)

    await customer.says("وبعدين؟")

    apology, reply = customer.messages
    assert SORRY in apology.text
    assert reply.text == "تمام"
    assert len(crashes) == 5
    assert len(world.cards) == 1


async def test_a_turn_that_outlasts_a_deploy_is_resumed_by_the_next_process(
    stopped_world, monkeypatch
):
    world = stopped_world
    await world.start(HADER_LEASE_SECONDS="3600")  # so it must be handed back, not just expire
    monkeypatch.setattr(engine, "_SECONDS_FOR_TURNS", 0.05)
    lookup = call("shipping_cost", governorate="Aswan", order_total=640)
    world.model.script(use(lookup), hang(), say("تمام"))
    customer = await world.customer()
    await customer.types("الشحن لأسوان بكام؟")
    await eventually(lambda: len(world.model.requests) == 2)

    await world.stop()
    await world.start()
    await world.idle()

    _, cut_off, resumed = world.model.requests
    assert resumed["messages"] == cut_off["messages"]
    assert [message.text for message in customer.messages] == ["تمام"]


async def test_a_deploy_finishes_the_send_that_has_left_and_begins_no_other(world, monkeypatch):
    hader = world.program
    channel, left = hader.platforms[0].channel, asyncio.Event()
    send = channel.send

    async def slow_send(address, part):
        sent = await send(address, part)
        left.set()
        await hader.engine._closed.wait()
        return sent

    async def slow_turn_to_send(address, priority, *, probe):
        if left.is_set():
            await hader.engine._closed.wait()

    monkeypatch.setattr(engine, "_SECONDS_FOR_SENDS", 0.05)
    monkeypatch.setattr(channel, "send", slow_send)
    monkeypatch.setattr(channel, "ready", slow_turn_to_send)
    first, second = await world.customer(), await world.customer()
    await first.types("سؤال")
    await eventually(left.is_set)
    await second.types("سؤال")
    await eventually(lambda: len(world.model.requests) == 2)

    await world.stop()
    assert not second.messages
    await world.start()
    await world.idle()

    assert (len(first.messages), len(second.messages)) == (1, 1)
    assert await world.rows("SELECT sum(repeats) FROM outbox") == [(0,)]


async def test_a_step_whose_lease_was_lost_leaves_no_entry_and_no_effect(world, caplog):
    async def after_a_takeover(_):
        await world.execute("UPDATE leases SET epoch = epoch + 1 WHERE queue = 'inbox'")
        return use(call("set_reminder", text="الأوردر", at="2026-12-22T15:00"))

    world.model.script(after_a_takeover)
    await (await world.customer()).types("فكّرني بكرة")

    await eventually(lambda: "taken over" in caplog.text)
    assert await world.rows("SELECT id FROM entries UNION SELECT id FROM reminders") == []
