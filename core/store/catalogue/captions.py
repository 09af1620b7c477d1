"""The words under a product's photo. Code writes them, so they always match the catalogue."""

from collections.abc import Sequence
from datetime import date

from core.egypt.money import as_number
from core.store.catalogue.products import Product
from core.wording import showing as words

# Together these keep it under the 1,024 characters that chats allow.
_MOST_VARIANTS, _LONGEST_VARIANT, _LONGEST_NAME = 10, 30, 120


def caption(asked: Product, variants: Sequence[Product], day: date) -> str:
    """`variants` are all that the photo shows. However many they are, `asked` is named."""
    named = list(variants[:_MOST_VARIANTS])
    if asked not in named:
        named[-1:] = [asked]
    if len(named) == 1:
        lines = [title(asked.label), _price(asked, day), words.STOCK[asked.available]]
    elif len({_price(each, day) for each in named}) == 1:
        lines = [title(asked.name), _price(asked, day)]
        for available, line in words.VARIANTS.items():
            if these := [_variant(each) for each in named if each.available is available]:
                lines.append(line.format("، ".join(these)))
    else:
        lines = [title(asked.name)]
        for each in named:
            facts = filter(None, (_price(each, day), words.STOCK[each.available]))
            lines.append(f"• {_variant(each)}: {'، '.join(facts)}")
    more = words.MORE_VARIANTS if len(variants) > len(named) else ""
    return "\n".join(filter(None, (*lines, more)))


def title(name: str, most: int = _LONGEST_NAME) -> str:
    return name if len(name) <= most else f"{name[:most]}…"


def _variant(product: Product) -> str:
    return title(product.variant or product.sku or product.name, _LONGEST_VARIANT)


def _price(product: Product, day: date) -> str:
    price = product.price_on(day)
    text = words.SALE_PRICE if price < product.price else words.PRICE
    return text.format(price=as_number(price), was=as_number(product.price))
