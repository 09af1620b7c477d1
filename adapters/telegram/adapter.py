"""The parts of the adapter, put together."""

import asyncio
import logging
from typing import Self

from aiohttp import web

from adapters.finding import Finding
from adapters.telegram import checks
from adapters.telegram.api import BotApi, CallFailed
from adapters.telegram.channel import TelegramChannel
from adapters.telegram.intake import Intake
from adapters.telegram.polling import Poller
from adapters.telegram.retry import keep_trying
from adapters.telegram.settings import TelegramSettings
from adapters.telegram.webhook import register_webhook, webhook_route
from core.mailbox.channel import Accept
from core.wording.commands import MENU

log = logging.getLogger(__name__)


class Telegram:
    """One bot. Entering it makes no request, so the program starts while Telegram is down."""

    def __init__(self, settings: TelegramSettings) -> None:
        self._settings = settings
        self._api = BotApi(settings)
        self._intake = Intake(self._api.bot, settings.bot_id)
        self.channel = TelegramChannel(self._api, settings.sends_per_second)

    async def __aenter__(self) -> Self:
        await self._api.initialize()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._intake.close()
        await self._api.shutdown()

    def routes(self, accept: Accept) -> list[web.RouteDef]:
        if self._settings.webhook_url is None:
            return []
        return [webhook_route(self._settings.secret, self._intake, accept)]

    async def listen(self, accept: Accept) -> None:
        """Register the webhook and return, or poll until cancelled. Trouble is waited out."""
        settings = self._settings
        await keep_trying("sign in to Telegram", self._intake.learn_username)
        async with asyncio.TaskGroup() as background:
            background.create_task(self._set_menu())
            if settings.webhook_url is None:
                poller = Poller(self._api, self._intake, accept)
                await poller.run(take_over_webhook=settings.take_over_webhook)
            else:
                await register_webhook(self._api.bot, settings.webhook_url, settings.secret)

    async def check(self) -> list[Finding]:
        """What works and what doesn't, with the fixes. Never raises."""
        return await checks.check(self._api.bot, self._settings)

    async def _set_menu(self) -> None:
        try:
            await self._api.bot.set_my_commands(list(MENU.items()))
        except CallFailed as failure:
            log.warning("Could not set the Telegram command menu: %s", failure)
