import asyncio

from sqlalchemy import select

from core.db.tables import metadata
from core.privacy import erasure, retention
from core.wording import customer
from tests.core.turn.test_media import picture
from tests.standins.anthropic import after, call, say, text_of, use
from tests.standins.server import eventually
from tests.world import AHMED, SALMA

SECRET = "كلمةسر"


async def tables_holding(world, *needles):
    def search(tx):
        dumps = {t.name: repr(tx.execute(select(t)).all()) for t in metadata.tables.values()}
        return {name for name, dump in dumps.items() if any(str(n) in dump for n in needles)}

    return await world.program.db.read(search)


async def leave_traces_everywhere(world):
    ahmed = await world.customer(AHMED)
    await ahmed.sends(world.telegram.photo(picture(), ahmed.id, caption=SECRET))
    await ahmed.uses("set_reminder", text=SECRET, at="2026-12-22T15:00")
    await ahmed.uses("search_policies", query=f"{SECRET} غواصات")
    for tool, order in (("cancel_order", "1025"), ("request_return", "1026")):
        confirmation = await ahmed.uses(tool, order_id=order, reason=SECRET)
        await ahmed.presses(confirmation.sent[-1], "confirm")
    await ahmed.uses("hand_over_to_staff", reason=SECRET)

    await world.in_slack(world.slack.dm("سؤال قبلها"))
    world.model.script(
        use(call("read_conversation", phone=AHMED)), say(f"قال {SECRET}"), say(SECRET)
    )
    await world.in_slack(world.slack.dm("قال إيه؟"))
    await world.in_slack(world.slack.dm("قولها تاني"))
    return ahmed


async def test_forget_erases_every_copy_and_keeps_orders_and_redelivery_keys(world, tmp_path):
    salma = await world.customer(SALMA)
    await salma.says("/human")
    ahmed = await leave_traces_everywhere(world)
    last = world.telegram.text(SECRET, ahmed.id)
    await ahmed.sends(last)

    (confirmation,) = await ahmed.says("/forget")
    assert "entries" in await tables_holding(world, SECRET), "nothing goes before the press"
    (farewell,) = await ahmed.presses(confirmation, "confirm")

    assert farewell.text == customer.FORGOTTEN
    assert await tables_holding(world, SECRET, ahmed.id) == set()
    assert await tables_holding(world, AHMED[1:]) == {"orders", "order_changes"}
    assert await world.rows("select * from files") == []
    await eventually(
        lambda: all(SECRET.encode() not in f.read_bytes() for f in tmp_path.glob("test.db*"))
    )
    salma_s_case, *others = world.slack.posted
    assert SALMA in salma_s_case.visible
    assert not any(SECRET in m.visible or AHMED in m.visible or m.file for m in others)
    assert "تمام" in [m.visible for m in others], "the staff's earlier answer stays"

    await world.wait(days=2)
    assert await ahmed.sends(last) == []
    assert await tables_holding(world, ahmed.id) == set()
    assert ahmed.messages[-1] is farewell, "the reminder is gone"
    assert "not verified" in (await ahmed.uses("list_my_orders")).error
    await world.in_slack(world.slack.dm("ودلوقتي؟"))
    assert SECRET not in text_of(world.model.requests[-1])


async def test_turns_in_flight_write_nothing_back(world):
    ahmed, go_on = await world.customer(AHMED), asyncio.Event()
    await ahmed.says(SECRET)
    world.model.script(
        use(call("read_conversation", phone=AHMED)), *[after(go_on, say(SECRET))] * 2
    )
    assert await world.slack.deliver(world.slack.dm("قال إيه؟"))
    await eventually(lambda: len(world.model.requests) == 3)
    await ahmed.types(SECRET)
    await eventually(lambda: len(world.model.requests) == 4)

    assert await world.program.db.write(erasure.erase_phone, f"+2{AHMED}", world.now) == 1
    go_on.set()
    await world.idle()
    await world.stop()
    await world.start()

    assert await tables_holding(world, SECRET, ahmed.id) == set()
    assert SECRET not in [message.text for message in ahmed.messages]
    assert [message.visible for message in world.slack.posted] == ["تمام"]


async def test_a_card_that_is_on_its_way_to_slack_is_deleted_when_it_lands(world, monkeypatch):
    slack, landing, go_on = world.program.platforms[1].channel, asyncio.Event(), asyncio.Event()
    send = slack.send

    async def slow_send(*arguments):
        landing.set()
        await go_on.wait()
        return await send(*arguments)

    monkeypatch.setattr(slack, "send", slow_send)
    await (await world.customer(AHMED)).types("/human")
    await landing.wait()

    await world.program.db.write(erasure.erase_phone, f"+2{AHMED}", world.now)
    go_on.set()

    await eventually(lambda: world.slack.calls_to("chat.delete"))
    await world.idle()
    assert world.slack.posted == []


async def test_erasure_lifts_neither_a_mute_nor_the_daily_cap(stopped_world):
    world = stopped_world
    await world.start(HADER_MESSAGES_PER_DAY="3")
    muted, capped = await world.customer(AHMED), await world.customer(SALMA)
    confirmation = (await world.staff_use("mute_customer", phone=AHMED)).sent[-1]
    await world.in_slack(world.slack.press(confirmation, "confirm"))
    calls = len(world.model.requests)

    for each in (muted, capped):
        (confirmation,) = await each.says("/forget")
        assert [m.text for m in await each.presses(confirmation, "confirm")] == [customer.FORGOTTEN]

    assert await muted.says("رجعت") == []
    assert len(await capped.says("رجعت")) == 1 and len(world.model.requests) == calls


async def test_retention_deletes_what_is_old_and_keeps_what_is_live(world):
    gone = await leave_traces_everywhere(world)
    _, request, case = world.cards
    await world.in_slack(world.slack.press(request, "decline"))
    await world.in_slack(world.slack.press(case, "close"))
    regular, waiting = await world.customer(SALMA), await world.customer()
    await regular.says(SECRET)
    await waiting.says("/human")
    await world.wait(days=2)
    await world.wait(days=29)
    await regular.says("كلام جديد")

    await retention.sweep(world.program.db, world.now, days=28)
    await world.idle()

    assert await tables_holding(world, SECRET, gone.id) == set()
    assert len(world.cards) == 1, "only the case that is still open"
    assert (await regular.uses("get_order_status", order_id="2050")).data
    assert "كلام جديد" in text_of(world.model.requests[-1])


async def test_retention_spares_what_is_recent_in_an_old_thread(world):
    await (await world.customer(AHMED)).says("/human")
    world.model.script(use(call("list_conversations")), say("رد قديم"), say("رد جديد"))
    await world.in_slack(world.slack.dm("مين كتب؟"))
    await world.wait(days=29)
    await world.in_slack(world.slack.dm("سؤال تاني"))
    await world.in_slack(world.slack.press(world.cards[0], "close"))

    await retention.sweep(world.program.db, world.now, days=28)
    await world.idle()

    posts = [message.visible for message in world.slack.posted]
    assert "رد جديد" in posts and "رد قديم" not in posts and len(world.cards) == 1
