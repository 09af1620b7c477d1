"""`python -m benchmarks.turns`: Markdown on stdout, progress on stderr, and exit 1 on a miss."""

import argparse
import asyncio
import resource
import sys
import time

from benchmarks.turns import cpu, growth, meters, serving, tokens
from benchmarks.turns.results import Results
from benchmarks.turns.stage import DATABASES, QUICK, Plan, Stage

PARTS = {
    "cpu": cpu.beside_the_peers,
    "idle": serving.when_idle,
    "load": serving.under_load,
    "long-chat": growth.long_chat,
    "million": growth.full_database,
    "tokens": tokens.cache_and_cost,
}


async def run(plan: Plan, parts: list[str]) -> Results:
    results = Results()
    async with Stage.open(plan) as stage:
        for part in parts:
            started, stolen = time.monotonic(), meters.stolen()
            await PARTS[part](stage, results)
            took = time.monotonic() - started
            lost = (meters.stolen() - stolen) / took
            print(f"{part} took {took:.0f} s, {lost:.0%} of it lost to the host", file=sys.stderr)
    return results


parser = argparse.ArgumentParser(prog="python -m benchmarks.turns")
parser.add_argument("--part", nargs="+", choices=PARTS, default=[*PARTS])
parser.add_argument(
    "--contender", nargs="+", choices=cpu.NAMES, default=[*cpu.NAMES], help="in the part `cpu`"
)
parser.add_argument("--database", nargs="+", choices=DATABASES, default=[*DATABASES])
parser.add_argument("--quick", action="store_true", help="small sizes, for a rough look")
parser.add_argument("--rounds", type=int, default=Plan.rounds, help="more give steadier ratios")
options = parser.parse_args()

# Each conversation in the load holds several sockets. The contenders inherit the limit.
_, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))

plan = Plan(options.contender, options.database, options.rounds, **(QUICK if options.quick else {}))
results = asyncio.run(run(plan, options.part))
print(results)
sys.exit(not results.all_met)
