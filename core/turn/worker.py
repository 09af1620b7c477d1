"""The turn: all that happens to a message between the inbox and the outbox."""

import asyncio
import logging
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Any

from core import budget
from core.agent import loop
from core.agent.loop import Agent, Answered, Failed, Retrying, UsedTools
from core.agent.model import Model, Trouble
from core.agent.toolbox import Toolbox
from core.agent.transcript import Author
from core.context import Response, Services
from core.mailbox.channel import Channel
from core.mailbox.leases import Lease
from core.mailbox.messages import Audience, Kind
from core.privacy import erasure
from core.store.catalogue import briefing as briefings
from core.support import imports
from core.turn import ahead, endings, factcheck, handlers, limited, record, routing
from core.turn.learning import Drafter
from core.turn.media import Media, has_content
from core.turn.opening import open_turn
from core.turn.routing import Route
from core.turn.state import Turn

log = logging.getLogger(__name__)

MOST_CRASHES = 5


@dataclass(frozen=True)
class Worker:
    services: Services
    model: Model | None
    tools: Mapping[Audience, Toolbox]
    media: Media
    holds: budget.Holds = field(default_factory=budget.Holds)
    drafter: Drafter = field(default_factory=Drafter)

    async def take_turn(self, lease: Lease) -> Response | None:
        """Open, route, ask, check, commit. Each way out settles the turn's messages."""
        # Open: resume an unfinished turn, or start one on what is due.
        crashes, released = lease.attempts - 1, self.holds.released
        turn = await self.services.db.write(
            open_turn, self.services, lease, recall=crashes < MOST_CRASHES
        )
        if turn is None:
            return None
        if crashes >= MOST_CRASHES:
            return await routing.set_aside(turn, tell_staff=crashes < MOST_CRASHES + 2)
        channel, tools = turn.context.channel, self.tools[turn.context.conversation.audience]

        # Route: plain code settles everything but a question.
        if refusal := await routing.refusal(turn, channel):
            return await turn.finish(refusal)
        if turn.first.kind == Kind.CONTACT:
            await turn.verify_phone()
        match await routing.route(turn):
            case Route.QUESTION:
                context, transcript = turn.context, turn.transcript
            case Route.MY_ORDERS:
                return await turn.answer(await limited.my_orders(turn, tools))
            case Route.STORE_FILES:
                await self.media.fetch(turn, channel)
                return await turn.finish(await imports.preview(turn.context, turn.messages))
            case Route.EVENT:
                return await turn.finish(await handlers.on_event(turn.context, turn.first.event))
            case Route.LEARNING:
                return await self.drafter.learn(turn, self.model)
            case Route.ERASURE:  # it deletes this turn too, so there is nothing to finish
                await turn.commit(erasure.on_event, turn.context, turn.first.event)
                await turn.context.db.scrub()
                return None
            case ending:
                await self.media.fetch(turn, channel)
                return await turn.finish(ending)

        with _showing_work(channel, turn), ExitStack() as until_done:
            await self.media.hear(turn, channel)
            if not has_content(turn):
                return await turn.answer(Response())
            if limited.asks_for_check(turn):
                return await turn.answer(await limited.check_setup(turn, tools))
            if (trouble := turn.why_no_model) or not self.model:
                return await turn.answer(await limited.answer(turn, tools, trouble))

            # Ask, check and commit. The loop is entered once, so its deadline is the turn's.
            briefing = await briefings.current(context.db, turn.revisions, context.today)
            agent = Agent(self.model, record.system_prompt(context, briefing), tools)
            cost = loop.likely_cost(agent, transcript)
            until_done.enter_context(self.holds.hold(context, turn.spent, cost, since=released))
            await ahead.add_facts(turn)
            steps = loop.run(agent, transcript, context)
            while not trouble:
                if turn.is_held_by_staff:
                    return await turn.finish(endings.leave_to_staff)
                match await anext(steps):
                    case UsedTools(reply, results):
                        results = factcheck.of_step(reply, results, transcript, context, briefing)
                        await turn.save_step(Author.MODEL, reply.blocks, results)
                    case Answered(reply):
                        if fix := await factcheck.of_answer(reply, transcript, context, briefing):
                            trouble = await turn.stop_draft(fix)
                        elif sent := await turn.send_draft(reply, briefing):
                            return sent
                        else:
                            await self.media.hear(turn, channel)  # they have written more
                            await ahead.add_facts(turn)
                    case Retrying():
                        await ahead.add_facts(turn)  # the remedy may have left out earlier turns
                        await turn.save()
                    case Failed(trouble, cause):
                        log.warning("The model gave no answer: %s (%s)", trouble, cause)
                        await turn.commit(endings.alert_staff, context, trouble, cause)

            if trouble == Trouble.INVENTED:
                return await turn.answer(endings.OFFER_OF_STAFF)
            if trouble in endings.NEEDS_A_PERSON:
                return await turn.answer(endings.apology(trouble))
            return await turn.answer(await limited.answer(turn, tools, trouble))


@contextmanager
def _showing_work(channel: Channel[Any], turn: Turn) -> Iterator[None]:
    address, question = turn.context.conversation.address, turn.messages[-1].message_id
    showing = asyncio.create_task(channel.show_working(address, question))
    try:
        yield
    finally:
        showing.cancel()
