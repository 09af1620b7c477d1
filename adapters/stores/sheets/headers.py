"""Finding a sheet's row of headers, and with it what the sheet holds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePath

from adapters.stores import tidy
from adapters.stores.sheets import asking, columns, layouts, rows, shopify, woocommerce
from adapters.stores.sheets.columns import MOST_COLUMNS, Columns, Vocabulary
from adapters.stores.sheets.grids import HEADER_WITHIN, Grid
from adapters.stores.sheets.problems import Unreadable
from adapters.stores.sheets.sheet import Row, Sheet
from core.store.extras import FOR_CUSTOMERS, is_private, may_stand_for
from core.store.pricing.discount import GIFTS
from core.store.profile import NOT_READ, Profile
from core.wording import importing as words

_LAYOUTS = (*layouts.ALL, shopify.ORDERS, shopify.PRODUCTS, woocommerce.PRODUCTS)
# No list of goods for sale has these columns of an order, nor these words in its name.
_OF_ORDERS = ("order", "phone", "name", "address", "governorate", "date", "courier", "tracking")
_PURCHASES = re.compile(r"مشتريات|مصروفات|موردين|purchases|expenses|suppliers")
_NOTES = re.compile(r"ملاحظ|ملحوظ|تكاليف|تكلفه(?!شحن|توصيل)|ارباح|داخلي$|notes|costs|internal")
_WHOLESALE = re.compile(r"جمله|wholesale")
_RETAIL = re.compile(r"قطاعي|تجزيه|retail")
_DISCOUNTS = re.compile(r"خصم|خصومات|كوبون|كواد|عروض|discount|coupon|promo|offers")
_UNNAMED_TAB = re.compile(r"(?:sheet|ورقه)?\d*")
_FOR_STAFF_ONLY = frozenset(map(tidy.word_key, layouts.FOR_STAFF_ONLY.split(", ")))
_NEVER_NEEDED = ("discount", "stock")  # no amount is wrong for want of these
_MOST_EXTRAS = 30
_MAY_BE_PROSE = frozenset(map(tidy.word_key, ("الخصم", "discount")))
_ONLY_OF_DISCOUNTS = {"minimum", "first_order_only", "most_uses"}


def name_of(file: str, tab: str) -> str:
    """What the owner calls a sheet. Every workbook has a Sheet1."""
    if _UNNAMED_TAB.fullmatch(tidy.word_key(tab)):
        return f"{PurePath(file).name} {tab}".strip()
    return tab


def is_for_staff(name: str) -> bool:
    """Whether a document's name says that it isn't for customers to read."""
    return bool(_PURCHASES.search(key := tidy.word_key(name)) or _NOTES.search(key))


def _is_private_tab(name: str) -> bool:
    """A list of costs or of wholesale prices has the same headers as the list for customers."""
    key = tidy.word_key(name)
    return is_for_staff(name) or bool(_WHOLESALE.search(key) and not _RETAIL.search(key))


@dataclass
class _Top:
    """A sheet's first rows, with the place of its headers among them."""

    name: str
    rows: list[list[str]]
    at: int

    @property
    def header(self) -> list[str]:
        return self.rows[self.at]

    def named(self, position: int) -> str:
        return tidy.line(tidy.trimmed(self.header[position]))

    def others(self, used: set[int]) -> list[int]:
        named = enumerate(self.header[:MOST_COLUMNS])
        return [at for at, cell in named if at not in used and columns.parse(cell).key]

    def examples(self, positions: list[int]) -> dict[str, str]:
        below = self.rows[self.at + 1 :]
        return {
            self.named(at): next((r[at] for r in below if at < len(r) and r[at].strip()), "")
            for at in positions
        }


