"""`python -m benchmarks.turns`: Markdown on stdout, progress on stderr, and exit 1 on a miss."""

import argparse
import asyncio
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.turns import cpu, distance, growth, tokens
from benchmarks.turns.results import Results
from benchmarks.turns.stage import FULL, QUICK, Sizes, Stage
from tests.standins.postgres import Postgres
from tests.world import World

PARTS = {
    "distance": distance.database_far_away,
    "cpu": cpu.beside_langgraph,
    "idle": cpu.when_idle,
    "long-chat": growth.long_chat,
    "full-database": growth.full_database,
    "tokens": tokens.cache_and_cost,
}


async def run(sizes: Sizes, parts: list[str]) -> Results:
    results = Results()
    with TemporaryDirectory(prefix="hader-turns-") as folder, Postgres(fsync=True) as postgres:
        async with World("") as world:
            stage = Stage(sizes, world, Path(folder), postgres)
            for part in parts:
                started = time.monotonic()
                await PARTS[part](stage, results)
                print(f"{part} took {time.monotonic() - started:.0f} s", file=sys.stderr)
    return results


parser = argparse.ArgumentParser(prog="python -m benchmarks.turns")
parser.add_argument("--part", nargs="+", choices=PARTS, default=[*PARTS])
parser.add_argument("--quick", action="store_true", help="small sizes, for a rough look")
options = parser.parse_args()

results = asyncio.run(run(QUICK if options.quick else FULL, options.part))
print(results)
sys.exit(not results.all_met)
