"""`hader serve`: every configured channel and the worker, in one process."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any

from aiohttp import web

from bot import chores, clients, collector, doctor, logs, server
from bot.errors import UserError
from bot.settings import Settings
from bot.sources import schedule
from bot.wiring import Program, prepare, wire
from core.apart import allocator
from core.db import periodic
from core.db.database import WriteRefused, promptly
from core.egypt.cairo import system_clock
from core.privacy import retention

log = logging.getLogger(__name__)

_NO_TOKEN = "None of TELEGRAM_BOT_TOKEN, WHATSAPP_TOKEN and SLACK_BOT_TOKEN is set"
_SECONDS_BETWEEN_TRIES = 5
_LEVELS = {"ok": logging.INFO, "warning": logging.WARNING, "failed": logging.ERROR}


async def serve(settings: Settings, *, sample: bool, sample_phone: str | None) -> None:
    if problems := settings.half_configured():
        raise UserError("\n".join(problem.english for problem in problems))
    if not settings.has_chat and not settings.is_public:
        from bot import playground  # its memory would be wasted on a real store

        print(f"{_NO_TOKEN}, so here is the playground instead.")
        await playground.run(settings)
        return

    allocator.be_frugal()
    stop = server.stop_signal()
    logs.configure(settings.secrets(), structured=True)
    if not settings.has_chat:
        log.warning("%s, so only /healthz is served. Set one and restart.", _NO_TOKEN)
    while not stop.is_set() and not await _prepare(settings, sample=sample):
        await server.refuse_all(settings.host, settings.port, _SECONDS_BETWEEN_TRIES)
    if not stop.is_set():
        async with wire(settings, sample=sample, sample_phone=sample_phone) as program:
            collector.calm()
            await run(program, stop)
    log.info("Stopped")


async def run(program: Program, stop: asyncio.Event) -> None:
    settings, engine, sync = program.settings, program.engine, program.sync
    app = web.Application(middlewares=[server.unavailable_without_database])
    app.add_routes(server.operations_routes(program))
    for platform in program.platforms:
        app.add_routes(platform.routes(lambda message: promptly(engine.accept(message))))
    if program.store and sync:
        app.add_routes(program.store.routes(lambda *named: promptly(sync.mark_stale(*named))))
    if program.courier and (parcels := program.parcels):
        app.add_routes(program.courier.routes(lambda tracking: promptly(parcels.hint(tracking))))

    async with server.in_background([engine.run()]):
        async with server.listening(app, settings.host, settings.port) as port:
            log.info("Listening on %s:%d", settings.host, port)
            intake = [platform.listen(engine.accept) for platform in program.platforms]
            async with server.in_background([*intake, *_background_jobs(program)]):
                await stop.wait()
        log.info("Intake has stopped; finishing the work in hand")
        await engine.wind_down()


async def _prepare(settings: Settings, *, sample: bool) -> bool:
    """False while the database is full or read-only, which a restart wouldn't mend.

    It has connections of its own, since a migration may take longer than a turn's are given.
    """
    async with clients.database(settings, sample=sample) as db:
        try:
            await prepare(db, system_clock(), sample=sample)
        except WriteRefused as refusal:
            log.error("Waiting for the database, since %s", refusal)
            return False
    return True


def _background_jobs(program: Program) -> list[Coroutine[Any, Any, None]]:
    db, clock = program.db, program.engine.clock

    async def sweep() -> None:
        await retention.sweep(db, clock(), program.settings.hader_retention_days)

    retaining = periodic.every(db, "retention", 3600, sweep)
    informing = chores.keep_the_owner_informed(program)
    return [_log_findings(program), retaining, informing, *schedule.keeping_current(program)]


async def _log_findings(program: Program) -> None:
    """A host has no shell in which to run `hader doctor`."""
    await asyncio.sleep(1)  # the webhook is being registered
    try:
        for finding in await doctor.examine(program.settings, program.db, test_call=False):
            log.log(_LEVELS[finding.status], "%s", finding)
    except Exception:
        log.exception("The set-up could not be checked")
