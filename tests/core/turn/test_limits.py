"""Abuse and cost."""

import pytest

from core.agent import prices
from core.wording import customer, limited
from tests.standins.anthropic import error
from tests.world import AHMED


async def test_a_flood_gets_one_notice_and_costs_nothing(stopped_world):
    world = stopped_world
    await world.start(HADER_MESSAGES_PER_MINUTE="3")
    flooder, other = await world.customer(), await world.customer()

    repeated = world.telegram.text("سلام", flooder.id)
    for _ in range(3):
        await flooder.sends(repeated)  # a redelivery doesn't count
    for _ in range(7):
        await flooder.says("رد عليا")

    assert [m.text for m in flooder.messages] == ["تمام"] * 3 + [customer.SLOW_DOWN]
    assert len(world.model.requests) == 3
    assert len(await other.says("سلام")) == 1
    await world.wait(minutes=1)
    assert [message.text for message in await flooder.says("ودلوقتي")] == ["تمام"]


async def test_past_the_daily_cap_one_customer_gets_the_limited_mode_until_midnight(stopped_world):
    world = stopped_world
    await world.start(HADER_MESSAGES_PER_DAY="2")
    ahmed, same_phone = await world.customer(AHMED), await world.customer(AHMED)
    await ahmed.says("سلام")

    (capped,) = await ahmed.says("1024")
    (unaffected,) = await same_phone.says("1024")
    await world.wait(hours=10)
    (tomorrow,) = await ahmed.says("1024")

    assert limited.NOTICE in capped.text and "BST-7731904" in capped.text
    assert unaffected.text == tomorrow.text == "تمام"


async def test_far_past_the_daily_cap_she_is_told_once_and_no_more_is_stored(
    stopped_world, monkeypatch
):
    monkeypatch.setattr("core.mailbox.allowance.MOST_WITHOUT_MODEL", 1)
    world = stopped_world
    await world.start(HADER_MESSAGES_PER_DAY="1")
    mona = await world.customer()
    _, capped, (notice,), silence = [await mona.says(text) for text in ("أ", "ب", "ت", "ث")]

    assert capped and not silence and notice.text.startswith(customer.ENOUGH_FOR_TODAY)
    stored = await world.rows("select text from inbox where kind = 'text' order by id")
    assert stored == [("أ",), ("ب",), ("ت",), ("",)]
    await world.wait(hours=10)
    assert [message.text for message in await mona.says("سلام")] == ["تمام"]


async def test_the_budget_warns_then_stops_the_model_until_cairo_s_midnight(stopped_world):
    world = stopped_world
    await world.start(HADER_DAILY_BUDGET_USD="1")
    ahmed = await world.customer(AHMED)

    async def another_process_has_spent(dollars):
        await world.execute("delete from spending")
        await world.execute(
            f"insert into spending values ('2026-12-21', 'x', {round(dollars * 1e6)}, null)"
        )

    await another_process_has_spent(0.8)
    await ahmed.says("سلام")
    await ahmed.says("سلام")
    (warning,) = world.cards
    await another_process_has_spent(0.999999)
    await ahmed.says("سلام")
    await world.wait(hours=9, minutes=59)
    (reply,) = await ahmed.says("1024")

    assert "80%" in warning.visible and "HADER_DAILY_BUDGET_USD" in world.cards[1].visible
    assert limited.NOTICE in reply.text and len(world.model.requests) == 3
    await world.wait(minutes=1)
    assert [message.text for message in await ahmed.says("سلام")] == ["تمام"]
    assert len(world.cards) == 2


def test_a_model_with_no_known_price_costs_as_much_as_the_dearest():
    tokens = (1000, 1000, 1000, 1000)
    dearest = max(prices.microdollars(model, *tokens) for model in prices.PRICES)
    assert prices.microdollars("claude-next", *tokens) == dearest


def test_a_dated_name_has_its_models_price_and_a_long_prompt_its_surcharge():
    assert prices.microdollars("claude-haiku-4-5-20251001", 1000, 0, 1000, 100) == 1600
    assert prices.microdollars("claude-haiku-5-5", 100_000, 0, 0, 100) == 10_050
    assert prices.microdollars("claude-haiku-5-5", 100_000, 0, 100, 100) == 50_255


async def test_staff_mute_and_pause_with_a_press_and_undo_both(world):
    ahmed = await world.customer(AHMED)

    async def staff_confirm(tool, **arguments):
        confirmation = (await world.staff_use(tool, **arguments)).sent[-1]
        await world.in_slack(world.slack.press(confirmation, "confirm"))

    await world.staff_use("mute_customer", phone=AHMED)
    assert len(await ahmed.says("لسه بيرد")) == 1
    await staff_confirm("mute_customer", phone=AHMED)
    assert await ahmed.says("ألو") == await ahmed.says("/human") == []
    await staff_confirm("mute_customer", phone=AHMED, muted=False)

    await staff_confirm("pause_model")
    assert limited.NOTICE in (await ahmed.says("ألو"))[0].text
    await staff_confirm("pause_model", paused=False)
    assert [message.text for message in await ahmed.says("ألو")] == ["تمام"]


async def test_staff_can_mute_with_no_model(stopped_world):
    world = stopped_world
    await world.start(ANTHROPIC_API_KEY="")
    ahmed = await world.customer(AHMED)

    *_, confirmation = await world.in_slack(world.slack.dm(f"اكتم {AHMED}"))
    await world.in_slack(world.slack.press(confirmation, "confirm"))

    assert await ahmed.says("ألو") == []


@pytest.mark.parametrize(
    ("failure", "cause"),
    [
        (error(401), "ANTHROPIC_API_KEY"),
        (error(404, "model: claude-typo"), "HADER_MODEL"),
        (error(400, "Your credit balance is too low to access the API."), "الرصيد"),
        (error(400, "You have reached your specified API usage limits."), "spend limit"),
        (
            error(
                429, error_code="enforced_spend_limit_reached", headers={"x-should-retry": "false"}
            ),
            "spend limit",
        ),
    ],
)
@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
async def test_trouble_with_the_account_alerts_staff_once_with_its_cause(world, failure, cause):
    world.model.responder = lambda _: failure

    for _ in range(3):
        (reply,) = await (await world.customer()).says("سلام")
        assert limited.NOTICE in reply.text

    (alert,) = world.cards
    assert cause in alert.visible
