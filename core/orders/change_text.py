"""A change to an order, put into words by code so that the words are exactly true."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from core.egypt import cairo, places
from core.egypt.money import as_number
from core.orders.selling import sale_text
from core.orders.selling.sale_text import in_lines
from core.store import change_rules, changes, lines
from core.store.changes import Cancel, Change, Exchange, NewAddress, NewItems, Other, Return
from core.store.order import Item, Order
from core.store.pricing.discount import worth
from core.store.profile import Profile
from core.wording import changes as words
from core.wording import to_do

_MOST_ITEMS = 15  # a card must fit in one message


def asked(order: Order, change: Change) -> str:
    match change:
        case Cancel(reason):
            return in_lines(
                words.CANCEL.format(order=order.number),
                _listed([replace(item, price=None) for item in order.items], most=5),
                _total(words.WORTH, order.sure_total),
                words.REFUND_BY_STAFF
                if order.paid
                else _total(words.DEPOSIT_REFUND, order.deposit or None),
                _reason(reason),
            )
        case NewAddress():
            return _address(words.ADDRESS, order, change)
        case NewItems():
            what = words.ITEMS.format(order=order.number)
            return in_lines(what, _swapped(change), _bill(order, change))
        case Exchange(defective=defective):
            what = words.EXCHANGE.format(order=order.number)
            return in_lines(what, agreed(change), words.DEFECT if defective else "")
        case Return(_, defective, reason):
            what = words.RETURN.format(order=order.number, items=_returning(change))
            return in_lines(what, words.DEFECT if defective else "", _reason(reason))
        case Other(details):
            return words.OTHER.format(order=order.number, details=details)


def to_confirm(order: Order, change: Change, store: Profile) -> str:
    return in_lines(asked(order, change), _deposit(order, change, store))


def question(*, needs_approval: bool, to_staff: bool) -> str:
    if not needs_approval:
        return words.ASK
    return words.STAFF_ASK_TO_REQUEST if to_staff else words.ASK_TO_REQUEST


def done(order: Order, change: Change, store: Profile, *, to_staff: bool) -> str:
    if to_staff and change.by_staff:
        return in_lines(words.STAFF_APPROVED.format(order=order.number), agreed(change))
    # On a new address, a deposit only changes what is left to pay.
    has_paid = order.paid or changes.owes_refund(order, change)
    money = words.STAFF_MONEY if to_staff else words.MONEY_WITH_STAFF
    money = money if has_paid and changes.moves_money(order, change) else ""
    match change:
        case Cancel():
            return in_lines(words.CANCELLED.format(order=order.number), money)
        case NewAddress():
            return in_lines(_address(words.ADDRESS_CHANGED, order, change), money)
        case NewItems() if change.bill:
            changed = words.ITEMS_CHANGED.format(order=order.number)
            items = _listed(changes.applied(order, change).items)
            deposit = _deposit(order, change, store)
            how = sale_text.how_to_pay(store) if deposit and not to_staff else ""
            return in_lines(changed, items, _bill(order, change), deposit, how)
        case Exchange():
            return in_lines(words.EXCHANGE_APPROVED.format(order=order.number), agreed(change))
        case Return():
            approved = words.RETURN_APPROVED.format(order=order.number)
            return in_lines(approved, store.returns.instructions.strip() or words.RETURN_WITH_STAFF)
    return words.OTHER_APPROVED.format(order=order.number)


def agreed(change: Change) -> str:
    """What staff took on. It is empty for a change that the bot makes itself."""
    match change:
        case NewItems(bill=None):
            return _swapped(change)
        case Exchange():
            return in_lines(_swapped(change), _cost(change))
        case Return():
            return to_do.RETURN.format(items=_returning(change))
        case Other(details):
            return details
    return ""


def advice(order: Order, change: Change, store: Profile) -> str:
    """What staff should know before they decide."""
    undated = isinstance(change, Return | Exchange) and not order.delivered_at
    payment = {True: words.PAID, None: words.PAYMENT_UNKNOWN, False: ""}[order.paid]
    if order.deposit and not order.paid:
        payment = _total(words.PARTLY_PAID, order.deposit)
    return in_lines(
        words.CHECK_NOT_SHIPPED if not change.by_staff or isinstance(change, NewItems) else "",
        words.FOR_STAFF_TO_DO if change.by_staff else "",
        words.GROWS_LARGE if change_rules.grows_large(order, change, store.selling) else "",
        words.NO_DELIVERY_DATE if undated else "",
        payment if changes.moves_money(order, change) else "",
    )


def summary(order: Order) -> str:
    address = "، ".join(filter(None, (order.name, places.in_full(order.address, order.place))))
    return in_lines(
        order.headline, address, _total(words.TOTAL, order.sure_total), _left_to_pay(order)
    )


def details(order: Order) -> str:
    """For whoever decides on a request. A card stays up for days, so it never says "yesterday"."""
    day = order.delivered_at and cairo.local(order.delivered_at)
    delivered = words.DELIVERED_ON.format(day=day) if day else ""
    return in_lines(summary(order), _listed(order.items), delivered)


def returned(order: Order, change: Return) -> str:
    stay, items = lines.split(lines.itemised(order.items), changes.sent_back(order, change))
    if lines.are_priced(items):
        value = _total(words.RETURN_VALUE, worth(items))
        return in_lines(_listed(items), value, _total(words.ORDER_DISCOUNT, order.discount or None))
    is_whole = not stay and bool(order.items or not change.items)
    return in_lines(
        _listed(items), _total(words.RETURN_VALUE, order.goods_total if is_whole else None)
    )


def _returning(change: Return) -> str:
    counted = [_priced(Item(*each)) for each in zip(change.items, change.quantities, strict=False)]
    return "، ".join(counted or change.items) or words.WHOLE_ORDER


def _swapped(change: NewItems | Exchange) -> str:
    """Never shortened, since she confirms it."""
    out = (words.TAKEN_OUT.format(item=_priced(item)) for item in change.remove)
    return in_lines(*out, *(words.PUT_IN.format(item=_priced(item)) for item in change.add))


def _bill(order: Order, change: NewItems) -> str:
    if not (bill := change.bill):
        return words.TOTAL_UNKNOWN
    was = order.discount or Decimal()
    discount = words.OTHER_DISCOUNT if was else words.FIRST_DISCOUNT
    discount = discount if bill.discount else words.NO_DISCOUNT
    discount = discount.format(total=as_number(bill.discount), was=as_number(was))
    return in_lines(
        "" if bill.discount == was else discount,
        _fee_and_total(order, bill.fee, bill.total),
        _left_to_pay(changes.applied(order, change)),
        _total(words.OVERPAID, changes.overpaid(order, change) or None),
    )


def _fee_and_total(order: Order, fee: Decimal | None, total: Decimal | None) -> str:
    shipping = words.SAME_FEE if fee == order.shipping else words.NEW_FEE
    return in_lines(
        words.NO_FEE if fee == 0 else _total(shipping, fee),
        _total(words.SAME_TOTAL if total == order.total else words.NEW_TOTAL, total),
    )


def _deposit(order: Order, change: Change, store: Profile) -> str:
    return _total(words.NEEDS_A_DEPOSIT, change_rules.first_deposit(order, change, store.selling))


def _cost(change: Exchange) -> str:
    difference, fee = change.difference, change.fee
    no_difference = words.DIFFERENCE_UNKNOWN if difference is None else words.NO_DIFFERENCE
    no_fee = words.EXCHANGE_FEE_UNKNOWN if fee is None else words.EXCHANGE_FREE
    both = difference + fee if difference and fee else None
    return in_lines(
        _either_way(words.DIFFERENCE_DUE, words.DIFFERENCE_OWED, difference) or no_difference,
        _total(words.EXCHANGE_FEE, fee) if fee else no_fee,
        _either_way(words.EXCHANGE_DUE, words.EXCHANGE_OWED, both),
    )


def _either_way(due: str, owed: str, amount: Decimal | None) -> str:
    return _total(due if amount > 0 else owed, abs(amount)) if amount else ""


def _listed(items: Sequence[Item], most: int = _MOST_ITEMS) -> str:
    more = words.MORE_ITEMS.format(count=len(items[most:])) if items[most:] else ""
    return in_lines(*map(_priced, items[:most]), more)


def _priced(item: Item) -> str:
    pieces = words.PIECES.format_map(vars(item))
    if item.price is None:
        return pieces
    return words.PRICED.format(pieces=pieces, total=as_number(item.price * item.quantity))


def _address(sentence: str, order: Order, change: NewAddress) -> str:
    return in_lines(
        sentence.format(order=order.number, address=places.in_full(change.address, change.place)),
        _fee_and_total(order, change.fee, change.total),
        _left_to_pay(changes.applied(order, change)),
        words.TOTAL_UNKNOWN if changes.leaves_total_to_staff(order, change) else "",
    )


def _left_to_pay(order: Order) -> str:
    if not (order.deposit and order.cash_due):
        return ""
    return words.LEFT_TO_PAY.format(deposit=as_number(order.deposit), due=as_number(order.cash_due))


def _total(sentence: str, total: Decimal | None) -> str:
    return "" if total is None else sentence.format(total=as_number(total))


def _reason(reason: str) -> str:
    return reason and words.REASON.format(reason=reason)
