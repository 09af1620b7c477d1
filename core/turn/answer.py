"""Answering a question: by the agent, or as well as can be done without it."""

import logging
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from sqlalchemy import Connection

from core.agent import loop, prompts
from core.agent.loop import Agent, Failed
from core.agent.model import Model, Reply, Trouble
from core.agent.toolbox import Toolbox, ToolResult
from core.agent.transcript import Author
from core.context import Context, Response, Services
from core.mailbox.inbox import Received
from core.mailbox.messages import Audience, Outgoing
from core.support import support_channel
from core.turn import factcheck, limited
from core.turn.endings import apologise, conclude
from core.turn.turn import Turn
from core.wording.controls import MODEL_STOPPED, WHY_STOPPED

log = logging.getLogger(__name__)

_MOST_DISCARDS = 2  # someone who keeps typing still gets an answer
_NEEDS_A_PERSON = (Trouble.STEP_CAP, Trouble.REFUSED, Trouble.GARBLED)

# Brings the turn's newest messages, with their attachments, into its transcript.
Hear = Callable[[], Awaitable[None]]


@dataclass(frozen=True)
class Answerer:
    model: Model | None
    tools: Mapping[Audience, Toolbox]
    services: Services

    async def answer(self, turn: Turn, hear: Hear, asked: Sequence[Received] = ()) -> None:
        """`asked` is an earlier question that this turn should answer too."""
        tools, context = self._equip(turn)
        cause = turn.no_model_because
        if self.model and not cause:
            agent = Agent(self.model, _system_prompt(turn.context), tools)
            failure = await _answer_by_agent(turn, agent, context, hear)
            if failure is None:
                return
            log.warning("The model gave no answer: %s (%s)", failure.trouble, failure.cause)
            cause = failure.trouble
            if cause in _NEEDS_A_PERSON:
                await apologise(turn, cause)
                return
            if cause == Trouble.ACCOUNT:
                await turn.db.write(_alert_staff, turn.context, failure.cause)
        reply = await limited.answer(turn, tools, context, [*asked, *turn.messages])
        await conclude(turn, Response([reply], outcome="limited", cause=cause or "no_key"))

    async def list_orders(self, turn: Turn) -> None:
        turn.hear()
        await conclude(turn, Response(await limited.my_orders(turn, *self._equip(turn))))

    def _equip(self, turn: Turn) -> tuple[Toolbox, Context]:
        context = turn.context
        return self.tools[context.conversation.audience], context


async def _answer_by_agent(turn: Turn, agent: Agent, context: Context, hear: Hear) -> Failed | None:
    """None once an answer is committed."""
    transcript = turn.transcript
    while True:
        outcome = await loop.run(agent, transcript, context, partial(_save_step, turn))
        if isinstance(outcome, Failed):
            return outcome
        reply = outcome.reply

        if not context.is_staff and (
            made_up := factcheck.invented(reply.text, transcript, context.store)
        ):
            turn.stopped_drafts += 1
            if turn.stopped_drafts > 1:
                return Failed(Trouble.INVENTED)
            transcript.entries.append(factcheck.correction(made_up))
            continue

        say = [Outgoing(reply.text, markdown=True)]
        draft = Response(say, outcome="answered", model_blocks=reply.blocks)
        steps_left = len(transcript.calls) < loop.MAX_STEPS - 2
        may_discard = turn.discarded_drafts < _MOST_DISCARDS and steps_left
        if await conclude(turn, draft, unless_overtaken=may_discard):
            return None
        await hear()


async def _save_step(turn: Turn, reply: Reply, results: list[ToolResult]) -> None:
    if not turn.context.is_staff:
        results = factcheck.checked_results(
            reply.tool_calls, results, turn.transcript, turn.context.store
        )
    await turn.save_step(Author.MODEL, reply.blocks, results)


def _alert_staff(tx: Connection, context: Context, fault: str) -> None:
    support_channel.alert_once_a_day(tx, context, MODEL_STOPPED.format(why=WHY_STOPPED[fault]))


def _system_prompt(context: Context) -> str:
    store = context.store
    return prompts.render(
        context.conversation.audience,
        name=store.name or "not given",
        phone=store.phone or "not given",
        hours=store.hours,
        days_off=", ".join(map(str, store.days_off)) or "none",
        return_days=str(store.returns.days),
        defect_days=str(store.returns.defect_days),
    )
