"""How long customers wait when PostgreSQL is as far away as a hosted one."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from statistics import median, quantiles

import psycopg

from benchmarks.turns import contenders, proxy
from benchmarks.turns.contenders import Hader
from benchmarks.turns.results import Results
from benchmarks.turns.stage import POSTGRESQL, Stage

_FAR_MS = 5
_MESSAGES_A_SECOND = 10
_BURST = 150
_LONE_TURNS = 15


@dataclass(frozen=True)
class Proxied:
    hader: Hader
    traffic: proxy.Traffic
    ping_ms: float


async def database_far_away(stage: Stage, results: Results) -> None:
    async with _proxied(stage, 0) as near, _proxied(stage, _FAR_MS) as far:
        lone = [await _burst(far, 1) for _ in range(_LONE_TURNS)]
        waits = await _stream(far.hader)
        # In pairs, so that a slow minute weighs on both sides.
        bursts = [
            (await _burst(far, _BURST), await _burst(near, _BURST))
            for _ in range(stage.sizes.rounds)
        ]

    p95 = quantiles(waits, n=20, method="inclusive")[-1]
    figure = f"Wait at {_MESSAGES_A_SECOND} messages a second, database {_FAR_MS} ms away"
    results.judge(figure, "p95 under 0.6 s", POSTGRESQL, f"{p95:.2f} s", p95 < 0.6)
    times = median(slow / quick for (slow, _), (quick, _) in bursts)
    figure = f"A burst of {_BURST}, database {_FAR_MS} ms away against 0 ms"
    results.judge(figure, "at most 2.5 times as long", POSTGRESQL, f"{times:.2f}×", times <= 2.5)
    most = max(each.traffic.most_connections for each in (near, far))
    results.judge("Connections open at once", "at most 7", POSTGRESQL, str(most), most <= 7)

    def cells(runs: list[tuple[float, float]]) -> list[str]:
        seconds, trips = zip(*runs, strict=True)
        spread = f"{median(seconds):.2f} ({min(seconds):.2f}–{max(seconds):.2f})"
        return [spread, f"{median(trips):.0f}"]

    away, beside = f"{_FAR_MS} ms away", "0 ms away"
    results.add_table(
        [
            "Load",
            "PostgreSQL",
            "Measured round trip",
            "Seconds: median (range)",
            "Round trips a turn",
        ],
        [
            ["A lone turn", away, f"{far.ping_ms:.2f} ms", *cells(lone)],
            [f"A burst of {_BURST}", away, f"{far.ping_ms:.2f} ms", *cells([b[0] for b in bursts])],
            [
                f"A burst of {_BURST}",
                beside,
                f"{near.ping_ms:.2f} ms",
                *cells([b[1] for b in bursts]),
            ],
        ],
    )


@asynccontextmanager
async def _proxied(stage: Stage, milliseconds: float) -> AsyncIterator[Proxied]:
    url, server_port = stage.new_database(POSTGRESQL), stage.postgres.port
    with proxy.delaying(server_port, milliseconds / 1000) as (port, traffic):
        through = url.replace(f":{server_port}/", f":{port}/")
        ping_ms = _ping(through) * 1000
        async with contenders.hader(stage, url, through) as hader:
            await hader.round(await hader.new_chats(50), 0)  # opens and warms its connections
            yield Proxied(hader, traffic, ping_ms)


def _ping(url: str) -> float:
    seconds = []
    with psycopg.connect(url, autocommit=True) as connection:
        for _ in range(100):
            started = time.perf_counter()
            connection.execute("SELECT 1")
            seconds.append(time.perf_counter() - started)
    return median(seconds)


async def _burst(proxied: Proxied, count: int) -> tuple[float, float]:
    """The seconds until the last answer, and the round trips a turn until it is recorded."""
    hader, traffic = proxied.hader, proxied.traffic
    chats = await hader.new_chats(count)
    await asyncio.sleep(0.3)  # it polls more often just after work
    trips, started = traffic.round_trips, time.perf_counter()
    answers = await hader.ask(chats)
    seconds = time.perf_counter() - started
    await hader.settle()
    hader.stage.examiner.check(answers, 0)
    return seconds, (traffic.round_trips - trips) / count


async def _stream(hader: Hader) -> list[float]:
    """Each wait is timed from when its message was due, so a slow answer can't thin the load."""
    chats = await hader.new_chats(_MESSAGES_A_SECOND * hader.stage.sizes.stream_seconds)
    started, answers = time.perf_counter(), list[str]()

    async def wait_of(chat: int) -> float:
        due = started + chats.index(chat) / _MESSAGES_A_SECOND
        await asyncio.sleep(due - time.perf_counter())
        answers.extend(await hader.ask([chat]))
        return time.perf_counter() - due

    waits = await asyncio.gather(*map(wait_of, chats))
    await hader.settle()
    hader.stage.examiner.check(answers, 0)
    return waits
