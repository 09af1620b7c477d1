"""Who may spend the model's budget, and how fast a customer may write."""

import asyncio
import random

import pytest

from core import budget
from core.wording import customer, limited
from tests.standins.anthropic import after, say
from tests.standins.server import eventually
from tests.world import AHMED

only_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


async def others_have_spent(world, dollars):
    await world.execute(
        f"insert into spending values ('2026-12-21', 'x', {dollars * 1e6:.0f}, null)"
    )


async def gets_the_model(person):
    (reply,) = await person.says("سلام")
    return limited.NOTICE not in reply.text


async def forget(person):
    (confirmation,) = await person.says("/forget")
    await person.presses(confirmation, "confirm")


async def test_the_last_of_the_budget_is_kept_for_staff_and_those_with_an_order(world):
    ahmed, no_orders = await world.customer(AHMED), await world.customer("01099999999")
    stranger = await world.customer()
    await others_have_spent(world, 14)

    assert not await gets_the_model(stranger) and not await gets_the_model(no_orders)
    (alert,) = world.cards
    assert "70%" in alert.visible
    assert await gets_the_model(ahmed)
    assert [m.visible for m in await world.in_slack(world.slack.dm("سلام"))] == ["تمام"]

    await stranger.says("1024")
    (answer,) = await stranger.sends(world.telegram.contact(f"+2{AHMED}", stranger.id))
    assert answer.text == "تمام"


async def test_an_account_s_cap_in_money_outlasts_erasure_but_not_the_day(stopped_world):
    world = stopped_world
    await world.start(HADER_CUSTOMER_BUDGET_USD="0.0001")
    spender, other = await world.customer(AHMED), await world.customer()

    assert [await gets_the_model(spender) for _ in range(2)] == [True, False]
    await forget(spender)
    assert not await gets_the_model(spender) and await gets_the_model(other)
    for _ in range(2):
        assert [m.visible for m in await world.in_slack(world.slack.dm("سلام"))] == ["تمام"]
    await world.wait(hours=10)
    assert await gets_the_model(spender)


async def test_the_alert_names_top_spenders_to_mute_and_is_erased_with_one(world):
    modest, greedy = await world.customer(AHMED), await world.customer()
    await modest.says("سلام")
    for _ in range(3):
        await greedy.says("كلام كتير " * 790)
    await others_have_spent(world, 14)
    await modest.says("سلام")

    (alert,) = world.cards
    assert AHMED in alert.visible and len(alert.buttons) == 2
    await world.in_slack(world.slack.press(alert, alert.actions[0]))
    assert await greedy.says("ألو") == [] and await gets_the_model(modest)

    await forget(modest)
    assert not any(AHMED in message.visible for message in world.slack.posted)
    assert await world.rows(f"select id from outbox where body like '%{AHMED}%'") == []


@only_sqlite
async def test_turns_wait_while_others_may_use_up_the_budget(stopped_world, monkeypatch):
    world, go = stopped_world, asyncio.Event()
    monkeypatch.setattr(budget, "_SECONDS_FOR_OTHERS", 0.05)
    await world.start()
    await others_have_spent(world, 13.9999)
    world.model.responder = lambda _: after(go, say("تمام"))
    crowd = [await world.customer() for _ in range(6)]

    async def all_have_begun():
        return await world.rows("select count(*) from turns") == [(len(crowd),)]

    await asyncio.gather(*(each.types("سلام") for each in crowd))
    await eventually(all_have_begun)
    go.set()
    await world.idle()

    assert len(world.model.requests) == 1
    assert [len(each.messages) for each in crowd] == [1] * len(crowd)


async def test_the_rate_counts_when_messages_were_written(stopped_world):
    world = stopped_world
    await world.start(HADER_MESSAGES_PER_MINUTE="3", HADER_MESSAGES_PER_DAY="9")
    late, liar = await world.customer(), await world.customer()
    now = int(world.now.timestamp())
    written = [("هادي", now - 3600 * hours) for hours in range(1, 7)]
    written += [("زحمة", now - 600 + second) for second in range(6)]
    random.Random(1).shuffle(written)

    for text, date in written:
        await late.sends(world.telegram.text(text, late.id, date=date))
    for hours in range(1, 6):
        await liar.sends(world.telegram.text("بكرة", liar.id, date=now + 3600 * hours))

    assert sorted(m.text for m in late.messages) == sorted(["تمام"] * 9 + [customer.SLOW_DOWN])
    assert await world.rows("select id from inbox where text = 'هادي' and excess is not null") == []
    assert [m.text for m in liar.messages] == ["تمام"] * 3 + [customer.SLOW_DOWN]
