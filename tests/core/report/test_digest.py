"""The owner's view of a day. The Arabic here is model-written."""

import asyncio
from datetime import timedelta

from core.privacy import erasure
from core.report import digest
from core.tools import day
from core.wording import digest as words
from tests.core.steps import edit_store, press
from tests.standins.anthropic import say
from tests.world import AHMED, SALMA


async def a_mixed_day(world):
    ahmed, salma = await world.customer(AHMED), await world.customer(SALMA)
    await ahmed.says("كلام خاص")
    await ahmed.says("شكراً")
    await world.wait(seconds=3)
    await ahmed.presses(ahmed.messages[-1], "bad")
    world.model.script(say("بـ 777 جنيه"), say("مش عارف السعر"))
    await salma.says("الجاكيت بكام؟")
    await (await world.customer()).says("/human")
    await world.wait(hours=2)
    await (await world.customer()).uses("shipping_cost", governorate="أسوان", order_total=0)


async def digests(world, **later):
    """All so far, after two processes have looked at the same moment."""
    await world.wait(**later)
    looks = (digest.post_if_due(world.program.db, world.program.desk, world.now) for _ in "ab")
    await asyncio.gather(*looks)
    await world.idle()
    return [card for card in world.cards if card.visible.startswith(words.TITLE[:6])]


async def test_each_morning_has_one_digest_which_holds_no_customers_words(world):
    await a_mixed_day(world)
    await world.execute("update orders set placed_at = null")
    noon = "'2026-12-21 10:00:00.000000'"
    await world.execute(f"update orders set placed_at = {noon} where key in ('1024', '2050')")
    await world.execute(f"insert into chat_orders (order_key, placed_at) values ('2050', {noon})")
    assert await digests(world, hours=16) == []

    (card,) = await digests(world, hours=1)

    told = card.visible
    places = [told.index(words.FLAGS[f], told.index(words.WORTH_READING)) for f in words.FLAGS]
    assert places == sorted(places) and told.count("•") == 3
    assert words.CONVERSATIONS.format(count=4) in told and f"{words.WAITS['cases']}: 1" in told
    unsent = len(await world.rows("select key from orders where status in ('new', 'confirmed')"))
    assert f"{words.WAITS['orders']}: {unsent}" in told
    assert words.SALES.format(orders=2, total=615 + 945) in told
    assert words.THROUGH_THE_CHAT.format(orders=1, total=945) in told
    assert not any(private in told for private in ("كلام خاص", "أحمد", AHMED))
    await world.stop()
    await world.start()
    assert await digests(world, hours=1) == [card]

    (chat,) = await press(world, card, "read_chat")
    assert "كلام خاص" in chat.visible
    await world.program.db.write(erasure.erase_phone, f"+2{AHMED}", world.now)
    await world.idle()
    assert chat not in world.slack.posted and card in world.cards
    assert [m.visible for m in await press(world, card, "read_chat")] == [words.GONE]

    await world.execute("update orders set placed_at = null")
    assert await digests(world, days=1) == [card], "an empty day"
    await (await world.customer()).says("سلام")
    both = await digests(world, days=1, hours=4)
    assert len(both) == 2, "a host that slept through the morning"
    await (await world.customer()).says("سلام")
    assert (
        words.CONVERSATIONS.format(count=1)
        in (await world.staff_use("show_digest")).sent[-1].visible
    )
    await edit_store(world, morning_digest=False)
    assert await digests(world, hours=20) == both


async def test_a_days_conversations_are_listed_with_those_worth_reading_first(world, monkeypatch):
    monkeypatch.setattr(day, "_PAGE", 3)
    await a_mixed_day(world)

    async def listed(**arguments):
        return (await world.staff_use("list_conversations", **arguments)).data

    today = await listed()
    assert (today["total"], today["next_page"]) == (4, 2)
    assert [(c["flags"], c["outcome"]) for c in today["customers"]] == [
        (["thumb_down"], "unhappy"),
        (["stopped_reply"], "silent"),
        (["handover"], "handed_over"),
    ]
    stopped = today["customers"][1]
    assert (stopped["asked"], stopped["answered"]) == ("الجاكيت بكام؟", "مش عارف السعر")

    await world.wait(days=1)
    now_empty = await listed()
    assert not now_empty["customers"] and now_empty["others_who_wrote_lately"]
    yesterday = str(world.now.date() - timedelta(days=1))
    for narrowed in ({"page": 2}, {"topic": "shipping"}, {"only": "unflagged"}):
        (last,) = (await listed(day=yesterday, **narrowed))["customers"]
        assert (last["time"], last["topics"]) == ("16:00-16:00", ["shipping"])
    assert (await world.staff_use("list_conversations", day="9999-12-31")).error
