"""The figures that a reply may use, gathered from sources that the model couldn't make up."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from math import isfinite
from typing import Any, NamedTuple

from core import Json
from core.agent.model import text_of
from core.agent.transcript import Author, Entry
from core.egypt import figures
from core.egypt.arabic import western_digits
from core.egypt.figures import Figure, Sort
from core.mailbox.messages import MAP
from core.turn import grounds
from core.turn.factcheck import amounts
from core.turn.factcheck.baskets import Shelf

_NOT_MONEY = ("quantity", "stock", "id", "case", "cancelled", "days")
# A tool works these out from the model's own subtotal, so they are as good as that subtotal.
_DERIVED = ("total_with_shipping", "left_for_free_shipping")
_FINAL = ("total", "cash_due", "total_with_shipping")
_TOTALS = (*_FINAL, "goods_total", "discount", "left_for_free_shipping")
_DEDUCTIONS = ("discount", "deposit", "unpaid_deposit")
_DATES = ("placed", "expected", "expected_text", "delivered", "days")
_TYPED_BY_A_BUYER = ("address", "recipient")
_NAMES = ("name", "product", "variant", "sku", *_TYPED_BY_A_BUYER)  # their numbers are never prices
_COULD_HOLD_A_FIGURE = re.compile(r"[\d.@]|جني")
_LATIN_WORD = re.compile(r"\b[A-Z]{3,}\d?\b", re.ASCII)  # a reply may call any of them a code
_DEDUCTED = re.compile(r"(?:خصم|عربون|مقدم|قصى|discount|deposit|up to)\D{0,12}$")
_OF_AN_ORDER = re.compile(r"وردر|طلب|شحن[ةهت]|مندوب|ord[ea]r|parcel|package|courier", re.IGNORECASE)
_TOTAL_TO_CONFIRM = re.compile(r"^و?الإجمالي(?: هيبقى|:) (\d+(?:\.\d+)?) جنيه", re.MULTILINE)
_DESCRIPTIONS = ("description", "details")  # a bare number in them is a size


class Bill(NamedTuple):
    """Amounts that a tool gave together, such as one order's."""

    final: set[Decimal]  # with shipping
    totals: set[Decimal]
    amounts: set[Decimal]
    is_proposed: bool = False  # a confirmation's, with the change already in it


