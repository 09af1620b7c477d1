"""What thousands of short-lived databases would each pay for, and one long-lived one pays once."""

import asyncio
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from sqlalchemy import create_engine, event

from adapters.stores import sample as sample_store
from core.db import migrate
from core.db.database import Database
from tests.world import MONDAY_AFTERNOON


class CompiledStatements:
    """SQLAlchemy files them under one engine's dialect, where the next engine finds none."""

    def __init__(self):
        self._compiled = {}

    def get(self, key):
        return self._compiled.get((key[0].name, key[1:]))

    def __setitem__(self, key, compiled):
        self._compiled[key[0].name, key[1:]] = compiled


_STATEMENTS = CompiledStatements()


def quick_engine(url, **options):
    engine = create_engine(url, execution_options={"compiled_cache": _STATEMENTS}, **options)

    @event.listens_for(engine, "connect")
    def never_wait_for_the_disk(connection, _):
        """Only a power cut could tell the difference."""
        if isinstance(connection, sqlite3.Connection):
            connection.execute("PRAGMA synchronous = OFF")

    return engine


class Templates:
    """Databases that are migrated once and then copied. With no `server`, they are SQLite's."""

    def __init__(self, folder):
        self._folder, self._urls = folder, {}

    def copy(self, server, target, *, sample):
        source = self.url(server, sample=sample)
        if server:
            server.copy_database(source, target)
        else:
            shutil.copy(*(url.removeprefix("sqlite:///") for url in (source, target)))

    def url(self, server, *, sample):
        if (server, sample) not in self._urls:
            url = server.new_database() if server else f"sqlite:///{self._folder}/{sample}.db"
            with ThreadPoolExecutor() as thread:  # this one may be running a loop already
                thread.submit(asyncio.run, _fill(url, sample)).result()
            self._urls[server, sample] = url
        return self._urls[server, sample]


async def _fill(url, sample):
    with closing(Database(url)) as db:
        await db.write(migrate.upgrade)
        if sample:
            await sample_store.load(db, MONDAY_AFTERNOON)
