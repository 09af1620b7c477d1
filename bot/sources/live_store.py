"""Following WooCommerce or Shopify."""

import asyncio
import logging
from datetime import datetime

from sqlalchemy import Connection

from bot.wiring import Program
from core.context import Desk
from core.store.sync import not_understood, stale
from core.store.sync.live_sync import Sync
from core.support import store_statuses, support_channel
from core.wording import sources as words

log = logging.getLogger(__name__)

_MOST_NAMED = 20
_NOT_UNDERSTOOD: dict[not_understood.Puzzle, str] = {
    "courier state": words.UNKNOWN_COURIER_STATES,
    "unreadable record": words.UNREADABLE_RECORDS,
}


async def catch_up(program: Program, sync: Sync) -> None:
    await sync.catch_up()
    await sync.refresh_stale()
    await sync.db.write(_tell_what_was_not_understood, program.desk, sync.clock())
    if program.settings.public_url:
        await sync.store.subscribe(program.settings.public_url)


async def follow_webhooks(sync: Sync) -> None:
    marked = asyncio.Event()
    sync.db.listen(stale.TOPIC, marked.set)
    while True:
        await marked.wait()
        marked.clear()
        try:
            await sync.refresh_stale()
        except Exception:  # they stay named, for the next catch-up
            log.exception("What the store's webhooks named could not be read")


def _tell_what_was_not_understood(tx: Connection, desk: Desk, now: datetime) -> None:
    store_statuses.ask(tx, desk, now)
    for kind, text in _NOT_UNDERSTOOD.items():
        if names := not_understood.take_untold(tx, kind):
            shown = "، ".join(names[:_MOST_NAMED]) + "…" * (len(names) > _MOST_NAMED)
            support_channel.alert(tx, desk, text.format(names=shown), now)