@dataclass
class Known:
    talk: str = ""  # the reply that is being checked, and what the customer has written
    is_a_glance: bool = False  # skips names, and what only arithmetic needs
    exact: set[str | Decimal] = field(default_factory=set)
    identifiers: set[Decimal] = field(default_factory=set)
    amounts: set[Decimal] = field(default_factory=set)
    percents: set[Decimal] = field(default_factory=set)
    offers: set[Decimal] = field(default_factory=set)  # prices that replace a sum
    sales: dict[Decimal, Decimal] = field(default_factory=dict)  # what each price was
    subtotals: dict[Decimal, Decimal] = field(default_factory=dict)  # by what a tool made of each
    # The lists are oldest first.
    fees: list[Decimal] = field(default_factory=list)
    thresholds: list[Decimal] = field(default_factory=list)  # of free shipping
    deductions: list[Decimal] = field(default_factory=list)  # discounts and deposits
    said: list[Decimal] = field(default_factory=list)  # by the customer
    messages: list[str] = field(default_factory=list)  # the customer's
    bills: list[Bill] = field(default_factory=list)
    shelf: Shelf = field(default_factory=Shelf)

    def read(self, entries: Iterable[Entry]) -> None:
        calls: dict[str, Json] = {}
        for entry in entries:
            text = text_of(entry.blocks)
            used = {block["id"]: block for block in entry.blocks if block["type"] == "tool_use"}
            calls |= used
            if any(block.get("by_stranger") for block in entry.blocks):
                self._read_hearsay(text)
            elif entry.author == Author.PERSON and text:
                self.messages.append(text)
                self.said += self.read_text(text)
            elif entry.author in (Author.STAFF, Author.CODE):
                self.read_text(text, bare_is_money=entry.author == Author.STAFF)
            elif entry.author == Author.MODEL and not used:  # it was sent, so it passed this check
                self.read_text(text, bare_is_money=False)
            for block in entry.blocks:
                if block["type"] == "tool_result" and not block.get("is_error"):
                    self._read_result(json.loads(block["content"]), calls[block["tool_use_id"]])
                elif block["type"] == "facts":
                    self._read_facts(block["facts"])

    def read_text(self, text: str, *, bare_is_money: bool = True) -> list[Decimal]:
        """Returns its amounts."""
        found = []
        self.exact.update(_LATIN_WORD.findall(text.upper()))
        for sort, value, written, before, after in figures.find(text):
            self.exact.add(value)
            if sort == Sort.LINK:
                self.exact.add(str(value).partition("/")[0])
            if sort in (Sort.CODE, Sort.PHONE):
                self.identifiers.update(map(Decimal, re.findall(r"\d{3,}", written)))
            if isinstance(value, str):
                continue
            if sort == Sort.PERCENT:
                self.percents.add(value)
            if sort in (Sort.ORDER, Sort.BARE):
                self.identifiers.add(value)
                self.exact.add(str(value))  # a phone that was typed without its zero
            if sort not in (Sort.MONEY, Sort.BARE):
                continue
            is_offer = amounts.is_offer(before, after)
            if sort == Sort.MONEY or bare_is_money or is_offer:
                found.append(value)
                self.offers.update([value] if is_offer else [])
                self.deductions += [value] if _DEDUCTED.search(before[-30:]) else []
        self.amounts.update(found)
        return found

    def holds(self, figure: Figure) -> bool:
        """Whether it needs no source, or has one as it stands."""
        sort, value = figure.sort, figure.value
        if sort in figures.UNCHECKED:
            return True
        if isinstance(value, str):
            return value in self.exact
        if sort == Sort.PERCENT:
            return value in self.percents or value == 100
        if sort == Sort.ORDER:
            return value in self.identifiers
        is_known_otherwise = value in self.exact or value in self.identifiers
        return value in self.amounts or (sort == Sort.BARE and is_known_otherwise)

    def _read_hearsay(self, text: str) -> None:
        """A reply may dispute a stranger's price, but not pass on their phone, link or discount."""
        for sort, value, *_ in figures.find(text):
            if sort in (Sort.MONEY, Sort.BARE, Sort.ORDER):
                (self.identifiers if sort == Sort.ORDER else self.amounts).add(Decimal(value))

    def _read_facts(self, told: Json) -> None:
        orders = [told[name] for name in reversed(told) if name.startswith(grounds.ORDER)]
        talk = western_digits(self.talk)
        named = [order for order in orders if _is_named(order, talk)]
        # On any other subject, their amounts would vouch for invented ones.
        others = [o for o in orders if o not in named] if _OF_AN_ORDER.search(self.talk) else []
        # Working starts from the last that is read, so that is the one named, or else the newest.
        for order in (*others, *named):
            self._read_result(order, {"input": {}})
        for name, fact in told.items():
            # The confirmations' whole texts were sent, and count as that.
            if not name.startswith(grounds.ORDER) and name != "confirmations":
                self._read_result(fact, {"input": {}})

    def _read_result(self, result: Any, call: Json) -> None:
        given = arguments(call)
        unsure = [(n, v) for n, v in given if not all(map(self.holds, figures.find(str(v))))]
        subtotal = _number(call["input"].get("order_total")) or Decimal()
        if unsure and subtotal in self.shelf.any_few():
            unsure = [(name, value) for name, value in unsure if name != "order_total"]
            self.amounts.add(subtotal)
        for name, value in _leaves(result):
            if (name, value) in unsure or (self.is_a_glance and name in _NAMES):
                continue
            if isinstance(value, str):
                self._read_string(name, _without(value, unsure))
            elif (number := _number(value)) is None:
                continue
            elif name in _DERIVED and unsure:
                self.subtotals[number] = subtotal
            else:
                self.exact.add(number)
                self.amounts.update([] if name in _NOT_MONEY else [number])
                self.fees += [number] if name in ("fee", "shipping") and number else []
                self.deductions += [number] if name in _DEDUCTIONS else []
                self.thresholds += [number] if name == "free_from" else []
        priced = (r for r in _records(result) if r.keys() & {"name", "product", *_TOTALS})
        for at, record in enumerate(() if self.is_a_glance else priced):
            self._read_record(record, is_first=at == 0)

    def _read_string(self, name: str, text: str) -> None:
        self.exact.update(_LATIN_WORD.findall(text.upper()))
        if name in ("order_id", "tracking") and text.isdecimal():
            self.identifiers.add(Decimal(text))
            self.exact.add(figures.phone_digits(text))
        elif name in _DATES or (name != "text" and not _COULD_HOLD_A_FIGURE.search(text)):
            return  # only prose has number words
        elif name in _TYPED_BY_A_BUYER:  # it may be read back, and vouches for no offer or site
            found = list(figures.find(text))
            self.exact.update(
                f.value for f in found if f.sort != Sort.LINK or f.written.startswith(MAP)
            )
        elif name in _NAMES:
            found = list(figures.find(text))
            self.exact.update(figure.value for figure in found)
            self.percents.update(Decimal(f.value) for f in found if f.sort == Sort.PERCENT)
        elif name.startswith("extra "):  # the owner's own column, whose header says what it is
            self.read_text(f"{name} {text}")
            self.amounts.update([Decimal(text)] if text.isdecimal() else [])
        else:
            found_amounts = self.read_text(text, bare_is_money=name not in _DESCRIPTIONS)
            if name == "confirmation" and (total := _TOTAL_TO_CONFIRM.search(text)):
                final = {Decimal(total[1])}
                self.bills.append(Bill(final, final, set(found_amounts), is_proposed=True))

    def _read_record(self, record: Json, *, is_first: bool) -> None:
        """A product, an order or a shipping price."""
        lines = set()
        for part in _records(record):
            price, was, quantity = (_number(part.get(n)) for n in ("price", "was", "quantity"))
            if price and quantity:
                lines.add(price * quantity)
                self.shelf.add(str(part.get("product", "")), {price})
            # Variants may share either one, and it then stands on the product.
            price, was = price or _number(record.get("price")), was or _number(record.get("was"))
            if price and was:
                self.sales[price] = was
        if (goods := _number(record.get("goods_total"))) and "discount" in record:
            lines.add(before := goods + (_number(record["discount"]) or 0))
            self.sales |= {goods: before} if before > goods else {}
        self.amounts |= lines
        if totals := _numbers(record, _TOTALS):
            self.bills.append(Bill(_numbers(record, _FINAL), totals, _numbers(record) | lines))
            if "order_id" in record and (total := _number(record.get("total"))):
                due = _number(record.get("cash_due")) or Decimal()
                self.shelf.orders[str(record["order_id"])] = total, due
        elif prices := _numbers(record, ("price",)):
            name = record.get("name") or record.get("product", "")
            self.shelf.add(str(name), prices, is_best_hit=is_first)


