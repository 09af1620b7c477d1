import json

from adapters.stores.sample import FIRST_EXAMPLE
from tests.standins.anthropic import first_example, tool_results
from tests.world import AHMED


async def test_a_customer_on_telegram_is_answered_under_their_question(world):
    world.model.responder = first_example
    ahmed = await world.customer(AHMED)
    question = world.telegram.text(FIRST_EXAMPLE, ahmed.id)

    (reply,) = await ahmed.sends(question)

    order, shipping = (json.loads(r["content"]) for r in tool_results(world.model.requests[-1]))
    assert (order["status"], order["tracking"]) == ("out_for_delivery", "BST-7731904")
    assert order["expected"] == "2026-12-21T21:00"
    assert shipping["fee"] == 75
    assert "والشحن لأسوان 75 جنيه" in reply.text
    assert reply.reply_to == question["message"]["message_id"]
    assert len(world.model.requests) == 2


async def test_staff_in_slack_are_answered_once_in_the_thread(world):
    world.model.responder = first_example
    question = world.slack.mention(FIRST_EXAMPLE)

    await world.in_slack(question)
    await world.in_slack(question)  # Slack's retry

    (reply,) = world.slack.posted
    assert reply.thread == question.message.ts
    assert "والشحن لأسوان 75 جنيه" in reply.visible
    assert "BST-7731904" in tool_results(world.model.requests[-1])[0]["content"]


async def test_thinking_is_stored_only_where_it_may_be_sent_back(world):
    world.model.responder = first_example

    await (await world.customer(AHMED)).says(FIRST_EXAMPLE)

    stored = await world.rows("SELECT blocks FROM entries WHERE author = 'model' ORDER BY id")
    step, answer = ([block["type"] for block in json.loads(row)] for (row,) in stored)
    assert (step, answer) == (["thinking", "tool_use", "tool_use"], ["text"])
