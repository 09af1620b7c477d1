"""Work that one process, whichever is first, does every so often."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from sqlalchemy import Connection, update

from core.db.database import Database, DatabaseUnavailable
from core.db.sql import DatabaseTime, upsert
from core.db.tables.desk import periodic_jobs

log = logging.getLogger(__name__)

_LEASE_SECONDS = 30


async def every(
    db: Database, name: str, seconds: float, job: Callable[[], Awaitable[None]]
) -> None:
    """Until cancelled. A job must be safe to repeat, since a process can die in the middle."""
    while True:
        try:
            if await db.write(_claim, name, _LEASE_SECONDS):
                await _hold_while(db, name, job())
                await db.write(_put_off, name, seconds)
        except DatabaseUnavailable:
            log.warning("The job %s waits for the database", name)
        await asyncio.sleep(min(seconds, _LEASE_SECONDS))


async def wait_for_slot(db: Database, name: str, seconds: float) -> None:
    """Returns to one caller in every so many seconds, whichever process it is in."""
    while not await db.write(_claim, name, seconds):  # noqa: ASYNC110 (another process frees it)
        await asyncio.sleep(seconds / 5)


async def _hold_while(db: Database, name: str, job: Awaitable[None]) -> None:
    running = asyncio.ensure_future(job)
    try:
        while not (await asyncio.wait([running], timeout=_LEASE_SECONDS / 3))[0]:
            await db.write(_put_off, name, _LEASE_SECONDS)
    finally:
        running.cancel()
    if error := running.exception():
        log.error("The job %s failed", name, exc_info=error)


def _claim(tx: Connection, name: str, seconds: float) -> bool:
    tx.execute(upsert(tx, periodic_jobs).on_conflict_do_nothing(), {"name": name, "free_at": 0})
    free = (
        update(periodic_jobs).filter_by(name=name).where(periodic_jobs.c.free_at <= DatabaseTime())
    )
    return bool(tx.execute(free.values(free_at=DatabaseTime() + seconds)).rowcount)


def _put_off(tx: Connection, name: str, seconds: float) -> None:
    tx.execute(update(periodic_jobs).filter_by(name=name).values(free_at=DatabaseTime() + seconds))
