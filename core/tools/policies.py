"""The owner's own answers."""

from datetime import date
from decimal import Decimal
from functools import partial
from typing import Annotated

from pydantic import StringConstraints
from sqlalchemy import Connection

from core import Json
from core.agent.toolbox import ToolError, WithEffect
from core.context import Context
from core.egypt.arabic import normalise
from core.egypt.money import as_number
from core.mailbox.messages import Outgoing
from core.store.catalogue import policies, policy_search, unanswered
from core.store.catalogue.policies import Passage
from core.store.pricing import discount_text, written_offers
from core.support.steering import policy_edits
from core.tools.arguments import Line
from core.tools.changes import AWAITS_A_PRESS
from core.tools.discounts import PUT_TO_HER

_MOST_PASSAGES = 3
_MOST_TITLES = 50
_MOST_OFFERS = 15

NOTHING_FITS = (
    "No passage fits. If one of the titles covers the question, search for exactly that title. "
    "Otherwise say that you don't know, and offer staff."
)
ENDED = "This offer ended on {day}. Don't promise it."
ONLY_WRITTEN = (
    "Orders made here don't get this unless price_basket shows it. Tell it as the store's offer, "
    "never as their order's price, and hand over to staff if they want to order with it."
)
NO_ANSWER = "Say that you don't know, and offer staff."
NOT_AN_APPROVER = "Only an approver may change a policy. Nothing was offered."


async def search_policies(
    context: Context,
    query: Annotated[Line, "Two to four Arabic keywords on one subject, never Franco or English."],
    no_answer: Annotated[bool, "True to report that no policy answers this query."] = False,
) -> Json | WithEffect:
    """Search the owner's own answers on payment, returns, offers, sizes and the like. Call it for
    running offers, and for other subjects only if your prompt doesn't hold the policies.
    It returns up to three passages, which are only candidates, or the titles there are. When no
    policy answers a customer, call it with no_answer, so that the owner learns what is missing."""
    if no_answer:
        return _as_unanswered({"next": NO_ANSWER}, context, query)
    db = context.db
    today = context.today
    fitting = await policy_search.find(db, query)
    found, others = fitting[:_MOST_PASSAGES], fitting[_MOST_PASSAGES:]
    result: Json = {"passages": [_view(passage, today) for passage in found]}
    asked = normalise(query)
    if context.services.sync is None and (
        written_offers.ABOUT_OFFERS.search(asked) or any(map(written_offers.is_offer, found))
    ):
        result = await db.read(_with_offers, found, today)
    selling = context.store.selling
    if selling.deposit and written_offers.ABOUT_DEPOSITS.search(asked):
        result["deposit"] = as_number(selling.deposit)
        result["deposit_from"] = as_number(selling.deposit_from or Decimal())
    if result == {"passages": []}:
        titles = (await db.read(policies.titles))[:_MOST_TITLES]
        nothing = {"passages": [], "titles": titles, "next": NOTHING_FITS}
        return _as_unanswered(nothing, context, query)
    if others:
        result["other_titles"] = list(dict.fromkeys(passage.title for passage in others))
    if all(passage.title_key != asked for passage in found):
        return result
    # Asking for a title after a miss shows that the miss was in the keywords, not in the policies.
    missed = await db.read(unanswered.latest, context.conversation.id, context.turn_id)
    if not missed:
        return result
    return WithEffect(result, partial(_withdraw, question_id=missed), for_staff=True)


async def set_policy(
    context: Context,
    title: Annotated[Line, "An existing answer's exact title to replace it, or a short new one."],
    text: Annotated[
        str,
        StringConstraints(
            strip_whitespace=True, min_length=1, max_length=policy_edits.LONGEST_ANSWER
        ),
        "The whole answer as customers should get it, with nothing that staff didn't say.",
    ],
) -> WithEffect:
    """Offer to add one policy answer, or to replace the one with this title. Call it only when
    staff ask for that, once you have seen whether the subject has an answer whose title and
    other facts you should keep. It changes nothing itself: an approver is shown the old
    and new text with two buttons, and anyone else gets an error."""
    if not context.is_approver:
        raise ToolError(NOT_AN_APPROVER)
    passage = Passage(title, text)
    if not passage.title_key or not normalise(text):
        raise ToolError("The title and the text each need at least one word.")
    near = (await policy_search.find(context.db, title))[:_MOST_PASSAGES]
    similar = list(dict.fromkeys(p.title for p in near if p.title_key != passage.title_key))
    result = {"similar_titles_left_unchanged": similar, "next": AWAITS_A_PRESS}
    if await context.db.read(policy_edits.promises_more, context, passage):
        result["holds_an_offer"] = PUT_TO_HER
    return WithEffect(result, partial(policy_edits.propose, passage=passage, similar=similar))


def _with_offers(tx: Connection, found: list[Passage], today: date) -> Json:
    """The passages, beside what prices really follow. It names no code that they don't."""
    charged = written_offers.charged(tx, today)
    current = [each for each in found if not each.has_ended(today)]
    notes = {each: {"next": ONLY_WRITTEN} for each in current if not charged.keeps(each)}
    views = [_view(each, today) | notes.get(each, {}) for each in found]
    running = [
        {"title": each.name, "text": discount_text.terms(tx, each)}
        for each in charged.published(current)[:_MOST_OFFERS]
    ]
    return {"passages": views} | ({"running_offers": running} if running else {})


def _view(passage: Passage, today: date) -> Json:
    """An ended offer's terms are withheld, so that the fact check stops any promise of them."""
    if passage.has_ended(today):
        return {"title": passage.title, "text": ENDED.format(day=passage.until)}
    view = {"title": passage.title, "text": passage.text}
    return view | {"last_day": str(passage.until)} if passage.until else view


def _as_unanswered(result: Json, context: Context, query: str) -> Json | WithEffect:
    if context.is_staff or not normalise(query):
        return result
    return WithEffect(result, partial(_record, query=query), for_staff=True)


def _record(tx: Connection, context: Context, query: str) -> list[Outgoing]:
    unanswered.record(tx, context.conversation.id, context.turn_id, query, context.now)
    return []


def _withdraw(tx: Connection, context: Context, question_id: int) -> list[Outgoing]:
    unanswered.withdraw(tx, question_id)
    return []
