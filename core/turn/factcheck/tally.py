"""The sum that a reply has built so far."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal

from core.egypt.figures import Sort
from core.turn.factcheck import amounts, baskets
from core.turn.factcheck.amounts import Amount, Cue
from core.turn.factcheck.known import Known

ZERO, ONE = Decimal(), Decimal(1)
_FRACTIONS = ((Cue.HALF, Decimal(50)), (Cue.QUARTER, Decimal(25)))


@dataclass(frozen=True)
class Term:
    value: Decimal
    parts: frozenset[Decimal]  # what it may add to a total. With zero, it may be left out
    fee: Decimal = ZERO  # how much of it is shipping, which no discount or quantity touches
    may_start: bool = False  # a sum may begin here, and leave out what came before
    is_result: bool = False

    def optional(self) -> "Term":
        return replace(self, parts=self.parts | {ZERO})


@dataclass
class Tally:
    known: Known
    percents: set[Decimal]  # those in the reply
    asked: str  # the customer's latest words
    terms: list[Term] = field(default_factory=list)  # not yet part of a result
    shown: list[Decimal] = field(default_factory=list)  # every amount that has passed
    results: set[Decimal] = field(default_factory=set)  # those of them that were worked out
    unused: set[Decimal] = field(default_factory=set)  # counts since the last result
    with_fees: set[Decimal] = field(default_factory=set)  # those that include shipping

    @property
    def sure_terms(self) -> list[Term]:
        return [term for term in self.terms if ZERO not in term.parts]

    @property
    def shows_no_quantity(self) -> bool:
        terms = self.sure_terms
        return all(len(term.parts) == 1 and term.value in self.known.amounts for term in terms)

    def add(self, amount: Amount, *, optional: bool = False) -> None:
        value, terms = amount.value, self.terms
        replaces = value in self.known.offers or amounts.is_offer(amount.label, amount.trail)
        is_choice = Cue.OR.within(amount.label) or Cue.CAP.within(amount.clause)
        if terms and (replaces or is_choice):
            terms[-1] = terms[-1].optional()
        if amount.opens_a_sentence or re.search("[-+×=]", amount.label + amount.trail[:3]):
            terms[:] = [t.optional() if t.value == value else t for t in terms]  # said again
        parts = _parts(amount)
        if value not in self.known.amounts and not amount.is_an_operand:
            parts = {part for part in parts if part <= value} or parts  # it has its quantity in it
        if self._explains_the_last(amount):
            parts = {ZERO} if "(" in amount.label else parts | {ZERO}
        if terms and terms[-1].value == self.known.sales.get(value):
            terms[-1] = terms[-1].optional()
        self.with_fees.update([value] if Cue.WITH_FEE.within(amount.clause) else [])
        is_fee = value in self.known.fees and value in parts and Cue.FEE.within(amount.sentence)
        may_start = amount.opens_a_sentence or Cue.NEW_CASE.within(amount.lead)
        may_start = may_start or Cue.REST.within(amount.label)
        term = Term(value, frozenset(parts), value if is_fee else ZERO, may_start)
        # Her bare number may be a house's, and a small one a count.
        sort = amount.figure.sort
        is_doubtful = sort == Sort.SMALL or (sort == Sort.BARE and value in self.known.said)
        is_doubtful = is_doubtful and not Cue.FEE.within(amount.clause)
        terms.append(term.optional() if optional or is_choice or is_doubtful else term)
        self.shown.append(value)

    def add_aside(self, amount: Amount) -> None:
        """A later total may take it off, add it or ignore it."""
        value = amount.value
        is_taken_off = Cue.DISCOUNT.within(amount.clause) and 2 * value < max(self.shown, default=0)
        is_taken_off = is_taken_off or Cue.SAVING.within(amount.label)
        may_add = not (is_taken_off or Cue.INSTEAD.within(amount.label))
        parts = {ZERO, -value, *([value] if may_add else [])}
        bases = {total - fee for _, totals, fee in self.runs() for total in totals}
        is_a_rate_off = is_taken_off and value in scaled(bases, self.rates(amount))
        if is_a_rate_off and not Cue.NEW_CASE.within(amount.sentence):
            parts = {-value}
        self.terms.append(Term(value, frozenset(parts), may_start=not is_taken_off))
        self.shown.append(value)

    def close(self, start: int, amount: Amount) -> None:
        """A result takes the place of the terms that it was made of."""
        made_of, value = self.terms[start:], amount.value
        fee = sum((term.fee for term in made_of), ZERO)
        lacks_it = fee and Cue.NO_FEE.within(amount.clause)
        fee, kept = (ZERO, [t for t in made_of if t.fee == t.value]) if lacks_it else (fee, [])
        may_start = made_of[0].may_start if made_of else amount.opens_a_sentence
        is_whole = Cue.TOTAL.within(amount.label) or len(made_of) > 1
        result = Term(value, frozenset({value}), fee, may_start or is_whole, is_result=True)
        # A smaller price may stand beside its first, as a second piece at half price does.
        is_beside = len(made_of) == 1 and not amount.is_a_result and value < made_of[0].value
        self.terms[start:] = [*(t.optional() for t in made_of if is_beside), result, *kept]
        self.shown.append(value)
        self.with_fees.update([value] if fee or Cue.WITH_FEE.within(amount.clause) else [])

    def restart(self, amount: Amount) -> None:
        """A result that came from elsewhere, and may or may not include what went before."""
        self.terms[:] = [term.optional() for term in self.terms]
        self.close(len(self.terms), amount)

    def _explains_the_last(self, amount: Amount) -> bool:
        """As its price before a sale, or the price of one piece."""
        value, last = amount.value, self.shown[-1] if self.shown else ZERO
        if value == self.known.sales.get(last):
            return value not in self.known.shelf.named(amount.label, ())
        return Cue.EACH.within(amount.clause) and 0 < value < last and last % value == 0

    def multipliers(self, counts: set[Decimal], amount: Amount) -> set[Decimal]:
        """After two prices, «الاتنين» is their sum and no quantity."""
        listed = sum(term.value != term.fee and not term.is_result for term in self.sure_terms)
        is_their_sum = amount.is_a_result and not Cue.EACH.within(amount.clause)
        return counts - {listed} if is_their_sum else counts

    def runs(self) -> Iterator[tuple[int, set[Decimal], Decimal]]:
        """From each term to the last: what they may add up to, and the shipping in that."""
        totals, fee = {ZERO}, ZERO
        for at in reversed(range(len(self.terms))):
            totals, fee = baskets.sums([self.terms[at].parts], totals), fee + self.terms[at].fee
            yield at, totals, fee

    def rates(self, amount: Amount) -> set[Decimal]:
        is_meant = Cue.DISCOUNT.within(amount.sentence) or Cue.DEPOSIT.within(amount.clause)
        is_meant = is_meant or Cue.MINUS.within(amount.label)
        percents = self.percents or (self.known.percents if is_meant else set())
        in_words = [percent for cue, percent in _FRACTIONS if cue.within(amount.sentence)]
        return {percent / 100 for percent in (*sorted(percents)[:4], *in_words)}

    def discounts(self, amount: Amount) -> set[Decimal]:
        """What is left of a price. Unless it is called a discount, a rate may come on top."""
        ways = (-1,) if Cue.DISCOUNT.within(amount.sentence) else (-1, 1)
        return {1 + way * rate for rate in self.rates(amount) for way in ways}


def scaled(bases: set[Decimal], factors: set[Decimal]) -> set[Decimal]:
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
        return {ZERO, -value, *([value] if re.search("كان|was", label) else [])}
    if Cue.DEPOSIT.within(clause) or Cue.CAP.within(clause):
        return {ZERO, -value, *([value] if Cue.RESULT.within(amount.trail) else [])}
    if Cue.ASIDE.within(label) or re.match(r" *(?:او |ف|و)(?:اكتر|اكثر)| *or more", amount.trail):
        return {ZERO, value}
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
