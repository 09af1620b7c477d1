"""The one call to the model about a closed case, and what comes of it."""

import asyncio
import json
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial
from typing import Annotated

from pydantic import Field
from sqlalchemy import Connection

from core import Json
from core.agent import prompts
from core.agent.model import Call, Model, ModelError, Request, Trouble, text_block
from core.agent.toolbox import Tool, ToolError
from core.agent.transcript import MAX_TOKENS
from core.context import Context, Handler, Response, ignored
from core.egypt.arabic import normalise, one_line, visible
from core.mailbox import inbox
from core.mailbox.inbox import Received
from core.store.catalogue import policies, policy_search
from core.store.catalogue.policies import Passage
from core.store.catalogue.search import Index
from core.support import disclosures
from core.support.learning import exchange as exchanges
from core.support.learning import screening, suggestions
from core.support.learning.exchange import Exchange
from core.support.learning.suggestions import CaseClosed, State, Suggestion

# After each of these a call that couldn't be made is tried again, and after the last it is dropped.
RETRIES = (timedelta(minutes=10), timedelta(hours=2), timedelta(days=1))
_SEARCHED_WORDS = 60
_MOST_KNOWN = 6  # of policies, and of suggestions
_LONGEST_KNOWN = 800

Known = dict[str, Passage | Suggestion]  # by the id that the model is shown


@dataclass(frozen=True)
class Draft:
    question: str
    answer: str
    same_as: str
    differs_from: str


async def suggest_answer(
    question: Annotated[str, Field(max_length=300), "One short, general question."],
    answer: Annotated[str, Field(max_length=1_000), "Only what staff said."],
    same_as: Annotated[str | None, "The id of the known entry that this repeats."] = None,
    differs_from: Annotated[str | None, "The id of the known entry that this contradicts."] = None,
) -> Draft:
    """Suggest a lasting question and answer to the owner. It publishes nothing."""
    if not (normalise(question) and normalise(answer)):
        raise ToolError("The question and the answer each need a word.")
    return Draft(one_line(question), visible(answer).strip(), same_as or "", differs_from or "")


_TOOL = Tool(suggest_answer)


async def study(
    context: Context, closed: CaseClosed, model: Model | None, calls: list[Call], *, may_spend: bool
) -> Response | Handler:
    """The call is added to `calls`, which the turn's end counts against the budget."""
    if not (model and context.store.learn_from_staff):
        return ignored("not_learning")
    if not (exchange := await context.db.read(exchanges.of, closed.case_id)):
        return ignored("no_answer")
    if not may_spend:
        return partial(_try_later, closed, "not_now")
    if not await context.db.read(suggestions.has_room, context.now):
        return partial(_try_later, closed, "enough_today")

    known = await _nearest(context, exchange)
    try:
        reply = await model.reply(_request(exchange, known))
    except ModelError as error:
        if error.trouble in (Trouble.UNAVAILABLE, Trouble.ACCOUNT):
            return partial(_try_later, closed, error.trouble)
        return ignored(error.trouble)
    calls.append(reply.call)
    if reply.call.stop_reason != "tool_use" or not reply.tool_calls:
        return ignored("nothing_lasting")
    try:
        draft: Draft = await _TOOL(reply.tool_calls[0]["input"], None)
    except ToolError:
        return ignored(Trouble.GARBLED)
    if held := screening.objection(draft.question, draft.answer, exchange, context.store):
        return ignored(f"held_{held}")
    return partial(_suggest, draft, known, closed.case_id)


