"""Counting what the runs spend, and stopping them when no more can be asked."""

from core.agent.model import Model, ModelError, Reply, Request, Trouble

_ACCOUNT = {
    "key": "Anthropic refused ANTHROPIC_API_KEY.",
    "workspace": "The key needs ANTHROPIC_WORKSPACE_ID, which is missing or wrong.",
    "address": "What answers at ANTHROPIC_BASE_URL is not Anthropic's API.",
    "model": "Anthropic has no model by the name in HADER_MODEL.",
    "billing": "The Anthropic account has a billing problem.",
    "spend_limit": "The Anthropic account has reached its spending limit.",
}


class Meter:
    """The one model that all runs share. Calls under way at the ceiling still finish."""

    def __init__(self, model: Model, max_cost: float) -> None:
        self.name = model.name
        self.dollars = 0.0
        self.last_error = ""
        self.stopped_because: str | None = None
        self._model = model
        self._max_cost = max_cost

    async def reply(self, request: Request) -> Reply:
        if self.dollars >= self._max_cost:
            self.stop(f"The cost ceiling of ${self._max_cost:g} was reached. Raise --max-cost.")
        if self.stopped_because:
            raise ModelError(Trouble.UNAVAILABLE, "the runs were stopped")
        try:
            reply = await self._model.reply(request)
        except ModelError as error:
            self.last_error = str(error)
            if error.trouble == Trouble.ACCOUNT:
                self.stop(_ACCOUNT[str(error)])
            raise
        self.dollars += reply.call.microdollars / 1e6
        return reply

    def stop(self, reason: str) -> None:
        self.stopped_because = self.stopped_because or reason
