"""Shopify's products as ours."""

import json
from dataclasses import replace
from decimal import Decimal

from adapters.stores import tidy
from core import Json
from core.store.catalogue.products import Product
from core.store.extras import is_private
from core.store.sync.live import LiveProduct


def translate(node: Json) -> LiveProduct:
    if node["status"] != "ACTIVE" or not node["publishedAt"]:
        return LiveProduct(node["legacyResourceId"], ())
    category = node["productType"] or (node["category"] or {}).get("name", "")
    shared = Product(
        tidy.line(node["title"]),
        Decimal(),
        description=tidy.description(tidy.plain_text(node["descriptionHtml"])),
        url=node["onlineStoreUrl"] or "",
        aliases=tidy.line(", ".join(filter(None, (node["productType"], *node["tags"])))),
        category="" if category == "Uncategorized" else tidy.line(category),
        details="\n".join(filter(None, map(_detail, node["metafields"]["nodes"]))),
        images=_images(node),
        product_id=node["legacyResourceId"],
    )
    variants = tuple(_variant(shared, variant) for variant in node["variants"])
    return LiveProduct(node["legacyResourceId"], variants)


def _variant(shared: Product, node: Json) -> Product:
    counted = node["inventoryItem"]["tracked"]
    price = Decimal(node["price"])
    regular = max(Decimal(node["compareAtPrice"] or 0), price) if price else price
    return replace(
        shared,
        price=regular,
        sale_price=price if price < regular else None,
        images=tuple(dict.fromkeys((*_images(node), *shared.images))),
        variant_id=node["legacyResourceId"],
        variant="" if node["title"] == "Default Title" else tidy.line(node["title"]),
        sku=tidy.code(tidy.trimmed(node["sku"] or "")),
        stock=max(node["inventoryQuantity"] or 0, 0) if counted else None,
        in_stock=True if not counted or node["inventoryPolicy"] == "CONTINUE" else None,
    )


def _images(node: Json) -> tuple[str, ...]:
    """A photo has no image until Shopify has processed it."""
    photos = (each for each in node["media"]["nodes"] if each["mediaContentType"] == "IMAGE")
    images = ((photo["preview"] or {}).get("image") for photo in photos)
    return tuple(image["url"] for image in images if image)


def _detail(field: Json) -> str:
    """One of the owner's own fields, if it is text and her storefront may show it."""
    about, text = field["definition"], ""
    if not about or about["access"]["storefront"] != "PUBLIC_READ" or is_private(about["name"]):
        return ""
    match field["type"]:
        case "single_line_text_field" | "multi_line_text_field":
            text = field["value"]
        case "list.single_line_text_field":
            text = ", ".join(json.loads(field["value"]))
        case "rich_text_field":
            text = _words(json.loads(field["value"]))
    return text and tidy.description(f"{about['name']}: {text}")


def _words(rich: Json) -> str:
    return rich.get("value") or " ".join(map(_words, rich.get("children", ())))
