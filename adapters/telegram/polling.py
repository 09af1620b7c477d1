"""Fetching updates, for a machine that Telegram can't reach."""

import logging
from http import HTTPStatus
from typing import NoReturn
from urllib.parse import urlsplit

from adapters.telegram.api import BotApi, CallFailed, TelegramRefused
from adapters.telegram.intake import Intake
from adapters.telegram.retry import keep_trying
from core.mailbox.channel import Accept

log = logging.getLogger(__name__)

WEBHOOK_IN_THE_WAY_FIX = (
    "Use a separate bot here, or set HADER_TELEGRAM_TAKE_OVER=true and restart, "
    "which cuts that server off"
)


def describe_webhook(url: str) -> str:
    # Only the host: other programs put the token in their webhook's path.
    return f"a webhook sends this bot's messages to {urlsplit(url).hostname}"


class Poller:
    def __init__(self, api: BotApi, intake: Intake, accept: Accept) -> None:
        self._api = api
        self._intake = intake
        self._accept = accept
        self._offset: int | None = None

    async def run(self, *, take_over_webhook: bool) -> NoReturn:
        if take_over_webhook:
            # Only once, so that a server deployed later gets its bot back.
            await keep_trying("delete the Telegram webhook", self._api.bot.delete_webhook)
        await keep_trying("poll Telegram", self._require_no_webhook)
        log.info("Polling Telegram")
        while True:
            await keep_trying("poll Telegram", self._take_batch)

    async def _require_no_webhook(self) -> None:
        if url := (await self._api.bot.get_webhook_info()).url:
            raise CallFailed(f"{describe_webhook(url)}. {WEBHOOK_IN_THE_WAY_FIX}")

    async def _take_batch(self) -> None:
        try:
            batch = await self._api.get_raw_updates(self._offset)
        except TelegramRefused as refusal:
            if refusal.status != HTTPStatus.CONFLICT:
                raise
            await self._require_no_webhook()
            raise CallFailed("another process is polling with this token. Stop one") from None
        # That call confirmed the offset. Kept, it could hide ids that restart after a quiet week.
        self._offset = None
        for raw in batch:
            await self._intake.take(raw, self._accept)
            self._offset = raw["update_id"] + 1
