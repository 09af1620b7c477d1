import asyncio

import pytest

from core.agent import claude, loop, outage
from core.wording import limited
from tests.standins.anthropic import after, error, hang, say
from tests.standins.server import eventually
from tests.world import AHMED

pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


async def test_a_long_retry_after_does_not_hold_the_customer(world, monkeypatch):
    monkeypatch.setattr(claude, "CALL_SECONDS", 0.3)
    world.model.script(error(429, headers={"retry-after": "3600"}))

    (reply,) = await (await world.customer(AHMED)).says("1024")

    assert "BST-7731904" in reply.text


async def test_a_passing_overload_is_retried(world):
    world.model.script(error(529, headers={"retry-after-ms": "1"}))
    assert [message.text for message in await (await world.customer()).says("سلام")] == ["تمام"]


async def test_in_an_outage_one_call_tests_the_model_and_its_return_is_noticed(world, monkeypatch):
    first, *others = [await world.customer() for _ in range(4)]
    monkeypatch.setattr(outage, "PATIENCE_SECONDS", 0.1)
    with monkeypatch.context() as briefly:
        briefly.setattr(claude, "CALL_SECONDS", 0.3)
        world.model.script(hang())
        await first.says("سلام")

    back = asyncio.Event()
    world.model.script(after(back, say("متأخر")))
    for each in others:
        (reply,) = await each.says("سلام")
        assert limited.NOTICE in reply.text
    assert len(world.model.requests) == 2, "all were answered while the one test was still open"

    back.set()
    await eventually(lambda: not world.program.worker.model.is_down)
    assert [message.text for message in await first.says("ودلوقتي؟")] == ["تمام"]


@pytest.fixture
def cut(monkeypatch):
    """A step that reaches `max_tokens`, after which no call can finish in the usual time."""

    def step(_):
        monkeypatch.setattr(claude, "CALL_SECONDS", 0)
        return say("مقطو", stop_reason="max_tokens")

    return step


async def test_a_reply_that_was_cut_gets_more_time_as_well_as_more_tokens(world, cut):
    world.model.script(cut, say("رد طويل"))

    assert [message.text for message in await (await world.customer()).says("سلام")] == ["رد طويل"]


async def test_a_long_reply_that_runs_out_of_time_is_no_outage(world, cut, monkeypatch):
    monkeypatch.setattr(loop, "DEADLINE_SECONDS", 0.5)
    world.model.script(cut, hang())

    await (await world.customer()).says("سلام")

    assert await world.rows("select cause from turns") == [("deadline",)]
    assert not world.program.worker.model.is_down
