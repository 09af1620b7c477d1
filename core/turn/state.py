"""An open turn, and the transactions that move it on."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection, bindparam, select, update

from core import Json, budget, confirmation_card, confirmations, telemetry
from core.agent import history, loop
from core.agent.model import Call, Reply, Trouble
from core.agent.toolbox import ToolError, ToolResult
from core.agent.transcript import Author, Entry, Transcript, facts_in, note
from core.context import Context, Handler, Response, send
from core.db.tables.history import turns
from core.egypt import phones
from core.mailbox import conversations, inbox, leases
from core.mailbox.allowance import Excess
from core.mailbox.inbox import Received
from core.mailbox.leases import Postponed
from core.mailbox.messages import Kind, Outgoing
from core.mailbox.outbox import Upload
from core.mailbox.priority import Lane
from core.orders import approvals
from core.store.catalogue.briefing import Briefing
from core.support import budget_alert, cases, copies, flood, relays
from core.support.cases import Case, State
from core.support.learning.suggestions import Suggestion
from core.tools.orders import ask_for_phone
from core.turn import endings, fragments, grounds, record

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

_MOST_DISCARDS = 2  # someone who keeps typing still gets an answer
_UPDATE = update(turns).where(turns.c.id == bindparam("turn"))


@dataclass
class Turn:
    context: Context
    messages: list[Received]
    case: Case | None  # as the latest commit found it
    opened_with_a_case: bool
    under_a_card: bool  # in the thread of a case or of a request for approval
    transcript: Transcript = field(default_factory=Transcript)
    announcements: list[Outgoing] = field(default_factory=list)  # by tools, to follow the answer
    asked_before: list[Received] = field(default_factory=list)  # and waiting for their phone
    is_first: bool = False  # of its conversation, events aside
    is_paused: bool = False  # the model, for the whole store
    spent: budget.Spent = field(default_factory=budget.Spent)
    has_request: bool = False  # one that waits for approval, or that staff asked about
    suggestion: Suggestion | None = None  # the open one whose thread this is
    has_confirmations: bool = False  # recent ones, live or not
    revisions: object = None  # of the policies and the products
    _discarded_drafts: int = 0
    _stopped_drafts: int = 0
    _recorded_messages: int = 0
    _saved_entries: int = 0
    _saved_calls: int = 0
    _taken_at: float = field(default_factory=time.monotonic)

    @property
    def first(self) -> Received:
        return self.messages[0]

    @property
    def question(self) -> str:
        """All that they wrote or said, with what was waiting for their phone."""
        return "\n".join(message.words for message in (*self.asked_before, *self.messages))

    @property
    def is_held_by_staff(self) -> bool:
        return not self.context.is_staff and self.case is not None and self.case.state == State.HELD

    @property
    def why_no_model(self) -> Trouble | None:
        if any(message.excess == Excess.DAY for message in self.messages):
            return Trouble.DAILY_CAP
        return budget.why_no_model(self.context, self.spent, paused=self.is_paused)

    def resume(self, tx: Connection) -> None:
        """Go on from what an earlier attempt committed."""
        row = tx.execute(select(turns).filter_by(id=self.context.turn_id)).one()
        self.transcript.calls = history.calls_of(tx, row.id)
        self.transcript.entries = history.entries_of(tx, row.id)
        self._saved_entries = len(self.transcript.entries)
        self._saved_calls = len(self.transcript.calls)
        self._recorded_messages = row.recorded_messages if self.transcript.entries else 0
        self.announcements = [Outgoing.decode(each) for each in row.announcements or []]
        self._discarded_drafts, self._stopped_drafts = row.discarded_drafts, row.stopped_drafts

    def record_messages(self) -> None:
        """Put the messages that aren't there yet into the transcript."""
        entries = self.transcript.entries
        if not entries:
            entries.append(record.situation(self.context, self.case))
            entries += record.suggested(self.suggestion) if self.suggestion else []
        entries += record.heard(self.messages[self._recorded_messages :])
        if not self._recorded_messages and any(map(fragments.is_question, self.asked_before)):
            entries.append(note("Answer the question that was waiting for it."))
        self._recorded_messages = len(self.messages)

    def tell_model(self, entry: Entry) -> None:
        """Before their words, which the model should read last, unless those are stored already."""
        entries = self.transcript.entries
        entries.insert(len(entries) if self._saved_entries else 1, entry)

    async def commit(
        self, change: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """The one way in which a turn commits. It checks the lease, and looks for a takeover.

        Both stay locked while `change` runs, so it can rely on `is_held_by_staff`.
        """

        def checked(tx: Connection) -> T:
            leases.check(tx, self.context.lease)
            self.case = cases.of(tx, self.context.conversation)
            return change(tx, *args, **kwargs)

        # Giving up on a full database would mean paying for the same model call again.
        return await self.context.db.outwait(checked)

    async def need_heavy_lane(self) -> None:
        """Before holding a customer's files in memory. The turn may have to go on from there."""
        context = self.context
        if not context.is_staff and context.lease.lane != Lane.HEAVY:
            await self.commit(inbox.mark_heavy, context.conversation.id, context.now)
            raise Postponed

    async def verify_phone(self) -> None:
        """Keep the phone that was shared, and take up the question that was waiting for it."""
        here, shared = self.context.conversation, self.first.value
        phone, waiting = phones.mobile(shared) or shared, here.turn_awaiting_phone
        await self.commit(conversations.register, here.channel, self.context.sender, phone)
        here = await self.context.db.read(conversations.load, here.id)  # with her switches
        self.context = replace(self.context, conversation=here)
        if waiting:
            self.spent = await self.context.db.read(self.spent.with_orders_of, here.account_id)
            self.asked_before = await self.context.db.read(inbox.taken_by, waiting)

    async def take_newer(self) -> bool:
        """Add what the person has written since, and say whether there was anything."""
        newer = await self.commit(self._take_newer)
        self.messages += newer
        return bool(newer)

    async def save(self) -> None:
        await self.commit(self._save)
        self._note_saved()

    async def save_step(
        self, author: Author, blocks: list[Json], results: list[ToolResult]
    ) -> None:
        """Commit tool calls, their results and their effects together, so none is done twice."""

        def step(tx: Connection) -> tuple[list[Entry], list[Outgoing]]:
            turn_id, now = self.context.turn_id, self.context.now
            heard, entries, announced = self._unsaved_entries, [], list(self.announcements)
            if any(result.effect for result in results):  # a case that one opens quotes them
                history.append(tx, turn_id, heard, [], now)
                heard = []
            if not self.is_held_by_staff:
                final = [self._take_effect(tx, result, announced).block() for result in results]
                entries = [Entry(author, blocks), Entry(Author.TOOLS, final)]
            history.append(tx, turn_id, [*heard, *entries], self._unsaved_calls, now)
            self._update(tx, announcements=[each.encode() for each in announced] or None)
            return entries, announced

        entries, self.announcements = await self.commit(step)
        self.transcript.entries += entries
        self._note_saved()

    async def stop_draft(self, correction: Entry) -> Trouble | None:
        """The model gets one chance to mend a reply that failed the fact check."""
        self._stopped_drafts += 1
        if self._stopped_drafts > 1:
            return Trouble.INVENTED
        self.transcript.entries.append(correction)
        await self.save()
        return None

    async def send_draft(self, reply: Reply, briefing: Briefing) -> Response | None:
        """Answer with the model's reply, unless newer messages join the turn instead."""
        say = [Outgoing(reply.text, markdown=True)]
        draft = Response(say, outcome="answered", model_blocks=reply.blocks)
        if not self.context.is_staff:
            used = grounds.of_answer(self.question, reply.text, self.transcript, briefing)
            draft = replace(draft, grounds=used)
        steps_left = len(self.transcript.calls) < loop.MAX_STEPS - 2
        time_left = time.monotonic() - self._taken_at < loop.DEADLINE_SECONDS / 2
        may_discard = steps_left and time_left and self._discarded_drafts < _MOST_DISCARDS

        def send_or_discard(tx: Connection) -> Response | list[Received]:
            if may_discard and not self.is_held_by_staff and (newer := self._take_newer(tx)):
                self._save(tx, discarded_drafts=self._discarded_drafts + 1)
                return newer
            return self._answer(tx, draft)

        result = await self.commit(send_or_discard)
        if isinstance(result, Response):
            return self._ended(result)
        self._note_saved()
        self.messages += result
        self._discarded_drafts += 1
        return None

    async def answer(self, ending: Response | Handler) -> Response:
        """End the turn in the bot's own voice, which is silent once staff have the chat."""
        return self._ended(await self.commit(self._answer, ending))

    async def finish(self, ending: Response | Handler) -> Response:
        """End the turn with what plain code makes of its message, whoever has the chat."""
        return self._ended(await self.commit(lambda tx: self._end(tx, self._decide(tx, ending))))

    def _answer(self, tx: Connection, ending: Response | Handler) -> Response:
        if self.is_held_by_staff:
            return self._end(tx, self._decide(tx, endings.leave_to_staff))
        response, last = self._decide(tx, ending), self.messages[-1]
        announced = self.announcements
        if response.model_blocks and grounds.SHARE_PHONE in facts_in(self.transcript.entries):
            announced = [*announced, *ask_for_phone(tx, self.context)]
        extras = endings.extras(tx, self.context, last, response, announced)
        return self._end(tx, replace(response, say=endings.joined(response, extras, self.first)))

    def _decide(self, tx: Connection, ending: Response | Handler) -> Response:
        context = self.context
        # First, since a case that the handler opens quotes them on its card.
        history.append(tx, context.turn_id, self._unsaved_entries, [], context.now)
        if isinstance(ending, Response):
            return ending
        response = ending(tx, context, self.first)
        self.case = cases.of(tx, context.conversation)  # it may have opened or moved one
        return response

    def _end(self, tx: Connection, response: Response) -> Response:
        context, now = self.context, self.context.now
        here, turn_id = context.conversation.id, context.turn_id
        if self.under_a_card:
            response = relays.mark_unsent(tx, context, self.messages, response)
        response = replace(response, say=confirmations.show(tx, context, response.say))
        if self.case and not context.is_staff:
            self.case = flood.let_buyer_through(tx, context, self.case)
            cases.keep_current(tx, context, self.case)
        if self.has_request and not context.is_staff:
            approvals.keep_current(tx, context)
        copies.keep_staff_informed(
            tx,
            context,
            self.case,
            self.messages,
            response,
            on_the_card=None if self.opened_with_a_case else self._recorded_messages,
            has_request=self.has_request,
        )
        said = record.ending(self.messages[self._recorded_messages :], response)
        history.append(tx, turn_id, said, self._unsaved_calls, now)
        is_answered = response.say or response.outcome == "handled"  # perhaps by a later event
        terms = endings.terms(context, self.first) if self.is_first and is_answered else []
        say = endings.fewest(context.channel, [*self._addressed(response), *terms])
        for body in (*say, *map(Upload, response.uploads)):
            send(tx, context, here, body, receipt=response.receipt, turn_id=turn_id)
        inbox.settle(tx, turn_id, now)
        if self.asked_before:
            conversations.await_phone(tx, here, None)
        tools = " ".join(sorted({*self.transcript.tools_called(), *response.grounds})) or None
        outcome = {"outcome": response.outcome, "cause": response.cause, "tools": tools}
        self._update(tx, finished_at=now, announcements=None, **outcome)
        leases.release(tx, context.lease)
        spent_today = budget.spend(tx, context, self.transcript.calls)
        # Turns that end together can pass a mark unawares, so one that is refused tells staff too.
        if spent_today or response.cause in (Trouble.BUDGET_RESERVED, Trouble.BUDGET_SPENT):
            budget_alert.raise_if_due(tx, context, spent_today or self.spent.in_all)
        return response

    def _take_newer(self, tx: Connection) -> list[Received]:
        waiting = inbox.due(tx, self.context.conversation.id, self.context.now)
        where = {"under_a_card": self.under_a_card, "is_staff": self.context.is_staff}
        if newer := fragments.of(self.first, waiting, **where):
            self.opened_with_a_case |= self.case is not None  # its card doesn't have these
            inbox.take(tx, newer, self.context.turn_id)
        return newer

    def _take_effect(self, tx: Connection, result: ToolResult, said: list[Outgoing]) -> ToolResult:
        try:
            announced = result.effect(tx, self.context) if result.effect else []
        except ToolError as error:
            return ToolResult(result.call_id, str(error), is_error=True)
        said += [message for message in announced if message not in said]
        return result

    def _addressed(self, response: Response) -> list[Outgoing]:
        """The first message is attached to the question, and a confirmation to a model's reply."""
        if not response.say:
            return []
        last, turn_id = self.messages[-1], self.context.turn_id
        question = None if last.kind == Kind.CONTACT else last.message_id
        first, rest = replace(response.say[0], reply_to=question, turn_id=turn_id), response.say[1:]
        if response.model_blocks:
            return confirmation_card.under_reply(first, rest, turn_id)
        return [first, *rest]

    def _save(self, tx: Connection, /, **values: object) -> None:
        entries = self._unsaved_entries
        history.append(tx, self.context.turn_id, entries, self._unsaved_calls, self.context.now)
        self._update(tx, **values)

    def _update(self, tx: Connection, **values: object) -> None:
        values |= {"recorded_messages": self._recorded_messages}
        values |= {"stopped_drafts": self._stopped_drafts}
        tx.execute(_UPDATE, {"turn": self.context.turn_id, **values})

    @property
    def _unsaved_entries(self) -> list[Entry]:
        return self.transcript.entries[self._saved_entries :]

    @property
    def _unsaved_calls(self) -> list[Call]:
        return self.transcript.calls[self._saved_calls :]

    def _note_saved(self) -> None:
        for call in self._unsaved_calls:
            call.report()
        self._saved_entries = len(self.transcript.entries)
        self._saved_calls = len(self.transcript.calls)

    def _ended(self, response: Response) -> Response:
        self._note_saved()
        telemetry.turns.labels(response.outcome).inc()
        telemetry.turn_time.observe(time.monotonic() - self._taken_at)
        log.info("Turn %d ended: %s", self.context.turn_id, response.cause or response.outcome)
        return response
