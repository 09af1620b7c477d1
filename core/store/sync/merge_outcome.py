"""What merging a source's data into the store's tables did, or in a dry run would do."""

from collections import Counter
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any, Literal

from core.store.order import Order, Status

DataKind = Literal["orders", "products", "photos", "shipping", "discounts", "policies", "settings"]


@dataclass(frozen=True, slots=True)
class Difference:
    kind: DataKind
    action: Literal["added", "changed", "removed", "unserved"]
    name: str
    facts: tuple[str, ...] = ()  # the fields that changed


@dataclass(frozen=True, slots=True)
class Move:
    """An order that is new, or whose status changed."""

    order: Order
    was: Status | None  # None for a new one


@dataclass(frozen=True)
class Conflict:
    """The source disagrees with a change that was made through the bot, or with other facts."""

    order: Order  # as it stands after the merge
    outcome: Literal[
        "cancellation_kept",
        "sent_anyway",
        "address_kept",
        "address_replaced",
        "items_kept",
        "items_replaced",
        "live_kept",
        "figures_disagree",
        "number_taken",
        "stock_short",
        "return_uncounted",
    ]


@dataclass(frozen=True)
class EditConflict:
    """The source doesn't say what staff set through the bot."""

    name: str
    facts: tuple[str, ...]
    is_kept: bool  # or else the source has changed too, and its value is used
    counts: tuple[int | None, int | None] | None = None  # ours, and the stock that replaced it


@dataclass
class MergeOutcome:
    differences: list[Difference] = field(default_factory=list)
    unchanged: Counter[DataKind] = field(default_factory=Counter)
    moves: list[Move] = field(default_factory=list)
    conflicts: list[Conflict] = field(default_factory=list)
    edits: list[EditConflict] = field(default_factory=list)
    unmatched: list[str] = field(default_factory=list)  # products that were left as they are
    left_out: list[str] = field(default_factory=list)  # variants that a listed product lacks
    # Products with a new price and a stored sale price, each with whether that sale has ended.
    repriced: dict[str, bool] = field(default_factory=dict)

    def compare(self, kind: DataKind, name: str, old: Any, new: Any) -> bool:
        """Record how one thing changes, and say whether it does. None is its absence."""
        if old == new:
            self.unchanged[kind] += new is not None
        elif old is None:
            self.differences.append(Difference(kind, "added", name))
        elif new is None:
            self.differences.append(Difference(kind, "removed", name))
        else:
            compared = (
                [each.name for each in fields(new) if each.compare]
                if is_dataclass(new)
                else vars(new)
            )
            facts = tuple(fact for fact in compared if getattr(new, fact) != getattr(old, fact))
            self.differences.append(Difference(kind, "changed", name, facts))
        return bool(old != new)

    def extend(self, other: "MergeOutcome") -> None:
        """Without its moves, which hold whole orders and have been acted on."""
        self.differences += other.differences
        self.unchanged += other.unchanged
        self.conflicts += other.conflicts
        self.edits += other.edits
