"""The people who write, and the platforms' habit of delivering until they are acknowledged."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from random import Random
from typing import Any

import aiohttp

from benchmarks.chaos.services import mark
from tests.standins.slack_workspace import MONA
from tests.standins.telegram import CUSTOMER
from tests.world import World

# Posts one event to the process at this address, and says whether it was acknowledged.
Delivery = Callable[[str], Awaitable[bool]]

_SECONDS_FOR_ACK = 3


class Chat:
    address: str

    def __init__(self, world: World, number: int, messages: int) -> None:
        self.world = world
        self.marks = [mark(number, position) for position in range(messages)]

    def write(self, text: str) -> Delivery:
        raise NotImplementedError

    def replies(self) -> list[str]:
        raise NotImplementedError

    async def talk(
        self, marks: Sequence[str], urls: Sequence[str], seconds: float, dice: Random
    ) -> None:
        """Each message is delivered twice, and the second copy races the messages after it."""
        clock = asyncio.get_running_loop().time
        times = sorted(clock() + dice.uniform(0, seconds) for _ in marks)
        async with asyncio.TaskGroup() as tasks:
            for due, each in zip(times, marks, strict=True):
                await asyncio.sleep(due - clock())
                delivery = self.write(f"الشحن بكام؟ {each}")
                copies = [tasks.create_task(insist(delivery, urls, dice)) for _ in range(2)]
                await asyncio.wait(copies, return_when=asyncio.FIRST_COMPLETED)


class CustomerChat(Chat):
    phone: str

    def __init__(self, world: World, number: int, messages: int) -> None:
        super().__init__(world, number, messages)
        self.phone = f"+2010123{number:05}"

    def prove_phone(self) -> Delivery | None:
        """None where every message proves it."""
        return None

    def press(self, message: object, data: str) -> Delivery:
        raise NotImplementedError

    def shown(self) -> list[Any]:
        """The stand-in's messages, which have `buttons`."""
        raise NotImplementedError


class TelegramChat(CustomerChat):
    def __init__(self, world: World, number: int, messages: int) -> None:
        super().__init__(world, number, messages)
        self._user = CUSTOMER + number
        self.address = str(self._user)

    def write(self, text: str) -> Delivery:
        return partial(self._deliver, self.world.telegram.text(text, self._user))

    def prove_phone(self) -> Delivery:
        return partial(self._deliver, self.world.telegram.contact(self.phone, self._user))

    def press(self, message: object, data: str) -> Delivery:
        return partial(self._deliver, self.world.telegram.press(message, data))

    def shown(self) -> list[Any]:
        return list(self.world.telegram.messages[self._user])

    def replies(self) -> list[str]:
        return list(self.world.telegram.texts(self._user))

    async def _deliver(self, update: object, url: str) -> bool:
        return bool(await self.world.telegram.deliver(update, f"{url}/telegram") == 200)


class WhatsAppChat(CustomerChat):
    def __init__(self, world: World, number: int, messages: int) -> None:
        super().__init__(world, number, messages)
        self.address, self._meta = f"EG.{179000 + number}", world.whatsapp
        self._meta.phones[self.address] = self.phone.removeprefix("+")

    def write(self, text: str) -> Delivery:
        return _by_meta(self.world, self._meta.text(text, self.address))

    def press(self, message: object, data: str) -> Delivery:
        return _by_meta(self.world, self._meta.press(message, data))

    def shown(self) -> list[Any]:
        return list(self._meta.messages[self.address])

    def replies(self) -> list[str]:
        return [each.text for each in self.shown()]


class SlackChat(Chat):
    """A direct message with a member of staff."""

    def __init__(self, world: World, number: int, messages: int) -> None:
        super().__init__(world, number, messages)
        self._user, self.address = f"U{number:04}", f"D{number:04}"
        world.slack.users[self._user] = world.slack.users[MONA] | {"id": self._user}

    def write(self, text: str) -> Delivery:
        event = self.world.slack.dm(text, user=self._user)
        return lambda url: self.world.slack.deliver(event, f"{url}/slack/events")

    def replies(self) -> list[str]:
        return [each.visible for each in self.world.slack.posted if each.channel == self.address]


async def report_statuses(world: World, urls: Sequence[str], dice: Random) -> None:
    """As Meta does, until cancelled. A paused process holds up only the batch that it was given."""
    async with asyncio.TaskGroup() as tasks:
        while True:
            await asyncio.sleep(0.5)
            if due := world.whatsapp.take_statuses():
                tasks.create_task(insist(_by_meta(world, statuses=due), urls, dice))


def _by_meta(world: World, *messages: object, statuses: Sequence[object] = ()) -> Delivery:
    batch = world.whatsapp.batch(*messages, statuses=statuses)

    async def deliver(url: str) -> bool:
        with suppress(aiohttp.ClientError):
            return bool(await world.whatsapp.post(batch, url=f"{url}/whatsapp") == 200)
        return False

    return deliver


async def insist(delivery: Delivery, urls: Sequence[str], dice: Random) -> None:
    while True:
        with suppress(TimeoutError):
            if await asyncio.wait_for(delivery(dice.choice(urls)), _SECONDS_FOR_ACK):
                return
        await asyncio.sleep(0.2)
