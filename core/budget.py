"""The model's daily budget, which all processes share, and the switch that pauses it."""

from collections.abc import Sequence
from datetime import date
from uuid import uuid4

from sqlalchemy import Connection, bindparam, func, select, update

from core.agent.model import Call, Trouble
from core.context import Context
from core.db.sql import upsert
from core.db.tables.history import spending
from core.egypt import cairo
from core.store import settings
from core.wording import controls as words

_WARN_AT = 0.8
# Each process adds to a row of its own, so that one that is paused holds up no other.
_PROCESS = uuid4().hex

_TODAY = spending.c.day == bindparam("today")
_SPENT = select(func.coalesce(func.sum(spending.c.microdollars), 0)).where(_TODAY)
_BY_OTHERS = _SPENT.where(spending.c.process != _PROCESS)
_ADD = (
    update(spending)
    .where(_TODAY, spending.c.process == _PROCESS)
    .values(microdollars=spending.c.microdollars + bindparam("cost"))
    .returning(spending.c.microdollars, _BY_OTHERS.correlate(None).scalar_subquery())
)

PAUSED = settings.value_of("model_paused")
SPENT_TODAY = _SPENT.scalar_subquery()


def why_no_model(context: Context, spent: int, *, paused: bool) -> Trouble | None:
    # Staff keep the model through a pause, so that they can look into its reason and lift it.
    if paused and not context.is_staff:
        return Trouble.PAUSED
    return Trouble.BUDGET_SPENT if _share(spent, context) >= 1 else None


def pause(tx: Connection, *, paused: bool) -> None:
    settings.put(tx, "model_paused", "yes" if paused else "")


def spend(tx: Connection, context: Context, calls: Sequence[Call]) -> str | None:
    """Returns a warning for staff if the budget is spent, or nearly so."""
    cost = sum(call.microdollars for call in calls)
    if not cost:
        return None
    addition = {"today": _today(context), "cost": cost}
    totals = tx.execute(_ADD, addition).first()
    if totals is None:
        first = {"day": _today(context), "process": _PROCESS, "microdollars": 0}
        tx.execute(upsert(tx, spending).on_conflict_do_nothing(), first)
        totals = tx.execute(_ADD, addition).one()
    share, budget = _share(sum(totals), context), f"{context.desk.daily_budget_usd:g}"
    if share < _WARN_AT:
        return None
    return (words.BUDGET_SPENT if share >= 1 else words.BUDGET_NEARLY_SPENT).format(budget=budget)


def _share(microdollars: int, context: Context) -> float:
    budget = context.desk.daily_budget_usd
    return int(microdollars) / 1e6 / budget if budget else 1


def _today(context: Context) -> date:
    return cairo.local(context.now).date()
