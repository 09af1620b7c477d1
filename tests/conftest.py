import asyncio
import os
from pathlib import Path

import pytest
from hypothesis import settings

from adapters.pace import Pace
from bot import chores, collector
from bot.settings import Settings
from core.apart.room import Room
from core.db import drivers
from tests.databases import Templates, quick_engine
from tests.standins import postgres as postgres_server
from tests.world import World

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True, optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than the cores, since many tests wait on timers and other processes."""
    return (yield) + 1


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Of a test that runs on both databases, the second telling is marked."""
    on_sqlite = {item.nodeid for item in items if _database_of(item) == "sqlite"}
    for item in items:
        on_postgresql = _database_of(item) == "postgresql"
        if on_postgresql and item.nodeid.replace("postgresql", "sqlite") in on_sqlite:
            item.add_marker("retold")


def _database_of(item):
    return hasattr(item, "callspec") and item.callspec.params.get("database_url")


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
def _no_surprise_digest(monkeypatch):
    """Or a slow test whose clock has passed a morning would find one among its cards."""
    monkeypatch.setattr(chores, "_SECONDS", 3_600)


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


@pytest.fixture(scope="session", autouse=True)
def _quick_engines():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(drivers, "create_engine", quick_engine)
        yield


@pytest.fixture(scope="session")
def templates(tmp_path_factory):
    return Templates(tmp_path_factory.mktemp("templates"))


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path, templates):
    """A database of each kind: empty, or for a `world` with the sample store already in it."""
    for_world = "world" in request.fixturenames
    if request.param == "sqlite":
        url = f"sqlite:///{tmp_path}/test.db"
        if for_world:
            templates.copy(None, url, sample=True)
        yield url
        return
    server = request.getfixturevalue("postgres")
    url = server.new_database(templates.url(server, sample=True) if for_world else None)
    yield url
    server.drop_database(url)


@pytest.fixture
def prefill(database_url, templates, request):
    """Copies in a database that was migrated once, which is far quicker than migrating again."""
    server = None if database_url.startswith("sqlite") else request.getfixturevalue("postgres")

    async def fill(*, sample):
        if not (sample and "world" in request.fixturenames):
            templates.copy(server, database_url, sample=sample)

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
