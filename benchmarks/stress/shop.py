"""What a scenario works with: the running service, the people around it, and its verdicts."""

import asyncio
import signal
import time
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, closing, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

import psutil

from core.db.database import Database
from core.egypt.cairo import system_clock
from core.mailbox import backlog
from tests.processes import Process
from tests.standins.anthropic import after, say
from tests.standins.postgres import Postgres
from tests.standins.server import eventually
from tests.world import AHMED, World

HOST_MEGABYTES = 512  # past this the service is killed, as its host would kill it
BOUND_MEGABYTES = 400
_MODEL_SECONDS = 0.5
_PATIENCE_SECONDS = 600


@dataclass
class Shop:
    """The sample store. Its model answers «تمام» to anything, after half a second."""

    world: World
    folder: Path
    postgres: Postgres | None  # None on SQLite
    stack: AsyncExitStack
    findings: list[tuple[str, bool]] = field(default_factory=list)
    peak_megabytes: float = 0
    _users: "count[int]" = field(default_factory=lambda: count(5_000_000))

    async def open(self, *, sample: bool = True, **variables: str) -> None:
        """`variables` are added to the environment. The limits on customers are the defaults."""
        world = self.world
        world.model.keep_requests = False
        world.model.responder = lambda _: after(lambda: asyncio.sleep(_MODEL_SECONDS), say("تمام"))
        self.hader = Process(world, self.folder, limits={}, sample=sample, **variables)
        await self.stack.enter_async_context(self.hader)
        self.stack.callback(asyncio.create_task(self._watch_memory()).cancel)
        await self.hader.ready()
        await eventually(lambda: "Registered the Telegram webhook" in self.hader.output)
        world.url, world.slack.request_url = self.hader.url, f"{self.hader.url}/slack/events"
        self.db = self.stack.enter_context(closing(Database(world.database_url)))

    def judge(self, finding: str, *, met: bool) -> None:
        self.findings.append((finding, met))

    def judge_wait(self, who: str, seconds: float, *, most: float) -> None:
        self.judge(f"{who}: {seconds:.1f} s (at most {most:g})", met=seconds <= most)

    def megabytes(self) -> float:
        """Resident memory, with that of child processes."""
        total = 0
        with suppress(psutil.NoSuchProcess):
            service = psutil.Process(self.hader.pid)
            total = service.memory_info().rss
            for child in service.children(recursive=True):
                # Until it has started its own program, a child reports the service's own pages.
                if child.cmdline() != service.cmdline():
                    total += child.memory_info().rss
        return total / 2**20

    def stranger(self) -> int:
        return next(self._users)

    async def customer(self) -> int:
        """Someone whose verified phone has orders."""
        user = self.stranger()
        await self.answer_to(self.world.telegram.contact(f"+2{AHMED}", user), user)
        return user

    async def deliver(self, update: dict[str, Any]) -> None:
        """Again after a refusal, as Telegram does."""
        while await self.world.telegram.deliver(update, f"{self.hader.url}/telegram") != 200:
            assert self.hader.is_running, "the service has died"
            await asyncio.sleep(1)

    async def deliver_all(self, updates: list[dict[str, Any]]) -> None:
        """Over Telegram's default of 40 connections."""
        waiting = iter(updates)

        async def connection() -> None:
            for update in waiting:
                await self.deliver(update)

        await asyncio.gather(*(connection() for _ in range(40)))

    async def answer_to(self, update: dict[str, Any], user: int) -> float:
        """The seconds until the next message in this chat."""
        chat = self.world.telegram.messages[user]
        before = len(chat)
        return await seconds_until(self.deliver(update), lambda: len(chat) > before)

    async def question_of(self, user: int) -> float:
        return await self.answer_to(self.world.telegram.text("الشحن بكام؟", user), user)

    async def question_of_staff(self) -> float:
        slack = self.world.slack
        asked = slack.mention("الشحن بكام؟")
        return await seconds_until(slack.deliver(asked), lambda: slack.answers(asked))

    async def caught_up(self) -> None:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            while await self.db.read(backlog.ages, system_clock()):  # noqa: ASYNC110
                await asyncio.sleep(0.25)

    async def _watch_memory(self) -> None:
        while True:
            self.peak_megabytes = max(self.peak_megabytes, self.megabytes())
            if self.peak_megabytes > HOST_MEGABYTES:
                self.hader.signal(signal.SIGKILL)
            await asyncio.sleep(0.05)


async def seconds_until(action: Awaitable[object], result: Callable[[], object]) -> float:
    started = time.monotonic()
    await action
    await eventually(result, patience=_PATIENCE_SECONDS)
    return time.monotonic() - started
