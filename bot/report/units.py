"""Figures as people read them. A figure with nothing to go on is a dash, never a zero."""

from collections.abc import Sequence

UNKNOWN = "–"


def percent(share: float | None) -> str:
    return UNKNOWN if share is None else f"{share:.0%}"


def average(number: float | None) -> str:
    return UNKNOWN if number is None else f"{number:.1f}"


def brief(amount: float) -> str:
    """Over a bar, where there is room for about three digits."""
    decimals = sum(amount < limit for limit in (100, 10, 0.1))
    return f"{round(amount, decimals):,g}" if amount < 1000 else f"{amount:,.0f}"


def dollars(amount: float | None, pattern: str = "${}") -> str:
    if amount is None:
        return UNKNOWN
    return pattern.format(f"{amount:.4f}" if 0 < amount < 0.1 else f"{amount:,.2f}")


def duration(seconds: float | None, patterns: Sequence[str] = ("{} s", "{} min", "{} h")) -> str:
    if seconds is None:
        return UNKNOWN
    unit = (seconds >= 60) + (seconds >= 3600)
    return patterns[unit].format(f"{seconds / 60**unit:.1f}")
