"""A stretch of Cairo's days, and the rows that customers made in it."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Connection, Double, Select, Text, and_, cast, func, select
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.expression import FunctionElement

from core.db.tables.mailbox import accounts, conversations
from core.egypt import cairo
from core.store import settings

_TERMINAL = "local"  # the channel of `hader ask`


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


def is_customer_chat(tx: Connection, chat_id: ColumnElement[int]) -> ColumnElement[bool]:
    """Only a customer's private chat has an account: staff and groups have none."""
    return _account_of(tx, chat_id).scalar_subquery().is_not(None)


def customer_of(tx: Connection, chat_id: ColumnElement[int]) -> ColumnElement[str]:
    """One name for all the accounts that proved a phone. Null if the chat is no customer's."""
    name = func.coalesce(accounts.c.phone, "#" + cast(accounts.c.id, Text))
    return _account_of(tx, chat_id).join(accounts).with_only_columns(name).scalar_subquery()


def _account_of(tx: Connection, chat_id: ColumnElement[int]) -> Select[Any]:
    # Given a join instead, PostgreSQL reads every chat there has ever been, for each day.
    account = select(conversations.c.account_id).where(conversations.c.id == chat_id)
    # The owner's trials would skew a real store's figures, but they are all that the sample has.
    if settings.get(tx, "contents") != "sample":
        account = account.where(conversations.c.channel != _TERMINAL)
    return account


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
