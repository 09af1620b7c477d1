"""WooCommerce's products as ours, with the keys that its CSV export would give them."""

from collections.abc import Sequence
from html import unescape

from adapters.stores import tidy
from adapters.stores.woocommerce.records import WooProduct
from core.egypt.money import rounded
from core.store.catalogue.products import Product
from core.store.sync.live import LiveProduct

_IN_STOCK = {"instock": True, "onbackorder": True, "outofstock": False}


def has_variations(product: WooProduct) -> bool:
    return product.is_public and product.type.startswith("variable")


def translate(product: WooProduct, variations: Sequence[WooProduct]) -> LiveProduct:
    """A group's members are products of their own, and a variation is listed by its parent."""
    sold_itself = not product.type.startswith(("variable", "grouped", "variation"))
    variants = (_variant(each, product) for each in ([product] if sold_itself else variations))
    return LiveProduct(str(product.id), [variant for variant in variants if variant])


def _variant(sold: WooProduct, parent: WooProduct) -> Product | None:
    if sold.price is None or not sold.is_public:
        return None
    is_variation = sold is not parent
    descriptions = dict.fromkeys((parent.short_description, parent.description, sold.description))
    return Product(
        name=_text(parent.name),
        price=rounded(sold.price),
        variant=_options(sold, parent) if is_variation else "",
        # The API lends a parent's code to variations that have none. The export doesn't.
        sku="" if is_variation and sold.sku == parent.sku else _text(sold.sku),
        stock=None if sold.stock_quantity is None else max(int(sold.stock_quantity), 0),
        in_stock=_IN_STOCK.get(sold.stock_status),
        description=tidy.description(tidy.plain_text(" ".join(descriptions))),
        url=parent.permalink,
        aliases=_text(", ".join(term.name for term in (*parent.categories, *parent.tags))),
    )


def _options(variation: WooProduct, parent: WooProduct) -> str:
    """An attribute that the variation leaves out may be any of the parent's values."""
    offered = {each.name: ", ".join(each.options) for each in parent.attributes if each.variation}
    chosen = {each.name: each.option for each in variation.attributes if each.option}
    return _text(" / ".join(f"{name}: {value}" for name, value in (offered | chosen).items()))


def _text(escaped: str) -> str:
    return tidy.line(unescape(escaped))
