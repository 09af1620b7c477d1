"""The sum that a reply has built so far, and the amounts that could rightly come next."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from itertools import product

from core.turn.factcheck import amounts, baskets
from core.turn.factcheck.amounts import Amount, Cue
from core.turn.factcheck.figures import Sort
from core.turn.factcheck.known import Known

_ZERO = Decimal()
_NEARBY = 6  # how many amounts back a difference or a percentage can reach


@dataclass(frozen=True)
class Term:
    value: Decimal
    parts: frozenset[Decimal]  # what it may add to a total. With zero, it may be left out
    fee: Decimal = _ZERO  # how much of it is shipping, which no discount or quantity touches
    may_start: bool = False  # a sum may begin here, and leave out what came before
    is_result: bool = False

    def optional(self) -> "Term":
        return replace(self, parts=self.parts | {_ZERO})


@dataclass
class Tally:
    known: Known
    percents: set[Decimal]  # those in the reply
    asked: str  # the customer's latest words
    terms: list[Term] = field(default_factory=list)  # not yet part of a result
    shown: list[Decimal] = field(default_factory=list)  # every amount that has passed

    @property
    def sure_terms(self) -> list[Term]:
        return [term for term in self.terms if _ZERO not in term.parts]

    def add(self, amount: Amount, *, optional: bool = False) -> None:
        value, terms = amount.value, self.terms
        replaces = value in self.known.offers or amounts.is_offer(amount.label, amount.trail)
        is_choice = Cue.OR.within(amount.label)
        if terms and (replaces or is_choice):
            terms[-1] = terms[-1].optional()
        if amount.opens_a_sentence or re.search("[-+×=]", amount.label + amount.trail[:3]):
            terms[:] = [t.optional() if t.value == value else t for t in terms]  # said again
        parts = _parts(amount)
        is_fee = value in self.known.fees and value in parts and Cue.FEE.within(amount.sentence)
        may_start = amount.opens_a_sentence or Cue.NEW_CASE.within(amount.lead)
        may_start = may_start or Cue.REST.within(amount.label)
        term = Term(value, frozenset(parts), value if is_fee else _ZERO, may_start)
        # Her bare number may be a house's, and a small one a count.
        sort = amount.figure.sort
        is_doubtful = sort == Sort.SMALL or (sort == Sort.BARE and value in self.known.said)
        terms.append(term.optional() if optional or is_choice or is_doubtful else term)
        self.shown.append(value)

    def add_aside(self, amount: Amount) -> None:
        """An amount from `beside`, which a later total may take off, add or ignore."""
        value = amount.value
        is_taken_off = Cue.DISCOUNT.within(amount.clause) and 2 * value < max(self.shown, default=0)
        parts = {_ZERO, -value, *([] if is_taken_off else [value])}
        self.terms.append(Term(value, frozenset(parts), may_start=not is_taken_off))
        self.shown.append(value)

    def close(self, start: int, amount: Amount) -> None:
        """A result takes the place of the terms that it was made of."""
        made_of, value = self.terms[start:], amount.value
        fee = sum((term.fee for term in made_of), _ZERO)
        if fee and Cue.NO_FEE.within(amount.clause):
            fee, kept = _ZERO, [term for term in made_of if term.fee == term.value]
        else:
            kept = []
        may_start = made_of[0].may_start if made_of else amount.opens_a_sentence
        is_whole = Cue.TOTAL.within(amount.label) or len(made_of) > 1
        result = Term(value, frozenset({value}), fee, may_start or is_whole, is_result=True)
        self.terms[start:] = [result, *kept]
        self.shown.append(value)

    def start_of(self, amount: Amount) -> int | None:
        """Where the run of terms begins that comes to this amount, if one does."""
        return min(
            (at for at, totals in self._totals(amount) if amount.value in totals), default=None
        )

    def unshown(self, amount: Amount) -> set[Decimal]:
        """Totals of things that are named without their prices."""
        goods, clause = self._goods(amount), amount.clause
        if amount.is_a_charge and not amounts.quantities(clause):
            return set()
        goods |= self._scaled(goods, self._discounts(amount))
        fees = {term.fee for term in self.terms if term.fee}
        if Cue.NO_FEE.within(amount.sentence) or not (fees or Cue.WITH_FEE.within(clause)):
            fees = {_ZERO, *(self.known.fees[-1:] if Cue.TOTAL.within(clause) else ())}
        elif not amount.is_a_result:
            fees |= {_ZERO}
        fees |= self._unshown_fees(amount)
        orders = self.known.shelf.of_orders(amount.lead) if len(self.sure_terms) < 2 else set()
        return {each + fee for each in goods for fee in fees} | orders

    def beside(self, amount: Amount) -> set[Decimal]:
        """Amounts that stand beside a sum: a discount, a share, the change, what is still short."""
        known, words = self.known, amount.sentence
        bases = {*self.shown[-_NEARBY:], *self.subtotals(amount)}
        found = self._scaled(bases, self._rates(amount))
        if Cue.DISCOUNT.within(amount.clause):
            found |= self._scaled(set(self.shown[-_NEARBY:]), self._discounts(amount))
        if Cue.CHANGE.within(words):  # «ورقتين بميتين»
            found |= self._scaled(set(known.said[-1:]), amounts.quantities(self.asked))
        is_about_the_last = Cue.EACH.within(amount.clause) or Cue.INSTEAD.within(amount.label)
        counts = amounts.quantities(amount.opening if is_about_the_last else amount.clause)
        found |= {each * count for each in self.shown[-_NEARBY:] for count in counts}
        found.update(*(term.parts for term in self.terms if amount.is_an_operand))
        if Cue.EACH.within(amount.clause):
            shares = {1 / n for n in counts | amounts.quantities(self.asked) if n > 1}
            found |= self._scaled({*self.shown[-2:], *known.offers}, shares)
        return found | (self._differences(amount) if Cue.DIFFERENCE.within(words) else set())

    def _differences(self, amount: Amount) -> set[Decimal]:
        known, words = self.known, amount.sentence
        shown, fees = set(self.shown[-_NEARBY:]), set(known.fees[-2:])
        is_about_free_shipping = Cue.FREE.within(words + self.asked)
        if Cue.CHANGE.within(amount.opening[-40:]) and not is_about_free_shipping:
            shown &= {term.value for term in self.terms}  # from the total, and not a part of it
            bases = shown.union(*(totals for at, totals, _ in self._runs() if at == 0))
            bases |= set() if shown else self.unshown(amount)
        else:
            bases = shown | self.subtotals(amount)
        marks = {
            *shown,
            *known.said[-2:],
            *(known.thresholds[-1:] if is_about_free_shipping else ()),
        }
        if len(shown - {*known.said, *known.thresholds}) < 2:
            bases.update(*(bill.totals for bill in known.bills[-3:]))
        pairs = [
            *product(marks - fees, bases - fees),
            *product(fees & shown, fees),
            *known.sales.items(),
        ]
        return {abs(one - other) for one, other in pairs}

    def subtotals(self, amount: Amount) -> set[Decimal]:
        """What the basket may come to, where the reply doesn't say."""
        found = self._goods(amount)
        for at, totals, fee in self._runs():
            if at == 0 or self.terms[at].may_start:
                found |= totals | {total - fee for total in totals}
        return found

    def _runs(self) -> Iterator[tuple[int, set[Decimal], Decimal]]:
        """From each term to the last: what they may add up to, and the shipping in that."""
        totals, fee = {_ZERO}, _ZERO
        for at in reversed(range(len(self.terms))):
            totals, fee = baskets.sums([self.terms[at].parts], totals), fee + self.terms[at].fee
            yield at, totals, fee

    def _totals(self, amount: Amount) -> Iterator[tuple[int, set[Decimal]]]:
        terms, last = self.terms, len(self.terms) - 1
        counts = amounts.quantities(amount.opening.rpartition("¦")[2] + amount.tail)
        if not counts and all(len(term.parts) == 1 for term in self.sure_terms):
            counts = amounts.quantities(self.asked)
        discounts, is_final = self._discounts(amount), Cue.TOTAL.within(amount.label)
        factors = {n * rate for n in (1, *counts) for rate in (1, *discounts)} - {1}
        for at, totals, fee in self._runs():
            term = terms[at]
            follows_a_part = at and not is_final and (terms[at - 1].is_result or terms[at - 1].fee)
            is_whole = at == 0 or term.may_start or follows_a_part
            if not (is_whole or (at == last and not is_final)):
                continue
            goods = {total - fee for total in totals} - {_ZERO}
            scaled = self._scaled(goods or totals, {Decimal(factor) for factor in factors})
            fees = {fee} if fee and goods else {_ZERO, *self._unshown_fees(amount)}
            fees |= {_ZERO} if Cue.NO_FEE.within(amount.sentence) else set()
            found = {each + extra for each in goods | scaled for extra in fees}
            if at == last:
                found |= self._scaled(totals, discounts)
                found -= set() if term.is_result else {term.value}
            yield at, found
        if terms and terms[last].fee and sum(v in self.known.fees for v in self.shown) > 1:
            # The same goods, sent to a second place.
            goods = {term.value - term.fee for term in terms[:last]}
            yield last, {each + terms[last].fee for each in goods if each}

    def _goods(self, amount: Amount) -> set[Decimal]:
        shelf, wanted = self.known.shelf, amounts.quantities(self.asked)
        counts = amounts.quantities(amount.lead + amount.tail)
        goods = shelf.named(amount.clause, counts or wanted) | shelf.named(amount.lead, counts)
        listed = sum(term.value != term.fee for term in self.sure_terms)
        if listed < 2 or wanted:
            goods |= shelf.named(self.asked, counts or wanted)
        if not listed:
            goods |= shelf.searched(counts or wanted) | set(self.known.said[-1:])
        return goods

    def _unshown_fees(self, amount: Amount) -> set[Decimal]:
        return set(self.known.fees[-2:] if Cue.WITH_FEE.within(amount.clause) else ())

    def _rates(self, amount: Amount) -> set[Decimal]:
        is_meant = Cue.DISCOUNT.within(amount.sentence) or Cue.DEPOSIT.within(amount.clause)
        is_meant = is_meant or Cue.MINUS.within(amount.label)
        percents = self.percents or (self.known.percents if is_meant else set())
        half = [Decimal("0.5")] if Cue.HALF.within(amount.sentence) else []
        return {*(percent / 100 for percent in sorted(percents)[:4]), *half}

    def _discounts(self, amount: Amount) -> set[Decimal]:
        adds = re.search(r"ضريب|رسوم|زياد|vat|tax|charge", amount.lead)
        return {1 + rate if adds else 1 - rate for rate in self._rates(amount)}

    @staticmethod
    def _scaled(bases: set[Decimal], factors: set[Decimal]) -> set[Decimal]:
        return {each for base in bases for factor in factors for each in rounded(base * factor)}


