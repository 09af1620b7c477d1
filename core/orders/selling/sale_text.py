"""A sale, put into words by code so that the words are exactly true."""

from decimal import Decimal

from core.egypt import phones, places
from core.egypt.money import as_number
from core.mailbox.messages import Outgoing, Quote
from core.store.order import Item, Order
from core.store.pricing.basket import Basket
from core.store.profile import Profile
from core.store.sales import Sale
from core.wording import changes
from core.wording import placing as words


def summary(sale: Sale) -> str:
    """All that the buyer agrees to, so no line of it is ever left out."""
    basket = sale.basket
    return in_lines(
        *map(_priced, basket.items),
        _discount(basket),
        _amount(words.SHIPPING, basket.shipping) or words.FREE_SHIPPING,
        _amount(words.TAX, basket.tax),
        words.TOTAL.format(amount=as_number(basket.total)),
        _payment(basket.total, basket.deposit),
        _buyer(sale.name, sale.phone, basket.place, sale.address),
    )


def announcement(order: Order, deposit: Decimal | None) -> str:
    """For whoever asked. `deposit` is what is to be paid before shipping."""
    return in_lines(
        words.PLACED.format(order=order.number),
        _amount(words.TOTAL, order.total),
        _payment(order.total, deposit),
    )


def how_to_pay(store: Profile) -> str:
    own = store.selling.payment_instructions.strip()
    return f"{own}\n{words.SEND_THE_RECEIPT}" if own else words.STAFF_SAY_HOW_TO_PAY


def staff_card(order: Order, basket: Basket, *more: Quote) -> Outgoing:
    """For whoever packs the parcel. From the basket, since a live order may omit the size."""
    details = in_lines(
        *map(_priced, basket.items),
        _discount(basket),
        _amount(words.SHIPPING, basket.shipping),
        _amount(words.TAX, basket.tax),
        _amount(words.TOTAL, order.total),
        _buyer(order.name, order.phone, order.place, order.address),
    )
    title = in_lines(
        words.CARD_TITLE.format(order=order.number),
        _amount(words.AWAITS_DEPOSIT, basket.deposit),
        "" if order.live_id else words.IN_THE_BOOK,
    )
    return Outgoing(title, quotes=(Quote(changes.THE_ORDER, details), *more))


def _discount(basket: Basket) -> str:
    offer = basket.offer or basket.code
    sentence = words.NAMED_DISCOUNT if offer.startswith(("خصم", "الخصم")) else words.DISCOUNT
    return _amount(sentence, basket.discount, offer=offer)


def _payment(total: Decimal | None, deposit: Decimal | None) -> str:
    if not (total and deposit):
        return words.CASH
    return _amount(words.DEPOSIT, deposit, rest=as_number(total - deposit))


def _buyer(name: str, phone: str | None, place: str | None, address: str) -> str:
    where = places.in_full(address, place)
    return words.BUYER.format(name=name, phone=phones.dialled(phone or ""), address=where)


def _amount(sentence: str, amount: Decimal | None, **more: object) -> str:
    return sentence.format(amount=as_number(amount), **more) if amount else ""


def _priced(item: Item) -> str:
    cost = as_number((item.price or Decimal()) * item.quantity)
    return words.LINE.format(quantity=item.quantity, product=item.product, amount=cost)


def in_lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))
