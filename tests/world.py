"""The whole bot on the sample store, between stand-ins for Anthropic and the chat platforms."""

import asyncio
import json
from contextlib import AsyncExitStack
from datetime import datetime, timedelta
from itertools import count

from sqlalchemy import text as sql

from bot import serve
from bot.settings import Settings
from bot.wiring import wire
from core.db.database import announce
from core.db.tables.mailbox import inbox
from core.egypt.cairo import CAIRO
from core.mailbox.priority import Lane
from tests.standins.anthropic import FakeAnthropic, call, say, tool_results, use
from tests.standins.postgres import free_port
from tests.standins.server import eventually
from tests.standins.slack import FakeSlack
from tests.standins.slack_workspace import BOT, MONA, SUPPORT
from tests.standins.telegram import CUSTOMER, FakeTelegram
from tests.standins.whatsapp import FakeWhatsApp

AHMED = "01000000001"  # has orders 1024 to 1027
SALMA = "01000000002"  # has 2050, and 2051, which is paid
STORE_PHONE = "01000000099"
MONDAY_AFTERNOON = datetime(2026, 12, 21, 14, 0, tzinfo=CAIRO)


class World:
    """Its clock stands still until `wait` moves it. Every action returns once the bot is idle."""

    def __init__(self, database_url, prefill=None):
        self.database_url, self._prefill = database_url, prefill
        self.now = MONDAY_AFTERNOON
        self._users = count(CUSTOMER)
        self._running = None

    async def __aenter__(self):
        self._standins = AsyncExitStack()
        self.model = await self._standins.enter_async_context(FakeAnthropic())
        self.telegram = await self._standins.enter_async_context(FakeTelegram())
        self.whatsapp = await self._standins.enter_async_context(FakeWhatsApp())
        self.slack = await self._standins.enter_async_context(FakeSlack())
        return self

    async def __aexit__(self, *_):
        await self.crash()
        await self._standins.aclose()
        assert not self.whatsapp.rejected, self.whatsapp.rejected
        assert all("bound to a different" in why for why in self.model.rejected), (
            self.model.rejected
        )

    def environment(self, port):
        """The variables that connect a bot to this world."""
        return {
            "DATABASE_URL": self.database_url,
            "PORT": str(port),
            "HADER_HOST": "127.0.0.1",
            "PUBLIC_URL": "https://hader.example",
            "ANTHROPIC_API_KEY": self.model.KEY,
            "ANTHROPIC_BASE_URL": self.model.url,
            "TELEGRAM_BOT_TOKEN": self.telegram.token,
            "TELEGRAM_API_URL": self.telegram.url,
            **self.slack.environment(),
        }

    def aim_at(self, port):
        self.url = f"http://127.0.0.1:{port}"
        self.slack.request_url = f"{self.url}/slack/events"
        self.whatsapp.webhook_url = f"{self.url}/whatsapp"

    async def start(self, *, tools=(), sample=True, **variables):
        """`variables` add to the environment, or with "" remove from it.

        WhatsApp is on only if they include `world.whatsapp.environment()`.
        """
        if self._prefill and not self._running:
            await self._prefill(sample=sample)
        port = free_port()
        self.aim_at(port)
        values = self.environment(port) | variables
        settings = Settings.load(**{name.lower(): value for name, value in values.items()})
        self._stop = asyncio.Event()
        self.program = self.telegram.webhook = None
        self.whatsapp.looked_at = False
        self.telegram.clock = self.whatsapp.clock = lambda: self.now.timestamp()

        async def run():
            async with wire(
                settings, sample=sample, extra_tools=tools, clock=lambda: self.now
            ) as hader:
                self.program = hader
                await serve.run(hader, self._stop)

        self._running = asyncio.create_task(run())
        await eventually(lambda: self._is_up(settings) or self._running.done())
        if self._running.done():
            self._running.result()

    def _is_up(self, settings):
        on_telegram = self.telegram.webhook or not settings.telegram_bot_token
        return (
            self.program and on_telegram and (self.whatsapp.looked_at or not settings.has_whatsapp)
        )

    async def stop(self):
        """As on SIGTERM."""
        self._stop.set()
        await self._running

    async def crash(self):
        """Stop at once, in the middle of whatever is running."""
        if self._running and not self._running.done():
            self._running.cancel()
            await asyncio.wait([self._running])

    async def idle(self):
        async with asyncio.timeout(40):
            await self.program.engine.caught_up()

    async def wait(self, **span):
        self.now += timedelta(**span)
        for lane in Lane:
            await self.program.db.write(announce, lane.topic(inbox))
        await self.idle()

    async def rows(self, query):
        return await self.program.db.read(lambda tx: [tuple(row) for row in tx.execute(sql(query))])

    async def execute(self, statement):
        await self.program.db.write(lambda tx: tx.execute(sql(statement)).close())

    async def customer(self, phone=None):
        """Someone new on Telegram, who has shared `phone` if it is given."""
        customer = Customer(self, next(self._users))
        if phone:
            await customer.sends(self.telegram.contact(f"+2{phone}", customer.id))
        return customer

    def on_whatsapp(self, phone=None):
        """Someone who has yet to write. Without `phone`, WhatsApp hides hers."""
        customer = WhatsAppCustomer(self, f"EG.{next(self._users)}")
        if phone:
            self.whatsapp.phones[customer.id] = f"2{phone}"
        return customer

    async def in_slack(self, event):
        """Deliver a staff event, and return what the bot then posted anywhere in Slack."""
        before = len(self.slack.posted)
        assert await self.slack.deliver(event)
        await self.idle()
        return self.slack.posted[before:]

    async def staff_use(self, name, /, *, user=MONA, thread=None, **arguments):
        """Have the model call one tool for a member of staff."""
        self.model.script(use(call(name, **arguments)), say("تمام"))
        ask = (
            self.slack.reply(thread, f"<@{BOT}> لو سمحت", user=user)
            if thread
            else self.slack.mention("لو سمحت", user=user)
        )
        posted = await self.in_slack(ask)
        return ToolUse(self.model.requests[-1], posted)

    @property
    def cards(self):
        """The bot's top-level posts in the support channel."""
        return [m for m in self.slack.posted if m.channel == SUPPORT and not m.thread]


