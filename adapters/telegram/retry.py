"""Waiting out trouble while receiving. Sends are retried by the outbox, not here."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import TypeVar

from adapters.telegram.api import CallFailed, TelegramRefused
from adapters.telegram.intake import NotStored

log = logging.getLogger(__name__)

FIRST_WAIT_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 30.0

T = TypeVar("T")


async def keep_trying(job: str, attempt: Callable[[], Awaitable[T]]) -> T:
    """Repeat `attempt` until it works, waiting twice as long after each failure."""
    wait = FIRST_WAIT_SECONDS
    while True:
        seconds = wait
        try:
            return await attempt()
        except (CallFailed, NotStored) as failure:
            cause = str(failure)
            if isinstance(failure, TelegramRefused):
                seconds = max(wait, failure.retry_after or 0)
                if failure.is_about_token:
                    cause += ". Check TELEGRAM_BOT_TOKEN"
        except Exception as error:
            # An answer that the SDK can't parse must not leave the bot deaf for good.
            cause = type(error).__name__
        log.warning("Could not %s: %s. Trying again in %g s", job, cause, seconds)
        await asyncio.sleep(seconds)
        wait = min(2 * wait, LONGEST_WAIT_SECONDS)
