"""While the model is down: sparing customers the wait, and noticing that it lasts or is over."""

import asyncio
import time
from datetime import datetime, timedelta

from sqlalchemy import Connection, func, select

from core.agent.model import Model, ModelError, Reply, Request, Trouble
from core.db.tables.history import model_calls, turns

PATIENCE_SECONDS = 5
_MEMORY_SECONDS = 60  # in a quiet shop, a failure long ago says nothing about now
_LASTING = timedelta(minutes=2)


def has_lasted(tx: Connection, conversation_id: int, now: datetime) -> bool:
    """Whether the model failed somebody else a while ago, and has answered nobody since."""
    last_answered = select(model_calls.c.turn_id).order_by(model_calls.c.id.desc()).limit(1)
    failed = select(turns.c.id).where(
        turns.c.id >= func.coalesce(last_answered.scalar_subquery(), 0),
        turns.c.cause == Trouble.UNAVAILABLE.value,
        turns.c.conversation_id != conversation_id,
        turns.c.finished_at <= now - _LASTING,
    )
    return tx.scalar(failed.limit(1)) is not None


class OutageGuard:
    """After a failure, one call at a time tests the model, and nobody waits long for it.

    A test that outlasts its customer's patience runs on, so a slow model is still found to be up.
    """

    def __init__(self, model: Model) -> None:
        self.name = model.name
        self._failure: ModelError | None = None
        self._failed_at = 0.0
        self._model = model
        self._test: asyncio.Task[Reply | ModelError] | None = None
        self._test_started = 0.0

    @property
    def is_down(self) -> bool:
        return self._failure is not None and time.monotonic() - self._failed_at < _MEMORY_SECONDS

    async def reply(self, request: Request) -> Reply:
        if self.is_down:
            return await self._reply_while_down(request)
        return _unwrap(await self._call(request))

    async def _reply_while_down(self, request: Request) -> Reply:
        ours = self._test is None or self._test.done()
        if self._test is None or ours:
            self._test = asyncio.create_task(self._call(request))
            self._test_started = time.monotonic()
        test = self._test
        await asyncio.wait([test], timeout=self._test_started + PATIENCE_SECONDS - time.monotonic())
        if ours and test.done():
            return _unwrap(test.result())
        if self._failure and self.is_down:
            raise ModelError(self._failure.trouble, str(self._failure))
        return _unwrap(await (test if ours else self._call(request)))

    async def _call(self, request: Request) -> Reply | ModelError:
        try:
            reply = await self._model.reply(request)
        except ModelError as error:
            is_outage = error.trouble in (Trouble.UNAVAILABLE, Trouble.ACCOUNT)
            self._failure, self._failed_at = error if is_outage else None, time.monotonic()
            return error
        self._failure = None
        return reply


def _unwrap(result: Reply | ModelError) -> Reply:
    if isinstance(result, ModelError):
        raise result
    return result
