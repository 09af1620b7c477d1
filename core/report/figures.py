"""What was counted on some days. docs/report.md defines each figure."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import accumulate

from core import Json
from core.egypt.money import as_number, from_piastres


class Ending(StrEnum):
    SOLVED = "solved"
    SILENT = "silent"
    HANDED_OVER = "handed_over"
    UNHAPPY = "unhappy"
    ACTIVE = "active"


@dataclass
class Figures:
    """Days add up to a period. A wait is counted by its length in seconds."""

    customers: set[str] = field(default_factory=set, repr=False)  # each once, however many days
    endings: Counter[Ending] = field(default_factory=Counter)
    bot_waits: Counter[float] = field(default_factory=Counter)
    staff_waits: Counter[float] = field(default_factory=Counter)
    cases: int = 0
    approvals: int = 0
    ratings_asked: int = 0
    thumbs_up: int = 0
    thumbs_down: int = 0
    topics: Counter[str] = field(default_factory=Counter)
    stopped_replies: int = 0
    replies_without_model: int = 0
    billed_messages: int = 0
    microdollars: int = 0
    prompt_tokens: int = 0
    cached_tokens: int = 0
    chat_orders: int = 0
    chat_piastres: int = 0

    def add(self, other: "Figures") -> None:
        for name, count in vars(other).items():
            if isinstance(count, int):
                vars(self)[name] += count
            else:
                vars(self)[name].update(count)

    @property
    def conversations(self) -> int:
        return self.endings.total()

    @property
    def conversations_a_customer(self) -> float | None:
        return _ratio(self.conversations, len(self.customers))

    def share(self, ending: Ending) -> float | None:
        return _ratio(self.endings[ending], self.conversations)

    @property
    def cases_without_reply(self) -> int:
        return self.cases - self.staff_waits.total()

    @property
    def chat_pounds(self) -> int | float:
        return as_number(from_piastres(self.chat_piastres))

    @property
    def dollars(self) -> float:
        return self.microdollars / 1e6

    @property
    def dollars_a_conversation(self) -> float | None:
        return _ratio(self.dollars, self.conversations)

    @property
    def cache_hit_rate(self) -> float | None:
        return _ratio(self.cached_tokens, self.prompt_tokens)

    def as_json(self) -> Json:
        endings = {ending.value: self.endings[ending] for ending in Ending}
        waits = {"bot": self.bot_waits, "staff": self.staff_waits}
        return {
            "customers": len(self.customers),
            "conversations": {"total": self.conversations, **endings},
            "first_reply_seconds": {
                who: {"median": percentile(each, 50), "p90": percentile(each, 90)}
                for who, each in waits.items()
            },
            "cases": {"opened": self.cases, "without_reply": self.cases_without_reply},
            "sent_for_approval": self.approvals,
            "sold_through_chat": {"orders": self.chat_orders, "total_egp": self.chat_pounds},
            "ratings": {
                "asked": self.ratings_asked,
                "up": self.thumbs_up,
                "down": self.thumbs_down,
            },
            "topics": dict(self.topics.most_common()),
            "replies_stopped_by_fact_check": self.stopped_replies,
            "replies_without_model": self.replies_without_model,
            "cost_usd": {"total": self.dollars, "per_conversation": self.dollars_a_conversation},
            "cache_hit_rate": self.cache_hit_rate,
            "billed_messages": self.billed_messages,
        }


def _ratio(part: float, whole: float) -> float | None:
    return round(part / whole, 6) if whole else None


def percentile(waits: Counter[float], percent: int) -> float | None:
    """The shortest wait that this share of all the waits did not exceed."""
    lengths, needed = sorted(waits), waits.total() * percent / 100
    covered = accumulate(waits[length] for length in lengths)
    return next((length for length, n in zip(lengths, covered, strict=True) if n >= needed), None)