def rounded(exact: Decimal) -> set[Decimal]:
    """To the piastre or to the pound."""
    whole = {exact.to_integral_value(way) for way in (ROUND_HALF_UP, ROUND_DOWN)}
    return {(exact * 100).to_integral_value(ROUND_HALF_UP) / 100, *whole}


def _parts(amount: Amount) -> set[Decimal]:
    value, label, clause = amount.value, amount.label, amount.clause
    if Cue.MINUS.within(label) and "\n" not in amount.lead:
        return {-value}
    if Cue.INSTEAD.within(label):
        return {_ZERO, -value, *([value] if re.search("كان|was", label) else [])}
    if Cue.DEPOSIT.within(clause):
        return {_ZERO, -value, *([value] if Cue.RESULT.within(amount.trail) else [])}
    if Cue.ASIDE.within(label) or re.match(r" *(?:او |ف|و)(?:اكتر|اكثر)| *or more", amount.trail):
        return {_ZERO, value}
    counts = amounts.quantities(clause + "".join(re.findall(r"^ *\(×? ?\d+\D*\)", amount.trail)))
    multiples = {value * count for count in counts}
    if multiples and re.search(r"× *¦|¦ *×", clause):
        return multiples
    parts = {value, *multiples}
    if Cue.DISCOUNT.within(clause) and not Cue.RESULT.within(label):
        is_plain = re.search(r"(?:خصم|discount)(?: الكود| of)?[ :(-]*$", label)
        parts = {-value} if is_plain else parts | {-value}
    elif Cue.REMOVED.within(label.lstrip(" -")):
        parts.add(-value)
    return parts
