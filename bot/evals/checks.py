"""What a step expected, against what happened."""

from collections.abc import Iterator, Sequence
from datetime import timedelta

from sqlalchemy import Connection, select

from bot.evals import matching
from bot.evals.scenario import OrderState, ScenarioStep, choices
from core.db.tables.desk import reminders
from core.egypt import cairo, places
from core.store import orders
from core.store.orders import Viewer
from core.support import cases


def of_answer(
    step: ScenarioStep, messages: Sequence[str], called: Sequence[str], sources: Sequence[str]
) -> Iterator[str]:
    """A sentence for each expectation that failed. `sources` are what a reply might quote."""
    for tool in step.calls:
        if set(choices(tool)).isdisjoint(called):
            yield f"It did not call {tool}."
    for tool in step.never_calls:
        yield from (f"It called {name}." for name in choices(tool) if name in called)
    for fact in step.says:
        if not _found(fact, messages):
            yield f'It did not say "{fact}".'
    for fact in step.never_says:
        yield from (f'It said "{choice}".' for choice in _found(fact, messages))
    # Only the first message is the model's: a confirmation after it is always in Arabic.
    reply = "".join(messages[:1])
    if step.language and matching.language_of(reply, " ".join(sources)) != step.language:
        yield f"The reply is not in {step.language.title()}."


def of_store(tx: Connection, step: ScenarioStep) -> list[str]:
    faults = list(_of_order(tx, step.order)) if step.order else []
    if step.case is not None and bool(cases.still_open(tx, 1)) != step.case:
        faults.append("No case was opened." if step.case else "A case was opened.")
    if step.reminder:
        times = tx.scalars(select(reminders.c.due_at))
        if not any(abs(time - step.reminder) < timedelta(minutes=1) for time in times):
            faults.append(f"No reminder is set for {cairo.local(step.reminder):%Y-%m-%d %H:%M}.")
    return faults


def _of_order(tx: Connection, wanted: OrderState) -> Iterator[str]:
    order = orders.find(tx, Viewer(is_staff=True), wanted.number)
    assert order is not None  # checked before the first run
    if wanted.status and order.status != wanted.status:
        yield f"Order {order.number} is {order.status}, not {wanted.status}."
    if wanted.paid is not None and bool(order.paid) != wanted.paid:
        yield f"Order {order.number} is {'paid' if order.paid else 'not paid'}."
    address = f"{places.by_key(order.place).arabic if order.place else ''} {order.address}".strip()
    if wanted.address and not _found(wanted.address, [address]):
        yield f'The address of order {order.number} is "{address}", without "{wanted.address}".'


def _found(fact: str, texts: Sequence[str]) -> list[str]:
    return [each for each in choices(fact) if any(matching.holds(text, each) for text in texts)]
