"""The store as a workbook that reads back as it was written."""

import asyncio
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING

from adapters.stores import tidy
from adapters.stores.sheets import layouts
from adapters.stores.sheets.sheet import Layout
from core.db.database import Database
from core.egypt import cairo, phones, places
from core.egypt.money import as_number
from core.store import orders, profile, shipping
from core.store.catalogue import products
from core.store.catalogue.products import Product
from core.store.extras import Extras, headers_of
from core.store.listing import Selection
from core.store.order import Order
from core.store.pricing import discounts
from core.store.pricing.discount import Discount
from core.store.shipping import Rate
from core.wording import book as words
from core.wording.orders import SETBACK

if TYPE_CHECKING:
    from openpyxl import Workbook

_BATCH = 500
_ORDER_COLUMNS = (
    "order", "date", "status", "name", "phone", "phone2", "governorate", "address", "product",
    "quantity", "price", "goods", "discount", "shipping", "total", "deposit", "remaining",
    "payment", "courier", "tracking", "expected", "delivered", "notes",
)  # fmt: skip
_PRODUCT_COLUMNS = (
    "product", "variant", "sku", "price", "sale_price", "sale_until", "stock", "in_stock",
    "category", "description", "details", "image", "url", "aliases",
)  # fmt: skip
_RATE_COLUMNS = ("place", "fee", "free_from", "days")
_DISCOUNT_COLUMNS = tuple(each for each in layouts.DISCOUNTS.headers if each != "kind")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_LIKE_AN_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")  # a workbook reads _x0041_ as A

_Row = tuple[Mapping[str, object], Extras]  # its cells by column, and the owner's other columns


async def export(db: Database, only: Selection | None = None) -> bytes:
    """Orders pass through a batch at a time, and the writing is done off the event loop."""
    from openpyxl import Workbook  # here, since a process keeps its megabytes from then on

    book = Workbook(write_only=True)
    own = (await db.read(profile.load)).columns

    if not only or only.orders:
        others = await db.read(orders.extra_headers, only.orders if only else None)
        tab = _Tab(book, layouts.ORDERS, _ORDER_COLUMNS, others, own)
        keys = only.orders if only else await db.read(orders.all_keys)
        for start in range(0, len(keys), _BATCH):
            found = await db.read(orders.by_keys, some := keys[start : start + _BATCH])
            await tab.add(row for key in some if key in found for row in _of_order(found[key]))
    if not only or only.products:
        if only:
            by_key = await db.read(products.by_keys, only.products)
            listed = [by_key[key] for key in only.products if key in by_key]
        else:
            listed = await db.read(products.everything)
        others = headers_of(product.extras for product in listed)
        tab = _Tab(book, layouts.PRODUCTS, _PRODUCT_COLUMNS, others, own)
        await tab.add(map(_of_product, listed))
    if not only:
        rates = await db.read(shipping.all_rates)
        tab = _Tab(book, layouts.SHIPPING, _RATE_COLUMNS, [], own)
        await tab.add(_of_rate(place, rate) for place, rate in rates.items())
        if offered := await db.read(discounts.everything):
            tab = _Tab(book, layouts.DISCOUNTS, _DISCOUNT_COLUMNS, [], own)
            await tab.add(map(_of_discount, offered))

    file = io.BytesIO()
    await asyncio.to_thread(book.save, file)
    return file.getvalue()


class _Tab:
    def __init__(
        self,
        book: "Workbook",
        layout: Layout,
        columns: Sequence[str],
        others: Sequence[str],
        own: Iterable[str],
    ) -> None:
        """`others` are the headers of the owner's other columns, and `own` those she explained."""
        from openpyxl.utils import get_column_letter

        self._columns, self._others = columns, others
        self._sheet = sheet = book.create_sheet(words.TABS[layout.kind])
        taken = set(map(tidy.word_key, (*others, *own)))
        headers = [*(_header(layout, column, taken) for column in columns), *others]
        sheet.sheet_view.rightToLeft, sheet.freeze_panes = True, "A2"
        for number in range(1, len(headers) + 1):  # or dates would show as ####
            sheet.column_dimensions[get_column_letter(number)].width = 20
        sheet.append([self._cell(header) for header in headers])

    async def add(self, rows: Iterable[_Row]) -> None:
        await asyncio.to_thread(self._add, rows)

    def _add(self, rows: Iterable[_Row]) -> None:
        for cells, extras in rows:
            values = *map(cells.get, self._columns), *map(dict(extras).get, self._others)
            self._sheet.append([self._cell(value) for value in values])

    def _cell(self, value: object) -> object:
        if isinstance(value, datetime):
            moment = cairo.local(value).replace(microsecond=0)
            # One hour comes twice each autumn, and a workbook's dates have no offset.
            return moment.isoformat() if moment.fold else moment.replace(tzinfo=None)
        if not isinstance(value, str):
            return value
        text = _LIKE_AN_ESCAPE.sub("_x005F_", _NOT_IN_XML.sub(" ", value))
        if not text.startswith(("=", "#")):
            return text or None
        from openpyxl.cell import WriteOnlyCell

        cell = WriteOnlyCell(self._sheet, text)
        cell.data_type = "s"  # not the formula or the error that it looks like
        return cell


def _header(layout: Layout, column: str, taken: set[str]) -> str:
    """The usual Arabic one, or the likeliest that is free where the owner uses such a header."""
    names = layout.headers[column].split(", ")
    free = [name for name in names if tidy.word_key(name) not in taken]
    return free[0] if 0 < len(free) < len(names) else layout.arabic(column)


def _of_order(order: Order) -> Iterator[_Row]:
    """Its own facts stand on its first row alone, so that a column of totals adds up."""
    setback = order.setback if (order.status, order.setback) in SETBACK else None
    cells = vars(order) | {
        "order": order.number,
        "date": order.placed_at,
        "status": words.STATUS_CELLS[setback or order.status],
        "phone": order.phone and phones.dialled(order.phone),
        "phone2": order.phone2 and phones.dialled(order.phone2),
        "governorate": order.place and _place(order.place),
        "payment": words.PAYMENT_CELLS[order.paid],
        "expected": order.expected_at,
        "delivered": order.delivered_at,
    }
    first, *rest = [vars(item) for item in order.items] or [{}]
    yield cells | first, order.extras
    yield from (({"order": order.number, **item}, ()) for item in rest)


def _of_product(product: Product) -> _Row:
    cells = {
        "product": product.name,
        "in_stock": words.IN_STOCK_CELLS[product.in_stock],
        "image": "\n".join(product.images),
    }
    return vars(product) | cells, product.extras


def _of_rate(place: str, rate: Rate | None) -> _Row:
    cells = vars(rate) if rate else {"fee": words.NOT_SERVED}
    name = shipping.name_of(place) if place == shipping.ELSEWHERE else _place(place)
    return cells | {"place": name}, ()


def _of_discount(discount: Discount) -> _Row:
    cells = {
        "percent": discount.percent and f"{as_number(discount.percent)}%",
        "amount": discount.amount and words.POUNDS.format(as_number(discount.amount)),
        "free_shipping": words.YES * discount.free_shipping,
        "first_order_only": words.YES * discount.first_order_only,
        "skus": "\n".join(discount.skus),
    }
    return vars(discount) | cells, ()


def _place(key: str) -> str:
    """A town goes with its governorate, since several may share a name."""
    place = places.by_key(key)
    governorate = places.by_key(place.governorate).arabic
    return governorate if place.is_governorate else f"{place.arabic}، {governorate}"
