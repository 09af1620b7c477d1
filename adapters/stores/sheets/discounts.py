"""Sheets of discounts, with a row for each. One with a term that can't be read is left out."""

import re
from collections.abc import Sequence
from dataclasses import fields, replace
from decimal import Decimal

from adapters.stores import tidy
from adapters.stores.sheets import cells, columns
from adapters.stores.sheets.dates import DateColumns
from adapters.stores.sheets.listing import Listing
from adapters.stores.sheets.passages import last_day
from adapters.stores.sheets.problems import Unreadable
from adapters.stores.sheets.sheet import Row, Sheet
from core.store.pricing import discount_text
from core.store.pricing.discount import GIFTS, Discount
from core.wording import importing as words


def _keys(names: str) -> frozenset[str]:
    return frozenset(map(tidy.word_key, names.split(", ")))


_YES = _keys("yes, y, true, 1, 1.0, نعم, أيوه, ايوا, آه, صح, مجاني")
_NO = _keys("no, n, false, none, 0, 0.0, لا, لأ, لا يوجد, مفيش, بدون")
_NO_CODE = _NO | _keys("بدون كود, من غير كود, تلقائي, automatic")
_NO_LIMIT = _NO | _keys("مفتوح, غير محدود, بلا حدود, بدون حد, unlimited")
_ALL = _keys("الكل, كل المنتجات, جميع المنتجات, all, all products")
_FREE_SHIPPING = _keys("شحن مجاني, توصيل مجاني, free shipping")
_PERCENT = re.compile("[%٪]|نسب|percent", re.IGNORECASE)
_POUNDS = re.compile("ج|مبلغ|ثابت|egp|le|pound|amount|fixed", re.IGNORECASE)
_SAYS_NO_UNIT = _keys("الخصم, القيمة, discount, value")
_SEPARATOR = re.compile(r"[،,;؛|]")
_LIMITS = frozenset(each.name for each in fields(Discount)) - {*GIFTS, "code"}


def read(sheet: Sheet, rows: Sequence[Row], listing: Listing[Discount]) -> None:
    dates = DateColumns(sheet)
    for row in rows:
        dates.notice("until", row["until"])
    for row in rows:
        try:
            if row.fault:
                raise row.fault
            discount = _discount(row, dates)
            if fault := discount.fault:
                raise Unreadable(fault, row=row.number)
            column = "code" if discount.code else "name"
            listing.add(discount.key, discount, row, column, _LIMITS - sheet.headers.keys())
        except Unreadable as error:
            sheet.report(error, words.ROW_SKIPPED)


def _discount(row: Row, dates: DateColumns) -> Discount:
    _sort_amount(row)
    code = "" if tidy.word_key(row["code"]) in _NO_CODE else row.read("code", cells.code) or ""
    discount = Discount(
        row.read("name", cells.text) or code,
        code,
        percent=row.read("percent", _percent) or None,
        amount=row.read("amount", cells.deduction) or None,
        free_shipping=bool(row.read("free_shipping", _is_yes)),
        minimum=row.read("minimum", cells.optional_price) or None,
        until=last_day(row, dates),
        first_order_only=bool(row.read("first_order_only", _is_yes)),
        most_uses=row.read("most_uses", _limit) or None,
        skus=row.read("skus", _products) or (),
        quantity=row.read("quantity", _limit) or None,
        bundle_price=row.read("bundle_price", cells.optional_price) or None,
    )
    return replace(discount, name=discount.name or discount_text.gift(discount))


def _sort_amount(row: Row) -> None:
    """Many keep one column for `10%`, `50 جنيه` and `شحن مجاني` alike."""
    cell, header = row["amount"], row.sheet.headers.get("amount", "")
    if {tidy.word_key(cell), tidy.word_key(row["kind"])} & _FREE_SHIPPING:
        row.rewrite({"free_shipping": "yes", "amount": "" if any(map(str.isalpha, cell)) else cell})
        return
    if columns.parse(header).in_other_money:
        raise row.error(words.BAD_AMOUNT, "amount")
    if not cell or tidy.word_key(cell) in _NO:
        return
    for said in (cell, row["kind"], header):
        if _PERCENT.search(said) and not row["percent"]:
            row.rewrite({"percent": cell, "amount": ""})
            return
        if _POUNDS.search(said):
            return
    if row["kind"] or columns.parse(header).key in _SAYS_NO_UNIT:
        raise row.error(words.PERCENT_OR_POUNDS, "amount")


def _percent(cell: str) -> Decimal:
    return Decimal(100) if tidy.word_key(cell) == "100" and "." not in cell else cells.percent(cell)


def _is_yes(cell: str) -> bool:
    if cell.strip("✓✔✅\N{VARIATION SELECTOR-16}") and tidy.word_key(cell) not in _YES | _NO:
        raise Unreadable(words.YES_OR_NO)
    return tidy.word_key(cell) not in _NO


def _limit(cell: str) -> int:
    is_open = tidy.word_key(cell) in _NO_LIMIT
    return 0 if is_open else cells.count(re.sub("مر[ةه]|مرات", "", cell))


def _products(cell: str) -> tuple[str, ...]:
    if tidy.word_key(cell) in _ALL:
        return ()
    parts = cell.splitlines() if "\n" in cell else _SEPARATOR.split(cell)
    return tuple(cells.code(part.strip()) for part in parts if part.strip())