class Headers:
    """Knows the usual headers of every layout, and the owner's own."""

    def __init__(self, store: Profile) -> None:
        self._vocabularies = {layout: Vocabulary(layout, store.columns) for layout in _LAYOUTS}
        self._meanings = {tidy.word_key(word): use for word, use in store.columns.items()}
        self._kinds = {tidy.word_key(name): kind for name, kind in store.sheets.items()}

    def score(self, row: list[str]) -> int:
        return self._best(row).score

    def is_header(self, row: list[str]) -> bool:
        return len(self._best(row).used) > 1

    def open(self, file: str, tab: str, grid: Grid) -> tuple[Sheet, Iterator[Row]] | None:
        """None for a sheet with nothing in it."""
        first = list(islice(grid, HEADER_WITHIN))
        if not any(cell.strip() for row in first for cell in row):
            return None
        at = max(range(len(first)), key=lambda at: self.score(first[at]))
        guessed = None if self.is_header(first[at]) else _likeliest_header(first)
        top = _Top(name_of(file, tab), first, at if guessed is None else guessed)
        found = self._recognise(top, is_table=guessed is not None or self.is_header(top.header))
        if found.layout.kind not in ("orders", "shipping") and _is_private_tab(top.name):
            raise Unreadable(words.NAMED_FOR_STAFF)
        _check(top, found)
        headers = {column: top.named(positions[0]) for column, positions in found.found.items()}
        sheet = Sheet(file, tab, found.layout, headers)
        for at in found.unsure:
            sheet.warn(Unreadable(words.UNSURE_HEADER, row=top.at + 1, column=top.named(at)))
        extras = {} if found.layout.translate else self._extras(sheet, top, found)
        return sheet, rows.read(sheet, first, grid, top.at, found.found, extras)

    def _best(self, row: list[str], name: str = "discounts") -> Columns:
        """`name` is the sheet's. A row that is judged without one gets the benefit of the doubt."""
        fits = {layout: each.match(row) for layout, each in self._vocabularies.items()}
        if not _is_discounts(name, row, fits[layouts.DISCOUNTS], fits[layouts.OFFERS]):
            del fits[layouts.DISCOUNTS]
        return max(fits.values(), key=lambda fit: fit.score)

    def _recognise(self, top: _Top, is_table: bool) -> Columns:
        """What she said a sheet is counts only where its headers don't tell."""
        best, told = self._best(top.header, top.name), self._kinds.get(tidy.word_key(top.name))
        is_products = best.layout is layouts.PRODUCTS
        if (is_products or best.missing) and _PURCHASES.search(tidy.word_key(top.name)):
            raise Unreadable(words.PURCHASES)
        orders = self._vocabularies[layouts.ORDERS].match(top.header)
        # Orders have products and prices too, and must not go on sale.
        of_orders = (at for column in _OF_ORDERS for at in orders.found.get(column, ()))
        signs = sorted(set(of_orders) - best.known) if is_products else []
        if signs and not orders.missing:
            return orders
        if not (best.missing or signs):
            return best
        if told == NOT_READ:
            raise Unreadable(words.LEFT_UNREAD)
        if told and is_table:
            layout = next(layout for layout in layouts.ALL if layout.kind == told)
            return self._vocabularies[layout].match(top.header)
        question = asking.which_kind(top.name, filter(None, top.header)) if is_table else None
        if best.score < 0 or not (best.found or best.in_other_units):
            raise Unreadable(words.NO_HEADER, question=question)
        if signs:
            error = _lacking(words.NOT_PRODUCTS, top, orders)
            error.column, error.question = top.named(signs[0]), question
            raise error
        return best

    def _extras(self, sheet: Sheet, top: _Top, found: Columns) -> dict[int, str]:
        """The other columns' headers by position. Those that nobody has explained are asked."""
        others = top.others(found.used)
        examples, staffs, unknown = top.examples(others), [], []
        for at in others:
            header = top.named(at)
            meaning = self._meanings.get(key := tidy.word_key(header))
            if meaning and not may_stand_for(header, meaning.rpartition(".")[2]):
                sheet.warn(Unreadable(words.PRIVATE_COLUMN, row=top.at + 1, column=header))
            elif meaning or at in found.known or key in _FOR_STAFF_ONLY or is_private(header):
                staffs += [header] * (meaning != FOR_CUSTOMERS)
            elif examples[header] or len(top.rows) == HEADER_WITHIN:
                unknown.append(header)
        if staffs:
            sheet.remarks[words.NOT_FOR_CUSTOMERS] = ", ".join(staffs)
        if unknown:
            sheet.warn(Unreadable(words.UNREAD_COLUMNS, row=top.at + 1, names=", ".join(unknown)))
        sheet.questions += (
            asking.what_header_is(top.name, found.layout, header, examples[header], found.found)
            for header in unknown
        )
        # Of too many, those that she has chosen are kept first.
        others.sort(
            key=lambda at: self._meanings.get(tidy.word_key(top.named(at))) != FOR_CUSTOMERS
        )
        if dropped := others[_MOST_EXTRAS:]:
            names = ", ".join(map(top.named, dropped))
            sheet.warn(Unreadable(words.TOO_MANY_EXTRAS, most=_MOST_EXTRAS, names=names))
        return {at: top.named(at) for at in sorted(others[:_MOST_EXTRAS])}


