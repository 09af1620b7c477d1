"""The state of the bot's own set-up, for staff on a host with no shell."""

from core import Json
from core.context import Context


async def check_setup(context: Context) -> Json:
    """Check the bot's own set-up for real: database, model, chat platforms and store data. Call
    it when staff ask whether the bot is working, or why something isn't. It returns one line for
    each finding, with the fix for each failure."""
    return {"findings": await context.services.diagnose()}
