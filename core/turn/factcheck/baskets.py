"""What things cost together, when a text names them and leaves their prices out.

Among a dozen prices nearly any figure is some sum, so a basket holds all that the text names.
"""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from decimal import Decimal

from core.egypt.arabic import normalise

MOST_SUMS = 100  # with more readings than this, a match would prove nothing
_LATEST = 60
_MOST_COMPARED = 4
_LATEST_UNNAMED = 10
_ZERO = Decimal()
_AFFIXES = re.compile(r"^[وف]?(?:بال|ال|لل)|^و(?=...)|(?:تين|ين|ات|ه|s)$")
_ABOUT_ORDERS = re.compile(r"وردر|طلب|order|مجموع|total|عليك|owe", re.IGNORECASE)


@dataclass
class Shelf:
    """The things that tools have priced, oldest first."""

    things: dict[tuple[str, ...], set[Decimal]] = field(default_factory=dict)  # by name
    best_hits: list[set[Decimal]] = field(default_factory=list)  # one for each search
    orders: dict[str, tuple[Decimal, Decimal]] = field(default_factory=dict)  # total, and cash due

    def add(self, name: str, prices: set[Decimal], *, is_best_hit: bool = False) -> None:
        if words := tuple(_stems(name)):
            self.things.setdefault(words, set()).update(prices)
        self.best_hits += [prices] if is_best_hit else []

    def named(self, text: str, quantities: Collection[Decimal]) -> set[Decimal]:
        """What the products that `text` names may cost, each once or in one of the quantities."""
        said = set(_stems(text))
        groups: dict[frozenset[str], set[Decimal]] = {}
        for name, prices in list(self.things.items())[-_LATEST:]:
            if shared := frozenset(said.intersection(name)):
                # A colour or a material may be in the text for another product's sake.
                groups.setdefault(shared, set()).update(prices, [] if name[0] in said else [_ZERO])
        closest = [p for words, p in groups.items() if not any(words < other for other in groups)]
        return _together(closest, quantities)

    def any_one(self, quantities: Collection[Decimal]) -> set[Decimal]:
        """Several of one thing, for a name in another language than the store's."""
        prices = set().union(*list(self.things.values())[-_LATEST_UNNAMED:])
        return {price * n for price in prices for n in quantities}

    def any_few(self) -> set[Decimal]:
        """Up to three pieces, or fewer if there are so many prices that any figure would do."""
        prices = {_ZERO}.union(*self.things.values())
        return (sums([prices] * 3) or sums([prices] * 2)) - {_ZERO}

    def compared(self, text: str) -> set[Decimal]:
        """The few prices that `text` may compare: of what it names, or of a product's variants."""
        said, things = set(_stems(text)), list(self.things.items())[-_LATEST:]
        named = set().union(*(prices for name, prices in things if said.intersection(name)))
        every = set().union(*self.things.values()) or {total for total, _ in self.orders.values()}
        choices = [named] if named else [every, *self.best_hits[-1:]]
        return next((prices for prices in choices if len(prices) <= _MOST_COMPARED), set())

    def searched(self, quantities: Collection[Decimal]) -> set[Decimal]:
        """The model searches for each thing that is wanted, in whatever language it was named."""
        return _together(self.best_hits[-8:], quantities)

    def of_orders(self, text: str) -> set[Decimal]:
        """The orders that `text` names, or else all of them, added up."""
        numbers = self.orders.keys() & re.findall(r"\d+", text)
        if not numbers and not _ABOUT_ORDERS.search(text):
            return set()
        orders = [self.orders[number] for number in numbers or self.orders]
        return {sum(column, _ZERO) for column in zip(*orders, strict=True)}


def sums(
    choices: Iterable[Collection[Decimal]], start: Collection[Decimal] = (_ZERO,)
) -> set[Decimal]:
    """Each sum of one from every choice, or none if there are too many."""
    totals = set(start)
    for choice in choices:
        totals = {total + part for total in totals for part in choice}
        if len(totals) > MOST_SUMS:
            return set()
    return totals


def _together(things: list[set[Decimal]], quantities: Collection[Decimal]) -> set[Decimal]:
    counts = {Decimal(1), *quantities}
    return sums({price * n for price in each for n in counts} for each in things) - {_ZERO}


def _stems(text: str) -> list[str]:
    """Alike for «جاكيت» and «الجاكتين», and for «محفظة» and «محافظ»."""
    stems = (_AFFIXES.sub("", word) for word in normalise(text).split() if word.isalpha())
    return [stem[0] + re.sub("[اوي]", "", stem[1:]) for stem in stems if len(stem) > 1]
