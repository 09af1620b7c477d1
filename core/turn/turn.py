"""One turn's state, and the transactions that move it on. Each of them checks the lease."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from sqlalchemy import Connection, select, update

from core import Json, budget, telemetry
from core.agent import history
from core.agent.model import Call
from core.agent.toolbox import ToolError, ToolResult
from core.agent.transcript import Author, Entry, Transcript
from core.context import Context, Response
from core.db.database import Database
from core.db.tables.history import turns
from core.mailbox import inbox, leases, outbox
from core.mailbox.allowance import Excess
from core.mailbox.inbox import Received
from core.mailbox.leases import Lease
from core.mailbox.messages import Kind, Outgoing
from core.mailbox.outbox import Upload
from core.support import support_channel
from core.support.cases import Case, State
from core.turn import fragments, record

log = logging.getLogger(__name__)

Respond = Callable[[Connection], Response]


@dataclass
class Turn:
    db: Database
    lease: Lease
    context: Context
    case: Case | None  # as it was when the turn was opened
    messages: list[Received]
    transcript: Transcript = field(default_factory=Transcript)
    announcements: list[Outgoing] = field(default_factory=list)
    discarded_drafts: int = 0
    stopped_drafts: int = 0
    store_wide_bar: str | None = None
    _recorded_messages: int = 0
    _saved_entries: int = 0
    _saved_calls: int = 0

    @property
    def in_case_thread(self) -> bool:
        return self.context.is_staff and self.case is not None

    @property
    def is_held_by_staff(self) -> bool:
        held = self.case is not None and self.case.state == State.HELD
        return held and not self.context.is_staff

    @property
    def no_model_because(self) -> str | None:
        over_cap = any(message.excess == Excess.DAY for message in self.messages)
        return "daily_cap" if over_cap else self.store_wide_bar

    def resume(self, tx: Connection) -> None:
        """Go on from what an earlier attempt committed."""
        row = tx.execute(select(turns).filter_by(id=self.context.turn_id)).one()
        self.transcript.calls = history.calls_of(tx, row.id)
        self.transcript.entries = history.entries_of(tx, row.id)
        self._saved_entries = len(self.transcript.entries)
        self._saved_calls = len(self.transcript.calls)
        self._recorded_messages = row.recorded_messages if self.transcript.entries else 0
        self.announcements = [outbox.decode(each) for each in row.announcements or []]
        self.discarded_drafts, self.stopped_drafts = row.discarded_drafts, row.stopped_drafts

    def hear(self) -> None:
        """Put the messages that aren't there yet into the transcript."""
        entries = self.transcript.entries
        if not entries:
            entries.append(record.situation(self.context, self.case))
        entries += record.heard(self.messages[self._recorded_messages :])
        self._recorded_messages = len(self.messages)

    async def take_newer(self) -> bool:
        """Add what the person has written since, and say whether there was anything."""
        newer = await self.db.write(self._take_newer)
        self.messages += newer
        return bool(newer)

    async def save_step(
        self, author: Author, blocks: list[Json], results: list[ToolResult]
    ) -> None:
        """Commit tool calls, their results and their effects together, so none is done twice."""

        def commit(tx: Connection) -> tuple[list[Entry], list[Outgoing]]:
            leases.check(tx, self.lease)
            announced = list(self.announcements)
            final = [self._take_effect(tx, result, announced).block() for result in results]
            step = [Entry(author, blocks), Entry(Author.TOOLS, final)]
            self._flush(tx, *step)
            self._update(tx, announcements=[outbox.encode(each) for each in announced] or None)
            return step, announced

        step, self.announcements = await self.db.write(commit)
        self._now_saved(step)

    async def settle(self, respond: Respond, *, unless_overtaken: bool = False) -> bool:
        """End the turn with `respond`'s response, decided and committed in one transaction.

        With `unless_overtaken`, newer messages join the turn instead, and it stays open.
        A customer's message ends through `endings`, which also copies it to staff.
        """

        def commit(tx: Connection) -> Response | list[Received]:
            if unless_overtaken and (newer := self._take_newer(tx)):
                self._flush(tx)
                self._update(tx, discarded_drafts=self.discarded_drafts + 1)
                return newer
            leases.release(tx, self.lease)
            # First, since a case that the response opens quotes them on its card.
            history.append(tx, self.context.turn_id, self._unsaved_entries, [], self.context.now)
            response = respond(tx)
            self._finish(tx, response)
            if warning := budget.spend(tx, self.context, self.transcript.calls):
                support_channel.alert_once_a_day(tx, self.context, warning)
            return response

        result = await self.db.write(commit)
        self._now_saved([])
        if isinstance(result, Response):
            telemetry.turns.labels(result.outcome).inc()
            log.info("Turn %d ended: %s", self.context.turn_id, result.cause or result.outcome)
            return True
        self.messages += result
        self.discarded_drafts += 1
        return False

    def _take_newer(self, tx: Connection) -> list[Received]:
        waiting = inbox.due(tx, self.lease.conversation_id, self.context.now)
        if newer := fragments.of(self.messages[0], waiting, self.in_case_thread):
            leases.check(tx, self.lease)
            inbox.take(tx, newer, self.context.turn_id)
        return newer

    def _take_effect(self, tx: Connection, result: ToolResult, said: list[Outgoing]) -> ToolResult:
        try:
            announced = result.effect(tx, self.context) if result.effect else []
        except ToolError as error:
            return ToolResult(result.call_id, str(error), is_error=True)
        said += [message for message in announced if message not in said]
        return result

    def _finish(self, tx: Connection, response: Response) -> None:
        context, now = self.context, self.context.now
        ending = record.ending(self.messages[self._recorded_messages :], response)
        history.append(tx, context.turn_id, ending, self._unsaved_calls, now)
        bodies: list[outbox.Body] = [*self._addressed(response.say), *map(Upload, response.uploads)]
        for body in bodies:
            receipt, turn_id = response.receipt, context.turn_id
            outbox.add(tx, context.conversation.id, body, now, receipt=receipt, turn_id=turn_id)
        inbox.settle(tx, context.turn_id, now)
        tools = " ".join(self.transcript.tools_called()) or None
        outcome = {"outcome": response.outcome, "cause": response.cause, "tools": tools}
        self._update(tx, finished_at=now, announcements=None, **outcome)

    def _addressed(self, say: Sequence[Outgoing]) -> list[Outgoing]:
        """The first message is attached to the question."""
        last = self.messages[-1]
        question = None if last.kind == Kind.CONTACT else last.message_id
        first = [replace(each, reply_to=question, turn_id=self.context.turn_id) for each in say[:1]]
        return [*first, *say[1:]]

    def _flush(self, tx: Connection, *more: Entry) -> None:
        entries = [*self._unsaved_entries, *more]
        history.append(tx, self.context.turn_id, entries, self._unsaved_calls, self.context.now)

    @property
    def _unsaved_entries(self) -> list[Entry]:
        return self.transcript.entries[self._saved_entries :]

    @property
    def _unsaved_calls(self) -> list[Call]:
        return self.transcript.calls[self._saved_calls :]

    def _update(self, tx: Connection, **values: object) -> None:
        turn = update(turns).filter_by(id=self.context.turn_id)
        tx.execute(turn.values(self._progress() | values))

    def _progress(self) -> dict[str, object]:
        return {"recorded_messages": self._recorded_messages, "stopped_drafts": self.stopped_drafts}

    def _now_saved(self, entries: Sequence[Entry]) -> None:
        for call in self._unsaved_calls:
            call.report()
        self.transcript.entries += entries
        self._saved_entries = len(self.transcript.entries)
        self._saved_calls = len(self.transcript.calls)
