"""Amounts that stand beside a sum: a discount, a share, the change, what is still short."""

from collections.abc import Collection
from decimal import Decimal
from itertools import combinations, product

from core.turn.factcheck import amounts, baskets, totals
from core.turn.factcheck.amounts import Amount, Cue
from core.turn.factcheck.tally import ZERO, Tally, scaled

_NEARBY = 6  # how many amounts back a difference or a percentage can reach


def possible(tally: Tally, amount: Amount, ahead: Collection[Decimal] = ()) -> set[Decimal]:
    """A difference may reach the amounts `ahead`, as in «فاضل 390 وتوصلي لـ 1000»."""
    known, label = tally.known, amount.label
    if Cue.REST.within(label) and Cue.FREE.within(amount.tail):
        return _differences(tally, amount, ahead)
    nearby = set(tally.shown[-_NEARBY:])
    found = scaled(nearby | totals.subtotals(tally, amount), tally.rates(amount))
    found |= _multiples(tally, amount)
    if Cue.DISCOUNT.within(amount.clause):
        found |= scaled(nearby, tally.discounts(amount))
    if Cue.DISCOUNT.within(amount.clause) or Cue.DEPOSIT.within(amount.clause):
        found |= {each - off for each in tally.shown[-2:] for off in known.deductions[-2:]}
    if Cue.INSTEAD.within(label):
        found |= {each + saved for each in tally.shown[-1:] for saved in _savings(tally, amount)}
    is_something_else = Cue.TOTAL.within(label) or Cue.EACH.within(amount.tail)
    words = label if is_something_else else amount.sentence
    if Cue.DIFFERENCE.within(words) or Cue.FREE.within(words.rpartition("¦")[2]):
        found |= _differences(tally, amount, ahead)
    return found


def _multiples(tally: Tally, amount: Amount) -> set[Decimal]:
    """Several notes or packs, or one's share of a pack."""
    wanted, earlier = amounts.quantities(tally.asked), amounts.quantities(amount.opening)
    found = {note * n for note in tally.known.said[-1:] for n in wanted}  # «ورقتين بميتين»
    found.update(*(term.parts for term in tally.terms if amount.is_an_operand))
    if Cue.EACH.within(amount.clause):
        shares = {1 / n for n in earlier | wanted or [Decimal(2)]}
        found |= scaled({*tally.shown[-2:], *tally.known.offers}, shares)
    counts = set() if Cue.EACH.within(amount.tail) else tally.multipliers(amount.counts, amount)
    packs = {n / size for n in counts for size in earlier if n % size == 0} - {1}
    return found | scaled(set(tally.shown[-1:]), packs)  # «كل 4 بـ 320، فالـ 8 بـ 640»


def _differences(tally: Tally, amount: Amount, ahead: Collection[Decimal]) -> set[Decimal]:
    known, words = tally.known, amount.sentence
    shown, fees = {*tally.shown[-_NEARBY:], *ahead}, set(known.fees[-2:])
    is_about_free_shipping = Cue.FREE.within(words + tally.asked)
    if Cue.CHANGE.within(amount.opening[-40:]) and not is_about_free_shipping:
        shown &= {term.value for term in tally.terms}  # from the total, and not a part of it
        bases = shown.union(*(sums for at, sums, _ in tally.runs() if at == 0))
        bases |= set() if shown else totals.unshown(tally, amount)
    else:
        has_a_mark = tally.shown or known.said or is_about_free_shipping
        bases = shown | (totals.subtotals(tally, amount) if has_a_mark else set())
    marks = {*known.said[-2:], *(known.thresholds[-1:] if is_about_free_shipping else ())}
    is_short_of_it = Cue.FREE.within(words) and not Cue.SAVING.within(amount.label)
    marks |= set() if is_short_of_it and known.thresholds else shown
    billed = {total for bill in known.bills[-3:] for total in bill.totals}
    if len(shown - {*known.said, *known.thresholds}) < 2 and not shown & billed:
        bases |= billed
    pairs = [*product(marks - fees, bases - fees - {ZERO}), *product(fees & shown, fees)]
    if Cue.GAP.within(amount.clause) and len(tally.shown) < 2:
        pairs += combinations(known.shelf.compared(f"{words} {tally.asked}"), 2)
    if not is_short_of_it:
        pairs += [*known.sales.items(), *product(_savings(tally, amount), [ZERO])]
    return {
        abs(one - other)
        for one, other in pairs
        # Shipping doesn't count towards free shipping.
        if not (max(one, other) in known.thresholds and min(one, other) in tally.with_fees)
    }


def _savings(tally: Tally, amount: Amount) -> set[Decimal]:
    """What the sale takes off the things in the reply, in the quantities mentioned."""
    counts = {Decimal(1), *amounts.quantities(f"{amount.opening} {tally.asked}")}
    sales = tally.known.sales.items()
    each = [
        {(was - price) * n for n in counts}
        for price, was in sales
        if any(price * n in tally.shown for n in counts)
    ]
    if not each:  # only their sum is shown
        pairs = combinations(list(sales)[-_NEARBY:], 2)
        return {a + b - x - y for (x, a), (y, b) in pairs if x + y in tally.shown}
    return baskets.sums(each).union(*each)
