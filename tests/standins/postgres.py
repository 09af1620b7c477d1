"""A throwaway PostgreSQL server, which shares nothing with any cluster on the machine."""

import itertools
import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import psycopg
from psycopg import sql

HOST = "127.0.0.1"
PATIENCE_SECONDS = 60
UNPRIVILEGED_USER = "nobody"


def binaries() -> Path | None:
    """The folder of the server's programs. Client-only packages also ship `pg_config`."""
    return next((folder for folder in _candidates() if (folder / "initdb").exists()), None)


def _candidates():
    if initdb := shutil.which("initdb"):
        yield Path(initdb).resolve().parent
    if pg_config := shutil.which("pg_config"):
        answer = subprocess.run([pg_config, "--bindir"], capture_output=True, text=True)
        if answer.returncode == 0:
            yield Path(answer.stdout.strip())
    debian = Path("/usr/lib/postgresql").glob("[0-9]*/bin")
    yield from sorted(debian, key=lambda folder: float(folder.parent.name), reverse=True)


class Postgres:
    """`with Postgres() as server: server.new_database()`. Benchmarks want `fsync=True`."""

    def __init__(self, *, fsync=False):
        self._fsync = fsync
        self._binaries = binaries()
        self._numbers = itertools.count(1)
        self._process = None
        self._admin = None

    def __enter__(self):
        if not self._binaries:
            raise RuntimeError("PostgreSQL's binaries are not installed")
        with ExitStack() as cleanup:
            self.folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="pg-")))
            cleanup.callback(self.stop)
            self._owner = hand_over(self.folder)
            self._initialise()
            self.port = free_port()
            self.start()
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *_):
        self._cleanup.close()

    def new_database(self, source=None) -> str:
        """Empty, or a copy of `source`."""
        url = self._url(f"test_{next(self._numbers)}")
        self._create(url, source or self._url("template1"))
        return url

    def copy_database(self, source, target):
        self.drop_database(target)
        self._create(target, source)

    def drop_database(self, url):
        """Drop it even if connections to it are still open."""
        name = sql.Identifier(_database_name(url))
        self._admin.execute(sql.SQL("DROP DATABASE IF EXISTS {} WITH (FORCE)").format(name))

    def connections(self, url) -> int:
        query = """SELECT count(*) FROM pg_stat_activity
                   WHERE datname = %s AND backend_type = 'client backend'"""
        return self._admin.execute(query, [_database_name(url)]).fetchone()[0]

    def start(self):
        if self._process:
            return
        durable = "on" if self._fsync else "off"
        settings = {
            "listen_addresses": HOST,
            "port": self.port,
            "unix_socket_directories": "",
            "fsync": durable,
            "full_page_writes": durable,
            "max_connections": 200,
        }
        if not self._fsync:  # a copied database then isn't written to the log as well
            settings |= {"wal_level": "minimal", "max_wal_senders": 0}
        self._process = self._spawn("postgres", *(f"--{k}={v}" for k, v in settings.items()))
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not self._is_ready():
            if self._process.poll() is not None or time.monotonic() > deadline:
                self.stop()
                raise RuntimeError(f"PostgreSQL did not start:\n{self._log.read_text()}")
            time.sleep(0.01)
        # An explicit address, or PGHOSTADDR could send these commands to another server.
        self._admin = psycopg.connect(self._url("postgres"), hostaddr=HOST, autocommit=True)

    def stop(self):
        """Cut every connection and shut down, keeping the data."""
        if self._admin:
            self._admin.close()
        if self._process:
            self._process.send_signal(signal.SIGINT)  # PostgreSQL's "fast" shutdown.
            try:
                self._process.wait(PATIENCE_SECONDS)
            except subprocess.TimeoutExpired:
                self._process.send_signal(signal.SIGQUIT)  # "Immediate": it kills its children.
                self._process.wait()
        self._process = self._admin = None

    def restart(self):
        self.stop()
        self.start()

    @property
    def _data(self):
        return self.folder / "data"

    @property
    def _log(self):
        return self.folder / "log"

    def _url(self, database):
        return f"postgres://postgres@{HOST}:{self.port}/{database}"

    def _create(self, target, source):
        """Nothing may be connected to `source`."""
        names = (sql.Identifier(_database_name(url)) for url in (target, source))
        self._admin.execute(sql.SQL("CREATE DATABASE {} TEMPLATE {}").format(*names))

    def _initialise(self):
        options = ("--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-locale")
        with self._spawn("initdb", *options, "--no-sync") as initdb:
            if initdb.wait():
                raise RuntimeError(f"initdb failed:\n{self._log.read_text()}")

    def _spawn(self, program, *arguments):
        with self._log.open("ab") as log:
            return subprocess.Popen(
                [self._binaries / program, "-D", self._data, *arguments],
                cwd=self.folder,
                env={"PATH": os.defpath, "LC_ALL": "C"},  # No PG* variable may leak in.
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                **self._owner,
            )

    def _is_ready(self):
        # Asks the data folder, not the port, where another server might be the one to answer.
        with suppress(FileNotFoundError):
            return "ready" in (self._data / "postmaster.pid").read_text().split()
        return False


def make_read_only(url, is_read_only):
    with psycopg.connect(url, autocommit=True) as admin:
        admin.execute("SET default_transaction_read_only = off")
        name = admin.info.dbname
        admin.execute(f"ALTER DATABASE {name} SET default_transaction_read_only = {is_read_only}")
        if is_read_only:
            admin.execute(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
                " WHERE datname = current_database() AND pid <> pg_backend_pid()"
            )


def refuse_rows(url, *tables):
    """These tables, and no others, answer a new row as a full disk does."""
    with psycopg.connect(url, autocommit=True) as admin:
        admin.execute("DROP FUNCTION IF EXISTS no_room CASCADE")
        admin.execute(
            "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS"
            " $$ BEGIN RAISE disk_full USING MESSAGE = 'could not extend file'; END $$"
        )
        for table in tables:
            admin.execute(f"CREATE TRIGGER f BEFORE INSERT ON {table} EXECUTE FUNCTION no_room()")


def hand_over(folder):
    """PostgreSQL refuses to run as root. Return the `Popen` arguments for the folder's owner."""
    if os.geteuid() != 0:
        return {}
    user = pwd.getpwnam(UNPRIVILEGED_USER)
    os.chown(folder, user.pw_uid, user.pw_gid)
    return {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}


def free_port():
    with socket.create_server((HOST, 0)) as listener:
        return listener.getsockname()[1]


def _database_name(url):
    return psycopg.conninfo.conninfo_to_dict(url)["dbname"]
