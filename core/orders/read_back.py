"""What to say once a live store shows a change, when its figures may not be the agreed ones.

A platform may leave the fee as it was, tax it, or work the whole total out again.
"""

from dataclasses import replace

from core.context import Context
from core.egypt.money import as_number
from core.orders import change_text
from core.store.changes import LiveChange, NewAddress
from core.store.order import Order
from core.wording import sources as words


def told(context: Context, agreed: LiveChange, after: Order) -> str:
    """For whoever asked, who always hears the store's own total."""
    change, totals = agreed.change, _differing_totals(agreed, after)
    has_staff, lines = context.desk.support_channel, []
    if _kept_its_fee(agreed, after):
        lines.append(words.FEE_WITH_STAFF if has_staff else context.call_us)
        if totals:
            lines.append(words.TOTAL_UNTIL_THEN.format_map(totals))
    elif isinstance(change, NewAddress):
        change = replace(change, fee=after.shipping, total=after.total)
        if totals:
            lines.append(words.NOT_AS_QUOTED.format_map(totals))
            lines.append(words.DIFFERENCE_WITH_STAFF if has_staff else context.call_us)
    done = change_text.done(
        replace(agreed.order, paid=after.paid), change, context.store, to_staff=context.is_staff
    )
    return "\n".join([done, *lines])


def to_do(agreed: LiveChange, after: Order) -> list[str]:
    """For staff, who can make the order what was agreed."""
    change, totals, lines = agreed.change, _differing_totals(agreed, after), []
    if not isinstance(change, NewAddress) or change.fee is None:
        return []
    fee = as_number(change.fee)
    if _kept_its_fee(agreed, after):
        lines.append(words.SET_THE_FEE.format(order=after.number, fee=fee))
        if totals:
            lines.append(words.TOTAL_TO_REACH.format_map(totals))
    elif totals:
        lines.append(words.RECALCULATED.format(order=after.number, **totals))
        if after.shipping and after.shipping > change.fee:
            lines.append(words.FEE_WAS_TAXED.format(fee=fee, taxed=as_number(after.shipping)))
    return lines


def _kept_its_fee(agreed: LiveChange, after: Order) -> bool:
    change, old_fee = agreed.change, agreed.order.shipping
    is_new = isinstance(change, NewAddress) and change.fee not in (None, old_fee)
    return is_new and after.shipping == old_fee


def _differing_totals(agreed: LiveChange, after: Order) -> dict[str, float]:
    """The store's and the one that was quoted. Empty if they are the same."""
    quoted = agreed.change.total if isinstance(agreed.change, NewAddress) else None
    if quoted is None or after.total is None or after.total == quoted:
        return {}
    return {"total": as_number(after.total), "quoted": as_number(quoted)}
