"""Sheets of products, with a row for each variant."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from functools import cache
from typing import Any

from adapters.stores import tidy
from adapters.stores.sheets import cells
from adapters.stores.sheets.dates import DateColumns
from adapters.stores.sheets.listing import Listing
from adapters.stores.sheets.problems import Unreadable
from adapters.stores.sheets.sheet import Row, Sheet
from adapters.stores.vocabulary import IN_STOCK, TOTALS
from core.egypt import cairo
from core.egypt.money import rounded
from core.store.catalogue.products import Product
from core.store.packed import Packed
from core.wording import importing as words

_LINK = re.compile(r"(https?://)?[\w-]+(\.[\w-]+)+(:\d+)?([/?#]\S*)?", re.IGNORECASE)
_PHOTO = re.compile(r"(?:photos[/\\])?([^/\\:]+\.(?:jpe?g|png|webp|gif|heic))", re.IGNORECASE)
_BETWEEN_IMAGES = re.compile(r"[\n|،;]|, |[, ](?=https?:)|(?<=\.jpg|\.png),", re.IGNORECASE)
_MOST_IMAGES = 10
_VARIANT = ("variant", "colour", "size")
_SHARED = ("product", "description", "details", "category", "image", "url", "aliases")
# For each field that a sheet may leave out, the columns that give it.
_GIVEN_BY = {
    **{fact: {fact} for fact in ("stock", "description", "details", "category", "url", "aliases")},
    "images": {"image"},
    "sale_price": {"sale_price", "regular_price", "percent_off"},
}


def read(sheet: Sheet, rows: Iterable[Row], listing: Listing[Product | None]) -> set[str]:
    """Gives the name keys of the products that had a row skipped.

    A platform's rows may also have ids, and `withdrawn` for what isn't on sale.
    """
    skipped, withdrawn = set(), set()
    above: dict[str, str] = {}
    dates = DateColumns(sheet)
    for row in _once_all_are_seen(sheet, rows, dates):
        if tidy.word_key(row["product"] or row["sku"]) in TOTALS or _is_a_heading(row):
            continue
        if row["product"]:
            above = {column: row[column] for column in _SHARED if row[column]}
        elif any(row[column] for column in _VARIANT):
            row.cells = above | row.cells  # People name a product once, beside its first variant.
        try:
            if row.fault:
                raise row.fault
            named, product = _named(row), None
            if row["withdrawn"]:
                withdrawn.add(named.product_id or named.name_key)
                # It may have been stored without its ids.
                listing.entries.setdefault(replace(named, product_id="").key, None)
            else:
                product = _described(_priced(named, row, dates), row)
            listing.add(named.key, product, row, "sku" if named.sku else "product", _silent_on(row))
            if named.key not in listing.entries:
                skipped.add(named.name_key)
        except Unreadable as error:
            sheet.report(error, words.ROW_SKIPPED)
            skipped.add(Product(above.get("product", ""), Decimal()).name_key)
    if withdrawn:
        sheet.remarks[words.UNPUBLISHED] = len(withdrawn)
    return skipped


def _once_all_are_seen(sheet: Sheet, rows: Iterable[Row], dates: DateColumns) -> Iterator[Row]:
    """The last row may show how to read the dates, or have a broken quote that refuses them all."""
    seen = Packed[int, tuple[Any, ...]]()
    for at, row in enumerate(rows):
        dates.notice("sale_until", row["sale_until"])
        seen[at] = row.number, row.cells, row.fault, row.extras
    return (Row(sheet, *seen.pop(at)) for at in range(len(seen)))


def _is_a_heading(row: Row) -> bool:
    return row.cells.keys() == {"category"}


def _silent_on(row: Row) -> frozenset[str]:
    given = {*row.sheet.headers, *row.cells}
    absent = {fact for fact, columns in _GIVEN_BY.items() if given.isdisjoint(columns)}
    if "sale_price" in absent or "sale_until" not in given:
        absent.add("sale_until")
    if not row.sheet.layout.translate:  # A platform always tells these two.
        if given.isdisjoint(("stock", "in_stock")):
            absent.add("in_stock")
        if given.isdisjoint(_VARIANT):
            absent.add("variant")
    return _shared(frozenset(absent))


@cache
def _shared(facts: frozenset[str]) -> frozenset[str]:
    """One copy for all the rows that are alike."""
    return facts


def _named(row: Row) -> Product:
    variant = " / ".join(filter(None, (row.read(column, cells.text) for column in _VARIANT)))
    sku, product_id, variant_id = (
        row.read(column, cells.code) or "" for column in ("sku", "product_id", "variant_id")
    )
    name = row.need("product", cells.text)
    return Product(name, Decimal(), variant, sku, product_id=product_id, variant_id=variant_id)


def _priced(product: Product, row: Row, dates: DateColumns) -> Product:
    """Beside a price before the sale, the plain price is today's."""
    price = row.need("price", cells.money)
    sale, before = (
        row.read(column, cells.optional_price) for column in ("sale_price", "regular_price")
    )
    # Beside either of those, a percentage only restates them.
    if not (sale or before) and (off := row.read("percent_off", cells.percent)):
        sale = rounded(price * (100 - off) / 100)
    if before and before > price:
        price, sale = before, sale or price
    elif before and before < price:
        row.sheet.warn(row.error(words.NO_REDUCTION, "regular_price", name=product.name))
    if sale and sale >= price:
        row.sheet.warn(row.error(words.NO_REDUCTION, "sale_price", name=product.name))
        sale = None
    ends = row.read("sale_until", dates.reader("sale_until")) if sale else None
    last_day = cairo.local(ends).date() if ends else None
    return replace(product, price=price, sale_price=sale or None, sale_until=last_day)


def _described(product: Product, row: Row) -> Product:
    in_words = IN_STOCK.get(tidy.word_key(row["stock"]))
    return replace(
        product,
        stock=row.read("stock", _stock) if in_words is None else None,
        in_stock=IN_STOCK.get(tidy.word_key(row["in_stock"]), in_words),
        description=tidy.description(row["description"]),
        details=tidy.lines(row["details"]),
        category=tidy.description(row["category"]),
        images=_images(row),
        url=row.read("url", _link) or "",
        aliases=tidy.description(row["aliases"]),
        extras=row.extras,
    )


def _stock(cell: str) -> int:
    """A store that has oversold counts below zero."""
    pieces = cells.count(cell.lstrip("-−"))
    return 0 if cell.startswith(("-", "−")) else pieces


def _link(cell: str) -> str:
    if not (match := _LINK.fullmatch(cell)):
        raise Unreadable(words.BAD_LINK)
    return cell if match[1] else f"https://{cell}"


def _images(row: Row) -> tuple[str, ...]:
    """A product is worth selling without its photo."""
    images = []
    for part in filter(None, map(str.strip, _BETWEEN_IMAGES.split(row["image"]))):
        if photo := _PHOTO.fullmatch(part):
            images.append(photo[1])
            row.sheet.photos.setdefault(photo[1], row.number)
        elif (link := _LINK.fullmatch(part)) and link[4]:
            images.append(_link(part))
        else:
            row.sheet.warn(row.error(words.BAD_IMAGE, "image", value=part))
    return tuple(dict.fromkeys(images))[:_MOST_IMAGES]
