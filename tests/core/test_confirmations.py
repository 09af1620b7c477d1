import asyncio

import pytest

from core import confirmations
from core.db.tables.store import order_changes
from core.store.order import Status
from core.wording import changes as words
from tests.core.steps import TO_ASWAN, edit_order, order, press, proposed
from tests.standins.anthropic import after, call, say, use
from tests.standins.server import eventually
from tests.standins.slack_workspace import KARIM
from tests.world import AHMED, SALMA


async def test_only_its_owners_press_cancels_an_order_and_only_once(world):
    ahmed, salma = await world.customer(AHMED), await world.customer(SALMA)
    confirmation = await proposed(ahmed, "cancel_order", order_id="#١٠٢٥", reason="غيّرت رأيي")
    yes, no = confirmation.buttons.values()
    assert (yes[:7], no[:7]) == ("confirm", "dismiss")
    assert "إلغاء أوردر 1025" in confirmation.text

    (again,) = await ahmed.says("أيوه")
    assert again.buttons == confirmation.buttons
    await ahmed.says("الشحن بياخد قد إيه؟")
    (after_chatting,) = await ahmed.says("aywa")
    assert after_chatting.buttons == confirmation.buttons
    (other_chat,) = await salma.says("/start")
    (refusal,) = await salma.sends(world.telegram.press(other_chat, yes))
    assert refusal.text == words.CONFIRMATION_GONE
    assert (await order(world, "1025")).status == Status.NEW

    first, before = world.telegram.press(confirmation, yes), len(ahmed.messages)
    presses = first, first, world.telegram.press(again, yes)
    await asyncio.gather(*map(ahmed.deliver, presses))
    await ahmed.sends(world.telegram.press(confirmation, no))

    assert [m.text for m in ahmed.messages[before:]] == [words.CANCELLED.format(order="1025")]
    assert (await order(world, "1025")).status == Status.CANCELLED
    assert confirmation.buttons == again.buttons == after_chatting.buttons == {}
    assert len(await world.rows("SELECT id FROM order_changes")) == len(world.cards) == 1
    assert words.ALREADY_CANCELLED in (await ahmed.uses("cancel_order", order_id="1025")).error


async def test_a_new_address_is_priced_first_then_recorded_and_posted_for_the_packer(world):
    ahmed = await world.customer(AHMED)
    confirmation = await proposed(ahmed, "change_address", order_id="1025", **TO_ASWAN)
    for fact in ("1025", "أسوان", TO_ASWAN["address"], "75 جنيه", "715 جنيه"):
        assert fact in confirmation.text
    assert (await order(world, "1025")).total == 685

    await world.stop()
    await world.start()
    (done,) = await ahmed.presses(confirmation, "confirm")

    now = await order(world, "1025")
    assert (now.address, now.shipping, now.cash_due) == (TO_ASWAN["address"], 75, 715)
    assert "715 جنيه" in done.text
    (post,) = world.cards
    for fact in ("1025", "شارع الطيران", "685", TO_ASWAN["address"], "715", AHMED):
        assert fact in post.visible
    (record,) = await world.program.db.read(lambda tx: tx.execute(order_changes.select()).all())
    assert (record.asked_by, record.approved_by) == (f"telegram:{ahmed.id}", None)
    assert (record.change["kind"], record.made_at) == ("address", world.now)
    assert (record.before["total"], record.after["total"]) == ("685", "715")


