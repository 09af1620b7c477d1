"""What the store sells."""

from itertools import accumulate
from typing import Annotated

from pydantic import Field

from core import Json
from core.context import Context
from core.egypt.arabic import normalise
from core.egypt.money import as_number
from core.store.catalogue import categories, photos, product_search, products
from core.store.catalogue.products import Product, Within
from core.store.pricing import discounts
from core.tools.arguments import Line, Pounds

_MOST_PRODUCTS = 6
_MOST_VARIANTS = 20
_MOST_CATEGORIES = 60
_LONGEST_DESCRIPTION = 300
_LONGEST_DETAILS = 1_500  # a warning often comes last
_ENOUGH_CHARACTERS = 8_000

NOTHING_FITS = (
    "Nothing listed fits. Say so, unless this was your first search for it and the store may "
    "well call it something else."
)
NOTHING_WITHIN = "Nothing fits within that {limits}. Say so, or search without it."
_OFFERS_APPLY = "An offer may apply, so only price_basket gives a total."
NO_SUCH_CATEGORY = "No category is called that. Pick one of these, or search without one."
NO_CATALOGUE = (
    "The store has listed no products here, so you can't tell what it sells. Offer staff."
)


async def search_products(
    context: Context,
    query: Annotated[
        str,
        Field(max_length=100),
        "A few Arabic keywords in the singular, or a brand or code; for a product that may be "
        "listed in English, add its English name. Empty to browse what is in stock; with no "
        "category, that also lists the categories.",
    ],
    max_price: Annotated[Pounds | None, "The most they want to pay for one, in pounds."] = None,
    category: Annotated[Line, "Only this one of the store's categories, loosely named."] = "",
) -> Json:
    """Search the store's products. Call it for every question about what is sold, a price, a
    size, a colour, stock or how a product is used, and when someone wants to buy. It returns up to
    six candidates, best first, with variants, stock, details and the link to buy from; check that
    one really is what they asked for. `price` is today's, in pounds, and in a sale `was` is the
    regular one and `sale_until` its last day. Facts that all variants share stand on the product, a
    fact that is left out is not known, and `more` says that the list was cut short."""
    db, is_browsing = context.db, not normalise(query)
    cells = await db.read(categories.cells_meant_by, category) if category else []
    if category and not cells:
        return {"products": [], "next": NO_SUCH_CATEGORY} | await _categories(context)
    within = Within(context.today, max_price, cells)
    if is_browsing:
        found = await product_search.browse(db, within, _MOST_PRODUCTS + 1)
    else:
        found = await product_search.find(db, query, within)
    if not found:
        limits = ["max_price"] * (max_price is not None) + ["category"] * bool(category)
        advice = NOTHING_WITHIN.format(limits=" and ".join(limits)) if limits else NOTHING_FITS
        return {"products": [], "next": advice if await db.read(products.count) else NO_CATALOGUE}
    best = found[:_MOST_PRODUCTS]
    pictures = await db.read(photos.of, [each for variants in best for each in variants])
    views = [_view(variants, pictures, context) for variants in best]
    sizes = accumulate(len(str(view)) for view in views)
    shown = views[: max(1, sum(size <= _ENOUGH_CHARACTERS for size in sizes))]
    result = {"products": shown, "more": len(shown) < len(found)}
    # A live store's own offers are not known here.
    if context.services.sync or bool(await db.read(discounts.automatic, context.today)):
        result["totals"] = _OFFERS_APPLY
    return result | (await _categories(context) if is_browsing and not category else {})


async def _categories(context: Context) -> Json:
    names = await context.db.read(categories.names)
    shown = [_opening(name, 60) for name in names[:_MOST_CATEGORIES]]
    more = {"more_categories": True} if len(names) > len(shown) else {}
    return {"categories": shown} | more if names else {}


def _view(variants: list[Product], pictures: dict[str | None, list[str]], context: Context) -> Json:
    rows = [_facts(each, bool(pictures[each.lasting_sku]), context) for each in variants]
    view: Json = {"name": variants[0].name}
    if len(variants) == 1:
        return view | rows[0]
    shared = {n: fact for n, fact in rows[0].items() if all(row.get(n) == fact for row in rows)}
    own = [{name: fact for name, fact in row.items() if name not in shared} for row in rows]
    more = {"more": True} if len(own) > _MOST_VARIANTS else {}
    return view | shared | {"variants": own[:_MOST_VARIANTS]} | more


def _facts(product: Product, has_photo: bool, context: Context) -> Json:
    price = product.price_on(context.today)
    facts = {
        "variant": product.variant,
        "sku": product.lasting_sku,
        "price": as_number(price),
        "was": as_number(product.price) if price < product.price else None,
        "sale_until": product.sale_until if price < product.price else None,
        "in_stock": product.available,
        # A count that disagrees with `in_stock` is a back order or a hold, and would mislead.
        "stock": product.stock if product.available and (product.stock or 0) > 0 else None,
        "category": product.category,
        "description": _opening(product.description, _LONGEST_DESCRIPTION),
        "details": _opening(product.details, _LONGEST_DETAILS),
        "extra": context.may_see(product.extras),
        "url": product.url,
        "has_photo": has_photo or None,
    }
    return {name: fact for name, fact in facts.items() if fact not in (None, "", {})}


def _opening(text: str, most: int) -> str:
    """Cut between words, since half a number is another number."""
    return text if len(text) <= most else text[:most].rpartition(" ")[0] + "…"
