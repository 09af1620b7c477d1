"""The model's daily budget, which all processes share, and the switch that pauses it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache

from sqlalchemy import Connection, Executable, bindparam, func, select

from core.agent.model import Call, Trouble
from core.context import Context, Desk
from core.db.sql import Upsert, upsert
from core.db.tables.history import spending
from core.db.tables.mailbox import accounts, conversations
from core.mailbox import allowance
from core.mailbox.leases import Postponed
from core.mailbox.priority import has_order
from core.store import settings
from core.wording import controls as words

_OPEN_TO_ALL = 0.7  # the rest is kept for staff, and for customers who have an order
_WARNINGS = {
    1: words.BUDGET_SPENT,
    0.8: words.BUDGET_NEARLY_SPENT,
    _OPEN_TO_ALL: words.BUDGET_RESERVED,
}
_SECONDS_FOR_OTHERS = 1

_TODAY = spending.c.day == bindparam("today")
_IS_THEIRS = spending.c.spender == bindparam("who")
_SPENT = select(func.coalesce(func.sum(spending.c.microdollars), 0)).where(_TODAY).correlate(None)

PAUSED = settings.value_of("model_paused")
SPENT_TODAY = _SPENT.scalar_subquery()
SPENT_BY_SENDER = _SPENT.where(_IS_THEIRS).scalar_subquery()


@dataclass(frozen=True)
class Spent:
    """Today's microdollars, as a turn found them."""

    in_all: int = 0
    by_sender: int = 0
    has_order: bool = False

    def left_in_all(self, context: Context) -> float:
        share = 1 if context.is_staff or self.has_order else _OPEN_TO_ALL
        return context.desk.daily_budget_usd * 1e6 * share - self.in_all

    def left_for_sender(self, context: Context) -> float:
        desk = context.desk
        most = desk.daily_budget_usd if context.is_staff else desk.customer_budget_usd
        return most * 1e6 - self.by_sender

    def with_orders_of(self, tx: Connection, account_id: int | None) -> "Spent":
        return replace(self, has_order=has_order(tx, account_id))


@dataclass
class Holds:
    """What this process's running turns may yet cost, since a cost is recorded when a turn ends."""

    released: int = 0  # ever
    _by_person: Counter[str] = field(default_factory=Counter)

    @contextmanager
    def hold(self, context: Context, spent: Spent, cost: int, *, since: int) -> Iterator[None]:
        """Postpones the turn while others may use up what is left. Most cost less than they hold.

        `since` is `released` from before `spent` was read, which misses the turns that ended later.
        """
        held, person = self._by_person, context.person
        unrecorded = held.total() + self.released - since
        if unrecorded >= spent.left_in_all(context) or held[person] >= spent.left_for_sender(
            context
        ):
            raise Postponed(_SECONDS_FOR_OTHERS)
        held[person] += cost
        try:
            yield
        finally:
            held -= Counter({person: cost})
            self.released += cost


def why_no_model(context: Context, spent: Spent, *, paused: bool) -> Trouble | None:
    # Staff keep the model through a pause, so that they can look into its reason and lift it.
    if paused and not context.is_staff:
        return Trouble.PAUSED
    if spent.left_in_all(context) <= 0:
        is_gone = spent.in_all >= context.desk.daily_budget_usd * 1e6
        return Trouble.BUDGET_SPENT if is_gone else Trouble.BUDGET_RESERVED
    return Trouble.COST_CAP if spent.left_for_sender(context) <= 0 else None


def has_spare(desk: Desk, spent: Spent) -> bool:
    """For work that nobody is waiting for, which never touches the reserve."""
    return spent.in_all < desk.daily_budget_usd * 1e6 * _OPEN_TO_ALL


def pause(tx: Connection, *, paused: bool) -> None:
    settings.put(tx, "model_paused", "yes" if paused else "")


def spend(tx: Connection, context: Context, calls: Sequence[Call]) -> int:
    """Returns the day's total, or 0 if there was nothing to add."""
    cost = sum(call.microdollars for call in calls)
    if not cost:
        return 0
    here, today = context.conversation, context.today
    who = allowance.digest(today, here.channel, context.sender.id)
    row = {"day": today, "spender": who, "conversation_id": here.id, "microdollars": cost}
    totals = tx.execute(_adding(upsert(tx, spending)), row | {"today": today, "who": who}).one()
    return int(sum(totals))


def warning(desk: Desk, microdollars: int) -> str | None:
    """For staff, if the budget is spent or nearly so."""
    budget = desk.daily_budget_usd
    passed = (text for share, text in _WARNINGS.items() if 0 < budget * 1e6 * share <= microdollars)
    text = next(passed, None)
    return text and text.format(budget=f"{budget:g}")


def top_spenders(tx: Connection, context: Context, most: int) -> dict[int, int]:
    """Today's microdollars, by the latest conversation of each customer who can still be muted."""
    top = (
        select(conversations.c.id, spending.c.microdollars)
        .join_from(spending, conversations, conversations.c.id == spending.c.conversation_id)
        .join_from(conversations, accounts)
        .where(_TODAY, ~accounts.c.muted)
        .order_by(spending.c.microdollars.desc())
        .limit(most)
        .with_for_update(read=True, of=accounts)  # none is erased while they are being named
    )
    return {row.id: row.microdollars for row in tx.execute(top, {"today": context.today})}


@cache
def _adding(row: Upsert) -> Executable:
    """Each person has a row of their own, so that no turn waits for another's commit."""
    added = {
        "microdollars": spending.c.microdollars + row.excluded.microdollars,
        "conversation_id": row.excluded.conversation_id,
    }
    others = spending.alias("others")
    by_others = select(func.coalesce(func.sum(others.c.microdollars), 0)).where(
        others.c.day == bindparam("today"), others.c.spender != bindparam("who")
    )
    statement = row.on_conflict_do_update(index_elements=spending.primary_key, set_=added)
    return statement.returning(spending.c.microdollars, by_others.scalar_subquery())
