"""The lookups that facts sent ahead, or the system prompt, made needless."""

from collections.abc import Iterator

from core import Json
from core.agent.transcript import Transcript, facts_in
from core.egypt.arabic import western_digits
from core.store.catalogue.briefing import Briefing
from core.turn import mentions

# Names of facts, or how they start. They are stored, so those that were released must stay.
LATEST_ORDERS, ORDER, SHIPPING, SHARE_PHONE = "latest_orders", "order ", "shipping ", "share_phone"
_SHARED_WORDS = 3


def at_hand(told: Json, briefing: Briefing) -> Iterator[str]:
    """The tools whose answers the model had without asking."""
    if told.keys() & {LATEST_ORDERS, SHARE_PHONE}:
        yield from ("get_order_status", "list_my_orders")
    if any(name.startswith(SHIPPING) for name in told):
        yield "shipping_cost"
    if briefing.passages:
        yield "search_policies"


def of_answer(question: str, answer: str, transcript: Transcript, briefing: Briefing) -> set[str]:
    """The tools whose answers it seems to rest on, which tell the report what was asked about."""
    calls = [block for entry in transcript.entries for block in entry.blocks if "input" in block]
    given = {name for call in calls for name in call["input"]}
    named, both = mentions.find(question), western_digits(f"{question}\n{answer}")
    told = facts_in((*transcript.earlier, *transcript.entries))
    used = set()
    # A call with an order or a place says better what that order or place was wanted for.
    if "order_id" not in given and (named.is_about_an_order or _names_an_order(both, told)):
        used.add("get_order_status")
    if "governorate" not in given and named.places:
        used.add("shipping_cost")
    if calls or used:
        return used
    if briefing.passages_behind(both, least=_SHARED_WORDS):
        return {"search_policies"}
    return {"search_products"} if sum(name in both for name in briefing.categories) > 1 else set()


def _names_an_order(text: str, told: Json) -> bool:
    theirs = (fact for name, fact in told.items() if name.startswith(ORDER))
    marks = (
        order.get(key) for order in theirs for key in ("order_id", "tracking", "expected_text")
    )
    return any(mark and mark in text for mark in marks)
