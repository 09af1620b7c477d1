import asyncio
import json
from unittest.mock import AsyncMock

import pytest

from core.agent import loop, toolbox
from core.agent.model import Request
from core.agent.toolbox import ToolError
from core.wording import customer
from tests.core.steps import in_thread
from tests.standins.anthropic import call, error, html, raw, say, text_of, tool_results, use
from tests.world import AHMED, STORE_PHONE

REMINDER = call("set_reminder", text="الأوردر", at="2026-12-22T15:00")
LOOK_UP = call("get_order_status", order_id="1024")

# These are about the loop, which does the same on either database.
pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


async def test_a_step_s_tools_run_at_once_and_answer_in_one_message(stopped_world):
    world, both = stopped_world, asyncio.Barrier(2)

    async def meet(name: str) -> str:
        """Returns only if another call is running too."""
        await both.wait()
        return name

    await world.start(tools=[meet])
    world.model.script(use(call("meet", name="a"), call("meet", name="b"), text="ثواني"))

    (reply,) = await (await world.customer()).says("يلا")

    first, second = world.model.requests
    thinking, remark, *calls = second["messages"][-2]["content"]
    assert (thinking["type"], remark["text"], reply.text) == ("thinking", "ثواني", "تمام")
    results = {r["tool_use_id"]: json.loads(r["content"]) for r in tool_results(second)}
    assert results == {each["id"]: each["input"]["name"] for each in calls}
    assert second["tools"] == first["tools"]


async def test_a_tool_s_failure_helps_the_model_and_leaks_nothing(stopped_world, monkeypatch):
    def broken() -> str:
        """Raises."""
        raise RuntimeError("password=hunter2")

    async def slow() -> str:
        """Never returns."""
        return await asyncio.Future()

    def picky() -> str:
        """Refuses."""
        raise ToolError("Ask for the size first.")

    world = stopped_world
    monkeypatch.setattr(toolbox, "TOOL_SECONDS", 0.3)
    await world.start(tools=[broken, slow, picky])
    bad = call("get_order_status", order="1024", context="staff")
    world.model.script(use(call("refund"), bad, call("broken"), call("slow"), call("picky")))

    (reply,) = await (await world.customer(AHMED)).says("يلا")

    results = tool_results(world.model.requests[-1])
    unknown, arguments, raised, timed_out, refused = (result["content"] for result in results)
    assert all(result["is_error"] for result in results)
    assert "get_order_status" in unknown and "find_orders" not in unknown
    assert "order_id: Field required" in arguments and "context" in arguments
    assert "hunter2" not in raised and "RuntimeError" not in raised
    assert "timed out" in timed_out
    assert (refused, reply.text) == ("Ask for the size first.", "تمام")


@pytest.mark.parametrize(
    ("stop_reason", "calls"),
    [
        ("max_tokens", 2),
        ("model_context_window_exceeded", 2),
        ("schema_enforcement_failed", 2),
        ("end_turn", 2),
        ("refusal", 1),
        ("something_new", 1),
        (None, 1),
    ],
)
async def test_output_that_is_not_whole_runs_no_tool_and_is_never_sent(world, stop_reason, calls):
    world.model.script(*[use(REMINDER, text="نص مقطو", stop_reason=stop_reason)] * calls)
    ahmed = await world.customer(AHMED)

    (reply,) = await ahmed.says("فكّرني")

    assert len(world.model.requests) == calls
    assert "مقطو" not in reply.text and STORE_PHONE in reply.text
    assert await world.rows("select * from reminders") == []
    assert [message.text for message in await ahmed.says("طيب")] == ["تمام"]
    assert "مقطو" not in text_of(world.model.requests[-1])
    assert STORE_PHONE in text_of(world.model.requests[-1]), "history holds what was sent"


async def test_each_trouble_gets_its_own_remedy(world):
    ahmed = await world.customer(AHMED)
    await ahmed.says("سؤال قديم")

    async def retry_after(step):
        world.model.script(step)
        assert [message.text for message in await ahmed.says("سؤال جديد")] == ["تمام"]
        return world.model.requests[-2:]

    first, second = await retry_after(say("مقطو", stop_reason="max_tokens"))
    assert second["max_tokens"] > first["max_tokens"] and second["messages"] == first["messages"]

    first, second = await retry_after(raw([{"type": "text", "text": " "}], "end_turn"))
    assert "Write your reply now" in second["messages"][-1]["content"][-1]["text"]

    first, second = await retry_after(say("لحظة", stop_reason="pause_turn"))
    assert second["messages"][:-1] == first["messages"]
    assert second["messages"][-1]["content"][-1]["text"] == "لحظة"

    for step in (say("", stop_reason="model_context_window_exceeded"), error(400, "too long")):
        first, second = await retry_after(step)
        assert "سؤال قديم" in text_of(first) and "سؤال قديم" not in text_of(second)


async def test_a_stop_sequence_ends_the_answer(world):
    world.model.script(say("أهلاً", stop_reason="stop_sequence"))
    assert [m.text for m in await (await world.customer()).says("سلام")] == ["أهلاً"]


