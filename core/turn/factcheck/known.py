"""The figures that a reply may use, gathered from sources that the model didn't write."""

import json
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from core import Json
from core.agent.model import text_of
from core.agent.transcript import Author, Entry
from core.turn.factcheck import figures
from core.turn.factcheck.figures import Figure, Sort
from core.turn.factcheck.sums import Amounts

_SPOKEN_SOURCES = (Author.PERSON, Author.STAFF, Author.CODE)
_NOT_MONEY = ("quantity", "stock", "id", "case", "cancelled", "days")
# A tool works these out from the model's own figure, so they are as good as that figure.
_DERIVED = ("total_with_shipping", "left_for_free_shipping")
_DATES = ("placed", "expected", "expected_text", "delivered", "days")
_COULD_HOLD_A_FIGURE = re.compile(r"[\d.@]")
_ABOUT_AN_ORDER = ("get_order_status", "list_my_orders")


@dataclass
class Known:
    exact: set[str | Decimal] = field(default_factory=set)
    identifiers: set[Decimal] = field(default_factory=set)
    amounts: Amounts = field(default_factory=Amounts)

    def read(self, entries: Iterable[Entry]) -> None:
        calls: dict[str, Json] = {}
        for entry in entries:
            if entry.author in _SPOKEN_SOURCES:
                self.read_text(text_of(entry.blocks), spoken=entry.author != Author.CODE)
            for block in entry.blocks:
                if block["type"] == "tool_use":
                    calls[block["id"]] = block
                elif block["type"] == "tool_result" and not block.get("is_error"):
                    self._read_result(block["content"], calls[block["tool_use_id"]])

    def read_text(self, text: str, *, spoken: bool = False) -> None:
        if spoken:
            self.amounts.talk.append(text)
        self.read_figures(figures.find(text), spoken=spoken)

    def read_figures(self, found: Iterable[Figure], *, spoken: bool = False) -> None:
        """People leave the currency out. In a store's own text, a bare number is a size."""
        for sort, value, written in found:
            self.exact.add(value)
            if sort == Sort.LINK:
                self.exact.add(str(value).partition("/")[0])
            if sort in (Sort.CODE, Sort.PHONE):
                self.identifiers.update(map(Decimal, re.findall(r"\d{3,}", written)))
            if isinstance(value, str):
                continue
            if sort in (Sort.ORDER, Sort.BARE):
                self.identifiers.add(value)
                self.exact.add(str(value))  # a phone that was typed without its zero
            if sort == Sort.MONEY or (spoken and sort == Sort.BARE):
                self.amounts.every.append(value)
                self.amounts.prices += [value] if spoken else []

    def supports(self, figure: Figure, stated: Collection[Decimal] = ()) -> bool:
        """`stated` are all the amounts in the reply."""
        sort, value, _ = figure
        if sort == Sort.COUNT:
            return True
        if isinstance(value, str):
            return value in self.exact
        if sort == Sort.ORDER:
            return value in self.identifiers
        if sort == Sort.BARE and (value in self.exact or value in self.identifiers):
            return True
        return self.amounts.allow(value, stated)

    def _read_result(self, content: str, call: Json) -> None:
        arguments, in_order = call["input"], call["name"] in _ABOUT_AN_ORDER
        # A lookup that worked proves the order's number, whoever thought of it.
        given = [(name, v) for name, v in _leaves(arguments) if name != "order_id"]
        with_figures = (str(v) for _, v in given if v and _COULD_HOLD_A_FIGURE.search(str(v)))
        trusted = all(self.supports(f) for text in with_figures for f in figures.find(text))
        # Backwards, so that a search's best hit counts as the latest.
        for name, value in reversed(list(_leaves(json.loads(content)))):
            if not trusted and (name in _DERIVED or (name, value) in given):
                continue
            if isinstance(value, str):
                self._read_string(name, value if trusted else _without(value, given))
            elif isinstance(value, int | float) and not isinstance(value, bool):
                self._read_number(name, Decimal(str(value)), in_order=in_order)

    def _read_string(self, name: str, text: str) -> None:
        if name in ("order_id", "tracking") and text.isdecimal():
            self.identifiers.add(Decimal(text))
            self.exact.add(figures.phone_digits(text))
        elif name in _DATES or not _COULD_HOLD_A_FIGURE.search(text):
            return
        elif name in ("product", "variant", "address"):  # sizes and street numbers aren't prices
            self.exact.update(figure.value for figure in figures.find(text))
        else:
            self.read_text(text)

    def _read_number(self, name: str, number: Decimal, *, in_order: bool) -> None:
        self.exact.add(number)
        amounts = self.amounts
        if name not in _NOT_MONEY:
            amounts.every.append(number)
        if name == "quantity" and number > 1:
            amounts.quantities.add(number)
        kinds = {"fee": amounts.fees, "total": amounts.totals}
        kinds |= {} if in_order else {"price": amounts.prices}
        kinds.get(name, []).append(number)


def _without(text: str, given: list[tuple[str, Any]]) -> str:
    for _, argument in given:
        text = text.replace(" ".join(str(argument).split()) or "\0", " ")
    return text


def _leaves(value: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for key, child in value.items():
            yield from _leaves(child, key)
    elif isinstance(value, list):
        for child in value:
            yield from _leaves(child, name)
    else:
        yield name, value
