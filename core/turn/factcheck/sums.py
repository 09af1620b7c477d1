"""The arithmetic that a reply may do on known amounts.

Among a few dozen amounts, nearly any figure is some sum of three. So the terms must belong
together: named in the reply, of one kind, in one basket, or all that has been said.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import combinations, combinations_with_replacement

from core.turn.factcheck import figures

_FEW = 8
_LATEST_PRICES = 6
_ZERO = Decimal()


@dataclass
class Amounts:
    """Each list is oldest first."""

    every: list[Decimal] = field(default_factory=list)
    prices: list[Decimal] = field(default_factory=list)  # of things that could be bought now
    fees: list[Decimal] = field(default_factory=list)
    totals: list[Decimal] = field(default_factory=list)  # of orders
    quantities: set[Decimal] = field(default_factory=set)
    talk: list[str] = field(default_factory=list)  # read for quantities only when there is a sum

    def allow(self, value: Decimal, stated: Collection[Decimal]) -> bool:
        """`stated` are all the amounts in the reply."""
        return value in self.every or value in self._worked_out(set(stated) - {value})

    def _worked_out(self, stated: set[Decimal]) -> Iterator[Decimal]:
        prices = _latest(self.prices, _LATEST_PRICES)
        fees = {_ZERO, *_latest(self.fees, 2)}
        named = stated.intersection(self.every)
        is_few = len(set(self.every)) <= _FEW
        # A doubled fee is a likely invention, so a fee is multiplied only beside the fee itself.
        units = {*prices, *named, *(set(self.every) - set(self.fees) if is_few else ())}
        quantities = self.quantities.union(*map(figures.quantities, self.talk))
        multiples = {unit * quantity for unit in units for quantity in quantities}
        yield from (goods + fee for goods in {*multiples, *prices} for fee in fees)

        terms = sorted(named | (stated & multiples))[:_FEW]
        for size in (1, 2, 3):
            for some in combinations_with_replacement(terms, size):
                yield from (sum(some, fee) for fee in (fees if size < 3 else {_ZERO}))
            for pool in (prices, _latest(self.totals, _FEW), set(self.every) if is_few else ()):
                yield from (sum(some, _ZERO) for some in combinations(pool, size))
        pairs = combinations_with_replacement(prices, 2)  # two products can share a price
        yield from (a + b + fee for a, b in pairs for fee in fees)


def _latest(amounts: list[Decimal], most: int) -> list[Decimal]:
    return list(dict.fromkeys(reversed(amounts)))[:most]