def _is_discounts(name: str, row: list[str], discounts: Columns, offers: Columns) -> bool:
    """Names and amounts could be anything, and offers with a column of prose may hold any term."""
    codes = [row[at] for at in discounts.found.get("code", ())]
    says_so = _DISCOUNTS.search(tidy.word_key(" ".join([name, *codes])))
    figures = {at for at in discounts.used if tidy.word_key(row[at]) not in _MAY_BE_PROSE}
    has_prose = not offers.missing and not set(offers.found["terms"]) <= figures
    is_plain = says_so or discounts.found.keys() & _ONLY_OF_DISCOUNTS
    return bool(is_plain and discounts.found.keys() & set(GIFTS) and not has_prose)


def _likeliest_header(first: list[list[str]]) -> int | None:
    """With no header that is known, the first row of words that spans the table."""
    filled = [[cell for cell in row if cell.strip()] for row in first]
    narrowest = max(2, max(map(len, filled)) * 2 / 3)
    at = next((at for at, row in enumerate(filled[:-1]) if len(row) >= narrowest), None)
    is_words = at is not None and all(
        any(map(str.isalpha, cell)) or cell == "#" for cell in filled[at]
    )
    return at if is_words else None


def _check(top: _Top, found: Columns) -> None:
    layout, row = found.layout, top.at + 1
    candidates = {} if layout.translate else top.examples(top.others(found.used))
    candidates = {h: cell for h, cell in candidates.items() if not columns.parse(h).in_other_money}
    for column, at in found.in_other_units.items():
        if column not in (*found.found, *_NEVER_NEEDED):
            header = top.named(at)
            if columns.parse(header).in_other_money:
                raise Unreadable(words.OTHER_MONEY, row=row, column=header)
            question = asking.which_header(top.name, layout, column, candidates)
            raise Unreadable(words.OTHER_UNIT, row=row, column=header, question=question)
    for column in found.missing:
        error = _lacking(words.MISSING_COLUMN, top, found)
        error.question = asking.which_header(top.name, layout, column, candidates)
        raise error
    for column, tied in found.tied.items():
        error = Unreadable(words.REPEATED_COLUMN, row=row, column=top.named(tied[0]))
        if len({tidy.word_key(top.named(at)) for at in tied}) > 1 and not layout.translate:
            error.question = asking.which_header(top.name, layout, column, top.examples(tied))
        raise error


def _lacking(text: words.Text, top: _Top, found: Columns) -> Unreadable:
    english = ", ".join(found.layout.headers[column].partition(",")[0] for column in found.missing)
    arabic = "، ".join(map(found.layout.arabic, found.missing))
    return Unreadable(text, row=top.at + 1, english=english, arabic=arabic)
