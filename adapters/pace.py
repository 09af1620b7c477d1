"""Keeping to a platform's rate of requests."""

import asyncio
import time

from core.mailbox.priority import Priority


class Pace:
    """Lets `burst` requests with one key through at once, and after those `per_second`."""

    def __init__(self, per_second: float, burst: int = 1) -> None:
        self._gap = 1 / per_second
        self._head_start = (burst - 1) * self._gap
        self._busy_until: dict[str, float] = {}
        self._lines = {Priority.NORMAL: asyncio.Lock(), Priority.BULK: asyncio.Lock()}

    async def wait(self, key: str = "", priority: Priority = Priority.URGENT) -> None:
        """The others book one slot at a time, and wait until what is urgent has its burst back."""
        if priority == Priority.URGENT:
            return await self._book(key, self._head_start)
        async with self._lines[priority]:
            while self._head_start and (left := self._seconds_booked(key)):  # noqa: ASYNC110
                await asyncio.sleep(left)
            return await self._book(key, 0)

    def _seconds_booked(self, key: str) -> float:
        return max(0, self._busy_until.get(key, 0) - time.monotonic())

    async def _book(self, key: str, head_start: float) -> None:
        now = time.monotonic()
        slot = max(now, self._busy_until.pop(key, now))
        self._busy_until[key] = slot + self._gap
        self._forget_idle(now)
        await asyncio.sleep(slot - head_start - now)

    def _forget_idle(self, now: float) -> None:
        # Keys are in order of last use, and the one just used is still busy.
        while self._busy_until[oldest := next(iter(self._busy_until))] < now:
            del self._busy_until[oldest]