async def _nearest(context: Context, exchange: Exchange) -> Known:
    said = normalise(f"{exchange.said(by_staff=True)} {exchange.said(by_staff=False)}").split()
    query = " ".join(list(dict.fromkeys(said))[:_SEARCHED_WORDS])
    earlier = await context.db.read(suggestions.latest)
    in_force = await policy_search.INDEX.current(context.db)

    def search() -> list[Passage | Suggestion]:
        # One that was kept is a policy now.
        unkept = Index((s, s.question, s.answer) for s in earlier if s.state != State.KEPT)
        return [
            *in_force.search(query, least_fit=0)[:_MOST_KNOWN],
            *unkept.search(query, least_fit=0)[:_MOST_KNOWN],
        ]

    return {f"k{n}": each for n, each in enumerate(await asyncio.to_thread(search), 1)}


def _request(exchange: Exchange, known: Known) -> Request:
    """As JSON, in which a customer's text can't pass for a line of staff's."""
    said = [
        {"from": "staff" if line.by_staff else "customer", "text": line.text}
        for line in exchange.lines
    ]
    shown = {"known": [{"id": key} | _view(each) for key, each in known.items()], "case": said}
    message = {"role": "user", "content": [text_block(json.dumps(shown, ensure_ascii=False))]}
    return Request(prompts.render("drafting"), [_TOOL.schema], [message], MAX_TOKENS)


def _view(known: Passage | Suggestion) -> Json:
    if isinstance(known, Passage):
        return {"kind": "policy", "question": known.title, "answer": known.text[:_LONGEST_KNOWN]}
    return {"kind": "suggestion", "question": known.question, "answer": known.answer or None}


def _suggest(
    draft: Draft, known: Known, case_id: int, tx: Connection, context: Context, _: Received
) -> Response:
    suggestions.lock(tx)
    same, other = known.get(draft.same_as), known.get(draft.differs_from)
    for each in suggestions.latest(tx):
        if (
            each.state == State.OPEN
            and each.case_ids == [case_id]
            and _corrects(draft, each, other)
        ):
            suggestions.change(tx, context, each, state=State.CORRECTED)
    written = policies.text_under(tx, normalise(draft.question))
    if isinstance(same, Passage) or normalise(written) == normalise(draft.answer):
        return ignored("already_a_policy")
    drafted = {
        "answer": draft.answer,
        "differs_from": other.title if isinstance(other, Passage) else "",
    }
    repeated = (
        each
        for each in suggestions.latest(tx)
        if (same and each.id == same.id) or _says_the_same(each, draft)
    )
    if not (earlier := next(repeated, None)):
        here = context.conversation.id
        suggestions.add(tx, here, draft.question, context.now, case_ids=[case_id], **drafted)
        return Response(cause="suggested")
    if earlier.state != State.OPEN or case_id in earlier.case_ids:
        return ignored(f"already_{earlier.state}")
    if not earlier.answer:  # that card is about this customer too from now on
        disclosures.extend(tx, context.conversation.id, earlier.thread_id, context.now)
    # An answer that is on a card never changes, so a press keeps what was read.
    news = {} if earlier.answer else drafted | {"question": draft.question}
    counts = {"case_ids": [*earlier.case_ids, case_id], "times": earlier.times + 1}
    suggestions.change(tx, context, earlier, **counts, **news)
    return Response(cause="grouped")


def _says_the_same(earlier: Suggestion, draft: Draft) -> bool:
    is_asked = normalise(earlier.question) == normalise(draft.question)
    return is_asked and normalise(earlier.answer) in ("", normalise(draft.answer))


def _corrects(draft: Draft, earlier: Suggestion, contradicted: Passage | Suggestion | None) -> bool:
    if isinstance(contradicted, Suggestion) and contradicted.id == earlier.id:
        return True
    is_asked = normalise(earlier.question) == normalise(draft.question)
    return is_asked and not (draft.same_as or _says_the_same(earlier, draft))


def _try_later(
    closed: CaseClosed, why: str, tx: Connection, context: Context, _: Received
) -> Response:
    if closed.tries < len(RETRIES):
        again, due_at = replace(closed, tries=closed.tries + 1), context.now + RETRIES[closed.tries]
        inbox.post(tx, context.conversation.id, again, context.now, due_at=due_at)
    return ignored(why)
