"""Taking one turn in a conversation whose lease this process holds."""

import asyncio
import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Connection

from core import telemetry
from core.agent.transcript import note
from core.context import Context, Desk, Handler, Response, ignored, reply
from core.db.database import Database
from core.egypt import phones
from core.egypt.cairo import Clock
from core.mailbox import conversations, inbox, leases
from core.mailbox.channel import Channel, TryLater
from core.mailbox.conversations import Conversation
from core.mailbox.inbox import Received
from core.mailbox.leases import Lease, Postponed
from core.mailbox.messages import Kind, Outgoing
from core.orders import cash_orders
from core.privacy import erasure
from core.store.sync.live_sync import Sync
from core.turn import imports, routing, write_back
from core.turn.answer import Answerer
from core.turn.endings import apologise, conclude, handle
from core.turn.imports import Importer
from core.turn.media import Media, excuses, has_content
from core.turn.opening import open_turn
from core.turn.routing import Job
from core.turn.turn import Turn
from core.wording import customer, staff

log = logging.getLogger(__name__)

MOST_CRASHES = 5


@dataclass(frozen=True)
class Worker:
    db: Database
    clock: Clock
    channels: Mapping[str, Channel[Any]]
    desk: Desk
    answerer: Answerer
    media: Media
    importer: Importer
    sync: Sync | None  # with the live store, if there is one

    async def take_turn(self, lease: Lease) -> None:
        poisoned = lease.attempts > MOST_CRASHES
        turn = await self.db.write(
            open_turn,
            self.db,
            lease,
            self.clock,
            self.desk,
            self.answerer.services,
            recall=not poisoned,
        )
        if turn is None:
            return
        with telemetry.turn_time.time():
            if poisoned:
                await _set_aside(turn)
            elif refuse := await self._admit(turn) or routing.refusal_for(turn):
                await handle(turn, refuse)
            else:
                await self._dispatch(turn)

    async def _admit(self, turn: Turn) -> Handler | None:
        """Asks the platform who the sender is. Returns a refusal if they may not be served."""
        first = turn.messages[0]
        if first.kind == Kind.EVENT:
            return None
        try:
            sender = await self._channel(turn).admit(first.sender)
        except TryLater as error:
            log.warning("The sender can't be identified yet: %s", error)
            waited = (turn.context.now - first.arrived_at).total_seconds()
            raise Postponed(error.seconds or min(60, 0.25 + waited / 2)) from None
        if sender:
            turn.context = replace(turn.context, sender=sender)
            return None
        say = [Outgoing(staff.STAFF_ONLY)] if first.addressed or turn.in_case_thread else []
        return lambda *_: ignored("not_staff", *say)

    async def _dispatch(self, turn: Turn) -> None:
        match await routing.route(turn):
            case Job.ANSWER:
                await self._answer(turn)
            case Job.LIST_ORDERS:
                await self.answerer.list_orders(turn)
            case Job.VERIFY_PHONE:
                await self._verify_phone(turn)
            case Job.PREVIEW_FILES:
                await self.media.fetch(turn, self._channel(turn))
                await imports.preview(turn, self.importer)
            case Job.LOAD_FILES:
                await imports.load(turn, self.importer)
            case Job.CHANGE_ORDER:
                await write_back.change_order(turn, self.sync)
            case Job.NOTE_CONFIRMATION:
                await write_back.note_confirmation(turn, self.sync)
            case Job.FORGET:
                await _erase(turn, erasure.forget)
            case Job.DROP_FAREWELL:
                await _erase(turn, erasure.drop_farewell)
            case handler:
                await self.media.fetch(turn, self._channel(turn))
                await handle(turn, handler)

    async def _verify_phone(self, turn: Turn) -> None:
        conversation, asked = await self.db.write(_register_phone, turn)
        turn.context = replace(turn.context, conversation=conversation)
        if not asked or turn.is_held_by_staff:
            await conclude(turn, reply(customer.PHONE_CONFIRMED))
        elif asked[0].kind == Kind.COMMAND:
            await conclude(turn, lambda tx: Response(cash_orders.welcome_invited(tx, turn.context)))
        elif asked[0].kind == Kind.PRESS:
            await self.answerer.list_orders(turn)
        else:
            turn.hear()
            turn.transcript.entries.append(note("Answer the question that was waiting for it."))
            await self._answer(turn, asked)

    async def _answer(self, turn: Turn, asked: Sequence[Received] = ()) -> None:
        channel, address = self._channel(turn), turn.context.conversation.address

        async def hear() -> None:
            await self.media.fetch(turn, channel)
            turn.hear()
            turn.announcements += [each for each in excuses(turn) if each not in turn.announcements]
            await self.media.load_photos(turn)

        working = asyncio.create_task(channel.show_working(address, turn.messages[-1].message_id))
        try:
            await hear()
            if asked or has_content(turn):
                await self.answerer.answer(turn, hear, asked)
            else:
                await conclude(turn, Response())
        finally:
            working.cancel()

    def _channel(self, turn: Turn) -> Channel[Any]:
        return self.channels[turn.context.conversation.channel]


async def _erase(turn: Turn, erase: Callable[[Connection, Context], None]) -> None:
    """It deletes the turn that runs it, so the turn doesn't end in the usual way."""

    def commit(tx: Connection) -> None:
        leases.check(tx, turn.lease)
        erase(tx, turn.context)

    await turn.db.write(commit)
    await turn.db.scrub()


def _register_phone(tx: Connection, turn: Turn) -> tuple[Conversation, list[Received]]:
    """The conversation with its new phone, and the question that was waiting for it."""
    leases.check(tx, turn.lease)
    here, shared = turn.context.conversation, turn.messages[0].value
    conversations.register(tx, here.channel, turn.context.sender, phones.mobile(shared) or shared)
    asked = inbox.taken_by(tx, here.turn_awaiting_phone) if here.turn_awaiting_phone else []
    return conversations.load(tx, here.id), asked


async def _set_aside(turn: Turn) -> None:
    log.error("Turn %d crashed %d times and is set aside", turn.context.turn_id, MOST_CRASHES)
    first = turn.messages[0]
    if first.kind != Kind.EVENT and turn.lease.attempts <= MOST_CRASHES + 2:
        await apologise(turn, "crashed")
        return
    # Opening a case crashed too, or it is an event, which somebody may or may not be waiting for.
    say = (
        [Outgoing(f"{customer.SORRY} {turn.context.call_us}")] if routing.is_awaited(first) else []
    )
    await handle(turn, lambda *_: ignored("crashed", *say))
