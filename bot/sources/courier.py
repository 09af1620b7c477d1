"""Following parcels with the courier."""

import asyncio
import logging

from bot.wiring import Program
from core.db import periodic
from core.store.parcels import TooManyRequests
from core.store.sync.live import StoreError
from core.store.sync.parcel_sync import ParcelSync
from core.support import parcel_troubles, support_channel
from core.wording import sources as words

log = logging.getLogger(__name__)

SECONDS_BETWEEN_ROUNDS = 5  # a round asks the courier only about what is due
SECONDS_AFTER_FAILURE = 60


async def follow(program: Program, parcels: ParcelSync) -> None:
    name = parcels.courier.name
    await periodic.every(program.db, name, SECONDS_BETWEEN_ROUNDS, lambda: _round(program, parcels))


async def _round(program: Program, parcels: ParcelSync) -> None:
    if await parcels.rest_left():
        return
    name, trouble, answered = parcels.courier.name, None, False
    try:
        async for due in parcels.round():
            answered |= await parcels.read(due)
    except TooManyRequests as error:
        log.warning("%s", error)
    except StoreError as error:
        log.warning("%s can't be read: %s", name, error)
        trouble = support_channel.Alert("failed", words.SOURCE_FAILED.format(source=words.COURIER))
    db, desk, now = program.db, program.desk, parcels.clock()
    if trouble or answered:  # a round with nothing to ask doesn't show that a failure is over
        await db.write(support_channel.alert_on_change, desk, name, trouble, now)
    await db.write(parcel_troubles.tell_staff, desk, name, now)
    if trouble:
        await asyncio.sleep(SECONDS_AFTER_FAILURE)
