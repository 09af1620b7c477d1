"""A discount's terms in one line, for the owner who confirms them and the customer who asks."""

from collections.abc import Iterator

from sqlalchemy import Connection

from core.egypt.money import as_number
from core.store.catalogue import products
from core.store.pricing.discount import Discount
from core.wording import discounts as words

_MOST_PRODUCTS = 15


def terms(tx: Connection, discount: Discount) -> str:
    found = products.by_skus(tx, discount.skus) if discount.skus else {}
    names = [found[each].label if each in found else each for each in discount.skus]
    if more := len(names[_MOST_PRODUCTS:]):
        names[_MOST_PRODUCTS:] = [words.AND_MORE.format(count=more)]
    scope = words.ON.format(products="، ".join(names)) if names else words.ON_ALL
    return "، ".join([f"{gift(discount)} {scope}", *_conditions(discount)])


def gift(discount: Discount) -> str:
    gifts = []
    if discount.percent:
        gifts.append(words.PERCENT.format(percent=as_number(discount.percent)))
    if discount.amount:
        gifts.append(words.AMOUNT.format(amount=as_number(discount.amount)))
    if discount.bundle_price:
        pieces, price = words.pieces(discount.quantity or 1), as_number(discount.bundle_price)
        gifts.append(words.BUNDLE.format(pieces=pieces, price=price))
    return " و".join(gifts + [words.FREE_SHIPPING] * discount.free_shipping)


def _conditions(discount: Discount) -> Iterator[str]:
    if discount.quantity and not discount.bundle_price:
        yield words.FROM_PIECES.format(pieces=words.pieces(discount.quantity))
    if discount.minimum:
        yield words.FROM_MINIMUM.format(minimum=as_number(discount.minimum))
    if discount.first_order_only:
        yield words.FOR_FIRST_ORDER
    if discount.most_uses:
        yield words.MOST_USES.format(count=discount.most_uses)
    if discount.until:
        yield words.UNTIL.format(day=words.day(discount.until))
    yield words.WITH_CODE.format(code=discount.code) if discount.code else words.WITHOUT_CODE
