"""The report, for a terminal."""

from collections import Counter
from collections.abc import Iterable

from rich.console import Console
from rich.padding import Padding
from rich.table import Column, Table

from bot.report.units import average, dollars, duration, percent
from core.report import Report
from core.report.figures import Ending, percentile

_ENDINGS = {
    Ending.SOLVED: "Confirmed solved",
    Ending.SILENT: "Ended in silence",
    Ending.HANDED_OVER: "Handed over",
    Ending.UNHAPPY: "Thumbs down, not handed over",
    Ending.ACTIVE: "Still active",
}


def show(report: Report) -> None:
    # Customers' words are printed, so nothing in a string may be read as markup.
    console = Console(markup=False, emoji=False, highlight=False)
    console.print(f"Support from {report.span.first} to {report.span.last}, Cairo time")
    for title, rows in _sections(report).items():
        table = Table.grid(Column(min_width=30, overflow="fold"), padding=(0, 2))
        table.add_column(justify="right", min_width=9)
        for row in rows:
            table.add_row(*(f"{cell:,}" if isinstance(cell, int) else cell for cell in row))
        console.print(f"\n{title}", style="bold")
        console.print(Padding.indent(table if table.rows else "None", 2))


def _sections(report: Report) -> dict[str, Iterable[tuple[str | int, ...]]]:
    total = report.total
    return {
        f"Customers: {len(total.customers):,}": [
            ("Conversations each", average(total.conversations_a_customer))
        ],
        f"Conversations: {total.conversations:,}": [
            (label, total.endings[ending], percent(total.share(ending)))
            for ending, label in _ENDINGS.items()
        ],
        "Sold through the chat": [
            ("Orders", total.chat_orders),
            ("Pounds, with shipping", f"{total.chat_pounds:,}"),
        ],
        "Time to first reply": [
            *_waits("Bot", total.bot_waits),
            *_waits("Staff", total.staff_waits),
        ],
        "Work for staff": [
            ("Cases opened", total.cases),
            ("Cases with no reply", total.cases_without_reply),
            ("Requests sent for approval", total.approvals),
        ],
        "Ratings": [
            ("Asked", total.ratings_asked),
            ("Thumbs up", total.thumbs_up),
            ("Thumbs down", total.thumbs_down),
        ],
        "What customers ask about": [
            (topic.capitalize(), number) for topic, number in total.topics.most_common()
        ],
        f"Questions that the policies couldn't answer: at least {report.unanswered:,}": [
            (question.text, question.times) for question in report.commonest_unanswered
        ],
        "The model": [
            ("Replies the fact check stopped", total.stopped_replies),
            ("Replies made without it", total.replies_without_model),
            ("Cost", dollars(total.dollars)),
            ("Cost per conversation", dollars(total.dollars_a_conversation)),
            ("Cache hit rate", percent(total.cache_hit_rate)),
        ],
        "WhatsApp": [("Messages that Meta billed", total.billed_messages)],
    }


def _waits(who: str, waits: Counter[float]) -> list[tuple[str, str]]:
    return [
        (f"{who}, median", duration(percentile(waits, 50))),
        (f"{who}, 9 in 10 within", duration(percentile(waits, 90))),
    ]
