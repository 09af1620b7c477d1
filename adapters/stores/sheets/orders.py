"""Sheets of orders, with a row for each item."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from adapters.stores import tidy
from adapters.stores.sheets import asking, cells
from adapters.stores.sheets.dates import DateColumns
from adapters.stores.sheets.drafts import Draft, Drafts
from adapters.stores.sheets.problems import Unreadable
from adapters.stores.sheets.sheet import Row, Sheet
from adapters.stores.vocabulary import PAID, STATUSES, TOTALS
from core.egypt import places
from core.store.order import Item, Setback, Status, key_of
from core.wording import importing as words


def _place(cell: str) -> str:
    if place := places.named(cell):
        return place.key
    raise Unreadable(words.BAD_PLACE)


def _paid(cell: str) -> bool | None:
    if (word := tidy.word_key(cell)) not in PAID:
        raise Unreadable(words.BAD_PAYMENT)
    return PAID[word]


_Parsers = Mapping[str, Callable[[str], Any]]

_PARSERS: _Parsers = {
    "phone": tidy.phone,
    "phone2": tidy.phone,
    "name": cells.text,
    "governorate": _place,
    "address": cells.text,
    "goods": cells.money,
    "discount": cells.deduction,
    "shipping": cells.fee,
    "total": cells.money,
    "deposit": cells.deduction,
    "remaining": cells.balance,
    "payment": _paid,
    "courier": cells.text,
    "tracking": cells.code,
}
_DATES = {"date": "placed_at", "expected": "expected_at", "delivered": "delivered_at"}
# The order's field that each column fills.
_FACTS = {column: column for column in (*_PARSERS, "status", "notes")} | _DATES
_FACTS |= {"governorate": "place", "payment": "paid"}
# An order is of use without these, and the rules treat their absence with caution.
_ONLY_WARN = (words.BAD_PLACE, words.BAD_PAYMENT)
_LOOSE = ("date", "expected", "deposit", "remaining")  # often بكرة, a day with no year, or words
_MAY_DIFFER = ("goods", "discount", "phone2")  # from row to row, and then they are left unknown
_MOST_QUESTIONS = 200


def read(sheet: Sheet, rows: Iterator[Row], own: Mapping[str, Status | Setback]) -> Drafts:
    """The sheet's orders by key. `own` holds the owner's words for statuses."""
    statuses = STATUSES | {tidy.word_key(word): status for word, status in own.items()}

    def status(cell: str) -> Status | Setback:
        if found := statuses.get(tidy.word_key(cell)):
            return found
        raise Unreadable(words.BAD_STATUS)

    dates = DateColumns(sheet)
    dated = [column for column in _DATES if column in sheet.headers]
    parsers = {**_PARSERS, "status": status} | {column: dates.reader(column) for column in dated}
    absent = {fact for column, fact in _FACTS.items() if column not in sheet.headers}
    if sheet.layout.translate:
        absent -= {"phone2", "deposit"} if "remaining" in sheet.headers else {"phone2"}
    silent_on = frozenset(absent if "product" in sheet.headers else {*absent, "items"})
    drafts = Drafts()
    unusable_phones: dict[str, Unreadable] = {}
    undecided: list[tuple[str, Row]] = []  # 12/4 waits for the rest of its column
    key = None
    for row in rows:
        if _is_not_an_order(row):
            continue
        try:
            if not (key and _continues(row)):
                key = None
                number = row.need("order", cells.order_number)
                key = key_of(number)
                if key not in drafts:
                    drafts.add(key, Draft(number, sheet, row.number, silent_on))
        except Unreadable as error:
            sheet.report(error, words.ROW_SKIPPED)
            continue
        draft = drafts.edit(key)
        if not row.fault and (waiting := [c for c in dated if not dates.notice(c, row[c])]):
            undecided.append((key, Row(sheet, row.number, {c: row.cells.pop(c) for c in waiting})))
        _add(row, draft, parsers)
        if row["phone"] and "phone" not in draft.facts:
            blamed = row["owners_column"] or "phone"
            unusable_phones[key] = row.error(words.NO_PHONE, blamed, name=draft.number)
    for key, row in undecided:
        _learn(row, drafts.edit(key), parsers)
    for key, draft in drafts.items():
        first = Row(sheet, draft.row, {})
        if "status" not in draft.facts and not draft.held:
            drafts.edit(key).hold(sheet, first.error(words.EMPTY, "status"))
        if "phone" not in draft.facts:
            missing = first.error(words.NO_PHONE, "phone", name=draft.number)
            sheet.warn(unusable_phones.get(key, missing))
    _ask_about_statuses(sheet)
    return drafts


def combine(drafts: Drafts, later: Drafts) -> Drafts:
    """Add another sheet's orders. It may say more about an order, but not contradict it."""
    if not drafts:
        return later
    columns = {fact: column for column, fact in _FACTS.items()}
    for key, other in later.items():
        if key not in drafts:
            drafts.add(key, other)
            continue
        draft = drafts.edit(key)
        draft.join(other)
        for fact, value in other.facts.items():
            if not draft.learn(fact, value) and fact not in _MAY_DIFFER:
                row = Row(other.sheet, other.row, {})
                draft.hold(other.sheet, row.error(words.DISAGREES, columns[fact]))
    return drafts


