"""The HTTP server and the engine, from start to a clean stop."""

import asyncio
import errno
import hmac
import os
import signal
import threading
from collections.abc import AsyncIterator, Coroutine, Iterable
from contextlib import asynccontextmanager
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from bot.errors import UserError
from bot.settings import reveal
from bot.wiring import Program
from core import telemetry
from core.db.database import DatabaseUnavailable, WriteRefused, ping, promptly
from core.mailbox import backlog

_SECONDS_TO_STOP = 24  # hosts kill after 30


def stop_signal() -> asyncio.Event:
    """Set by SIGTERM or SIGINT, however often they come."""
    stop, loop = asyncio.Event(), asyncio.get_running_loop()

    def on_signal(*_: object) -> None:
        for each in (signal.SIGTERM, signal.SIGINT):
            signal.signal(each, signal.SIG_IGN)
        loop.call_soon_threadsafe(stop.set)
        # A hung database must not hold the exit up. Leases hand its work on.
        last_resort = threading.Timer(_SECONDS_TO_STOP, os._exit, [0])
        last_resort.daemon = True
        last_resort.start()

    for each in (signal.SIGTERM, signal.SIGINT):
        signal.signal(each, on_signal)
    return stop


@asynccontextmanager
async def listening(app: web.Application, host: str, port: int) -> AsyncIterator[int]:
    """Yields the port, which the system chooses when `port` is 0."""
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port, backlog=1024).start()
        except OSError as error:
            cause = "it is in use" if error.errno == errno.EADDRINUSE else error.strerror
            raise UserError(
                f"Can't listen on {host}:{port}: {cause}. Choose another PORT."
            ) from None
        yield runner.addresses[0][1]
    finally:
        await runner.cleanup()


@asynccontextmanager
async def in_background(jobs: Iterable[Coroutine[Any, Any, None]]) -> AsyncIterator[None]:
    """Runs the jobs while the block does. One that fails ends the block, so none dies unseen."""
    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(job) for job in jobs]
            yield
            for task in tasks:
                task.cancel()
    except* UserError as errors:
        raise errors.exceptions[0] from None


async def refuse_all(host: str, port: int, seconds: float) -> None:
    """A host kills a process that doesn't listen, and a platform sends again after a 503."""

    async def refuse(_: web.Request) -> web.Response:
        raise WriteRefused

    app = web.Application(middlewares=[unavailable_without_database])
    app.router.add_route("*", "/{path:.*}", refuse)
    async with listening(app, host, port):
        await asyncio.sleep(seconds)


@web.middleware
async def unavailable_without_database(
    request: web.Request, handler: Handler
) -> web.StreamResponse:
    try:
        return await handler(request)
    except DatabaseUnavailable as error:
        # The cause is for the log alone, since it can name the database's host.
        state = "full or read-only" if isinstance(error, WriteRefused) else "unavailable"
        return web.Response(status=503, text=f"The database is {state}.\n")


def operations_routes(program: Program) -> list[web.RouteDef]:
    token = reveal(program.settings.hader_metrics_token)

    async def healthz(_: web.Request) -> web.Response:
        async def check() -> None:
            await program.db.check_room()
            await program.db.read(ping)

        await promptly(check())
        return web.Response(text="ok\n")

    async def metrics(request: web.Request) -> web.Response:
        given = request.headers.get("Authorization", "").encode(errors="replace")
        if not hmac.compare_digest(given, f"Bearer {token}".encode()):
            raise web.HTTPUnauthorized(headers={"WWW-Authenticate": "Bearer"})
        try:
            ages = await promptly(program.db.read(backlog.ages, program.engine.clock()))
        except DatabaseUnavailable:
            ages = dict.fromkeys(("inbox", "outbox"), float("nan"))
        for queue in ("inbox", "outbox"):
            telemetry.queue_age.labels(queue).set(ages.get(queue, 0))
        body = generate_latest(telemetry.registry)
        return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE_LATEST})

    return [web.get("/healthz", healthz), *([web.get("/metrics", metrics)] if token else [])]
