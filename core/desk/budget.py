"""The model's daily budget, which all processes share, and the switch that pauses it."""

from collections.abc import Sequence
from datetime import date
from uuid import uuid4

from sqlalchemy import Connection, bindparam, func, select, update

from core.agent.model import Call
from core.db.sql import upsert
from core.db.tables.history import spending
from core.desk import room
from core.desk.scene import Scene
from core.egypt import cairo
from core.store import settings
from core.wording import controls as words

_WARN_AT = 0.8
# Each process adds to a row of its own, so that none waits on another's lock.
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


def why_no_model(scene: Scene, spent: int, *, paused: bool) -> str | None:
    # Staff keep the model through a pause, so that they can look into its reason and lift it.
    if paused and not scene.conversation.is_staff:
        return "paused"
    return "budget_spent" if _share(spent, scene) >= 1 else None


def pause(tx: Connection, *, paused: bool) -> None:
    settings.put(tx, "model_paused", "yes" if paused else "")


def spend(tx: Connection, scene: Scene, calls: Sequence[Call]) -> None:
    cost = sum(call.microdollars for call in calls)
    if not cost:
        return
    addition = {"today": _today(scene), "cost": cost}
    totals = tx.execute(_ADD, addition).first()
    if totals is None:
        first = {"day": _today(scene), "process": _PROCESS, "microdollars": 0}
        tx.execute(upsert(tx, spending).on_conflict_do_nothing(), first)
        totals = tx.execute(_ADD, addition).one()
    share, budget = _share(sum(totals), scene), f"{scene.desk.daily_budget_usd:g}"
    if share >= 1:
        room.alert_once_a_day(tx, scene, words.BUDGET_SPENT.format(budget=budget))
    elif share >= _WARN_AT:
        room.alert_once_a_day(tx, scene, words.BUDGET_NEARLY_SPENT.format(budget=budget))


def _share(microdollars: int, scene: Scene) -> float:
    budget = scene.desk.daily_budget_usd
    return int(microdollars) / 1e6 / budget if budget else 1


def _today(scene: Scene) -> date:
    return cairo.local(scene.now).date()
