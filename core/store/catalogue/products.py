"""What the store sells, a row for each variant."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from datetime import date
from decimal import Decimal
from hashlib import sha256

from sqlalchemy import ColumnElement, Connection, case, delete, func, select, true, update

from core.db.sql import upsert
from core.db.tables.catalogue import products, staff_photos, stock_waits
from core.egypt.arabic import normalise
from core.store.catalogue import revisions, waits
from core.store.extras import Extras

_KEYS_A_QUERY = 5_000  # both databases limit a statement's parameters
_PRODUCTS_A_PAGE = 500


@dataclass(frozen=True)
class Product:
    name: str
    price: Decimal  # the regular one
    variant: str = ""
    sku: str = ""  # the store's own code, which may be missing or shared by several variants
    stock: int | None = None  # None when it isn't counted
    in_stock: bool | None = None  # outranks the count, since a store may sell on back order
    description: str = ""
    url: str = ""
    aliases: str = ""  # other words that customers use for it
    sale_price: Decimal | None = None
    sale_until: date | None = None  # the sale's last day, in Cairo
    category: str = ""
    details: str = ""  # use, ingredients, material, sizes: all for customers to read
    images: tuple[str, ...] = ()  # addresses, or names of files in the store's `photos/`
    extras: Extras = ()
    product_id: str = ""  # a platform's own ids
    variant_id: str = ""
    lasting_sku: str | None = field(default=None, compare=False)  # given by `save`

    def price_on(self, day: date) -> Decimal:
        if self.sale_price and day <= (self.sale_until or day):
            return min(self.sale_price, self.price)
        return self.price

    @property
    def label(self) -> str:
        """As a line of an order names it."""
        return f"{self.name} - {self.variant}" if self.variant else self.name

    @property
    def key(self) -> str:
        """By id or code where there is one, since names get edited and can be shared."""
        if self.product_id:
            return f"@{self.product_id}|{self.variant_id or self.variant_key}"
        return f"{self.code_key or self.name_key}|{self.variant_key}"

    @property
    def code_key(self) -> str:
        code = _key_of(self.sku)
        return code and f"#{code}"

    @property
    def variant_key(self) -> str:
        return _key_of(self.variant)

    @property
    def name_key(self) -> str:
        return _key_of(self.name)

    @property
    def available(self) -> bool | None:
        if self.in_stock is None and self.stock is not None:
            return self.stock > 0
        return self.in_stock


_PRODUCTS = select(*(products.c[each.name] for each in fields(Product))).order_by(products.c.id)


def save(tx: Connection, batch: Collection[Product]) -> None:
    """Add these products, or replace the ones with their keys. All stock arrives through here."""
    new = {product.key: product for product in batch}
    if not new:
        return
    # One that has just been given a code is still here under its name.
    remove(tx, {replace(product, sku="").key for product in batch if product.sku} - new.keys())
    old = by_keys(tx, new)
    if any(key not in old or _wording(old[key]) != _wording(new[key]) for key in new):
        revisions.renew(tx, "products")
    statement = upsert(tx, products)
    changes = {c.name: c for c in statement.excluded if c.name not in ("id", "key")}
    statement = statement.on_conflict_do_update(index_elements=["key"], set_=changes)
    skus = _lasting_skus(tx, new, old)
    more = {k: {"key": k, "name_key": p.name_key, "lasting_sku": skus[k]} for k, p in new.items()}
    tx.execute(statement, [vars(product) | more[key] for key, product in new.items()])
    _follow(tx, {p.lasting_sku: skus[key] for key, p in old.items() if p.lasting_sku != skus[key]})
    for some in _in_parts([skus[key] for key, p in new.items() if p.available is not False]):
        waits.wake(tx, some)


def by_keys(tx: Connection, keys: Collection[str]) -> dict[str, Product]:
    query = _PRODUCTS.add_columns(products.c.key)
    return {
        row.key: Product(*row[:-1])
        for some in _in_parts(keys)
        for row in tx.execute(query.where(products.c.key.in_(some)))
    }


def by_sku(tx: Connection, lasting_sku: str) -> Product | None:
    """Locked, to be changed."""
    row = tx.execute(_PRODUCTS.filter_by(lasting_sku=lasting_sku).with_for_update()).first()
    return Product(*row) if row else None


def by_skus(tx: Connection, lasting_skus: Collection[str]) -> dict[str, Product]:
    rows = tx.execute(_PRODUCTS.where(products.c.lasting_sku.in_(list(lasting_skus))))
    return {row.lasting_sku: Product(*row) for row in rows}


def remove(tx: Connection, keys: Collection[str]) -> None:
    for some in _in_parts(keys):
        if tx.execute(delete(products).where(products.c.key.in_(some))).rowcount:
            revisions.renew(tx, "products")


def count(tx: Connection) -> int:
    return tx.execute(select(func.count()).select_from(products)).scalar_one()


def everything(tx: Connection) -> list[Product]:
    return [Product(*row) for row in tx.execute(_PRODUCTS)]


def each_with_variants(tx: Connection) -> Iterator[list[Product]]:
    """Read a few at a time, since a large catalogue wouldn't fit in memory."""
    names = select(products.c.name_key).group_by("name_key").order_by(func.min(products.c.id))
    for some in _in_parts(tx.scalars(names).all(), _PRODUCTS_A_PAGE):
        yield from variants_of(tx, some)


