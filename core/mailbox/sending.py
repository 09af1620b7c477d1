"""Delivering the outbox: one request at a time for each conversation, in order.

No platform takes an idempotency key. So a send is noted before it leaves, and one whose outcome
nobody learned is made once more: for a waiting customer, a repeat is better than silence. Where
the platform sends statuses, one of them can settle it first.
"""

import asyncio
import logging
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import cached_property, partial
from typing import Any

from sqlalchemy import Connection

from core import telemetry
from core.db.database import Database, DatabaseUnavailable
from core.egypt.cairo import Clock
from core.egypt.direction import in_reading_order
from core.mailbox import conversations, inbox, leases, outbox, quota, statuses, window
from core.mailbox.channel import (
    Channel,
    FormRefused,
    OutcomeUnknown,
    TryLater,
    Undeliverable,
    Unreachable,
    WindowClosed,
)
from core.mailbox.fetching import Fetcher
from core.mailbox.leases import Lease
from core.mailbox.messages import Outgoing, Sent
from core.mailbox.outbox import (
    CutOff,
    Delete,
    FetchFile,
    Mark,
    Pending,
    Rewrite,
    SendOutcome,
    Unmark,
    Withdraw,
)
from core.mailbox.requests import Request, Requests
from core.wording.forms import FORMS

log = logging.getLogger(__name__)

_MOST_UNCONFIRMED = 2
_LONGEST_WAIT = 60
_FRESH_FOR_STRANGERS = timedelta(hours=1)  # later, it may be night or the order may be gone

_NOT_MESSAGES = (Rewrite, Mark, Unmark, Delete, Withdraw)  # so no window is in their way


@dataclass(frozen=True)
class Dispatcher:
    db: Database
    clock: Clock
    channel: Channel[Any]
    closed: asyncio.Event  # once set, no send begins
    fetcher: Fetcher = field(default_factory=Fetcher)

    async def deliver_next(self, lease: Lease) -> None:
        pending = await self.db.read(outbox.next_pending, lease.conversation_id, self.clock())
        if pending is None:
            await self.db.write(leases.release, lease)
            return
        async with self.fetcher.slots if isinstance(pending.body, FetchFile) else nullcontext():
            await _Attempt(
                self.db, self.clock, self.channel, self.closed, self.fetcher, lease, pending
            ).attempt()


