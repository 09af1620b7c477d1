"""What a call costs, from Anthropic's list prices of December 2026.

They are at https://platform.claude.com/docs/en/about-claude/pricing and on each model's page.
"""

import re
from typing import NamedTuple


class Price(NamedTuple):
    """Dollars a million tokens, which is microdollars a token."""

    input: float
    output: float
    cache_read: float
    long_prompt_factor: float = 1  # on all three, for a prompt of over `_LONG_PROMPT` tokens


# Where no cache price is published, a tenth of the input price stands in.
PRICES = {
    "claude-haiku-4-5": Price(1, 5, 0.10),
    "claude-haiku-5-5": Price(0.10, 0.50, 0.01, long_prompt_factor=5),
    "claude-sonnet-4-6": Price(3, 15, 0.30),
    "claude-sonnet-5": Price(2, 10, 0.20),
    "claude-sonnet-5-5": Price(2, 10, 0.10),
    "claude-sonnet-5-6": Price(2, 10, 0.20),
    **{f"claude-opus-{v}": Price(5, 25, 0.50) for v in ("4-5", "4-6", "4-7", "4-8", "5")},
    "claude-opus-5-5": Price(4, 20, 0.20),
    "claude-opus-5-6": Price(4, 20, 0.40),
    "claude-fable-5": Price(10, 50, 1),
    "claude-fable-5-1": Price(10, 50, 0.25),
    "claude-fable-5-2": Price(8, 40, 0.20),
}
_CACHE_WRITE = 1.25
_CACHE_WRITE_FOR_AN_HOUR = 2
_LONG_PROMPT = 100_000


def price_of(model: str) -> Price | None:
    """A name that ends in a date is the same model as the name without it."""
    return PRICES.get(re.sub(r"-\d{8}$", "", model))


def microdollars(
    model: str, fresh: int, written: int, read: int, output: int, *, for_an_hour: int = 0
) -> int:
    """`for_an_hour` of the `written` tokens were cached for that long, and not five minutes."""
    # An unlisted model is counted as the dearest one, so that its cost is never understated.
    price = price_of(model) or max(PRICES.values())
    writes = (written - for_an_hour) * _CACHE_WRITE + for_an_hour * _CACHE_WRITE_FOR_AN_HOUR
    uncached = (fresh + writes) * price.input
    factor = price.long_prompt_factor if fresh + written + read > _LONG_PROMPT else 1
    return round(factor * (uncached + read * price.cache_read + output * price.output))
