"""WooCommerce's products as ours."""

from collections.abc import Sequence
from html import unescape
from itertools import product as combinations
from math import prod
from string import punctuation
from urllib.parse import parse_qsl, quote, urlencode

from adapters.stores import tidy
from adapters.stores.vocabulary import NO_CATEGORY
from adapters.stores.woocommerce.records import WooProduct
from core.egypt.money import rounded
from core.store.catalogue.products import Product
from core.store.sync.live import LiveProduct

_IN_STOCK = {"instock": True, "onbackorder": True, "outofstock": False}
_MOST_CHOICES = 50  # for one variation

Choice = dict[str, str]  # values, by the names of their attributes


def has_variations(product: WooProduct) -> bool:
    return product.is_public and product.type.startswith("variable")


def translate(product: WooProduct, variations: Sequence[WooProduct]) -> LiveProduct:
    """A group's members are products of their own, and a variation is listed by its parent."""
    sold_itself = not product.type.startswith(("variable", "grouped", "variation"))
    variants = (
        _variant(each, product, choice)
        for each in ([product] if sold_itself else variations)
        for choice in _choices(each, product)
    )
    return LiveProduct(str(product.id), [variant for variant in variants if variant])


def sold_as(product: Product) -> tuple[int, Choice]:
    """The id to order it by, and what has to be chosen beside that."""
    sold_id, _, choice = (product.variant_id or product.product_id).partition("?")
    return int(sold_id), dict(parse_qsl(choice))


def _choices(sold: WooProduct, parent: WooProduct) -> list[Choice]:
    """A variation in "any size" is listed once for each size, so that an order can name one."""
    fixed = {each.name for each in sold.attributes if each.option}
    free = [each for each in parent.attributes if each.variation and each.name not in fixed]
    if sold is parent or not 0 < prod(len(each.options) for each in free) <= _MOST_CHOICES:
        return [{}]
    ways = combinations(*([(each.name, option) for option in each.options] for each in free))
    return [dict(way) for way in ways]


def _variant(sold: WooProduct, parent: WooProduct, choice: Choice) -> Product | None:
    if sold.price is None or not sold.is_public:
        return None
    is_variation = sold is not parent
    # Not `sale_price`, which is still there before a sale starts and after it ends.
    regular = max(sold.regular_price or sold.price, sold.price) if sold.price else sold.price
    summary = parent.short_description or parent.description
    return Product(
        name=_text(parent.name),
        price=rounded(regular),
        sale_price=rounded(sold.price) if sold.price < regular else None,
        variant=_options(sold, parent, choice) if is_variation else "",
        # The API lends a parent's code to variations that have none. The export doesn't.
        sku="" if is_variation and sold.sku == parent.sku else _text(sold.sku),
        stock=None if sold.stock_quantity is None else max(int(sold.stock_quantity), 0),
        in_stock=_IN_STOCK.get(sold.stock_status),
        description=_prose(summary, sold.description if is_variation else ""),
        details=_details(parent),
        url=parent.permalink,
        aliases=_text(", ".join(term.name for term in (*parent.categories, *parent.tags))),
        category=_text(", ".join(c.name for c in parent.categories if c.name not in NO_CATEGORY)),
        images=_images(sold, parent),
        product_id=str(parent.id),
        variant_id=f"{sold.id}?{urlencode(choice)}".rstrip("?") if is_variation else "",
    )


def _options(variation: WooProduct, parent: WooProduct, choice: Choice) -> str:
    """An attribute that the variation leaves out may be any of the parent's values."""
    offered = {each.name: ", ".join(each.options) for each in parent.attributes if each.variation}
    chosen = {each.name: each.option for each in variation.attributes if each.option} | choice
    return _text(" / ".join(f"{name}: {value}" for name, value in (offered | chosen).items()))


def _details(product: WooProduct) -> str:
    """The attributes that its page shows, and the long description where there is a short one."""
    shown = (each for each in product.attributes if each.visible and not each.variation)
    lines = [_text(f"{each.name}: {', '.join(each.options)}") for each in shown if each.options]
    if product.short_description:
        lines.append(_prose(product.description))
    return "\n".join(filter(None, lines))


def _images(sold: WooProduct, parent: WooProduct) -> tuple[str, ...]:
    """A variation's own comes first. An Arabic file name arrives unencoded."""
    addresses = (quote(image.src, safe=punctuation) for image in (sold.image, *parent.images))
    return tuple(dict.fromkeys(filter(None, addresses)))


def _prose(*html: str) -> str:
    return tidy.description(tidy.plain_text(" ".join(dict.fromkeys(html))))


def _text(escaped: str) -> str:
    return tidy.line(unescape(escaped))
