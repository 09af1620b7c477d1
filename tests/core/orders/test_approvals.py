import asyncio

from core.store.order import Status
from core.store.profile import Returns
from core.wording import changes as words
from core.wording import ratings, to_do
from tests.core.steps import (
    TO_ASWAN,
    confirmed,
    edit_order,
    edit_store,
    in_thread,
    order,
    press,
    proposed,
    raised,
    told_to_the_model,
)
from tests.standins.slack_workspace import GUEST, KARIM, MONA
from tests.world import AHMED, SALMA, STORE_PHONE


async def requests_on(customer, number):
    return (await customer.uses("get_order_status", order_id=number)).data.get("requests", [])


async def test_a_paid_order_is_cancelled_only_by_an_approver_and_only_once(stopped_world):
    world = stopped_world
    await world.start(SLACK_APPROVERS=MONA)
    salma = await world.customer(SALMA)
    confirmation = await proposed(salma, "cancel_order", order_id="2051")
    assert words.ASK_TO_REQUEST in confirmation.text
    assert not world.cards

    (heard,) = await salma.presses(confirmation, "confirm")
    (card,) = world.cards
    assert heard.text == words.REQUESTED.format(order="2051")
    assert words.PAID in card.visible
    assert await requests_on(salma, "2051") == [{"kind": "cancel", "state": "waiting"}]
    assert words.ALREADY_REQUESTED in (await salma.uses("cancel_order", order_id="2051")).error

    await press(world, card, "approve", GUEST)
    assert [m.visible for m in await press(world, card, "approve", KARIM)] == [words.APPROVERS_ONLY]
    await salma.sends(world.telegram.press(confirmation, f"approve:{card.buttons[0]['value']}"))
    assert (await order(world, "2051")).status == Status.CONFIRMED

    before, too_late = len(salma.messages), world.slack.press(card, "decline")
    twice = [world.slack.press(card, "approve") for _ in range(2)]
    await asyncio.gather(*map(world.slack.deliver, twice))
    await world.in_slack(too_late)

    (news,) = salma.messages[before:]
    assert news.text == f"{words.CANCELLED.format(order='2051')}\n{words.MONEY_WITH_STAFF}"
    assert (await order(world, "2051")).status == Status.CANCELLED
    assert card.actions == []
    assert words.APPROVED_BY.format(name="منى") in card.visible
    (post,) = raised(world, card)
    assert words.CHANGE_TITLE.format(order="2051") in post
    who = await world.rows("SELECT asked_by, approved_by FROM order_changes")
    assert who == [(f"telegram:{salma.id}", f"slack:{MONA}")]
    assert news.text in await told_to_the_model(salma)


async def test_staff_who_are_not_approvers_ask_for_money_like_a_customer(stopped_world):
    world = stopped_world
    await world.start(SLACK_APPROVERS=MONA)
    (confirmation,) = (await world.staff_use("cancel_order", order_id="3019", user=KARIM)).sent
    await press(world, confirmation, "confirm", KARIM)
    assert (await order(world, "3019")).status == Status.CONFIRMED
    assert words.STAFF_REQUESTED.format(order="3019") in in_thread(world, confirmation)
    await press(world, world.cards[0], "approve")
    assert words.CANCELLED.format(order="3019") in in_thread(world, confirmation)

    (confirmation,) = (await world.staff_use("cancel_order", order_id="3024")).sent
    await press(world, confirmation, "confirm")

    assert (await order(world, "3024")).status == Status.CANCELLED
    assert await world.rows("SELECT asked_by, approved_by FROM order_changes ORDER BY id") == [
        (f"slack:{KARIM}", f"slack:{MONA}"),
        (f"slack:{MONA}", f"slack:{MONA}"),
    ]


async def test_returns_go_by_item_and_an_approved_one_brings_the_owners_instructions(world):
    ahmed = await world.customer(AHMED)
    delivered = await order(world, "1026")
    await confirmed(ahmed, "request_return", order_id="1026", items=["هودى"], reason="واسع")
    await confirmed(ahmed, "request_return", order_id="1026", items=["تيشيرت"], defective=True)
    hoodie, shirt = world.cards
    assert "هودي رمادي - XL\nالسبب: واسع" in hoodie.visible
    assert words.DEFECT in shirt.visible
    assert words.ALREADY_REQUESTED in (await ahmed.uses("request_return", order_id="1026")).error
    assert "هودي رمادي" in (await requests_on(ahmed, "1026"))[0]["asked"]

    await press(world, shirt, "decline")
    assert ahmed.messages[-1].text.startswith("آسفين")
    assert STORE_PHONE in ahmed.messages[-1].text
    await world.wait(days=12)  # the window has closed, but he asked in time
    await press(world, hoodie, "approve")

    assert words.RETURN_APPROVED.format(order="1026") in ahmed.messages[-1].text
    assert "المندوب هيعدّي ياخد القطعة" in ahmed.messages[-1].text
    assert await order(world, "1026") == delivered
    assert [each["state"] for each in await requests_on(ahmed, "1026")] == ["approved", "declined"]