async def test_a_refused_message_is_left_out_of_later_requests(world):
    world.model.script(say("", stop_reason="refusal"))
    ahmed = await world.customer(AHMED)

    (reply,) = await ahmed.says("كلام مرفوض")
    await ahmed.says("طيب")

    assert reply.text.startswith(customer.SORRY) and len(world.cards) == 1
    assert customer.SORRY in in_thread(world, world.cards[0])
    assert "كلام مرفوض" not in text_of(world.model.requests[-1])


async def test_the_tenth_step_is_the_last(world):
    world.model.script(*[use(LOOK_UP)] * 10)
    ahmed = await world.customer(AHMED)

    (reply,) = await ahmed.says("فين؟")

    assert len(world.model.requests) == 10
    assert reply.text.startswith(customer.SORRY) and STORE_PHONE in reply.text
    assert [message.text for message in await ahmed.says("طيب")] == ["تمام"]


async def test_the_deadline_ends_a_turn_whose_calls_all_work(stopped_world, monkeypatch):
    async def dawdle() -> None:
        """Outlasts the deadline."""
        await asyncio.sleep(0.6)

    monkeypatch.setattr(loop, "DEADLINE_SECONDS", 0.5)
    await stopped_world.start(tools=[dawdle])
    stopped_world.model.responder = lambda _: use(call("dawdle"))

    (reply,) = await (await stopped_world.customer()).says("يلا")

    assert STORE_PHONE in reply.text
    assert await stopped_world.rows("select cause from turns") == [("deadline",)]


@pytest.mark.parametrize("step", [html(), error(402), raw([{"no": "type"}], "end_turn")])
async def test_an_answer_that_is_no_message_is_survived(world, step):
    world.model.script(step)
    someone = await world.customer()

    (reply,) = await someone.says("سلام")

    assert STORE_PHONE in reply.text
    assert [message.text for message in await someone.says("طيب")] == ["تمام"]


async def test_thinking_from_before_a_deploy_is_dropped_and_the_turn_goes_on(stopped_world):
    def new_tool() -> None:
        """Changes the tools, which the stored thinking was signed over."""

    world, second_call = stopped_world, asyncio.Event()

    async def stall(_):
        second_call.set()
        await asyncio.Future()

    await world.start()
    world.model.script(use(LOOK_UP), stall)
    ahmed = await world.customer(AHMED)
    await ahmed.types("فين؟")
    await second_call.wait()
    await world.crash()

    await world.start(tools=[new_tool])
    await world.idle()

    assert len(world.model.rejected) == 1
    assert "BST-7731904" in tool_results(world.model.requests[-1])[0]["content"]
    assert ahmed.messages[-1].text == "تمام"


async def test_every_call_is_recorded_with_its_tokens_and_cost(world):
    world.model.script(use(LOOK_UP))
    await (await world.customer(AHMED)).says("فين؟")

    recorded = await world.rows(
        "select input_tokens, cache_write_tokens, cache_read_tokens, output_tokens, microdollars"
        " from model_calls order by id"
    )
    for (fresh, written, read, out, cost), usage in zip(recorded, world.model.usages, strict=True):
        assert (written, read) == (
            usage["cache_creation_input_tokens"],
            usage["cache_read_input_tokens"],
        )
        hour = usage["cache_creation"]["ephemeral_1h_input_tokens"]
        assert cost == round(fresh * 2 + hour * 4 + (written - hour) * 2.5 + read * 0.2 + out * 10)
    assert recorded[1][2] > 0, "the second call reads what the first one cached"


async def test_a_fault_of_our_own_is_not_taken_for_an_outage(world):
    unsendable = Request("", [], [{"role": "user", "content": object()}], max_tokens=16)

    with pytest.raises(TypeError):
        await world.program.worker.model.reply(unsendable)

    assert not world.program.worker.model.is_down


@pytest.fixture(params=["stopped by the fact check", "overtaken by a newer message"])
def unsent_draft(request):
    """A step after which the turn must ask the model again."""

    def for_customer(someone):
        async def step(_):
            if request.param.startswith("stopped"):
                return say("الشحن 9876 جنيه")
            await someone.types("وكمان")
            return say("مسودة")

        return step

    return for_customer


async def test_a_turn_has_one_deadline(world, unsent_draft, monkeypatch):
    ahmed, ask = await world.customer(AHMED), AsyncMock(wraps=loop._ask)
    monkeypatch.setattr(loop, "_ask", ask)
    world.model.script(unsent_draft(ahmed), say("رد"))

    assert [message.text for message in await ahmed.says("بكام؟")] == ["رد"]

    first, second = (each.args[-1] for each in ask.call_args_list)
    assert first == second


async def test_a_remedy_is_tried_once_a_turn(world, unsent_draft):
    ahmed, cut = await world.customer(AHMED), say("مقطو", stop_reason="max_tokens")
    world.model.script(cut, unsent_draft(ahmed), cut)

    (reply,) = await ahmed.says("بكام؟")

    assert len(world.model.requests) == 3 and STORE_PHONE in reply.text
