"""Connecting to SQLite or PostgreSQL, and telling an outage from a fault."""

import time
from collections.abc import Callable
from enum import Enum, auto
from typing import Any, TypeVar

from sqlalchemy import Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import DBAPIError, InterfaceError, OperationalError

T = TypeVar("T")

_DEADLOCK, _LOCK_TIMEOUT = "40P01", "55P03"
# Drivers call these operational, but they are one statement's fault, and waiting won't mend them.
_FAULTY = ("SQLITE_ERROR", "54")  # PostgreSQL's class 54 is "program limit exceeded"


class DatabaseUnavailable(Exception):
    """The database is down or out of reach. A write that was committing may have landed."""


class Locked(Exception):
    """Another transaction holds something that the write needs. Nothing was written."""


class Mode(Enum):
    READ = auto()
    WRITE = auto()  # may raise `Locked`, except on SQLite, which has one lock for everything
    WRITE_AFTER_LOCKS = auto()


def create(address: str, connections: int, stall_seconds: float) -> Engine:
    """Its drivers begin no transaction by themselves, so a read costs only its own queries."""
    url = make_url(address)
    if url.get_backend_name() == "sqlite":
        setup = [
            "PRAGMA journal_mode = WAL",
            "PRAGMA foreign_keys = ON",
            "PRAGMA secure_delete = ON",
        ]
        connect_args: dict[str, Any] = {"isolation_level": None, "timeout": 15}
    else:
        from core.db.cursor import Cursor  # with it comes psycopg, which SQLite has no use for

        url = url.set(drivername="postgresql+psycopg")  # hosts say postgres://
        setup = [
            f"SET idle_in_transaction_session_timeout = {round(stall_seconds * 1000)}",
            "SET jit = off",  # it takes longer to compile the report's queries than to run them
        ]
        timeouts = {"connect_timeout": 5, "tcp_user_timeout": 10_000, "keepalives_idle": 10}
        connect_args = {"autocommit": True, "cursor_factory": Cursor, **timeouts}
    engine = create_engine(
        url,
        connect_args=connect_args,
        pool_size=connections,
        max_overflow=0,
        pool_use_lifo=True,  # the latest connection has its statements prepared
        pool_reset_on_return=None,  # every use ends in a commit or a rollback of its own
        hide_parameters=True,
    )

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: Any) -> None:
        for statement in setup:
            connection.execute(statement)

    return engine


def run(engine: Engine, work: Callable[[Connection], T], mode: Mode, retries: int = 2) -> T:
    connected = committing = False
    try:
        with engine.begin() as tx:
            connected = True
            if mode != Mode.READ:
                tx.exec_driver_sql(_begin(tx, mode))
            result = work(tx)
            committing = True
        return result
    except DBAPIError as error:
        code = _code(error)
        if code == _LOCK_TIMEOUT and mode == Mode.WRITE:
            raise Locked from None
        # When two processes open a new file at once, SQLite refuses one without waiting.
        collided = code == _DEADLOCK or (code == "SQLITE_BUSY" and not connected)
        if retries and not committing and (error.connection_invalidated or collided):
            time.sleep(0.05)
            return run(engine, work, mode, retries - 1)
        operational = isinstance(error, OperationalError | InterfaceError)
        if error.connection_invalidated or (operational and not code.startswith(_FAULTY)):
            raise DatabaseUnavailable(str(error.orig).partition("\n")[0]) from error
        raise


def _begin(tx: Connection, mode: Mode) -> str:
    if tx.dialect.name == "sqlite":
        return "BEGIN IMMEDIATE"
    return "BEGIN; SET LOCAL lock_timeout = '10ms'" if mode == Mode.WRITE else "BEGIN"


def _code(error: DBAPIError) -> str:
    return getattr(error.orig, "sqlstate", None) or getattr(error.orig, "sqlite_errorname", "")
