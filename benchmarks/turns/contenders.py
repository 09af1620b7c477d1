"""Each contender runs in a process of its own. These are the handles that drive and meter it."""

import asyncio
import json
import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from statistics import median

import aiohttp
from sqlalchemy import Connection

from adapters.local import LocalChannel
from adapters.telegram.updates import CHANNEL_NAME
from benchmarks.turns import copies, meters
from benchmarks.turns.players import QUESTION
from benchmarks.turns.stage import Stage
from core import Json
from core.db import migrate
from core.db.database import Database
from core.egypt import phones
from core.egypt.cairo import system_clock
from core.mailbox import backlog, conversations
from core.mailbox.messages import Sender
from tests.processes import NO_LIMITS, PROJECT, Process
from tests.standins.server import eventually
from tests.standins.telegram import Call
from tests.world import AHMED

PATIENCE_SECONDS = 120
_WEBHOOK_CONNECTIONS = 40  # Telegram's default


@dataclass(frozen=True)
class Round:
    """Milliseconds of CPU a turn."""

    own: float
    server: float


def ratio(rounds: Sequence[Round], to: Sequence[Round]) -> float:
    """Round by round, so that a slow minute weighs on both sides."""
    return median(ours.own / theirs.own for ours, theirs in zip(rounds, to, strict=True))


class Contender:
    def __init__(self, stage: Stage, pid: int) -> None:
        self.stage, self.pid = stage, pid

    async def ask(self, chats: range) -> list[str]:
        """Put the question in all of `chats` at once."""
        raise NotImplementedError

    async def copy(self, original: int, chats: range) -> None:
        """Give new chats the history of `original`."""
        raise NotImplementedError

    async def new_chats(self, count: int) -> range:
        return self.stage.new_chats(count)

    async def settle(self) -> None:
        """Wait for the work that follows an answer."""

    async def round(self, chats: range, earlier: int | None) -> Round:
        server, own = self.stage.server_cpu(), meters.cpu(self.pid)
        async with asyncio.timeout(PATIENCE_SECONDS):
            answers = await self.ask(chats)
            await self.settle()
        own, server = meters.cpu(self.pid) - own, self.stage.server_cpu() - server
        self.stage.examiner.check(answers, earlier)
        return Round(own * 1000 / len(chats), server * 1000 / len(chats))

    async def chat_of(self, turns: int) -> int:
        """Have a conversation, to be copied."""
        chat = await self.new_chats(1)
        for earlier in range(turns):
            await self.round(chat, earlier)
        return chat[0]


class Player(Contender):
    """One of `players`."""

    def __init__(self, stage: Stage, process: asyncio.subprocess.Process) -> None:
        super().__init__(stage, process.pid)
        self._process = process

    async def ask(self, chats: range) -> list[str]:
        return await self.order(chats=[*chats])

    async def copy(self, original: int, chats: range) -> None:
        await self.order(chats=[*chats], copy=original)

    async def order(self, **order: object) -> list[str]:
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(f"{json.dumps(order)}\n".encode())
        if not (line := await self._process.stdout.readline()):
            raise RuntimeError("A contender stopped. `make bench` installs the peers.")
        answers: list[str] = json.loads(line)
        return answers


class Hader(Contender):
    """Its chats are prepared in its database from outside, so that costs it nothing."""

    channel: str
    db: Database

    async def new_chats(self, count: int) -> range:
        chats = self.stage.new_chats(count)

        def verify_phones(tx: Connection) -> None:
            for chat in chats:
                conversations.register(tx, self.channel, Sender(str(chat)), phones.mobile(AHMED))

        await self.db.write(verify_phones)
        return chats

    async def copy(self, original: int, chats: range) -> None:
        await self.db.write(copies.copy, original, chats, self.channel)

    async def settle(self) -> None:
        async def is_settled() -> bool:
            return not await self.db.read(backlog.ages, system_clock(), None)

        await eventually(is_settled)


class InboxToOutbox(Hader, Player):
    channel = LocalChannel.name

    def __init__(self, stage: Stage, process: asyncio.subprocess.Process, db: Database) -> None:
        super().__init__(stage, process)
        self.db = db


class WebhookToSend(Hader):
    channel = CHANNEL_NAME

    def __init__(self, stage: Stage, pid: int, db: Database, http: aiohttp.ClientSession) -> None:
        super().__init__(stage, pid)
        self.db, self._http = db, http
        self._answers: dict[int, asyncio.Future[str]] = {}

    async def ask(self, chats: range) -> list[str]:
        return await asyncio.gather(*await asyncio.gather(*map(self.post, chats)))

    async def post(self, chat: int) -> asyncio.Future[str]:
        """Returns when the webhook is acknowledged, with the answer to come."""
        telegram = self.stage.world.telegram
        telegram.chaos = self._note_send
        answer = self._answers[chat] = asyncio.Future()
        headers = {"X-Telegram-Bot-Api-Secret-Token": telegram.webhook["secret_token"]}
        update = telegram.text(QUESTION, chat)
        async with self._http.post("/telegram", json=update, headers=headers) as response:
            response.raise_for_status()
        return answer

    def _note_send(self, call: Call) -> None:
        if call.method == "sendMessage" and call.params["chat_id"] in self._answers:
            self._answers.pop(call.params["chat_id"]).set_result(call.params["text"])


@asynccontextmanager
async def peer(stage: Stage, name: str, url: str) -> AsyncIterator[Player]:
    async with _player_process(stage, name, url) as process:
        player = Player(stage, process)
        await player.order(**stage.examiner.example)
        yield player


@asynccontextmanager
async def inbox_to_outbox(stage: Stage, url: str) -> AsyncIterator[InboxToOutbox]:
    async with _player_process(stage, "hader", url) as process:
        with closing(Database(url, stall_seconds=600)) as db:
            hader = InboxToOutbox(stage, process, db)
            await hader.order()
            yield hader


@asynccontextmanager
async def webhook_to_send(stage: Stage, url: str, **variables: str) -> AsyncIterator[WebhookToSend]:
    variables |= {"DATABASE_URL": url, "HADER_TELEGRAM_SENDS_PER_SECOND": "100000"}
    with closing(Database(url)) as db:
        await db.write(migrate.upgrade)  # as a host's release step does
    async with Process(stage.world, stage.folder, **variables) as process:
        await process.ready()
        await eventually(lambda: "Registered the Telegram webhook" in process.output)
        await asyncio.sleep(2)  # it checks its set-up a second after starting
        connector = aiohttp.TCPConnector(limit=_WEBHOOK_CONNECTIONS)
        async with aiohttp.ClientSession(process.url, connector=connector) as http:
            with closing(Database(url)) as db:
                yield WebhookToSend(stage, process._process.pid, db, http)


@asynccontextmanager
async def _player_process(
    stage: Stage, name: str, url: str
) -> AsyncIterator[asyncio.subprocess.Process]:
    """It sees none of our variables, so no key of ours and no tracing service can be reached."""
    environment: Json = {
        "PYTHONPATH": str(PROJECT),
        "DATABASE_URL": url,
        "ANTHROPIC_API_KEY": stage.world.model.KEY,
        "ANTHROPIC_BASE_URL": stage.world.model.url,
        "ANTHROPIC_OPEN_TELEMETRY": "false",
        "LANGSMITH_TRACING": "false",
        "PYDANTIC_AI_NO_BANNER": "1",
    }
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "benchmarks.turns.players", name),
        cwd=stage.folder,
        env=environment | NO_LIMITS,
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        limit=2**20,
    )
    try:
        yield process
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()
