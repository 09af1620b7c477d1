"""What Hader's real requests would cost, by the stand-in's cache and its estimate of tokens."""

import time
from collections import Counter
from functools import partial

from benchmarks.turns import contenders
from benchmarks.turns.contenders import Hader
from benchmarks.turns.results import Results
from benchmarks.turns.stage import SQLITE, Stage
from core.agent import prices
from tests.standins.anthropic_usage import Prompt, PromptCache

_LONG_CHAT = 30
_TYPICAL_CHAT = 5
_THINKING_TOKENS = 100  # a call, assumed: the stand-in's thinking is empty
_PAUSE_SECONDS = 600
_MODELS = ("claude-sonnet-5", "claude-haiku-5-5")
_INPUT = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_CASES: dict[str, dict[str, bool]] = {
    "Busy store: the prompt is already cached": {"warm": True},
    "Quiet store: nothing is cached at first": {},
    "The same, with ten minutes before every turn": {"slow": True},
}


async def cache_and_cost(stage: Stage, results: Results) -> None:
    async with contenders.hader_on_each_database(stage) as haders:
        for database, hader in haders.items():
            used = await _chat(hader, _LONG_CHAT)
            share = used["cache_read_input_tokens"] / sum(used[kind] for kind in _INPUT)
            figure = f"Input read from the prompt cache over {_LONG_CHAT} turns"
            results.judge(figure, "at least 85%", database, f"{share:.1%}", share >= 0.85)
            if database == SQLITE:
                await _price(hader, results)


async def _price(hader: Hader, results: Results) -> None:
    rows = []
    for calls in (1, 2):  # it ends as it began, at two
        hader.stage.examiner.calls_a_turn = calls
        for case, pace in _CASES.items():
            used = await _chat(hader, _TYPICAL_CHAT, **pace)
            output = used["output_tokens"] + calls * _TYPICAL_CHAT * _THINKING_TOKENS
            fresh, written, read = (used[kind] for kind in _INPUT)
            tokens, hour = (fresh, written, read, output), used["ephemeral_1h_input_tokens"]
            costs = (prices.microdollars(model, *tokens, for_an_hour=hour) for model in _MODELS)
            counts = (f"{count:,}" for count in (fresh + written, read, output))
            rows.append([case, str(calls), *counts, *(f"${cost / 1e6:.4f}" for cost in costs)])
    head = ["Calls a turn", "Tokens not from the cache", "From the cache", "Output", *_MODELS]
    results.add_table([f"A conversation of {_TYPICAL_CHAT} turns", *head], rows)


async def _chat(
    hader: Hader, turns: int, *, warm: bool = False, slow: bool = False
) -> Counter[str]:
    model, chat = hader.stage.world.model, await hader.new_chats(1)
    model.cache, model.tokens = PromptCache(), Counter()
    if warm:
        someone_else = {"messages": [{"role": "user", "content": "السلام عليكم"}]}
        model.cache.charge(Prompt(hader.stage.examiner.example | someone_else))
    for turn in range(1, turns + 1):
        await hader.round(chat, None)
        if slow:
            model.cache.clock = partial(_later, _PAUSE_SECONDS * turn)
    return Counter(model.tokens)


def _later(seconds: float) -> float:
    return time.monotonic() + seconds
