"""An order whose rows are still coming, and what they add up to."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from adapters.stores.sheets.problems import Unreadable
from adapters.stores.sheets.sheet import Sheet
from core.egypt.money import rounded
from core.store.extras import Extras
from core.store.order import FINISHED, Item, Order, Setback, Status
from core.store.packed import Packed
from core.wording import importing as words

_LONGEST_NOTES = 5000


@dataclass
class Draft:
    number: str
    sheet: Sheet
    row: int
    silent_on: frozenset[str]
    facts: dict[str, Any] = field(default_factory=dict)  # None for one that can't be believed
    items: list[Item] = field(default_factory=list)
    notes: str = ""
    extras: Extras = ()
    names_payment: bool = False  # if only a way of paying
    held: bool = False

    def hold(self, sheet: Sheet, error: Unreadable) -> None:
        self.held = True
        sheet.report(error, words.ORDER_HELD, name=self.number)

    def learn(self, fact: str, value: Any) -> bool:
        """False when rows disagree. Then neither is believed: two customers may share a number."""
        if self.facts.setdefault(fact, value) == value:
            return True
        self.facts[fact] = None
        return False

    def note(self, notes: str, extras: Extras) -> None:
        """Each item's row may have its own."""
        self.notes = _joined(self.notes, notes)
        if self.extras and extras != self.extras:
            earlier = dict(self.extras)
            later = {header: _joined(earlier.get(header, ""), cell) for header, cell in extras}
            extras = tuple((earlier | later).items())
        self.extras = extras

    def join(self, other: "Draft") -> None:
        """All but its facts, which may disagree."""
        self.items = self.items or other.items
        self.silent_on &= other.silent_on
        self.held |= other.held
        self.names_payment |= other.names_payment
        self.note(other.notes, other.extras)

    def finish(self) -> tuple[Order, frozenset[str]]:
        """With the fields that its rows say nothing of."""
        facts = {fact: value for fact, value in self.facts.items() if value is not None}
        status = Status.UNKNOWN if self.held else facts["status"]
        if isinstance(status, Setback):
            facts["setback"], status = status, status.status(has_left="tracking" in facts)
        facts |= {"status": status, "phone": facts.get("phone"), "items": self._by_the_piece(facts)}
        if facts.get("phone2") == facts["phone"]:
            facts.pop("phone2", None)
        told = self._settle_amounts(facts, doubted=self.facts.keys() - facts.keys())
        order = Order(self.number, notes=self.notes, extras=self.extras, **facts)
        return order, self.silent_on - told if told else self.silent_on

    def _by_the_piece(self, facts: dict[str, Any]) -> tuple[Item, ...]:
        """Some write the price of a row's pieces together, as the total then shows."""
        priced = [(item, item.price) for item in self.items if item.price is not None]
        if len(priced) == len(self.items) and "shipping" in facts:
            goods = sum(price for _, price in priced) - facts.get("discount", 0)
            if goods + facts["shipping"] == facts.get("total"):
                return tuple(replace(i, price=rounded(price / i.quantity)) for i, price in priced)
        return tuple(self.items)

    def _settle_amounts(self, facts: dict[str, Any], doubted: set[str]) -> set[str]:
        """Work out what was paid from what remains. Returns the fields that this has settled."""
        if "discount" in doubted:
            facts.pop("goods", None)  # or the total would seem not to add up
        total, remaining = facts.get("total"), facts.get("remaining")
        settled = set()
        if doubted & {"deposit", "remaining"} and not facts.get("paid"):
            settled = {"paid", "deposit", "remaining"}  # Something was paid, but how much?
            facts |= dict.fromkeys(settled)
        elif total is not None and remaining is not None and not facts.get("paid"):
            is_open = facts["status"] not in FINISHED
            has_no_deposit = "deposit" not in (*self.sheet.headers, *facts)
            if remaining < total and is_open and has_no_deposit:
                facts["deposit"], settled = total - remaining, {"deposit"}
            # Beside InstaPay it may be a formula, which knows nothing of the transfer.
            elif remaining == total and not self.names_payment:
                facts["paid"] = False
        for fact in ("deposit", "discount"):
            facts[fact] = facts.get(fact) or None
        return settled


class Drafts(Mapping[str, Draft]):
    """By key. All but the one in hand are kept compressed, in a fifth of the memory.

    So a change lasts only if it is made to what `edit` or `add` was last called for.
    """

    def __init__(self) -> None:
        self._packed = Packed[str, dict[str, Any]]()
        self._in_hand: dict[str, Draft] = {}
        self._sheets: dict[int, Sheet] = {}

    def add(self, key: str, draft: Draft) -> None:
        for held_key, held in self._in_hand.items():
            self._sheets[id(held.sheet)] = held.sheet
            self._packed[held_key] = vars(held) | {"sheet": id(held.sheet)}
        self._in_hand = {key: draft}

    def edit(self, key: str) -> Draft:
        if key not in self._in_hand:
            self.add(key, self[key])
        return self._in_hand[key]

    def finished(self) -> dict[frozenset[str], "Finished"]:
        """The orders, by the fields that their rows say nothing of."""
        keys = defaultdict(list)
        for key, draft in self.items():
            keys[draft.finish()[1]].append(key)
        return {silent_on: Finished(self, some) for silent_on, some in keys.items()}

    def __getitem__(self, key: str) -> Draft:
        if key in self._in_hand:
            return self._in_hand[key]
        values = self._packed[key]
        return Draft(sheet=self._sheets[values.pop("sheet")], **values)

    def __contains__(self, key: object) -> bool:
        return key in self._in_hand or key in self._packed

    def __iter__(self) -> Iterator[str]:
        return iter([*self._packed, *self._unpacked()])

    def __len__(self) -> int:
        return len(self._packed) + len(self._unpacked())

    def _unpacked(self) -> list[str]:
        return [key for key in self._in_hand if key not in self._packed]


@dataclass(frozen=True)
class Finished:
    """Orders that are unpacked only as they are merged."""

    drafts: Drafts
    keys: list[str]

    def __iter__(self) -> Iterator[Order]:
        return (self.drafts[key].finish()[0] for key in self.keys)

    def __len__(self) -> int:
        return len(self.keys)


def _joined(earlier: str, later: str) -> str:
    if not earlier or later in earlier:
        return earlier or later
    return f"{earlier} | {later}"[:_LONGEST_NOTES]
