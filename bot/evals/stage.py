"""The store that runs start from. It is filled once, and each run gets a copy."""

import asyncio
import math
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from pydantic import SecretStr

from adapters.stores import sample
from bot import clients, importing
from bot.settings import Settings
from bot.wiring import Local, Program, wire
from core.agent.model import Model
from core.db import migrate
from core.db.database import Database
from core.egypt.cairo import CAIRO, system_clock

# A Tuesday, in the sample store's working hours. Scenarios rely on it, so it must never change.
SAMPLE_TIME = datetime(2027, 1, 12, 14, tzinfo=CAIRO)


@dataclass(frozen=True)
class Stage:
    url: str
    now: datetime

    @asynccontextmanager
    async def program(
        self, local: Local, model: Model, now: datetime | None = None
    ) -> AsyncIterator[Program]:
        """The bot on a copy of the store, with its clock stopped."""
        with clients.throwaway_database() as url:
            await asyncio.to_thread(shutil.copyfile, _file(self.url), _file(url))
            # `model_construct` reads no environment, so nothing leads to a live chat or store.
            settings = Settings.model_construct(
                database_url=SecretStr(url),
                hader_daily_budget_usd=math.inf,  # the cost ceiling takes its place
                hader_customer_budget_usd=math.inf,
                hader_messages_per_minute=10**6,  # that minute never ends
                hader_messages_per_day=10**6,
            )
            moment = (now or self.now).astimezone(UTC)
            async with wire(settings, local=local, model=model, clock=lambda: moment) as program:
                yield program


@asynccontextmanager
async def prepared(folder: Path | None = None) -> AsyncIterator[Stage]:
    """An owner's orders have real dates, so with her folder the clock stops at the real time."""
    with clients.throwaway_database() as url:
        with closing(Database(url)) as db:
            await db.write(migrate.upgrade)
            if folder is None:
                await sample.load(db, SAMPLE_TIME)
            elif not await importing.load_into(db, [folder]):
                print("The scenarios run without what was refused above.")
        yield Stage(url, system_clock() if folder else SAMPLE_TIME)


def _file(url: str) -> str:
    return url.removeprefix("sqlite:///")
