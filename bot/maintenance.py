"""Commands that need the database and no engine."""

from adapters.finding import Finding
from bot import clients, doctor
from bot.settings import Settings
from core.db import migrate
from core.egypt.cairo import system_clock
from core.privacy import erasure


async def upgrade(settings: Settings, *, sample: bool) -> None:
    async with clients.database(settings, sample=sample) as db:
        await db.write(migrate.upgrade)


async def examine(settings: Settings, *, sample: bool) -> list[Finding]:
    async with clients.database(settings, sample=sample) as db:
        return await doctor.examine(settings, db, test_call=True)


async def forget(settings: Settings, phone: str, *, sample: bool) -> int:
    async with clients.database(settings, sample=sample) as db:
        await db.write(migrate.upgrade)
        erased = await db.write(erasure.erase_phone, phone, system_clock())
        await db.scrub()
        return erased