def variants_of(tx: Connection, name_keys: Sequence[str]) -> list[list[Product]]:
    """The rows of each of these products that still exists."""
    found: dict[str, list[Product]] = {name_key: [] for name_key in name_keys}
    query = _PRODUCTS.add_columns(products.c.name_key).where(products.c.name_key.in_(name_keys))
    for row in tx.execute(query):
        found[row.name_key].append(Product(*row[:-1]))
    return [variants for variants in found.values() if variants]


@dataclass(frozen=True)
class Within:
    """What a search is confined to."""

    day: date
    ceiling: Decimal | None = None
    categories: Collection[str] = ()  # whole cells

    @property
    def conditions(self) -> list[ColumnElement[bool]]:
        cheap = [] if self.ceiling is None else [self.ceiling >= _price_on(self.day)]
        return cheap + ([products.c.category.in_(self.categories)] if self.categories else [])


def names_within(tx: Connection, within: Within) -> set[str]:
    """The name keys of the products that have such a variant."""
    # As one string, since fetching thousands of rows takes several times as long as a search.
    joined = select(func.aggregate_strings(products.c.name_key, "|"))
    return set((tx.scalar(joined.where(*within.conditions)) or "").split("|"))


def available(tx: Connection, within: Within, most: int) -> list[str]:
    """The name keys of the first products that aren't known to be sold out."""
    query = select(products.c.id, products.c.name_key).order_by(products.c.id).limit(1)
    query = query.where(func.coalesce(products.c.in_stock, products.c.stock > 0, true()))
    query = query.where(*within.conditions)
    names: list[str] = []
    # One at a time, because grouping would read the whole table.
    while len(names) < most and (row := tx.execute(query).first()):
        names.append(row.name_key)
        query = query.where(products.c.id > row.id, products.c.name_key != row.name_key)
    return names


def _price_on(day: date) -> ColumnElement[Decimal]:
    price, sale, until = products.c["price", "sale_price", "sale_until"]
    on_sale = (sale > Decimal()) & (sale < price) & (until.is_(None) | (until >= day))
    return case((on_sale, sale), else_=price)


def _lasting_skus(
    tx: Connection, new: Mapping[str, Product], old: Mapping[str, Product]
) -> dict[str, str]:
    """One for each variant alone, which stays until the store gives it another code."""
    codes = Counter(product.sku for product in new.values())
    for some in _in_parts(codes):
        taken = select(*products.c["key", "lasting_sku"]).where(products.c.lasting_sku.in_(some))
        codes.update(sku for key, sku in tx.execute(taken) if key not in new)
    skus = {}
    for key, product in new.items():
        if (stored := old.get(key)) and stored.sku == product.sku and stored.lasting_sku:
            skus[key] = stored.lasting_sku
        elif product.sku and codes[product.sku] == 1:
            skus[key] = product.sku
        else:
            skus[key] = f"{product.sku or 'H'}-{sha256(key.encode()).hexdigest()[:10].upper()}"
    return skus


def _follow(tx: Connection, new_skus: Mapping[str | None, str]) -> None:
    """A variant that the store gives another code keeps staff's photo and those who wait for it."""
    for table in (staff_photos, stock_waits) if new_skus else ():
        in_use = tx.scalars(select(table.c.sku).distinct())
        if moved := {sku: new_skus[sku] for sku in in_use if sku in new_skus}:
            theirs = update(table).where(table.c.sku.in_(moved))
            tx.execute(theirs.values(sku=case(moved, value=table.c.sku)))


def _key_of(text: str) -> str:
    """An S24+ is not an S24."""
    return normalise(text.replace("+", " plus "))


def _wording(product: Product) -> tuple[str, ...]:
    """What the search index holds. Prices and stock change all day, so they stay out of it."""
    texts = product.description, product.category, product.details
    return product.name, product.aliases, product.variant, product.sku, *texts


def _in_parts(keys: Collection[str], size: int = _KEYS_A_QUERY) -> Iterator[list[str]]:
    listed = list(keys)
    return (listed[at : at + size] for at in range(0, len(listed), size))
