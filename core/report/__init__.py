"""How the bot is doing."""

import asyncio
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from core import Json
from core.db.database import Database
from core.egypt import cairo
from core.report import daily, questions
from core.report.figures import Figures
from core.report.questions import Question
from core.report.span import Span

_AT_ONCE = 2  # leaves one of the database's readers for customers


@dataclass(frozen=True)
class Report:
    span: Span
    total: Figures
    by_day: dict[date, Figures]  # every day of the span, oldest first
    unanswered: int
    commonest_unanswered: list[Question]

    def as_json(self) -> Json:
        commonest = [{"text": q.text, "times": q.times} for q in self.commonest_unanswered]
        return {
            "from": self.span.first.isoformat(),
            "to": self.span.last.isoformat(),
            **self.total.as_json(),
            "unanswered_questions": {"total": self.unanswered, "commonest": commonest},
            "by_day": [{"day": d.isoformat(), **each.as_json()} for d, each in self.by_day.items()],
        }


async def build(db: Database, days: int, now: datetime) -> Report:
    """For this many of Cairo's days, today included."""
    today = cairo.local(now).date()
    dates = [today - timedelta(days=ago) for ago in reversed(range(days))]
    by_day: dict[date, Figures] = {}
    # A read for each day keeps sorts small, and lets a report that timed out stop.
    for first in range(0, days, _AT_ONCE):
        some = dates[first : first + _AT_ONCE]
        counted = await asyncio.gather(*(db.read(daily.count, day, now) for day in some))
        by_day.update(zip(some, counted, strict=True))
    span, total = Span(dates[0], today), Figures()
    for figures in by_day.values():
        total.add(figures)
    return Report(span, total, by_day, *await db.read(questions.count, span))
