"""The adapter's parts, put together."""

from contextlib import suppress
from typing import Self

from aiohttp import web

from adapters.finding import Finding
from adapters.slack.api import WebApi
from adapters.slack.channel import SlackChannel
from adapters.slack.checks import check_setup
from adapters.slack.home import Home
from adapters.slack.manifest import EVENTS_PATH
from adapters.slack.receiver import Receiver
from adapters.slack.settings import SlackSettings
from adapters.slack.socket_mode import stay_connected
from core.mailbox.channel import Accept, SendError
from core.report.overview import ReadOverview


class Slack:
    """One Slack app in one workspace. Entering it makes no network call."""

    def __init__(self, settings: SlackSettings, overview: ReadOverview | None = None) -> None:
        self._settings = settings
        self._api = WebApi(settings.bot_token, settings.api_url)
        self.channel = SlackChannel(self._api)
        self._home = Home(self._api, self.channel.admit, overview) if overview else None

    async def __aenter__(self) -> Self:
        self._api.open()
        return self

    async def __aexit__(self, *_: object) -> None:
        try:
            if self._home:
                await self._home.close()
            await self.channel.close()
        finally:
            await self._api.close()

    def routes(self, accept: Accept) -> list[web.RouteDef]:
        """The route for events and button presses, unless they come through Socket Mode."""
        if self._settings.app_token or not self._settings.signing_secret:
            return []
        receiver = Receiver(self._api, accept, self._home, self._settings.signing_secret)
        return [web.post(EVENTS_PATH, receiver.take_request)]

    async def listen(self, accept: Accept) -> None:
        """In Socket Mode, receive until cancelled. Otherwise only get ready for the first event."""
        if self._settings.app_token:
            receiver = Receiver(self._api, accept, self._home)
            await stay_connected(self._api, self._settings.app_token, receiver)
        else:
            with suppress(SendError):
                await self._api.identity()

    async def check(self) -> list[Finding]:
        return await check_setup(self._api, self._settings)
