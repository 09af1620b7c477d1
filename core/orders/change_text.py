"""A change to an order, put into words by code so that the words are exactly true."""

from collections.abc import Sequence
from decimal import Decimal

from core.egypt import cairo, places
from core.egypt.money import as_number
from core.store import changes
from core.store.changes import Cancel, Change, NewAddress, Other, Return
from core.store.order import Item, Order
from core.store.profile import Profile
from core.wording import changes as words

_MOST_ITEMS = 15  # a card must fit in one message


def asked(order: Order, change: Change) -> str:
    match change:
        case Cancel(reason):
            return _lines(
                words.CANCEL.format(order=order.number),
                "، ".join(item.product for item in order.items[:5]),
                _total(words.TOTAL, order.sure_total),
                words.REFUND_BY_STAFF
                if order.paid
                else _total(words.DEPOSIT_REFUND, order.deposit or None),
                _reason(reason),
            )
        case NewAddress():
            return _address(words.ADDRESS, order, change)
        case Return(items, defective, reason):
            listed = "، ".join(items) or words.WHOLE_ORDER
            what = words.RETURN.format(order=order.number, items=listed)
            return _lines(what, words.DEFECT if defective else "", _reason(reason))
        case Other(details):
            return words.OTHER.format(order=order.number, details=details)


def done(order: Order, change: Change, store: Profile) -> str:
    # On a new address, a deposit only changes what is left to pay.
    has_paid = order.paid or changes.owes_refund(order, change)
    money = words.MONEY_WITH_STAFF if has_paid and changes.moves_money(order, change) else ""
    match change:
        case Cancel():
            return _lines(words.CANCELLED.format(order=order.number), money)
        case NewAddress():
            return _lines(_address(words.ADDRESS_CHANGED, order, change), money)
        case Return():
            approved = words.RETURN_APPROVED.format(order=order.number)
            return _lines(approved, store.returns.instructions.strip() or words.RETURN_WITH_STAFF)
        case Other():
            return words.OTHER_APPROVED.format(order=order.number)


def advice(order: Order, change: Change) -> str:
    """What staff should know before they decide."""
    edits_order = isinstance(change, Cancel | NewAddress)
    undated = isinstance(change, Return) and not order.delivered_at
    payment = {True: words.PAID, None: words.PAYMENT_UNKNOWN, False: ""}[order.paid]
    if order.deposit and not order.paid:
        payment = _total(words.PARTLY_PAID, order.deposit)
    return _lines(
        words.CHECK_NOT_SHIPPED if edits_order else words.FOR_STAFF_TO_DO,
        words.NO_DELIVERY_DATE if undated else "",
        payment if changes.moves_money(order, change) else "",
    )


def summary(order: Order) -> str:
    place = places.by_key(order.place).arabic if order.place else ""
    address = "، ".join(filter(None, (order.name, place, order.address)))
    return _lines(
        order.headline, address, _total(words.TOTAL, order.sure_total), _left_to_pay(order)
    )


def details(order: Order) -> str:
    """For whoever decides on a request. A card stays up for days, so it never says "yesterday"."""
    day = order.delivered_at and cairo.local(order.delivered_at)
    delivered = words.DELIVERED_ON.format(day=day) if day else ""
    return _lines(summary(order), _listed(order.items), delivered)


def returned(order: Order, change: Return) -> str:
    """A return names products, so it counts every piece of them that the order has."""
    items = [item for item in order.items if item.product in change.items or not change.items]
    prices = [item.price * item.quantity for item in items if item.price is not None]
    if items and len(prices) == len(items):
        value = _total(words.RETURN_VALUE, sum(prices, Decimal()))
        return _lines(_listed(items), value, _total(words.ORDER_DISCOUNT, order.discount or None))
    is_whole = len(items) == len(order.items)
    return _lines(
        _listed(items), _total(words.RETURN_VALUE, order.goods_total if is_whole else None)
    )


def _listed(items: Sequence[Item]) -> str:
    more = words.MORE_ITEMS.format(count=len(items[_MOST_ITEMS:])) if items[_MOST_ITEMS:] else ""
    return _lines(*map(_priced, items[:_MOST_ITEMS]), more)


def _priced(item: Item) -> str:
    pieces = words.PIECES.format_map(vars(item))
    if item.price is None:
        return pieces
    return words.PRICED.format(pieces=pieces, total=as_number(item.price * item.quantity))


def _address(sentence: str, order: Order, change: NewAddress) -> str:
    place = places.by_key(change.place).arabic
    return _lines(
        sentence.format(order=order.number, place=place, address=change.address),
        "" if change.fee is None else words.NEW_FEE.format(fee=as_number(change.fee)),
        _total(words.NEW_TOTAL, change.total),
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


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))
