"""The owner's own answers."""

from collections.abc import Sequence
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
    "Orders made here don't get these unless price_basket shows it. Tell one as the store's offer, "
    "never as their order's price, and hand over to staff if they want to order with it."
)
_CODES_ARE_PRIVATE = (
    "Beside these and products' sale prices, nothing applies without a code. A code that no policy "
    "names is private: price_basket checks one that they have."
)
_IN_THE_LIVE_STORE = "Beyond the policies, only price_basket can tell what an order or a code gets."
_NO_DEPOSIT = "Orders made here are asked for none."
NO_ANSWER = "Say that you don't know, and offer staff."
NOT_AN_APPROVER = "Only an approver may change a policy. Nothing was offered."


async def search_policies(
    context: Context,
    query: Annotated[Line, "Two to four Arabic keywords on one subject, never Franco or English."],
    no_answer: Annotated[bool, "True to report that no policy answers this query."] = False,
) -> Json | WithEffect:
    """Search the owner's own answers on payment, returns, offers, sizes and the like. Call it only
    for what neither your prompt nor a note holds. It returns up to three passages, which are only
    candidates, or the titles there are, and the running offers and the deposit if asked. When no
    policy answers a customer, call it with no_answer, so that the owner learns what is missing."""
    if no_answer:
        return _as_unanswered({"next": NO_ANSWER}, context, query)
    db = context.db
    fitting = await policy_search.find(db, query)
    found, others = fitting[:_MOST_PASSAGES], fitting[_MOST_PASSAGES:]
    result: Json = {"passages": [_view(passage, context.today) for passage in found]}
    asked = normalise(query)
    if written_offers.ABOUT_OFFERS.search(asked) or any(map(written_offers.is_offer, found)):
        result |= await db.read(offers_view, context, found)
    if written_offers.ABOUT_DEPOSITS.search(asked):
        result |= deposit_view(context)
    if not (found or result.get("running_offers") or result.get("deposit")):
        titles = (await db.read(policies.titles))[:_MOST_TITLES]
        return _as_unanswered(result | {"titles": titles, "next": NOTHING_FITS}, context, query)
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
    other facts you should keep. For an offer in it, call set_discount in the same step, with this
    title as its name. It changes nothing itself: an approver confirms it."""
    if not context.is_approver:
        raise ToolError(NOT_AN_APPROVER)
    passage = Passage(title, text)
    if not passage.title_key or not normalise(text):
        raise ToolError("The title and the text each need at least one word.")
    near = (await policy_search.find(context.db, title))[:_MOST_PASSAGES]
    similar = list(dict.fromkeys(p.title for p in near if p.title_key != passage.title_key))
    result = {"similar_titles_left_unchanged": similar, "next": AWAITS_A_PRESS}
    if await context.db.read(policy_edits.promises_more, context, passage):
        result["holds_an_offer"] = f"{PUT_TO_HER} Don't repeat a call that this step made."
    return WithEffect(result, partial(policy_edits.propose, passage=passage, similar=similar))


def offers_view(tx: Connection, context: Context, passages: Sequence[Passage]) -> Json:
    """What prices really follow, beside these passages. It names no code that they don't."""
    if context.services.sync:
        return {"about_offers": _IN_THE_LIVE_STORE}
    charged = written_offers.charged(tx, context.today)
    current = [each for each in passages if not each.has_ended(context.today)]
    running = [
        {"title": each.name, "text": discount_text.terms(tx, each)}
        for each in charged.published(current)[:_MOST_OFFERS]
    ]
    view = {"running_offers": running, "about_offers": _CODES_ARE_PRIVATE}
    written = [each.title for each in current if not charged.keeps(each)][:_MOST_OFFERS]
    return view | ({"only_written": {"titles": written, "next": ONLY_WRITTEN}} if written else {})


def deposit_view(context: Context) -> Json:
    selling = context.store.selling
    if not selling.deposit:
        return {"about_deposit": _NO_DEPOSIT}
    return {
        "deposit": as_number(selling.deposit),
        "deposit_from": as_number(selling.deposit_from or Decimal()),
    }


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
