"""The jobs that keep each source current while serving, and tell staff when one fails."""

import logging
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from bot.sources import courier, linked_sheet, live_store
from bot.wiring import Program
from core.db import periodic
from core.store.sync.live import StoreError
from core.support import support_channel
from core.wording import sources as words

log = logging.getLogger(__name__)

SECONDS_BETWEEN_PULLS = 180

# Pulls from one source, and returns what staff should be told about its data, if anything.
_Pull = Callable[[], Awaitable[support_channel.Alert | None]]


def keeping_current(program: Program) -> list[Coroutine[Any, Any, None]]:
    jobs = []
    if sync := program.sync:
        jobs += [
            _pulling(
                program,
                sync.store.name,
                words.LIVE_STORE,
                lambda: live_store.catch_up(program, sync),
            ),
            live_store.follow_webhooks(sync),
        ]
    if sheet := program.sheet:
        jobs.append(
            _pulling(
                program,
                linked_sheet.NAME,
                words.LINKED_SHEET,
                lambda: linked_sheet.pull(program, sheet),
            )
        )
    if program.parcels:
        jobs.append(courier.follow(program, program.parcels))
    return jobs


async def _pulling(program: Program, source: str, label: str, pull: _Pull) -> None:
    async def pull_and_tell() -> None:
        try:
            trouble = await pull()
        except StoreError as error:
            log.warning("%s can't be read: %s", source, error)
            trouble = support_channel.Alert("failed", words.SOURCE_FAILED.format(source=label))
        desk, now = program.desk, program.engine.clock()
        await program.db.write(support_channel.alert_on_change, desk, source, trouble, now)

    await periodic.every(program.db, source, SECONDS_BETWEEN_PULLS, pull_and_tell)