async def test_with_a_bare_sheet_staff_decide_everything_and_learn_what_it_leaves_out(world):
    ahmed = await world.customer(AHMED)
    await edit_store(world, staff_approve_every_change=True, returns=Returns())
    await edit_order(world, "1027", "delivered_at = NULL, items = '[]'")

    await confirmed(ahmed, "change_address", order_id="1025", **TO_ASWAN)
    assert words.CHECK_NOT_SHIPPED in world.cards[-1].visible
    assert (await order(world, "1025")).total == 685
    await press(world, world.cards[-1], "approve")
    assert (await order(world, "1025")).total == 715

    await edit_order(world, "1025", "paid = NULL, shipping = NULL")
    await confirmed(ahmed, "change_address", order_id="1025", governorate="قنا", address="المحطة")
    assert words.PAYMENT_UNKNOWN in world.cards[-1].visible
    assert words.TOTAL_UNKNOWN in world.cards[-1].visible

    await confirmed(ahmed, "request_return", order_id="1027")
    assert words.NO_DELIVERY_DATE in world.cards[-1].visible
    assert words.WHOLE_ORDER in world.cards[-1].visible
    again = await ahmed.uses("request_return", order_id="1027", reason="ضيق")
    assert words.ALREADY_REQUESTED in again.error
    await press(world, world.cards[-1], "approve")
    assert words.RETURN_WITH_STAFF in ahmed.messages[-1].text


async def test_a_request_lapses_if_the_order_has_shipped_or_gone_when_staff_approve(world):
    salma = await world.customer(SALMA)
    await confirmed(salma, "change_address", order_id="2051", **TO_ASWAN)
    await confirmed(salma, "cancel_order", order_id="2051")
    address, cancel = world.cards

    await edit_order(world, "2051", "status = 'shipped'")
    await press(world, address, "approve")
    assert "قبل الشحن" in salma.messages[-1].text
    assert "قبل الشحن" in address.visible
    assert await requests_on(salma, "2051") == [{"kind": "cancel", "state": "waiting"}]
    assert "request_order_change" in (await salma.uses("cancel_order", order_id="2051")).error

    await world.execute("DELETE FROM orders WHERE key = '2051'")
    await press(world, cancel, "approve")
    assert words.NOT_FOUND in salma.messages[-1].text
    assert address.actions == cancel.actions == []
    assert await world.rows("SELECT id FROM order_changes") == []


async def test_any_other_request_is_raised_in_working_hours_until_staff_take_it_on(world):
    ahmed = await world.customer(AHMED)
    on_its_way = await order(world, "1024")
    await world.wait(hours=7, minutes=45)  # a quarter of an hour before closing
    await confirmed(ahmed, "request_order_change", order_id="1024", details="يجيلي بكرة")
    (card,) = world.cards
    assert "يجيلي بكرة" in card.visible
    assert words.FOR_STAFF_TO_DO in card.visible

    await world.wait(hours=12, minutes=29)
    assert raised(world, card) == []
    await world.wait(minutes=1)
    assert raised(world, card) == [words.STILL_WAITING.format(order="1024")]
    await world.wait(hours=4)
    (buttons,) = await press(world, card, "approve", KARIM)
    await press(world, buttons, "done")
    await world.wait(days=1)

    assert len(raised(world, card)) == 2
    assert [m.text for m in ahmed.messages[-3:]] == [
        words.OTHER_APPROVED.format(order="1024"),
        to_do.DONE.format(order="1024", agreed="يجيلي بكرة"),
        ratings.ASK,
    ]
    assert await order(world, "1024") == on_its_way


async def test_a_request_whose_card_slack_refuses_is_withdrawn_and_can_be_made_again(world):
    salma = await world.customer(SALMA)
    confirmation = await proposed(salma, "cancel_order", order_id="2051")
    world.slack.fail("chat.postMessage", "not_in_channel")

    *_, sorry = await salma.presses(confirmation, "confirm")

    assert STORE_PHONE in sorry.text
    assert await requests_on(salma, "2051") == []
    await confirmed(salma, "cancel_order", order_id="2051")
    assert [card.actions for card in world.cards] == [["approve", "decline"]]
