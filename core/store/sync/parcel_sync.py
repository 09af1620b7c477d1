"""Keeping parcels current with the courier, within one rate for all processes."""

import logging
from collections.abc import AsyncIterator
from dataclasses import dataclass
from datetime import timedelta

from core.db import periodic
from core.db.database import Database
from core.egypt import cairo
from core.egypt.cairo import Clock
from core.store import settings
from core.store.parcels import Courier, TooManyRequests
from core.store.sync import parcel_records
from core.store.sync.live import StoreError, UnreadableRecord
from core.store.sync.parcel_records import Due

log = logging.getLogger(__name__)

SECONDS_BETWEEN_READS = 1.5

_BATCH = 10  # a webhook waits for no more than these
_BATCHES_IN_A_ROUND = 40  # staff hear of troubles after a round, so it has to end
_REST = timedelta(minutes=5)
_RESTS_UNTIL = "courier_rests_until"


@dataclass(frozen=True)
class ParcelSync:
    db: Database
    clock: Clock
    courier: Courier

    async def hint(self, tracking: str) -> None:
        await self.db.write(parcel_records.hint, tracking)

    async def followed(self) -> list[Due]:
        return await self.db.read(parcel_records.due, self.courier, self.clock(), None, early=True)

    async def round(self) -> AsyncIterator[Due]:
        """Those that are due, asked for a few at a time so that new hints go first."""
        for _ in range(_BATCHES_IN_A_ROUND):
            batch = await self.db.read(parcel_records.due, self.courier, self.clock(), _BATCH)
            if not batch:
                return
            for due in batch:
                yield due

    async def read(self, due: Due) -> bool:
        """False if this one parcel can't be read. Trouble with them all raises `StoreError`."""
        await periodic.wait_for_slot(self.db, "courier request", SECONDS_BETWEEN_READS)
        if wait := await self.rest_left():
            raise TooManyRequests(self.courier.name, wait)
        try:
            reading = await self.courier.read(due.tracking)
        except TooManyRequests as refusal:
            until = self.clock() + max(refusal.wait, _REST)
            await self.db.write(settings.put, _RESTS_UNTIL, cairo.iso(until))
            raise
        except StoreError as error:
            # To the back of the line, in case it is this parcel that the courier chokes on.
            await self.db.write(parcel_records.put_off, due, self.clock())
            if not isinstance(error, UnreadableRecord):
                raise
            log.warning("The parcel of order %s can't be read: %s", due.order_key, error)
            return False
        await self.db.write(parcel_records.take, self.courier, due, reading, self.clock())
        return True

    async def rest_left(self) -> timedelta:
        """Of the time for which the courier asked to be left alone."""
        until, now = await self.db.read(settings.get_time, _RESTS_UNTIL), self.clock()
        return max((until or now) - now, timedelta())