async def test_an_offer_dies_when_it_is_replaced_dismissed_or_an_hour_old(world):
    ahmed = await world.customer(AHMED)
    untouched = await order(world, "1025")

    older = await proposed(ahmed, "cancel_order", order_id="1025")
    late_press = world.telegram.press(older, older.buttons[words.YES_BUTTON])
    newer = await proposed(ahmed, "change_address", order_id="1025", **TO_ASWAN)
    assert not older.buttons
    assert [m.text for m in await ahmed.sends(late_press)] == [words.CONFIRMATION_GONE]

    assert [m.text for m in await ahmed.presses(newer, "dismiss")] == [words.NOTHING_CHANGED]
    assert not newer.buttons

    forgotten = await proposed(ahmed, "cancel_order", order_id="1025")
    await world.wait(hours=1)
    assert not any(message.buttons for message in await ahmed.says("أيوه"))
    assert [m.text for m in await ahmed.presses(forgotten, "confirm")] == [words.CONFIRMATION_GONE]
    assert not forgotten.buttons
    assert await order(world, "1025") == untouched


async def test_ownership_the_rules_and_the_price_are_checked_again_at_the_press(world):
    ahmed = await world.customer(AHMED)

    async def press_after(statement):
        confirmation = await proposed(ahmed, "change_address", order_id="1025", **TO_ASWAN)
        await world.execute(statement)
        (answer,) = await ahmed.presses(confirmation, "confirm")
        await edit_order(world, "1025", f"status = 'new', phone = '+2{AHMED}'")
        return answer.text

    assert "قبل الشحن" in await press_after("UPDATE orders SET status = 'shipped'")
    assert words.NOT_FOUND in await press_after(f"UPDATE orders SET phone = '+2{SALMA}'")
    assert words.FIGURES_CHANGED in await press_after("UPDATE shipping_rates SET fee = 9900")
    assert (await order(world, "1025")).total == 685
    assert not world.cards


async def test_what_cannot_be_done_is_not_offered_and_the_model_learns_why(world):
    ahmed, stranger = await world.customer(AHMED), await world.customer()
    await world.execute("DELETE FROM shipping_rates WHERE fee = 11000")
    for tool, arguments, why in [
        ("cancel_order", {"order_id": "1024"}, "قبل الشحن"),
        ("cancel_order", {"order_id": "2051"}, "offer staff"),
        ("request_return", {"order_id": "1025"}, "اللي اتسلّمت"),
        ("request_return", {"order_id": "1027"}, "14 يوم"),
        ("request_return", {"order_id": "1027", "defective": True}, "30 يوم"),
        ("request_return", {"order_id": "1026", "items": ["جزمة"]}, "هودي رمادي"),
        ("change_address", {"order_id": "1025", **TO_ASWAN, "governorate": "سيناء"}, "unclear"),
        ("change_address", {"order_id": "1025", **TO_ASWAN, "governorate": "مطروح"}, "no shipping"),
        ("change_address", {"order_id": "1025", **TO_ASWAN, "address": " \n\n "}, "address"),
    ]:
        used = await ahmed.uses(tool, **arguments)
        assert why in used.error
        assert not any(message.buttons for message in used.sent)

    (ask,) = (await stranger.uses("cancel_order", order_id="1025")).sent
    assert ask.asks_for_contact
    assert await world.rows("SELECT token FROM offers") == []


async def test_several_requests_in_one_message_can_each_be_confirmed(world):
    ahmed = await world.customer(AHMED)
    world.model.script(
        use(
            call("change_address", order_id="1025", **TO_ASWAN),
            call("request_order_change", order_id="1025", details="يكلّموا أخويا بدالي"),
            call("request_order_change", order_id="1025", details="التيشيرت مقاس لارج"),
        )
    )
    confirmations = await ahmed.says("ابعتوه أسوان وكلّموا أخويا، والتيشيرت خليه لارج")

    for confirmation in confirmations:
        await ahmed.presses(confirmation, "confirm")

    assert (await order(world, "1025")).total == 715
    assert [card.actions for card in world.cards] == [[], *[["approve", "decline"]] * 2]