@dataclass(frozen=True)
class _Attempt:
    """One attempt at the next part of one message."""

    db: Database
    clock: Clock
    channel: Channel[Any]
    closed: asyncio.Event
    fetcher: Fetcher
    lease: Lease
    pending: Pending

    async def attempt(self) -> None:
        pending = self.pending
        try:
            requests = (await self._requests())[pending.parts_sent :]
            if taken := statuses.vouched_for(pending):
                return await self._advance(taken, last=len(requests) <= 1)
            if self._is_shut_out and not self._by_form:
                return await self._set_aside()
            if not requests or self._is_past_repeating:
                return await self._advance(None, last=len(requests) <= 1)
            if self._by_form:
                await self._clear_form()
            # The one repeat is not spent on a platform that is still down.
            await self.channel.ready(
                pending.address, pending.priority, probe=pending.unconfirmed > 0
            )
            if self.closed.is_set():
                return await self.db.write(leases.release, self.lease)
            await self.db.write(outbox.begin, self.lease, pending)
            sent = await requests[0]()
        except TryLater as error:
            wait = error.seconds or min(_LONGEST_WAIT, 2 ** min(pending.failures, 10) / 2)
            log.warning("Sending again in %g s: %s", wait, error)
            await self._record(partial(self._postpone, cause=str(error)), wait=wait)
        except OutcomeUnknown as error:
            log.warning("The outcome of a send is unknown: %s", error)
            telemetry.repeated_sends.inc(pending.unconfirmed)
            note = partial(outbox.note, pending=pending, cause=str(error))
            await self._record(note, wait=self.channel.status_seconds or 0.5)
        except Undeliverable as error:
            log.warning("A message can't be delivered: %s", error)
            if isinstance(error, WindowClosed) and not self._by_form:
                await self._record(self._close_window)
            elif isinstance(error, FormRefused) and self._may_wait:
                await self._set_aside()
            else:
                await self._settle(SendOutcome.FAILED, None, error)
        else:
            telemetry.repeated_sends.inc(pending.unconfirmed)
            await self._advance(sent, last=len(requests) == 1)

    async def _requests(self) -> list[Request]:
        channel = self.channel.tagging(statuses.tag_of(self.pending))
        if notice := self._by_form:
            if refusal := statuses.refusal_of_form(self.pending):
                raise FormRefused(refusal.cause)
            return [partial(channel.send, self.pending.address, channel.as_form(notice))]
        return await Requests(self.db, self.clock, channel, self.fetcher, self.pending).for_body()

    @cached_property
    def _is_shut_out(self) -> bool:
        is_open = window.is_open(self.pending.open_until, self.clock())
        return not is_open and not isinstance(self.pending.body, _NOT_MESSAGES)

    @property
    def _by_form(self) -> Outgoing | None:
        """The message, if it must go as a notice and can."""
        body = self.pending.body
        if not (self._is_shut_out and isinstance(body, Outgoing) and body.form):
            return None
        values = {name: in_reading_order(value) for name, value in body.form.values.items()}
        readable = replace(body, form=replace(body.form, values=values))
        return None if self.pending.parts_sent else readable

    @property
    def _is_for_a_stranger(self) -> bool:
        notice = self._by_form
        return bool(notice and notice.form and FORMS[notice.form.name].for_strangers)

    @property
    def _may_wait(self) -> bool:
        return self.pending.body != window.KNOCK and not self._is_for_a_stranger

    @property
    def _is_past_repeating(self) -> bool:
        return self.pending.unconfirmed >= (1 if self._is_for_a_stranger else _MOST_UNCONFIRMED)

    async def _clear_form(self) -> None:
        """Raises `FormRefused` if it may not go now."""
        now, most, here = self.clock(), self.channel.people_per_day, self.pending.conversation_id
        if self._is_for_a_stranger and now - self.pending.created_at > _FRESH_FOR_STRANGERS:
            raise FormRefused("it grew stale")
        if most and not await self.db.write(quota.take, self.channel.name, here, most, now):
            raise FormRefused(quota.USED_UP)

    async def _set_aside(self) -> None:
        await self._record(lambda tx: window.set_aside(tx, self.pending, self.clock()))

    def _close_window(self, tx: Connection) -> None:
        """The next attempt then sends a notice, or sets the message aside."""
        as_seen = window.stamp(self.pending.open_until)
        window.close(tx, self.pending.conversation_id, as_seen, self.clock())
        self._postpone(tx, "the window has closed")

    def _postpone(self, tx: Connection, cause: str) -> None:
        """Nothing was delivered, so this attempt is neither unconfirmed nor a repeat."""
        pending = self.pending
        counts = {"unconfirmed": pending.unconfirmed, "repeats": pending.repeats}
        outbox.note(tx, pending, failures=pending.failures + 1, cause=cause, **counts)

    async def _advance(self, sent: Sent | None, *, last: bool) -> None:
        pending = self.pending
        if last:
            has_gap = sent is not None and len(pending.message_ids) < pending.parts_sent
            in_doubt = has_gap or (not sent and self._is_past_repeating)
            return await self._settle(
                SendOutcome.UNCONFIRMED if in_doubt else SendOutcome.DELIVERED, sent
            )
        progress = {"parts_sent": pending.parts_sent + 1, "unconfirmed": 0, "failures": 0}
        advance = partial(outbox.note, pending=pending)
        return await self._record(partial(advance, **progress), sent)

    async def _settle(
        self, outcome: SendOutcome, sent: Sent | None, error: Undeliverable | None = None
    ) -> None:
        def settle(tx: Connection, **progress: Any) -> None:
            now, cause = self.clock(), str(error) if error else None
            conclude = statuses.settle if self.channel.status_seconds else outbox.settle
            conclude(tx, self.pending, outcome, now, cause=cause, **progress)
            if isinstance(error, Unreachable):
                inbox.post(tx, self.pending.conversation_id, CutOff(), now)

        await self._record(settle, sent)
        telemetry.sends.labels(outcome).inc()

    async def _record(
        self, change: Callable[..., None], sent: Sent | None = None, wait: float = 0
    ) -> None:
        delivered = {"message_ids": [*self.pending.message_ids, sent.message_id]} if sent else {}

        def write(tx: Connection) -> None:
            leases.release(tx, self.lease, wait=wait)
            change(tx, **delivered)
            if sent and sent.address != self.pending.address:
                conversations.move(tx, self.lease.conversation_id, sent.address)

        # Only this process knows the outcome, so it outwaits the database to avoid a repeat.
        while True:
            try:
                return await self.db.write(write)
            except DatabaseUnavailable:
                await asyncio.sleep(0.5)
