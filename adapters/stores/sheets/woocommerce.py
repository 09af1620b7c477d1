"""WooCommerce's product export, rewritten with the template's columns."""

from collections.abc import Iterator
from datetime import datetime

from adapters.stores import tidy
from adapters.stores.sheets import dates
from adapters.stores.sheets.problems import Unreadable
from adapters.stores.sheets.sheet import Layout, Row
from adapters.stores.vocabulary import NO_CATEGORY
from core.egypt import cairo
from core.wording import importing as words

_ATTRIBUTES = range(1, 7)
_IN_STOCK = {"1": "yes", "backorder": "yes", "0": "no"}


def _products(rows: Iterator[Row], now: datetime) -> Iterator[Row]:
    """A variable or grouped product has no price: its variations or members have the rows."""
    listed = list(rows)  # a variation may come before its parent
    parents = {name: row for row in listed for name in (row["sku"], f"id:{row['id']}") if name}
    for row in listed:
        kind = row["type"].lower()
        if kind.startswith(("variable", "grouped")):
            continue
        parent = parents.get(row["parent"]) if kind.startswith("variation") else row
        if parent is None:
            yield Row(row.sheet, row.number, row.cells, row.error(words.NO_PARENT, "parent"))
            continue
        try:
            sale, fault = _sale(row, now), row.fault
        except Unreadable as error:
            sale, fault = "", error
        price = row["price"] or sale
        stock = parent["stock"] if row["stock"] == "parent" else row["stock"]
        summary = parent["description"] or parent["details"]
        hidden = any(_flag(each["published"]) not in ("", "1", "true") for each in (row, parent))
        hidden |= parent["visibility"].lower() == "hidden"
        facts = {
            "product": parent["product"],
            "price": price,
            "sale_price": sale if row["price"] else "",
            "sale_until": row["sale_until"],
            "product_id": parent["id"],
            "variant_id": "" if parent is row else row["id"],
            "category": _categories(parent["category"]),
            "details": _details(row, parent),
            "image": "\n".join(filter(None, (row["image"], parent["image"]))),
            "sku": row["sku"],
            "variant": "" if parent is row else _variant(row, parent),
            "stock": stock,
            "in_stock": _IN_STOCK.get(_flag(row["in_stock"]), ""),
            "description": _prose(summary, "" if parent is row else row["details"]),
            "url": parent["url"],
            "aliases": ", ".join(filter(None, (parent["category"], parent["aliases"]))),
            # WooCommerce doesn't sell what has no price.
            "withdrawn": "yes" if hidden or not price else "",
        }
        yield Row(row.sheet, row.number, {c: cell for c, cell in facts.items() if cell}, fault)


def _flag(cell: str) -> str:
    return cell.lower().removesuffix(".0")


def _sale(row: Row, now: datetime) -> str:
    starts, ends = (row.read(column, dates.moment) or now for column in ("sale_from", "sale_until"))
    on_sale = row["sale_price"] and starts <= now and cairo.days_between(now, ends) >= 0
    return row["sale_price"] if on_sale else ""


def _details(row: Row, parent: Row) -> str:
    """The attributes that its page shows, and the long description where there is a short one."""
    varying = {row[f"name{n}"] for n in _ATTRIBUTES if row is not parent}
    shown = (n for n in _ATTRIBUTES if _flag(parent[f"visible{n}"]) not in ("0", "false"))
    pairs = ((parent[f"name{n}"], parent[f"value{n}"]) for n in shown)
    lines = [f"{name}: {value}" for name, value in pairs if value and name not in varying]
    return "\n".join([*lines, parent["description"] and _prose(parent["details"])]).strip()


def _prose(*html: str) -> str:
    return tidy.plain_text(" ".join(dict.fromkeys(html)).replace("\\n", " "))


def _categories(paths: str) -> str:
    """Each is written with its parents, as in `Clothing > Hoodies`."""
    names = (path.rpartition(">")[2].strip() for path in paths.split(", "))
    return ", ".join(name for name in names if name not in NO_CATEGORY)


def _variant(row: Row, parent: Row) -> str:
    """An attribute left empty may be any of the parent's values."""
    offered = {parent[f"name{n}"]: parent[f"value{n}"] for n in _ATTRIBUTES}
    chosen = ((row[f"name{n}"], row[f"value{n}"]) for n in _ATTRIBUTES if row[f"name{n}"])
    values = ((name, value or offered.get(name)) for name, value in chosen)
    return " / ".join(f"{name}: {value}" for name, value in values if value)


PRODUCTS = Layout(
    "products",
    {
        "id": "ID",
        "type": "Type",
        "sku": "SKU",
        "product": "Name",
        "published": "Published",
        "description": "Short description",
        "details": "Description",
        "sale_from": "Date sale price starts",
        "sale_until": "Date sale price ends",
        "in_stock": "In stock?",
        "stock": "Stock",
        "sale_price": "Sale price",
        "price": "Regular price",
        "category": "Categories",
        "visibility": "Visibility in catalog",
        "image": "Images",
        "aliases": "Tags",
        "parent": "Parent",
        "url": "External URL",
        **{f"name{n}": f"Attribute {n} name" for n in _ATTRIBUTES},
        **{f"value{n}": f"Attribute {n} value(s), Attribute {n} value" for n in _ATTRIBUTES},
        **{f"visible{n}": f"Attribute {n} visible" for n in _ATTRIBUTES},
    },
    required=("type", "product", "price"),
    translate=_products,
    mark="type",
)