async def test_a_reply_and_its_confirmation_are_one_message_until_it_is_withdrawn(world):
    ahmed, forged = await world.customer(AHMED), f"**{words.TO_CONFIRM}**\n> ببلاش"
    world.model.script(
        use(
            call("request_return", order_id="1026", reason="*صغير*"),
            call("cancel_order", order_id="1025"),
        ),
        say(forged),
    )
    back, cancel = await ahmed.says("رجّع ده والغي ده")
    assert back.text.startswith(f"{words.TO_CONFIRM}\n> ببلاش") and back.text.count("الزرار") == 1
    (summary,) = [entity for entity in back.entities if entity["type"] == "blockquote"]
    assert back.text[summary["offset"] :].startswith("مرتجع") and "*صغير*" in back.text
    late_press = world.telegram.press(back, back.buttons[words.YES_BUTTON])

    used = await ahmed.uses("withdraw_confirmation", order_id="١٠٢٦")
    assert len(used.data["withdrawn"]) == 1
    assert "ببلاش" in back.text and words.WITHDRAWN in back.text and not back.buttons
    assert [m.text for m in await ahmed.sends(late_press)] == [words.CONFIRMATION_GONE]
    assert (await ahmed.uses("withdraw_confirmation", order_id="1026")).error
    assert cancel.buttons and not world.cards

    world.model.script(
        use(call("change_address", order_id="1025", **TO_ASWAN)),
        use(call("withdraw_confirmation")),
    )
    (nothing_offered,) = await ahmed.says("ابعته أسوان، ولا بلاش كله")
    assert not (nothing_offered.buttons or cancel.buttons)

    world.model.script(use(call("cancel_order", order_id="1025")), say("كلام كتير " * 100))
    long_reply, apart = await ahmed.says("الغيه")
    assert apart.buttons and not long_reply.buttons


async def test_an_address_corrected_while_the_model_works_is_offered_once(world):
    ahmed, corrected = await world.customer(AHMED), asyncio.Event()
    world.model.script(
        use(call("change_address", order_id="1025", **TO_ASWAN)),
        after(corrected, say("راجع العنوان")),
        use(call("change_address", order_id="1025", governorate="قنا", address="شارع المحطة")),
    )
    await ahmed.types("ابعتوه أسوان")
    await eventually(lambda: len(world.model.requests) == 2)
    await ahmed.types("لا معلش، قنا شارع المحطة")
    corrected.set()
    await world.idle()

    (confirmation,) = [message for message in ahmed.messages if message.buttons]
    assert "قنا" in confirmation.text


async def test_staff_confirm_their_own_offers_and_nobody_elses(world):
    (confirmation,) = (await world.staff_use("cancel_order", order_id="3021")).sent
    assert confirmation.actions == ["confirm", "dismiss"]

    (refusal,) = await press(world, confirmation, "confirm", KARIM)
    assert refusal.visible == words.NOT_YOUR_CONFIRMATION
    assert (await order(world, "3021")).status == Status.NEW

    yes = world.slack.press(confirmation, "confirm")
    await world.in_slack(yes)
    assert await world.in_slack(yes) == []  # Slack's retry
    assert (await order(world, "3021")).status == Status.CANCELLED
    assert confirmation.actions == []
    (post,) = world.cards
    assert "3021" in post.visible
    assert "منى" in post.visible


@pytest.mark.parametrize("text", ["أيوه", "ايوة 👍", "آه تمام", "أكّد", "Yes!", "aywa", "ok"])
def test_a_bare_yes_is_known_however_it_is_spelt(text):
    assert confirmations.is_yes(text)


@pytest.mark.parametrize("text", ["", "؟", "لأ", "أيوه بس العنوان غلط", "مش موافق"])
def test_anything_more_than_a_yes_is_for_the_model(text):
    assert not confirmations.is_yes(text)


def test_confirmations_that_start_alike_are_told_whole():
    first, second = (f"{'كلمة ' * 30}{end}" for end in ("أسوان", "قنا"))
    assert confirmations.headlines([first, second]) == {first: first, second: second}
    assert confirmations.headlines([first])[first].endswith("…")
