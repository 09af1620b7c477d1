"""Hader and LangGraph, each in a process of its own, and the handles that drive them."""

import asyncio
import json
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, closing
from statistics import median

import aiohttp
from sqlalchemy import Connection

from adapters.telegram.updates import CHANNEL_NAME
from benchmarks.turns import QUESTION, copies
from benchmarks.turns.stage import DATABASES, Stage
from core.db.database import Database
from core.egypt import phones
from core.egypt.cairo import system_clock
from core.mailbox import backlog, conversations
from core.mailbox.messages import Sender
from tests.processes import PROJECT, Process
from tests.standins.server import eventually
from tests.world import AHMED

_PATIENCE_SECONDS = 120
_WEBHOOK_CONNECTIONS = 40  # Telegram's default


def ratio(rounds: Sequence[float], to: Sequence[float]) -> float:
    """Round by round, so that a slow minute weighs on both sides."""
    return median(ours / theirs for ours, theirs in zip(rounds, to, strict=True))


class Contender(ABC):
    def __init__(self, stage: Stage, pid: int) -> None:
        self.stage, self._pid = stage, pid

    @abstractmethod
    async def ask(self, chats: Sequence[int]) -> list[str]:
        """Put the question in all of `chats` at once."""

    @abstractmethod
    async def copy(self, original: int, chats: range) -> None:
        """Give new chats the history of `original`."""

    async def new_chats(self, count: int) -> range:
        return self.stage.new_chats(count)

    async def settle(self) -> None:  # noqa: B027
        """Wait for the work that follows an answer."""

    def cpu_seconds(self) -> float:
        """User and system time, of all threads."""
        return time.clock_gettime(~self._pid << 3 | 2)  # clock_getcpuclockid(3), which Python lacks

    async def round(self, chats: range, earlier: int | None) -> float:
        """Returns the milliseconds of CPU a turn."""
        before = self.cpu_seconds()
        answers = await self.ask(chats)
        await self.settle()
        spent = self.cpu_seconds() - before
        self.stage.examiner.check(answers, earlier)
        return spent * 1000 / len(chats)

    async def chat_of(self, turns: int) -> int:
        """Have a conversation, to be copied."""
        chat = await self.new_chats(1)
        for earlier in range(turns):
            await self.round(chat, earlier)
        return chat[0]


class Hader(Contender):
    """Its chats are prepared in its database from outside, so that costs it nothing."""

    def __init__(self, stage: Stage, pid: int, db: Database, http: aiohttp.ClientSession) -> None:
        super().__init__(stage, pid)
        self.db, self._http = db, http

    async def ask(self, chats: Sequence[int]) -> list[str]:
        telegram = self.stage.world.telegram
        headers = {"X-Telegram-Bot-Api-Secret-Token": telegram.webhook["secret_token"]}

        async def ask_in(chat: int) -> str:
            answer, update = self.stage.examiner.next_answer(chat), telegram.text(QUESTION, chat)
            async with self._http.post("/telegram", json=update, headers=headers) as response:
                response.raise_for_status()
            return await answer

        return await asyncio.wait_for(asyncio.gather(*map(ask_in, chats)), _PATIENCE_SECONDS)

    async def copy(self, original: int, chats: range) -> None:
        await self.db.write(copies.copy, original, chats)

    async def new_chats(self, count: int) -> range:
        chats = self.stage.new_chats(count)

        def verify_phones(tx: Connection) -> None:
            for chat in chats:
                conversations.register(tx, CHANNEL_NAME, Sender(str(chat)), phones.mobile(AHMED))

        await self.db.write(verify_phones)
        return chats

    async def settle(self) -> None:
        async def is_settled() -> bool:
            return not await self.db.read(backlog.ages, system_clock(), None)

        await eventually(is_settled)


class LangGraph(Contender):
    def __init__(self, stage: Stage, process: asyncio.subprocess.Process) -> None:
        super().__init__(stage, process.pid)
        self._process = process

    async def ask(self, chats: Sequence[int]) -> list[str]:
        return await self.order(chats=[*chats])

    async def copy(self, original: int, chats: range) -> None:
        await self.order(chats=[*chats], copy=original)

    async def order(self, **order: object) -> list[str]:
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(f"{json.dumps(order)}\n".encode())
        if not (line := await asyncio.wait_for(self._process.stdout.readline(), _PATIENCE_SECONDS)):
            raise RuntimeError("LangGraph stopped. `make bench` installs it.")
        answers: list[str] = json.loads(line)
        return answers


@asynccontextmanager
async def hader(stage: Stage, url: str, through: str | None = None) -> AsyncIterator[Hader]:
    """A real `hader serve`. Only it goes `through` a proxy, so that our own queries don't count."""
    variables = {"DATABASE_URL": through or url, "HADER_TELEGRAM_SENDS_PER_SECOND": "100000"}
    process = Process(stage.world, stage.folder, **variables)
    process.module = "benchmarks.turns.unpaced"
    async with process:
        await process.ready()
        await eventually(lambda: "Registered the Telegram webhook" in process.output)
        await asyncio.sleep(2)  # it checks its set-up a second after starting
        connector = aiohttp.TCPConnector(limit=_WEBHOOK_CONNECTIONS)
        async with aiohttp.ClientSession(process.url, connector=connector) as http:
            with closing(Database(url)) as db:
                yield Hader(stage, process.pid, db, http)


@asynccontextmanager
async def hader_on_each_database(stage: Stage) -> AsyncIterator[dict[str, Hader]]:
    async with AsyncExitStack() as stack:
        starting = (hader(stage, stage.new_database(database)) for database in DATABASES)
        started = await asyncio.gather(*map(stack.enter_async_context, starting))
        yield dict(zip(DATABASES, started, strict=True))


@asynccontextmanager
async def langgraph(stage: Stage, url: str) -> AsyncIterator[LangGraph]:
    """Hader must have taken a turn, since LangGraph is set up from its request."""
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "benchmarks.turns.langgraph_agent", url),
        cwd=stage.folder,
        env={  # none of ours, so no real key and no tracing service can be reached
            "PYTHONPATH": str(PROJECT),
            "ANTHROPIC_API_KEY": stage.world.model.KEY,
            "ANTHROPIC_BASE_URL": stage.world.model.url,
            "ANTHROPIC_OPEN_TELEMETRY": "false",
            "LANGSMITH_TRACING": "false",
        },
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        limit=2**20,
    )
    try:
        peer = LangGraph(stage, process)
        await peer.order(**stage.examiner.example)
        yield peer
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()
