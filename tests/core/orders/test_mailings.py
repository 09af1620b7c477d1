"""Telling customers. The Arabic here is model-written."""

from core.privacy import erasure
from core.wording import mailings as words
from core.wording.notices import HOW_TO_STOP
from tests.core.privacy.test_privacy import tables_holding
from tests.core.steps import edit_order, in_thread, press, told_to_the_model
from tests.standins.slack_workspace import KARIM, MONA
from tests.world import AHMED, SALMA

LATE = "بوسطة متأخرة يومين.\nآسفين *جداً* <!channel>"
HEARD = f"{LATE}\n\n{HOW_TO_STOP.format(stop='/stop')}"


async def offered(world, **whom):
    (confirmation,) = (await world.staff_use("message_customers", text=LATE, **whom)).sent
    return confirmation


def copies(customer):
    return [message.text for message in customer.messages].count(HEARD)


def missed(why, *numbers):
    line = words.MISSED.format(why=words.WHY[why], count=len(numbers))
    return line + words.WHOSE.format(orders="، ".join(numbers))


async def test_each_customer_hears_once_and_the_thread_hears_once_who_did_not(world):
    ahmed, salma = await world.customer(AHMED), await world.customer(SALMA)
    stopped, muted = await world.customer("01000000006"), await world.customer("01000000009")
    await stopped.says("/stop")
    await world.execute(f"UPDATE accounts SET muted = TRUE WHERE user_id = '{muted.id}'")
    for number in ("1024", "1025"):
        await edit_order(world, number, "status = 'shipped'")

    confirmation = await offered(world, status="shipped")
    assert words.WILL_REACH.format(reached=2, all=5) in confirmation.visible
    assert confirmation.visible.endswith(words.THE_TEXT.format(text=LATE))
    assert copies(ahmed) == 0

    await edit_order(world, "2050", "status = 'delivered'")
    await edit_order(world, "2051", "status = 'shipped'")  # which nobody was shown
    again = world.slack.press(confirmation, "confirm")
    started, report = await press(world, confirmation, "confirm")
    assert await world.in_slack(again) == []

    assert [copies(each) for each in (ahmed, salma, stopped, muted)] == [1, 0, 0, 0]
    assert started.visible == words.STARTED
    assert report.visible.splitlines() == [
        words.REACHED.format(reached=1, all=4),
        missed("stopped", "3014"),
        missed("muted", "3017"),
        missed("no_chat", "3018"),
    ]
    assert "بوسطة متأخرة يومين" in await told_to_the_model(ahmed)
    await world.wait(days=1)
    assert world.slack.answers(confirmation)[-1] is report


async def test_at_night_it_waits_and_then_heeds_what_happened_meanwhile(world):
    ahmed, salma = await world.customer(AHMED), await world.customer(SALMA)
    await world.customer("01000000006")
    await world.wait(hours=9)
    confirmation = await offered(world, order_ids=["١٠٢٤", "2050", "3014"])
    assert "بكرة الساعة 9" in confirmation.visible
    assert len(await press(world, confirmation, "confirm")) == 1

    await ahmed.says("/stop")
    await world.program.db.write(erasure.erase_phone, "+201000000006", world.now)
    world.telegram.fail("sendMessage", 403)
    await world.wait(hours=10)
    await world.wait(hours=14)

    assert copies(ahmed) == copies(salma) == 0
    assert world.slack.answers(confirmation)[-1].visible.splitlines() == [
        words.REACHED.format(reached=0, all=3),
        missed("pending", "3014"),
        missed("refused", "2050"),
        missed("stopped", "1024"),
    ]
    assert await world.rows("SELECT id FROM mailing_recipients") == []


async def test_one_customer_is_told_by_phone_and_erasure_leaves_nothing_of_it(world):
    phone = "01099887766"  # has no order
    customer = await world.customer(phone)
    confirmation = await offered(world, phone="٠١٠٩٩٨٨٧٧٦٦")
    assert phone in confirmation.visible
    await press(world, confirmation, "confirm")
    assert copies(customer) == 1
    assert words.REACHED.format(reached=1, all=1) in in_thread(world, confirmation)

    await world.program.db.write(erasure.erase_phone, f"+2{phone}", world.now)
    await world.idle()
    assert await tables_holding(world, phone[1:], "بوسطة متأخرة") == set()


async def test_what_cannot_be_sent_is_refused_with_its_reason(stopped_world, monkeypatch):
    world = stopped_world
    await world.start(SLACK_APPROVERS=MONA)
    salma = await world.customer(SALMA)
    monkeypatch.setattr("core.tools.mailings.MOST_ORDERS", 5)
    for arguments, why in (
        ({"phone": SALMA, "user": KARIM}, "Only an approver"),
        ({}, "Say who it is for"),
        ({"order_ids": ["2050", "9999"]}, "9999"),
        ({"phone": AHMED}, "reach nobody"),
        ({"status": "delivered"}, "at most 5"),
    ):
        used = await world.staff_use("message_customers", text=LATE, **arguments)
        assert why in used.error
        assert len(used.sent) == 1

    confirmation = await offered(world, phone=SALMA)
    await salma.says("/stop")
    assert [m.visible for m in await press(world, confirmation, "confirm")] == [words.NOBODY_LEFT]
    assert copies(salma) == 0


async def test_with_courier_reaches_a_parcel_that_is_out_for_delivery(world):
    ahmed = await world.customer(AHMED)

    confirmation = await offered(world, status="with_courier")
    await press(world, confirmation, "confirm")

    assert words.WITH_COURIER in confirmation.visible and copies(ahmed) == 1
