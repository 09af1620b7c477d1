"""Other keys and models, and telling staff of a failure that every call meets."""

import pytest

from core.wording import limited
from tests.standins.anthropic import FakeAnthropic, error, first_example, say, text_of
from tests.world import AHMED

pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)

NO_WORKSPACE = {"ANTHROPIC_API_KEY": FakeAnthropic.KEY_OF_NO_WORKSPACE}
DOWN = error(529, headers={"x-should-retry": "false"})


async def test_a_key_of_no_workspace_is_explained_to_staff_and_works_with_the_id(stopped_world):
    world = stopped_world
    await world.start(**NO_WORKSPACE)
    someone = await world.customer()
    for _ in range(2):
        (reply,) = await someone.says("سلام")
        assert limited.NOTICE in reply.text
    await world.stop()

    await world.start(**NO_WORKSPACE, ANTHROPIC_WORKSPACE_ID=world.model.WORKSPACE)

    assert [message.text for message in await someone.says("سلام")] == ["تمام"]
    (alert,) = world.cards
    assert "ANTHROPIC_WORKSPACE_ID" in alert.visible and "رصيد" not in alert.visible


@pytest.mark.parametrize("has_record", [True, False])
@pytest.mark.parametrize("model", ["claude-haiku-4-5", "claude-sonnet-5-6"])
async def test_effort_goes_only_to_a_model_that_takes_it(stopped_world, model, has_record):
    world, takes_effort = stopped_world, model != "claude-haiku-4-5"
    world.model.keeps_records, world.model.responder = has_record, first_example
    await world.start(HADER_MODEL=model)

    (reply,) = await (await world.customer(AHMED)).says("1024 فين؟ والشحن لأسوان؟")

    assert "75 جنيه" in reply.text
    assert ["output_config" in each for each in world.model.requests] == [takes_effort] * 2
    if not (has_record or takes_effort):
        assert "effort" in world.model.rejected.pop(), "one refusal is enough to learn from"


async def test_a_400_on_every_call_is_one_alert_and_her_words_are_kept_but_not_shown(world, caplog):
    world.model.responder = lambda body: error(400, f"Can't take: {body['messages']}")
    ahmed = await world.customer(AHMED)

    await ahmed.says("عنواني سر")
    (alert,) = world.cards
    await (await world.customer()).says("سلام")

    assert world.cards == [alert] and "كل طلبات البوت" in alert.visible
    assert "عنواني" not in alert.visible + caplog.text
    world.model.responder = lambda _: say("رجعت")
    await ahmed.says("ها؟")
    assert "عنواني سر" in text_of(world.model.requests[-1])


async def test_one_customers_bad_message_raises_no_alert_even_if_the_api_quotes_it(world):
    def refuse_one(body):
        said = text_of(body)
        return error(400, f"messages.0: {said}") if "وحش" in said else say("تمام")

    world.model.responder = refuse_one
    someone = await world.customer()

    for text in ("وحش", "وحش credit balance", "وحش anthropic-workspace-id usage limits"):
        (reply,) = await someone.says(text)
        assert limited.NOTICE in reply.text

    assert world.cards == []
    assert [message.text for message in await someone.says("سلام")] == ["تمام"]


async def test_an_outage_is_an_alert_once_it_has_lasted_and_met_two_people(world):
    first, second = await world.customer(), await world.customer()
    world.model.script(DOWN, DOWN, say("تمام"))
    for each in (first, second, second):  # a short one, that is over
        await each.says("سلام")
    await world.wait(minutes=5)

    world.model.responder = lambda _: DOWN
    await second.says("سلام")
    await world.wait(minutes=5)
    await second.says("سلام")  # it may be her message alone that fails
    assert world.cards == []

    for each in (first, second, first):
        await each.says("سلام")
    (alert,) = world.cards
    assert "status.claude.com" in alert.visible
