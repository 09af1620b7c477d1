"""Checking what the model wrote for a customer against what is known."""

import html
import re
from collections.abc import Sequence

from core import Json, confirmations
from core.agent.model import Reply, text_of
from core.agent.toolbox import ToolResult
from core.agent.transcript import Author, Entry, Transcript, note
from core.context import Context
from core.egypt import figures
from core.store import orders
from core.store.catalogue.briefing import Briefing
from core.store.order import FINISHED
from core.store.profile import Profile
from core.turn.factcheck import claims, working
from core.turn.factcheck.known import Known, arguments

_OUR_TAG = re.compile(r"[<‹][^\w<‹]{0,5}hader", re.IGNORECASE)
_SHARED_WORDS = 2
_SHOPPING = {"search_products", "show_products", "price_basket", "shipping_cost"}
_LATEST_ORDERS = 10
_RULE = (
    "Use only figures and links from tool results, notes or the customer's own words, with amounts "
    "in Egyptian pounds. Look it up or leave it out. Work out each sum again, and show every step "
    "with its parts, as in 2 × 120 + 65 = 305."
)
_NOT_DONE = (
    'Your reply was not sent: it says "{claim}", but nothing is done until the customer presses '
    "the button on the confirmation. Say what will happen instead."
)
_NOT_PLACED = "Your reply was not sent: it says that the order is placed, and it isn't yet."


def invented(text: str, transcript: Transcript, store: Profile, briefing: Briefing) -> list[str]:
    """What `text` holds that has no source and follows from no right working."""
    has_a_tag = _OUR_TAG.search(html.unescape(text))
    tags = ["a hader tag, which only the system writes"] if has_a_tag else []
    found, glance = list(figures.find(text)), Known(is_a_glance=True)
    if all(map(glance.holds, found)):  # nothing needs a source, which spares reading them
        return tags
    glance.talk = talk = "\n".join([*_said(transcript.earlier), *_said(transcript.entries), text])
    glance.read(transcript.entries)
    if working.only_repeats(found, glance):  # as most replies do
        return tags
    faults = working.faults(found, _known(transcript.entries, store, talk))
    # Most replies rest on their own turn, which spares reading the earlier ones and the policies.
    window = [*transcript.earlier, *transcript.entries]
    if faults and transcript.earlier:
        faults = working.faults(found, _known(window, store, talk))
    if faults and briefing.passages:
        known = _known(window, store, talk)
        _add_policies(known, briefing, "\n".join([*_said(transcript.entries), text]))
        faults = working.faults(found, known)
    return list(dict.fromkeys([*tags, *faults]))


async def of_answer(
    reply: Reply, transcript: Transcript, context: Context, briefing: Briefing
) -> Entry | None:
    """What to tell the model, if a customer must not be sent this reply."""
    if context.is_staff:
        return None
    faults = []
    if made_up := invented(reply.text, transcript, context.store, briefing):
        faults.append(f"Your reply was not sent: nothing supports {_listed(made_up)}. {_RULE}")
    if any(claims.of_being_done(reply.text, [])):  # most replies need no trip to the database
        waiting = list((await context.db.read(confirmations.unpressed, context)).values())
        if waiting and (claim := next(claims.of_being_done(reply.text, waiting), None)):
            faults.append(_NOT_DONE.format(claim=claim))
    if any(claims.of_being_placed(reply.text)) and await _is_still_buying(transcript, context):
        faults.append(_NOT_PLACED)
    return note(" ".join(faults)) if faults else None


async def _is_still_buying(transcript: Transcript, context: Context) -> bool:
    """Or else «سجّلت طلبك» may be of an order on its way, or of what another tool took down."""
    called = set(transcript.tools_called())
    if "place_order" in called or not called <= _SHOPPING:
        return "place_order" in called
    theirs = await context.db.read(orders.owned_by, context.viewer, _LATEST_ORDERS)
    return all(each.status in FINISHED for each in theirs)


def of_step(
    reply: Reply,
    results: list[ToolResult],
    transcript: Transcript,
    context: Context,
    briefing: Briefing,
) -> list[ToolResult]:
    """The results, with an error in place of each that could show a customer an invented figure.

    An effect may show any of its call's arguments, now or later, so all of them are checked.
    """
    if context.is_staff:
        return results
    checked, store = [], context.store
    for call, result in zip(reply.tool_calls, results, strict=True):
        may_show = result.effect and not result.is_error and not result.for_staff
        if may_show and (made_up := invented(_written(call), transcript, store, briefing)):
            refusal = f"Not done: nothing supports {_listed(made_up)}. {_RULE}"
            result = ToolResult(result.call_id, refusal, is_error=True)
        checked.append(result)
    return checked


def _known(entries: Sequence[Entry], store: Profile, talk: str) -> Known:
    known = Known(talk)
    known.read_text(
        f"{store.name}\n¦{store.phone}\n¦{store.returns.instructions}", bare_is_money=False
    )
    known.read(entries)
    return known


def _add_policies(known: Known, briefing: Briefing, subject: str) -> None:
    """An invented amount may happen to be in some policy, so only those on its subject count.

    Nobody hits on a phone, link or code by chance, so any policy will do for those.
    """
    for passage in briefing.passages_behind(subject, least=_SHARED_WORDS):
        known.read_text(passage.text, bare_is_money=False)
    anywhere = Known()
    anywhere.read_text("\n¦".join(passage.text for passage in briefing.passages))
    known.exact |= {each for each in anywhere.exact if isinstance(each, str)}


def _said(entries: Sequence[Entry]) -> list[str]:
    return [text_of(entry.blocks) for entry in entries if entry.author == Author.PERSON]


def _written(call: Json) -> str:
    """A number has only its argument's name to say what it is."""
    texts = (v if isinstance(v, str) else f"{name} {v}" for name, v in arguments(call))
    return "\n\n¦".join(texts)


def _listed(made_up: Sequence[str]) -> str:
    return ", ".join(each[:80] for each in made_up[:10])
