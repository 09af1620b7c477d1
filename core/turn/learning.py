"""The turn in which a closed case is studied."""

import asyncio
from dataclasses import dataclass, field

from core import budget
from core.agent.model import Model
from core.context import Response
from core.mailbox.leases import Postponed
from core.support.learning import drafting
from core.support.learning.suggestions import CaseClosed
from core.turn.state import Turn

_SECONDS_FOR_ANOTHER = 2


@dataclass(frozen=True)
class Drafter:
    # One at a time, which leaves the rest of the bulk lane to customers' notices, and lets each
    # draft see the one before.
    _busy: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def learn(self, turn: Turn, model: Model | None) -> Response:
        if self._busy.locked():
            raise Postponed(_SECONDS_FOR_ANOTHER)
        context, closed, calls = turn.context, turn.first.event, turn.transcript.calls
        assert isinstance(closed, CaseClosed)
        may_spend = not turn.is_paused and budget.has_spare(context.desk, turn.spent)
        async with self._busy:
            ending = await drafting.study(context, closed, model, calls, may_spend=may_spend)
            return await turn.finish(ending)
