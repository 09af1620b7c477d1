"""An order's lines: finding one by a loose name, and counting pieces into them and out of them."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from core.egypt.arabic import normalise
from core.egypt.plurals import singulars
from core.store.order import Item

_COUNTED = re.compile(r"([1-9]\d?) *[×x]? +(.+)")


def itemised(items: Iterable[Item]) -> tuple[Item, ...]:
    """A sheet with no prices often has a whole order in one cell, as «2 روج + ماسكارا»."""
    found = []
    for item in items:
        if item.price is not None or item.quantity > 1:
            found.append(item)
            continue
        for part in item.product.split(" + "):
            counted = _COUNTED.fullmatch(part)
            found.append(Item(counted[2], int(counted[1])) if counted else Item(part))
    return tuple(found)


def named(products: Collection[str], name: str) -> list[str]:
    """The products that `name` stands for: one, or one for each part of «روج + ماسكارا».

    None at all if it could mean several.
    """
    if fit := _only_fit(products, name):
        return [fit]
    fits = [_only_fit(products, part.product) for part in itemised([Item(name)])]
    return fits if all(fits) else []


def pieces(items: Iterable[Item]) -> Counter[str]:
    count: Counter[str] = Counter()
    for item in items:
        count[item.product] += item.quantity
    return count


def are_priced(items: Sequence[Item]) -> bool:
    return bool(items) and all(item.price is not None for item in items)


def split(items: Sequence[Item], going: Counter[str]) -> tuple[tuple[Item, ...], tuple[Item, ...]]:
    """What stays and what goes. Of a product that is on two lines, the later pieces go first."""
    stay, go, left = list[Item](), list[Item](), going.copy()
    for item in reversed(items):
        taken = min(item.quantity, left[item.product])
        left[item.product] -= taken
        for side, quantity in ((stay, item.quantity - taken), (go, taken)):
            if quantity:
                side.insert(0, replace(item, quantity=quantity))
    return tuple(stay), tuple(go)


def joined(items: Iterable[Item]) -> tuple[Item, ...]:
    """One line for pieces that are alike in everything."""
    count: Counter[Item] = Counter()
    for item in items:
        count[replace(item, quantity=1)] += item.quantity
    return tuple(replace(item, quantity=quantity) for item, quantity in count.items())


def as_written(items: Iterable[Item]) -> set[Item]:
    """To compare with a sheet's, which has its own spelling and order, and no sku."""
    return set(joined(Item(normalise(i.product), i.quantity, i.price) for i in items))


def _only_fit(products: Collection[str], name: str) -> str:
    said = normalise(name)
    tests = (
        lambda product: product == name,
        lambda product: normalise(product) == said,
        lambda product: _has_words(product, said),
        lambda product: said in normalise(product),
    )
    for test in tests if said else ():
        if fits := list(filter(test, products)):
            return fits[0] if len(fits) == 1 else ""
    return ""


def _has_words(product: str, said: str) -> bool:
    own = set().union(*map(_forms, normalise(product).split()))
    return all(_forms(word) & own for word in said.split())


def _forms(word: str) -> set[str]:
    """People write تيشيرت and تيشرت alike, so a long word also counts without its ي."""
    forms = singulars(word)
    return forms | {bare for form in forms if len(bare := form.replace("ي", "")) > 3}
