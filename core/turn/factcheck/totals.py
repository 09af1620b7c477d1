"""The totals that could rightly come next in a reply."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise

from core.turn.factcheck import amounts
from core.turn.factcheck.amounts import Amount, Cue
from core.turn.factcheck.tally import ZERO, Tally, scaled

_ONE = Decimal(1)
_CLAUSE = re.compile(r"[\n،,]")


def start_of(tally: Tally, amount: Amount) -> int | None:
    """Where the run of terms begins that comes to this amount, if one does."""
    return min(
        (at for at, totals in _totals(tally, amount) if amount.value in totals), default=None
    )


def unshown(tally: Tally, amount: Amount) -> set[Decimal]:
    """Totals of things that are named without their prices."""
    goods, clause = _goods(tally, amount), amount.clause
    if Cue.REST.within(amount.label) and tally.terms:
        return set()
    if amount.is_a_charge and not amounts.quantities(clause):
        return set()
    goods |= scaled(goods, tally.discounts(amount))
    fees = {term.fee for term in tally.terms if term.fee}
    if amount.may_lack_the_fee or not (fees or Cue.WITH_FEE.within(clause)):
        fees = {ZERO, *(tally.known.fees[-1:] if Cue.TOTAL.within(clause) else ())}
    elif not amount.is_a_result:
        fees |= {ZERO}
    fees |= _unshown_fees(tally, amount)
    orders = tally.known.shelf.of_orders(amount.lead) if len(tally.sure_terms) < 2 else set()
    return {each + fee for each in goods for fee in fees} | orders


def altered(tally: Tally, amount: Amount) -> set[Decimal]:
    """An order's total, once the last thing mentioned is added, removed or swapped."""
    bills = tally.known.bills[-1:] if tally.known.shelf.orders else []
    is_a_total = amount.is_a_result or Cue.TOTAL.within(amount.clause)
    if not (is_a_total and Cue.ALTERED.within(amount.sentence)):
        return set()
    totals = {total for bill in bills for total in bill.final}
    last = [value for value in tally.shown if value not in totals][-2:]
    steps = {*last[-1:], *(abs(one - other) for one, other in pairwise(last))}
    return {total + sign * step for total in totals for step in steps for sign in (1, -1)}


def subtotals(tally: Tally, amount: Amount) -> set[Decimal]:
    """What the basket may come to, where the reply doesn't say."""
    found = _goods(tally, amount)
    for at, totals, fee in tally.runs():
        if at == 0 or tally.terms[at].may_start:
            found |= totals | {total - fee for total in totals}
    return found


def _totals(tally: Tally, amount: Amount) -> Iterator[tuple[int, set[Decimal]]]:
    terms, last = tally.terms, len(tally.terms) - 1
    counts = amounts.quantities(amount.opening.rpartition("¦")[2] + amount.tail)
    if not counts and tally.shows_no_quantity:
        counts = amounts.quantities(tally.asked)
    counts = tally.multipliers(counts, amount)
    discounts, is_final = tally.discounts(amount), Cue.TOTAL.within(amount.label)
    factors = {n * rate for n in (_ONE, *counts) for rate in (_ONE, *discounts)} - {_ONE}
    for at, totals, fee in tally.runs():
        term = terms[at]
        follows_a_part = at and not is_final and (terms[at - 1].is_result or terms[at - 1].fee)
        is_whole = at == 0 or term.may_start or follows_a_part
        if not (is_whole or (at == last and not is_final)):
            continue
        goods = {total - fee for total in totals} - {ZERO}
        changed = scaled(goods or totals, factors)
        if Cue.DISCOUNT.within(amount.clause):
            changed |= {each - off for each in goods for off in tally.known.deductions[-2:]}
        fees = {fee} if fee and goods else {ZERO, *_unshown_fees(tally, amount)}
        fees |= {ZERO} if amount.may_lack_the_fee else set()
        found = {each + extra for each in goods | changed for extra in fees}
        if at == last:
            found |= scaled(totals, discounts)
            found -= set() if term.is_result else {term.value}
        if at < last and Cue.REST.within(amount.label) and min(terms[last].parts) < 0:
            found -= {term.value}  # something was taken off it
        yield at, found
    if terms and terms[last].fee and sum(v in tally.known.fees for v in tally.shown) > 1:
        # The same goods, sent to a second place.
        goods = {term.value - term.fee for term in terms[:last]}
        yield last, {each + terms[last].fee for each in goods if each}


def _goods(tally: Tally, amount: Amount) -> set[Decimal]:
    shelf, wanted = tally.known.shelf, amounts.quantities(tally.asked)
    counts = amounts.quantities(amount.lead + amount.tail)
    goods = shelf.named(amount.clause, counts or wanted) | shelf.named(amount.lead, counts)
    listed = sum(term.value != term.fee for term in tally.sure_terms)
    if amount.is_a_result and not (Cue.TOTAL.within(amount.label) or amount.counts):
        goods |= shelf.named(_CLAUSE.split(amount.opening)[-1], ())
    # Once the reply has begun its own working, it has to finish that.
    is_left_out = listed < 2 or (wanted and tally.shows_no_quantity)
    if is_left_out and not any(term.is_result for term in tally.terms):
        goods |= shelf.named(tally.asked, counts or wanted)
    if not listed:
        goods |= shelf.searched(counts or wanted) | set(tally.known.said[-1:])
    if not (Cue.TOTAL.within(amount.label) or shelf.named(amount.clause, ())):
        goods |= shelf.any_one(tally.multipliers(amounts.quantities(amount.clause), amount))
    return goods


def _unshown_fees(tally: Tally, amount: Amount) -> set[Decimal]:
    return set(tally.known.fees[-2:] if Cue.WITH_FEE.within(amount.clause) else ())
