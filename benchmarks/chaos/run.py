"""One run, from starting the processes to the verdict."""

import asyncio
import signal
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AsyncExitStack, closing, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from random import Random

from benchmarks.chaos import buyers, verdict
from benchmarks.chaos.buyers import Buyer
from benchmarks.chaos.chats import Chat, SlackChat, TelegramChat, WhatsAppChat, report_statuses
from benchmarks.chaos.fleet import Fleet
from benchmarks.chaos.services import Fault, Services
from benchmarks.chaos.verdict import Verdict
from core.db.database import Database
from core.egypt.cairo import system_clock
from core.mailbox import backlog
from tests.processes import Process
from tests.standins.postgres import Postgres
from tests.standins.server import eventually
from tests.world import World

_ODDS: dict[Fault, float] = {429: 0.02, 502: 0.02, "drop_before": 0.005, "drop_after": 0.015}
_CHATS = (SlackChat, TelegramChat, WhatsAppChat, TelegramChat, WhatsAppChat)
_BUYERS = (TelegramChat, WhatsAppChat)


@dataclass(frozen=True)
class Plan:
    seed: int = 1
    chats: int = 100  # in the proportions of `_CHATS`
    messages_each: int = 20
    buyers: int = 40  # beside the chats, and every other one on WhatsApp
    pieces_each: int = 1
    round_seconds: float = 3
    processes: int = 3
    kills: int = 30
    lease_seconds: float = 5
    odds: Mapping[Fault, float] = field(default_factory=_ODDS.copy)  # for every request


async def run(plan: Plan, url: str, folder: Path, server: Postgres | None) -> Verdict:
    async with AsyncExitStack() as stack:
        world = await stack.enter_async_context(World(url))
        services = Services(world, plan.seed, plan.odds)
        chats = [_CHATS[n % len(_CHATS)](world, n, plan.messages_each) for n in range(plan.chats)]
        buying = [
            Buyer(_BUYERS[n % len(_BUYERS)](world, plan.chats + n, 1), plan.pieces_each)
            for n in range(plan.buyers)
        ]
        settings = world.whatsapp.environment() | {"HADER_LEASE_SECONDS": str(plan.lease_seconds)}
        processes = [
            await stack.enter_async_context(Process(world, folder, **settings))
            for _ in range(plan.processes)
        ]
        fleet = Fleet(processes, Random(plan.seed))
        await fleet.ready()
        await eventually(lambda: world.telegram.webhook)

        started = time.monotonic()
        urls = [process.url for process in processes]
        reporting = asyncio.create_task(report_statuses(world, urls, Random(plan.seed)))
        stack.callback(reporting.cancel)
        await asyncio.gather(*(each.choose(urls, Random(each.chat.address)) for each in buying))
        await _play_rounds(plan, [*chats, *buying], fleet, server)

        db = stack.enter_context(closing(Database(url)))
        with suppress(TimeoutError):  # what is stuck shows in the verdict
            await eventually(partial(_is_idle, db), patience=120)
        seconds = time.monotonic() - started
        exits = [await process.stop(signal.SIGTERM) for process in processes]

        result = Verdict()
        for chat in (*chats, *(buyer.chat for buyer in buying)):
            sends = services.sends[chat.address]
            verdict.judge_chat(result, chat.marks, chat.replies(), sends, fleet.blows)
            result.figures[f"faults in a {type(chat).__name__}"] += sum(
                bool(s.fault) for s in sends
            )
        events = plan.chats * plan.messages_each + sum(each.events for each in buying)
        await db.read(verdict.judge_tables, result, events)
        await db.read(buyers.judge, result, buying)
        result.faults["unclean exits"] = sum(map(bool, exits))
        result.faults["errors in the code"] = sum(_tracebacks(each) for each in processes)
        result.figures.update({f"injected {name}": n for name, n in services.injected.items()})
        result.figures.update({"blows": len(fleet.blows), "seconds": round(seconds)})
        return result


async def _play_rounds(
    plan: Plan, chats: list[Chat | Buyer], fleet: Fleet, server: Postgres | None
) -> None:
    """A round is a burst of messages with one blow in it, so that every blow lands on work."""
    blows: list[Callable[[], Awaitable[None]]] = [fleet.kill_one] * plan.kills
    blows.insert(len(blows) // 3, partial(fleet.pause_one, 1.5 * plan.lease_seconds))
    if server:
        blows.insert(len(blows) // 2, partial(fleet.restart, server, plan.lease_seconds / 2))
    dice, urls = Random(plan.seed), [process.url for process in fleet.processes]
    rounds = {c: sorted(dice.choices(range(len(blows)), k=len(c.marks))) for c in chats}
    for number, blow in enumerate(blows):
        async with asyncio.TaskGroup() as tasks:
            for chat in chats:
                marks = [m for m, n in zip(chat.marks, rounds[chat], strict=True) if n == number]
                tasks.create_task(chat.talk(marks, urls, plan.round_seconds, Random(dice.random())))
            await asyncio.sleep(dice.uniform(0.4, 0.9) * plan.round_seconds)
            await blow()
        await fleet.ready()


async def _is_idle(db: Database) -> bool:
    return not await db.read(backlog.ages, system_clock())


def _tracebacks(process: Process) -> int:
    errors = (line["error"] for line in process.log if "error" in line)
    return sum(not error.endswith("DatabaseUnavailable\n") for error in errors)  # we caused those
