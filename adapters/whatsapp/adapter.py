"""The parts of the adapter, put together."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Self

from aiohttp import web

from adapters.finding import Finding
from adapters.whatsapp import checks, errors, webhook
from adapters.whatsapp.api import CloudApi
from adapters.whatsapp.channel import WhatsAppChannel
from adapters.whatsapp.errors import CallFailed, Refused
from adapters.whatsapp.settings import WhatsAppSettings
from adapters.whatsapp.templates import Templates
from core.db.database import DatabaseUnavailable
from core.mailbox.channel import Accept

log = logging.getLogger(__name__)

SECONDS_BETWEEN_LOOKS = 600  # a webhook tells one process at once, if it is subscribed to
_SECONDS_AFTER_A_FAILURE = 30


class WhatsApp:
    """One number. Entering it makes no request, so the program starts while Meta is down."""

    def __init__(self, settings: WhatsAppSettings) -> None:
        self._settings = settings
        self._api = CloudApi(settings)
        self._templates = Templates(self._api)
        self._accept: Accept | None = None
        self.channel = WhatsAppChannel(self._api, self._templates, self._tell_the_owner)
        self.channel.writes_first = settings.write_first
        self.channel.people_per_day = settings.people_per_day

    async def __aenter__(self) -> Self:
        self._api.open()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._api.close()

    def routes(self, accept: Accept) -> list[web.RouteDef]:
        return webhook.routes(self._settings, self._templates, accept)

    async def listen(self, accept: Accept) -> None:
        """Keep the subscription and the templates in place, until cancelled."""
        self._accept = accept
        # It subscribes without looking first, since an app that is listed may not be ours.
        chores = (partial(self._refresh_templates, accept), self._api.subscribe)
        while True:
            done = [await self._attempt(chore) for chore in chores]
            await asyncio.sleep(SECONDS_BETWEEN_LOOKS if all(done) else _SECONDS_AFTER_A_FAILURE)

    async def check(self) -> list[Finding]:
        """What works and what doesn't, with the fixes."""
        return await checks.check(self._settings, self._api, self._templates)

    async def _refresh_templates(self, accept: Accept) -> None:
        for fault in await self._templates.refresh():
            await accept(fault)

    async def _attempt(self, chore: Callable[[], Awaitable[None]]) -> bool:
        try:
            await chore()
        except Exception as error:  # customers are served meanwhile, whatever Meta answered
            cause = error if isinstance(error, CallFailed) else type(error).__name__
            log.warning("Could not look after WhatsApp's set-up: %s", cause)
            if isinstance(error, Refused):
                await self._tell_the_owner(error)
            return False
        return True

    async def _tell_the_owner(self, refusal: Refused) -> None:
        if self._accept and (fault := errors.fault_of(refusal.code)):
            with suppress(DatabaseUnavailable):  # the refusal will come again
                await self._accept(fault)
