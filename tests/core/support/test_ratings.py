from core.wording import ratings
from tests.core.steps import confirmed, press, proposed
from tests.world import AHMED


async def asked(world, customer):
    await world.wait(seconds=3)
    return customer.messages[-1] if customer.messages[-1].text == ratings.ASK else None


async def test_a_finished_request_is_rated_once_and_asked_about_once_a_day(world):
    ahmed, other = await world.customer(AHMED), await world.customer()
    confirmation = await ahmed.uses("cancel_order", order_id="1025")

    await ahmed.presses(confirmation.sent[-1], "confirm")
    ask = await asked(world, ahmed)
    good, bad = ask.buttons.values()
    (hello,) = await other.says("سلام")
    await other.sends(world.telegram.press(hello, bad))
    (glad,) = await ahmed.sends(world.telegram.press(ask, good))

    assert (glad.text, ask.buttons) == (ratings.GLAD, {})
    assert await ahmed.sends(world.telegram.press(ask, bad)) == []
    assert await world.rows("select good from ratings") == [(True,)]
    await world.wait(hours=23)
    await ahmed.says("شكراً جداً")
    assert not await asked(world, ahmed)
    await world.wait(hours=2)
    await ahmed.says("شكراً، طب والشحن بكام؟")
    assert not await asked(world, ahmed)
    await ahmed.says("شكراً جداً")
    assert await asked(world, ahmed)


async def test_a_thumb_down_after_a_case_offers_a_person(world):
    ahmed = await world.customer(AHMED)
    await ahmed.says("/human")
    await ahmed.says("شكراً")
    assert not await asked(world, ahmed), "not while the case is open"
    await world.in_slack(world.slack.press(world.cards[0], "close"))

    (sorry,) = await ahmed.presses(await asked(world, ahmed), "bad")
    await ahmed.presses(sorry, "human")

    assert await world.rows("select good from ratings") == [(False,)]
    assert len(world.cards) == 2


async def test_no_rating_is_asked_for_until_an_unpressed_offer_has_expired(world):
    ahmed = await world.customer(AHMED)
    await proposed(ahmed, "cancel_order", order_id="1025")
    await ahmed.says("شكراً")
    assert not await asked(world, ahmed)

    await world.wait(hours=1)
    await ahmed.says("شكراً")
    assert await asked(world, ahmed)


async def test_no_rating_is_asked_for_until_a_request_is_carried_out(world):
    ahmed = await world.customer(AHMED)
    await confirmed(ahmed, "request_return", order_id="1026")
    await ahmed.says("شكراً")
    assert not await asked(world, ahmed)

    (buttons,) = await press(world, world.cards[0], "approve")
    assert not await asked(world, ahmed)
    await press(world, buttons, "done")
    assert await asked(world, ahmed)
