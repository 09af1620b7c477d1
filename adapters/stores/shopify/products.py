"""Shopify's products as ours, under the keys that its export gives them."""

from dataclasses import replace
from decimal import Decimal

from adapters.stores import tidy
from core import Json
from core.store.catalogue.products import Product
from core.store.sync.live import LiveProduct


def translate(node: Json) -> LiveProduct:
    if node["status"] != "ACTIVE" or not node["publishedAt"]:
        return LiveProduct(node["legacyResourceId"], ())
    shared = Product(
        tidy.line(node["title"]),
        Decimal(),
        description=tidy.description(tidy.plain_text(node["descriptionHtml"])),
        url=node["onlineStoreUrl"] or "",
        aliases=tidy.line(", ".join(filter(None, (node["productType"], *node["tags"])))),
    )
    variants = tuple(_variant(shared, variant) for variant in node["variants"])
    return LiveProduct(node["legacyResourceId"], variants)


def _variant(shared: Product, node: Json) -> Product:
    counted = node["inventoryItem"]["tracked"]
    return replace(
        shared,
        price=Decimal(node["price"]),
        variant="" if node["title"] == "Default Title" else tidy.line(node["title"]),
        sku=tidy.code(tidy.trimmed(node["sku"] or "")),
        stock=max(node["inventoryQuantity"] or 0, 0) if counted else None,
        in_stock=True if not counted or node["inventoryPolicy"] == "CONTINUE" else None,
    )
