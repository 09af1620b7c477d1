"""The totals that could rightly come next in a reply."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise

from core.turn.factcheck import amounts, baskets
from core.turn.factcheck.amounts import Amount, Cue
from core.turn.factcheck.tally import ONE, ZERO, Tally, scaled

_Run = tuple[int, list[set[Decimal]]]
_LONGEST_UNWORDED = 4


def start_of(tally: Tally, amount: Amount) -> int | None:
    """Where the run of terms begins that comes to this amount, if one does."""
    return min((at for at, found in _totals(tally, amount) if amount.value in found), default=None)


def start_of_unworded(tally: Tally, amount: Amount, ahead: list[Decimal]) -> int | None:
    """Likewise, by a step or two of any kind. A wrong figure seldom follows so by chance."""
    counts = tally.unused | amounts.quantities(amount.clause)
    counts |= set() if tally.results else amounts.quantities(tally.asked)
    if not counts and Cue.EACH.within(amount.opening):  # «45 على كل أوردر»
        counts = {Decimal(len(tally.known.shelf.orders) or 1)}
    counts, rates = {ONE, *sorted(counts)[:3]}, {ONE, *tally.discounts(amount)}
    of_all = tally.multipliers(counts, amount) | {ONE}
    for at, run in _signed_runs(tally, amount, ahead):
        sums, factors = baskets.sums(run), {1 / n for n in of_all}
        found = scaled(sums, factors)
        if len(run) == 1 or not any(term.fee for term in tally.terms[at:]):
            found |= scaled(sums, {rate * n for rate in rates for n in factors | of_all})
            for each in (counts, rates):
                found |= baskets.sums({part * n for part in parts for n in each} for parts in run)
        if amount.value in found and sum(each > 0 for each in found) <= baskets.MOST_SUMS:
            return at
    return None


def unshown(tally: Tally, amount: Amount) -> set[Decimal]:
    """Totals of things that are named without their prices."""
    goods, clause = _goods(tally, amount), amount.clause
    is_one_fee = amount.is_a_charge and not amounts.quantities(clause)
    if is_one_fee or (Cue.REST.within(amount.label) and tally.terms):
        return set()
    offs = tally.known.deductions[-1:] if Cue.DISCOUNT.within(amount.sentence) else []
    goods |= scaled(goods, tally.discounts(amount)) | {each - off for each in goods for off in offs}
    fees = {term.fee for term in tally.terms if term.fee}
    if amount.may_lack_the_fee or not (fees or Cue.WITH_FEE.within(clause)):
        fees = {ZERO, *(tally.known.fees[-1:] if Cue.TOTAL.within(clause) else ())}
    elif not amount.is_a_result:
        fees |= {ZERO}
    orders = tally.known.shelf.of_orders(amount.lead) if len(tally.sure_terms) < 2 else set()
    return {each + fee for each in goods for fee in fees | _unshown_fees(tally, amount)} | orders


def altered(tally: Tally, amount: Amount) -> set[Decimal]:
    """An order's total, once the last thing mentioned is added, removed or swapped."""
    bills = tally.known.bills[-1:] if tally.known.shelf.orders else []
    is_a_total = amount.is_a_result or Cue.TOTAL.within(amount.clause)
    if not (is_a_total and Cue.ALTERED.within(amount.sentence + tally.asked)):
        return set()
    totals = {total for bill in bills if not bill.is_proposed for total in bill.final}
    last = [value for value in tally.shown if value not in totals][-2:]
    steps = {
        *last[-1:],
        *(last if tally.results else ()),
        *(abs(one - other) for one, other in pairwise(last)),
    }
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
    factors = {n * rate for n in (ONE, *counts) for rate in (ONE, *discounts)} - {ONE}
    for at, totals, fee in tally.runs():
        term = terms[at]
        follows_a_part = at and not is_final and (terms[at - 1].is_result or terms[at - 1].fee)
        is_whole = at == 0 or term.may_start or follows_a_part
        if not (is_whole or (at == last and not is_final)):
            continue
        goods = {total - fee for total in totals} - {ZERO}
        fees = {fee} if fee and goods else {ZERO, *_unshown_fees(tally, amount)}
        fees |= {ZERO} if amount.may_lack_the_fee else set()
        found = {
            each + extra for each in goods | scaled(goods or totals, factors) for extra in fees
        }
        is_reduced = at < last and Cue.REST.within(amount.label) and min(terms[last].parts) < 0
        is_no_result = is_reduced or (at == last and not term.is_result)
        yield at, found - {term.value} if is_no_result else found
    if terms and terms[last].fee and sum(v in tally.known.fees for v in tally.shown) > 1:
        # The same goods, sent to a second place.
        goods = {term.value - term.fee for term in terms[:last]}
        yield last, {each + terms[last].fee for each in goods if each}


def _signed_runs(tally: Tally, amount: Amount, ahead: list[Decimal]) -> Iterator[_Run]:
    """What the latest terms may each add, alone, with her own figure or with those ahead."""
    terms, said, is_total = tally.terms, tally.known.said[-1:], Cue.TOTAL.within(amount.label)
    # The price that the working starts from may go without saying.
    shelf, wanted = tally.known.shelf, amounts.quantities(tally.asked)
    is_priced = amount.is_a_charge or any(each & {*tally.shown} for each in shelf.things.values())
    unpriced = None if is_priced else shelf.named(f"{amount.sentence} {tally.asked}", wanted)
    for at in range(max(0, len(terms) - _LONGEST_UNWORDED), len(terms) + 1):
        if (is_total or amount.is_a_result) and any(ZERO not in t.parts for t in terms[:at]):
            return  # it would leave a part out
        run = [set(term.parts - {ZERO} or term.parts) for term in terms[at:]]
        run = run if is_total else [parts | {-abs(part) for part in parts} for parts in run]
        for more in ([], said, ahead[:1], ahead, said + ahead[:1]):
            if {*more}.isdisjoint(tally.shown):
                step = [*run, *({each, -each} for each in more)]
                yield at, step
                if unpriced and len(step) < 2:
                    yield at, [*step, unpriced]


def _goods(tally: Tally, amount: Amount) -> set[Decimal]:
    shelf, wanted = tally.known.shelf, amounts.quantities(tally.asked)
    counts = amounts.quantities(amount.lead + amount.tail)
    goods = shelf.named(amount.clause, counts or wanted) | shelf.named(amount.lead, counts)
    listed = sum(term.value != term.fee for term in tally.sure_terms)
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
