"""The running core: it accepts messages, takes turns on them and delivers the answers."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import replace

from core.db import threads
from core.db.tables.mailbox import inbox as inbox_table
from core.db.tables.mailbox import outbox as outbox_table
from core.mailbox import arrival, backlog
from core.mailbox.allowance import Limits
from core.mailbox.fetching import Fetcher
from core.mailbox.messages import Audience, Incoming
from core.mailbox.news import News
from core.mailbox.pool import Pool, Scope
from core.mailbox.priority import Lane, Priority
from core.mailbox.sending import Dispatcher
from core.support import platform_news
from core.turn.worker import MOST_CRASHES, Worker

_HEAVY_TURNS = 6
_BULK_TURNS = 3
_SENDS = {Lane.QUICK: 200, Lane.BULK: 8}  # most of them only wait for their platform's pace
# A customer's message may turn out to be urgent or a stranger's, so it is stored between the two.
_RANK_OF_INTAKE = (Priority.URGENT + Priority.NORMAL) / 2
_SECONDS_FOR_TURNS = 14
_SECONDS_FOR_SENDS = 4
_SECONDS_FOR_LAST_ANSWERS = 3


class Engine:
    def __init__(
        self,
        worker: Worker,
        scope: Scope,
        limits: Limits,
        *,
        lease_seconds: float,
        concurrent_turns: int,
    ) -> None:
        self.db, self.clock = db, clock = worker.services.db, worker.services.clock
        self._desk, self._limits = worker.services.desk, limits
        # A turn makes one model call at a time, so this also caps those.
        self._turns = Pool(
            db,
            clock,
            inbox_table,
            scope,
            worker.take_turn,
            {Lane.QUICK: concurrent_turns, Lane.HEAVY: _HEAVY_TURNS, Lane.BULK: _BULK_TURNS},
            lease_seconds,
            last_attempt=MOST_CRASHES,
        )
        self._closed = asyncio.Event()
        channels = worker.services.channels
        fetcher = Fetcher(channels)
        # A pool for each platform, so that a backlog on one can't hold up another.
        self._sends = [
            Pool(
                db,
                clock,
                outbox_table,
                replace(scope, channels=[name]),
                Dispatcher(db, clock, channels[name], self._closed, fetcher).deliver_next,
                _SENDS,
                lease_seconds,
            )
            for name in scope.channels
        ]

    async def accept(self, event: Incoming | News) -> None:
        is_staff = isinstance(event, Incoming) and event.audience == Audience.STAFF
        before = threads.rank.set(Priority.URGENT if is_staff else _RANK_OF_INTAKE)
        try:
            if isinstance(event, Incoming):
                await self.db.write(arrival.accept, event, self.clock(), self._limits)
            else:
                await self.db.write(platform_news.take, self._desk, event, self.clock())
        finally:
            threads.rank.reset(before)

    async def run(self) -> None:
        """Until cancelled. Unfinished work is then handed back, for any process to resume."""
        async with asyncio.TaskGroup() as tasks:
            for pool in (self._turns, *self._sends):
                tasks.create_task(pool.run())

    async def wind_down(self) -> None:
        """Finish what can be finished in the time that hosts allow after SIGTERM."""
        await _for_up_to(_SECONDS_FOR_TURNS, self._turns.drain())
        await _for_up_to(_SECONDS_FOR_SENDS, *(pool.drain(to_the_end=True) for pool in self._sends))
        # A send that is cut off would have to be repeated, so those that have left get to finish.
        self._closed.set()
        await _for_up_to(_SECONDS_FOR_LAST_ANSWERS, *(pool.drain() for pool in self._sends))

    async def caught_up(self, conversation_id: int | None = None) -> None:
        """Wait until nothing is due. It polls, since another process may be doing the work."""
        while await self.db.read(backlog.ages, self.clock(), conversation_id):  # noqa: ASYNC110
            await asyncio.sleep(0.01)


async def _for_up_to(seconds: float, *jobs: Awaitable[None]) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(asyncio.gather(*jobs), seconds)
