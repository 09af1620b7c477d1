"""Following a reply's arithmetic from its first amount to its last."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import permutations, takewhile

from core.egypt import figures
from core.egypt.figures import Figure, Sort
from core.turn.factcheck import amounts, asides, equations, totals
from core.turn.factcheck.amounts import Amount, Cue
from core.turn.factcheck.known import Known
from core.turn.factcheck.tally import Tally, rounded

MOST_AMOUNTS = 100  # past these, each amount needs a source of its own
_MOST_LOOKS_AHEAD = 12
_LONGEST_BREAKDOWN = 25
_SIGN = re.compile(r"[=(]|يساوي|equals")
_EQUALS = re.compile(r"(?:=|يساوي|equals)[^\d=+×]{0,25}$")
_SPELLED_OUT = re.compile(r" *(?:\(([^()=\n]*[+×][^()=\n]*|[\d. %]+-[\d. %]+)\)|=([^=\n،,]*)$)")
_CLAUSE_END = re.compile(r"[\n،,؛;!?؟=]|\.(?!\d)|يعني|يبقي")


def only_repeats(found: Sequence[Figure], known: Known) -> bool:
    """Whether every figure has a source, and none is given as a result."""
    return all(map(known.holds, found)) and not any(
        each.is_a_result or Cue.REST.within(each.opening) or _SIGN.search(each.lead + each.trail)
        for each in amounts.among(found, lambda figure: _is_amount(figure, known))
    )


def faults(found: Sequence[Figure], known: Known) -> list[str]:
    """The figures, as written, that have no source and follow from no right working."""
    every = amounts.among(found, lambda figure: _is_amount(figure, known))
    followed = every[:MOST_AMOUNTS]
    percents = {Decimal(f.value) for f in found if f.sort == Sort.PERCENT}
    percents &= known.percents | {100 - percent for percent in known.percents}
    working = _Working(Tally(known, percents - {100}, _asked(known)))
    wrong = list(working.follow(followed))
    judged = {id(amount.figure) for amount in followed}
    others = [f for f in found if id(f) not in judged and not known.holds(f)]
    for at, figure in enumerate(found[: 2 * MOST_AMOUNTS]):
        if figure.sort == Sort.PERCENT and figure in others:
            reach = max(4, sum(id(each) in judged for each in found[:at]))
            if figure.value in percents | _percents(working.tally.shown[:reach][-4:], known):
                others.remove(figure)
    return wrong + [f"{f.written}%" if f.sort == Sort.PERCENT else f.written for f in others]


@dataclass
class _Working:
    tally: Tally
    looks_ahead: int = _MOST_LOOKS_AHEAD
    text: str = ""  # of the reply so far

    def follow(self, every: list[Amount]) -> Iterator[str]:
        """The amounts that fail."""
        at = 0
        while at < len(every):
            amount, following = every[at], every[at + 1 :]
            has_source = self._has_source(amount)
            is_announced = self._announces_its_parts(amount, following)
            is_right = not is_announced and self._take(amount, following)
            parts = 0 if is_right else self._breakdown(amount, following)
            if is_announced and parts == 0:
                is_right = self._take(amount, following)
            if not (is_right or parts):
                yield amount.figure.written + (" as the result of that working" * has_source)
            at += 1 + (parts or 0)

    def _take(self, amount: Amount, following: list[Amount]) -> bool:
        tally, value = self.tally, amount.value
        equation = self._equation(amount, following)
        has_source = self._has_source(amount)
        is_claimed = equation is not None or self._is_claimed(amount)
        start = totals.start_of(tally, amount)
        rest = takewhile(lambda each: not each.opens_a_sentence, following[:2])
        ahead = [each.value for each in rest if each.value in tally.known.amounts]
        tally.unused = tally.unused | amount.sizes
        self.text += f"{amount.lead}{value}"
        if start is not None and has_source and not amount.is_a_result:
            # A subtotal, or a price that happens to equal one.
            tally.add(amount, optional=value not in tally.known.shelf.named(amount.label, ()))
            return True
        if start is not None:
            tally.close(start, amount)
        elif equation is not None:
            if value not in rounded(abs(equation)):
                return False
            if "%" in amount.lead and value in asides.possible(tally, amount):
                tally.add_aside(amount)
            else:
                tally.restart(amount)
        elif has_source and not is_claimed:
            tally.add(amount, optional=value in tally.results)
            return True
        elif value in totals.unshown(tally, amount):
            tally.add(amount, optional=Cue.TOTAL.within(amount.label) and bool(tally.terms))
        elif value in totals.altered(tally, amount):
            tally.restart(amount)
        elif value in asides.possible(tally, amount, ahead):
            tally.add_aside(amount)
        elif has_source or (start := totals.start_of_unworded(tally, amount, ahead)) is None:
            return False
        else:
            tally.close(start, amount)
        tally.results.add(value)
        tally.unused = set()
        return True

    def _has_source(self, amount: Amount) -> bool:
        tally, known = self.tally, self.tally.known
        if amount.value in tally.results or known.holds(amount.figure._replace(sort=Sort.MONEY)):
            return True
        if (subtotal := known.subtotals.get(amount.value)) is None:
            return amount.figure.sort == Sort.BARE and known.holds(amount.figure)
        goods = totals.subtotals(tally, amount)
        goods |= {g * (1 - percent / 100) for g in goods for percent in sorted(known.percents)[:4]}
        return subtotal in {*goods, *self.tally.shown, *known.amounts}

    def _is_claimed(self, amount: Amount) -> bool:
        """Whether the reply gives it as the result of its working, so a source isn't enough."""
        tally, value, clause = self.tally, amount.value, amount.clause
        is_outgrown = any(term.value == value for term in tally.sure_terms[:-1])
        is_new = is_outgrown and Cue.TOTAL.within(amount.label)
        is_new = is_new or (Cue.REST.within(amount.label) and value not in tally.shown[-1:])
        is_something_else = (
            (value in tally.results and not is_new)
            or amount.is_an_operand
            or tally.known.sales.get(value) in tally.shown[-1:]
            or (value in tally.known.offers and len(tally.sure_terms) < 3)
            or amounts.is_offer(amount.label, amount.trail)
            or (Cue.FEE.within(clause) and value in tally.known.fees)
            or (Cue.DEPOSIT.within(clause) and not Cue.REST.within(amount.label))
            or Cue.ASIDE.within(amount.label)
        )
        if is_something_else:
            return False
        bills = [bill for bill in tally.known.bills if value in bill.totals]
        if Cue.REST.within(amount.opening):
            if tally.terms and min((last := tally.terms[-1]).parts) < 0:
                bills = [b for b in bills if last.value in b.amounts and value in b.final]
                bills = [] if value in tally.shown else bills
            return not bills and len({*tally.shown, *tally.known.said[-1:]}) > 1
        if not amount.is_a_result:
            return False
        terms = tally.sure_terms
        if any(term.fee for term in terms) and not Cue.NO_FEE.within(clause):
            bills = [bill for bill in bills if value in bill.final]
        if bills:  # a tool's total may come with only some of its parts, or after another's
            if re.search(r"\d{4}", amount.lead):
                return False
            return all(sum(t.value not in bill.amounts for t in terms) > 1 for bill in bills)
        is_scaled = (
            Cue.DISCOUNT.within(self.text[-200:] + amount.lead)
            or Cue.EACH.within(amount.tail)
            or amounts.quantities(amount.lead)
        )
        return len(terms) > 1 or any(is_scaled or term.parts != {term.value} for term in terms)

    def _equation(self, amount: Amount, following: list[Amount]) -> Decimal | None:
        """The value of the expression that the amount is said to equal, before it or after it."""
        if re.match(r" *[-+×÷] *\d*$", amount.trail) and following:
            return None  # it opens the next step
        if equals := _EQUALS.search(amount.lead):
            left = _CLAUSE_END.split(self.text[-2000:] + amount.lead[: equals.start()])[-1]
            sides = (left, *(left.rpartition(mark)[2] for mark in (":", "(", " و")))
            values = (equations.value_of(side, self._may_use) for side in sides)
            return next((value for value in values if value is not None), None)
        rest = amount.trail + "".join(f"{a.value}{a.trail}" for a in following[:_LONGEST_BREAKDOWN])
        if re.search(r"[-+×] *$", amount.lead) or not (right := _SPELLED_OUT.match(rest)):
            return None
        return equations.value_of(right[1] or right[2], self._may_use)

    def _may_use(self, number: Decimal) -> bool:
        tally = self.tally
        is_a_rate = not tally.known.percents.isdisjoint({number * 100, 100 - number * 100})
        return is_a_rate or number in tally.shown or number in tally.known.amounts

    def _breakdown(self, amount: Amount, following: list[Amount]) -> int | None:
        """How many of the next amounts add up to this one, as in «675: تونر 120 و…».

        None if several are listed, come to something else, and no tool gave this as a total.
        """
        tally, known = self.tally, self.tally.known
        if not (following and self.looks_ahead):
            return 0
        self.looks_ahead -= 1
        copy = replace(tally, terms=[], shown=[*tally.shown], results={*tally.results})
        inner = _Working(copy, looks_ahead=0)
        for count, part in enumerate(following[:_LONGEST_BREAKDOWN], 1):
            if (count > 1 and part.opens_a_sentence) or not inner._take(part, following[count:]):
                break
            may_end = count == len(following) or re.search(r"[\n.!?؟)،,]", part.trail)
            fee_follows = any(each.is_a_charge for each in following[count : count + 1])
            if fee_follows and Cue.WITH_FEE.within(amount.clause):
                continue
            if may_end and totals.start_of(inner.tally, amount) == 0:
                tally.terms[:] = [] if Cue.TOTAL.within(amount.label) else tally.terms
                tally.shown[:] = inner.tally.shown
                tally.close(len(tally.terms), amount)
                tally.results |= {*inner.tally.results, amount.value}
                return count
        is_a_tool_s = any(amount.value in bill.totals for bill in known.bills)
        is_only_working = len(inner.tally.sure_terms) > 1 and not tally.terms
        return None if is_only_working and not is_a_tool_s else 0

    def _announces_its_parts(self, amount: Amount, following: list[Amount]) -> bool:
        if re.match(r" *\(", amount.trail) and self._equation(amount, following) is not None:
            return True
        return amount.is_a_result and bool(re.match(r"[^\d\n،,.]{0,20}[:(]", amount.trail))


