"""All the edits that one message of staff's asked for, which one press makes together."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import TypeVar

from sqlalchemy import Connection

from core import confirmations
from core.agent.toolbox import ToolError
from core.confirmations import Proposal
from core.context import Context, Response, reply
from core.mailbox.inbox import Received
from core.mailbox.messages import Outgoing
from core.orders import change_text, edit_text, order_changes
from core.orders.order_changes import ChangeOrder
from core.store import edits, orders, updates
from core.store.catalogue import products
from core.store.changes import Cancel, NotAllowed
from core.store.edits import Edit
from core.store.order import Order, Status
from core.store.sync import live_records
from core.store.updates import OrderUpdate, ProductUpdate, RateUpdate
from core.support import cases, payment_receipts, support_channel
from core.wording import edits as words

U = TypeVar("U", OrderUpdate, ProductUpdate)

# Few enough to be read before the press, and short enough for one message.
MOST_EDITS = 20
_LONGEST_TEXT = 8_000
_FULL = (
    f"Not offered: a confirmation holds at most {MOST_EDITS} orders and products, and is never "
    "shortened. Say which were left out, to be asked for after the press."
)


@dataclass
class _Plan:
    edits: list[Edit] = field(default_factory=list)
    cancellations: list[Order] = field(default_factory=list)

    def in_words(self, context: Context) -> str:
        paragraphs = edit_text.described(self.edits)
        for order in self.cancellations:
            waits = order_changes.waits_for_staff(context, order, Cancel())
            lines = change_text.asked(order, Cancel()), words.CANCELLING_WAITS if waits else ""
            paragraphs.append("\n".join(filter(None, lines)))
        return "\n\n".join(paragraphs)


@dataclass(frozen=True)
class EditBatch(Proposal, tag="edit_batch"):
    is_money: bool
    orders: tuple[OrderUpdate, ...] = ()
    products: tuple[ProductUpdate, ...] = ()
    rates: tuple[RateUpdate, ...] = ()
    shown: str = ""  # what its confirmation says that it will do

    def carry_out(self, tx: Connection, context: Context) -> Response:
        """All of it or none, and only if it would still be worded as it was shown."""
        if self.products or self.rates:
            edits.lock_lists(tx)
        try:
            plan = self.plan(tx, context)
            if plan.in_words(context) != self.shown:
                raise NotAllowed(words.STALE)
        except NotAllowed as why:
            return reply(words.CANNOT.format(why=why))
        _make(tx, context, plan.edits)
        said = [Outgoing(words.SAVED)] if plan.edits else []
        for order in plan.cancellations:
            said += ChangeOrder(order.number, Cancel()).carry_out(tx, context).say
        return Response([Outgoing("\n".join(each.text for each in said))] if said else [])

    def plan(self, tx: Connection, context: Context) -> _Plan:
        plan = _Plan()
        stored = orders.by_keys(tx, [update.key for update in self.orders], lock=True)
        for update in self.orders:
            with _about(words.ORDER.format(order=update.key)):
                _plan_order(tx, context, update, stored.get(update.key), plan)
        for each in self.products:
            with _about(each.name or each.sku):
                plan.edits.append(_plan_product(tx, context, each, plan))
        if self.rates:
            _require_approver(context)
            plan.edits += updates.of_rates(tx, self.rates)
        plan.edits = list(filter(edit_text.changes_in, plan.edits))
        return plan

    def joined(self, later: "EditBatch") -> "EditBatch":
        return EditBatch(
            self.is_money,
            _merged((*self.orders, *later.orders), lambda each: each.key),
            _merged((*self.products, *later.products), lambda e: (e.sku, e.name, e.variant)),
            (*self.rates, *later.rates),
        )


def propose(tx: Connection, context: Context, *parts: EditBatch) -> list[Outgoing]:
    """Adds to the turn's two confirmations: one for money, and one for the rest."""
    drafts = []
    for part in parts:
        subject = "edits:money" if part.is_money else "edits"
        earlier = confirmations.drafted(tx, context, subject)
        batch = earlier.joined(part) if isinstance(earlier, EditBatch) else part
        try:
            shown = batch.plan(tx, context).in_words(context)
        except NotAllowed as why:
            raise ToolError(f"Not offered. {why}") from None
        if len(batch.orders) + len(batch.products) > MOST_EDITS or len(shown) > _LONGEST_TEXT:
            raise ToolError(_FULL)
        if shown != (earlier.shown if isinstance(earlier, EditBatch) else ""):
            drafts.append((subject, replace(batch, shown=shown)))
    if not drafts:
        raise ToolError("Nothing was added: it is so already, or is on the confirmation already.")
    cards = []
    for subject, batch in drafts:
        if batch.shown:
            text = f"{words.ASK_MONEY if batch.is_money else words.ASK}\n\n{batch.shown}"
            cards += confirmations.draft(tx, context, subject, text, batch)
        else:  # a later call has taken back all of an earlier one
            confirmations.discard(tx, context, subject)
    return cards


