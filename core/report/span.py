"""A stretch of Cairo's days, and the time between two moments."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Double, and_
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.expression import FunctionElement

from core.egypt import cairo


@dataclass(frozen=True)
class Span:
    first: date
    last: date

    @property
    def end(self) -> datetime:
        return _midnight(self.last + timedelta(days=1))

    def holds(self, moment: ColumnElement[datetime]) -> ColumnElement[bool]:
        """The bounds are worked out here, since SQLite knows no time zones."""
        return and_(moment >= _midnight(self.first), moment < self.end)


def _midnight(day: date) -> datetime:
    return cairo.local(datetime.combine(day, time.min))


class SecondsBetween(FunctionElement[float]):
    """From one moment to another, to a tenth of a second."""

    type = Double()
    inherit_cache = True


@compiles(SecondsBetween, "sqlite")
def _sqlite_seconds(element: SecondsBetween, compiler: SQLCompiler, **options: Any) -> str:
    start, end = (compiler.process(moment, **options) for moment in element.clauses)
    return f"round((julianday({end}) - julianday({start})) * 86400, 1)"


@compiles(SecondsBetween, "postgresql")
def _postgresql_seconds(element: SecondsBetween, compiler: SQLCompiler, **options: Any) -> str:
    start, end = (compiler.process(moment, **options) for moment in element.clauses)
    return f"round(date_part('epoch', {end} - {start}) * 10) / 10"
