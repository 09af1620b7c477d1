"""Real `hader serve` processes, between the stand-ins of a `World`."""

import asyncio
import json
import signal
import sys
from contextlib import suppress
from pathlib import Path

import aiohttp

from tests.standins.postgres import free_port
from tests.standins.server import eventually

PROJECT = Path(__file__).parent.parent
NO_LIMITS = {
    "HADER_MESSAGES_PER_MINUTE": "100000",
    "HADER_MESSAGES_PER_DAY": "100000",
    "HADER_DAILY_BUDGET_USD": "100000",
    "HADER_CUSTOMER_BUDGET_USD": "100000",
}


class Process:
    """`async with Process(world, folder, HADER_LEASE_SECONDS="2") as hader: await hader.ready()`.

    It sees none of our variables. `variables` add to the world's, or with "" remove from them.
    """

    module = "bot"

    def __init__(self, world, folder, *, limits=NO_LIMITS, sample=True, **variables):
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        self._folder = Path(folder)
        self._log = self._folder / f"hader-{port}.log"
        self._environment = {"PYTHONPATH": str(PROJECT)} | world.environment(port)
        self._environment |= limits | variables
        self._flags = ["--sample"] if sample else []

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *_):
        await self.stop(signal.SIGKILL)

    async def start(self):
        with self._log.open("ab") as log:
            self._process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-m", self.module, "serve", *self._flags),
                cwd=self._folder,
                env=self._environment,
                stdin=asyncio.subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    async def ready(self):
        async def is_up():
            assert self.is_running, self.output
            return await self.is_healthy()

        await eventually(is_up, patience=120)

    async def is_healthy(self):
        with suppress(aiohttp.ClientError, TimeoutError):
            return await asyncio.wait_for(self.health(), 2) == 200
        return False

    async def health(self):
        async with aiohttp.request("GET", f"{self.url}/healthz") as answer:
            return answer.status

    @property
    def pid(self):
        return self._process.pid

    @property
    def is_running(self):
        return self._process.returncode is None

    def signal(self, number):
        with suppress(ProcessLookupError):
            self._process.send_signal(number)

    async def stop(self, number):
        self.signal(number)
        return await self.exit_code()

    async def exit_code(self):
        return await asyncio.wait_for(self._process.wait(), 120)

    @property
    def output(self):
        return self._log.read_text()

    @property
    def log(self):
        return [json.loads(line) for line in self.output.splitlines()]
