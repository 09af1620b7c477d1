"""Working through a queue: many conversations at once, each under its lease."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

from sqlalchemy import ColumnElement, Table, Update, and_, false, or_, true

from core import telemetry
from core.db import threads
from core.db.database import Database, DatabaseUnavailable
from core.db.tables.mailbox import conversations
from core.egypt.cairo import Clock
from core.mailbox import leases
from core.mailbox.leases import Lease, LeaseLost, Postponed
from core.mailbox.priority import Lane

log = logging.getLogger(__name__)

_LONGEST_POLL = 1.0
_POLLS_A_SLOW_POLL = 5  # for the other lanes, so that an idle process stays idle


@dataclass(frozen=True)
class Scope:
    """The conversations that a process may claim."""

    channels: Collection[str]
    address: str | None = None

    def condition(self) -> ColumnElement[bool]:
        channel = or_(false(), *(conversations.c.channel == name for name in self.channels))
        return and_(channel, conversations.c.address == self.address if self.address else true())


@lru_cache  # `hader eval` wires the program for each run, and these are slow to build
def _claim(queue: Table, scope: Scope, lane: Lane) -> Update:
    return leases.claim_statement(queue, scope.condition() & lane.condition(queue))


class Pool:
    """Runs `work` for each conversation that has something due. `work` releases the lease.

    `room` is how many run at once in each lane. A conversation goes in the lane of any message that
    it has due, so a notice that is ahead of a question is taken along with it.

    Work that kills its process takes the rest down with it. So conversations make their
    `last_attempt` one at a time, and only the one at fault fails it.
    """

    def __init__(
        self,
        db: Database,
        clock: Clock,
        queue: Table,
        scope: Scope,
        work: Callable[[Lease], Awaitable[object]],
        room: Mapping[Lane, int],
        lease_seconds: float,
        last_attempt: int | None = None,
    ) -> None:
        self._db, self._clock, self._work, self._room = db, clock, work, room
        self._last_attempt = last_attempt
        self._claims = {
            lane: _claim(queue, replace(scope, channels=tuple(scope.channels)), lane)
            for lane in room
        }
        # Our own writes wake us at once. Polling finds timers, retries and dead processes' work.
        self._poll = min(_LONGEST_POLL, lease_seconds / 5)
        self._term = lease_seconds - self._poll
        self._renewed_at = time.monotonic()
        self._running: dict[Lease, asyncio.Task[None]] = {}
        self._wakes = {lane: asyncio.Event() for lane in room}
        self._claiming = asyncio.Lock()
        self._stopped = False
        for lane, wake in self._wakes.items():
            db.listen(lane.topic(queue), wake.set)

    async def run(self) -> None:
        """Until cancelled. Work still running then is handed back."""
        try:
            async with asyncio.TaskGroup() as tasks:
                for lane in self._room:
                    tasks.create_task(self._keep_claiming(lane))
                tasks.create_task(self._keep_renewing())
        finally:
            for task in self._running.values():
                task.cancel()
            await asyncio.gather(*self._running.values(), return_exceptions=True)

    async def drain(self, *, to_the_end: bool = False) -> None:
        """Stop claiming, at once or when nothing more is due, and wait for what is running."""
        async with self._claiming:
            self._stopped = True
            while True:
                for lane in self._room if to_the_end else ():
                    await self._start_due(lane)
                if not self._running:
                    return
                await asyncio.wait(self._running.values(), return_when=asyncio.FIRST_COMPLETED)

    async def _keep_claiming(self, lane: Lane) -> None:
        wake, pause = self._wakes[lane], self._poll
        longest = self._poll * (1 if lane == Lane.QUICK else _POLLS_A_SLOW_POLL)
        while True:
            was_woken = wake.is_set()
            wake.clear()
            async with self._claiming:
                if self._stopped:
                    return
                started = await self._start_due(lane)
            if started:  # one conversation's backlog may have filled the claim
                pause = self._poll / 20
            else:  # retries fall due soon after work, so polling is quicker then
                pause = self._poll / 4 if was_woken else min(2 * pause, longest)
            with suppress(TimeoutError):
                async with asyncio.timeout(pause):
                    await wake.wait()

    async def _start_due(self, lane: Lane) -> bool:
        free = self._room[lane] - sum(lease.lane == lane for lease in self._running)
        if not free:
            return False
        try:
            await self._db.check_room()  # no work starts that couldn't be recorded
            # First, or after an outage we would take over from ourselves.
            await self._renew_if_due()
            claim = self._claims[lane]
            claimed = await self._db.write(leases.claim, claim, self._clock(), free, self._term)
        except DatabaseUnavailable as error:
            log.warning("The database is unavailable: %s", error)
            await asyncio.sleep(1)
            return False
        due = [replace(lease, lane=lane) for lease in claimed]
        suspects = [each for each in (*self._running, *due) if each.attempts == self._last_attempt]
        for lease in suspects[1:]:
            due.remove(lease)
            await self._give_up(lease, wait=2 * self._poll, attempts=lease.attempts - 1)
        for lease in due:
            self._running[lease] = asyncio.create_task(self._hold(lease))
        return bool(due)

    async def _keep_renewing(self) -> None:
        while True:
            await asyncio.sleep(self._poll)
            with suppress(DatabaseUnavailable):
                await self._renew_if_due()

    async def _renew_if_due(self) -> None:
        now = time.monotonic()
        if now - self._renewed_at > self._term / 4:
            if self._running:
                await self._db.write(leases.renew, list(self._running), self._term)
            self._renewed_at = now

    async def _hold(self, lease: Lease) -> None:
        telemetry.conversation_id.set(lease.conversation_id)
        threads.rank.set(lease.priority)
        try:
            await self._work(lease)
        except LeaseLost:
            log.warning("This conversation was taken over, or erased")
        except asyncio.CancelledError:
            await self._give_up(lease, wait=0, attempts=lease.attempts - 1)
            raise
        except Postponed as postponed:
            await self._give_up(lease, wait=postponed.seconds, attempts=lease.attempts - 1)
            for wake in self._wakes.values():  # it may have changed lanes
                wake.set()
        except DatabaseUnavailable:
            await self._give_up(lease, wait=1, attempts=lease.attempts - 1)
        except Exception:
            log.exception("Attempt %d crashed", lease.attempts)
            wait = min(60, 2 ** (lease.attempts - 2))
            await self._give_up(lease, wait=wait, attempts=lease.attempts)
        finally:
            del self._running[lease]
            self._wakes[lease.lane].set()

    async def _give_up(self, lease: Lease, *, wait: float, attempts: int) -> None:
        with suppress(LeaseLost, DatabaseUnavailable):  # a lease also runs out by itself
            await self._db.write(leases.release, lease, wait=wait, attempts=attempts)
