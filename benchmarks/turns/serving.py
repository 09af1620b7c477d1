"""A real `hader serve`, with nothing to do and with too much."""

import asyncio
import gc
import time
from contextlib import suppress
from functools import partial
from statistics import median, quantiles

from benchmarks.turns import contenders, meters
from benchmarks.turns.contenders import PATIENCE_SECONDS, WebhookToSend
from benchmarks.turns.examiner import ANSWER
from benchmarks.turns.results import Results
from benchmarks.turns.stage import Stage
from core import Json
from tests.standins.anthropic import after

_LONE_TURNS = 30
_MODEL_SECONDS = 2
_MESSAGES_A_SECOND = 50
_LONGEST_HOLD = 15  # Hader gives up on a call after 25 s


async def when_idle(stage: Stage, results: Results) -> None:
    for database in stage.plan.databases:
        async with contenders.webhook_to_send(stage, stage.new_database(database)) as hader:
            await _warm_up(hader)
            turns = [await _lone_turn(hader) for _ in range(_LONE_TURNS)]
            added = median(whole - models for whole, models in turns) * 1000
            before = meters.cpu(hader.pid)
            await asyncio.sleep(stage.plan.idle_seconds)
            share = (meters.cpu(hader.pid) - before) / stage.plan.idle_seconds
        figure = "Time added to the model's own, when idle"
        results.judge(figure, "median under 50 ms", database, f"{added:.0f} ms", added < 50)
        in_all = median(whole for whole, _ in turns) * 1000
        results.note("… with the stand-in model's own left in", database, f"{in_all:.0f} ms")
        results.judge("Idle process", "under 1% CPU", database, f"{share:.2%}", share < 0.01)


async def under_load(stage: Stage, results: Results) -> None:
    crowd, model = stage.plan.crowd, stage.world.model
    stream = crowd // 2
    for database in stage.plan.databases:
        url, room = stage.new_database(database), {"HADER_CONCURRENT_TURNS": str(crowd)}
        async with contenders.webhook_to_send(stage, url, **room) as hader:
            await _warm_up(hader)
            acks, answered_in_stream = await _stream(hader, await hader.new_chats(stream))
            answered = await _burst(hader, await hader.new_chats(crowd))
            megabytes = meters.peak_memory(hader.pid) / 1e6
        model.responder = stage.examiner.respond
        faults = stage.examiner.faults()
        stage.examiner.forget()

        figure = f"{crowd:,} conversations at once, model taking {_MODEL_SECONDS} s"
        results.judge(figure, "all answered", database, f"{answered:,}", answered == crowd)
        most = model.most_in_flight
        results.judge("… model calls in flight", "all", database, f"{most:,}", most >= crowd)
        found = "; ".join(faults) or "none"
        results.judge("… failed tools or requests", "none", database, found, not faults)
        peak = f"{megabytes:.0f} MB"
        results.judge("… peak memory", "under 250 MB", database, peak, megabytes < 250)
        figure = f"{stream:,} conversations at {_MESSAGES_A_SECOND} messages a second"
        all_answered = answered_in_stream == stream
        results.judge(figure, "all answered", database, f"{answered_in_stream:,}", all_answered)
        p99 = quantiles(acks, n=100, method="inclusive")[-1] * 1000
        results.judge("… ack", "p99 under 250 ms", database, f"{p99:.0f} ms", p99 < 250)


async def _warm_up(hader: WebhookToSend) -> None:
    hader.stage.examiner.forget()
    await hader.round(await hader.new_chats(10), 0)


async def _lone_turn(hader: WebhookToSend) -> tuple[float, float]:
    """Its seconds, and the model's part of them."""
    chat, model = await hader.new_chats(1), hader.stage.world.model
    model.seconds_spent = 0
    await asyncio.sleep(0.03)
    started = time.perf_counter()
    answers = await asyncio.wait_for(hader.ask(chat), PATIENCE_SECONDS)
    elapsed = time.perf_counter() - started
    hader.stage.examiner.check(answers, 0)
    await hader.settle()
    return elapsed, model.seconds_spent


async def _stream(hader: WebhookToSend, chats: range) -> tuple[list[float], int]:
    """Each ack is timed from when its message was due, so a slow one can't thin the load."""
    stage, started = hader.stage, time.perf_counter()
    stage.world.model.responder = after(
        partial(asyncio.sleep, _MODEL_SECONDS), stage.examiner.respond
    )
    acks = []

    async def post(chat: int) -> asyncio.Future[str]:
        due = started + chats.index(chat) / _MESSAGES_A_SECOND
        await asyncio.sleep(due - time.perf_counter())
        answer = await hader.post(chat)
        acks.append(time.perf_counter() - due)
        return answer

    gc.disable()  # this process's collections take up to 200 ms, and would be charged to acks
    try:
        answers = await asyncio.gather(*map(post, chats))
    finally:
        gc.enable()
    return acks, await _rightly_answered(answers)


async def _burst(hader: WebhookToSend, chats: range) -> int:
    """The first calls are held until all have arrived, or the turns would not all overlap."""
    model, all_here = hader.stage.world.model, asyncio.Event()

    async def respond(body: Json) -> object:
        if model.in_flight >= len(chats):
            all_here.set()
        with suppress(TimeoutError):
            await asyncio.wait_for(all_here.wait(), _LONGEST_HOLD)
        all_here.set()
        await asyncio.sleep(_MODEL_SECONDS)
        return hader.stage.examiner.respond(body)

    model.responder, model.most_in_flight = respond, 0
    return await _rightly_answered(await asyncio.gather(*map(hader.post, chats)))


async def _rightly_answered(answers: list[asyncio.Future[str]]) -> int:
    arrived, _ = await asyncio.wait(answers, timeout=PATIENCE_SECONDS)
    return sum(answer.result() == ANSWER for answer in arrived)
