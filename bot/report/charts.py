"""Bars that carry their own figures, since neither paper nor a phone can show one on hover."""

from collections.abc import Mapping
from datetime import date
from xml.etree.ElementTree import Element

from bot.report import units
from bot.report.markup import tag
from core.wording import report as words

# A day's amounts from the bottom of its bar up, each under the CSS class that colours it.
# It is empty on a day with nothing to go on.
Stack = Mapping[str, float]

_DAYS_A_MONTH = 31


def by_day(caption: str, stacks: Mapping[date, Stack]) -> Element:
    """The days wrap like a calendar's, all on one scale, so none is ever too narrow to label."""
    if not any(stacks.values()):
        return tag("p", words.NOTHING, class_="nothing")
    totals = [sum(stack.values()) for stack in stacks.values()]
    tallest, widest = max(totals) or 1, max(len(units.brief(total)) for total in totals)
    days = (_day(day, stack, tallest) for day, stack in stacks.items())
    return tag(
        "figure",
        tag("figcaption", caption),
        tag("ol", *days, style=f"--digits:{widest}"),
        class_="long" if len(stacks) > _DAYS_A_MONTH else "",
    )


def ranking(counts: list[tuple[str, int]]) -> Element:
    """`counts` has the largest first."""
    if not counts:
        return tag("p", words.NOTHING, class_="nothing")
    rows = (
        tag(
            "tr",
            tag("th", tag("bdi", label), scope="row"),
            tag("td", tag("div", style=f"width:{count / counts[0][1]:.1%}")),
            tag("td", f"{count:,}"),
        )
        for label, count in counts
    )
    return tag("table", *rows)


def _day(day: date, stack: Stack, tallest: float) -> Element:
    total = tag("b", units.brief(sum(stack.values())) if stack else units.UNKNOWN)
    blocks = (
        tag("i", class_=colour, style=f"--share:{amount / tallest:.4f}")
        for colour, amount in stack.items()
        if amount
    )
    parts = [tag("span", units.brief(amount), class_=colour) for colour, amount in stack.items()]
    return tag(
        "li",
        tag("div", *blocks, total),
        tag("time", f"{day.day}/{day.month}", datetime=day),
        *(parts if len(parts) > 1 else ()),
    )
