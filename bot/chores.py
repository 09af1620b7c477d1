"""What the support channel hears by the clock, in the service and in the playground alike."""

from bot.wiring import Program
from core.db import periodic
from core.report import digest
from core.support.learning import frequent

_SECONDS = 30


async def keep_the_owner_informed(program: Program) -> None:
    """Until cancelled."""
    db, desk, clock = program.db, program.desk, program.engine.clock

    async def look() -> None:
        if desk.support_channel:
            await digest.post_if_due(db, desk, clock())
            await frequent.ask_the_owner(db, desk, clock())

    await periodic.every(db, "owner", _SECONDS, look)
