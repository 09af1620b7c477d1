"""What a row of the outbox asks of a platform: one request for each part, in order."""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from core.db.database import Database
from core.egypt.cairo import Clock
from core.egypt.direction import in_reading_order
from core.mailbox import files, outbox, window
from core.mailbox.channel import Channel, Undeliverable
from core.mailbox.fetching import Fetcher
from core.mailbox.messages import Outgoing, Sent
from core.mailbox.outbox import Delete, FetchFile, Mark, Pending, Rewrite, Unmark, Upload, Withdraw

log = logging.getLogger(__name__)

_MOST_PHOTO_FAILURES = 2

Request = Callable[[], Awaitable[Sent | None]]


@dataclass(frozen=True)
class Requests:
    db: Database
    clock: Clock
    channel: Channel[Any]
    fetcher: Fetcher
    pending: Pending

    async def for_body(self) -> list[Request]:
        channel, address, here = self.channel, self.pending.address, self.pending.conversation_id
        match self.pending.body:
            case Outgoing(photo=str(key)) as message:
                first, *rest = self._parts(message)
                in_trouble = (
                    self.pending.unconfirmed or self.pending.failures >= _MOST_PHOTO_FAILURES
                )
                if rest or in_trouble:
                    return [first, *rest]
                return [partial(self._photo, key, _readable(message).text, otherwise=first)]
            case Outgoing() as message:  # a knock is needless if she has written meanwhile
                return [] if message == window.KNOCK else self._parts(message)
            case Rewrite() if not channel.can_rewrite:
                return []
            case Rewrite(message):
                shown = await self.db.read(outbox.sent_as, here, message.card)
                return [
                    partial(channel.rewrite, address, each, _readable(message)) for each in shown
                ]
            case Mark(message_id, delivered):
                return [partial(channel.mark, address, message_id, delivered=delivered)]
            case Unmark(message_id, delivered):
                return [partial(channel.unmark, address, message_id, delivered=delivered)]
            case Upload(file_id):
                file = await self.db.read(files.load, file_id)
                if file is None:
                    raise Undeliverable("the file has been erased")
                return [partial(channel.upload, address, file)]
            case FetchFile() as wanted:
                stored = await self.db.read(files.load, wanted.file_id) if wanted.file_id else None
                fetched = stored or await self.fetcher.get(wanted, self.pending.failures)
                if isinstance(fetched, Outgoing):
                    return self._parts(fetched)
                return [partial(channel.upload, address, fetched)]
            case Delete(message_ids):
                return [partial(channel.delete, address, each) for each in message_ids]
            case Withdraw(row_ids):
                await self.db.write(outbox.call_off, row_ids, self.clock())
                sent = await self.db.read(outbox.sent_by, row_ids)
                return [partial(channel.delete, address, each) for each in sent]
        raise Undeliverable(f"nothing sends a {self.pending.body.tag}")

    async def _photo(self, key: str, caption: str, otherwise: Request) -> Sent | None:
        """It is loaded only now, so that a crowd waiting for the platform's pace holds none."""
        if file := await self.db.read(files.product_photo, key, caption):
            try:
                return await self.channel.upload(self.pending.address, file)
            except Undeliverable as error:
                log.warning("A caption goes without its photo: %s", error)
        return await otherwise()

    def _parts(self, message: Outgoing) -> list[Request]:
        try:
            parts = self.channel.split(_readable(message))
        except Exception as error:  # or this message would block the chat for ever
            log.exception("A message can't be formatted")
            raise Undeliverable(type(error).__name__) from error
        return [partial(self.channel.send, self.pending.address, part) for part in parts]


def _readable(message: Outgoing) -> Outgoing:
    quotes = (replace(quote, text=in_reading_order(quote.text)) for quote in message.quotes)
    return replace(message, text=in_reading_order(message.text), quotes=tuple(quotes))
