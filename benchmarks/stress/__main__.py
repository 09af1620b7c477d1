"""`python -m benchmarks.stress`: a Markdown table on stdout, and exit 1 on a miss."""

import argparse
import asyncio
import sys
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.stress import crowds, database, heavy, spending
from benchmarks.stress.shop import BOUND_MEGABYTES, Shop
from tests.standins.postgres import Postgres
from tests.world import World

Scenario = Callable[[Shop], Awaitable[None]]  # its docstring says what happens

SCENARIOS = {
    each.__name__: each
    for module in (heavy, database, crowds, spending)
    for each in module.SCENARIOS
}
_MOST_SECONDS = 900


async def survives(scenario: Scenario, postgres: Postgres | None) -> bool:
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="hader-stress-")))
        url = postgres.new_database() if postgres else f"sqlite:///{folder}/hader.db"
        shop = Shop(await stack.enter_async_context(World(url)), folder, postgres, stack)
        try:
            await asyncio.wait_for(scenario(shop), _MOST_SECONDS)
        except (TimeoutError, AssertionError) as error:
            shop.judge(f"Stopped by {error!r}", met=False)
        if not shop.hader.is_running:
            shop.judge("The service died", met=False)
    findings = ". ".join(_marked(*each) for each in shop.findings)
    is_bounded = shop.peak_megabytes <= BOUND_MEGABYTES
    memory = _marked(f"{shop.peak_megabytes:.0f} MB", is_bounded)
    print(f"| {scenario.__doc__} | {findings}. | {memory} |", flush=True)
    return is_bounded and all(met for _, met in shop.findings)


def _marked(finding: str, met: bool) -> str:
    return finding if met else f"{finding}, **missed**"


parser = argparse.ArgumentParser(prog="python -m benchmarks.stress")
parser.add_argument("--only", nargs="+", choices=SCENARIOS, default=[*SCENARIOS])
parser.add_argument("--database", choices=("postgresql", "sqlite"), default="postgresql")
options = parser.parse_args()

print("| What happens | Result | Peak memory |\n|---|---|---|", flush=True)
on_postgresql = options.database == "postgresql"
with Postgres(fsync=True) if on_postgresql else nullcontext() as server:
    chosen = [SCENARIOS[name] for name in options.only]
    possible = [each for each in chosen if on_postgresql or each not in database.SCENARIOS]
    results = [asyncio.run(survives(each, server)) for each in possible]
sys.exit(not all(results))