def preview(tx: Connection, context: Context, parts: Sequence[EditBatch]) -> str:
    """The lines that these would add to the confirmations. It is `propose` that refuses."""
    paragraphs = []
    for part in parts:
        with suppress(NotAllowed):
            paragraphs.append(part.plan(tx, context).in_words(context))
    return "\n\n".join(filter(None, paragraphs))


def record_payment(tx: Connection, context: Context, pressed: Received) -> Response:
    """The button under a receipt. It names the order and the amount, so it is the confirmation."""
    if not context.is_approver:
        return reply(words.APPROVERS_ONLY)
    case = cases.of(tx, context.conversation)
    payment = payment_receipts.payment_on(tx, case.conversation_id, pressed.value) if case else None
    if payment is None:
        return reply(words.RECEIPT_STALE)
    order, amount = payment
    paid = OrderUpdate(order.key, amount_paid=amount)
    _make(tx, context, [paid.applied_to(tx, order, context.now)])
    saved = words.PAYMENT_SAVED if amount == order.total else words.DEPOSIT_SAVED
    return reply(saved.format(order=order.number, name=context.sender.name))


def _plan_order(
    tx: Connection, context: Context, update: OrderUpdate, order: Order | None, plan: _Plan
) -> None:
    if order is None:
        raise NotAllowed(words.NO_SUCH_ORDER)
    cancels = update.status == Status.CANCELLED
    if order.live_id and update != OrderUpdate(order.key, Status.CANCELLED):
        link = context.admin_link("order", order.live_id)
        raise NotAllowed(words.IN_THE_STORE.format(link=link))
    edit = update.applied_to(tx, order, context.now)
    if update.amount_paid is not None or edit.moves_money:
        _require_approver(context)
    if cancels:
        order_changes.check(tx, context, order, Cancel())
        plan.cancellations.append(order)
    plan.edits.append(edit)


def _plan_product(tx: Connection, context: Context, update: ProductUpdate, plan: _Plan) -> Edit:
    stored = products.by_sku(tx, update.sku)
    is_live = live_records.is_live(tx, stored) if stored else update.name is not None
    if context.services.sync and is_live:
        link = context.admin_link("product", stored.product_id if stored else "")
        raise NotAllowed(words.IN_THE_STORE.format(link=link))
    if update != ProductUpdate(update.sku, stock=update.stock):
        _require_approver(context)
    edit = update.applied_to(tx, stored, context.today)
    if any((each.kind, each.key) == (edit.kind, edit.key) for each in plan.edits):
        raise NotAllowed(words.PRODUCT_EXISTS)
    return edit


def _make(tx: Connection, context: Context, made: Sequence[Edit]) -> None:
    for edit in made:
        edits.make(tx, edit, context.person, context.now)
    if made:
        title = words.RECORD.format(name=context.sender.name)
        support_channel.post(
            tx, context, Outgoing("\n\n".join([title, *edit_text.described(made)]))
        )


def _merged(asked: Sequence[U], target: Callable[[U], object]) -> tuple[U, ...]:
    """A later call on the same order or product adds to the earlier one, or corrects it."""
    merged: dict[object, U] = {}
    for each in asked:
        earlier = merged.get(target(each), each)
        merged[target(each)] = replace(earlier, **updates.given(**vars(each)))
    return tuple(merged.values())


def _require_approver(context: Context) -> None:
    if not context.is_approver:
        raise NotAllowed(words.APPROVERS_ONLY)


@contextmanager
def _about(what: str) -> Iterator[None]:
    """A refusal names which of the batch it is about."""
    try:
        yield
    except NotAllowed as why:
        raise NotAllowed(words.ABOUT.format(what=what, why=why)) from None
