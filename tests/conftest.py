import asyncio
import os
import shutil
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import settings

from adapters.pace import Pace
from adapters.stores import sample as sample_store
from bot import collector
from bot.settings import Settings
from core.apart.room import Room
from core.db import migrate
from core.db.database import Database
from tests.standins import postgres as postgres_server
from tests.world import MONDAY_AFTERNOON, World

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True, optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than the cores, since many tests wait on timers and other processes."""
    return (yield) + 1


def pytest_collection_finish():
    collector.calm()


def skip_without(what):
    """In CI, where everything is installed, a skip would hide a broken install."""
    if os.environ.get("HADER_TEST_EVERYTHING"):
        pytest.fail(f"{what} is not installed")
    pytest.skip(f"{what} is not installed")


@pytest.fixture(autouse=True)
def _no_real_settings(monkeypatch, tmp_path):
    """Neither the developer's variables nor their `.env` can reach a test or its processes."""
    for name in list(os.environ):
        if name.lower() in Settings.model_fields or name.startswith("ANTHROPIC_"):
            monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)
    # No test speaks TLS, and each new client would spend 50 ms loading the system's certificates.
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path))


@pytest.fixture(autouse=True)
def _no_children(monkeypatch, request):
    """A process for each import would add minutes. Tests marked `children` start real ones."""

    async def on_a_thread(_, job, *arguments, **__):
        return await asyncio.to_thread(job, *arguments)

    if not request.node.get_closest_marker("children"):
        monkeypatch.setattr(Room, "run", on_a_thread)


@pytest.fixture(scope="session")
def outside_data(pytestconfig):
    """The folder of third-party specs and samples, which are not part of the project."""
    folder = os.environ.get("HADER_TEST_DATA")
    if not folder:
        pytest.skip("HADER_TEST_DATA is not set")
    return pytestconfig.invocation_params.dir / Path(folder)


@pytest.fixture(scope="session")
def postgres():
    if postgres_server.binaries() is None:
        skip_without("PostgreSQL")
    with postgres_server.Postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    """An empty database of each kind."""
    if request.param == "sqlite":
        yield f"sqlite:///{tmp_path}/test.db"
        return
    server = request.getfixturevalue("postgres")
    url = server.new_database()
    yield url
    server.drop_database(url)


@pytest.fixture(scope="session")
def templates():
    """Filled databases, by kind and by whether they hold the sample store."""
    return {}


@pytest.fixture
def prefill(database_url, templates, tmp_path_factory, request):
    """Copies in a database that was migrated once, which is far quicker than migrating again."""
    server = None if database_url.startswith("sqlite") else request.getfixturevalue("postgres")

    async def fill(*, sample):
        if (server, sample) not in templates:
            url = (
                server.new_database()
                if server
                else f"sqlite:///{tmp_path_factory.mktemp('db')}/t.db"
            )
            with closing(Database(url)) as db:
                await db.write(migrate.upgrade)
                if sample:
                    await sample_store.load(db, MONDAY_AFTERNOON)
            templates[server, sample] = url
        urls = templates[server, sample], database_url
        if server:
            server.copy_database(*urls)
        else:
            shutil.copy(*(url.removeprefix("sqlite:///") for url in urls))

    return fill


@pytest.fixture
async def stopped_world(database_url, prefill, monkeypatch):
    """A world whose bot the test starts itself, with settings of its own."""

    async def at_once(*_, **__):
        """The platforms' rates have their own tests, and would only slow the others down."""

    monkeypatch.setattr(Pace, "wait", at_once)
    async with World(database_url, prefill) as world:
        yield world


@pytest.fixture
async def world(stopped_world):
    await stopped_world.start()
    return stopped_world