def arguments(call: Json) -> list[tuple[str, Any]]:
    """What the model wrote in a call. One that worked proves its order's number, or its sku."""
    return [each for each in _leaves(call["input"]) if each[0] not in ("order_id", "sku")]


def _is_named(order: Json, talk: str) -> bool:
    marks = (order.get(name) for name in ("order_id", "tracking"))
    return any(mark and mark in talk for mark in marks)


def _number(value: Any) -> Decimal | None:
    is_a_number = type(value) is int or (type(value) is float and isfinite(value))
    return Decimal(str(value)) if is_a_number else None


def _numbers(record: Json, names: tuple[str, ...] = ()) -> set[Decimal]:
    return {n for k, v in _leaves(record) if (not names or k in names) and (n := _number(v))}


def _without(text: str, given: list[tuple[str, Any]]) -> str:
    for _, argument in given:
        text = re.sub(rf"(?<!\d){re.escape(' '.join(str(argument).split()))}(?!\d)", " ", text)
    return text


def _records(value: Any) -> Iterator[Json]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    for child in value if isinstance(value, list) else ():
        yield from _records(child)


def _leaves(value: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for key, child in value.items():
            yield from _leaves(child, f"extra {key}" if name == "extra" else key)
    elif isinstance(value, list):
        for child in value:
            yield from _leaves(child, name)
    else:
        yield name, value
