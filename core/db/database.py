"""Transactions as plain functions, each run whole on a thread with a connection from the pool."""

import asyncio
import secrets
import time
from collections import defaultdict
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection, delete, insert
from sqlalchemy.exc import DBAPIError

from core.db import drivers
from core.db.drivers import DatabaseUnavailable as DatabaseUnavailable
from core.db.drivers import WriteRefused as WriteRefused
from core.db.tables.store import settings
from core.db.threads import Threads

P = ParamSpec("P")
T = TypeVar("T")

_SQLITE_READERS = 3
_PROMPT_SECONDS = 4
_SECONDS_BETWEEN_PROBES = 1
_ROOM_FOR_TURNS = 2**20  # bytes


class Database:
    def __init__(
        self, url: str, *, stall_seconds: float = 30, answer_seconds: float | None = None
    ) -> None:
        """A PostgreSQL transaction left idle for `stall_seconds` loses its locks.

        A server that takes over `answer_seconds` to answer counts as gone.
        """
        # For a child process, whose connections must be as impatient as these.
        self.opener = partial(
            Database, url, stall_seconds=stall_seconds, answer_seconds=answer_seconds
        )
        self.engine = drivers.engine(url, answer_seconds)
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        self._begin = drivers.begin(self.engine, stall_seconds)
        if self.is_sqlite:  # it takes one writer at a time, and keeps no queue of them
            self._readers = Threads(_SQLITE_READERS, "db-read")
            self._writers = Threads(1, "db-write")
        else:
            self._readers = self._writers = Threads(drivers.CONNECTIONS, "db")
        self._listeners: defaultdict[str, list[Callable[[], None]]] = defaultdict(list)
        self._refusal: str | None = None
        self._probed_at = 0.0

    async def read(
        self, query: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        reading = self._readers.submit(lambda: self._run(lambda tx: query(tx, *args, **kwargs)))
        return await asyncio.wrap_future(reading)

    async def write(
        self, change: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Commit all of `change` or none of it. It may run again, so it changes only `tx`."""
        topics = set[str]()

        def transaction(tx: Connection) -> T:
            tx.info["topics"] = topics
            tx.exec_driver_sql(self._begin)
            return change(tx, *args, **kwargs)

        writing = self._writers.submit(lambda: self._run(transaction))
        written = asyncio.wrap_future(writing)
        try:
            result = await asyncio.shield(written)
        except asyncio.CancelledError:
            if not writing.cancel():  # it has begun, and the caller's next must not overtake it
                await asyncio.wait([written])
            raise
        except WriteRefused as refusal:
            if change is not try_writing:  # or the doctor's finding could never be sent
                self._refusal = str(refusal)
            raise
        for topic in topics:
            for listener in self._listeners[topic]:
                listener()
        return result

    async def check_room(self) -> None:
        """After a refusal, raise until a large write goes in. A full disk lets small ones pass."""
        if not self._refusal:
            return
        if time.monotonic() - self._probed_at < _SECONDS_BETWEEN_PROBES:
            raise WriteRefused(self._refusal)
        self._probed_at = time.monotonic()
        self.engine.dispose()  # a connection stays read-only after its database is mended
        await self.write(try_writing)
        self._refusal = None

    async def outwait(
        self, change: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Like `write`, but waits for a full or read-only database to be mended."""
        while True:
            try:
                await self.check_room()
                return await self.write(change, *args, **kwargs)
            except WriteRefused:
                await asyncio.sleep(_SECONDS_BETWEEN_PROBES)

    async def scrub(self) -> None:
        """After an erasure, empty SQLite's log, which still holds the pages as they were."""
        if self.is_sqlite:
            await self.read(lambda tx: tx.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").all())

    def listen(self, topic: str, listener: Callable[[], None]) -> None:
        """Call `listener` whenever this process commits a write that announced `topic`."""
        self._listeners[topic].append(listener)

    def close(self) -> None:
        for threads in (self._readers, self._writers):
            threads.close()
        self.engine.dispose()

    def _run(self, work: Callable[[Connection], T], retries: int = 2) -> T:
        """Runs `work` again where that is safe, and tells an outage from a fault of our own."""
        connected = committing = False
        try:
            with self.engine.begin() as tx:
                connected = True
                result = work(tx)
                committing = True
            return result
        except DBAPIError as error:
            if (
                retries
                and not committing
                and drivers.may_pass_next_time(error, connected=connected)
            ):
                time.sleep(0.05)
                return self._run(work, retries - 1)
            if not (outage := drivers.as_outage(error)):
                raise
            raise outage from error


async def promptly(call: Coroutine[Any, Any, T]) -> T:
    """For those who must answer a request. A write that is given up on may still land."""
    calling = asyncio.create_task(call)
    try:
        return await asyncio.wait_for(asyncio.shield(calling), _PROMPT_SECONDS)
    except TimeoutError:
        raise DatabaseUnavailable(f"no answer in {_PROMPT_SECONDS} seconds") from None
    finally:
        calling.cancel()


def ping(tx: Connection) -> None:
    tx.exec_driver_sql("SELECT 1")


def try_writing(tx: Connection) -> None:
    """Random, so that it can't be compressed. It leaves nothing behind."""
    name = secrets.token_hex()
    tx.execute(insert(settings), {"name": name, "value": secrets.token_hex(_ROOM_FOR_TURNS // 2)})
    tx.execute(delete(settings).filter_by(name=name))


def announce(tx: Connection, topic: str) -> None:
    tx.info["topics"].add(topic)
