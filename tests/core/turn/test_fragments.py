"""How people really write."""

import asyncio

from core.agent import loop
from core.wording import customer
from tests.standins.anthropic import after, call, say, text_of, use
from tests.standins.server import eventually
from tests.world import AHMED


async def test_fragments_typed_while_the_model_works_get_one_reply(world):
    go_on = asyncio.Event()
    world.model.script(use(call("list_my_orders")), after(go_on, say("مسودة")), say("رد واحد"))
    ahmed = await world.customer(AHMED)

    await ahmed.types("لو سمحت")
    await eventually(lambda: len(world.model.requests) == 2)
    await ahmed.types("الأوردر بتاعي")
    last = await ahmed.types("فين")
    go_on.set()
    await world.idle()

    _, reply = ahmed.messages
    assert (reply.text, reply.reply_to) == ("رد واحد", last["message"]["message_id"])
    await ahmed.says("شكراً")
    remembered = text_of(world.model.requests[-1])
    assert [remembered.count(each) for each in ("لو سمحت", "الأوردر بتاعي", "مسودة")] == [1, 1, 0]


async def test_someone_who_keeps_typing_still_gets_an_answer(world):
    someone = await world.customer()

    async def interrupted(_):
        await someone.types("وكمان")
        return say("رد")

    world.model.script(interrupted, interrupted, interrupted)
    await someone.says("سؤال")

    assert [message.text for message in someone.messages] == ["رد", "تمام"]
    assert len(world.model.requests) == 4


async def test_an_edit_is_a_correction_unless_nothing_changed(world):
    someone = await world.customer()
    first = world.telegram.text("الشحن لأسيوط", someone.id)
    await someone.sends(first)

    assert await someone.sends(world.telegram.edit(first, "الشحن لأسيوط")) == []
    assert len(await someone.sends(world.telegram.edit(first, "الشحن لأسوان"))) == 1
    assert "It now reads:</hader>\nالشحن لأسوان" in text_of(world.model.requests[-1])


async def test_a_redelivered_message_is_answered_once(world):
    someone = await world.customer()
    update = world.telegram.text("سلام", someone.id)

    await asyncio.gather(someone.deliver(update), someone.deliver(update))
    await someone.sends(update)

    assert len(someone.messages) == 1


async def test_no_character_breaks_a_conversation(world):
    someone = await world.customer(AHMED)
    world.model.script(use(call("get_order_status", order_id="\x00\ud83d")), say("ت\x00م\ud83dام"))

    for text in ("a\x00b", "نص \ud83d إيموجي", "\u200f", "\u2028\x1c", "%s {0} $name \\u0000"):
        assert len(await someone.says(text)) == 1

    assert [message.text for message in await someone.says("سلام")] == ["تمام"]
    assert await world.rows("select * from turns where outcome in ('failed', 'limited')") == []


async def test_what_cannot_be_read_gets_a_polite_line_and_no_model_call(world):
    someone = await world.customer()

    (dice,) = await someone.sends(
        world.telegram.message(someone.id, dice={"emoji": "🎲", "value": 3})
    )
    (essay,) = await world.in_slack(world.slack.dm("كلام " * 2000))
    (start,) = await someone.says("/start")
    (unknown,) = await someone.says("/whatever")

    assert dice.text == customer.UNREADABLE
    assert unknown.text == customer.HELP.format(human="/human", forget="/forget")
    assert "8000" in essay.visible
    assert all(each in start.text for each in ("مساعد آلي", "180 يوم", "/forget"))
    assert not world.model.requests


async def test_an_answer_is_kept_when_there_is_no_time_to_write_another(world, monkeypatch):
    someone = await world.customer()

    async def slow_and_interrupted(_):
        await someone.types("؟؟")
        monkeypatch.setattr(loop, "DEADLINE_SECONDS", 0)  # as if most of it had passed
        return say("رد")

    world.model.script(slow_and_interrupted)

    assert (await someone.says("سؤال"))[0].text == "رد"
