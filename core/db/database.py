"""Transactions as plain functions, each run whole on a thread with a connection from the pool."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import DBAPIError, InterfaceError, OperationalError

P = ParamSpec("P")
T = TypeVar("T")

_CONNECTIONS = 7  # two processes and a migration fit a plan of 20
_SQLITE_READERS = 3
_DEADLOCK = "40P01"
# Drivers call these operational, but they are one statement's fault, and waiting won't mend them.
_FAULTY = ("SQLITE_ERROR", "54")  # PostgreSQL's class 54 is "program limit exceeded"


class DatabaseUnavailable(Exception):
    """The database is down or out of reach. A write that was committing may have landed."""


class Database:
    def __init__(self, url: str, *, stall_seconds: float = 30) -> None:
        """A PostgreSQL transaction left idle for `stall_seconds` loses its locks."""
        self.engine = _engine(url, stall_seconds)
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        if self.is_sqlite:  # it takes one writer at a time, and keeps no queue of them
            self._reading = self.engine
            self._readers = ThreadPoolExecutor(_SQLITE_READERS, "db-read")
            self._writers = ThreadPoolExecutor(1, "db-write")
        else:  # a read is spared the round trips of BEGIN and COMMIT
            self._reading = self.engine.execution_options(isolation_level="AUTOCOMMIT")
            self._readers = self._writers = ThreadPoolExecutor(_CONNECTIONS, "db")
        self._listeners: defaultdict[str, list[Callable[[], None]]] = defaultdict(list)

    async def read(
        self, query: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        reading = self._readers.submit(_run, self._reading, lambda tx: query(tx, *args, **kwargs))
        return await asyncio.wrap_future(reading)

    async def write(
        self, change: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Commit all of `change` or none of it. It may run again, so it changes only `tx`."""
        topics = set[str]()

        def transaction(tx: Connection) -> T:
            tx.info["topics"] = topics
            if self.is_sqlite:  # its driver would take the lock only at the first change
                tx.exec_driver_sql("BEGIN IMMEDIATE")
            return change(tx, *args, **kwargs)

        writing = self._writers.submit(_run, self.engine, transaction)
        written = asyncio.wrap_future(writing)
        try:
            result = await asyncio.shield(written)
        except asyncio.CancelledError:
            if not writing.cancel():  # it has begun, and the caller's next must not overtake it
                await asyncio.wait([written])
            raise
        for topic in topics:
            for listener in self._listeners[topic]:
                listener()
        return result

    async def scrub(self) -> None:
        """After an erasure, empty SQLite's log, which still holds the pages as they were."""
        if self.is_sqlite:
            await self.read(lambda tx: tx.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").all())

    def listen(self, topic: str, listener: Callable[[], None]) -> None:
        """Call `listener` whenever this process commits a write that announced `topic`."""
        self._listeners[topic].append(listener)

    def close(self) -> None:
        for threads in (self._readers, self._writers):
            threads.shutdown(cancel_futures=True)
        self.engine.dispose()


def ping(tx: Connection) -> None:
    tx.exec_driver_sql("SELECT 1")


def announce(tx: Connection, topic: str) -> None:
    tx.info["topics"].add(topic)


def _engine(address: str, stall_seconds: float) -> Engine:
    url = make_url(address)
    if url.get_backend_name() == "sqlite":
        connect_args = {"timeout": 15}
        setup = "PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON"
    else:
        url = url.set(drivername="postgresql+psycopg")  # hosts say postgres://
        connect_args = {"connect_timeout": 5, "tcp_user_timeout": 10_000, "keepalives_idle": 10}
        # Compiling the report's queries just in time takes longer than running them.
        stall = round(stall_seconds * 1000)
        setup = f"SET idle_in_transaction_session_timeout = {stall}; SET jit = off"
    engine = create_engine(
        url, connect_args=connect_args, pool_size=_CONNECTIONS, max_overflow=0, hide_parameters=True
    )

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: Any) -> None:
        for statement in setup.split(";"):
            connection.execute(statement)
        connection.commit()

    return engine


def _run(engine: Engine, work: Callable[[Connection], T], retries: int = 2) -> T:
    """Runs `work` again where that is safe, and tells an outage from a fault of our own."""
    connected = committing = False
    try:
        with engine.begin() as tx:
            connected = True
            result = work(tx)
            committing = True
        return result
    except DBAPIError as error:
        code = getattr(error.orig, "sqlstate", None) or getattr(error.orig, "sqlite_errorname", "")
        # When two processes open a new file at once, SQLite refuses one without waiting.
        collided = code == _DEADLOCK or (code == "SQLITE_BUSY" and not connected)
        if retries and not committing and (error.connection_invalidated or collided):
            time.sleep(0.05)
            return _run(engine, work, retries - 1)
        operational = isinstance(error, OperationalError | InterfaceError)
        if error.connection_invalidated or (operational and not str(code).startswith(_FAULTY)):
            raise DatabaseUnavailable(str(error.orig).partition("\n")[0]) from error
        raise