class Customer:
    def __init__(self, world, user_id):
        self.world, self.id = world, user_id

    @property
    def messages(self):
        """All that the bot has sent them."""
        return self.world.telegram.messages[self.id]

    async def deliver(self, update):
        """Without waiting for the answer."""
        assert await self.world.telegram.deliver(update, f"{self.world.url}/telegram") == 200

    async def types(self, text):
        """Without waiting for the answer."""
        update = self.world.telegram.text(text, self.id)
        await self.deliver(update)
        return update

    async def sends(self, update):
        before = len(self.messages)
        await self.deliver(update)
        await self.world.idle()
        return self.messages[before:]

    async def says(self, text):
        return await self.sends(self.world.telegram.text(text, self.id))

    async def presses(self, message, action):
        (data,) = [data for data in message.buttons.values() if data.partition(":")[0] == action]
        return await self.sends(self.world.telegram.press(message, data))

    async def uses(self, name, /, **arguments):
        """Have the model call one tool for this customer."""
        self.world.model.script(use(call(name, **arguments)), say("تمام"))
        sent = await self.says("لو سمحت")
        return ToolUse(self.world.model.requests[-1], sent)


class WhatsAppCustomer(Customer):
    @property
    def messages(self):
        return self.world.whatsapp.messages[self.id]

    async def deliver(self, update):
        assert await self.world.whatsapp.deliver(update) == 200

    async def types(self, text):
        await self.deliver(update := self.world.whatsapp.text(text, self.id))
        return update

    async def says(self, text, **more):
        return await self.sends(self.world.whatsapp.text(text, self.id, **more))

    async def presses(self, message, action):
        (data,) = [data for data in message.buttons.values() if data.partition(":")[0] == action]
        return await self.sends(self.world.whatsapp.press(message, data))


class ToolUse:
    """What the model got from a tool, and what the person was then sent."""

    def __init__(self, request, sent):
        (result,) = tool_results(request)
        self.error = result["content"] if result.get("is_error") else None
        self.data = None if self.error else json.loads(result["content"])
        self.sent = sent
