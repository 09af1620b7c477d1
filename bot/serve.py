"""`hader serve`: every configured channel and the worker, in one process."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any

from aiohttp import web

from bot import collector, doctor, logs, server
from bot.errors import UserError
from bot.settings import Settings
from bot.sources import schedule
from bot.wiring import Program, wire
from core.db import periodic
from core.privacy import retention

log = logging.getLogger(__name__)

_NO_TOKEN = "Neither TELEGRAM_BOT_TOKEN nor SLACK_BOT_TOKEN is set"
_LEVELS = {"ok": logging.INFO, "warning": logging.WARNING, "failed": logging.ERROR}


async def serve(settings: Settings, *, sample: bool, sample_phone: str | None) -> None:
    if problems := settings.half_configured():
        raise UserError("\n".join(problem.english for problem in problems))
    if not settings.has_chat and not settings.is_public:
        from bot import playground  # its memory would be wasted on a real store

        print(f"{_NO_TOKEN}, so here is the playground instead.")
        await playground.run(settings)
        return

    stop = server.stop_signal()
    logs.configure(settings.secrets(), structured=True)
    if not settings.has_chat:
        log.warning("%s, so only /healthz is served. Set one and restart.", _NO_TOKEN)
    async with wire(settings, sample=sample, sample_phone=sample_phone) as program:
        collector.calm()
        await run(program, stop)
    log.info("Stopped")


async def run(program: Program, stop: asyncio.Event) -> None:
    settings, engine = program.settings, program.engine
    app = web.Application()
    app.add_routes(server.operations_routes(program))
    for platform in program.platforms:
        app.add_routes(platform.routes(engine.accept))
    if program.store and program.sync:
        app.add_routes(program.store.routes(program.sync.mark_stale))

    async with server.in_background([engine.run()]):
        async with server.listening(app, settings.host, settings.port) as port:
            log.info("Listening on %s:%d", settings.host, port)
            intake = [platform.listen(engine.accept) for platform in program.platforms]
            async with server.in_background([*intake, *_background_jobs(program)]):
                await stop.wait()
        log.info("Intake has stopped; finishing the work in hand")
        await engine.wind_down()


def _background_jobs(program: Program) -> list[Coroutine[Any, Any, None]]:
    db, clock = program.db, program.engine.clock

    async def sweep() -> None:
        await retention.sweep(db, clock(), program.settings.hader_retention_days)

    retaining = periodic.every(db, "retention", 3600, sweep)
    return [_log_findings(program), retaining, *schedule.keeping_current(program)]


async def _log_findings(program: Program) -> None:
    """A host has no shell in which to run `hader doctor`."""
    await asyncio.sleep(1)  # the webhook is being registered
    try:
        for finding in await doctor.examine(program.settings, program.db, test_call=False):
            log.log(_LEVELS[finding.status], "%s", finding)
    except Exception:
        log.exception("The set-up could not be checked")
