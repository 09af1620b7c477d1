"""Fetching the photos that a store gives as addresses, once for all its customers."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass, field

from core.apart.room import Room, TooHeavy
from core.db.database import Database, DatabaseUnavailable
from core.egypt.cairo import Clock
from core.mailbox.channel import DownloadFailed
from core.store.catalogue.photos import keep_fetched, to_fetch
from core.turn import photos

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 3
_MOST_WAITING = 100


@dataclass(frozen=True)
class PhotoFetcher:
    db: Database
    clock: Clock
    room: Room
    download: Callable[[str], Awaitable[bytes]]
    _running: dict[str, asyncio.Task[None]] = field(default_factory=dict)
    # A file is held whole in memory while it waits for the room.
    _slots: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(3))

    async def fetch(self, addresses: Collection[str]) -> None:
        """Waits only briefly. A slow photo goes on arriving, for whoever asks next."""
        running = self._running
        wanted = await self.db.read(to_fetch, addresses, self.clock())
        for address in addresses:
            if address in wanted and address not in running and len(running) < _MOST_WAITING:
                running[address] = asyncio.create_task(self._keep(address))
        if tasks := [running[address] for address in wanted if address in running]:
            await asyncio.wait(tasks, timeout=PATIENCE_SECONDS)

    async def close(self) -> None:
        tasks = list(self._running.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _keep(self, address: str) -> None:
        try:
            async with self._slots:
                # Another turn or process may have stored it meanwhile.
                if await self.db.read(to_fetch, [address], self.clock()):
                    jpeg = await self._jpeg(address)
                    await self.db.write(keep_fetched, address, jpeg, self.clock())
        except DatabaseUnavailable:
            log.warning("A product's photo was not stored, since the database is unavailable")
        finally:
            del self._running[address]

    async def _jpeg(self, address: str) -> bytes | None:
        try:
            data = await self.download(address)
            return await self.room.run(
                photos.as_small_jpeg, data, megabytes=photos.MEGABYTES, seconds=photos.SECONDS
            )
        except (DownloadFailed, photos.Unusable, TooHeavy) as error:
            log.warning("A product's photo is of no use: %s", error)
            return None
