"""What differs between SQLite and PostgreSQL: how to connect, and what their errors mean."""

from typing import Any

from sqlalchemy import URL, Engine, create_engine, event, make_url
from sqlalchemy.exc import DBAPIError, InterfaceError, OperationalError

CONNECTIONS = 7  # two processes and a migration fit a plan of 20

_DEADLOCK = "40P01"
# Drivers call these operational, but they are one statement's fault, and waiting won't mend them.
_FAULTY = ("SQLITE_ERROR", "54")  # PostgreSQL's class 54 is "program limit exceeded"
_FULL = ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "53100")  # the second is a disk's quota
# Some hosts take the right to write away from a database that has outgrown its plan.
_READ_ONLY = ("SQLITE_READONLY", "25006", "42501")


class DatabaseUnavailable(Exception):
    """The database is down or out of reach. A write that was committing may have landed."""


class WriteRefused(DatabaseUnavailable):
    """The database is full or read-only. Nothing was written, so the write can be made again."""


def engine(address: str, answer_seconds: float | None) -> Engine:
    """Its connections start no transaction by themselves, which spares a read two round trips."""
    url = make_url(address)
    if url.get_backend_name() == "sqlite":
        setup = "PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON"
        return _engine(url, setup, timeout=15)
    made = _engine(
        url.set(drivername="postgresql+psycopg"),  # hosts say postgres://
        "SET jit = off",  # compiling the report's queries takes longer than running them
        connect_timeout=5,
        tcp_user_timeout=10_000,
        keepalives_idle=10,
        prepare_threshold=None,  # a pooler may run each transaction on another connection
    )
    if answer_seconds:
        _hang_up_on_silence(made, answer_seconds)
    return made


def begin(engine: Engine, stall_seconds: float) -> str:
    """The statement that starts a write."""
    if engine.dialect.name == "sqlite":
        return "BEGIN IMMEDIATE"  # or it would take the lock only at the first change
    return f"BEGIN; SET LOCAL idle_in_transaction_session_timeout = {round(stall_seconds * 1000)}"


def may_pass_next_time(error: DBAPIError, *, connected: bool) -> bool:
    # When two processes open a new file at once, SQLite refuses one without waiting.
    collided = _code(error) == _DEADLOCK or (_code(error) == "SQLITE_BUSY" and not connected)
    return collided or error.connection_invalidated


def as_outage(error: DBAPIError) -> DatabaseUnavailable | None:
    """None for a fault of our own."""
    code, cause = _code(error), str(error.orig).partition("\n")[0]
    if code.startswith(_FULL):
        return WriteRefused(f"it is full ({cause})")
    if code.startswith(_READ_ONLY):
        return WriteRefused(f"it is read-only ({cause})")
    operational = isinstance(error, OperationalError | InterfaceError)
    if error.connection_invalidated or (operational and not code.startswith(_FAULTY)):
        return DatabaseUnavailable(cause)
    return None


def _code(error: DBAPIError) -> str:
    return str(getattr(error.orig, "sqlstate", None) or getattr(error.orig, "sqlite_errorname", ""))


def _engine(url: URL, setup: str, **connect_args: object) -> Engine:
    made = create_engine(
        url,
        connect_args=connect_args,
        isolation_level="AUTOCOMMIT",
        pool_size=CONNECTIONS,
        max_overflow=0,
        hide_parameters=True,
    )

    @event.listens_for(made, "connect")
    def configure(connection: Any, _: Any) -> None:
        for statement in setup.split(";"):
            connection.execute(statement)

    return made


def _hang_up_on_silence(made: Engine, seconds: float) -> None:
    """A proxy can keep a connection open after the server behind it has gone.

    TCP then finds nothing wrong, and the server's own timeouts can't reach us.
    """
    import psycopg  # a process on SQLite is spared its memory

    class Impatient(psycopg.Connection[Any]):
        def wait(self, gen: Any, interval: float = 0.1, timeout: float | None = None) -> Any:
            try:
                return super().wait(gen, interval, timeout or seconds)
            except psycopg.OperationalError:
                if self.info.transaction_status == psycopg.pq.TransactionStatus.ACTIVE:
                    self.close()  # the pool then replaces all its connections
                raise

    event.listen(made, "do_connect", lambda _, __, args, named: Impatient.connect(*args, **named))