def _is_not_an_order(row: Row) -> bool:
    """A row of totals, or a note under the table."""
    if row["phone"] or row["status"]:
        return False
    if row["product"]:
        return tidy.word_key(row["order"] or row["product"]) in TOTALS
    return len(row["order"].split()) > 2 or not any(map(str.isdigit, row["order"]))


def _continues(row: Row) -> bool:
    """People write an order's number and customer once, beside its first item."""
    return not (row["order"] or row["phone"] or row["name"])


def _add(row: Row, draft: Draft, parsers: _Parsers) -> None:
    if row.fault:
        draft.hold(row.sheet, row.fault)
        _learn(row, draft, {"phone": tidy.phone})  # Its cells may be under the wrong headers.
        return
    _learn(row, draft, parsers)
    draft.names_payment |= "payment" in row.cells
    draft.note(row["notes"] and tidy.description(row["notes"]), row.extras)
    try:
        if product := row.read("product", cells.text):
            quantity = row.read("quantity", cells.count)
            if quantity != 0:
                draft.items.append(Item(product, quantity or 1, row.read("price", cells.fee)))
    except Unreadable as error:
        draft.hold(row.sheet, error)


def _learn(row: Row, draft: Draft, parsers: _Parsers) -> None:
    for column in filter(parsers.__contains__, row.cells):
        try:
            value = row.read(column, parsers[column])
        except Unreadable as error:
            if column not in (*_LOOSE, *_MAY_DIFFER) and error.text not in _ONLY_WARN:
                draft.hold(row.sheet, error)
                continue
            if column in ("deposit", "remaining", "discount"):
                draft.facts[column] = None
            if row.number == draft.row or column in ("deposit", "remaining"):
                row.sheet.warn(error)
            continue
        if value is None or draft.learn(_FACTS[column], value) or column in _MAY_DIFFER:
            continue
        draft.hold(row.sheet, row.error(words.DISAGREES, column))


def _ask_about_statuses(sheet: Sheet) -> None:
    """The commonest first. A platform's words are asked too, since she may know them."""
    held = {
        (p.facts["value"], p.facts["name"]) for p in sheet.problems if p.text == words.BAD_STATUS
    }
    unknown = Counter(tidy.line(str(word)) for word, _ in sorted(held, key=str))
    sheet.questions[:0] = [
        asking.what_status_is(word, orders)
        for word, orders in unknown.most_common(_MOST_QUESTIONS)
        if tidy.word_key(word) and len(word) <= tidy.LONGEST_LINE
    ]