def _is_amount(figure: Figure, known: Known) -> bool:
    value, before, after = figure.value, amounts.plain(figure.before[-40:]), figure.after[:40]
    is_result = bool(re.search(r"(?:=|الباقي|الفرق) *$", before))
    if figure.sort == Sort.SMALL:
        stands_alone = not re.match(r" *(?:[^\W\d]|×)", after)
        is_a_price = value in known.amounts and "×" not in before + after
        return is_a_price or (is_result and stands_alone)
    if figure.sort == Sort.BARE and known.holds(figure) and value not in known.amounts:
        # Otherwise it is a size, or an order's number.
        return is_result or Cue.RESULT.within(before) or Cue.REST.within(before)
    is_quantity = figure.sort == Sort.BARE and value in known.said and re.match(r" *× *$", after)
    return figure.sort in (Sort.MONEY, Sort.BARE) and not is_quantity


def _asked(known: Known) -> str:
    """The customer's latest messages, with no numbers but quantities."""
    text = "\n".join(known.messages[-3:])[-1000:]
    counts = (f.written for f in figures.find(text) if f.sort in (Sort.SMALL, Sort.PIECES))
    return " ".join([*counts, amounts.plain(re.sub(r"\d", "", text))])


def _percents(shown: list[Decimal], known: Known) -> set[Decimal]:
    """One amount as a share of another, and what that leaves."""
    pairs = [*permutations(shown, 2), *known.sales.items()]
    # A saving is a share of the old price, and not of the new.
    shares = {a / b * 100 for a, b in pairs if 0 < a < b and known.sales.get(b) != a + b}
    shares |= {100 - share for share in shares}
    return {round(share, places) for share in shares for places in (0, 1, 2)}
