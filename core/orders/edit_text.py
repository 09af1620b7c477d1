"""Staff's edits, put into words by code as before and after. No value is ever cut short."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, time
from decimal import Decimal

from core.egypt import cairo
from core.egypt.money import as_number
from core.store import shipping, stock
from core.store.catalogue.products import Product
from core.store.edits import Edit, Record
from core.store.order import Order, Status
from core.store.shipping import Rate
from core.wording import edits as words


def described(edits: Sequence[Edit]) -> list[str]:
    """A paragraph for each, but one for all the places whose rates change alike."""
    paragraphs, alike = [], defaultdict(list)
    for edit in edits:
        if isinstance(edit.after, Rate):
            alike[changes_in(edit)].append(shipping.name_of(edit.key))
        elif isinstance(edit.after, Order | Product):
            paragraphs.append(f"{_title(edit.after, edit.is_new)}\n{changes_in(edit)}")
    for lines, names in alike.items():
        paragraphs.append(f"{words.SHIPPING_TO.format(places='، '.join(names))}\n{lines}")
    return paragraphs


def changes_in(edit: Edit) -> str:
    """Empty if it changes nothing."""
    before, after = edit.before, edit.after
    new = _shown(after)
    old = _shown(before) if before else dict.fromkeys(new, "") | {"fee": words.NOT_SERVED}
    lines = [_change(fact, old[fact], value) for fact, value in new.items() if value != old[fact]]
    if isinstance(before, Order) and isinstance(after, Order):
        if old["paid"] != new["paid"]:
            lines += _left_to_collect(after)
        lines += [words.COUNT_THE_RETURN] * stock.awaits_counting(before, after)
    if isinstance(before, Rate) and new["free_from"] and not old["free_from"]:
        lines.append(words.NEWLY_FREE)  # "everywhere" also reaches places that she had left out
    return "\n".join(lines + [words.MONEY_IS_YOURS] * edit.moves_money)


def _change(fact: str, old: str, new: str) -> str:
    line = words.CHANGE if old and new else words.FIRST_VALUE if new else words.REMOVED
    return line.format(what=words.FACTS[fact], old=old, new=new)


def _left_to_collect(order: Order) -> list[str]:
    """Not `cash_due`, which a press on the turn's other confirmation could change."""
    if order.total is None or order.status in (Status.CANCELLED, Status.RETURNED):
        return []
    left = order.total - order.amount_paid
    return [words.LEFT_TO_COLLECT.format(amount=as_number(left)) if left else words.NOTHING_LEFT]


def _title(record: Order | Product, is_new: bool) -> str:
    if isinstance(record, Order):
        title = words.ORDER_OF if record.name else words.ORDER
        return title.format(order=record.number, name=_one_line(record.name))
    name = _one_line(record.label)
    return words.NEW_PRODUCT.format(name=name) if is_new else name


def _shown(record: Record) -> dict[str, str]:
    match record:
        case Order():
            expected = record.expected_at and cairo.local(record.expected_at)
            hour = cairo.spoken_hour(expected) if expected and expected.time() != time.min else ""
            return {
                "status": record.status_text,
                "courier": record.courier,
                "tracking": record.tracking,
                "expected_at": f"{_day(expected)} {hour}".strip(),
                "paid": _paid(record),
                "notes": _one_line(record.notes),
            }
        case Product():
            is_counted = record.in_stock is None and record.stock is not None
            return {
                "sku": record.sku,
                "price": _pounds(record.price),
                "sale_price": _pounds(record.sale_price),
                "sale_until": _day(record.sale_until),
                "stock": str(record.stock) if is_counted else words.IN_STOCK[record.in_stock],
                "category": record.category,
                "details": _one_line(record.details),
            }
        case Rate():
            return {"fee": _pounds(record.fee), "free_from": _pounds(record.free_from)}
    raise TypeError("A discount has a confirmation of its own.")


def _paid(order: Order) -> str:
    paid = order.total if order.paid else order.deposit or Decimal()
    if paid is None or (order.paid is None and not paid):
        return words.NOT_KNOWN
    if order.total is None:
        return _pounds(paid)
    return words.PAID_OF.format(paid=as_number(paid), total=as_number(order.total))


def _pounds(amount: Decimal | None) -> str:
    return "" if amount is None else words.POUNDS.format(amount=as_number(amount))


def _day(day: date | None) -> str:
    return words.DAY.format(day=day) if day else ""


def _one_line(text: str) -> str:
    """A line break in someone's words could forge a line of ours."""
    return " ".join(text.split())
