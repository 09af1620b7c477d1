"""The CPU that a turn takes, beside LangGraph's, and that an idle process takes."""

import asyncio
from importlib.metadata import version
from statistics import median

from benchmarks.turns import contenders
from benchmarks.turns.contenders import Contender, ratio
from benchmarks.turns.results import Results
from benchmarks.turns.stage import Stage

_EARLIER = 20
_CASES = {0: "fresh", _EARLIER: f"{_EARLIER} earlier turns"}
_IDLE_SECONDS = 5


async def beside_langgraph(stage: Stage, results: Results) -> None:
    rows = []
    async with contenders.hader_on_each_database(stage) as haders:
        for database, hader in haders.items():
            our_chat = await _warm_up(hader)
            async with contenders.langgraph(stage, stage.new_database(database)) as peer:
                their_chat = await _warm_up(peer)
                for earlier, case in _CASES.items():
                    ours, theirs = [], []
                    for _ in range(stage.sizes.rounds):
                        ours.append(await _round(hader, our_chat, earlier))
                        theirs.append(await _round(peer, their_chat, earlier))
                    times, figure = ratio(ours, theirs), f"CPU a turn, {case}"
                    results.judge(figure, "below LangGraph's", database, f"{times:.2f}×", times < 1)
                    rows.append([f"{database}, {case}", _spread(ours), _spread(theirs)])
    head = ["CPU a turn in ms: median (range)", "Hader", f"LangGraph {version('langgraph')}"]
    results.add_table(head, rows)


async def when_idle(stage: Stage, results: Results) -> None:
    async with contenders.hader_on_each_database(stage) as haders:
        for database, hader in haders.items():
            await hader.round(await hader.new_chats(10), 0)
            before = hader.cpu_seconds()
            await asyncio.sleep(_IDLE_SECONDS)
            share = (hader.cpu_seconds() - before) / _IDLE_SECONDS
            results.judge("An idle process", "under 1% CPU", database, f"{share:.2%}", share < 0.01)


async def _warm_up(contender: Contender) -> int:
    """Returns a chat with earlier turns, to be copied."""
    original = await contender.chat_of(_EARLIER)
    await contender.round(await contender.new_chats(20), 0)
    return original


async def _round(contender: Contender, original: int, earlier: int) -> float:
    count = contender.stage.sizes.at_once
    if earlier:
        chats = contender.stage.new_chats(count)
        await contender.copy(original, chats)
    else:
        chats = await contender.new_chats(count)
    return await contender.round(chats, earlier)


def _spread(rounds: list[float]) -> str:
    return f"{median(rounds):.1f} ({min(rounds):.1f}–{max(rounds):.1f})"
