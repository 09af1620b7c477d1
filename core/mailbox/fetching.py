"""Taking a customer's file from her platform to staff's, without storing it on the way."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from core.mailbox import files
from core.mailbox.channel import Channel, DownloadFailed, TooLarge, TryLater
from core.mailbox.messages import File, Outgoing
from core.mailbox.outbox import FetchFile
from core.wording.content import FILE_NOT_FETCHED, FILE_TOO_LARGE

MOST_FAILURES = 4  # of the download or the upload: the rest of the thread waits behind the file


@dataclass(frozen=True)
class Fetcher:
    channels: Mapping[str, Channel[Any]] = field(default_factory=dict)
    # A file is held whole in memory until it has been sent.
    slots: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(3))

    async def get(self, wanted: FetchFile, failures: int) -> File | Outgoing:
        """The file, or what to say in its place. It may raise `TryLater`."""
        file, most = wanted.attachment, files.MOST_FETCHED_BYTES
        name = file.name or "…"
        if failures >= MOST_FAILURES or wanted.channel not in self.channels:
            return Outgoing(FILE_NOT_FETCHED.format(name=name))
        try:
            data = await self.channels[wanted.channel].download(file, most)
        except TooLarge:
            return Outgoing(FILE_TOO_LARGE.format(name=name, most=most // 1024**2))
        except DownloadFailed as error:
            raise TryLater(str(error)) from None
        return File(file.kind, file.name, data)
