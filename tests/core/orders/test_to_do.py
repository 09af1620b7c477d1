"""What staff approved stays open until they have done it. The Arabic here is model-written."""

from core.privacy import retention
from core.wording import changes, mailings, orders, ratings
from core.wording import to_do as words
from core.wording.notices import HOW_TO_STOP
from tests.core.steps import confirmed, in_thread, press, raised
from tests.standins.slack_workspace import KARIM, MONA
from tests.world import AHMED, SALMA

SIZE = "البنطلون مقاس أكبر"


async def approved(world, customer):
    """The request's card, and the message under it that has the buttons."""
    await confirmed(customer, "request_order_change", order_id="1025", details=SIZE)
    (buttons,) = await press(world, world.cards[-1], "approve")
    return world.cards[-1], buttons


async def test_an_approved_request_is_raised_until_it_is_done_and_then_she_hears(world):
    ahmed = await world.customer(AHMED)
    card, buttons = await approved(world, ahmed)
    assert words.OPEN in card.visible
    agreed = {"kind": "other", "state": "approved", "carried_out": False, "agreed": SIZE}
    listed = (await ahmed.uses("list_my_orders")).data["orders"]
    assert [each["requests"] for each in listed if "requests" in each] == [[agreed]]
    again = await ahmed.uses("request_order_change", order_id="1025", details=SIZE)
    assert changes.ALREADY_REQUESTED in again.error
    waiting = (await world.staff_use("list_cases")).data
    assert waiting["awaiting_approval"] == {"total": 0, "requests": []}
    assert SIZE in waiting["approved_not_done"]["requests"][0]["request"]

    await world.wait(hours=4)
    assert raised(world, card) == [words.STILL_OPEN.format(order="1025")]
    await retention.sweep(world.program.db, world.now.replace(year=2028), 30)
    await world.idle()
    nudge, twice = world.slack.answers(card)[-1], world.slack.press(buttons, "done")
    await press(world, nudge, "done", KARIM)
    assert [m.visible for m in await world.in_slack(twice)] == [words.ALREADY_CLOSED]
    await world.wait(days=1)

    assert len(raised(world, card)) == 1
    assert buttons.actions == nudge.actions == []
    assert words.DONE_BY.format(order="1025", name="كريم") in card.visible
    done = words.DONE.format(order="1025", agreed=SIZE)
    assert [m.text for m in ahmed.messages[-2:]] == [done, ratings.ASK]
    status = (await ahmed.uses("get_order_status", order_id="1025")).data
    assert status["requests"] == [agreed | {"carried_out": True}]
    assert orders.describe(status).endswith(words.PROGRESS[True])


async def test_only_an_approver_calls_one_off(stopped_world):
    world = stopped_world
    await world.start(SLACK_APPROVERS=MONA)
    ahmed = await world.customer(AHMED)
    card, buttons = await approved(world, ahmed)
    (refusal,) = await press(world, buttons, "call_off", KARIM)
    assert refusal.visible == changes.APPROVERS_ONLY

    await press(world, buttons, "call_off")
    await world.wait(days=1)

    assert "من غير تنفيذ" in ahmed.messages[-1].text
    assert raised(world, card) == []


async def test_what_staff_asked_for_her_reaches_her_as_a_notice_would(world):
    ahmed, salma = await world.customer(AHMED), await world.customer(SALMA)
    await salma.says("/stop")
    await world.wait(hours=9)
    before = len(ahmed.messages), len(salma.messages)
    for number in ("1025", "2051"):
        asked = await world.staff_use("request_order_change", order_id=number, details=SIZE)
        await press(world, asked.sent[-1], "confirm")
        await press(world, world.cards[-1], "approve")
        await press(world, world.slack.answers(world.cards[-1])[-1], "done")
    assert (len(ahmed.messages), len(salma.messages)) == before

    await world.wait(hours=11)

    (heard,) = ahmed.messages[before[0] :]
    done, how_to_stop = words.DONE.format(order="1025", agreed=""), HOW_TO_STOP.format(stop="/stop")
    assert heard.text == f"{done}\n{how_to_stop}"
    assert len(salma.messages) == before[1]
    his, hers = (in_thread(world, card) for card in world.cards)
    assert mailings.REACHED.format(reached=1, all=1) in his
    assert mailings.WHY["stopped"] in hers


async def test_a_cancelled_orders_refund_is_raised_until_it_is_made(world):
    salma = await world.customer(SALMA)
    await confirmed(salma, "cancel_order", order_id="2051")
    (card,) = world.cards
    await press(world, card, "approve")
    assert words.REFUND_OPEN in card.visible
    status = (await salma.uses("get_order_status", order_id="2051")).data
    assert orders.describe(status).endswith(words.REFUND_PROGRESS[False])

    await world.wait(hours=4)
    assert raised(world, card)[1:] == [words.REFUND_STILL_OWED.format(order="2051")]
    await press(world, world.slack.answers(card)[-1], "done")

    assert salma.messages[-1].text == words.REFUNDED.format(order="2051")
    status = (await salma.uses("get_order_status", order_id="2051")).data
    assert status["requests"] == [{"kind": "cancel", "state": "approved", "refunded": True}]


async def test_an_approvers_own_cancellation_is_followed_only_if_it_was_paid(world):
    for number in ("1025", "2051"):
        cancelled = await world.staff_use("cancel_order", order_id=number)
        await press(world, cancelled.sent[-1], "confirm")
    (owed,) = (await world.staff_use("list_cases")).data["approved_not_done"]["requests"]
    assert "2051" in owed["request"]

    # The refund's card and the change's record are posted at once, so either may be the last.
    (buttons,) = (line for card in world.cards for line in world.slack.answers(card))
    await press(world, buttons, "call_off")

    assert await world.rows("SELECT state FROM approvals WHERE NOT to_do") == [("approved",)]


async def test_what_the_first_release_approved_is_not_raised(world):
    await confirmed(await world.customer(AHMED), "request_return", order_id="1026")
    await world.execute("UPDATE approvals SET state = 'approved'")  # with its timer still set

    await world.wait(days=1)

    assert raised(world, world.cards[0]) == []
    assert (await world.staff_use("list_cases")).data["approved_not_done"]["total"] == 0
